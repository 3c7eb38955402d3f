// The left column: candidates to keep or drop, or the texts that the dictionary misses. Neither list moves by itself.

import { button, h, number, quotation, redraw } from "../../../browser/dom.js";

const LITTLE = 0.01; // of the coder's texts
const HEADINGS = [
  ["Texts", "Texts that hold it"],
  ["New", "Of those, the ones that no entry matches yet"],
  ["Coded", "Of the new ones, those that the coder gives to this category"],
];

export class Candidates {
  tabs = h(".title");
  gain = h("p.gain");
  list = h(".scroll");
  foot = h(".keys");
  items = undefined;
  at = 0;
  decided = []; // places in the list, the latest last
  widened = new Map(); // the wildcard that each term was kept as
  judged = new Set();

  constructor(review) {
    this.review = review;
    this.element = h("section.panel", { "aria-label": "Candidates" }, this.tabs, this.gain, this.list, this.foot);
  }

  get current() {
    return this.isMissed ? null : this.items?.[this.at];
  }

  get isMissed() {
    return this.review.link.wishes.missed;
  }

  stateOf(term) {
    const { counts } = this.review;
    if (this.review.entry(term) || this.review.entry(this.widened.get(term))) return "kept";
    return counts.dropped.includes(term) ? "dropped" : counts.listed?.[term]?.new === 0 ? "covered" : "open";
  }

  decide(kind) {
    const { review, current } = this;
    if (!current || review.picked !== current.term) return;
    const { term, wildcard } = current;
    const isWidened = kind === "widen" && wildcard;
    if (kind === "drop" || this.stateOf(term) === "dropped") this.reopen(term);
    if (isWidened) this.widened.set(term, wildcard);
    const next = this.items.findIndex((each, at) => at > this.at && this.stateOf(each.term) === "open");
    this.decided.push(this.at);
    review.do(isWidened ? "widen" : kind === "drop" ? kind : "keep", [term], { text: isWidened || "" });
    this.go(next < 0 ? this.at : next);
  }

  reopen(term) {
    const state = this.stateOf(term);
    if (state === "kept") this.review.do("reseed", [term, this.widened.get(term) ?? term]);
    if (state === "dropped") this.review.do("offer", [term]);
  }

  takeBack() {
    if (this.isMissed || !this.decided.length) return;
    this.go(this.decided.pop());
    this.reopen(this.current.term);
  }

  move(by) {
    if (this.current) this.go(Math.min(Math.max(this.at + by, 0), this.items.length - 1));
  }

  go(at) {
    this.at = at;
    this.review.pick(this.current.term, true);
    this.review.letGo();
    this.list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  findMore() {
    const { review } = this;
    review.link.wishes.batch += 1;
    review.do("learn");
  }

  draw() {
    const { review, isMissed } = this;
    const { counts, link, status } = review;
    const own = (part) => (part?.key === counts.key ? part : null);
    const [candidates, missed] = [own(link.parts.candidates), own(link.parts.missed)];
    if (candidates?.items !== this.items) {
      [this.items, this.at, this.decided, this.list.scrollTop] = [candidates?.items, 0, [], 0];
      if (this.current) review.pick(this.current.term, true);
    }
    const terms = [
      ...(this.items ?? []).map(({ term }) => term),
      ...(missed?.items ?? []).flatMap(({ terms }) => terms),
    ];
    link.wish({ listed: [...new Set(terms)] });

    const tab = (text, missed) =>
      h("button", { "aria-pressed": String(missed === isMissed), onclick: () => this.show(missed) }, text);
    redraw(this.tabs, [isMissed, counts.missed, status.running, candidates?.trained], () => [
      h(
        ".tabs",
        tab("Candidates", false),
        tab(`Missed texts${counts.coded ? ` (${number(counts.missed)})` : ""}`, true),
      ),
      h(".gap"),
      candidates?.trained &&
        h(
          "button",
          { disabled: status.running, title: "Learn from your entries, and list anew", onclick: () => this.findMore() },
          "Find more",
        ),
    ]);
    this.gain.textContent = status.running ? `Learning from your entries: ${status.stage}` : this.outlook();
    const states = terms.map((term) => [this.stateOf(term), counts.listed?.[term]]);
    const shown = [link.held.candidates, link.held.missed, counts.key, isMissed, this.judged.size, status.running];
    redraw(this.list, [...shown, states, this.at, review.picked], () => {
      if (candidates && !candidates.trained)
        return !status.running && button("Train, to find candidates", () => this.findMore(), ".primary");
      if (isMissed) return missed ? missed.items.map((each) => this.text(each)) : h("p.faint", "Reading…");
      return this.items ? this.table() : h("p.faint", "Finding candidates…");
    });
    redraw(this.foot, [this.current?.term, this.current?.wildcard], () => this.current && this.keys());
  }

  show(missed) {
    this.review.link.wish({ missed });
    this.review.letGo();
  }

  /** How far the dictionary has come, and whether to go on. */
  outlook() {
    const { coded, missed, listed } = this.review.counts;
    if (!coded) return "";
    const open = Object.values(listed).filter(({ term }) => this.stateOf(term) === "open");
    const best = Math.max(0, ...open.map(({ caught }) => caught));
    const reach = `It matches ${Math.floor(100 * (1 - missed / coded))}% of the ${number(coded)} texts that the coder finds.`;
    if (!Object.keys(listed).length) return reach;
    return best > Math.max(1, LITTLE * coded)
      ? `${reach} A candidate here could catch ${number(best)} more.`
      : `${reach} No candidate here catches more than ${best}: find more, or stop.`;
  }

  table() {
    const { counts, picked } = this.review;
    const row = (item, at) => {
      const { term, texts, new: added, caught } = counts.listed?.[item.term] ?? item;
      const state = this.stateOf(term);
      return h(
        `tr.${state}${at === this.at && picked === term ? ".current" : ""}`,
        { onclick: () => this.go(at) },
        h("th", { dir: "auto" }, state === "kept" ? (this.widened.get(term) ?? term) : term),
        h("td", number(texts)),
        state === "open" ? [h("td", number(added)), h("td", number(caught))] : h("td.state", { colspan: 2 }, state),
      );
    };
    if (!this.items.length) return h("p.faint", "There are no more candidates.");
    const headings = HEADINGS.map(([text, title]) => h("td", { title }, text));
    return h("table", h("thead", h("tr", h("th", "Term"), headings)), h("tbody", this.items.map(row)));
  }

  text({ row, terms, pieces }) {
    const { review } = this;
    const offer = (term) => {
      const [state, added] = [this.stateOf(term), review.counts.listed?.[term]?.new];
      const keep = () => {
        review.pick(term);
        review.do("keep", [term]);
      };
      const title = added ? `Keep it, for ${number(added)} more texts` : null;
      return h(`button.${state}`, { onclick: keep, title }, `${state === "kept" ? "✓" : "+"} ${term}`);
    };
    const refuse = () => {
      this.judged.add(`${review.counts.key} ${row}`);
      review.judge(row, false);
    };
    const isDone =
      this.judged.has(`${review.counts.key} ${row}`) || terms.some((term) => this.stateOf(term) === "kept");
    return h(
      `.missed${isDone ? ".done" : ""}`,
      quotation(pieces),
      h(".actions", terms.map(offer), h(".gap"), button("Not about it", refuse, ".link")),
    );
  }

  keys() {
    const key = (letter, text, act, classes = "") => button([h("kbd", letter), text], act, classes);
    const { wildcard } = this.current;
    return [
      key("K", "Keep", () => this.decide("keep"), ".primary"),
      key("D", "Drop", () => this.decide("drop")),
      key("⌫", "Back", () => this.takeBack()),
      wildcard && key("W", `Keep ${wildcard}`, () => this.decide("widen")),
    ];
  }
}
