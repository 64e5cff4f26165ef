// This game's cards carry a number, and the colour of the pile that they came from.

import { blankCard, shape } from "/hmi/cards/cards.js";

export const KIND = { NARROW: 1, WIDE: 2, POT: 3 };

const LOOKS = {
  [KIND.NARROW]: { name: "narrow", range: "3–7", ink: "#17794c" },
  [KIND.WIDE]: { name: "wide", range: "1–11", ink: "#24569c" },
  [KIND.POT]: { name: "pot", ink: "#93660f" },
};
const PAPER = "#fdfaf2";

/** One number for both, as a `Hand` wants. An empty slot stays 0. */
export const codeOf = (value, kind) => value && kind * 100 + value;
export const kindOf = (code) => Math.floor(code / 100);

function write(text, x, y, size, fill) {
  return shape("text", { x, y, fill, "font-size": size, "font-weight": 700, "text-anchor": "middle" }, text);
}

export function drawNumber(code) {
  const value = code % 100;
  const { name, ink } = LOOKS[kindOf(code)] ?? LOOKS[KIND.POT];
  const dots = Array.from({ length: value }, (_, index) =>
    shape("circle", { cy: -72, r: 8, fill: ink, transform: `rotate(${(360 * index) / value})` }),
  );
  return blankCard(
    `${name} ${value}`,
    write(value, value > 9 ? -80 : -90, -110, 60, ink),
    ...dots,
    shape("circle", { r: 54, fill: ink }),
    write(value, 0, 24, 68, PAPER),
    write(name.toUpperCase(), 0, 145, 32, ink),
  );
}

export function drawPile(kind) {
  const { name, range, ink } = LOOKS[kind];
  return blankCard(
    `${name} cards`,
    shape("rect", { x: -112, y: -162, width: 224, height: 324, rx: 10, fill: ink }),
    shape("rect", {
      x: -100,
      y: -150,
      width: 200,
      height: 300,
      rx: 5,
      fill: "none",
      stroke: "#e9c777",
      "stroke-width": 3,
    }),
    write(range, 0, 10, 76, PAPER),
    write(name.toUpperCase(), 0, 66, 36, "#e9c777"),
  );
}
