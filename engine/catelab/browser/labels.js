// Labels that don't overlap: by rank, each takes the free side of its dot that hides the fewest other dots.

const SIDES = /** @type {const} */ ([
  ["middle right", 1, 0],
  ["middle left", -1, 0],
  ["top center", 0, -1],
  ["bottom center", 0, 1],
  ["top right", 1, -1],
  ["top left", -1, -1],
  ["bottom right", 1, 1],
  ["bottom left", -1, 1],
]);
const MOST_COVERED_DOTS = 1;
const BOLD_DOT = 10; // as much to cover as so many others

/**
 * @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box
 * @typedef {{x: number, y: number, radius: number, width: number, height: number, rank: number, isBold: boolean}} Mark
 *   A dot and the size of its label, in pixels. One without a width only stands in the way.
 */

/** @returns {Box} */
export const box = (x, y, halfWidth = 0, halfHeight = halfWidth) => ({ x, y, halfWidth, halfHeight });

/** @type {(a: Box, b: Box) => boolean} */
export const meet = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/**
 * For each mark, its label's side in Plotly's words and the place that it takes, or null if it stays hidden.
 * @param {Mark[]} marks
 * @returns {({side: string, place: Box} | null)[]}
 */
export function placeLabels(marks, width, height) {
  const inside = (b) =>
    b.x >= b.halfWidth && b.x <= width - b.halfWidth && b.y >= b.halfHeight && b.y <= height - b.halfHeight;
  const dots = marks.map(({ x, y, radius }) => box(x, y, radius));
  const taken = [];
  const placed = marks.map(() => null);
  for (const at of [...marks.keys()].sort((a, b) => marks[a].rank - marks[b].rank)) {
    const { x, y, radius, isBold, ...label } = marks[at];
    if (!label.width || !inside(box(x, y))) continue;
    const [halfWidth, halfHeight] = [label.width / 2, label.height / 2];
    const gap = radius / 0.8 + 1; // as Plotly sets it
    let fewest = isBold ? Infinity : MOST_COVERED_DOTS + 1;
    for (const [side, right, down] of SIDES) {
      const place = box(x + right * (gap + halfWidth), y + down * (gap + halfHeight), halfWidth + 2, halfHeight + 1);
      if (!inside(place) || taken.some((other) => meet(place, other))) continue;
      const letters = box(place.x, place.y, halfWidth - 1, halfHeight - 3);
      const cost = (dot, other) => (other === at || !meet(letters, dot) ? 0 : marks[other].isBold ? BOLD_DOT : 1);
      const covered = dots.reduce((sum, dot, other) => sum + cost(dot, other), 0);
      if (covered < fewest) [fewest, placed[at]] = [covered, { side, place }];
      if (!covered) break;
    }
    if (placed[at]) taken.push(placed[at].place);
  }
  return placed;
}
