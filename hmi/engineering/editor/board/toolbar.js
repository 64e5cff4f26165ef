// The commands above the board, and the zoom buttons on it.

import { element } from "../../../dom.js";
import { camera, focusBoard } from "./canvas.js";
import * as edits from "./edits.js";
import { actionRow, button } from "./fields.js";
import { remove, showKeys } from "./keys.js";
import { board, on, select, selectedBoxes } from "./model.js";
import { openPalette, palette } from "./palette.js";
import { pointing } from "./pointer.js";
import { openSide } from "./side.js";
import { trail } from "./trail.js";

const hasBlocks = () => selectedBoxes().some((box) => box.kind === "block");

// The board takes the focus back, so that its keys go on working.
const command = (text, title, run, more) => ({ text, title, run: () => (focusBoard(), run()), ...more });

const commands = actionRow([
  command("Select", "Select several boxes, as with Shift", toggleSelecting, {
    pressed: () => pointing.selectsSeveral,
    isHarmless: true,
  }),
  command("Copy", "Ctrl+C", edits.copy, { applies: hasBlocks, isHarmless: true }),
  command("Paste", "Ctrl+V", edits.paste),
  command("Delete", "Delete", remove, { applies: () => board.selected.size > 0 }),
  command("Make macro", "M", edits.makeMacro, { applies: hasBlocks }),
  command("Tidy", "Lay the whole diagram out anew", edits.tidy, { isHarmless: true }),
  command("Keys", "?", showKeys, { isHarmless: true }),
]);
commands.node.prepend(
  button("Enlarge", enlarge, { class: "cramped", "aria-pressed": "false" }),
  button("Add", () => (openSide(false), openPalette(!palette.matches(".open"))), { class: "narrow" }),
  button("List", () => (select([]), openPalette(false), openSide(true)), { class: "narrow" }),
);

// Over the view's header and tabs.
function enlarge({ target }) {
  target.ariaPressed = String(target.closest("#board").classList.toggle("enlarged"));
}

function toggleSelecting() {
  pointing.selectsSeveral = !pointing.selectsSeveral;
  commands.update();
}

export const toolbar = element("div", { id: "board-tools" }, trail, commands.node);

export const zoom = element(
  "div",
  { id: "board-zoom", role: "group", "aria-label": "Zoom the board" },
  element("button", { "aria-label": "Zoom out", onclick: () => camera.zoom(1 / 1.3) }, "−"),
  element("button", { "aria-label": "Zoom in", onclick: () => camera.zoom(1.3) }, "+"),
  element("button", { onclick: () => camera.fit() }, "Fit"),
);

on("sketch selection", commands.update);
