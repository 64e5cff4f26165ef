// A pen is one tag on a trend: its name, its look and its scale, and what it reads at a moment.

import { formatValue, labelOf } from "../format.js";
import { pointAt } from "./history.js";

// None of these is an alarm's colour.
const COLOURS = ["#17376b", "#1b7f6b", "#7a5230", "#4a83d4", "#22262a", "#6b7f1f", "#6f5aa8", "#777f88"];
export const GAP_WORDS = { bad: "bad", stop: "STOP", fault: "FAULT", unknown: "no data", nan: "not finite", ended: "ended" };

// An option is a list in the order of the tags, or an object by their names.
const optionFor = (option, name, at) =>
  Array.isArray(option) ? option[at] : Object.hasOwn(option ?? {}, name) ? option[name] : undefined;

function findTag(project, name) {
  const named = (wanted) => project?.tags.find((tag) => tag.name.toLowerCase() === wanted.toLowerCase());
  return named(name) ?? named(name.replace(/(\[[^[]*\]|\.\d+)$/, "")) ?? {};
}

export function makePens(project, { tags, labels, ranges, units }) {
  return tags.map((name, at) => {
    const tag = findTag(project, name);
    const given = optionFor(ranges, name, at);
    const range = given?.every(Number.isFinite) && given[0] !== given[1] ? given.toSorted((a, b) => a - b) : null;
    const unit = optionFor(units, name, at) ?? tag.unit ?? "";
    return {
      name,
      tag,
      range,
      unit,
      label: String(optionFor(labels, name, at) ?? name),
      colour: COLOURS[at % COLOURS.length],
      isBoolean: tag.type === "BOOL",
      scale: `scale ${tag.type === "TIME" ? "ms" : unit} ${range ?? ""}`,
      isShown: true,
    };
  });
}

// The pen's line from one time to another, as level pieces. What is not known has a piece too.
export function pieces(series, from, to, knownUntil) {
  const { times, values, quality } = series;
  const [first, end] = [pointAt(series, from), Math.max(Math.min(to, knownUntil), from)];
  const unknown = (start, stop) => (start < stop ? [{ from: start, to: stop, value: null, quality: "unknown" }] : []);
  const result = first < 0 ? unknown(from, Math.min(times[0] ?? end, end)) : [];
  for (let at = Math.max(first, 0); at < times.length && times[at] <= end && from <= knownUntil; at++) {
    const stop = Math.min(times[at + 1] ?? end, end);
    result.push({ from: Math.max(times[at], from), to: stop, value: values[at], quality: quality[at] });
  }
  return result.concat(unknown(end, to));
}

// To a thousandth of the scale's larger end, and finer if the scale is narrow.
function roundedFor([low, high], value) {
  const finest = Math.min(Math.max(Math.abs(low), Math.abs(high)) / 1000, (high - low) / 100);
  return Number(value.toFixed(Math.min(Math.max(Math.ceil(-Math.log10(finest)), 0), 100)));
}

// `range` has the ends of the pen's scale, if it is drawn.
export function readingText({ tag, unit, isBoolean }, { value, quality }, range) {
  if (value === null) return GAP_WORDS[quality];
  const [shown, digits] = range && !isBoolean && tag.type !== "TIME" ? [roundedFor(range, value), 7] : [value, 5];
  const number = isBoolean ? ["off", "on"][value] : formatValue(shown, tag.type ?? "LREAL", digits);
  const text = labelOf(tag, value) ?? [number, tag.type !== "TIME" && unit].filter(Boolean).join(" ");
  return quality === "uncertain" ? `${text} uncertain` : text;
}
