// The topics under Other, any of which can become a category.

import { button, h, redraw } from "../../../browser/dom.js";
import { untaken } from "./foresee.js";

const FOLDED = 3;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** A topic's words, those that would be its seeds in bold. A click on one reads it in context. */
const topicWords = (bench, terms, seeds) =>
  terms.map((term) =>
    h(
      seeds.includes(term) ? "span.chip.offered" : "span.chip",
      h("button.text", { onclick: (event) => bench.click(event, term, null) }, term),
    ),
  );

export class OtherTopics {
  isUnfolded = false;
  element = h(".topics", { role: "list", "aria-label": "Topics under Other" });

  constructor(bench) {
    this.bench = bench;
  }

  draw() {
    const { link, categories } = this.bench;
    const topics = untaken(link.parts.topics ?? [], categories).filter(({ seeds }) => seeds.length);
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
