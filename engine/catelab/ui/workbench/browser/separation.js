// Separation by iteration, whose axis is also the slider that replays the round.

import { h, redraw, sign, svg } from "./dom.js";

const [LEFT, RIGHT, EDGE] = [16, 6, 8]; // pixels
const FRAME = 800; // milliseconds of a replay
const MEANING =
  "Whether documents that never guided training still show their category once the seeds are hidden: " +
  "0 is chance and 1 is perfect. Arbitrary words land in the grey band. " +
  "A map comes apart for any categories, so this is the evidence.";
const VERDICTS = { 1: "beats arbitrary words", 0: "no clear lead", "-1": "below arbitrary words" };

export class Separation {
  constructor(bench) {
    this.bench = bench;
    this.legend = h(".legend");
    this.chart = svg("svg", { role: "img", "aria-label": "Separation by iteration" });
    this.slider = h("input", { type: "range", "aria-label": "Replay", min: 0, oninput: () => this.slide() });
    this.play = sign("▶", "Play the iterations", () => (this.playing ? this.pause() : this.replay(0)));
    this.caption = h("span.faint");
    this.verdict = h("span.verdict");
    const title = h(".title", { title: MEANING }, h("b", "Separation"), this.verdict);
    const replay = h(".replay", this.play, this.slider, this.caption);
    this.element = h("section.separation.panel", title, this.legend, this.chart, replay);
    new ResizeObserver(() => this.draw()).observe(this.chart);
  }

  slide() {
    this.pause();
    this.show(this.slider.valueAsNumber);
  }

  show(at) {
    const { curve, number } = this.bench.round;
    this.bench.look({ iteration: at < curve.length - 1 ? curve[at].at : null, of_round: number });
  }

  replay(at) {
    this.show(at);
    this.play.textContent = "❚❚";
    this.playing = setTimeout(
      () => (at + 1 < this.bench.round.curve.length ? this.replay(at + 1) : this.pause()),
      FRAME,
    );
  }

  pause() {
    clearTimeout(this.playing);
    this.playing = null;
    this.play.textContent = "▶";
  }

  draw() {
    const { round, view, answer } = this.bench;
    if (!round) return;
    const { curve, planned, number } = round;
    const wanted = view.of_round === number ? curve.findIndex((entry) => entry.at === view.iteration) : -1;
    const at = wanted < 0 ? curve.length - 1 : wanted;
    const { at: iteration, overall: own, arbitrary, lead } = curve[at];
    this.verdict.textContent = VERDICTS[lead] ?? "";
    this.verdict.dataset.lead = lead;
    Object.assign(this.slider, { max: curve.length - 1, value: at, disabled: curve.length < 2 });
    this.play.disabled = curve.length < 2;
    this.caption.textContent = answer.status.filling ? "Adding iterations…" : `Iteration ${iteration}`;
    redraw(this.legend, [own, arbitrary], () =>
      own == null
        ? h("span.faint", "Not measured")
        : [
            h("span.own", `Yours, held out ${own.toFixed(2)}`),
            arbitrary != null && h("span.arbitrary", `Arbitrary ${arbitrary.toFixed(2)}`),
          ],
    );
    const size = [this.chart.clientWidth, this.chart.clientHeight];
    redraw(this.chart, [curve, planned, at, size], () =>
      plot(curve, Math.max(planned, curve.at(-1).at), iteration, ...size),
    );
  }
}

function plot(curve, last, shown, width, height) {
  const x = (iteration) => LEFT + (width - LEFT - RIGHT) * (last > 1 ? (iteration - 1) / (last - 1) : 0.5);
  const y = (value) => height - EDGE - (height - 2 * EDGE) * value;
  const line = (name, column) => {
    const spots = curve
      .filter((entry) => entry[column] != null)
      .map((entry) => [x(entry.at), y(entry[column]), entry.at]);
    const dots = spots.map(([cx, cy, iteration]) =>
      svg("circle", { cx, cy, r: iteration === shown ? 3.5 : last > 30 ? 0 : 1.8 }),
    );
    return svg(`g.${name}`, svg("polyline", { points: spots.map((spot) => spot.slice(0, 2)).join(" ") }), dots);
  };
  const grid = [0, 0.5, 1].map((value) => [
    svg("line", { x1: LEFT, x2: width - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 5, y: y(value) + 3 }, value === 0.5 ? ".5" : String(value)),
  ]);
  const level = curve.filter(({ arbitrary }) => arbitrary != null);
  const edge = (side) =>
    level.map(({ at, arbitrary, margin }) => [x(at), y(Math.min(1, Math.max(0, arbitrary + side * margin)))]);
  const luck = svg("polygon", { points: [...edge(1), ...edge(-1).reverse()].join(" ") });
  return [grid, luck, line("arbitrary", "arbitrary"), line("own", "overall")];
}
