// What a press on the board means: a wire, a move, a rubber band, or a pan, which is left to the camera.

import { overlaps } from "../../stage.js";
import { boxUnder, camera, focusBoard, pinUnder, surface, toSheet, wireUnder } from "./canvas.js";
import { follow, isDragging } from "./dragging.js";
import { moveBy, openMacro } from "./edits.js";
import { allBoxes, board, boxAt, select, selectedBoxes, selectPin, toggle } from "./model.js";
import { hideTip, outline, ring, showDragged, showTip } from "./overlay.js";
import { focusField } from "./side.js";
import { wireGesture } from "./wiring.js";
import { pinName, problemText } from "./words.js";

const REACH = { touch: 24, other: 12 };
const LEAST_WIRING_SCALE = 0.4;

export const pointing = { selectsSeveral: false }; // stands in for Shift, where there is no keyboard

let pressedIn = []; // the diagrams of the last two presses

function under(event) {
  const point = toSheet(event);
  const reach = REACH[event.pointerType] ?? REACH.other;
  const pin = camera.scale < LEAST_WIRING_SCALE ? undefined : pinUnder(point, reach);
  return { point, pin, box: pin ? undefined : boxUnder(point) };
}

function press(event) {
  if (event.button || !event.isPrimary || !board.sketch) return;
  focusBoard();
  pressedIn = [pressedIn[1], board.diagram];
  const { point, pin, box } = under(event);
  const adds = event.shiftKey || event.ctrlKey || event.metaKey || pointing.selectsSeveral;
  const opens = box?.opens && event.target.closest(".opener");
  // A finger pans from a box too, unless the box is selected.
  const moves = box && (event.pointerType !== "touch" || board.selected.has(box.key));
  const wired = wireUnder(event.target);
  if (adds) follow(event, bandGesture(point, box ?? pin?.box));
  else if (opens) follow(event, { click: () => openMacro(box.opens) });
  else if (pin) follow(event, wireGesture(pin));
  else if (moves) follow(event, moveGesture(point, box));
  else return clickOrPan(event, () => (wired ? selectPin(wired) : select(box ? [box] : [])));
  event.stopImmediatePropagation();
}

function clickOrPan({ pointerId }, click) {
  const { sketch } = board;
  const release = (event) => event.pointerId === pointerId && !camera.hasDragged && sketch === board.sketch && click();
  addEventListener("pointerup", release, { once: true });
}

function moveGesture([x, y], { key }) {
  const shift = (event) => toSheet(event).map((at, axis) => at - [x, y][axis]);
  const choose = () => select([boxAt(key)].filter(Boolean));
  return {
    click: choose,
    start: () => board.selected.has(key) || choose(),
    move(event) {
      const [dx, dy] = shift(event);
      const ghost = ({ place: [left, top, width, height] }) => outline("ghost", [left + dx, top + dy, width, height]);
      showDragged(...selectedBoxes().map(ghost));
    },
    drop: (event) => board.selected.size && moveBy(selectedBoxes(), ...shift(event)),
  };
}

function bandGesture([x, y], pressed) {
  const bandTo = ([across, down]) => [Math.min(x, across), Math.min(y, down), Math.abs(across - x), Math.abs(down - y)];
  const caught = (band) => allBoxes().filter((box) => overlaps(box.place, band));
  return {
    click: () => pressed && boxAt(pressed.key) && toggle(boxAt(pressed.key)),
    move(event) {
      const band = bandTo(toSheet(event));
      showDragged(outline("band", band), ...caught(band).map((box) => outline("chosen", box.place, 2)));
    },
    drop: (event) => select([...new Set([...selectedBoxes(), ...caught(bandTo(toSheet(event)))])]),
  };
}

function hover(event) {
  if (isDragging() || event.pointerType === "touch" || !board.sketch) return;
  const { pin, box } = event.buttons ? {} : under(event);
  const problems = (pin ?? box)?.problems ?? [];
  surface.dataset.over = pin ? "pin" : box ? "box" : "";
  showDragged(...(pin ? [ring("aim", pin, 7)] : []));
  if (problems.length) showTip(event, problems.map(problemText).join("\n"), "unfit");
  else showTip(event, pin && [`${pinName(pin)}: ${pin.type || "any type"}`, pin.doc].filter(Boolean).join("\n"));
}

function doubleClick(event) {
  const { pin, box } = under(event);
  if (event.shiftKey || pointing.selectsSeveral || pressedIn[0] !== board.diagram) return;
  if (box?.opens) openMacro(box.opens);
  else if (box) focusField("name");
  else if (pin) focusField(pin.isInput && !pin.wire ? "constant" : "wire");
}

surface.addEventListener("pointerdown", press, true);
surface.addEventListener("pointermove", hover);
surface.addEventListener("pointerleave", () => isDragging() || (hideTip(), showDragged()));
surface.addEventListener("keydown", () => (hideTip(), showDragged()));
surface.addEventListener("dblclick", doubleClick);
