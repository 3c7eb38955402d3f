// The browser's half of chart.py. Streamlit calls the default export whenever the data may have changed.

import { h } from "../../browser/dom.js";
import { selected } from "../../browser/figures.js";
import { isDark, Plot } from "../../browser/plot.js";

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  parentElement.chart ??= new Chart(parentElement, data);
  const { chart } = parentElement;
  chart.report = (points) => setStateValue("selection", { points });
  chart.show(data.figure);
  const dark = isDark(parentElement);
  if (dark === data.dark || dark === chart.toldDark) return;
  chart.toldDark = dark;
  setTriggerValue("theme", dark ? "dark" : "light");
}

class Chart {
  points = [];
  report = (_points) => {};

  constructor(parent, { plotting: { address, config }, selectable }) {
    const onclick = (point) => this.select(point ? [point] : []);
    const options = selectable ? { onclick, onlasso: (points) => this.select(points) } : {};
    this.plot = new Plot(parent.appendChild(h("div")), { address, config }, options);
  }

  show(figure) {
    this.figure = figure;
    this.plot.div.style.height = `${figure.layout.height ?? 450}px`;
    this.plot.show(selected(figure, this.points));
  }

  select(points) {
    if (points.length || this.points.length) this.report(points);
    this.points = points;
    this.show(this.figure);
  }
}
