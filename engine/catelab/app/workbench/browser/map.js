// The map of words, the choice of its projection, and what stands in its place before the first round.

import { button, h, redraw } from "../../../browser/dom.js";
import { marked, rangesAround } from "../../../browser/figures.js";

const PROJECTIONS = {
  PCA: "The two directions in which the words differ most. Many categories overlap even if they are apart.",
  "t-SNE": "Each word among its neighbours, as in the paper.",
  UMAP: "Each word among its neighbours, in tighter clusters.",
};
const HINT = "Click a word, or draw around several. Scroll to zoom. The toolbar pans, and saves the map.";

export class WordMap {
  focus = null;
  ranges = null; // of the axes, around the focus

  constructor(bench) {
    this.bench = bench;
    const onlasso = (points) => {
      const shown = ([, label, kind]) => kind !== "category" && (!bench.focus || label === bench.focus);
      bench.pick(points.filter(shown).map(([text, label]) => [text, label]));
    };
    const options = { onlasso, onclick: (point, event) => this.click(point, event), config: { scrollZoom: true } };
    const [slot, plot] = bench.plot("Map of words", options);
    this.plot = plot;
    this.start = h(".start");
    this.foot = h(".foot");
    this.element = h("section.map.panel", slot, this.foot, this.start);
  }

  draw() {
    const { link, picks, focus } = this.bench;
    this.drawStart();
    const { map } = link.parts;
    this.drawFoot(map?.method);
    if (!map) return;
    // An edit's map comes with its result. Drawing one in between would only hold that up.
    const { isWorking, round } = this.bench;
    if (this.plot.figure && isWorking && round?.iteration >= round?.planned && !picks.length && focus === this.focus)
      return;
    // A focus is aimed once, so that the user can zoom on from there.
    if (focus !== this.focus) [this.focus, this.ranges] = [focus, focus && rangesAround(map.figure, focus)];
    const { data, layout } = marked(
      map.figure,
      picks.map(([term]) => term),
      focus,
    );
    const [xaxis, yaxis] = [layout.xaxis, layout.yaxis].map((axis, at) => ({
      ...axis,
      ...(this.ranges && { range: this.ranges[at] }),
      uirevision: `${map.method} ${focus}`,
    }));
    this.plot.show({ data, layout: { ...layout, xaxis, yaxis } });
  }

  drawFoot(method) {
    const { bench } = this;
    const { projection } = bench.view;
    const { drawing } = bench.answer.status;
    const standIn = drawing
      ? `${method} until ${projection} is ready…`
      : `${projection} can't be had here, so this is ${method}`;
    const caption = method === projection ? "Close words are used alike" : standIn;
    const tab = ([name, title]) =>
      h(
        "button",
        { "aria-pressed": String(name === projection), title, onclick: () => bench.look({ projection: name }) },
        name,
      );
    redraw(
      this.foot,
      [method, projection, caption, bench.focus],
      () =>
        method && [
          h("span.caption.faint", { title: HINT }, caption),
          bench.focus && button("Show all", () => bench.toggleFocus(null), ".link"),
          h(".tabs", { role: "group", "aria-label": "Projection" }, Object.entries(PROJECTIONS).map(tab)),
        ],
    );
  }

  drawStart() {
    const { bench } = this;
    const { running, forecast } = bench.answer.status;
    const offersModel = bench.answer.notices.some(({ remedies }) => remedies.some(({ open }) => open === "pretrained"));
    const train = (...look) => button(look[0], () => bench.do({ kind: "train" }), look[1]);
    redraw(this.start, [!bench.round, !bench.rows.length, running, forecast, offersModel], () => {
      if (bench.round) return null;
      if (running) return h("p.faint", "The map and the words appear after the warm-up.");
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

  click(point, event) {
    if (!point) return this.bench.pick([]);
    const [text, label, kind] = point;
    if (kind === "category") this.bench.toggleFocus(label);
    else this.bench.click(event, text, label);
    this.bench.lists.reveal(label);
  }
}
