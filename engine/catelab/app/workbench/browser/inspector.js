// Under the map: the picked word in its sentences and what can be done with it, or else a question or what to do next.

import { actionMenu, button, h, quotation, redraw, sign, uses } from "../../../browser/dom.js";
import { Question } from "./asking.js";

const APART = 0.5; // a pair's separation
const NEW_CATEGORY = "\n"; // which no label holds

export class Inspector {
  constructor(bench) {
    this.bench = bench;
    this.head = h(".title");
    this.body = h("div");
    this.question = new Question(bench);
    this.scroller = h(".reading", this.question.element, this.body);
    this.element = h("section.inspector.panel", { "aria-label": "Picked words" }, this.head, this.scroller);
  }

  draw() {
    const { picks, round, categories, link } = this.bench;
    const word = picks.length === 1 && link.parts.word?.word === picks[0][0] ? link.parts.word : null;
    this.question.element.hidden = picks.length > 0;
    this.question.draw();
    const standing = categories.map(({ label, seeds, rejected }) => [label, seeds, rejected]);
    redraw(this.head, [picks, picks.length && standing], () => picks.length > 0 && this.actions());
    redraw(this.body, [picks, word, !picks.length && [round?.pairs, !round]], () => {
      this.scroller.scrollTop = 0;
      if (picks.length > 1) return this.terms(picks.map(([term]) => term));
      if (!picks.length) return this.help();
      return word ? this.reading(word) : [h("p.faint", "Finding it in the text…"), this.preview(picks[0][0])];
    });
  }

  actions() {
    const { bench } = this;
    const { picks, categories } = bench;
    const rowOf = (label) => categories.find((row) => row.label === label);
    const placed = picks.filter(([, label]) => rowOf(label));
    const isSeed = ([term, label]) => rowOf(label).seeds.some(({ text }) => text === term);
    const isRejected = ([term, label]) => rowOf(label).rejected.includes(term);
    const homes = [...new Set(placed.map(([, label]) => label))];
    const where = homes.length === 1 ? `“${homes[0]}”` : "its own category";
    const act = (text, kind, own, title, classes) =>
      own.length > 0 && button(text, () => bench.edit(kind, own), classes, title);
    const verb = placed.length === 1 && picks.length === 1 ? "Move to" : "Add to";
    const targets = categories
      .filter(({ label }) => picks.length > 1 || label !== homes[0])
      .map(({ label }) => [label, label]);
    return [
      h("strong", picks.length === 1 ? picks[0][0] : `${picks.length} words`),
      act(
        "Make seed",
        "seed",
        placed.filter((pick) => !isSeed(pick)),
        `Let it help define ${where} (S)`,
        ".primary",
      ),
      act(
        "Reject",
        "reject",
        placed.filter((pick) => !isRejected(pick)),
        `Keep it out of ${where} (X)`,
      ),
      act("Allow again", "allow", placed.filter(isRejected)),
      actionMenu(verb, [...targets, [NEW_CATEGORY, "A new category"]], (label) =>
        label === NEW_CATEGORY ? bench.edit("gather", picks) : bench.edit("move", picks, label),
      ),
      sign("×", "Clear", () => bench.pick([])),
    ];
  }

  reading({ word, count, kappa, closest = [], sentences, related }) {
    const { byKey, categories } = this.bench;
    const seed = categories.flatMap((row) => row.seeds).find(({ text }) => text === word);
    const near = closest
      .filter(([key]) => byKey.has(key))
      .map(([key, value]) => `${byKey.get(key).label} ${value.toFixed(2)}`);
    const facts = [
      count && uses(count),
      kappa != null && `κ ${kappa.toFixed(2)}`,
      near.length && `closest to ${near.join(", ")}`,
    ];
    const groups = Object.entries(seed?.others?.length ? { Try: seed.others } : related).filter(
      ([, terms]) => terms.length,
    );
    return [
      h("p.faint", [seed?.note, ...facts].filter(Boolean).join(" · ")),
      sentences.length
        ? sentences.map(quotation)
        : !seed?.note && h("p", count ? "The text has it only inside longer phrases." : "It is not in the text."),
      groups.map(([name, terms]) => this.terms(terms, h("span.faint", `${name}:`))),
    ];
  }

  preview(term) {
    const previews = this.bench.link.parts.previews ?? {};
    return Object.hasOwn(previews, term) && previews[term].map(quotation);
  }

  terms(terms, before) {
    const chip = (term) =>
      h("span.chip", h("button.text", { onclick: (event) => this.bench.click(event, term) }, term));
    return h(".cell", before, terms.map(chip));
  }

  help() {
    const { round } = this.bench;
    if (!round) return h("p.faint", "Click a seed to read how your text uses it.");
    const name = (label) => {
      const colour = this.bench.categories.find((row) => row.label === label)?.colour;
      return h(
        "button.link",
        { style: `color: ${colour}`, title: label, onclick: () => this.bench.lists.reveal(label) },
        label,
      );
    };
    const pairs = round.pairs.filter(([, , value]) => value < APART);
    return [
      h("p", h("b", "Click a word"), " to read it in context, then accept, reject or move it."),
      h("p", h("b", "Draw around words"), " on the map to take several at once."),
      h("p", "Each change retrains by itself."),
      pairs.length > 0 &&
        this.bench.categories.length > 2 && [
          h(".faint", "Hardest to tell apart:"),
          pairs.map(([first, second, value]) =>
            h(".pair", h("span.faint", value.toFixed(2)), name(first), "and", name(second)),
          ),
        ],
    ];
  }
}
