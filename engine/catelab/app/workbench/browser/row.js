// One category: its seeds, its share of the documents, and its words.

import { button, h, number, redraw, sign, some } from "../../../browser/dom.js";
import { edgePanel, REACHES } from "./asking.js";
import { detailsForm } from "./details.js";

const MOST_SEEDS = 8;
const MOST_UNFOLDED = 30; // seeds; more are read on the Dictionary page
const MOST_REJECTED = 3;
const LEAST_CHANGE = 0.0005;
const BADGES = { unchecked: "?", sound: "✓", unsure: "~", poor: "!" };
const DRAGGED = "application/x-catelab-terms";

export class Row {
  constructor(lists) {
    const { bench } = lists;
    this.bench = bench;
    this.input = lists.wordInput("add-seed", "+ seed", (text) => this.addSeeds(text));
    this.parts = Object.fromEntries(
      ["name", "chips", "offers", "share", "standing", "edge", "words", "details"].map((name) => [name, h(`.${name}`)]),
    );
    const { name, chips, offers, share, standing, edge, words, details } = this.parts;
    this.more = sign("⋯", "Edit", () => this.toggleDetails());
    const head = h(".head", h(".seeds", name, chips, this.input, offers), standing, share, this.more);
    this.element = h(".row", { role: "group" }, head, details, edge, words);
    this.element.ondragover = (event) => {
      if (event.dataTransfer.types.includes(DRAGGED) && !this.data.heading) event.preventDefault();
    };
    this.element.ondrop = (event) => {
      event.preventDefault();
      bench.edit("move", JSON.parse(event.dataTransfer.getData(DRAGGED)), this.data.label);
    };
  }

  static share({ now, before, counted }, key) {
    if (now[key] == null) return null;
    const change = now[key] - (before[key] ?? now[key]);
    const percent = (share) => (100 * share).toFixed(1);
    const about = counted
      ? "Its share of the documents, as they are coded. A text can have several codes"
      : "An estimate, until the documents are coded";
    const title =
      about + (Math.abs(change) >= LEAST_CHANGE ? `. It was ${percent(before[key])}% before your last edits.` : ".");
    return h(
      `span.figure${counted ? "" : ".faint"}`,
      { title },
      Math.abs(change) >= LEAST_CHANGE && h("span.change", `${change > 0 ? "▲" : "▼"} ${percent(Math.abs(change))}`),
      h("span.percent", { style: `--share: ${100 * now[key]}%` }, `${percent(now[key])}%`),
    );
  }

  async addSeeds(text) {
    this.input.value = "";
    if (await this.bench.do({ kind: "reseed", label: this.data.label, text })) this.input.value ||= text;
  }

  mentions(query) {
    const terms = [...(this.data.seeds ?? []), ...(this.list?.terms ?? [])];
    return [this.data.label.toLowerCase(), ...terms.map(({ text }) => text)].some((text) => text.includes(query));
  }

  toggleDetails() {
    const { details } = this.parts;
    details.replaceChildren(
      details.firstElementChild ? "" : detailsForm(this.bench, this.data, () => details.replaceChildren()),
    );
    details.scrollIntoView({ block: "nearest" });
  }

  draw(data) {
    const { seeds = [], rejected = [] } = data;
    const holdsStill = this.bench.isAiming && this.data?.label === data.label;
    this.data = data;
    if (!holdsStill) this.rebuild();
    for (const { classList, dataset } of this.element.querySelectorAll("[data-term]")) {
      classList.toggle("picked", this.bench.isPicked(dataset.term));
      if (!classList.contains("term")) continue;
      classList.toggle(
        "accepted",
        seeds.some(({ text }) => text === dataset.term),
      );
      classList.toggle("refused", rejected.includes(dataset.term));
    }
  }

  rebuild() {
    const { bench, parts, element, data } = this;
    const { label, seeds = [], rejected = [], forms = [] } = data;
    this.list = bench.round?.lists[data.key];
    element.ariaLabel = label;
    element.style.cssText = `--colour: ${data.colour}; --depth: ${data.depth}`;
    element.classList.toggle("heading", !!data.heading);
    element.classList.toggle("focused", bench.focus === label);
    this.input.ariaLabel = `Add a seed to ${label}`;
    this.more.ariaLabel = this.more.title = `Edit ${label}`;

    const about = data.description || "Show it alone on the map";
    redraw(parts.name, [label, about], () => button(label, () => bench.toggleFocus(label), ".label", about));
    this.drawStanding();
    redraw(parts.chips, [label, seeds, rejected, this.isUnfolded], () => this.seedChips(seeds, rejected));
    redraw(parts.offers, [label, forms], () =>
      forms.map((form) =>
        button(
          `+ ${form}`,
          () => bench.edit("seed", [[form, label]]),
          ".form",
          "Another form of a seed. Click to add it.",
        ),
      ),
    );
    const [{ shares }, key] = [bench.answer, data.key ?? label];
    redraw(
      parts.share,
      shares && [shares.now[key], shares.before[key], shares.counted],
      () => shares && Row.share(shares, key),
    );
    const edited = [...seeds.map(({ text }) => text), ...rejected];
    const isAwaited = !this.list && !data.heading && bench.round && bench.isWorking;
    redraw(parts.words, [label, this.list, edited, bench.view.banded, isAwaited], () =>
      isAwaited ? h("span.faint", "Finding its words…") : this.list && this.words(edited),
    );
  }

  drawStanding() {
    const { bench, parts, data } = this;
    const { link } = bench;
    const standing = this.list?.sign;
    const reach = data.reach ?? standing?.reach;
    const isOpen = !!standing && link.wishes.edge === data.key;
    const toggle = () => {
      link.wish({ edge: isOpen ? "" : data.key });
      bench.draw();
    };
    redraw(
      parts.standing,
      [data.label, standing, reach, isOpen],
      () =>
        standing && [
          h(
            "button.link.reach",
            { "aria-expanded": String(isOpen), title: "How far it reaches, and where it ends", onclick: toggle },
            REACHES[reach],
          ),
          h(
            `button.link.${standing.level}`,
            { title: `Answer questions about ${data.label}`, onclick: () => bench.askAbout(data.key) },
            h("span.badge", { "aria-hidden": "true" }, BADGES[standing.level]),
            standing.text,
          ),
        ],
    );
    // The texts hold still under the pointer, and change once it has left or the reach has.
    const fresh = link.parts.edge?.key === data.key ? link.parts.edge : null;
    if (!isOpen || !this.edge || !parts.edge.querySelector(".sides:hover")) this.edge = fresh;
    const said = bench.said[data.key] ?? {};
    redraw(
      parts.edge,
      isOpen && [data.label, data.reach, reach, this.edge, said],
      () => isOpen && edgePanel(bench, data, reach, this.edge, said),
    );
  }

  seedChips(seeds, rejected) {
    const { label } = this.data;
    const last = (items, most) => (this.isUnfolded ? items : items.slice(-most));
    const folded =
      seeds.length + rejected.length - last(seeds, MOST_SEEDS).length - last(rejected, MOST_REJECTED).length;
    const unfold = () => {
      if (seeds.length > MOST_UNFOLDED) return this.bench.open("dictionary");
      this.isUnfolded = true;
      this.bench.draw();
    };
    const unseed = (text) => () => this.bench.do({ kind: "reseed", label, picks: [[text, label]] });
    return [
      folded > 0 && button(`${folded} more`, unfold, ".link"),
      last(seeds, MOST_SEEDS).map(({ text, count, state, note }) =>
        this.chip(
          `.seed${state === "rare" || state === "absent" ? `.${state}` : ""}`,
          text,
          note || "A seed, and how often the text uses it",
          count != null && h("span.count", number(count)),
          seeds.length > 1 && sign("×", `Remove ${text}`, unseed(text)),
        ),
      ),
      last(rejected, MOST_REJECTED).map((text) =>
        this.chip(
          ".rejected",
          text,
          "Rejected",
          sign("×", `Allow ${text} again`, () => this.bench.edit("allow", [[text, label]])),
        ),
      ),
    ];
  }

  words(edited) {
    const { terms, bands, went, note } = this.list;
    const chips = (own) => own.filter(({ text }) => !edited.includes(text)).map((term) => this.term(term));
    if (this.bench.view.banded) {
      return bands.length
        ? h(
            ".bands",
            bands.map((band) => h(".cell", h("small.range", band.range), chips(band.terms))),
          )
        : h("span.faint", "Only CatE learns how specific a word is.");
    }
    const gone = went.filter((text) => !edited.includes(text));
    return h(
      ".cell",
      chips(terms),
      gone.length > 0 && h("span.went", { title: `Left the list: ${gone.join(", ")}` }, `out: ${some(gone, 2)}`),
      note && h("span.went", { title: note }, terms.length ? "no more found" : "No words were found. Try more seeds."),
    );
  }

  term({ text, hint, new: isNew }) {
    const edit = (kind) => () => this.bench.edit(kind, [[text, this.data.label]]);
    const quick = [
      sign("✓", `Make ${text} a seed`, edit("seed"), ".quick.accept"),
      sign("×", `Reject ${text}`, edit("reject"), ".quick"),
    ];
    for (const each of quick) each.tabIndex = -1; // the keyboard has S and X
    return this.chip(isNew ? ".term.new" : ".term", text, isNew ? `New in this list. ${hint}` : hint, quick);
  }

  chip(kind, term, title, ...extras) {
    const {
      bench,
      data: { label },
    } = this;
    const ondragstart = (event) =>
      event.dataTransfer.setData(DRAGGED, JSON.stringify(bench.isPicked(term) ? bench.picks : [[term, label]]));
    const onclick = (event) => bench.click(event, term, label);
    return h(
      `span.chip${kind}`,
      { "data-term": term },
      h("button.text", { title, onclick, draggable: "true", ondragstart }, term),
      extras,
    );
  }
}
