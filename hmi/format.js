// Values and the controller's mode, as people read them.

import { setText } from "./dom.js";
import { isString, stringText } from "./strings.js";

const TIME_UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000 };

// `type` is the name of one element's type. A TIME arrives in milliseconds.
export function formatValue(value, type, digits = 9) {
  if (value == null) return "";
  if (Array.isArray(value) && isString(type)) return stringText(value);
  if (Array.isArray(value)) return value.map((item) => formatValue(item, type, digits)).join(" ");
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "string") return value;
  if (type === "TIME") return duration(value, digits);
  return type === "REAL" || type === "LREAL" ? rounded(value, digits) : String(value);
}

// For a text field: with all its digits, and in a form that reads back as the same value.
export const editableText = (value, type) =>
  value != null && isString(type) ? stringText(value) : formatValue(value, type, 17);

function rounded(number, digits) {
  const size = Math.abs(number);
  const beforeExponent = digits > 4 ? digits : 2; // on a wire, the exponent takes the room of the others
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return Number(number.toPrecision(beforeExponent)).toExponential();
  return String(size >= 10 ** digits ? Math.round(number) : Number(number.toPrecision(digits)));
}

// As a project spells it, such as 1m30s.
function duration(ms, digits) {
  if (ms < 0) return `-${duration(-ms, digits)}`;
  if (ms < 1000) return `${ms}ms`;
  let rest = ms >= 1000 * 10 ** digits ? 1000 * Math.round(ms / 1000) : Number(ms.toPrecision(digits));
  let text = "";
  for (const [unit, length] of Object.entries(TIME_UNITS)) {
    if (rest >= length) text += `${Math.floor(rest / length)}${unit}`;
    rest %= length;
  }
  return rest ? `${text}${Number((rest / 1000).toFixed(9))}s` : text;
}

// The project's word for a value, if it has one.
export function labelOf({ labels = {} }, value) {
  const key = typeof value === "boolean" ? Number(value) : value;
  return !Array.isArray(value) && Object.hasOwn(labels, key) ? labels[key] : undefined;
}

// As `formatValue`, but an enumeration's value is its name, in an array too. A Boolean stays 1 or 0.
export function valueText(signal, value, digits = 9) {
  if (isString(signal.type) || typeof value === "boolean") return formatValue(value, signal.type, digits);
  if (Array.isArray(value)) return value.map((item) => valueText(signal, item, digits)).join(isNamed(signal) ? ", " : " ");
  return labelOf(signal, value) ?? formatValue(value, signal.type, digits);
}

export const isNamed = ({ labels = {}, type }) => type !== "BOOL" && Object.keys(labels).length > 0;

export const typeName = ({ type, size }) => (size ? `${type}[${size}]` : type);

// Fills in the #mode and #scan of a page's header.
export function showMode({ connected, mode, paused, scan }) {
  const word = !connected ? "OFFLINE" : paused && mode === "RUN" ? "PAUSED" : mode;
  const pill = document.getElementById("mode");
  setText(pill, word);
  pill.className = word.toLowerCase();
  setText(document.getElementById("scan"), `scan ${scan}`);
}

export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
