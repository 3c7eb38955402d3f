// The middle column: the picked term in its sentences, and for an entry its precision, its forms and its senses.

import { button, h, number, quotation, redraw, uses } from "../../../browser/dom.js";
import { percent, range } from "./entries.js";

const FORMS_NAMED = 12;
const PHRASES_SHOWN = 8;

const hint = (entry) => entry && h("small.faint", "Click one to leave it out");

export class Term {
  title = h(".title");
  body = h(".scroll");
  shown = "";
  answered = new Set(); // here, which the server may not know yet

  constructor(review) {
    this.review = review;
    this.element = h("section.panel", { "aria-label": "Picked term" }, this.title, this.body);
  }

  answer(isYes) {
    const { review, question } = this;
    if (!question) return;
    this.answered.add(`${review.counts.key} ${question.row}`);
    review.judge(question.row, isYes);
  }

  draw() {
    const { picked, link, counts, candidates } = this.review;
    const [own, senses] = [link.parts.term, link.parts.senses].map((part) => (part?.term === picked ? part : null));
    const entry = this.review.entry(picked);
    const candidate = candidates.items?.find(({ term }) => term === picked);
    if (!link.outbox.length) this.answered.clear();
    const unread = own?.passages.filter(({ row }) => !this.answered.has(`${counts.key} ${row}`)) ?? [];
    this.question = entry && unread[0];
    if (picked !== this.shown) [this.shown, this.body.scrollTop] = [picked, 0];

    redraw(this.title, [picked], () => h("strong.term", { dir: "auto" }, picked));
    redraw(this.body, [picked, own, senses, entry, unread, counts.leftOut, counts.key], () => {
      if (!picked) return h("p.faint", "Pick a candidate or an entry, to read how your text uses it.");
      const passages = (entry ? unread.slice(1, 4) : (candidate?.passages ?? unread)).map(({ pieces }) =>
        quotation(pieces),
      );
      const details = [
        own && this.forms(own, entry),
        senses && (entry || senses.senses.length > 1) && this.senses(senses.senses, entry),
      ];
      return entry
        ? [own && this.ask(entry, own.needed), details, passages.length > 0 && h("h3", "More uses"), passages]
        : [passages, details];
    });
  }

  ask({ texts, checked = 0, precision }, needed) {
    if (!texts) return h("p.faint", "It matches nothing here. It stays in the dictionary, for other texts.");
    const sofar = precision
      ? `${percent(precision[0])} right (${range(precision)}) in ${number(checked)} of its ${number(texts)} texts.`
      : `Answer for ${needed - checked} more of its texts, picked at random, to see how often it is right.`;
    const verdict = (letter, text, isYes) => button([h("kbd", letter), text], () => this.answer(isYes));
    return h(
      ".question",
      { role: "group", "aria-label": "Question" },
      this.question && [
        h(
          ".title",
          h("strong", `Is this about ${this.review.category.label}?`),
          verdict("Y", "Yes", true),
          verdict("N", "No", false),
        ),
        quotation(this.question.pieces),
      ],
      h("p.faint", sofar),
    );
  }

  forms({ term, forms, wildcard }, entry) {
    if (wildcard) {
      const named = wildcard.forms.slice(0, FORMS_NAMED).map(([form, count]) => `${form} ${number(count)}`);
      const widen = () => {
        this.review.candidates.widened.set(term, wildcard.text);
        this.review.pick(wildcard.text);
        this.review.do("widen", [], { text: wildcard.text });
      };
      const more = wildcard.forms.length - named.length;
      return [
        h("h3", "Other forms"),
        h("p", button(`Keep ${wildcard.text}`, widen), ` ${named.join(", ")}${more ? ` and ${more} more` : ""}`),
      ];
    }
    return forms.some(([form]) => form !== term) && [h("h3", "Its forms", hint(entry)), this.toggles(forms, entry)];
  }

  senses(senses, entry) {
    const { review } = this;
    if (senses.length < 2)
      return (
        senses[0]?.phrases.length > 0 && [
          h("h3", "Its phrases", hint(entry)),
          this.toggles(senses[0].phrases.slice(0, 3 * PHRASES_SHOWN), entry),
        ]
      );
    const sense = ({ uses: count, reached, words, phrases, passages }) => {
      const terms = phrases.map(([phrase]) => phrase);
      const about = `By ${terms.length} phrases, which hold ${reached} of its ${uses(count)}. Each can be counted again.`;
      const leaveOut = button("Leave this use out", () => review.do("reject", terms), ".link", about);
      return h(
        ".sense",
        h(
          ".actions",
          h("b", `${uses(count)}, near ${words.slice(0, 4).join(", ")}`),
          entry && terms.length > 0 && leaveOut,
        ),
        passages.map(({ pieces }) => quotation(pieces)),
        this.toggles(phrases.slice(0, PHRASES_SHOWN), entry),
      );
    };
    return [h("h3", "It is used in two ways", hint(entry)), senses.map(sense)];
  }

  /** Forms or phrases, each of which an entry can do without. */
  toggles(counted, entry) {
    const { review } = this;
    const toggle = ([text, count]) => {
      const isOut = text in review.counts.leftOut;
      const title = entry && (isOut ? `Count ${text} again` : `Leave out ${text}`);
      const onclick = () => review.do(isOut ? "allow" : "reject", [text]);
      const shown = [text, h("small.faint", number(count))];
      return entry ? h(`button.chip${isOut ? ".out" : ""}`, { title, onclick }, shown) : h("span.chip", shown);
    };
    return h(".actions", counted.map(toggle));
  }
}
