// Moves the keyboard's place among boxes and pins.

import { overlaps } from "../../stage.js";
import { bringIntoSight, camera, focusBoard, least } from "./canvas.js";
import {
  allBoxes,
  blocksInOrder,
  board,
  cursorBox,
  cursorPin,
  pinsOf,
  readersOf,
  select,
  selectedBoxes,
  selectPin,
  sourceOf,
} from "./model.js";
import { announce } from "./voice.js";
import { describeBox, describePin } from "./words.js";

export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function goToBox(box, selection = [box]) {
  select(selection, box);
  focusBoard();
  bringIntoSight(box.place);
  announce(describeBox(box));
}

export function goToPin(pin) {
  selectPin(pin);
  focusBoard();
  bringIntoSight([pin.x - 10, pin.y - 10, 20, 20]);
  announce(describePin(pin));
}

function firstInSight() {
  const seen = allBoxes().filter((box) => overlaps(box.place, camera.view(0)));
  return least(seen.length ? seen : allBoxes(), ({ place: [x, y] }) => x + 2 * y);
}

// The nearest box in that direction, where one that is off to the side counts as further away.
function neighbour(from, [dx, dy]) {
  const middle = ({ place: [x, y, width, height] }) => [x + width / 2, y + height / 2];
  const gap = (box, axis) => {
    const apart = Math.abs(middle(box)[axis] - middle(from)[axis]);
    return Math.max(0, apart - (box.place[axis + 2] + from.place[axis + 2]) / 2);
  };
  const [along, across] = dx ? [0, 1] : [1, 0];
  const ahead = (box) => (middle(box)[along] - middle(from)[along]) * (dx || dy);
  const candidates = allBoxes().filter((box) => ahead(box) > 0 && gap(box, along) > 0);
  return least(candidates, (box) => ahead(box) + 3 * gap(box, across));
}

export function step(key, extendsSelection) {
  const [box, pin] = [cursorBox(), cursorPin()];
  if (pin) return stepAmongPins(pin, DIRECTIONS[key]);
  const next = box ? neighbour(box, DIRECTIONS[key]) : firstInSight();
  if (!next) return announce(box ? "No box lies that way" : "The board is empty");
  return goToBox(next, extendsSelection ? [...new Set([...selectedBoxes(), next])] : [next]);
}

// Outwards follows the wire, and inwards crosses the box.
function stepAmongPins(pin, [dx, dy]) {
  const pins = pinsOf(pin.box);
  if (dy) return goToPin(pins.at((pins.indexOf(pin) + dy) % pins.length));
  const isOutwards = pin.isInput === dx < 0;
  const facing = pin.isInput ? pin.box.outputs : pin.box.inputs;
  const next = isOutwards
    ? pin.isInput
      ? sourceOf(pin)
      : readersOf(pin)[0]
    : least(facing, ({ y }) => Math.abs(y - pin.y));
  return next ? goToPin(next) : announce(isOutwards ? "It has no wire" : "It has no pin on that side");
}

// Sources, then the blocks in the order in which they run, then outputs and alarms. It reaches every box.
function sequence() {
  const ofKinds = (isWanted) =>
    allBoxes().filter(({ kind }) => kind !== "block" && isWanted === ["output", "alarm"].includes(kind));
  return [...ofKinds(false), ...blocksInOrder(), ...ofKinds(true)];
}

// With `keeps`, the selection stays as it is, so that Space can add boxes that are not neighbours.
export function stepInOrder(by, keeps) {
  const boxes = sequence();
  const at = boxes.indexOf(cursorBox());
  const next = Math.abs(by) === Infinity || at < 0 ? boxes.at(by === Infinity || by === -1 ? -1 : 0) : boxes[at + by];
  if (next) goToBox(next, keeps ? selectedBoxes() : [next]);
  else announce("There is no further box");
}

export function stepToProblem() {
  const places = sequence().flatMap((box) => {
    const pins = pinsOf(box).filter((pin) => pin.problems.length);
    return pins.length ? pins : box.problems.length || box.errors_inside ? [box] : [];
  });
  const next = places[(places.indexOf(cursorPin() ?? cursorBox()) + 1) % places.length];
  if (!next) announce("This diagram has no problems");
  else (next.box ? goToPin : goToBox)(next);
}

export function stepOut() {
  if (cursorPin()) return goToBox(cursorBox());
  select([], board.selected.size ? cursorBox() : null);
  return announce("Nothing is selected");
}
