// Keeps a second tap, click or Enter from acting on a button that the first one brought up.
//
// After each tap or key, the buttons are watched for a while. One that appears, is enabled, moves or gets other words
// is held for a moment, but only against the same key or a tap in the same place. Whoever aims elsewhere never waits.
// The moment is counted from the latest such press, even one that did nothing, so drumming on a key presses once.
// Buttons that only lead somewhere need no guard, and go inside an element with `data-unguarded`.
// Watching costs time in every frame, so a part that ignores second clicks by itself has `data-own-guard`.

import { useStyles } from "./dom.js";

const CONTROLS = "button, summary, a[href], [role=button], [role=switch], [type=checkbox], [type=radio]";
export const DOUBLE_MS = 500; // the usual limit of a double click
const NOTICE_MS = 250; // nobody answers faster than this to what they see
const DELIBERATE_MS = 750; // after such a pause, a press acts on whatever is there
const WATCH_MS = 2500;
const FINGER_PX = 24;
const MOVED_PX = 8;

let first = null; // the last tap or key that acted: `{time, key}` or `{time, x, y}`
let latest = 0; // the time of that press, or of its latest repetition
let looks = new Map(); // each usable control's place and words
const changedAt = new Map();
const marked = new Set();
let observer = null;
let frame = null;

/** Guards every button of the page from now on. A second call changes nothing. */
export function guardTaps() {
  if (observer) return;
  useStyles("/hmi/taps.css");
  observer = new MutationObserver(onMutations);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
  addEventListener("pointerup", onPointerUp, true);
}

/** For a page's own shortcuts: whether this `keydown` may press `control`, which is null if it is disabled. */
export function keyMayPress(event, control) {
  return !event.repeat && admit(control, { time: event.timeStamp, key: event.key.toLowerCase(), control });
}

/** Holds a control as if it had just appeared, for a page that moves the focus to it. */
export function holdBriefly(control) {
  if (!first || control.closest("[data-unguarded]")) return;
  changedAt.set(control, performance.now());
  queueMicrotask(() => showHold(control)); // by then it has the focus
}

function isHeld(control, time) {
  if (!changedAt.has(control)) return false;
  const noticed = Math.min(changedAt.get(control) + NOTICE_MS, latest + DELIBERATE_MS);
  return time < Math.max(latest + DOUBLE_MS, noticed);
}

const tapOf = (event) => ({ time: event.timeStamp, x: event.clientX, y: event.clientY });

const guardsItself = ({ target }) => target.closest?.("[data-own-guard]");

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event) {
  if (event.detail === 0) return; // made by a key, which has been judged, or by a script
  if (guardsItself(event)) return forget();
  if (!admit(event.target.closest?.(CONTROLS), tapOf(event))) swallow(event);
}

// A disabled button makes no click, but whoever keeps tapping it is about to tap what comes next.
function onPointerUp(event) {
  if (event.target.closest?.("button:disabled")) admit(null, tapOf(event));
}

function onKey(event) {
  const control = event.target.closest?.(CONTROLS);
  if (event.key === "Tab" || guardsItself(event)) return forget();
  const isSpace = event.key === " " && (control || (first?.key === " " && event.target === document.body));
  if (event.key !== "Enter" && !isSpace) return;
  if (!keyMayPress(event, control) && control) swallow(event);
}

function admit(control, tap) {
  if (first) look();
  const isSecond = first && (tap.key ? tap.key === first.key : isUnderFinger(control));
  if (isSecond && isHeld(control, tap.time)) {
    latest = tap.time; // a third tap is no wiser
    look();
    return false;
  }
  // A press on nothing or on a disabled button, while the first one's effect is awaited, does not end the guard.
  if (!control && first && tap.time < latest + DOUBLE_MS && !tap.key === !first.key) {
    if (tap.key ? tap.key === first.key : Math.hypot(tap.x - first.x, tap.y - first.y) <= FINGER_PX) latest = tap.time;
    return true;
  }
  forget();
  [first, latest, looks] = [tap, tap.time, usableControls()];
  const attributeFilter = ["disabled", "aria-disabled", "hidden", "open"];
  observer?.observe(document.body, { subtree: true, attributeFilter });
  frame = requestAnimationFrame(watch);
  return true;
}

function isUnderFinger(control) {
  const box = looks.get(control)?.box;
  if (!box || first.key) return false;
  const outside = Math.max(box.left - first.x, first.x - box.right, box.top - first.y, first.y - box.bottom);
  return outside <= FINGER_PX;
}

function usableControls() {
  const [found, scrolls] = [new Map(), new Map()];
  const front = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document;
  for (const control of front.querySelectorAll(CONTROLS)) {
    if (control.closest("[data-unguarded]")) continue;
    const isOff = control.matches(":disabled") || (control.ariaDisabled === "true" && !marked.has(control));
    const box = !isOff && control.getBoundingClientRect();
    if (!box?.width) continue;
    const scroll = scrollOf(control.parentElement, scrolls);
    const unscrolled = { x: box.x + scroll.x, y: box.y + scroll.y };
    found.set(control, { box, unscrolled, words: control.textContent + control.ariaPressed });
  }
  return found;
}

function scrollOf(node, known) {
  if (!node) return { x: 0, y: 0 };
  if (!known.has(node)) {
    const outer = scrollOf(node.parentElement, known);
    known.set(node, { x: outer.x + node.scrollLeft, y: outer.y + node.scrollTop });
  }
  return known.get(node);
}

const isApart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) > MOVED_PX;

function look() {
  const before = looks;
  looks = usableControls();
  for (const [control, now] of looks) {
    const was = before.get(control);
    // Whoever scrolls a button under the finger means to.
    const hasMoved = was && !first.key && isApart(now.box, was.box) && isApart(now.unscrolled, was.unscrolled);
    if (!was || hasMoved || was.words !== now.words) holdBriefly(control);
  }
  for (const control of changedAt.keys()) showHold(control);
}

/** Whether the first press, made again, would go to this control. */
function isNextInLine(control) {
  if (!first.key) return isUnderFinger(control);
  if (["enter", " "].includes(first.key)) return control === document.activeElement;
  return control === first.control || control.ariaKeyShortcuts?.toLowerCase() === first.key;
}

function showHold(control) {
  mark(control, isHeld(control, performance.now()) && isNextInLine(control));
}

/** Shows, and tells assistive technology, that a button does not take a press just now. */
function mark(control, isOn) {
  if (control.matches("button")) control.classList.toggle("plc-held", isOn);
  if (isOn === marked.has(control) || (isOn && !control.matches("button:not([aria-disabled])"))) return;
  disown(observer?.takeRecords() ?? []);
  if (isOn) marked.add(control);
  else if (!marked.delete(control)) return;
  control.ariaDisabled = isOn ? "true" : null;
  observer?.takeRecords();
}

/** Where the page has set `aria-disabled` itself, the attribute is no longer ours to remove. */
function disown(records) {
  for (const { target, attributeName } of records) if (attributeName === "aria-disabled") marked.delete(target);
}

// A button may be disabled and enabled again between two frames.
function onMutations(records) {
  disown(records);
  if (first) look();
}

function watch() {
  look();
  if (performance.now() > latest + WATCH_MS) forget();
  else frame = requestAnimationFrame(watch);
}

function forget() {
  for (const control of changedAt.keys()) mark(control, false);
  cancelAnimationFrame(frame);
  observer?.disconnect();
  changedAt.clear();
  first = null;
}
