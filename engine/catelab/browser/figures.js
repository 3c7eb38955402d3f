// Changes to a figure from export/figures that can't wait for the server. Each returns a new figure.

const FAINT = 0.15;
const LEAST_SPAN = 0.5; // of a map whose points lie at a distance of about one

/** A light figure in the dark theme's colours. Users' text is never taken for a colour. */
export function darkened(value, darker, key = "") {
  if (Array.isArray(value)) return value.map((each) => darkened(each, darker, key));
  if (value?.constructor === Object) {
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, darkened(each, darker, name)]));
  }
  const isColour = typeof value === "string" && /color|shadow/.test(key);
  return isColour ? value.replace(/#[0-9A-F]{6}/g, (light) => darker[light] ?? light) : value;
}

/** The points with this customdata stand out. A point's number would change from one figure to the next. */
export function selected(figure, points) {
  const chosen = new Set(points.map((point) => JSON.stringify(point)));
  const select = (trace) => ({
    ...trace,
    selectedpoints: trace.customdata.flatMap((point, at) => (chosen.has(JSON.stringify(point)) ? [at] : [])),
    unselected: { marker: { opacity: 0.35 } },
  });
  return {
    ...figure,
    data: figure.data.map((own) => (chosen.size && Array.isArray(own.customdata) ? select(own) : own)),
  };
}

/** A word map with the `picked` words ringed. With a category in `focus`, the others' words fade and lose their labels. */
export function marked(figure, picked, focus) {
  const ink = figure.layout.template.layout.font.color;
  const hasFocus = figure.data.some(({ customdata }) => customdata?.some(([, label]) => label === focus));
  const mark = (trace) => {
    const isPicked = trace.customdata.map(([text, , kind]) => kind !== "category" && picked.includes(text));
    const isFaint = trace.customdata.map(([, label], at) => focus && hasFocus && label !== focus && !isPicked[at]);
    const marker = { ...trace.marker, opacity: isFaint.map((faint) => (faint ? FAINT : 1)) };
    if (!trace.meta) return { ...trace, marker };
    const unlessPicked = (values, own) => values.map((value, at) => (isPicked[at] ? own : value));
    const unlessAlone = (values, own) => (picked.length === 1 ? unlessPicked(values, own) : values);
    const { textfont, meta } = trace;
    return {
      ...trace,
      marker: {
        ...marker,
        size: unlessPicked(marker.size, 11),
        line: { color: ink, width: isPicked.map((own) => (own ? 2 : 0)) },
      },
      textfont: { ...textfont, color: unlessPicked(textfont.color, ink), weight: unlessAlone(textfont.weight, 700) },
      meta: { labels: meta.labels.map((text, at) => (isFaint[at] ? "" : text)), ranks: unlessAlone(meta.ranks, -9) },
    };
  };
  return { ...figure, data: figure.data.map((trace) => (trace.customdata?.length ? mark(trace) : trace)) };
}

/** The ranges of the axes that make a category's words fill a word map, or null if it has none. */
export function rangesAround(figure, label) {
  const trace = figure.data.at(-1);
  const own = (values) => values.filter((_, at) => trace.customdata[at][1] === label);
  if (!trace?.customdata || !own(trace.x).length) return null;
  return [own(trace.x), own(trace.y)].map((values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const reach = 0.65 * Math.max(LEAST_SPAN, high - low);
    return [(low + high) / 2 - reach, (low + high) / 2 + reach];
  });
}

/** A word map with its points at other places, and a dotted line from the `tied` word to its category's star. */
export function moved(figure, { x, y }, tied) {
  const [rings, dots] = figure.data;
  const word = dots.customdata.findIndex(([text, , kind]) => text === tied && kind !== "category");
  const star = dots.customdata.findIndex(
    ([, label, kind]) => kind === "category" && label === dots.customdata[word]?.[1],
  );
  const line = { color: figure.layout.template.layout.font.color, width: 1, dash: "dot" };
  const shapes =
    star < 0 ? [] : [{ type: "line", layer: "below", x0: x[word], y0: y[word], x1: x[star], y1: y[star], line }];
  return { data: [rings, { ...dots, x, y }], layout: { ...figure.layout, shapes } };
}
