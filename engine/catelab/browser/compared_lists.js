// Both sides' lists, in which a presenter crosses out the wrong words, as in the paper's Table 3.

import { button, h, redraw } from "./dom.js";

const LIST_ORDERS = { cosine: "By plain cosine", ranking: "By each model's ranking" };

export class ComparedLists {
  by = "cosine";
  crossed = new Set(); // a word that is wrong under a name is so on both sides, and in either order
  element = h(".lists");

  constructor(point) {
    this.point = point;
  }

  show(sides = this.sides) {
    this.sides = sides;
    this.shown = sides.map(({ name, lists }) => ({ name, categories: lists[this.by] }));
    redraw(this.element, [this.by, this.shown, [...this.crossed]], () => this.draw());
  }

  isCrossed(label, { text }) {
    return this.crossed.has(`${label}\n${text}`);
  }

  cross(label, { text }) {
    if (!this.crossed.delete(`${label}\n${text}`)) this.crossed.add(`${label}\n${text}`);
    this.show();
  }

  /** How many of a side's words are crossed out, in words. */
  tally({ categories }) {
    const marks = categories.flatMap(({ label, terms }) => terms.map((term) => this.isCrossed(label, term)));
    return `${marks.filter(Boolean).length} of ${marks.length} crossed out`;
  }

  draw() {
    const count = Math.max(...this.shown.map((side) => side.categories.length));
    const rows = Array.from({ length: count }, (_, at) =>
      this.shown.map(({ name, categories }) => (categories[at] ? this.list(name, categories[at]) : h("div"))),
    );
    const headings = this.shown.map((side) =>
      h("h3", side.name, this.crossed.size > 0 && h("small", this.tally(side))),
    );
    const choose = (by) => () => {
      this.by = by;
      this.show();
    };
    const orders = Object.entries(LIST_ORDERS).map(([by, text]) =>
      h("button", { "aria-pressed": String(by === this.by), onclick: choose(by) }, text),
    );
    const help = h("p", "Click a wrong word to cross it out. Tinted words are on one side only.");
    const save = button("Save the table", () => this.save());
    return count > 0 && [h(".controls", orders, help, save), h(".pair", headings, rows)];
  }

  list(name, { label, colour, terms, note }) {
    const chip = (term) =>
      h(
        this.isCrossed(label, term) ? "li.crossed" : term.shared ? "li.shared" : "li.own",
        {
          "data-text": term.text,
          title: `cosine ${term.similarity.toFixed(2)}`,
          onclick: () => this.cross(label, term),
          onpointerenter: () => this.point(term.text),
          onpointerleave: () => this.point(null),
        },
        h("bdi", term.text),
      );
    return h(
      ".list",
      { role: "group", "aria-label": `${name}: ${label}`, style: `--own: ${colour}` },
      h("b", label),
      h("ol", terms.map(chip)),
      note && h("p", note),
    );
  }

  /** A row for each model and a column for each name, as a web page that a word processor opens too. */
  save() {
    const cell = { style: "padding: 4px 10px; border-top: 1px solid; text-align: center; vertical-align: top" };
    const labels = [...new Set(this.shown.flatMap((side) => side.categories.map(({ label }) => label)))];
    const words = ({ categories }, label) =>
      categories
        .find((own) => own.label === label)
        ?.terms.map((term) => h("div", term.text + (this.isCrossed(label, term) ? " (×)" : "")));
    const row = (side) =>
      h(
        "tr",
        h("th", cell, side.name, this.crossed.size > 0 && h("div", h("small", this.tally(side)))),
        labels.map((label) => h("td", cell, words(side, label))),
      );
    const heading = ["Method", ...labels].map((text) => h("th", cell, text));
    const table = h(
      "table",
      { style: "border-collapse: collapse; border-bottom: 1px solid" },
      h("caption", LIST_ORDERS[this.by]),
      h("tbody", h("tr", heading), this.shown.map(row)),
    );
    const page = new Blob([`<!doctype html><meta charset="utf-8">${table.outerHTML}`], { type: "text/html" });
    h("a", { href: URL.createObjectURL(page), download: "word-lists.html" }).click();
  }
}
