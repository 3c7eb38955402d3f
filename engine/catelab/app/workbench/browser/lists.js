// The left half: a row for each category, a search above and a place for new categories below.

import { arrange, button, h, menu, redraw, uses } from "../../../browser/dom.js";
import { Row } from "./row.js";
import { OtherTopics } from "./topics.js";

const TYPING_PAUSE = 120; // milliseconds
const RANKINGS = { evidence: "By evidence", similarity: "By similarity", paper: "As in the paper" };
const RANKING_HELP =
  "By evidence prefers close words that the category's documents really use. By similarity is the cosine alone. " +
  "The paper prefers close words that are a little more specific than the category's name.";
const BANDS = ["More general", "Broad", "Between", "Specific", "Most specific"];
const BAND_HELP =
  "The paper's table by ranges of κ. The first has words more general than the name; the last, those of one narrow subject.";
const MEASURES = { specificity: "By specificity", kappa: "By κ" };
const MEASURE_HELP = "The paper's κ mostly follows how rare a word is. Specificity corrects it for that.";
const EXAMPLE = "price\nStaff: waiter, manager\nWaiting time: wait*, queue";

export class Lists {
  rows = new Map(); // by key, which outlives a rename; by label for a row that has none

  constructor(bench) {
    this.bench = bench;
    this.matches = h("datalist", { id: "matches" });
    this.search = this.wordInput("search", "Find a word or category", (typed) => this.find(typed));
    this.search.type = "search";
    this.search.addEventListener("input", () => this.draw());
    this.options = h(".options");
    this.headings = h(".bands.headings");
    this.body = h(".rows");
    this.empty = h(
      ".empty",
      h("h2", "Name what you want to find"),
      h(
        "p",
        "Type a name, or any label with seeds after a colon. A seed is a word that your text uses for it, " +
          "and a star matches any ending. You can paste a whole list.",
      ),
    );
    this.typed = h("textarea", { "aria-label": "Add categories, one a line", rows: 1, spellcheck: "false" });
    this.typed.onkeydown = (event) => {
      const isList = !bench.rows.length || this.typed.value.includes("\n");
      if (event.key !== "Enter" || event.isComposing || event.shiftKey || (isList && !event.ctrlKey && !event.metaKey))
        return;
      event.preventDefault();
      this.add();
    };
    this.addButton = button("Add", () => this.add());
    this.themes = button("Not sure? See the themes in your text", () => bench.open("themes"), ".link");
    this.element = h(
      "section.lists",
      { "aria-label": "Categories" },
      h(".toolbar", this.search, this.options),
      this.empty,
      this.headings,
      this.body,
      h(".adding", this.typed, this.addButton),
      this.themes,
      this.matches,
    );
    this.other = h("div");
    this.topics = new OtherTopics(bench);
    this.otherRow = h(".row.other", this.other, this.topics.element);
  }

  /** A box for a word, which completes it from the text. */
  wordInput(kind, name, submit) {
    const input = h(`input.${kind}`, { list: "matches", placeholder: name, "aria-label": name, spellcheck: "false" });
    input.autocomplete = "off";
    input.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && input.value.trim()) submit(input.value.trim());
    };
    input.oninput = (event) => {
      const isChosen = (event.inputType ?? "insertReplacementText") === "insertReplacementText";
      clearTimeout(this.typing);
      if (isChosen && input.value) return submit(input.value);
      this.typing = setTimeout(() => this.bench.link.wish({ query: input.value.slice(0, 100) }), TYPING_PAUSE);
    };
    return input;
  }

  find(typed) {
    const word = typed.toLowerCase().slice(0, 100);
    this.search.value = "";
    this.bench.pick([[word, this.bench.homeOf(word)]]);
    const named = this.bench.rows.find((row) => row.label.toLowerCase() === word);
    this.reveal(named?.label ?? this.bench.homeOf(word));
  }

  async add() {
    const text = this.typed.value;
    if (!text.trim()) return this.typed.focus();
    this.typed.value = "";
    const refused = this.bench.do({ kind: "add", text });
    if (!text.trim().includes("\n")) this.body.scrollTop = this.body.scrollHeight;
    if (await refused) this.typed.value ||= text;
  }

  /** Scroll to a category, and return its row. */
  reveal(label) {
    const row = [...this.rows.values()].find((each) => each.data.label === label);
    row?.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    return row;
  }

  draw() {
    const { rows, round, view, categories, link } = this.bench;
    // Few categories leave room for longer lists.
    if (!this.isCountChosen)
      link.wish({ view: { ...view, count: categories.length > 5 ? 10 : categories.length > 3 ? 20 : 30 } });
    this.element.classList.toggle("bare", !rows.length);
    this.addButton.classList.toggle("primary", !rows.length);
    this.typed.placeholder = rows.length ? "Add a category: a name, or Label: seed, seed" : EXAMPLE;
    this.drawOptions();
    redraw(this.matches, link.parts.matches, () =>
      link.parts.matches.map(([value, count]) => h("option", { value, label: `${value} · ${uses(count)}` })),
    );
    redraw(
      this.headings,
      round?.banded,
      () => round?.banded && BANDS.map((heading) => h("", { title: BAND_HELP }, heading)),
    );

    this.rows = new Map(
      rows.map((data) => [data.key ?? `:${data.label}`, this.rows.get(data.key ?? `:${data.label}`) ?? new Row(this)]),
    );
    const all = [...this.rows.values()];
    for (const [at, row] of all.entries()) row.draw(rows[at]);
    const query = this.search.value.trim().toLowerCase();
    const found = query ? all.filter((row) => row.mentions(query)) : [];
    arrange(
      this.body,
      found.length ? found.map((row) => row.element) : [...all.map((row) => row.element), this.drawOther()],
    );
  }

  drawOptions() {
    const { bench } = this;
    const { round, view } = bench;
    const tab = (text, banded, title) =>
      h(
        "button",
        { "aria-pressed": String(!!view.banded === banded), title, onclick: () => bench.look({ banded }) },
        text,
      );
    const choose = (count) => {
      this.isCountChosen = true;
      bench.look({ count: Number(count) });
    };
    redraw(
      this.options,
      [round?.rankings, round?.ranking, view.count, view.banded, view.by_kappa],
      () =>
        round && [
          h(".tabs", tab("Words", false), tab("Broad to specific", true, BAND_HELP)),
          view.banded &&
            round.specificity &&
            menu(
              "Ranges of",
              Object.entries(MEASURES),
              view.by_kappa ? "kappa" : "specificity",
              (measure) => bench.look({ by_kappa: measure === "kappa" }),
              MEASURE_HELP,
            ),
          !view.banded &&
            menu(
              "Words in each list",
              [10, 20, 30].map((count) => [count, `${count} words`]),
              view.count,
              choose,
            ),
          !view.banded &&
            menu(
              "Ranked by",
              round.rankings.map((name) => [name, RANKINGS[name] ?? name]),
              round.ranking,
              (ranking) => bench.look({ ranking }),
              RANKING_HELP,
            ),
        ],
    );
  }

  drawOther() {
    const { bench } = this;
    const { shares } = bench.answer;
    const tops = [...bench.rows.filter((row) => !row.depth).map((row) => row.key ?? row.label), "Other"];
    const total = Math.round(100 * tops.reduce((sum, key) => sum + (shares?.now[key] ?? 0), 0));
    redraw(
      this.other,
      [bench.rows.length, shares?.now.Other, shares?.before.Other, shares?.counted, total],
      () =>
        bench.rows.length > 0 &&
        h(
          ".head",
          h("span.label", "Other"),
          h(
            ".seeds",
            h("span.faint", "Documents that fit no category."),
            button("See their themes", () => bench.open("themes of Other"), ".link"),
            total > 100 && h("span.went", `The shares add up to ${total}%, as a text can have several codes.`),
          ),
          shares?.now.Other != null && Row.share(shares, "Other"),
          h("span.sign"),
        ),
    );
    this.topics.draw();
    return this.otherRow;
  }
}
