// The line to bench.py. No operation is lost, and none is done twice.

const POLL = { busy: 120, long: 400, tidying: 400, idle: 2000, unanswered: 2500 }; // milliseconds
const LONG_WORK = 4000;
const QUIET_AFTER_A_CLICK = 1200;

export class Link {
  parts = {};
  held = {};
  wishes = {}; // the view, the picked word, the query, and the categories whose texts are wanted
  serial = Date.now();

  /** `onPoll` is called before each poll, and may end the listening. */
  constructor(name, setName, listening, onPoll) {
    this.onPoll = onPoll;
    this.name = `catelab outbox ${name}`;
    this.setName = setName;
    // Operations wait here for their receipts, so a reload sends them again.
    this.outbox = JSON.parse(sessionStorage.getItem(this.name) ?? "[]");
    const onClick = (/** @type {any} */ event) => event.target.closest?.("a, button") && this.hush(); // Streamlit's own
    addEventListener("click", onClick, { capture: true, signal: listening });
    listening.addEventListener("abort", () => {
      clearTimeout(this.timer);
      this.post = null;
    });
  }

  /** Returns the operation's id. */
  send(operation) {
    const id = `${Date.now()}-${Math.random()}`;
    this.keep([...this.outbox, { ...operation, id, set_name: this.setName }]);
    this.speak();
    return id;
  }

  wish(wishes) {
    const before = JSON.stringify(this.wishes);
    Object.assign(this.wishes, wishes);
    if (JSON.stringify(this.wishes) !== before) this.speak();
  }

  /** Take an answer in. Returns the operations that it settles, each with its receipt. */
  hear({ serial, receipts, versions, parts, status }) {
    for (const [name, part] of Object.entries(parts)) [this.parts[name], this.held[name]] = [part, versions[name]];
    const settled = this.outbox.filter(({ id }) => id in receipts).map((each) => ({ ...each, ...receipts[each.id] }));
    this.keep(this.outbox.filter(({ id }) => !(id in receipts)));
    this.busySince = status.busy ? (this.busySince ?? Date.now()) : null;
    if (serial === this.serial) {
      const isWhole = Object.entries(versions).every(([name, version]) => this.held[name] === version);
      const working = Date.now() - this.busySince < LONG_WORK ? POLL.busy : POLL.long;
      this.waitingSince = null;
      this.pollIn(!isWhole ? 0 : status.busy ? working : status.tidying ? POLL.tidying : POLL.idle);
    } else if (!this.waitingSince) this.pollIn(0);
    return settled;
  }

  /** Streamlit folds a poll into a request that is still waiting, and would forget the page that it asked for. */
  hush() {
    this.quietUntil = Date.now() + QUIET_AFTER_A_CLICK;
  }

  get isUnanswered() {
    return this.waitingSince && Date.now() - this.waitingSince >= POLL.unanswered;
  }

  speak() {
    if (!this.post) return;
    this.waitingSince ??= Date.now();
    this.post({ ...this.wishes, serial: ++this.serial, operations: this.outbox, held: this.held });
    this.pollIn(POLL.unanswered);
  }

  pollIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.onPoll();
      if (!this.post) return;
      if (Date.now() < this.quietUntil || (document.hidden && !this.outbox.length)) return this.pollIn(POLL.long);
      this.speak();
    }, delay);
  }

  keep(outbox) {
    this.outbox = outbox;
    sessionStorage.setItem(this.name, JSON.stringify(outbox));
  }
}
