// The browser's half of term_board.py.

import { h } from "../../browser/dom.js";

export default function ({ data: { rows, headings }, parentElement, setTriggerValue }) {
  const chip = ({ text, kind, badge, hint }) =>
    h(
      `button.chip.${kind}`,
      { title: hint, onclick: () => setTriggerValue("term", text) },
      h("span.text", text),
      badge && h("span.badge", badge),
    );
  const row = ({ label, colour, cells }) =>
    h(
      ".row",
      { role: "group", "aria-label": label, style: `--colour: ${colour}` },
      h("span.label", label),
      cells.map((chips) => h(".cell", chips.map(chip))),
    );
  const head = h(
    ".row.headings",
    ["", ...headings].map((text) => h("div", text)),
  );
  parentElement.querySelector(".board")?.remove();
  parentElement.append(h(".board", { style: `--columns: ${headings.length}` }, head, rows.map(row)));
}
