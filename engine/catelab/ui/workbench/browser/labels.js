// Labels that don't overlap: in order of priority, each takes the free side of its dot that hides the fewest others.

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [0.7, -0.8],
  [-0.7, -0.8],
  [0.7, 0.8],
  [-0.7, 0.8],
];
const MOST_COVERED_DOTS = 1; // a star counts as ten, and a needed label may cover any number
const ruler = document.createElement("canvas").getContext("2d");

export const box = (x, y, halfWidth, halfHeight) => ({ x, y, halfWidth, halfHeight });
const meet = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Each of `marks` has x, y, radius, text, size, isBold and isNeeded. Returns for each its label's offset, or null. */
export function placeLabels(marks, width, height, fontFamily) {
  const inside = (b) =>
    b.x >= b.halfWidth && b.x <= width - b.halfWidth && b.y >= b.halfHeight && b.y <= height - b.halfHeight;
  const dots = marks.map(({ x, y, radius }) => box(x, y, radius, radius));
  const taken = [];
  return marks.map(({ x, y, radius, text, size, isBold, isNeeded }, at) => {
    ruler.font = `${isBold ? 700 : 400} ${size}px ${fontFamily}`;
    const [halfWidth, halfHeight] = [ruler.measureText(text).width / 2, size / 2];
    let best = { covered: isNeeded ? Infinity : MOST_COVERED_DOTS + 1 };
    for (const [right, down] of SIDES) {
      const offset = [right * (radius + 3 + halfWidth), down * (radius + 2 + halfHeight)];
      const place = box(x + offset[0], y + offset[1], halfWidth + 2, halfHeight + 0.5);
      if (!inside(place) || taken.some((other) => meet(place, other))) continue;
      const letters = box(place.x, place.y, halfWidth - 1, halfHeight - 3);
      const covered = dots.reduce(
        (sum, dot, other) => sum + (other !== at && meet(letters, dot)) * (marks[other].isBold ? 10 : 1),
        0,
      );
      if (covered < best.covered) best = { covered, place, offset };
      if (!covered) break;
    }
    if (best.place) taken.push(best.place);
    return best.offset ?? null;
  });
}
