// The inspector's list of a box's input pins: what each is given, and the value that the box gets.

import { element, setText } from "../dom.js";
import { valueText } from "../format.js";
import { bitsOf, typeRange } from "../numbers.js";
import { live, look } from "./live.js";

const MOST_VALUES = 32;

// Gives a `node`, the `names` of the signals that it needs, and a `show` that brings it up to date.
export function pinList(pins) {
  const rows = pins.map(pinRow);
  const node = pins.length > 0 && element("div", { class: "pins", role: "list", "aria-label": "Input pins" }, rows.map((row) => row.node));
  const names = pins.flatMap(({ parts }) => parts.map(({ name }) => name).filter(Boolean));
  return { node, names, show: () => rows.forEach((row) => row.show()) };
}

function pinRow({ name, given, marks, parts, is_or: isOr, when }) {
  const [value, quality] = [element("span", { class: "plc-value" }), element("span")];
  const reading = element("span", { class: "reading" }, value, quality);
  const notes = marks.map((mark) => element("i", {}, mark));
  const node = element(
    "div",
    { role: "listitem", "data-pin": name },
    element("b", {}, name),
    element("span", { class: "given" }, given && element("code", {}, given), notes),
    element("span", { class: "gets" }, reading, when && element("small", {}, when)),
  );
  function show() {
    const values = parts.map(valuesOf);
    const isKnown = parts.length > 0 && !values.includes(undefined);
    const all = isKnown ? values.flat() : [];
    const texts = isKnown ? parts.map((part, at) => valueText(part, values[at].length === 1 ? values[at][0] : values[at])) : [];
    setText(value, isOr && isKnown ? String(Number(all.some(Boolean))) : texts.join(", ") + (all.length >= MOST_VALUES ? " …" : ""));
    const looks = parts.filter((part) => part.name).map((part) => look(part.name));
    reading.classList.toggle("on", (isOr || all.length === 1) && all.includes(true));
    reading.classList.toggle("forced", looks.some((each) => each.forced));
    setText(quality, ["bad", "uncertain"].find((word) => looks.some((each) => each[word])) ?? "good");
    quality.className = `quality ${quality.textContent}`;
  }
  return { node, show };
}

function valuesOf({ name, value, type, start = 0, count = MOST_VALUES, inverted }) {
  const whole = name ? live.values.get(name) : value;
  if (whole === undefined) return undefined;
  const values = Array.isArray(whole) ? whole.slice(start, start + Math.min(count, MOST_VALUES)) : [whole];
  return inverted ? values.map((each) => invert(each, type)) : values;
}

// Of a word, each bit is inverted.
function invert(value, type) {
  if (!bitsOf(type)) return !value;
  const wrap = typeRange(type)[0] === "0" ? BigInt.asUintN : BigInt.asIntN;
  return String(wrap(bitsOf(type), ~BigInt(value)));
}
