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
  colouring = 0; // with two sets, the side whose colours both maps take
  colours = h("span");
  note = h("p");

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
    this.chart = new Plot(h("div"), plotting);
    this.root = h(
      ".comparison",
      this.difference,
      h(
        ".pair",
        this.maps.map(({ caption, plot }) => h("figure", caption, plot.div)),
      ),
      h(".controls", this.replay.element, this.colours, this.about),
      this.lists.element,
      h(".pair", h("section", h("h2", "Separation on held-out documents"), this.note, this.chart.div), this.fairness),
    );
    parent.append(this.root);
  }

  show(data) {
    const { ready, sides, fairness, separation } = data;
    const isNew = ready && !this.data?.ready;
    if (!ready) this.at = null;
    this.data = data;
    this.wasWatched ||= data.training;
    this.root.style.setProperty("--rows", Math.max(...sides.map((side) => side.lists.cosine.length)) || 5);
    this.about.textContent = data.maps;
    this.difference.textContent = data.difference ?? "";
    this.lists.show(sides);
    redraw(this.fairness, [fairness], () => fairness && [h("h2", "What both sides had"), h("p", fairness)]);
    this.note.textContent = separation.note;
    this.chart.div.style.height = `${separation.figure.layout.height}px`;
    this.chart.show(separation.figure);
    this.drawMaps();
    // Whoever missed the training is shown it once.
    const mayPlay = isNew && !this.wasWatched && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (mayPlay && this.stepCount > 1) this.replay.play(0);
  }

  point(word) {
    this.word = word;
    for (const chip of this.lists.element.querySelectorAll("li"))
      chip.classList.toggle("picked", chip.dataset.text === word);
    this.drawMaps();
  }

  /** The slider's. A side with more iterations goes through them faster. */
  get stepCount() {
    return this.data.sides.find(({ steps }) => steps.length > 1)?.steps.length ?? 1;
  }

  drawMaps() {
    const { sides, ready } = this.data;
    const last = this.stepCount - 1;
    const at = Math.min(this.at ?? last, last);
    this.replay.element.hidden = !ready || !last;
    this.replay.draw(last + 1, at, at ? `Iteration ${at} of ${last}` : "Before the first iteration");
    const colourBy = ({ name }, side) => {
      const onclick = () => {
        [this.colouring, this.focus] = [side, null];
        this.drawMaps();
      };
      return h("button", { "aria-pressed": String(side === this.colouring), onclick }, `Colour by ${name}`);
    };
    const choices = sides[0].maps.length > 1 ? sides : [];
    redraw(this.colours, [choices.map(({ name }) => name), this.colouring], () => choices.map(colourBy));
    sides.forEach(({ name, maps, steps }, side) => {
      const { caption, plot } = this.maps[side];
      const [map, step] = [
        maps[this.colouring] ?? maps[0],
        steps[Math.round((last ? at / last : 1) * (steps.length - 1))],
      ];
      const isApart = step && (!ready || step.iteration !== at);
      redraw(caption, [name, step?.iteration, step?.separation, isApart], () => [
        h("h3", name),
        isApart && h("span", `Iteration ${step.iteration}`),
        step?.separation != null && [
          h("span", { title: this.data.separation.note }, "Separation ", h("b", score(step.separation))),
        ],
      ]);
      plot.div.ariaLabel = `Map of the words in ${name}`;
      plot.show(step ? marked(moved(map, step, this.word), this.word ? [this.word] : [], this.focus) : map);
    });
  }
}
