// "Is this about piracy?": the next question, and a category's reach with the texts on either side of its line.

import { button, h, menu, quotation, redraw } from "../../../browser/dom.js";

export const REACHES = { words: "Texts that speak of it", topic: "Its whole topic" };
const REACH_HELP = {
  words: "Only the texts that use its words, as with “piracy”.",
  topic: "All texts on the subject, whatever their words, as with “sport” in a newspaper.",
};

export class Question {
  passed = new Set(); // answered or skipped here, which the server may not know yet
  asked = []; // what was answered, the latest last
  current = null; // it stays until it is answered, whatever arrives meanwhile
  element = h(".question", { role: "group", "aria-label": "Question" });

  constructor(bench) {
    this.bench = bench;
  }

  draw() {
    const { byKey, categories, link } = this.bench;
    const { key, texts = [] } = link.parts.questions ?? {};
    const wanted = link.wishes.asking;
    if (!byKey.has(this.current?.key) || (wanted && wanted !== this.current.key)) this.current = null;
    const next = (!wanted || wanted === key) && texts.find(({ row }) => !this.passed.has(`${key} ${row}`));
    if (next && byKey.has(key)) this.current ??= { key, ...next };
    const shown = this.current?.key ?? (byKey.has(wanted) ? wanted : key);
    const labels = categories.filter((row) => row.key).map((row) => [row.key, row.label]);
    const isComing = this.bench.isWorking || this.bench.answer.status.busy;
    redraw(
      this.element,
      [this.current, shown, labels, !this.current && isComing],
      () => byKey.has(shown) && this.ask(shown, labels, isComing),
    );
  }

  ask(key, labels, isComing) {
    const about = menu("Category to ask about", labels, key, (chosen) => this.bench.askAbout(chosen));
    about.style.color = this.bench.byKey.get(key).colour;
    const waiting = isComing ? "Finding the next text…" : "There are no more texts to ask about.";
    return [
      h(
        ".title",
        h("strong", "Is this about ", about, "?"),
        this.current && [
          button("Yes", (event) => event.detail < 2 && this.answer(true), ".primary", "Yes (Y)"),
          button("No", (event) => event.detail < 2 && this.answer(false), "", "No (N)"),
          button("Skip", () => this.pass(), ".link"),
        ],
      ),
      this.current ? quotation(this.current.pieces) : h("p.faint", waiting),
    ];
  }

  answer(isYes) {
    const { current } = this;
    if (!current || this.element.hidden) return;
    this.pass();
    this.asked.push(current);
    this.bench.judge(current.key, current.row, isYes);
  }

  pass() {
    this.passed.add(`${this.current.key} ${this.current.row}`);
    this.current = null;
    this.bench.draw();
  }

  /** Ask again what undo is about to take back. */
  reopen({ key, row }) {
    this.passed.delete(`${key} ${row}`);
    this.current = this.asked.findLast((each) => each.key === key && each.row === row) ?? this.current;
  }
}

/** What a row unfolds to. `said` has the answers that were given here, by row. */
export function edgePanel(bench, { key, label, reach: chosen }, reach, edge, said) {
  const choose = (to) => () => bench.do({ kind: "reach", label, text: to });
  const tab = ([name, text]) =>
    h("button", { "aria-pressed": String(name === reach), title: REACH_HELP[name], onclick: choose(name) }, text);
  const verdict = (row, isYes) =>
    h(
      "button",
      { "aria-pressed": String(said[row] === isYes), onclick: () => bench.judge(key, row, isYes) },
      isYes ? "Yes" : "No",
    );
  const side = (title, texts) =>
    h(
      "section",
      { "aria-label": title },
      h("b", title),
      texts?.length === 0 && h("p.faint", "There are none."),
      texts?.map(({ row, pieces }) =>
        h(".judged", quotation(pieces), h(".tabs", verdict(row, true), verdict(row, false))),
      ),
    );
  return [
    h(
      ".title",
      h("span", `“${label}” takes`),
      h(".tabs", Object.entries(REACHES).map(tab)),
      chosen ? button("Let catelab choose", choose(""), ".link") : h("span.faint", "catelab's choice"),
    ),
    h("p.faint", `Are these about ${label}? Your answers move its line.`),
    edge ? h(".sides", side("Just inside", edge.inside), side("Just outside", edge.outside)) : h("p.faint", "Reading…"),
  ];
}
