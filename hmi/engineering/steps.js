// The bar above a chart: its active steps with their times, wherever on the sheet they are.
// Above the body of an action or a transition, it says whether that runs.

import { element, setText } from "../dom.js";
import { formatValue } from "../format.js";
import { byId, live, look, watch } from "./live.js";
import { isHalted } from "./members.js";

const MOST_WATCHED = 3000; // a connection may watch 5,000 signals, and the diagram needs its share
const MOST_TIMED = 300; // of a larger chart, only the times of the listed steps are watched
const MOST_LISTED = 40;
const GRACE_MS = 500; // so that a chart which is called in every few scans does not flicker
const bar = byId("steps");
const [caption, list, rest] = ["b", "span", ".doc"].map((selector) => bar.querySelector(selector));
const buttons = new Map(); // by step
let chart = null;
let watchedTimes = null;

// `choose` gets the index of a step's box.
export function showSteps(picture, choose) {
  const next = picture?.steps.length || picture?.part ? picture : null;
  if (next === (chart?.picture ?? null)) return;
  chart = next && { picture, choose, steps: picture.steps.slice(0, MOST_WATCHED) };
  bar.hidden = !chart;
  buttons.clear();
  list.replaceChildren();
  byId("follow").parentNode.hidden = !chart?.steps.length;
  watch("steps", chart ? [...chart.steps.map((step) => step.active), ...(picture.part?.signals ?? [])] : []);
  const calls = chart?.picture.calls;
  watch("calls", calls ? [calls.last, calls.now, ...Object.values(calls.flags)] : []);
  watchTimes([]);
}

// The wires of such a body keep the values of its last run. A chart may also be called by statements, so its calls decide.
export const isIdle = (picture) => Boolean(standstill(picture)) || (!picture.steps.length && isUnwanted(picture));

// No active step asks for this action or transition.
function isUnwanted({ part }) {
  const isOff = (name) => live.values.get(name) !== true;
  return Boolean(part) && (part.is_transition ? part.signals.some(isOff) : part.signals.every(isOff));
}

// Why the chart stands still that is shown, or whose action or transition is. Its flags stay as its last call left them.
function standstill(picture) {
  const { calls, steps, part } = picture;
  if (!calls || !(steps.length || part)) return "";
  const [last, now] = [live.values.get(calls.last), live.values.get(calls.now)];
  const isEnded = steps.length > 0 && isUnwanted(picture);
  if (now - last > calls.interval + (live.state.paused || live.isPast || isEnded ? 0 : GRACE_MS) || (last === 0 && now > 0))
    return isEnded ? "no step runs this action" : `nothing calls ${steps.length ? "this" : "its"} chart`;
  const flag = Object.keys(calls.flags).find((name) => live.values.get(calls.flags[name]) === true);
  return flag ? `${flag} is true` : "";
}

function watchTimes(listed) {
  const names = (chart?.steps.length <= MOST_TIMED ? chart.steps : listed).map((step) => step.time);
  if (names.join() !== watchedTimes) watch("step times", names);
  watchedTimes = names.join();
}

// Gives the active steps.
export function paintSteps() {
  if (!chart) return [];
  const active = chart.steps.filter((step) => live.values.get(step.active) === true);
  const listed = active.slice(0, MOST_LISTED);
  watchTimes(listed);
  for (const [step, button] of buttons) {
    if (listed.includes(step)) continue;
    // The keyboard must not lose its place when the sequence moves on.
    if (button === document.activeElement) bar.focus();
    button.remove();
    buttons.delete(step);
  }
  listed.forEach((step, at) => {
    if (!buttons.has(step)) buttons.set(step, list.insertBefore(stepButton(step), list.children[at] ?? null));
    const { bad, uncertain, forced } = look(step.active);
    const notes = Object.entries({ bad, uncertain, forced }).flatMap(([word, applies]) => (applies ? word : []));
    setText(buttons.get(step).lastChild, [formatValue(live.values.get(step.time), "TIME", 3), ...notes].join(" "));
  });
  setText(caption, heading());
  bar.classList.toggle("frozen", caption.textContent !== "Active:");
  setText(rest, remainder(active.length - listed.length, active.length));
  return active;
}

function stepButton(step) {
  const choose = () => chart.choose(step.index);
  return element("button", { onclick: choose }, element("span", {}, step.name), element("span", { class: "plc-value" }));
}

function heading() {
  const { connected, mode } = live.state;
  const { picture, steps } = chart;
  const end = steps.length ? ":" : ".";
  if (!connected) return steps.length ? "Last seen:" : "As last seen.";
  if (mode !== "RUN") return `Frozen in ${mode}${end}`;
  if (isHalted(picture.path)) return `Frozen, since the member does not run${end}`;
  if (standstill(picture) && (steps.length || !isUnwanted(picture))) return `Frozen, since ${standstill(picture)}${end}`;
  if (steps.length) return "Active:";
  if (!live.values.has(picture.part.signals[0])) return "";
  if (picture.part.is_transition) return isIdle(picture) ? "Not being tested now." : "Being tested.";
  return isIdle(picture) ? "No step runs this action now." : "Running.";
}

function remainder(unlisted, active) {
  if (!chart.steps.length) return isIdle(chart.picture) && !chart.picture.is_text ? "Its wires show its last run." : "";
  if (!live.values.has(chart.steps[0].active)) return "not known";
  const among = chart.picture.steps.length > MOST_WATCHED ? ` among the first ${MOST_WATCHED} steps` : "";
  return (unlisted ? `and ${unlisted} more` : active ? "" : "none") + among;
}
