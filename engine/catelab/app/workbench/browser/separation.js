// Separation by iteration, with the slider that replays the round.

import { h } from "../../../browser/dom.js";
import { Replay } from "../../../browser/replay.js";

export class Separation {
  constructor(bench) {
    this.bench = bench;
    const [slot, plot] = bench.plot("Separation by iteration");
    this.plot = plot;
    this.replay = new Replay("Replay", (at) => this.show(at));
    this.value = h("span.own");
    this.title = h(".title", h("b", "Separation"), this.value);
    this.element = h("section.separation.panel", this.title, slot, this.replay.element);
  }

  show(at) {
    const { curve, number } = this.bench.round;
    this.bench.look({ iteration: at < curve.length - 1 ? curve[at].at : null, of_round: number });
  }

  draw() {
    const { round, view, answer } = this.bench;
    if (!round) return;
    const { curve, chart, number } = round;
    const wanted = view.of_round === number ? curve.findIndex((entry) => entry.at === view.iteration) : -1;
    const at = wanted < 0 ? curve.length - 1 : wanted;
    const { at: iteration, overall } = curve[at];
    this.title.title = round.meaning;
    this.value.textContent = overall == null ? "not measured" : `${overall.toFixed(2)} on held-out texts`;
    this.replay.draw(curve.length, at, answer.status.filling ? "Adding iterations…" : `Iteration ${iteration}`);
    this.plot.show(chart);
  }
}
