import assert from "node:assert/strict";
import test from "node:test";

import { meet, placeLabels } from "../../engine/catelab/browser/labels.js";

const mark = (x, y, more) => ({ x, y, radius: 3, width: 40, height: 12, rank: 0, isBold: false, ...more });

test("in any crowd, labels stay inside and clear of each other", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647;
  };
  const marks = Array.from({ length: 300 }, (_, rank) => mark(500 * random(), 300 * random(), { rank }));
  const places = placeLabels(marks, 500, 300).flatMap((own) => own?.place ?? []);
  assert.ok(places.length > 50 && places.length < 300);
  for (const [at, place] of places.entries()) {
    assert.ok(place.x >= place.halfWidth && place.x + place.halfWidth <= 500);
    assert.ok(place.y >= place.halfHeight && place.y + place.halfHeight <= 300);
    assert.ok(!places.slice(0, at).some((other) => meet(place, other)));
  }
});

test("the lower rank wins the only place, wherever it stands in the list", () => {
  const placed = placeLabels([mark(5, 8, { rank: 2 }), mark(5, 8, { rank: 1 })], 60, 16);
  assert.deepEqual(
    placed.map((own) => own?.side),
    [undefined, "middle right"],
  );
});

test("a label turns away from another dot, and a dot out of sight or without text has none", () => {
  const placed = placeLabels([mark(100, 50), mark(120, 50, { width: 0 }), mark(-5, 50)], 200, 100);
  assert.deepEqual(
    placed.map((own) => own?.side),
    ["middle left", undefined, undefined],
  );
});
