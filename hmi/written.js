// What became of a write that the controller has accepted: it may wait for a step, or the logic may overwrite it.

import { editableText, labelOf } from "./format.js";
import { subject } from "./refusals.js";

const LOOK_MS = 100;
const LONGEST_QUOTED = 60;
export const WAITING = "The controller is paused. It takes this at its next step";

const isPartOf = (name, tag) => name.replace(/(\[-?\d+\]|\.\d+)$/, "").toLowerCase() === tag.toLowerCase();
const find = (items, name, nameOf) =>
  items.find((each) => nameOf(each).toLowerCase() === name.toLowerCase()) ?? items.find((each) => isPartOf(name, nameOf(each)));

// What the answer to a write says of one name in it. A command has no values, and can only wait.
export function receiptOf({ scan, receipt = [] }, name) {
  return { scan, seen_by: scan, start: 0, values: [], ...find(receipt, name, (each) => each.tag) };
}

/**
 * Calls `tell(text, kind)` when there is something new to say. The kind is "waiting", "overwritten" or "lost", and
 * with no text nothing is left to say. Gives a function that ends the calls.
 *
 * Of `plc` it needs `state` and `project`. `read(tag)` may give the value of the whole tag in place of the state.
 */
export function followWrite(plc, receipt, { name, label = name, read = (tag) => plc.state.values[tag.name] }, tell) {
  const tag = receipt.values.length && find(plc.project.tags, name, (each) => each.name);
  const timer = setInterval(look, LOOK_MS);
  let [isOver, isWaiting] = [false, false];
  look();

  async function look() {
    const { connected, mode, paused, scan, forcing } = plc.state;
    if (connected && mode !== "RUN" && !isWaiting) {
      stop(); // the value is now a safe one, and says nothing of the write
    } else if (connected && scan >= receipt.seen_by) {
      clearInterval(timer);
      const value = await Promise.resolve(tag ? read(tag) : undefined).catch(() => undefined);
      end(value === undefined ? "" : overwritten(receipt, value, tag, label, forcing), "overwritten");
    } else if (!connected) {
      end(isWaiting && "The connection was lost. Check whether this took effect", "lost");
    } else if (mode !== "RUN") {
      end(scan < receipt.scan && `Not written. The controller went to ${mode} before its next step`, "lost");
    } else if (isWaiting !== (paused && scan < receipt.scan)) {
      isWaiting = !isWaiting;
      tell(isWaiting ? WAITING : "", "waiting");
    }
  }

  function end(text, kind) {
    if (!isOver && (text || isWaiting)) tell(text || "", kind);
    stop();
  }

  function stop() {
    isOver = true;
    clearInterval(timer);
  }
  return stop;
}

function overwritten({ start, values }, value, tag, label, isForcing) {
  const now = [value].flat().slice(start, start + values.length);
  if (now.every((each, at) => each === values[at])) return "";
  const [shown] = values.length > 1 ? [now] : now;
  const word = labelOf(tag, shown) ?? (typeof shown === "boolean" ? (shown ? "on" : "off") : editableText(shown, tag.type));
  const text = word.length > LONGEST_QUOTED ? `${word.slice(0, LONGEST_QUOTED)}…` : word || "empty";
  // A program that only ever resets a variable does so to show that it has acted on it.
  const isReset = !tag.computed && !isForcing && now.every((each) => !each);
  const cause = isReset ? "The logic took this and reset it" : `The logic${isForcing ? " or a force" : ""} overwrote this at once`;
  return `${cause}. ${subject(label)} is ${text}`;
}

/** Shows all that in a note. While the write waits, the control is marked too, since a note is easily dismissed. */
export function noteWrite(note, control, plc, receipt, options) {
  const mark = (isWaiting) => {
    control.toggleAttribute("data-waiting", isWaiting);
    if (isWaiting) control.setAttribute("title", WAITING);
    else if (control.getAttribute("title") === WAITING) control.removeAttribute("title");
  };
  const stop = followWrite(plc, receipt, options, (text, kind) => {
    mark(text === WAITING);
    if (text) note.show(text === WAITING ? () => control.hasAttribute("data-waiting") && text : text, kind);
  });
  return () => (stop(), mark(false));
}
