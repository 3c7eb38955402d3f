// The browser's half of chart.py. Streamlit calls the default export whenever the chart's data may have changed.

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const chart = (parentElement.catelabChart ??= new Chart(parentElement));
  chart.report = (selection) => setStateValue("selection", selection);
  chart.show(data);
  const dark = isDark(parentElement);
  if (dark !== data.dark && dark !== chart.toldDark) setTriggerValue("theme", (chart.toldDark = dark) ? "dark" : "light");
  // Streamlit may clean up between two calls as well as at the end.
  return () => setTimeout(() => parentElement.isConnected || chart.dispose(), 1000);
}

function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

function loadPlotly(address) {
  return (window.catelabPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.catelabPlotly = null;
      reject(new Error("plotly.js could not be loaded"));
    };
    document.head.append(script);
  }));
}

class Chart {
  selected = [];
  places = [];
  work = Promise.resolve();
  listening = new AbortController();

  constructor(parent) {
    this.div = parent.appendChild(Object.assign(document.createElement("div"), { className: "catelab-chart" }));
    const options = { capture: true, signal: this.listening.signal };
    this.div.addEventListener("pointerdown", (event) => ((this.held = this.touched = true), (this.down = event)), options);
    // Plotly ends its gesture on the mouseup that follows.
    const release = () => this.held && setTimeout(() => ((this.held = false), this.then(() => this.draw())), 50);
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, release, options);
    this.sizes = new ResizeObserver(() => this.then(() => this.draw()));
    this.sizes.observe(this.div);
  }

  /** Plotly's calls must not overlap. */
  then(step) {
    this.work = this.work.then(step).catch(console.error);
  }

  show(data) {
    this.data = data;
    this.div.style.height = `${data.height}px`;
    this.then(() => this.draw());
  }

  async draw() {
    [this.plotly] = await Promise.all([loadPlotly(this.data.plotly), document.fonts.ready]);
    const { figure, config, height, selectable } = this.data;
    const width = this.div.clientWidth;
    const wanted = JSON.stringify([width, height, selectable, this.selected]) + figure;
    if (this.held || !width || wanted === this.drawn) return;
    const first = !this.drawn;
    this.drawn = wanted;
    this.touched = false;

    const { data: traces, layout } = JSON.parse(figure);
    this.highlight(traces);
    Object.assign(layout, { width, height, paper_bgcolor: "rgba(0,0,0,0)", selectionrevision: Math.random() });
    layout.uirevision ??= "kept";
    layout.dragmode ??= selectable ? "lasso" : "zoom";
    const unwanted = [...config.modeBarButtonsToRemove, ...(selectable ? [] : ["lasso2d"])];
    const options = { ...config, responsive: false, showTips: false, modeBarButtonsToRemove: unwanted };
    await this.plotly.react(this.div, traces, layout, options);
    if (first) this.listen();
    await this.label();
  }

  listen() {
    this.div.on("plotly_relayout", () => this.then(() => this.label()));
    const customdata = (points) => points.map((point) => point.data.customdata?.[point.pointIndex]).filter(Boolean);
    this.div.on("plotly_click", (event) => this.labelled(this.down) || this.select(customdata(event.points.slice(0, 1))));
    this.div.addEventListener("click", (event) => {
      const point = event.target.closest(".draglayer") && this.labelled(this.down);
      if (point) this.select([point]);
    });
    this.div.on("plotly_selected", (event) => event?.lassoPoints && this.select(customdata(event.points)));
    for (const type of ["plotly_deselect", "plotly_doubleclick"]) this.div.on(type, () => this.select([]));
  }

  /** The customdata of the point whose label is under the pointer. To plotly, only the dot can be clicked. */
  labelled({ clientX, clientY }) {
    const [{ left, top }, { xaxis, yaxis }] = [this.div.getBoundingClientRect(), this.div._fullLayout];
    const pointer = box(clientX - left - xaxis._offset, clientY - top - yaxis._offset, 0, 0);
    const hit = this.places.find(({ place }) => meet(place, pointer));
    const there = (trace) => trace.customdata?.find((_, i) => trace.x[i] === hit.x && trace.y[i] === hit.y);
    return hit && this.div.data.map(there).find(Boolean);
  }

  select(points) {
    // Plotly also announces selections as it redraws; only the user's own count.
    if (!this.data.selectable || !(this.touched || !points.length)) return;
    this.selected = points;
    this.report({ points: this.selected });
    this.drawn = "outdated";
    setTimeout(() => this.then(() => this.draw()), 50);
  }

  /** By customdata, because a point's number changes from one figure to the next. */
  highlight(traces) {
    const chosen = new Set(this.selected.map((point) => JSON.stringify(point)));
    for (const trace of traces.filter((trace) => chosen.size && Array.isArray(trace.customdata))) {
      trace.selectedpoints = trace.customdata.flatMap((point, i) => (chosen.has(JSON.stringify(point)) ? [i] : []));
      trace.unselected = { marker: { opacity: 0.35 } };
    }
  }

  async label() {
    const at = this.div.data?.findIndex((trace) => trace.meta?.labels) ?? -1;
    if (at < 0 || this.held) return;
    const { text, textposition, places } = placeLabels(this.div, this.div.data[at]);
    this.places = places;
    await this.plotly.restyle(this.div, { text: [text], textposition: [textposition] }, [at]);
  }

  dispose() {
    this.listening.abort();
    this.sizes.disconnect();
    this.then(() => this.plotly?.purge(this.div));
  }
}

const SIDES = [
  ["top center", 0, -1],
  ["middle right", 1, 0],
  ["middle left", -1, 0],
  ["bottom center", 0, 1],
  ["top right", 1, -1],
  ["top left", -1, -1],
  ["bottom right", 1, 1],
  ["bottom left", -1, 1],
];
const MOST_COVERED_DOTS = 1;
const ruler = document.createElement("canvas").getContext("2d");
const decoder = document.createElement("textarea");

const box = (x, y, halfWidth, halfHeight) => ({ x, y, halfWidth, halfHeight });
const meet = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** In order of priority, each label takes the free side of its point that hides the fewest dots, or stays hidden. */
function placeLabels(div, trace) {
  const { xaxis, yaxis, font } = div._fullLayout;
  const [width, height] = [xaxis._length, yaxis._length];
  const inside = (b) =>
    b.x >= b.halfWidth && b.x <= width - b.halfWidth && b.y >= b.halfHeight && b.y <= height - b.halfHeight;
  const { size: sizes, weight: weights } = trace.textfont;
  const isHeading = (i) => weights[i] > 400;
  const dots = trace.marker.size.map((size, i) => box(xaxis.l2p(trace.x[i]), yaxis.l2p(trace.y[i]), size / 2, size / 2));
  const taken = dots.filter((_, i) => isHeading(i));
  const placed = { text: dots.map(() => " "), textposition: dots.map(() => SIDES[0][0]), places: [] };

  dots.forEach((dot, i) => {
    if (!inside(box(dot.x, dot.y, 0, 0))) return;
    decoder.innerHTML = trace.meta.labels[i];
    ruler.font = `${weights[i]} ${sizes[i]}px ${font.family}`;
    const [halfWidth, halfHeight] = [ruler.measureText(decoder.value).width / 2, sizes[i] / 2];
    const gap = dot.halfWidth / 0.8 + 1; // as plotly sets it
    let best = { covered: isHeading(i) ? Infinity : MOST_COVERED_DOTS + 1 };
    for (const [side, right, down] of SIDES) {
      const [x, y] = [dot.x + right * (gap + halfWidth), dot.y + down * (gap + halfHeight)];
      const place = box(x, y, halfWidth + 2, halfHeight + 1.5);
      if (!inside(place) || taken.some((other) => other !== dot && meet(place, other))) continue;
      const letters = box(x, y, halfWidth - 1, halfHeight - 3);
      const covered = dots.filter((other) => other !== dot && meet(letters, other)).length;
      if (covered < best.covered) best = { covered, place, side };
    }
    if (!best.place) return;
    taken.push(best.place);
    placed.text[i] = trace.meta.labels[i];
    placed.textposition[i] = best.side;
    placed.places.push({ place: best.place, x: trace.x[i], y: trace.y[i] });
  });
  return placed;
}
