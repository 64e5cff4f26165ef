// The drawing board: puts its parts together, and keeps them in step with the draft.

import { element, setText, useStyles } from "../../dom.js";
import { byId } from "../live.js";
import { bringIntoSight, drawSketch, focusBoard, surface } from "./board/canvas.js";
import { isDragging } from "./board/dragging.js";
import "./board/keys.js";
import { takeLateProblems } from "./board/late_problems.js";
import { board, cursorBox, on, takeSketch, tell } from "./board/model.js";
import { goToBox } from "./board/navigation.js";
import { loadPalette, palette } from "./board/palette.js";
import { openSide, side } from "./board/side.js";
import { toolbar, zoom } from "./board/toolbar.js";
import { showTrail } from "./board/trail.js";
import { holdKeysIn } from "./board/typeahead.js";
import { announce, announcer, refusal } from "./board/voice.js";
import { draft } from "./draft.js";

const root = byId("board");
const lock = element("p", { id: "board-lock", role: "status" });
const beginning = element("div", { id: "board-beginning" });
const sheets = Promise.all(["board.css", "board/overlay.css", "board/forms.css", "sketch.css"].map(styles));
let [isShown, isStyled, isPaletteStale] = [false, false, true];
let drawn = null;
let sought = null; // the box to go to, once its diagram is open

function styles(name) {
  return useStyles(`/hmi/engineering/editor/${name}`);
}

export async function showBoard(shown) {
  const appears = shown && !isShown;
  isShown = shown;
  if (!appears) return;
  await sheets; // the camera measures the surface
  isStyled = true;
  redraw();
  if (isShown && document.activeElement.matches("[data-view=edit]")) focusBoard();
}

// A text that cannot be read leaves the last picture of the same diagram in view.
function redraw() {
  if (!isShown || !isStyled) return;
  const { sketch, member } = draft;
  drawn = sketch;
  const isDrawn = Boolean(sketch?.editable && sketch.drawn);
  const diagram = `${member}:${sketch?.macro}`.toLowerCase();
  const isElsewhere = board.diagram !== diagram;
  board.locked = (isDrawn ? sketch.read_only && `Read-only: ${sketch.read_only}` : sketch?.reason) || "";
  if (isDrawn || isElsewhere || !sketch?.editable) takeSketch(isDrawn ? sketch : null, diagram);
  root.classList.toggle("locked", Boolean(board.locked));
  root.classList.toggle("stale", !isDrawn);
  root.classList.toggle("blank", !board.sketch);
  setText(lock, board.locked);
  showTrail();
  showBeginning();
  drawSketch();
  tell("sketch");
  if (!isDrawn) return;
  if (isElsewhere) announce(`${sketch.macro || "Top"} is open. ${board.locked}`);
  loadPalette(isPaletteStale);
  isPaletteStale = false;
  takeLateProblems();
  seek();
}

function showBeginning() {
  beginning.hidden = !board.sketch || board.boxes.size > 0 || Boolean(board.locked);
  const steps = [
    "Click an input or a block in the palette, or drag it here.",
    "Drag from one pin to another to wire them.",
    board.sketch?.macro
      ? "Add an output, and go back up to use the macro."
      : "Add an output, and press Load to run it.",
  ];
  beginning.replaceChildren(
    element("b", {}, board.sketch?.macro ? "This macro is empty" : "This project is empty"),
    element("ol", {}, ...steps.map((step) => element("li", {}, step))),
    element("p", { class: "doc" }, "By keyboard, A adds a block, and ? lists all the keys."),
  );
}

function seek() {
  if (sought?.macro.toLowerCase() !== board.sketch?.macro.toLowerCase()) return;
  const box = board.boxes.get(sought?.key) ?? [...board.boxes.values()].find(({ line }) => line === sought?.line);
  sought = null;
  if (box) goToBox(box);
}

const middle = element("div", { id: "board-middle" }, surface, beginning, zoom, lock, refusal);
root.replaceChildren(toolbar, palette, middle, side, announcer);
holdKeysIn(root);

draft.on("change", ({ cause }) => {
  isPaletteStale ||= !["edit", "sketch"].includes(cause);
  if (draft.sketch !== drawn) redraw();
});
draft.on("travelled", ({ way }) => announce(way === "undo" ? "Undone" : "Redone"));
draft.on("problems", () => isShown && takeLateProblems());
draft.on("reveal", ({ macro, key, line }) => {
  if (draft.pane !== "diagram") return;
  sought = { macro: macro ?? draft.macro, key, line };
  if (sought.macro.toLowerCase() === draft.macro.toLowerCase()) seek();
  else draft.open(sought.macro);
});
on("selection", () => {
  if (isDragging()) return;
  const room = surface.clientHeight;
  openSide(board.selected.size === 1);
  if (surface.clientHeight < room && cursorBox()) bringIntoSight(cursorBox().place);
});
