// The saved report: its charts, and the buttons that save a chart or a table.

import { Plot } from "./plot.js";

const PNG_SCALE = 3; // enough for print

/** Figures and CSV texts come by the names that the page's elements have. */
export function showReport({ figures, tables, config }) {
  const plots = new Map();
  for (const [name, figure] of Object.entries(figures)) {
    const div = document.getElementById(`chart-${name}`);
    div.style.height = `${figure.layout.height ?? 560}px`;
    // Only the map can be zoomed, and the buttons do the rest of the toolbar's work.
    plots.set(name, new Plot(div, { config }, { config: name === "words" ? {} : { displayModeBar: false } }));
    plots.get(name).show(figure);
  }
  for (const button of document.querySelectorAll("button")) {
    const { save: format, name } = button.dataset;
    if (!format) continue;
    button.onclick = () =>
      format === "csv" ? saveTable(tables[name], name) : saveChart(plots.get(name), name, format);
  }
}

function saveChart({ plotly, div }, filename, format) {
  const size = { width: div.clientWidth, height: div.clientHeight, scale: format === "png" ? PNG_SCALE : 1 };
  plotly.downloadImage(div, { format, filename, ...size });
}

function saveTable(text, name) {
  // Excel reads UTF-8 only after a byte order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
