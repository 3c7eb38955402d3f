// The topics beside the categories: the question whether one is part of a category, and those under Other.

import { button, h, quotation, redraw } from "../dom.js";
import { untaken } from "./foresee.js";

const FOLDED = 3;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** A topic's words, those that an answer would store in bold. A click on one reads it in context. */
const topicWords = (bench, terms, seeds) =>
  terms.map((term) =>
    h(
      seeds.includes(term) ? "span.chip.offered" : "span.chip",
      h("button.text", { onclick: (event) => bench.click(event, term, null) }, term),
    ),
  );

export class Question {
  passed = new Set();
  answered = null; // what the last answer did, until it is trained
  element = h(".question", { role: "group", "aria-label": "Question" });

  constructor(bench) {
    this.bench = bench;
  }

  draw() {
    const { byKey, categories, link, isWorking } = this.bench;
    if (!isWorking) this.answered = null;
    const open = untaken(link.parts.topics?.questions ?? [], categories);
    const topic = open.find(({ key, seeds }) => byKey.has(key) && !this.passed.has(`${key} ${seeds}`));
    const { label, colour } = byKey.get(topic?.key) ?? {};
    redraw(this.element, this.answered ?? [topic, label, colour], () =>
      this.answered ? h("p", { role: "status" }, this.answered) : topic && this.ask(topic, label, colour),
    );
  }

  ask({ key, terms, seeds, share, sentence }, label, colour) {
    const { bench } = this;
    const words = seeds.join(", ");
    const answer = (kind, done) => () => {
      this.answered = `${done} The next question comes with the new results.`;
      bench.edit(
        kind,
        seeds.map((seed) => [seed, label]),
      );
    };
    const pass = () => {
      this.passed.add(`${key} ${seeds}`);
      bench.draw();
    };
    return [
      h(
        ".title",
        h("strong", { title: label }, "Part of ", h("span", { style: `color: ${colour}` }, label), "?"),
        button("Yes", answer("seed", `Added to “${label}”: ${words}.`), ".primary", `Make seeds of ${words}`),
        button("No", answer("reject", `Kept out of “${label}”: ${words}.`), "", `Reject ${words}`),
        button("Can't say", pass, ".link"),
      ),
      h(".cell", topicWords(bench, terms, seeds), h("span.went", `${percent(share)} of the texts`)),
      quotation(sentence),
    ];
  }
}

export class OtherTopics {
  isUnfolded = false;
  element = h(".topics", { role: "list", "aria-label": "Topics under Other" });

  constructor(bench) {
    this.bench = bench;
  }

  draw() {
    const { link, categories } = this.bench;
    const topics = untaken(link.parts.topics?.others ?? [], categories).filter(({ seeds }) => seeds.length);
    const fold = () => {
      this.isUnfolded = !this.isUnfolded;
      this.draw();
    };
    redraw(this.element, [topics, this.isUnfolded], () => [
      topics.slice(0, this.isUnfolded ? undefined : FOLDED).map((topic) => this.topic(topic)),
      topics.length > FOLDED &&
        button(this.isUnfolded ? "Fewer" : `${topics.length - FOLDED} more topics`, fold, ".link"),
    ]);
  }

  topic({ terms, seeds, share, sentence }) {
    // The second click of a double one would take the topic that has moved up into this one's place.
    const adopt = (event) =>
      event.detail < 2 &&
      this.bench.edit(
        "gather",
        seeds.map((seed) => [seed, null]),
      );
    return h(
      ".topic",
      { role: "listitem" },
      h(".cell", { title: sentence.join("") }, topicWords(this.bench, terms, seeds)),
      h("span.figure.faint", { title: "Its share of all documents" }, percent(share)),
      button("Make a category", adopt, "", `With the seeds ${seeds.join(", ")}`),
    );
  }
}
