// One alarm's row in the list.

import { element, setText } from "../dom.js";
import { haltOf } from "../halt.js";
import { obstacle } from "../refusals.js";
import { actionButton } from "./actions.js";
import { clockOf, dateOf, definitionOf, priorityMark, remarksText, stateText, titleOf, valueText } from "./words.js";

const JUST_MOVED = "The list had just moved, so nothing was done. Press again";

export const cell = (name, ...children) => element("div", { class: `plc-${name}`, role: "cell" }, ...children);

export function headings(...names) {
  const heading = (name) => element("div", { role: "columnheader" }, name);
  return element("div", { class: "plc-headings", role: "row" }, names.map(heading));
}

// The engineering view can go back to the scan of an alarm or an event. Elsewhere the time is plain text.
export function timeLink(plc, scan, ...children) {
  if (!plc.showScan) return children;
  function onclick({ currentTarget }) {
    currentTarget.closest("dialog")?.close();
    plc.showScan(scan());
  }
  return [element("button", { type: "button", class: "plc-time-link", title: "Go back to this scan", onclick }, children)];
}

// `list` has `plc`, `feedback`, `send(verb, alarms)` and `openDetails(alarm, options)`.
export function alarmRow(list) {
  const { plc, feedback } = list;
  const mark = priorityMark();
  const [clock, message, state] = [element("span"), element("span"), element("span")];
  const [date, name, remarks] = [element("small"), element("small"), element("small")];
  const value = cell("reading");
  let [alarm, isSettled] = [null, true];

  // The keyboard's focus moves with its row, so only a pointer can be misled.
  const unlessMoved = (verb) => (event) =>
    isSettled || !event.detail ? list.send(verb, [alarm]) : feedback.show(JUST_MOVED, true);
  const acknowledge = actionButton("Acknowledge", feedback, unlessMoved("acknowledge"));
  const unshelve = actionButton("Unshelve", feedback, unlessMoved("unshelve"));
  function opener(text, toShelve) {
    const onclick = ({ detail }) => list.openDetails(alarm, { toShelve, byPointer: detail > 0 });
    return element("button", { type: "button", onclick }, text);
  }
  const [shelve, details] = [opener("Shelve…", true), opener("Details", false)];
  shelve.className = "plc-wide-only";
  const node = element(
    "div",
    { class: "plc-row", role: "row" },
    cell("rank", mark.node),
    cell("when", timeLink(plc, () => alarm.scan, clock, " ", date)),
    cell("what", message, " ", name),
    cell("state", state, " ", remarks),
    value,
    cell("buttons", acknowledge.node, unshelve.node, shelve, details),
  );

  function describe() {
    const { active, acknowledged, shelved, quality } = alarm;
    Object.assign(node.dataset, { name: alarm.name, active: active && !shelved, acknowledged, quality });
    mark.show(alarm);
    setText(clock, clockOf(alarm.time));
    setText(date, dateOf(alarm.time));
    setText(message, (message.title = alarm.message));
    setText(name, [alarm.name, alarm.comment && `“${alarm.comment}”`].filter(Boolean).join(" · "));
    setText(state, stateText(alarm));
    setText(value, valueText(alarm, definitionOf(plc.project, alarm.name)?.unit));
    for (const button of [acknowledge.node, unshelve.node, shelve, details]) button.ariaDescription = titleOf(alarm);
    [acknowledge.node.hidden, unshelve.node.hidden] = [shelved, !shelved];
  }

  function show(newest, settled) {
    isSettled = settled;
    if (alarm !== newest) describe((alarm = newest));
    const why = obstacle(plc.state, alarm.name);
    const noAcknowledging = why || (alarm.acknowledged ? "This alarm needs no acknowledgement" : "");
    acknowledge.block(noAcknowledging, Boolean(noAcknowledging) || !settled);
    unshelve.block(why, Boolean(why) || !settled);
    const halt = plc.state.mode === "RUN" && haltOf(plc.state, alarm.name); // otherwise the whole list says so
    node.classList.toggle("plc-alarms-old", Boolean(halt));
    setText(remarks, (remarks.title = [halt && `Not checked in ${halt}`, remarksText(alarm)].filter(Boolean).join(" · ")));
  }
  return { node, show };
}
