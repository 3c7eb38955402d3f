// The browser's half of term_board.py. Users' text only ever goes into textContent and title.

const REMEMBERED_CLICKS = 50;

export default function ({ data, parentElement, setStateValue }) {
  const board = (parentElement.catelabBoard ??= new Board(parentElement));
  board.report = (clicks) => setStateValue("clicks", clicks);
  board.show(data);
}

function add(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, ...properties }));
}

class Board {
  // Each report repeats the recent clicks, because Streamlit passes on only the last of several quick reports.
  clicks = [];

  constructor(parent) {
    this.div = add(parent, "div", "board");
    this.div.addEventListener("scroll", () => this.hint());
    new ResizeObserver(() => this.hint()).observe(this.div);
    this.div.addEventListener("pointerdown", () => {
      this.held = true;
      const gesture = new AbortController();
      const release = () => (gesture.abort(), setTimeout(() => ((this.held = false), this.draw())));
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: gesture.signal });
    });
  }

  show(data) {
    this.data = data;
    this.draw();
  }

  /** Not while the pointer is down, or the word under it would change before the click lands. */
  draw() {
    const { rows, headings, height } = this.data;
    const wanted = JSON.stringify([rows, headings, height]);
    if (wanted !== this.drawn && !this.held) {
      this.drawn = wanted;
      this.buttons = [];
      this.div.replaceChildren();
      this.div.className = headings.length ? "board table" : "board";
      this.div.style.setProperty("--columns", headings.length);
      this.div.style.maxHeight = height ? `${height}px` : "";
      if (headings.length) {
        const head = add(this.div, "div", "row headings");
        for (const textContent of ["", ...headings]) add(head, "div", "", { textContent });
      }
      for (const row of rows) this.addRow(row);
      add(this.div, "div", "more", { textContent: "Scroll for more ↓" });
      this.hint();
    }
    for (const { button, term, label } of this.buttons) button.ariaPressed = String(this.isPicked(term, label));
  }

  hint() {
    const last = [...this.div.querySelectorAll(".row")].at(-1);
    this.div.dataset.more = last?.getBoundingClientRect().bottom > this.div.getBoundingClientRect().bottom + 8;
  }

  addRow({ label, colour, named, cells, note }) {
    const row = add(this.div, "div", "row", { role: "group", ariaLabel: label });
    row.style.setProperty("--colour", colour);
    const head = add(row, "div", "head");
    add(head, "span", "label", { textContent: label });
    for (const chip of named) this.addChip(head, chip);
    for (const chips of cells) {
      const cell = add(row, "div", "cell");
      for (const chip of chips) this.addChip(cell, chip);
    }
    if (note) add(row, "div", "note", { textContent: note });
  }

  addChip(parent, { text: term, label, kind, badge, hint }) {
    const button = add(parent, "button", `chip ${kind}`, { title: hint, disabled: !this.data.selectable });
    add(button, "span", "text", { textContent: term });
    if (badge) add(button, "span", "badge", { textContent: badge });
    this.buttons.push({ button, term, label });
    button.onclick = () => {
      const serial = Math.max(Date.now(), (this.clicks.at(-1)?.serial ?? 0) + 1);
      this.clicks = [...this.clicks, { serial, term, label, on: !this.isPicked(term, label) }].slice(-REMEMBERED_CLICKS);
      this.report(this.clicks);
      this.draw();
    };
  }

  /** A click shows at once, before the server has heard of it. */
  isPicked(term, label) {
    const same = (other) => other.term === term && other.label === label;
    const unheard = this.clicks.findLast((click) => click.serial > this.data.heard && same(click));
    return unheard ? unheard.on : this.data.picked.some(same);
  }
}
