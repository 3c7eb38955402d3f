// The browser's half of ui/coding/answer_pad.py. A text's `html` is escaped there; other user text only goes into text nodes.

import { h } from "../../browser/dom.js";

const KEYS = 9;
const pads = new Map(); // a pad outlives its place on the page, which Streamlit may rebuild at any rerun

export default function ({ data, parentElement, setStateValue }) {
  if (!pads.has(data.scope)) pads.set(data.scope, new Pad(data.scope));
  pads.get(data.scope).show(data, parentElement, (log) => setStateValue("log", log));
}

/** A click on it leaves the focus where Enter means "save". */
const keyButton = (classes, key, onclick, ...content) =>
  h(
    `button${classes}`,
    { onclick, onpointerdown: (event) => event.preventDefault() },
    h("kbd", { "aria-hidden": "true" }, String(key)),
    content,
  );

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

class Pad {
  history = []; // the texts that were answered or skipped, for going back
  ticked = [];
  data = null;
  labels = "";
  count = h("span.count");
  bar = h("progress");
  status = h("span.status", { role: "status" });
  text = h(".text", { dir: "auto", "aria-live": "polite" });
  search = h("input.search", { "aria-label": "Find a category", oninput: () => this.drawOptions() });
  options = h(".options", { role: "group", "aria-label": "Categories" });
  saveButton = keyButton(".save", "Enter", () => this.save(), h("span.label"));
  otherButton = keyButton(".other", 0, () => this.answer([this.data.other]), h("span.label"));
  backButton = keyButton(".quiet.back", "←", () => this.back(), "Back");
  skipButton = keyButton(".quiet", "→", () => this.skip(), "Skip");

  constructor(scope) {
    // Answers that the server hasn't confirmed. Every report repeats them all, because Streamlit passes on only the
    // last of several quick reports, and the tab's storage keeps them through a reload.
    this.storage = `catelab ${scope}`;
    this.log = JSON.parse(sessionStorage.getItem(this.storage) ?? "[]");
    const foot = h(".foot", this.saveButton, this.otherButton, this.backButton, this.skipButton);
    const head = h(".head", this.count, this.bar, this.status);
    this.root = h(".pad", { tabindex: -1 }, head, this.text, this.search, this.options, foot);
    addEventListener("keydown", (event) => this.root.isConnected && this.press(event), true);
    addEventListener("click", (event) => this.root.isConnected && this.holdLink(event), true);
  }

  show(data, parent, report) {
    this.data = data;
    this.report = report;
    this.log = this.log.filter(({ serial }) => serial > data.heard);
    sessionStorage.setItem(this.storage, JSON.stringify(this.log));
    const labels = JSON.stringify(data.options);
    if (labels !== this.labels) Object.assign(this, { labels, current: null, history: [] });
    if (this.root.parentNode !== parent) {
      parent.querySelector(".pad")?.remove();
      parent.append(this.root);
      this.root.focus({ preventScroll: true });
      this.log = this.log.map((entry) => ({ ...entry, late: true }));
      if (this.log.length) report(this.log);
      else if (!data.texts.some(({ row }) => row === this.current?.row)) this.current = null;
    }
    // The text in view never changes under the reader: a refit only decides what comes after it.
    if (this.current) this.drawHead();
    else this.open(this.next());
    if (!this.log.length) this.heldLink?.click();
  }

  next() {
    const pending = new Map(this.log.map((entry) => [entry.row, entry.codes || entry.skip]));
    return this.data.texts.find(({ row }) => !pending.get(row));
  }

  open(text, ticked = text?.ticked ?? []) {
    this.current = text;
    this.ticked = ticked.filter((label) => label !== this.data.other);
    this.search.value = "";
    this.root.dataset.row = text?.row ?? "";
    this.text.innerHTML = text?.html ?? "";
    this.text.scrollTop = 0;
    this.drawHead();
    this.drawOptions();
  }

  /** `was` is the answer that this one replaces. If it comes late, the server checks that this still stands. */
  tell(row, codes, was, skip = false) {
    this.serial = Math.max(Date.now(), (this.serial ?? 0) + 1, this.data.heard + 1);
    this.log = [...this.log, { serial: this.serial, row, codes, was, skip }];
    sessionStorage.setItem(this.storage, JSON.stringify(this.log));
    this.report(this.log);
  }

  answer(codes) {
    if (!this.current) return;
    this.history.push([this.current, codes]);
    this.tell(this.current.row, codes, null, !codes);
    this.open(this.next());
  }

  /** What Enter would give: the ticked codes, or else the model's, or an earlier answer of Other. */
  chosen() {
    const { suggested = [], ticked = [] } = this.current ?? {};
    return this.ticked.length ? this.ticked : [...suggested, ...ticked.filter((label) => label === this.data.other)];
  }

  save() {
    if (this.search.value.trim()) this.toggle(this.shown[0]);
    else if (this.chosen().length) this.answer(this.chosen());
  }

  skip() {
    if (!this.data.goal) this.answer(null);
  }

  back() {
    if (!this.history.length) return;
    const [text, codes] = this.history.pop();
    if (codes) this.tell(text.row, null, codes);
    this.open(text, codes ?? []);
  }

  toggle(option) {
    if (!option || !this.current) return;
    const rest = this.ticked.filter((label) => label !== option.label);
    this.ticked = rest.length < this.ticked.length ? rest : [...rest, option.label];
    this.clearSearch();
  }

  clearSearch() {
    this.search.value = "";
    this.drawOptions();
  }

  press(event) {
    const target = event.composedPath()[0];
    const foreign = !this.root.contains(target) && target.closest?.("input, textarea, [role=dialog], [role=menu]");
    if (foreign || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Enter" && target.closest?.("a, button, summary")) return;
    const typed = this.search.value.trim();
    const digit = /^\d$/.test(event.key) ? Number(event.key) : 0;
    const whileTyping = { Escape: () => this.clearSearch() };
    const otherwise = {
      0: () => this.otherButton.click(),
      ArrowLeft: () => this.back(),
      ArrowRight: () => this.skip(),
    };
    const actions = { Enter: () => this.save(), ...(typed ? whileTyping : otherwise) };
    const action = digit > 0 ? () => this.toggle(this.shown[digit - 1]) : actions[event.key];
    if (action) {
      event.preventDefault();
      if (target !== this.search) this.root.focus({ preventScroll: true });
      if (!event.repeat) action(); // a held key must not answer texts unseen
    } else if (/^\p{L}$/u.test(event.key) && !this.search.hidden) {
      event.stopPropagation(); // Streamlit has letters of its own
      this.search.focus({ preventScroll: true });
    }
  }

  /** Another page would never hear of the last answers, so a link waits for them. */
  holdLink(event) {
    this.heldLink = this.log.length ? event.target.closest?.("a[href]") : null;
    if (!this.heldLink) return;
    event.preventDefault();
    event.stopPropagation();
  }

  drawHead() {
    const { done, goal, texts, tall } = this.data;
    const latest = new Map(this.log.filter(({ skip }) => !skip).map(({ row, codes }) => [row, codes]));
    const waiting = (row) => texts.some((text) => text.row === row);
    const coded = [...latest].reduce((sum, [row, codes]) => sum + (codes ? 1 : 0) - (waiting(row) ? 0 : 1), done);
    const row = this.current ? `Row ${(this.current.row + 1).toLocaleString("en")}` : "";
    this.count.textContent = goal ? `Text ${Math.min(coded + 1, goal)} of ${goal}` : row;
    Object.assign(this.bar, { hidden: !goal, max: goal ?? 1, value: coded });
    this.status.textContent = this.log.length ? (goal ? "Saving…" : "Learning…") : this.history.length ? "Saved" : "";
    this.root.classList.toggle("tall", tall);
    if (!this.current) this.text.textContent = this.log.length ? "One moment…" : "No text is left to code.";
  }

  /** Up to nine categories keep their keys. Of more, the keys go to the matches, or else to the likeliest. */
  drawOptions() {
    const { options, other, goal } = this.data;
    const { likely = [], suggested = [] } = this.current ?? {};
    const words = folded(this.search.value).split(/\s+/).filter(Boolean);
    const rank = ({ label }) => {
      if (words.length) return label.length + (folded(label).startsWith(words.join(" ")) ? 0 : 1000);
      return likely.includes(label) ? likely.indexOf(label) : KEYS;
    };
    this.search.hidden = options.length <= KEYS;
    this.search.placeholder = `Type to find one of the ${options.length} categories`;
    const matches = ({ label, parents }) => words.every((word) => folded(`${parents} ${label}`).includes(word));
    this.shown = this.search.hidden ? options : options.filter(matches).sort((a, b) => rank(a) - rank(b));
    this.options.classList.toggle("many", !this.search.hidden);
    const buttons = this.shown.map((option, at) => {
      const { label, parents, hint, colour } = option;
      const classes = !this.ticked.length && suggested.includes(label) ? ".option.suggested" : ".option";
      const content = [h("span.label", label), parents && h("small", parents)];
      const button = keyButton(classes, at < KEYS ? at + 1 : "", () => this.toggle(option), content);
      button.style.setProperty("--colour", colour);
      return Object.assign(button, { title: hint, ariaPressed: String(this.ticked.includes(label)) });
    });
    this.options.replaceChildren(...buttons);
    const chosen = words.length ? this.shown.slice(0, 1).map(({ label }) => label) : this.chosen();
    const verb = words.length ? "Tick" : this.ticked.length || goal ? "Save" : "Accept";
    this.saveButton.lastChild.textContent = chosen.length ? `${verb}: ${chosen.join(", ")}` : "Tick all that apply";
    this.saveButton.disabled = !chosen.length;
    this.otherButton.lastChild.textContent = `None of these (${other})`;
    this.backButton.disabled = !this.history.length;
    this.skipButton.hidden = Boolean(goal); // leaving out the hard texts would bias the sample
  }
}
