// Chips: one seen from above, and an amount as stacks.

import { shape } from "./cards.js";

export const CHIPS = [
  { value: 1, colour: "#ece6d6", spots: "#2b5ea7" },
  { value: 5, colour: "#c22a35", spots: "#fdfaf2" },
  { value: 25, colour: "#2b5ea7", spots: "#fdfaf2" },
  { value: 100, colour: "#26242e", spots: "#e9c777" },
  { value: 500, colour: "#6d3a9c", spots: "#fdfaf2" },
];
const TALLEST_STACK = 12;

export function drawChip({ value, colour, spots }) {
  const ring = (r, width, dashes) =>
    shape("circle", {
      r,
      fill: "none",
      stroke: spots,
      "stroke-width": width,
      pathLength: 48,
      "stroke-dasharray": dashes,
    });
  return shape(
    "svg",
    { viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    shape("circle", { r: 49, fill: colour }),
    ring(43, 12, "3 5"),
    ring(33, 1.5, "1.2 .8"),
    shape("circle", { r: 29, fill: "#fdfaf2" }),
    shape("text", { y: 9.5, "text-anchor": "middle", "font-size": 27, "font-weight": 800, fill: "#22202a" }, value),
  );
}

/** One chip from the side, at a height in its stack. */
function lyingChip({ colour, spots }, x, height) {
  const marks = { fill: "none", stroke: spots, pathLength: 24, "stroke-dashoffset": (height * 5) % 4 };
  return shape(
    "g",
    { transform: `translate(${x} ${-height * 5})` },
    shape("path", { d: "M-20 0V5A20 8 0 0 0 20 5V0Z", fill: colour, stroke: "#0008" }),
    shape("path", { d: "M-20 2.5A20 8 0 0 0 20 2.5", ...marks, "stroke-width": 4, "stroke-dasharray": "2.5 5.5" }),
    shape("ellipse", { rx: 20, ry: 8, fill: colour, stroke: "#0005", "stroke-width": 0.6 }),
    shape("ellipse", { rx: 17, ry: 6.5, ...marks, "stroke-width": 2.5, "stroke-dasharray": "1.5 2.5" }),
    shape("ellipse", { rx: 10, ry: 3.8, fill: "#fdfaf2" }),
  );
}

/** How many of each chip make the amount, largest first. With `change`, some is kept in smaller chips. */
function stacksOf(amount, change) {
  const stacks = [];
  for (const chip of CHIPS.toReversed()) {
    const kept = change && chip.value > 5 ? 1 : 0;
    const count = Math.max(0, Math.floor(amount / chip.value) - kept);
    amount -= count * chip.value;
    if (count > 0) stacks.push({ chip, count: Math.min(count, TALLEST_STACK) });
  }
  return stacks;
}

/** Draws the amount in `place`, unless it is there already. A place of the class `purse` holds small change too. */
export function showStacks(place, amount) {
  if (place.dataset.amount === String(amount)) return;
  place.dataset.amount = amount;
  const stacks = stacksOf(amount, place.classList.contains("purse"));
  const chips = stacks.flatMap(({ chip, count }, column) => {
    const x = (column - (stacks.length - 1) / 2) * 36;
    return Array.from({ length: count }, (_, height) => lyingChip(chip, x, height));
  });
  place.replaceChildren(shape("svg", { viewBox: "-95 -38 190 54", "aria-hidden": "true" }, ...chips));
}
