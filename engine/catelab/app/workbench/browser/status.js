// Above everything, how far the result can be trusted and what comes next. Above the map, what training is doing.

import { button, h, redraw, sign } from "../../../browser/dom.js";

const SIGNS = { error: "!", warning: "!", hint: "i", good: "✓" };

export class TopBar {
  constructor(bench) {
    this.bench = bench;
    this.notices = h(".notices", { role: "status" });
    this.steps = h(".steps");
    this.element = h("header", this.notices, this.steps);
  }

  draw() {
    const { bench } = this;
    const { status } = bench.answer;
    const { undo } = bench.link.parts.categories;
    const [first, ...rest] = [...this.ownNotices(), ...bench.answer.notices];
    this.isOpen &&= rest.length > 0;
    redraw(this.notices, [first, rest, this.isOpen, !bench.rows.length, !bench.round, status.running], () => {
      const toggle = () => {
        this.isOpen = !this.isOpen;
        this.draw();
      };
      const more = rest.length > 0 && button(this.isOpen ? "Less" : `${rest.length} more`, toggle, ".link");
      return [
        this.notice(first ?? this.welcome(), more),
        this.isOpen &&
          h(
            ".rest",
            rest.map((each) => this.notice(each)),
          ),
      ];
    });
    // While an edit trains, the next step stays what it will be afterwards.
    const step = bench.round && bench.rows.length > 0 && (bench.isWorking ? "codes" : status.step);
    redraw(this.steps, [undo, step, bench.isWorking], () => [
      h("button", { disabled: !undo, title: undo && `Take back: ${undo}`, onclick: () => bench.undo() }, "↶ Undo"),
      step === "codes" && button("Next: see the codes →", () => bench.open("documents"), ".primary"),
      step === "resume" &&
        !bench.isWorking &&
        button("Continue training", () => bench.do({ kind: "resume" }), ".primary"),
      step === "train" && !bench.isWorking && button("Train again", () => bench.do({ kind: "train" }), ".primary"),
    ]);
  }

  ownNotices() {
    const { remark, link } = this.bench;
    const silence = "The app is not answering. Your edits are kept, and are sent again until it does.";
    return [
      ...(remark ? [{ ...remark, remedies: [], isRemark: true }] : []),
      ...(link.isUnanswered && link.outbox.length ? [{ level: "warning", text: silence, remedies: [] }] : []),
    ];
  }

  welcome() {
    const { rows, answer } = this.bench;
    const ready = answer.status.running
      ? "Training has begun. You can edit meanwhile, or leave this page."
      : "Check the seeds, then train.";
    return { level: "hint", text: rows.length ? ready : "Start by naming a category.", remedies: [] };
  }

  notice({ level, text, remedies, isRemark }, more) {
    const { bench } = this;
    const apply = ({ operation, focus, ask, open }) => {
      this.isOpen = false;
      if (operation) bench.do(operation);
      if (focus) bench.lists.reveal(focus)?.input.focus({ preventScroll: true });
      if (ask) bench.askAbout(bench.categories.find((row) => row.label === ask)?.key ?? "");
      if (open) bench.open(open);
      this.draw();
    };
    const dismiss = () => {
      bench.remark = null;
      this.draw();
    };
    return h(
      `.notice.${level}`,
      { role: level === "error" && "alert" },
      h("span.badge", { "aria-hidden": "true" }, SIGNS[level]),
      h("span.message", text),
      remedies.map((remedy) => button(remedy.title, () => apply(remedy))),
      isRemark && sign("×", "Dismiss", dismiss),
      more,
    );
  }
}

export class Progress {
  constructor(bench) {
    this.bench = bench;
    this.text = h("span.story");
    this.stop = button("Stop", () => bench.do({ kind: "stop" }), "", "The iterations that are done are kept");
    this.bar = h("span.bar");
    this.element = h(".progress", this.text, this.stop, this.bar);
  }

  draw() {
    const {
      round,
      isWorking,
      answer: { status },
    } = this.bench;
    const [name, story] = this.story(round, status, isWorking);
    redraw(this.text, [name, story], () => [h("b", name), " ", story]);
    this.text.title = story ?? "";
    this.stop.hidden = !status.running;
    this.element.classList.toggle("working", isWorking);
    this.bar.style.width = isWorking ? `${Math.max(8, status.running ? 100 * status.share : 0)}%` : 0;
  }

  story(round, status, isWorking) {
    if (status.running) return ["Training…", status.stage + (status.left ? ` · about ${status.left} left` : "")];
    if (isWorking) return ["Saving…"];
    if (!round) return ["Not trained yet."];
    const last = round.curve.at(-1).at;
    const changes = [round.cause, round.changes].filter(Boolean).join(" ");
    if (status.step === "train") return [`${status.round} is from before your latest changes.`];
    if (round.iteration < last) return [`Iteration ${round.iteration} of ${last}.`, changes];
    return [
      `${status.round} is ${status.step === "resume" ? `paused at iteration ${last} of ${round.planned}` : "finished"}.`,
      changes,
    ];
  }
}
