// The Dictionary page: candidates, entries, and the picked term. It speaks with review.py.

import { button, h, number, redraw } from "../../../browser/dom.js";
import { Link } from "../../workbench/browser/link.js";
import { Candidates } from "./candidates.js";
import { Entries } from "./entries.js";
import { foreseen } from "./foresee.js";
import { Term } from "./term.js";

const DWELL = 300; // milliseconds on a candidate, before its forms and senses are asked for

export default function ({ data, parentElement, setStateValue }) {
  parentElement.review ??= new Review(parentElement, data);
  parentElement.review.link.post = (message) => setStateValue("message", message);
  parentElement.review.hear(data);
}

class Review {
  picked = "";
  refusal = "";
  listening = new AbortController();

  constructor(parent, data) {
    const { signal } = this.listening;
    const onPoll = () => this.root.isConnected || this.listening.abort();
    this.link = new Link(`${data.project} ${data.set} dictionary`, data.set, signal, onPoll);
    this.link.wishes = { key: "", batch: 0, missed: false, listed: [], term: "" };
    this.top = h("header");
    this.candidates = new Candidates(this);
    this.term = new Term(this);
    this.panels = [this.candidates, this.term, new Entries(this)];
    this.root = h(".bench.review", this.top, ...this.panels.map((panel) => panel.element));
    parent.append(this.root);

    // Nothing is rebuilt under a pressed pointer, or the click would be lost.
    this.root.addEventListener("pointerdown", () => {
      this.held = true;
    });
    const release = () => this.held && setTimeout(() => this.letGo());
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal, capture: true });
    addEventListener("keydown", (event) => this.press(event), { signal, capture: true });
    for (const type of ["keydown", "keyup"]) this.root.addEventListener(type, (event) => event.stopPropagation());
  }

  hear(answer) {
    this.status = answer.status;
    for (const { refusal } of this.link.hear(answer)) this.refusal = refusal ?? this.refusal;
    this.draw();
  }

  letGo() {
    this.held = false;
    this.draw();
  }

  draw() {
    const { parts, outbox } = this.link;
    if (this.held || !parts.counts) return;
    this.counts = foreseen(parts.counts, outbox);
    this.category = this.counts.categories.find(({ key }) => key === this.counts.key);
    this.root.style.setProperty("--colour", this.category.colour);
    this.root.ariaBusy = String(outbox.length > 0);
    const { categories, key, undo } = this.counts;
    const error = this.refusal || this.status.error;
    redraw(this.top, [categories, key, undo, error], () => [
      h(
        ".pills",
        categories.map((each) => this.pill(each)),
      ),
      error && h(".notice.error", { role: "alert" }, h(".message", error)),
      h("button", { disabled: !undo, title: undo && `Undo: ${undo}`, onclick: () => this.do("undo") }, "Undo"),
    ]);
    for (const panel of this.panels) panel.draw();
  }

  pill({ key, label, colour, texts }) {
    const choose = () => {
      this.picked = "";
      this.link.wish({ key, listed: [], term: "", batch: this.link.wishes.batch + 1 });
    };
    const pill = button([h("span.dot"), label, h("span.faint", ` ${number(texts)}`)], choose, "", "Texts that match");
    pill.style.setProperty("--colour", colour);
    pill.ariaPressed = String(key === this.counts.key);
    return pill;
  }

  do(kind, terms = [], more = {}) {
    const { label } = this.category;
    this.refusal = "";
    this.link.send({ kind, label, picks: terms.map((term) => [term, label]), ...more });
    this.letGo();
  }

  /** Whether a row is about the category. */
  judge(row, isYes) {
    this.do("answer", [], { label: this.category.key, row, is_yes: isYes });
  }

  entry(term) {
    return this.counts.entries.find(({ text }) => text === term);
  }

  /** A candidate has its passages already, so one that is only passed asks nothing of the server. */
  pick(term, isPassing = false) {
    this.picked = term;
    clearTimeout(this.dwelling);
    this.dwelling = setTimeout(() => this.link.wish({ term }), isPassing ? DWELL : 0);
  }

  press(event) {
    if (!this.root.isConnected) return this.listening.abort();
    const [target] = event.composedPath();
    if (target.closest?.("input[type=text], textarea, select, [role=dialog], [role=menu]") || event.altKey) return;
    const { candidates, term } = this;
    const keys =
      event.ctrlKey || event.metaKey
        ? { z: () => this.counts.undo && this.do("undo") }
        : {
            k: () => candidates.decide("keep"),
            w: () => candidates.decide("widen"),
            d: () => candidates.decide("drop"),
            Backspace: () => candidates.takeBack(),
            ArrowDown: () => candidates.move(1),
            ArrowUp: () => candidates.move(-1),
            y: () => term.answer(true),
            n: () => term.answer(false),
          };
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!act || !this.counts) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) act();
  }
}
