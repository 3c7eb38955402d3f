import assert from "node:assert/strict";
import test from "node:test";

import { darkened, marked, moved, rangesAround, selected } from "../../engine/catelab/browser/figures.js";

const dots = {
  x: [0, 1, 4],
  y: [0, 2, 4],
  customdata: [
    ["soup", "food", "term"],
    ["tip", "staff", "term"],
    ["food", "food", "category"],
  ],
  marker: { size: [5, 5, 18] },
  textfont: { color: ["red", "blue", "red"], weight: [400, 400, 700] },
  meta: { labels: ["soup", "tip", "food"], ranks: [0, 0, -3] },
};
const figure = { data: [{ customdata: [] }, dots], layout: { template: { layout: { font: { color: "black" } } } } };

test("colours darken, and a word that looks like one doesn't", () => {
  const light = { text: ["#FFFFFF"], marker: { color: ["#FFFFFF", "#123456"] }, shadow: "1px #FFFFFF" };
  const dark = { text: ["#FFFFFF"], marker: { color: ["#000000", "#123456"] }, shadow: "1px #000000" };
  assert.deepEqual(darkened(light, { "#FFFFFF": "#000000" }), dark);
});

test("a picked word is ringed and labelled first, also outside the focus; a star of its name is not", () => {
  const { marker, meta } = marked(figure, ["tip"], "food").data[1];
  assert.deepEqual(
    [marker.line.width, marker.opacity],
    [
      [0, 2, 0],
      [1, 1, 1],
    ],
  );
  assert.ok(meta.ranks[1] < meta.ranks[2]);
  assert.deepEqual(marked(figure, ["food"], null).data[1].marker.line.width, [0, 0, 0]);
});

test("a focus fades the other categories, unless this map lacks it", () => {
  assert.deepEqual(marked(figure, [], "food").data[1].meta.labels, ["soup", "", "food"]);
  assert.deepEqual(marked(figure, [], "price").data[1].marker.opacity, [1, 1, 1]);
  const [[left, right]] = rangesAround(figure, "staff");
  assert.ok(left > 0 && left < 1 && right > 1 && right < 4);
  assert.equal(rangesAround(figure, "price"), null);
});

test("a word is tied to its star at their new places, if it has one", () => {
  const places = { x: [7, 8, 9], y: [1, 2, 3] };
  const [{ x0, y0, x1, y1 }] = moved(figure, places, "soup").layout.shapes;
  assert.deepEqual([x0, y0, x1, y1], [7, 1, 9, 3]);
  for (const word of ["tip", "absent", null]) assert.deepEqual(moved(figure, places, word).layout.shapes, []);
});

test("a selection goes by customdata, and leaves the given figure alone", () => {
  assert.deepEqual(selected(figure, [["tip", "staff", "term"]]).data[1].selectedpoints, [1]);
  assert.equal(selected(figure, []).data[1].selectedpoints, undefined);
});
