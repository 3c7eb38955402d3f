// Shows what figures/side_by_side.py describes, in the app and in the saved page. It needs no server.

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
  verdict = h("div");
  about = h("p");
  lists = h(".lists");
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
      this.verdict,
      h(
        ".pair",
        this.maps.map(({ caption, plot }) => h("figure", caption, plot.div)),
      ),
      h(".controls", this.replay.element, this.about),
      this.lists,
      h(
        ".pair",
        this.charts.map(({ element }) => element),
      ),
      this.fairness,
    );
    parent.append(this.root);
  }

  show(data) {
    const { verdict, sides, fairness } = data;
    const isJudged = verdict && !this.data?.verdict;
    if (!verdict) this.at = null;
    this.data = data;
    this.wasWatched ||= data.training;
    this.root.style.setProperty("--rows", Math.max(...sides.map((side) => side.categories.length)) || 5);
    this.about.textContent = data.maps;
    redraw(
      this.verdict,
      [verdict],
      () =>
        verdict && h(`.verdict.${verdict.outcome}`, { role: "status" }, h("strong", verdict.headline), verdict.reasons),
    );
    redraw(
      this.lists,
      sides.map(({ name, categories }) => [name, categories]),
      () => this.nearestWords(),
    );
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
    const mayPlay = isJudged && !this.wasWatched && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (mayPlay && data.iterations.length > 1) this.replay.play(0);
  }

  point(word) {
    this.word = word;
    for (const chip of this.lists.querySelectorAll("li")) chip.classList.toggle("picked", chip.dataset.text === word);
    this.drawMaps();
  }

  drawMaps() {
    const { iterations, sides, verdict } = this.data;
    const at = Math.min(this.at ?? Infinity, iterations.length - 1);
    const iteration = iterations[at];
    this.replay.element.hidden = !verdict || iterations.length < 2;
    this.replay.draw(
      iterations.length,
      at,
      iteration ? `Iteration ${iteration} of ${iterations.at(-1)}` : "Before the first iteration",
    );
    sides.forEach(({ name, map, steps }, side) => {
      const { caption, plot } = this.maps[side];
      const step = steps.findLast((each) => each.iteration <= iteration) ?? steps[0];
      redraw(caption, [name, step?.iteration, step?.separation, !verdict], () => [
        h("h3", name),
        step && !verdict && h("span", `Iteration ${step.iteration} ·`),
        step?.separation != null && [
          h("span", { title: this.data.separation.note }, "Separation ", h("b", score(step.separation))),
          step.arbitrary != null && h("span", `where arbitrary words reach ${score(step.arbitrary)}`),
        ],
      ]);
      plot.div.ariaLabel = `Map of the words in ${name}`;
      plot.show(step ? marked(moved(map, step, this.word), this.word ? [this.word] : [], this.focus) : map);
    });
  }

  nearestWords() {
    const { sides, words } = this.data;
    const chip = ({ text, similarity, shared, better }) =>
      h(
        better ? "li.astray" : shared ? "li.shared" : "li.own",
        {
          "data-text": text,
          title: `cosine ${score(similarity)}`,
          onpointerenter: () => this.point(text),
          onpointerleave: () => this.point(null),
        },
        h("bdi", text),
        better && h("small", ` → ${better}`),
      );
    const list = (name, { label, colour, terms, note }) =>
      h(
        ".list",
        { role: "group", "aria-label": `${name}: ${label}`, style: `--own: ${colour}` },
        h("b", label),
        h("ol", terms.map(chip)),
        note && h("p", note),
      );
    const rows = Array.from({ length: Math.max(...sides.map((side) => side.categories.length)) }, (_, at) =>
      sides.map(({ name, categories }) => (categories[at] ? list(name, categories[at]) : h("div"))),
    );
    const headings = sides.map(({ name }) => h("h3", `Each name's nearest words in ${name}`));
    return rows.length > 0 && [h(".pair", headings, rows), h("p", words)];
  }
}
