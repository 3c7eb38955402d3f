// Shows what figures/side_by_side.py describes, in the app and in the saved page. It needs no server.

import { ComparedLists } from "./compared_lists.js";
import { h, redraw } from "./dom.js";
import { marked, moved } from "./figures.js";
import { Plot } from "./plot.js";
import { Replay } from "./replay.js";

export default function compare({ data, parentElement }) {
  parentElement.comparison ??= new Comparison(parentElement, data.plotting);
  parentElement.comparison.show(data);
}

const score = (value) => value?.toFixed(2).replace("-0.00", "0.00") ?? "–";

class Comparison {
  at = null; // the slider's place, unless it is the last
  word = null; // that is pointed at
  focus = null; // the label of a category that was clicked
  wasWatched = false; // while it trained
  about = h("p");
  difference = h("p.difference");
  lists = new ComparedLists((word) => this.point(word));
  fairness = h("section");

  constructor(parent, plotting) {
    const onhover = (point) => this.point(point?.[2] === "category" ? null : point?.[0]);
    const onclick = (point) => {
      this.focus = point?.[1] === this.focus ? null : point?.[1];
      this.drawMaps();
    };
    this.maps = [0, 1].map(() => ({
      caption: h("figcaption"),
      plot: new Plot(h(".map"), plotting, { onhover, onclick }),
    }));
    this.replay = new Replay("Iteration", (at) => {
      this.at = at;
      this.drawMaps();
    });
    const chart = (name, title) => {
      const [note, plot] = [h("p"), new Plot(h("div"), plotting)];
      return { name, note, plot, element: h("section", h("h2", title), note, plot.div) };
    };
    this.charts = [chart("separation", "Separation on held-out documents"), chart("shares", "Share of the documents")];
    this.root = h(
      ".comparison",
      this.difference,
      h(
        ".pair",
        this.maps.map(({ caption, plot }) => h("figure", caption, plot.div)),
      ),
      h(".controls", this.replay.element, this.about),
      this.lists.element,
      h(
        ".pair",
        this.charts.map(({ element }) => element),
      ),
      this.fairness,
    );
    parent.append(this.root);
  }

  show(data) {
    const { ready, sides, fairness } = data;
    const isNew = ready && !this.data?.ready;
    if (!ready) this.at = null;
    this.data = data;
    this.wasWatched ||= data.training;
    this.root.style.setProperty("--rows", Math.max(...sides.map((side) => side.lists.cosine.length)) || 5);
    this.about.textContent = data.maps;
    this.difference.textContent = data.difference ?? "";
    this.lists.show(sides);
    redraw(this.fairness, [fairness], () => fairness && [h("h2", "What both sides had"), h("p", fairness)]);
    for (const { name, note, plot, element } of this.charts) {
      element.hidden = !data[name];
      if (!data[name]) continue;
      note.textContent = data[name].note;
      plot.div.style.height = `${data[name].figure.layout.height}px`;
      plot.show(data[name].figure);
    }
    this.drawMaps();
    // Whoever missed the training is shown it once.
    const mayPlay = isNew && !this.wasWatched && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (mayPlay && data.iterations.length > 1) this.replay.play(0);
  }

  point(word) {
    this.word = word;
    for (const chip of this.lists.element.querySelectorAll("li"))
      chip.classList.toggle("picked", chip.dataset.text === word);
    this.drawMaps();
  }

  drawMaps() {
    const { iterations, sides, ready } = this.data;
    const at = Math.min(this.at ?? Infinity, iterations.length - 1);
    const iteration = iterations[at];
    this.replay.element.hidden = !ready || iterations.length < 2;
    this.replay.draw(
      iterations.length,
      at,
      iteration ? `Iteration ${iteration} of ${iterations.at(-1)}` : "Before the first iteration",
    );
    sides.forEach(({ name, map, steps }, side) => {
      const { caption, plot } = this.maps[side];
      const step = steps.findLast((each) => each.iteration <= iteration) ?? steps[0];
      redraw(caption, [name, step?.iteration, step?.separation, !ready], () => [
        h("h3", name),
        step && !ready && h("span", `Iteration ${step.iteration} ·`),
        step?.separation != null && [
          h("span", { title: this.data.separation.note }, "Separation ", h("b", score(step.separation))),
        ],
      ]);
      plot.div.ariaLabel = `Map of the words in ${name}`;
      plot.show(step ? marked(moved(map, step, this.word), this.word ? [this.word] : [], this.focus) : map);
    });
  }
}
