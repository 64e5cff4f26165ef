// An output that is forced, or that has its safe value out of RUN, no longer follows its wire. Its symbol says so.

import { setText, shape } from "../dom.js";
import { valueText } from "../format.js";
import { live, look, on, watch } from "./live.js";

const CHARACTER = 6.1;
const MOST_MEMBERS = 1000; // whose modes come with the values; the others' are polled
const RUNNING = 1;

const modeOf = (member) => `${member}.$mode`;
on("project", () => watch("modes", (live.project.members ?? []).slice(0, MOST_MEMBERS).map(modeOf)));

// Whether this signal or diagram belongs to a member that does not run.
export function isHalted(name) {
  const [member] = name.split(".");
  const mode = live.values.get(modeOf(member));
  return mode === undefined ? live.halted.has(member) : mode !== RUNNING;
}

export const standsStill = (name) => ["STOP", "FAULT"].includes(live.state.mode) || isHalted(name);

// Clients and devices get the safe value even of an output that is forced.
export const isSafe = (signal) => signal.safe !== undefined && !signal.name.endsWith(".$mode") && standsStill(signal.name);

// Puts `safe 0` or `forced 1` beside an output's flag or coil, or takes it away. It says whether there is one now.
export function markOutput(box, [x, y, width, height], signal) {
  const word = isSafe(signal) ? "safe" : look(signal.name).forced ? "forced" : "";
  const value = live.values.get(signal.name);
  const shown = valueText(signal, Array.isArray(value) ? value.slice(0, 4) : value, 4);
  const text = word && value !== undefined ? `${word} ${shown}${signal.size > 4 ? " …" : ""}` : "";
  if (text === (box.mark?.textContent ?? "")) return Boolean(text);
  box.mark?.remove();
  box.mark = null;
  box.classList.toggle("overruled", Boolean(text));
  if (!text) return false;
  const [left, middle] = [x + width + 2, y + height / 2];
  const label = shape("text", { x: left + 4, y: middle + 3.5 });
  setText(label, text);
  box.mark = box.appendChild(shape("g", { class: `${word}-value` }));
  box.mark.append(shape("rect", { x: left, y: middle - 7.5, width: text.length * CHARACTER + 8, height: 15, rx: 3 }), label);
  return true;
}
