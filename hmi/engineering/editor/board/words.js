// What boxes and pins are called, on the page and for a screen reader.

import { board, readersOf } from "./model.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const pinName = (pin) => (pin.isInput ? inputName(pin) : pin.wire);

export const problemText = ({ message, hint }) =>
  `${capital(message).replace(/\.$/, "")}.${hint ? ` ${capital(hint)}` : ""}`;

function inputName({ box, name, item }) {
  return `${box.name}${name === "from" ? "" : `.${name}`}${item == null ? "" : `[${item}]`}`;
}

export function pinState(pin) {
  if (!pin.isInput) {
    const readers = readersOf(pin);
    return readers.length ? `to ${readers.map(pinName).join(", ")}` : "not read";
  }
  if (pin.text) return pin.text;
  if (pin.spare) return "spare";
  return pin.default == null ? "not wired" : `${pin.default} by default`;
}

const withProblems = (parts, { problems }) =>
  [parts.filter(Boolean).join(", "), ...problems.map(problemText)].join(". ");

export const describePin = (pin) =>
  withProblems([`${pin.isInput ? "Input" : "Output"} pin ${pinName(pin)}`, pin.type, pinState(pin)], pin);

export function describeBox(box) {
  const several = board.selected.size > 1 && `${board.selected.size} selected`;
  const state = !board.selected.has(box.key) && "not selected";
  const order = box.kind === "block" && `number ${box.order}`;
  return withProblems([`${capital(box.kind)} ${box.name}`, box.type, order, state, several], box);
}
