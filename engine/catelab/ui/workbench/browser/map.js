// The map of words. A point keeps its element from one result to the next, and so glides to its new place.

import { button, h, redraw, sign, svg } from "./dom.js";
import { placeLabels } from "./labels.js";

const MARGIN = { x: 46, y: 26 };
const LONGEST_LABEL = 28;
const LEAST_DRAG = 5; // pixels
const CROWD = 20; // categories
const MOST_ZOOM = 30;
const STAR = "M0-10 2.6-3.6 9.5-3.1 4.2 1.4 5.9 8.1 0 4.4-5.9 8.1-4.2 1.4-9.5-3.1-2.6-3.6Z";
const HINT = "Stars are categories, and close words are used alike. Scroll to zoom; Shift and drag to pan.";

export class WordMap {
  marks = new Map();
  points = [];
  camera = { zoom: 1, x: 0, y: 0 }; // the point in the middle, on a map that runs from -1 to 1

  constructor(bench) {
    this.bench = bench;
    this.layer = svg("g");
    this.lasso = svg("polygon.lasso");
    this.canvas = svg("svg", { role: "img", "aria-label": "Map of words" }, this.layer, this.lasso);
    this.start = h(".start");
    this.caption = h("span.caption.faint", { title: HINT });
    const zooms = [sign("+", "Zoom in", () => this.zoom(1.6)), sign("−", "Zoom out", () => this.zoom(1 / 1.6))];
    this.fit = button("Show all", () => ((this.camera = { zoom: 1, x: 0, y: 0 }), (bench.focus = null), bench.draw()));
    this.element = h("section.map.panel", this.canvas, this.start, this.caption, h(".zooms", this.fit, zooms));
    this.canvas.addEventListener("pointerdown", (event) => this.gesture(event));
    this.canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => bench.rows && this.place(false)).observe(this.canvas);
    document.fonts.ready.then(() => bench.rows && ((this.placed = null), this.place()));
  }

  draw() {
    const { round, answer, focus } = this.bench;
    this.drawStart();
    // While UMAP is at work on a new result, the old map stays, or it would jump to PCA and back.
    const isInterim = round?.method === "PCA" && this.method === "UMAP" && answer.status.drawing;
    if (!isInterim) [this.points, this.method] = [round?.points ?? [], round?.method];
    this.caption.textContent = round ? `Close words are used alike (${this.method})` : "";
    if (focus !== this.focused) this.aim((this.focused = focus));
    this.place();
  }

  drawStart() {
    const { bench } = this;
    const { running, forecast } = bench.answer.status;
    const offersModel = bench.answer.notices.some(({ remedies }) => remedies.some(({ open }) => open === "pretrained"));
    const train = (...look) => button(look[0], () => bench.do({ kind: "train" }), look[1]);
    redraw(this.start, [!bench.round, !bench.rows.length, running, forecast, offersModel], () => {
      if (bench.round) return null;
      if (running) return h("p.faint", "The map and the words appear after the first iteration.");
      if (!bench.rows.length) return h("p.faint", "The words that belong to each category will gather here.");
      const choices = offersModel
        ? [
            button("Train from a pretrained model", () => bench.open("pretrained"), ".primary"),
            train("Train without it"),
          ]
        : train("Train", ".primary");
      return [
        h("p", "Find the words that your text uses for each category."),
        h(".actions", choices),
        h("p.faint", forecast),
      ];
    });
  }

  /** The round's points as the latest edits leave them, and the picked word if it isn't among them. */
  visible() {
    const { byKey, picks, link, round } = this.bench;
    const found = picks.length === 1 && link.parts.word?.word === picks[0][0] && link.parts.word.point;
    const isExtra = found && !this.points.some(({ text }) => text === found.text);
    const homes = new Map(this.bench.categories.flatMap((row) => row.seeds.map(({ text }) => [text, row])));
    return [...this.points, ...(isExtra ? [found] : [])].flatMap((point) => {
      const isStar = point.kind === "category";
      const row = (!isStar && homes.get(point.text)) || byKey.get(point.key);
      if ((point.key && !row) || (!isStar && row?.rejected.includes(point.text))) return [];
      const kind = isStar ? "category" : homes.has(point.text) ? "seed" : "term";
      const isNew = !isStar && !!round.lists[row?.key]?.terms.some((term) => term.new && term.text === point.text);
      const [id, text] = isStar ? [`*${point.key}`, row?.label ?? point.text] : [` ${point.text}`, point.text];
      return [{ ...point, id, text, kind, isNew, label: row?.label ?? null, colour: row?.colour ?? "gray" }];
    });
  }

  /** From the map's own coordinates to those from -1 to 1. */
  normalised({ x, y }) {
    if (this.bounded !== this.points) {
      const range = (values) => [Math.min(...values), Math.max(...values)];
      [this.bounded, this.bounds] = [
        this.points,
        ["x", "y"].map((axis) => range(this.points.map((point) => point[axis]))),
      ];
    }
    return [x, y].map((value, axis) => {
      const [low, high] = this.bounds[axis];
      return high > low ? (2 * (value - low)) / (high - low) - 1 : 0;
    });
  }

  get half() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  get scale() {
    return [this.half[0] - MARGIN.x, this.half[1] - MARGIN.y].map((reach) => reach * this.camera.zoom);
  }

  place(glide = true) {
    const { bench, camera, half, scale } = this;
    const points = this.visible();
    const inputs = JSON.stringify([points, camera, half, bench.picks, bench.focus]);
    if (inputs === this.placed || !half[0]) return;
    this.placed = inputs;
    this.fit.hidden = camera.zoom === 1 && !bench.focus;
    const marks = points.map((point) => this.mark(point, half, scale)).sort((a, b) => a.priority - b.priority);
    const named = marks.filter((mark) => !mark.isDimmed && !mark.isMinor);
    const placed = placeLabels(named, 2 * half[0], 2 * half[1], getComputedStyle(this.canvas).fontFamily);
    const offsets = new Map(named.map((mark, at) => [mark, placed[at]]));
    this.canvas.classList.toggle("gliding", glide);
    const earlier = this.marks;
    this.marks = new Map(
      marks.map((mark) => [mark.point.id, this.paint(mark, offsets.get(mark), earlier.get(mark.point.id))]),
    );
    for (const [id, { element }] of earlier) if (!this.marks.has(id)) element.remove();
  }

  /** How a point is drawn. Among many categories, words stay in the background until the user looks closer. */
  mark(point, half, scale) {
    const { bench, camera } = this;
    const [x, y] = this.normalised(point);
    const [isStar, isCrowded] = [point.kind === "category", bench.categories.length > CROWD && !bench.focus];
    const isPicked = bench.isPicked(point.text.toLowerCase());
    const isAlone = isPicked && bench.picks.length === 1;
    const isMinor = isCrowded && camera.zoom < 2 && !isStar && !isPicked;
    return {
      point,
      isPicked,
      isMinor,
      isDimmed: !!bench.focus && point.label !== bench.focus && !isPicked,
      isBold: isStar || isAlone,
      isNeeded: (isStar && !isCrowded) || isAlone,
      priority: isAlone ? -4 : ({ category: -3, seed: -2 }[point.kind] ?? (point.isNew ? -1 : point.rank)),
      x: half[0] + (x - camera.x) * scale[0],
      y: half[1] + (y - camera.y) * scale[1],
      radius: isStar ? (isCrowded ? 6 : 9) : isMinor ? 2 : point.kind === "seed" ? 5 : point.rank < 10 ? 3.5 : 2.5,
      text: point.text.length > LONGEST_LABEL ? `${point.text.slice(0, LONGEST_LABEL - 1)}…` : point.text,
      size: isStar && !isCrowded ? 15 : 12,
    };
  }

  paint(mark, offset, earlier) {
    const { point, radius } = mark;
    const isStar = point.kind === "category";
    const fresh = () =>
      svg(
        "g",
        { "data-id": point.id },
        svg("circle.ring"),
        isStar ? svg("path", { d: STAR }) : svg("circle"),
        svg("text"),
        svg("title"),
      );
    const element =
      earlier?.element ?? this.layer[isStar ? "appendChild" : "insertBefore"](fresh(), this.layer.firstChild);
    const [ring, dot, text, title] = element.children;
    if (mark.isPicked && !earlier?.isPicked) this.layer.append(element); // on top
    const states = {
      fresh: !earlier,
      picked: mark.isPicked,
      new: point.isNew,
      minor: mark.isMinor,
      dimmed: mark.isDimmed,
      unlabelled: !offset,
    };
    element.setAttribute(
      "class",
      ["point", point.kind, ...Object.keys(states).filter((state) => states[state])].join(" "),
    );
    element.style.cssText = `--colour: ${point.colour}; transform: translate(${mark.x.toFixed(1)}px, ${mark.y.toFixed(1)}px)`;
    ring.setAttribute("r", radius + 3);
    dot.setAttribute(...(isStar ? ["transform", `scale(${radius / 9})`] : ["r", radius]));
    text.textContent = mark.text;
    const [x, y] = offset ?? [0, -radius - 9];
    text.style.cssText = `font-size: ${mark.size}px; font-weight: ${mark.isBold ? 700 : 400}; transform: translate(${x}px, ${y}px)`;
    title.textContent =
      isStar || !point.label
        ? point.text
        : `${point.text} (${point.kind === "seed" ? "a seed of " : ""}${point.label})`;
    return { ...mark, element };
  }

  /** Bring a category's words to fill the map, or with null all words. */
  aim(label) {
    const own = this.visible()
      .filter((point) => label && point.label === label)
      .map((point) => this.normalised(point));
    if (!own.length) return (this.camera = { zoom: 1, x: 0, y: 0 });
    const [xs, ys] = [0, 1].map((axis) => own.map((spot) => spot[axis]));
    const [middle, span] = [
      (all) => (Math.max(...all) + Math.min(...all)) / 2,
      (all) => Math.max(...all) - Math.min(...all),
    ];
    this.camera = { zoom: Math.min(8, Math.max(1, 1.6 / Math.max(span(xs), span(ys)))), x: middle(xs), y: middle(ys) };
  }

  /** The spot at `around`, in pixels from the middle, stays where it is. */
  zoom(factor, around = [0, 0], glide = true) {
    const before = this.scale;
    const zoom = (this.camera.zoom = Math.min(MOST_ZOOM, Math.max(1, this.camera.zoom * factor)));
    ["x", "y"].forEach((name, axis) => {
      this.camera[name] =
        zoom === 1 ? 0 : this.camera[name] + around[axis] / before[axis] - around[axis] / this.scale[axis];
    });
    this.place(glide);
  }

  wheel(event) {
    event.preventDefault();
    const around = this.spot(event).map((value, axis) => value - this.half[axis]);
    this.zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 300), around, false);
  }

  spot({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** A click picks a word, a drag draws a lasso, and with Shift it pans. */
  gesture(down) {
    if (down.button) return;
    const path = [this.spot(down)];
    const pressed = this.marks.get(down.target.closest(".point")?.dataset.id)?.point;
    const listening = new AbortController();
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { signal: listening.signal });
    const end = () => (listening.abort(), this.lasso.removeAttribute("points"));
    this.canvas.setPointerCapture(down.pointerId);
    on("pointermove", (event) => {
      const [from, to] = [path.at(-1), this.spot(event)];
      path.push(to);
      if (!down.shiftKey) return this.lasso.setAttribute("points", path.join(" "));
      ["x", "y"].forEach((name, axis) => (this.camera[name] -= (to[axis] - from[axis]) / this.scale[axis]));
      this.place(false);
    });
    on("pointercancel", end);
    on("pointerup", (event) => {
      end();
      if (path.every(([x, y]) => Math.hypot(x - path[0][0], y - path[0][1]) < LEAST_DRAG))
        return this.click(event, pressed);
      if (down.shiftKey) return;
      const caught = [...this.marks.values()].filter(
        (mark) => mark.point.kind !== "category" && !mark.isDimmed && encloses(path, mark),
      );
      this.bench.pick(caught.map(({ point }) => [point.text, point.label]));
    });
  }

  click(event, point) {
    if (!point) return this.bench.pick([]);
    if (point.kind === "category") this.bench.toggleFocus(point.label);
    else this.bench.click(event, point.text, point.label);
    this.bench.lists.reveal(point.label);
  }
}

/** A ray from the point crosses the outline an odd number of times. */
function encloses(path, { x, y }) {
  const crossings = path.filter(([x1, y1], at) => {
    const [x0, y0] = path.at(at - 1);
    return y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0);
  });
  return crossings.length % 2 === 1;
}
