// Alarms as an operator reads them.

import { element, setText } from "../dom.js";
import { formatValue } from "../format.js";
import { describeHalted } from "../halted.js";

const SVG = "http://www.w3.org/2000/svg";
const BANDS = [
  { name: "urgent", from: 800, shape: "2,2 18,2 18,18 2,18" },
  { name: "high", from: 600, shape: "10,1 19.5,18 0.5,18" },
  { name: "medium", from: 400, shape: "10,0.5 19.5,10 10,19.5 0.5,10" },
  { name: "low", from: 0, shape: "1.5,3 18.5,3 10,18" },
];

export const bandOf = (priority) => BANDS.find(({ from }) => priority >= from);

export const memberOf = ({ name }) => name.split(".")[0];

export const counted = (count) => count.toLocaleString("en");

// The priority as a shape, a colour and a number: a `node`, and a `show` that takes an alarm.
export function priorityMark() {
  const [picture, shape] = ["svg", "polygon"].map((tag) => document.createElementNS(SVG, tag));
  const number = element("span");
  const node = element("span", { class: "plc-priority", role: "img" }, picture, number);
  picture.setAttribute("viewBox", "0 0 20 20");
  picture.append(shape);
  function show({ priority }) {
    const band = bandOf(priority);
    shape.setAttribute("points", band.shape);
    node.dataset.band = band.name;
    node.ariaLabel = node.title = `Priority ${priority}, ${band.name}`;
    setText(number, String(priority));
  }
  return { node, show };
}

// The pumps of one macro, and the members of one project, share their messages, so it says whose this one is.
export function titleOf({ name, message }) {
  const owner = name.slice(0, Math.max(name.lastIndexOf("."), 0));
  return message.includes(owner) ? message : `${owner}: ${message}`;
}

// A time comes as the controller's local time, and is shown as it came.
export const dateOf = (time) => time?.slice(0, 10) ?? "";
export const clockOf = (time) => time?.slice(11, 19) ?? "";

export function stateText(alarm) {
  if (alarm.shelved) return alarm.active ? "Shelved, active" : "Shelved";
  if (alarm.suppressed) return alarm.acknowledged ? "Suppressed" : "Suppressed, unacknowledged";
  if (!alarm.active) return alarm.acknowledged ? "Normal" : "Cleared, unacknowledged";
  return alarm.acknowledged ? "Active, acknowledged" : "Active, unacknowledged";
}

export function remarksText({ first_out: isFirst, quality, shelved_until: until }) {
  const remarks = [isFirst && "First out", quality !== "good" && `Quality ${quality}`];
  return [...remarks, until && `Until ${dateOf(until)} ${clockOf(until)}`].filter(Boolean).join(" · ");
}

export function valueText({ value, limit }, unit) {
  const number = value === null ? "" : [formatValue(value, "LREAL", 5), unit].filter(Boolean).join(" ");
  return [number, limit?.replace("_", "-")].filter(Boolean).join(", ");
}

// Why the alarms may not be as they are shown, or "". They are `old` if that goes for all of them.
// In a system, `members` has those whose alarms are shown, unless all are.
export function doubt({ state, alarms }, members = null) {
  if (!state.connected) return { text: "Old: no connection", old: true };
  if (state.isPast) return { text: `In the past${alarms.current ? `, at scan ${state.scan}` : ""}`, old: !alarms.current };
  if (!alarms.current) return { text: "Old: no news of the alarms", old: true };
  if (state.mode !== "RUN") return { text: `Not checked in ${state.mode}`, old: true };
  const halted = new Map([...(state.halted ?? [])].filter(([name]) => members?.has(name) ?? true));
  if (!halted.size) return { text: state.paused ? "Not checked while paused" : "", old: false };
  const old = halted.size === members?.size;
  return { text: `${old ? "Not checked" : "Not all are checked"}: ${describeHalted(halted)}`, old };
}

const definitions = new WeakMap();

// What the project says of an alarm, or undefined.
export function definitionOf(project, name) {
  if (!project?.alarms) return undefined;
  if (!definitions.has(project)) definitions.set(project, new Map(project.alarms.map((each) => [each.name, each])));
  return definitions.get(project).get(name);
}
