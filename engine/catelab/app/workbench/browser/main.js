// The workbench: what is picked, and the panels that show it. Streamlit calls the default export with each answer.

import { h } from "../../../browser/dom.js";
import { Plot } from "../../../browser/plot.js";
import { foresee } from "./foresee.js";
import { Inspector } from "./inspector.js";
import { Link } from "./link.js";
import { Lists } from "./lists.js";
import { WordMap } from "./map.js";
import { Separation } from "./separation.js";
import { Progress, TopBar } from "./status.js";

const RESTING = 1500; // milliseconds without a move, after which the pointer aims at nothing

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  parentElement.bench ??= new Workbench(parentElement, data);
  const { bench } = parentElement;
  bench.link.post = (message) => setStateValue("message", message);
  bench.leave = (place) => setTriggerValue("open", place);
  bench.hear(data);
}

class Workbench {
  picks = []; // each [term, the label that it was shown under or null]
  focus = null; // the label of a category to look at alone
  remark = null; // of the server's, on the last operation
  said = {}; // the answers that were given here, by key and row
  isAiming = false;
  settling = new Map();
  listening = new AbortController();
  leave = (_place) => {};

  constructor(parent, data) {
    const { signal } = this.listening;
    this.host = parent.host;
    this.plotting = data.plotting;
    const onPoll = () => (this.root.isConnected ? this.link.isUnanswered && this.draw() : this.listening.abort());
    this.link = new Link(`${data.project} ${data.set}`, data.set, signal, onPoll);
    this.link.wishes = { view: { projection: "UMAP" }, word: "", query: "", asking: "", edge: "" };
    this.panels = [TopBar, Lists, Progress, WordMap, Separation, Inspector].map((Panel) => new Panel(this));
    const [top, lists, progress, map, separation, inspector] = this.panels;
    this.lists = lists;
    this.question = /** @type {Inspector} */ (inspector).question;
    const below = h(".below", separation.element, inspector.element);
    this.root = h(".bench", top.element, lists.element, h(".side", progress.element, map.element, below));
    parent.append(this.root);

    // Nothing changes under a pressed pointer, or the click would land on another word.
    this.root.addEventListener("pointerdown", (event) => {
      this.held = !event.target.closest("select, input, textarea");
    });
    // Nor do the lists while it moves among their words.
    this.root.addEventListener("pointermove", (event) => this.aim(!!event.target.closest(".words")));
    this.root.addEventListener("pointerleave", () => this.aim(false));
    const release = () => this.held && setTimeout(() => this.letGo());
    for (const type of ["pointerup", "pointercancel", "dragend"])
      addEventListener(type, release, { signal, capture: true });
    addEventListener("keydown", (event) => this.press(event), { signal, capture: true });
    // Streamlit can't see that these are typed into a box, and would take an R for its own shortcut.
    for (const type of ["keydown", "keyup"]) this.root.addEventListener(type, (event) => event.stopPropagation());
    if (data.lookedUp) queueMicrotask(() => this.pick([[data.lookedUp, this.homeOf(data.lookedUp)]]));
  }

  /** A plot, and the slot that shows it. It lies outside the shadow root, where Plotly's styles reach it. */
  plot(name, options) {
    const div = h("div", { slot: name, role: "figure", "aria-label": name, style: "position: absolute; inset: 0" });
    return [h(".plot", h("slot", { name })), new Plot(this.host.appendChild(div), this.plotting, options)];
  }

  /** Go to another page, or a dialog. */
  open(place) {
    this.link.hush();
    this.leave(place);
  }

  aim(isAiming) {
    const hasEnded = this.isAiming && !isAiming;
    this.isAiming = isAiming;
    clearTimeout(this.resting);
    if (isAiming) this.resting = setTimeout(() => this.aim(false), RESTING);
    if (hasEnded) this.draw();
  }

  letGo() {
    this.held = false;
    this.draw();
  }

  hear(answer) {
    this.answer = answer;
    for (const { id, refusal, notes } of this.link.hear(answer)) {
      if (refusal || notes) this.remark = { level: refusal ? "error" : "hint", text: refusal ?? notes };
      this.settling.get(id)?.(refusal);
      this.settling.delete(id);
    }
    this.draw();
  }

  draw() {
    if (this.held || !this.link.parts.categories) return;
    this.rows = foresee(this.link.parts.categories.rows, this.link.outbox);
    this.categories = this.rows.filter((row) => !row.heading);
    this.byKey = new Map(this.categories.map((row) => [row.key, row]));
    this.round = this.link.parts.round;
    if (!this.rows.some((row) => row.label === this.focus)) this.focus = null;
    this.root.classList.toggle("untrained", !this.round);
    for (const panel of this.panels) panel.draw();
  }

  get view() {
    return this.link.wishes.view;
  }

  get isWorking() {
    return this.answer.status.running || this.link.outbox.length > 0;
  }

  /** It shows at once, and its terms stop being picked. The promise gives the reason if the server refuses it. */
  do(operation) {
    this.picks = this.picks.filter(([term]) => !operation.picks?.some(([edited]) => edited === term));
    this.link.wishes.word = this.picks.length === 1 ? this.picks[0][0] : "";
    this.remark = null;
    const id = this.link.send(operation);
    this.letGo();
    return new Promise((settle) => this.settling.set(id, settle));
  }

  /** Say whether a row is about the category with this key. */
  judge(key, row, isYes) {
    this.said[key] = { ...this.said[key], [row]: isYes };
    this.do({ kind: "answer", label: key, row, is_yes: isYes, round: this.round.number });
  }

  askAbout(key) {
    this.link.wishes.asking = key;
    this.link.speak();
    this.pick([]);
  }

  undo() {
    const sent = this.link.outbox.at(-1);
    const answer = sent
      ? sent.kind === "answer" && { key: sent.label, row: sent.row }
      : this.link.parts.categories.answered;
    if (answer) {
      delete this.said[answer.key]?.[answer.row];
      this.question.reopen(answer);
    }
    this.do({ kind: "undo" });
  }

  edit(kind, picks, label) {
    if (picks.length) this.do({ kind, picks, label });
  }

  look(view) {
    this.link.wish({ view: { ...this.view, ...view } });
    this.draw();
  }

  pick(picks) {
    this.picks = picks;
    this.link.wish({ word: picks.length === 1 ? picks[0][0] : "" });
    this.letGo();
  }

  /** A click on a term: alone, or with Shift, Ctrl or ⌘ beside the others. */
  click(event, term, label = this.homeOf(term)) {
    const others = this.picks.filter(([picked]) => picked !== term);
    const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
    const wasPicked = others.length < this.picks.length && (isAdding || !others.length);
    this.pick([...(isAdding ? others : []), ...(wasPicked ? [] : [[term, label]])]);
  }

  isPicked(term) {
    return this.picks.some(([picked]) => picked === term);
  }

  toggleFocus(label) {
    this.focus = this.focus === label ? null : label;
    this.pick([]);
  }

  /** The label of the category that has a term as a seed, or else lists it. */
  homeOf(term) {
    const has = (terms) => terms?.some(({ text }) => text === term);
    const home = this.categories?.find((row) => has(row.seeds));
    return (home ?? this.categories?.find((row) => has(this.round?.lists[row.key]?.terms)))?.label ?? null;
  }

  press(event) {
    if (!this.root.isConnected) return this.listening.abort();
    const [target] = event.composedPath();
    if (target.closest?.("input:not([type=range]), textarea, select, [role=dialog], [role=menu]")) return;
    const placed = this.picks.filter(([, label]) => label);
    const hasModifier = event.ctrlKey || event.metaKey;
    const keys = hasModifier
      ? { z: () => this.link.parts.categories.undo && this.undo() }
      : {
          s: () => this.edit("seed", placed),
          x: () => this.edit("reject", placed),
          y: () => !event.repeat && this.question.answer(true),
          n: () => !event.repeat && this.question.answer(false),
          Escape: () => this.toggleFocus(null),
        };
    if (!keys[event.key] || event.shiftKey) return;
    if (hasModifier) event.preventDefault();
    keys[event.key]();
  }
}
