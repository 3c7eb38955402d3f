// Separation by iteration, with the slider that replays the round.

import { h, redraw } from "../dom.js";
import { Replay } from "../replay.js";

const MEANING =
  "Whether each category keeps the texts with its seeds, and texts that training never saw fall clearly into one " +
  "category: 1 is perfect. Arbitrary words land in the grey band. " +
  "A map comes apart for any categories, so this is the evidence.";
const VERDICTS = { 1: "beats arbitrary words", 0: "no clear lead", "-1": "below arbitrary words" };

export class Separation {
  constructor(bench) {
    this.bench = bench;
    this.legend = h(".legend");
    const [slot, plot] = bench.plot("Separation by iteration");
    this.plot = plot;
    this.replay = new Replay("Replay", (at) => this.show(at));
    this.verdict = h("span.verdict");
    const title = h(".title", { title: MEANING }, h("b", "Separation"), this.verdict);
    this.element = h("section.separation.panel", title, this.legend, slot, this.replay.element);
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
    const { at: iteration, overall: own, arbitrary, lead } = curve[at];
    this.verdict.textContent = VERDICTS[lead] ?? "";
    this.verdict.dataset.lead = lead;
    this.replay.draw(curve.length, at, answer.status.filling ? "Adding iterations…" : `Iteration ${iteration}`);
    redraw(this.legend, [own, arbitrary], () =>
      own == null
        ? h("span.faint", "Not measured")
        : [
            h("span.own", `Yours, held out ${own.toFixed(2)}`),
            arbitrary != null && h("span.arbitrary", `Arbitrary ${arbitrary.toFixed(2)}`),
          ],
    );
    this.plot.show(chart);
  }
}
