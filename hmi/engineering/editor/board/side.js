// The pane beside the board, with the form of whatever is selected, and its problems.

import { element } from "../../../dom.js";
import { boxForm, shapeOf } from "./box_form.js";
import { focusBoard } from "./canvas.js";
import { button } from "./fields.js";
import { board, boxAt, cursorPin, on, pinAt, select, selectedBoxes } from "./model.js";
import { overview, severalForm } from "./overview.js";
import { pinForm } from "./pin_form.js";
import { problemText } from "./words.js";

const form = element("div", { id: "board-form" });
const problems = element("ul", { id: "board-problems", "aria-label": "Problems" });
const close = button("×", closeSide, { class: "close", "aria-label": "Close" });
export const side = element("aside", { id: "board-side", "aria-label": "Settings" }, close, form, problems);

let shown = { key: null, signature: "", parts: [] };

// In a small window the pane takes room from the board, and is there only while it is wanted.
export const openSide = (isOpen) => side.classList.toggle("open", isOpen);

function closeSide() {
  select([]);
  openSide(false);
  focusBoard();
}

export function focusField(name) {
  openSide(true);
  const field = form.querySelector(name ? `[data-field="${name}"]` : "input, button:enabled");
  field?.focus();
  field?.select?.();
}

// A form outlives its subject for as long as an edit of it is on its way, so it falls back on the last that it saw.
const latest = (last, find) => () => (last = find(last) ?? last);

function wanted() {
  const [boxes, pin] = [selectedBoxes(), cursorPin()];
  if (!board.sketch) return { shape: "nothing", build: () => [] };
  if (pin) {
    const build = () => pinForm(latest(pin, (last) => pinAt(last.box.key, last.id)));
    return { key: pin.box.key, shape: pin.id, build, subject: pin };
  }
  if (boxes.length !== 1) return { shape: Boolean(boxes.length), build: boxes.length ? severalForm : overview };
  const [box] = boxes;
  return {
    key: box.key,
    shape: shapeOf(box),
    build: () => boxForm(latest(box, (last) => boxAt(last.key))),
    subject: box,
  };
}

function show() {
  const { key, shape, build, subject } = wanted();
  const signature = JSON.stringify([board.diagram, shape]);
  const isSameBox = boxAt(shown.key)?.key === key && Boolean(shown.key) === Boolean(key);
  if (signature !== shown.signature || !isSameBox) {
    const focused = form.contains(document.activeElement) && document.activeElement;
    if (focused) focusBoard(); // which sends what was typed
    shown = { signature, parts: build().filter(Boolean) };
    form.replaceChildren(...shown.parts.map((part) => part.node));
    form.scrollTop = 0;
    if (isSameBox && focused?.dataset?.field) focusField(focused.dataset.field);
  }
  shown.key = key;
  for (const part of shown.parts) part.update?.();
  const own = subject?.problems ?? (key || board.selected.size ? [] : board.sketch?.problems.filter(isHomeless)) ?? [];
  const line = (problem) => element("li", { class: problem.is_error ? "problem" : "doc" }, problemText(problem));
  problems.replaceChildren(...own.map(line));
}

const isHomeless = (problem) => !problem.box && (problem.macro ?? board.sketch.macro) === board.sketch.macro;

side.addEventListener("keydown", (event) => event.key === "Escape" && focusBoard());
on("sketch selection palette problems", show);
