// Values and the controller's mode, as people read them.

import { setText } from "./dom.js";

// `type` is the name of one element's type. A TIME arrives in milliseconds.
export function formatValue(value, type, digits = 9) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map((item) => formatValue(item, type, digits)).join(" ");
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "string") return value;
  if (type === "TIME") return Math.abs(value) >= 1000 ? `${rounded(value / 1000, digits)}s` : `${value}ms`;
  return type === "REAL" || type === "LREAL" ? rounded(value, digits) : String(value);
}

function rounded(number, digits) {
  const size = Math.abs(number);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return number.toExponential(Math.max(1, digits - 4));
  return String(size >= 10 ** digits ? Math.round(number) : Number(number.toPrecision(digits)));
}

export const typeName = ({ type, size }) => (size ? `${type}[${size}]` : type);

// Fills in the #mode and #scan of a page's header.
export function showMode({ connected, mode, paused, scan }) {
  const word = !connected ? "OFFLINE" : paused && mode === "RUN" ? "PAUSED" : mode;
  const pill = document.getElementById("mode");
  setText(pill, word);
  pill.className = word.toLowerCase();
  setText(document.getElementById("scan"), `scan ${scan}`);
}
