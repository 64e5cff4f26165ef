// The board's keys, and the list that explains them. They rest while the focus is in a field.

import { element } from "../../../dom.js";
import { bringIntoSight, camera, focusBoard, surface } from "./canvas.js";
import { isDragging } from "./dragging.js";
import * as edits from "./edits.js";
import { button } from "./fields.js";
import { allBoxes, board, cursorBox, cursorPin, pinsOf, select, selectedBoxes, toggle } from "./model.js";
import { DIRECTIONS, goToBox, goToPin, step, stepInOrder, stepOut, stepToProblem } from "./navigation.js";
import { openPalette, palette } from "./palette.js";
import { focusField } from "./side.js";
import { goUp } from "./trail.js";
import { busy, holdsKey } from "./typeahead.js";
import { announce, clearRefusal, refuse } from "./voice.js";
import { describeBox } from "./words.js";

const GRID = 18;
const SIGNS = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };

const arrows = (prefix) => Object.keys(DIRECTIONS).map((key) => prefix + key);
const onBox = (action) => () => (cursorBox() ? action(cursorBox()) : refuse("Go to a box first, with the arrows."));
const onInput = (action) => () =>
  cursorPin()?.isInput ? action(cursorPin()) : refuse("Go to an input pin first. Enter leads from a box to its pins.");

// Each has the keys, how the list shows them, what they do, and the action, which is given the `keydown`.
const COMMANDS = {
  "Moving about": [
    [arrows(""), "Arrows", "Go to the next box. On a pin: to the next pin, or along the wire", ({ key }) => step(key)],
    [["PageDown", "PageUp"], "Page Down, Page Up", "Go through all boxes in the order of the run", inOrder],
    [["Home", "End"], "Home, End", "Go to the first or the last box", toAnEnd],
    [["Enter"], "Enter", "Go from a box to its pins. On a pin: wire it", enter],
    [["Escape"], "Escape", "Go back from a pin or a field, select nothing, or call off a drag", stepOut],
    [["F"], "F", "Find a box or a macro by its name", () => (select([]), focusField("find"))],
    [["P", "F8"], "P", "Go to the next problem", stepToProblem],
    [["O"], "O", "Open the selected macro", onBox(open)],
    [["U"], "U", "Go up out of a macro", goUp],
    [[], "+, −, 0", "Zoom in, zoom out, show all"],
    [arrows("Ctrl+Shift+"), "Ctrl+Shift+Arrows", "Pan", pan],
  ],
  Selecting: [
    [arrows("Shift+"), "Shift+Arrows", "Add the next box to the selection", ({ key }) => step(key, true)],
    [["Shift+PageDown", "Shift+PageUp"], "Shift+Page Down, Up", "Go through the boxes and keep the selection", inOrder],
    [["Space"], "Space", "Add this box to the selection, or take it out", onBox(addOrTakeOut)],
    [["Ctrl+A"], "Ctrl+A", "Select all", () => (select(allBoxes()), announce(`${board.selected.size} selected`))],
  ],
  Changing: [
    [["A", "Insert"], "A", "Add a block, an input, an output, a command, an alarm or a parameter", searchPalette],
    [["W"], "W", "Wire this pin, by choosing its other end from a list", enter],
    [["C"], "C", "Give this pin a constant", onInput(() => focusField("constant"))],
    [["N"], "N", "Invert this pin", onInput(edits.invert)],
    [["V"], "V", "Make this pin read the previous scan, or this one", onInput(edits.togglePrev)],
    [["B"], "B", "Run this pin's source before it, so that it needs no prev", onInput(edits.runSourceFirst)],
    [["R", "F2"], "R or F2", "Rename", rename],
    [["E"], "E", "Go to the settings, such as the address. Tab goes on to the next", () => focusField()],
    [["[", "]"], "[ and ]", "Run earlier, or later", (event) => edits.shiftOrder(nameOf(event) === "[" ? -1 : 1)],
    [arrows("Ctrl+"), "Ctrl+Arrows", "Move the selection", move],
    [["Delete", "Backspace"], "Delete", "Delete the selection. On a pin: unwire it", remove],
    [["M"], "M", "Make a macro of the selection", edits.makeMacro],
    [["Ctrl+C"], "Ctrl+C", "Copy", edits.copy],
    [["Ctrl+X"], "Ctrl+X", "Cut", edits.cut],
    [["Ctrl+V"], "Ctrl+V", "Paste", edits.paste],
    [["Ctrl+D"], "Ctrl+D", "Duplicate", edits.duplicate],
    [["Ctrl+Z"], "Ctrl+Z", "Undo", edits.undo],
    [["Ctrl+Y", "Ctrl+Shift+Z"], "Ctrl+Y", "Redo", edits.redo],
    [["L"], "L", "Load, after showing what will change", load],
    [["?", "H", "F1"], "? or H", "Show this list", showKeys],
  ],
};
const ACTIONS = new Map(
  Object.values(COMMANDS).flatMap((commands) => commands.flatMap(([keys, , , run]) => keys.map((key) => [key, run]))),
);

// A letter of another alphabet counts as the Latin one on the same key.
function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (key === "?" || (code === "Slash" && shiftKey)) return "?";
  const isForeign = /^[^\0-\x7f]$/.test(key);
  const own = isForeign ? (SIGNS[code] ?? code.replace(/^Key/, "")) : key === " " ? "Space" : key;
  if (own === "[" || own === "]") return ctrlKey && !altKey ? "" : own; // some layouts need AltGr for them
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"].filter(Boolean);
  return [...modifiers, own.length === 1 ? own.toUpperCase() : own].join("+");
}

function inOrder({ key, shiftKey }) {
  stepInOrder(key === "PageUp" ? -1 : 1, shiftKey);
}

function toAnEnd({ key }) {
  stepInOrder(key === "End" ? Infinity : -Infinity);
}

function pan({ key }) {
  camera.pan(...DIRECTIONS[key].map((by) => -80 * by));
}

function open(box) {
  if (box.opens) edits.openMacro(box.opens);
  else refuse(`${box.name} is not a macro.`);
}

function addOrTakeOut(box) {
  toggle(box);
  announce(describeBox(box));
}

// With no box in hand, the field is the open macro's name.
function rename() {
  if (cursorBox()) goToBox(cursorBox());
  focusField("name");
}

function enter() {
  const box = cursorBox();
  if (cursorPin()) focusField("wire");
  else if (!box) step("ArrowRight");
  else if (pinsOf(box).length) goToPin(pinsOf(box)[0]);
}

function load() {
  const control = document.getElementById("edit-load");
  if (control.disabled) announce("There is nothing to load, or it cannot be loaded now");
  else control.click();
}

function searchPalette() {
  openPalette(true);
  const input = palette.querySelector("input");
  input.focus();
  input.select();
}

async function move({ key }) {
  if (!board.selected.size) return;
  await busy(edits.moveBy(selectedBoxes(), ...DIRECTIONS[key].map((by) => by * GRID)));
  if (cursorBox()) bringIntoSight(cursorBox().place);
}

export function remove() {
  const pin = cursorPin();
  if (pin) return pin.isInput && pin.text ? edits.unwire(pin) : announce("This pin reads nothing");
  return board.selected.size ? edits.remove() : announce("Nothing is selected");
}

export function showKeys() {
  const line = ([, keys, text]) => [element("dt", {}, element("kbd", {}, keys)), element("dd", {}, text)];
  const part = ([title, commands]) =>
    element("section", {}, element("h2", {}, title), element("dl", {}, commands.flatMap(line)));
  const dialog = element(
    "dialog",
    { id: "board-keys", class: "card", "aria-label": "Keys of the drawing board" },
    button("×", () => dialog.close(), { class: "close", "aria-label": "Close" }),
    element("div", {}, Object.entries(COMMANDS).map(part)),
  );
  dialog.addEventListener("close", () => (dialog.remove(), focusBoard()));
  document.body.appendChild(dialog).showModal();
}

// On a button of the editor, only letters count. The board also takes the keys when nothing has the focus.
function onKey(event) {
  const { target } = event;
  if (!board.sketch || !event.key || !surface.offsetParent || isDragging() || holdsKey(event)) return;
  const name = nameOf(event);
  const isOnButton = target.matches("#edit :is(button, summary):not(dialog *)") && /^((Ctrl|Shift)\+)*.$/.test(name);
  const isCopyingText = name === "Ctrl+C" && target !== surface && !getSelection().isCollapsed;
  if (!(target === surface || target === document.body || isOnButton) || isCopyingText || !ACTIONS.has(name)) return;
  event.preventDefault();
  event.stopPropagation();
  focusBoard();
  clearRefusal();
  ACTIONS.get(name)(event);
}

addEventListener("keydown", onKey, true);
