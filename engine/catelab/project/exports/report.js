// Draws the report's charts, and saves a chart or a table when its button is pressed. The page defines `report`.

for (const [id, figure] of Object.entries(report.figures)) {
  const chart = document.getElementById(`chart-${id}`);
  chart.style.height = `${figure.layout.height ?? 560}px`;
  Plotly.newPlot(chart, figure.data, figure.layout, { ...report.config, displayModeBar: id === "words" && "hover" });
}

for (const button of document.querySelectorAll("button[data-save]")) {
  const { save: format, name } = button.dataset;
  button.addEventListener("click", () => (format === "csv" ? saveTable(name) : saveChart(name, format)));
}

function saveChart(name, format) {
  const chart = document.getElementById(`chart-${name}`);
  const size = { width: chart.clientWidth, height: chart.clientHeight, scale: format === "png" ? 3 : 1 };
  Plotly.downloadImage(chart, { format, filename: name, ...size });
}

function saveTable(name) {
  // Excel reads UTF-8 only after a byte order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", report.tables[name]], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
