// The browser's half of term_board.py. Users' text only ever goes into textContent and title.

export default function ({ data: { rows, headings }, parentElement, setTriggerValue }) {
  parentElement.querySelector(".board")?.remove();
  const board = add(parentElement, "div", "board");
  board.style.setProperty("--columns", headings.length);
  const head = add(board, "div", "row headings");
  for (const textContent of ["", ...headings]) add(head, "div", "", { textContent });
  for (const { label, colour, cells } of rows) {
    const row = add(board, "div", "row", { role: "group", ariaLabel: label });
    row.style.setProperty("--colour", colour);
    add(row, "span", "label", { textContent: label });
    for (const chips of cells) {
      const cell = add(row, "div", "cell");
      for (const { text, kind, badge, hint } of chips) {
        const chip = add(cell, "button", `chip ${kind}`, { title: hint, onclick: () => setTriggerValue("term", text) });
        add(chip, "span", "text", { textContent: text });
        if (badge) add(chip, "span", "badge", { textContent: badge });
      }
    }
  }
}

function add(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, ...properties }));
}
