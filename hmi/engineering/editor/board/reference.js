// A block type's page of the reference, in brief.

import { element } from "../../../dom.js";

// The reference marks names with backquotes.
export const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

export function reference(entry) {
  const line = (pin) => {
    const fallback = pin.default == null || pin.default === "" ? "" : ` = ${pin.default}`;
    const facts = `${pin.type ?? pin.kind ?? ""}${fallback}`;
    const name = element("b", {}, pin.name, pin.numbered && "…");
    return element("li", {}, name, " ", element("i", {}, facts), " ", prose(pin.doc));
  };
  const list = (title, pins) => (pins.length ? [element("h4", {}, title), element("ul", {}, pins.map(line))] : []);
  return [
    element("h3", {}, entry.type, entry.file && element("i", {}, ` ${entry.file}`)),
    element("p", { class: "problem" }, entry.why_not),
    element("p", {}, prose(entry.doc || entry.summary)),
    ...list("Inputs", entry.inputs),
    ...list("Outputs", entry.outputs),
    ...list("Options", entry.options),
  ];
}
