// Why the controller did not take something, in an operator's words. The API's own texts are for programmers.

import { editableText } from "./format.js";
import { isNumeric, typeRange } from "./numbers.js";

const DATE_EXAMPLES = {
  DATE: "a date, such as 2026-03-29",
  TOD: "a time of day, such as 14:30:00",
  DT: "a date and time, such as 2026-03-29T14:30:00",
};
const NO_CONNECTION = "There is no connection to the controller";

/** A refusal that a page makes itself. Its message is shown as it is. */
export const objection = (message) => Object.assign(new Error(message), { reason: "objection" });

/** "Setpoint" and "the setpoint" both give "The setpoint". */
export function subject(label = "value") {
  const words = label.replace(/^the /i, "");
  return `The ${/^\p{Lu}\p{Ll}/u.test(words) ? words[0].toLowerCase() + words.slice(1) : words}`;
}

/** Such as "from 1 to 1000 rpm", or "" for a tag with no limits. */
export function rangeText({ min, max, type, unit }) {
  const [low, high] = [min, max].map((end) => editableText(end, type));
  const range = low && high ? `from ${low} to ${high}` : low ? `at least ${low}` : high && `at most ${high}`;
  return range && unit && isNumeric(type) ? `${range} ${unit}` : range;
}

/** Why nothing can be written just now, or "" if something can. In a system, `name` tells whose mode counts. */
export function obstacle({ connected, mode, canWrite, halted, isPast }, name = "") {
  const member = name.split(".")[0];
  if (!connected) return NO_CONNECTION;
  if (isPast) return "This is the past, which cannot be changed";
  if (!canWrite) return "You may only view. Sign in as an operator to make changes";
  if (mode !== "RUN") return `The controller is in ${mode}`;
  return halted?.has(member) ? `${member} is in ${halted.get(member)}` : "";
}

/**
 * A sentence for an error from `plc.write`, `plc.press` or `call`.
 * For a value, give its `tag` as `plc.project` describes it, and the `label` by which the operator knows it.
 */
export function wordRefusal({ reason, message }, { tag, label = tag?.name } = {}) {
  switch (reason) {
    case "range":
      return tag ? wordValue(message, tag, subject(label)) : wordLimits(message, label);
    case "read-only":
      return `${subject(label)} ${/comes from/.test(message) ? "comes from a device, and " : ""}cannot be changed here`;
    case "unauthorized":
      return "Sign in as an operator to make changes";
    case "forbidden":
      return "You are not allowed to do this";
    case "busy":
      return "The controller is busy. Try again";
    case "too-large":
      return `${subject(label)} is too long`;
    case "unknown":
      return label ? `${subject(label)} is not in the running program` : sentence(message);
    case "unreachable":
      return /may or may not/.test(message) ? "The connection was lost. Check whether this took effect" : NO_CONNECTION;
    case "state":
      if (/just changed/.test(message)) return "The program has just changed. Try again";
      return message.startsWith("the ") ? sentence(message) : message; // a member's name keeps its letter case
    default:
      return sentence(message);
  }
}

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function wordLimits(message, label) {
  const [, name, limits] = /is out of range: '(.*)' takes (.*)$/.exec(message) ?? [];
  if (!name) return sentence(message);
  return `${subject(label ?? name)} must be ${limits.startsWith("at ") ? limits : `from ${limits}`}`;
}

function wordValue(message, tag, it) {
  if (/takes a list/.test(message)) return `${it} can have at most ${tag.size} values`;
  const must = tag.size ? `Each value of t${it.slice(1)} must be` : `${it} must be`;
  const bytes = /holds up to (\d+) bytes/.exec(message)?.[1];
  if (bytes) return `${must} at most ${bytes} characters long. Those outside ASCII count as two or more`;
  const [low, high] = typeRange(tag.type);
  const range = rangeText(tag);
  if (/out of range|outside the range|too large|longer than|does not fit/.test(message)) {
    const whole = rangeText({ ...tag, min: tag.min ?? low, max: tag.max ?? high });
    return whole ? `${must} ${whole}` : `${it} is too large`;
  }
  if (tag.type === "BOOL") return `${must} 0 or 1`;
  if (tag.type === "TIME") return `${must} a time, such as 500ms, 2s or 1m30s`;
  if (tag.type in DATE_EXAMPLES) return `${must} ${DATE_EXAMPLES[tag.type]}`;
  const kind = low === null ? "a number" : "a whole number";
  return `${must} ${kind} ${range.startsWith("at ") ? "of " : ""}${range}`.trim();
}
