// A block type's page of the reference, in brief.

import { element } from "../../../dom.js";

// The reference marks names with backquotes.
export const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

export function reference(entry) {
  const line = (role) => (pin) => {
    const fallback = pin.default == null || pin.default === "" ? "" : ` = ${pin.default}`;
    const facts = `${role} ${pin.type ?? pin.kind ?? ""}${fallback}`;
    const name = element("b", {}, pin.name, pin.numbered && "…");
    return element("li", {}, name, " ", element("i", {}, facts), " ", prose(pin.doc));
  };
  const pins = [entry.inputs.map(line("in")), entry.outputs.map(line("out")), entry.options.map(line("option"))];
  return [
    element("h3", {}, entry.type, entry.file && element("i", {}, ` ${entry.file}`)),
    element("p", { class: "problem" }, entry.why_not),
    element("p", {}, prose(entry.doc || entry.summary)),
    element("ul", {}, pins.flat()),
  ];
}
