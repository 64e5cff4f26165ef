// What is on a table before any signal arrives: the shoe, and the words printed on the felt.

import { FACE_DOWN, drawCard, shape } from "./cards.js";

function alongArc(id, path, text, font) {
  const words = shape("textPath", { href: `#${id}`, startOffset: "50%" }, text.toUpperCase());
  return [shape("path", { id, d: path, fill: "none" }), shape("text", { "text-anchor": "middle", ...font }, words)];
}

function drawPrint({ title, terms }) {
  return shape(
    "svg",
    { viewBox: "0 -8 620 112", "aria-hidden": "true" },
    ...alongArc("title-arc", "M10 4Q310 94 610 4", title, {
      "font-size": 36,
      "font-weight": 700,
      "letter-spacing": 10,
    }),
    ...alongArc("terms-arc", "M0 36Q310 134 620 36", terms, { "font-size": 15, "letter-spacing": 2.5 }),
    shape("path", { d: "M6 18Q310 112 614 18M-2 45Q310 145 622 45", fill: "none", stroke: "currentColor" }),
  );
}

export function furnish() {
  document.querySelector(".shoe")?.append(drawCard(FACE_DOWN));
  const print = document.querySelector(".print");
  print?.append(drawPrint(print.dataset));
}
