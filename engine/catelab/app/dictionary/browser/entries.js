// The right column: the category's entries, with what each brings in.

import { h, number, redraw, sign } from "../../../browser/dom.js";

const HEADINGS = [
  ["Texts", "Texts that it matches"],
  ["Only", "Texts that no other entry matches"],
  ["Right", "Its precision by your answers, with a 95% range. Pick an entry to answer."],
];

export const percent = (share) => `${Math.round(100 * share)}%`;
export const range = ([, low, high]) => `${Math.round(100 * low)} to ${percent(high)}`;

export class Entries {
  title = h(".title");
  list = h(".scroll");

  constructor(review) {
    this.review = review;
    const name = "Add an entry, such as school* or high school";
    const input = h("input", { type: "text", placeholder: name, "aria-label": name, spellcheck: "false" });
    input.onkeydown = (event) => {
      const text = input.value.trim();
      if (event.key === "Escape") input.blur();
      if (event.key !== "Enter" || event.isComposing || !text) return;
      input.value = "";
      review.pick(text.split(",").at(-1).trim().toLowerCase());
      review.do("keep", [], { text });
    };
    this.element = h("section.panel", { "aria-label": "Entries" }, this.title, this.list, input);
  }

  draw() {
    const { counts, category, picked } = this.review;
    const { entries, leftOut } = counts;
    const total = `${number(entries.length)} ${entries.length === 1 ? "entry matches" : "entries match"}`;
    redraw(this.title, [total, category], () => h("strong", `${total} ${number(category.texts)} texts`));
    const headings = HEADINGS.map(([text, title]) => h("td", { title }, text));
    redraw(this.list, [entries, leftOut, picked], () => [
      h(
        "table",
        h("thead", h("tr", h("th", "Entry"), headings, h("td"))),
        h(
          "tbody",
          entries.map((each) => this.row(each)),
        ),
      ),
      Object.keys(leftOut).length > 0 &&
        h(
          ".actions",
          h("span.faint", "Left out:"),
          Object.entries(leftOut).map((each) => this.exclusion(each)),
        ),
    ]);
    if (counts.key === this.last?.key && entries.length > this.last.length)
      this.list.scrollTop = this.list.scrollHeight;
    this.last = { key: counts.key, length: entries.length };
  }

  row({ text, texts, alone, shared, precision, isComing }) {
    const { review } = this;
    const faults = [
      !isComing && !texts && "matches nothing",
      !isComing && texts > 0 && !alone && "needless here",
      shared.length > 0 && `also in ${shared.join(", ")}`,
    ].filter(Boolean);
    const remove = (event) => {
      event.stopPropagation();
      review.do("reseed", [text]);
    };
    const pick = () => {
      review.pick(text);
      review.letGo();
    };
    return h(
      `tr${review.picked === text ? ".current" : ""}`,
      { onclick: pick },
      h("th", h("button.text", { dir: "auto" }, text), faults.length > 0 && h("small.fault", faults.join(" · "))),
      h("td", number(texts)),
      h("td", number(alone)),
      h("td", { title: precision && range(precision) }, precision ? percent(precision[0]) : h("span.faint", "–")),
      h("td.remove", sign("×", `Remove ${text}`, remove)),
    );
  }

  exclusion([term, uses]) {
    const allow = sign("×", `Count ${term} again`, () => this.review.do("allow", [term]));
    return h("span.chip", term, h("small.faint", number(uses)), allow);
  }
}
