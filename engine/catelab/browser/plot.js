// Every chart and map, in the app and in saved pages: a Plotly figure that keeps its zoom when it is replaced, whose
// labels don't overlap, and whose points glide to their new places.

import { darkened } from "./figures.js";
import { box, meet, placeLabels } from "./labels.js";

const GLIDE = { duration: 700, easing: "ease-in-out" };
const TEXT_FIRST = 30; // milliseconds for the page to paint and to send a click, before Plotly holds its thread
const LEAST_DRAG = 5; // pixels
const AFTER_A_GESTURE = 50; // milliseconds; Plotly ends its own on the mouseup that follows the pointerup

/**
 * @typedef {object} Plotting From the server.
 * @property {Record<string, any>} config Plotly's.
 * @property {string} [address] Of plotly.js, unless the page has it.
 * @property {Record<string, string>} [darker] Given this, a light figure follows the page's theme.
 *
 * @typedef {object} Options Points are given as their customdata.
 * @property {(point: any, event: PointerEvent) => void} [onclick] Beside all points, it gets undefined.
 * @property {(points: any[]) => void} [onlasso] Without it, a drag zooms.
 * @property {(point: any) => void} [onhover]
 * @property {object} [config] Plotly's.
 */

let loading;

function loadPlotly(address) {
  loading ??= new Promise((resolve, reject) => {
    if (!address) return resolve(window.Plotly);
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      loading = null;
      reject(new Error("plotly.js could not be loaded"));
    };
    document.head.append(script);
  });
  return loading;
}

export function isDark(element) {
  const [red, green, blue] = getComputedStyle(element)
    .color.match(/[\d.]+/g)
    .map(Number);
  return red + green + blue > 384;
}

export class Plot {
  plotly = null;
  svgButton = null;
  drawn = null; // the figure as text
  setting = null; // the size and theme that it was drawn in
  places = []; // of the labels, by point
  work = Promise.resolve();
  turn = this.work;
  listening = new AbortController();

  /**
   * It fills `div`, which must not be in a shadow root: Plotly's styles are the document's.
   * @param {any} div
   * @param {Plotting} plotting
   * @param {Options} options
   */
  constructor(div, plotting, options = {}) {
    this.div = div;
    this.plotting = plotting;
    this.options = options;
    div.classList.add("catelab-chart");
    const { signal } = this.listening;
    div.addEventListener("pointerdown", (event) => this.press(event), { capture: true });
    div.addEventListener("pointermove", (event) => this.hover(this.labelledAt(event) ?? this.hovered));
    div.addEventListener("pointerleave", () => this.hover(undefined));
    addEventListener("pointerup", (event) => this.release(event), { capture: true, signal });
    addEventListener("pointercancel", (event) => this.release(event), { capture: true, signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), { signal });
    // Streamlit may take an element off the page for a moment, as well as for good.
    this.sizes = new ResizeObserver(() => (div.isConnected ? this.redraw() : setTimeout(() => this.dispose(), 1000)));
    this.sizes.observe(div);
  }

  /** The zoom lasts as long as the figure's `uirevision`. Resolves once it is drawn. */
  show(figure) {
    this.figure = figure;
    return this.redraw();
  }

  redraw() {
    this.turn = new Promise((resolve) => setTimeout(resolve, TEXT_FIRST));
    return this.queue(() => this.draw());
  }

  /** Plotly's calls must not overlap. */
  queue(step) {
    this.work = this.work.then(step).catch(console.error);
    return this.work;
  }

  async draw() {
    [this.plotly] = await Promise.all([loadPlotly(this.plotting.address), document.fonts.ready, this.turn]);
    const { div, figure, plotting, options } = this;
    const size = { width: div.clientWidth, height: div.clientHeight };
    // Nothing moves under a pressed pointer.
    if (!figure || !size.width || !size.height || this.pressed || this.isLassoing) return;
    const darker = isDark(div) && plotting.darker;
    const [text, setting] = [JSON.stringify(figure), JSON.stringify([size, !darker])];
    if (text === this.drawn && setting === this.setting) return;
    const before = setting === this.setting && this.spots();
    const isFirst = !this.setting;
    [this.drawn, this.setting] = [text, setting];

    const { data, layout } = darker ? darkened(figure, darker) : JSON.parse(text); // Plotly writes into what it is given
    const usual = { uirevision: "kept", dragmode: options.onlasso ? "lasso" : "zoom" };
    await this.plotly.react(
      div,
      data,
      { ...usual, ...layout, ...size, selectionrevision: Math.random() },
      this.config(),
    );
    if (isFirst) this.listen();
    await this.label();
    if (before && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.glide(before);
  }

  config() {
    const { config } = this.plotting;
    const click = (div) => this.plotly.downloadImage(div, { ...config.toImageButtonOptions, format: "svg", scale: 1 });
    this.svgButton ??= { name: "toSvg", title: "Download plot as an SVG", icon: this.plotly.Icons.disk, click };
    return {
      ...config,
      responsive: false,
      modeBarButtonsToAdd: [this.svgButton],
      modeBarButtonsToRemove: [...config.modeBarButtonsToRemove, ...(this.options.onlasso ? [] : ["lasso2d"])],
      ...this.options.config,
    };
  }

  listen() {
    const { div } = this;
    const customdata = (point) => point.data.customdata?.[point.pointIndex];
    div.on("plotly_relayout", () => this.queue(() => this.label()));
    div.on("plotly_hover", ({ points }) => {
      this.hovered = customdata(points[0]);
      this.hover(this.hovered);
    });
    div.on("plotly_unhover", () => {
      this.hovered = undefined;
    });
    div.on("plotly_click", ({ points }) => {
      this.clicked = customdata(points[0]);
    });
    div.on("plotly_selecting", () => {
      this.isLassoing = this.hasLassoed = true;
    });
    div.on("plotly_selected", (event) => {
      // Plotly also announces selections as it redraws. The user's own may come well after the pointer is up.
      if (!this.isLassoing) return;
      this.isLassoing = false;
      this.redraw();
      this.drawn = null; // which takes Plotly's outline away
      const caught = (event?.points ?? []).filter((point) => point.data.hoverinfo !== "skip");
      this.options.onlasso(caught.map(customdata).filter(Boolean));
    });
  }

  press(event) {
    if (event.button || !event.target.closest(".draglayer")) return;
    this.pressed = event;
    this.clicked = undefined;
    this.isLassoing = this.hasLassoed = false;
  }

  release(up) {
    const down = this.pressed;
    if (!down) return;
    if (up.type === "pointercancel") this.isLassoing = false;
    // A lasso may end where it began.
    const isClick =
      up.type === "pointerup" && !this.hasLassoed && Math.hypot(up.x - down.x, up.y - down.y) < LEAST_DRAG;
    setTimeout(() => {
      if (this.pressed === down) this.pressed = null;
      if (isClick) this.options.onclick?.(this.clicked ?? this.labelledAt(down), up);
      this.redraw();
    }, AFTER_A_GESTURE);
  }

  hover(point) {
    const name = JSON.stringify(point);
    if (this.pressed || name === this.pointedAt) return;
    this.pointedAt = name;
    this.options.onhover?.(point);
  }

  get labelled() {
    return this.div.data?.find((trace) => trace.meta?.labels);
  }

  /** The point whose label is under the pointer. To Plotly, only the dot is there. */
  labelledAt({ clientX, clientY }) {
    if (!this.labelled) return undefined;
    const [{ left, top }, { xaxis, yaxis }] = [this.div.getBoundingClientRect(), this.div._fullLayout];
    const pointer = box(clientX - left - xaxis._offset, clientY - top - yaxis._offset);
    return this.labelled.customdata?.[this.places.findIndex((own) => own && meet(own.place, pointer))];
  }

  async label() {
    const trace = this.labelled;
    if (!trace?.x?.length) return;
    const { xaxis, yaxis, font } = this.div._fullLayout;
    const { size, weight } = trace.textfont;
    const marks = trace.meta.labels.map((text, at) => ({
      x: xaxis.l2p(trace.x[at]),
      y: yaxis.l2p(trace.y[at]),
      radius: trace.marker.size[at] / 2,
      width: widthOf(text, `${weight[at]} ${size[at]}px ${font.family}`),
      height: size[at],
      rank: trace.meta.ranks[at],
      isBold: weight[at] > 400,
    }));
    this.places = placeLabels(marks, xaxis._length, yaxis._length);
    const text = this.places.map((own, at) => (own ? trace.meta.labels[at] : " "));
    const textposition = this.places.map((own) => own?.side ?? "top center");
    await this.plotly.restyle(this.div, { text: [text], textposition: [textposition] }, this.div.data.indexOf(trace));
  }

  /** Where the points that have ids lie, in pixels. */
  spots() {
    const [trace, { xaxis, yaxis }] = [this.labelled, this.div._fullLayout];
    return new Map(trace?.ids?.map((id, at) => [id, [xaxis.l2p(trace.x[at]), yaxis.l2p(trace.y[at])]]));
  }

  /** Plotly's own transitions give up when the points or their labels differ. */
  glide(before) {
    const after = this.spots();
    if (!before.size) return;
    for (const element of this.div.querySelectorAll(".scatterlayer :is(.point, .textpoint)")) {
      const [from, to] = [before, after].map((spots) => spots.get(element.__data__.id));
      if (!from) element.animate({ opacity: 0, offset: 0 }, GLIDE);
      else if (Math.hypot(from[0] - to[0], from[1] - to[1]) > 0.5) {
        const translate = [`${from[0] - to[0]}px ${from[1] - to[1]}px`, "0 0"];
        element.animate({ translate }, { ...GLIDE, composite: "add" }); // added, so that it smoothly takes over
      }
    }
  }

  dispose() {
    if (this.div.isConnected) return;
    this.listening.abort();
    this.sizes.disconnect();
    this.queue(() => this.plotly?.purge(this.div));
  }
}

const ruler = document.createElement("canvas").getContext("2d");
const decoder = document.createElement("textarea"); // whose content is never markup

function widthOf(escaped, font) {
  decoder.innerHTML = escaped;
  ruler.font = font;
  return ruler.measureText(decoder.value).width;
}
