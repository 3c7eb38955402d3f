// Draws what side_by_side.py describes, in the app and in the exported file. It needs no server and no library.
// Users' text only ever becomes text nodes.

const MARGIN = 22; // pixels around a map's points
const REACH = 18; // from the pointer to the point that it means
const FEW_CATEGORIES = 12; // more get smaller names
const STEP_MILLISECONDS = 750;
const STAR = "M0-11 3.2-4.2 10.5-3.4 5.1 1.7 6.5 8.9 0 5.3-6.5 8.9-5.1 1.7-10.5-3.4-3.2-4.2Z";
const SVG_TAGS = new Set(["svg", "g", "path", "circle", "line", "polyline", "text"]);

export default function draw({ data, parentElement }) {
  // Streamlit calls again on every run of the page, which must not restart the slider.
  const [before, wanted] = [parentElement.comparison, JSON.stringify(data)];
  if (before?.wanted !== wanted) {
    before?.dispose();
    parentElement.comparison = Object.assign(new Comparison(parentElement, data), { wanted });
  }
}

function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) element.setAttribute(name, value);
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

const figure = (value) => value?.toFixed(2).replace("-0.00", "0.00") ?? "–";
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const coloured = (colour) => `--own: ${colour}`;

class Comparison {
  constructor(parent, data) {
    this.iterations = data.iterations;
    this.maps = data.sides.map((side) => new WordMap(side, data.grey, (point) => this.point(point), (point) => this.pin(point)));
    this.root = make("div", { class: "comparison" },
      make("div", { class: `verdict ${data.verdict.outcome}`, role: "status" },
        make("strong", {}, data.verdict.headline), make("span", {}, data.verdict.reasons)),
      make("div", { class: "pair" }, this.maps.map((map) => map.element)),
      this.controls(data),
      section("Each name's nearest words, by plain cosine", data.notes.words, this.lists(data)),
      make("div", { class: "pair" },
        section("Separation on held-out documents", data.notes.separation, separationChart(data)),
        section("Share of the documents", data.notes.shares, shareBars(data))),
      section("What both sides had", data.notes.fairness));
    parent.append(this.root);
    this.sizes = new ResizeObserver(() => this.show());
    this.sizes.observe(this.maps[0].svg);
    document.fonts.ready.then(() => this.show());
    if (this.iterations.length > 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
    this.show();
  }

  controls({ notes }) {
    const last = this.iterations.length - 1;
    this.slider = make("input", { type: "range", min: 0, max: last, value: last, "aria-label": "Iteration" });
    this.slider.oninput = () => {
      this.pause();
      this.show();
    };
    this.button = make("button", { class: "play" }, "▶ Play");
    this.button.onclick = () => (this.timer ? this.pause() : this.play());
    this.place = make("output");
    return make("div", { class: "controls" },
      last ? make("div", { class: "film" }, this.button, this.slider, this.place) : null, make("p", {}, notes.maps));
  }

  play() {
    const isOver = () => this.slider.value === this.slider.max;
    if (isOver()) this.slider.value = 0;
    this.button.textContent = "❚❚ Pause";
    this.timer = setInterval(() => {
      this.slider.stepUp();
      this.show();
      if (isOver()) this.pause();
    }, Math.min(STEP_MILLISECONDS, (8 * STEP_MILLISECONDS) / this.iterations.length));
    this.show();
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.button.textContent = "▶ Play";
  }

  show() {
    const iteration = this.iterations[this.slider.valueAsNumber];
    this.place.textContent = iteration ? `Iteration ${iteration} of ${this.iterations.at(-1)}` : "Before the first iteration";
    this.slider.ariaValueText = this.place.textContent;
    for (const map of this.maps) map.show(iteration);
    this.point(null);
  }

  /** Pick out a word ({text}) or a category ({label}) everywhere. Without one, the pinned category is. */
  point(target) {
    const { text, label } = target ?? this.pinned ?? {};
    for (const map of this.maps) map.pickOut(text, text === undefined ? label : this.pinned?.label);
    for (const chip of this.chips) chip.classList.toggle("picked", chip.dataset.text === text);
  }

  pin(target) {
    this.pinned = target?.label != null && target.label !== this.pinned?.label ? { label: target.label } : null;
    this.point(target);
  }

  lists({ sides }) {
    this.chips = [];
    const chip = ({ text, similarity, shared, better }) => {
      const kind = better ? "astray" : shared ? "shared" : "own";
      const element = make("li", { class: kind, "data-text": text, title: `cosine ${figure(similarity)}` },
        make("bdi", {}, text), better ? make("small", {}, ` → ${better}`) : null);
      element.onpointerenter = () => this.point({ text });
      element.onpointerleave = () => this.point(null);
      this.chips.push(element);
      return element;
    };
    const list = (side, { label, colour, terms, note }) =>
      make("div", { class: "list", role: "group", "aria-label": `${side.name}: ${label}`, style: coloured(colour) },
        make("b", {}, label), make("ol", {}, terms.map(chip)), note ? make("p", {}, note) : null);
    const rows = Array.from({ length: Math.max(...sides.map((side) => side.categories.length)) }, (_, at) =>
      sides.map((side) => (side.categories[at] ? list(side, side.categories[at]) : make("div"))));
    return make("div", { class: "pair lists" }, sides.map((side) => make("h3", {}, side.name)), ...rows);
  }

  dispose() {
    this.pause();
    this.sizes.disconnect();
    this.root.remove();
  }
}

const section = (title, note, content) => make("section", {}, make("h2", {}, title), make("p", {}, note), content);

class WordMap {
  constructor(side, grey, onPoint, onPin) {
    this.side = side;
    const colours = new Map(side.categories.map(({ label, colour }) => [label, colour]));
    this.points = side.points.map(([text, label, kind, rank]) => {
      const isStar = kind === "category";
      const radius = isStar ? 11 : rank < 10 ? 4.5 : 3.5;
      const caption = make("text", { dy: ".35em" }, text.length > 32 ? `${text.slice(0, 31)}…` : text);
      const element = make("g", { class: kind, "data-text": text, style: coloured(colours.get(label) ?? grey) },
        isStar ? make("path", { d: STAR }) : make("circle", { r: radius }), caption);
      return { text, label, isStar, radius, element, caption };
    });
    this.tie = make("line", { class: "tie" });
    this.svg = make("svg", { class: colours.size > FEW_CATEGORIES ? "map crowded" : "map", role: "img", "aria-label": `Map of the words in ${side.name}` },
      this.tie, this.points.map((point) => point.element).reverse());
    this.svg.onpointermove = (event) => onPoint(this.at(event));
    this.svg.onpointerleave = () => onPoint(null);
    this.svg.onclick = (event) => onPin(this.at(event));
    [this.score, this.gap, this.meter] = [make("b"), make("b"), make("span", { class: "meter" }, make("i"), make("u"))];
    this.element = make("figure", {},
      make("figcaption", {}, make("h3", {}, side.name), make("span", {}, "Held-out separation"), this.meter, this.score,
        make("span", { title: "How far apart the categories' held-out documents lie" }, "gap"), this.gap),
      this.svg);
  }

  /** The latest frame that isn't after this iteration. */
  show(iteration) {
    const { frames } = this.side;
    const { x, y, separation, arbitrary, distance } = frames.findLast((frame) => frame.iteration <= iteration) ?? frames[0];
    this.score.textContent = figure(separation);
    this.gap.textContent = figure(distance);
    this.meter.style = `--value: ${separation ?? 0}; --arbitrary: ${arbitrary ?? 0}`;
    this.meter.title = `The tick marks what arbitrary words reach: ${figure(arbitrary)}`;
    ({ width: this.width, height: this.height } = this.svg.getBoundingClientRect());
    if (!this.width) return;
    const [across, down] = [scale(x, MARGIN, this.width - MARGIN), scale(y, this.height - MARGIN, MARGIN)];
    for (const point of this.points) point.half = point.caption.getComputedTextLength() / 2;
    this.points.forEach((point, at) => {
      Object.assign(point, { x: across(x[at]), y: down(y[at]) });
      point.element.style.transform = `translate(${point.x}px, ${point.y}px)`;
    });
    requestAnimationFrame(() => requestAnimationFrame(() => this.svg.classList.add("placed")));
    this.picked = null;
  }

  at({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const pointer = { x: clientX - left, y: clientY - top, wide: 0, high: 0 };
    const away = (point) => Math.hypot(point.x - pointer.x, point.y - pointer.y);
    const nearest = this.points.reduce((best, point) => (away(point) < away(best) ? point : best));
    const point = away(nearest) < nearest.radius ? nearest
      : (this.points.find(({ box }) => box && meet(box, pointer)) ?? (away(nearest) < REACH ? nearest : null));
    return point && (point.isStar ? { label: point.label } : { text: point.text, label: point.label });
  }

  /** A word is tied to its category's star. A category that this side lacks picks out nothing. */
  pickOut(text, label) {
    const picked = JSON.stringify([text, label]);
    if (!this.width || picked === this.picked) return;
    this.picked = picked;
    const starOf = (label) => this.points.find((point) => point.isStar && point.label === label);
    const word = this.points.find((point) => !point.isStar && point.text === text);
    const members = starOf(label) ? this.points.filter((point) => point.label === label) : this.points;
    const shown = new Set(members);
    const star = starOf(word ? word.label : label);
    const ends = word && star ? { x1: word.x, y1: word.y, x2: star.x, y2: star.y } : { x1: 0, y1: 0, x2: 0, y2: 0 };
    for (const [name, value] of Object.entries(ends)) this.tie.setAttribute(name, value);
    this.label([...members, ...this.points.filter((point) => point.isStar && !shown.has(point))]);
    for (const point of [word, star]) if (point && !point.box) this.caption(point, this.spots(point)[0]);
    this.svg.classList.toggle("pointed", Boolean(word));
    for (const point of this.points) {
      point.element.classList.toggle("picked", point === word);
      point.element.classList.toggle("tied", point === star);
      point.element.classList.toggle("faint", !shown.has(point) && point !== word && point !== star);
    }
  }

  /** In order of rank, each label takes a free side of its point that hides no dot, or stays hidden. */
  label(points) {
    const dots = points.map(({ x, y, radius }) => ({ x, y, wide: radius, high: radius }));
    const taken = dots.filter((_, at) => points[at].isStar);
    for (const point of this.points) {
      point.box = null;
      point.element.classList.remove("named");
    }
    for (const point of points) {
      const hidden = (box) => dots.filter((dot) => meet({ ...box, high: box.high - 3 }, dot)).length;
      const free = this.spots(point).filter((box) => !taken.some((other) => meet(box, other)));
      const box = point.isStar ? free.sort((a, b) => hidden(a) - hidden(b))[0] : free.find((box) => !hidden(box));
      if (!box) continue;
      taken.push((point.box = box));
      this.caption(point, box);
    }
  }

  spots({ x, y, radius, half, isStar }) {
    const [wide, high] = [half + 2, isStar ? 9 : 7.5];
    return [[1, 0], [-1, 0], [0, -1], [0, 1], [0.8, -1], [-0.8, -1], [0.8, 1], [-0.8, 1]]
      .map(([right, down]) => ({ x: x + right * (radius + wide + 1), y: y + down * (radius + high + 1), wide, high }))
      .filter((box) => box.x > wide && box.x < this.width - wide && box.y > high && box.y < this.height - high);
  }

  caption(point, box = point) {
    point.caption.setAttribute("x", box.x - point.x);
    point.caption.setAttribute("y", box.y - point.y);
    point.element.classList.add("named");
  }
}

const meet = (a, b) => Math.abs(a.x - b.x) < a.wide + b.wide && Math.abs(a.y - b.y) < a.high + b.high;

function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => from + (to - from) * (most > least ? (value - least) / (most - least) : 0.5);
}

const legend = (sides, ...more) =>
  make("div", { class: "legend" }, sides.map((side, at) => make("span", { class: `side-${at}` }, side.name)), more);

function separationChart({ sides, iterations }) {
  if (sides.every((side) => side.frames.at(-1).separation === null)) return make("p", {}, "It can't be measured here.");
  const [across, down] = [scale(iterations, 44, 560), scale([0, 1], 230, 10)];
  const line = (frames, measure, kind) => {
    const spots = frames.filter((frame) => frame[measure] !== null).map((frame) => [across(frame.iteration), down(frame[measure])]);
    return make("g", { class: kind }, make("polyline", { points: spots.join(" ") }), spots.map(([cx, cy]) => make("circle", { cx, cy, r: 3 })));
  };
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((value) => [
    make("line", { x1: 36, x2: 570, y1: down(value), y2: down(value) }),
    make("text", { x: 16, y: down(value) + 4 }, figure(value)),
  ]);
  const every = Math.ceil(iterations.length / 12);
  const ticks = iterations.filter((_, at) => at % every === 0).map((each) => make("text", { x: across(each), y: 248 }, `${each}`));
  return make("div", {}, legend(sides, make("span", { class: "arbitrary" }, "arbitrary words")),
    make("svg", { class: "chart", viewBox: "0 0 580 270", role: "img", "aria-label": "Separation by iteration" },
      grid, ticks, make("text", { x: 302, y: 266 }, "Iteration"),
      sides.flatMap(({ frames }, at) => [line(frames, "arbitrary", `side-${at} arbitrary`), line(frames, "separation", `side-${at}`)])));
}

function shareBars({ sides }) {
  const shares = sides.map((side) => new Map(side.shares));
  // Other comes last, and its bar fades out where it would dwarf the categories'.
  const named = sides.flatMap((side) => side.shares.slice(0, -1));
  const most = 1.25 * Math.max(1e-9, ...named.map(([, share]) => share));
  const bar = (share, at) => make("div",
    { class: `bar side-${at}${share > most ? " cut" : ""}`, style: `--value: ${Math.min(1, share / most)}`, title: sides[at].name },
    percent(share));
  const labels = [...new Set([...named, sides[0].shares.at(-1)].map(([label]) => label))];
  return make("div", {}, legend(sides), make("table", {}, labels.map((label) =>
    make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, shares.map((own, at) => (own.has(label) ? bar(own.get(label), at) : null)))))));
}
