// Where a new box goes when it was not dragged: in sight, so that the camera can stay, and with room for its wires.

import { overlaps } from "../../stage.js";
import { camera, least } from "./canvas.js";
import { allBoxes, cursorBox, cursorPin } from "./model.js";

const GRID = 18;
const GAP = 90; // between a box and a new one beside it
const MOST_TRIES = 24; // on each axis
const SIZES = { block: [80, 74], alarm: [170, 74], command: [70, 74], tag: [90, 16] };

export function placeFor(kind) {
  const sight = camera.view(0);
  const [left, top] = [Math.max(0, sight[0]) + 30, Math.max(0, sight[1]) + 36];
  const [width, height] = SIZES[kind] ?? SIZES.tag;
  const [right, bottom] = [sight[0] + sight[2] - width - 20, sight[1] + sight[3] - height - 20];
  const wanted = wish(kind, sight, [left, top], right);
  const near = allBoxes().filter((box) => overlaps(box.place, camera.view(GAP)));
  const isFree = ([x, y]) =>
    !near.some((box) => overlaps(box.place, [x - GAP + 2, y - 34, width + 2 * GAP - 4, height + 68]));
  const places = steps(wanted[0], left, right).flatMap((x) => steps(wanted[1], top, bottom).map((y) => [x, y]));
  const best = least(places.filter(isFree), ([x, y]) => 2 * Math.abs(x - wanted[0]) + Math.abs(y - wanted[1]));
  return { near: (best ?? wanted).map(Math.round) }; // the server moves it on if a box or a wire is there
}

// Sources stand on the left, and anything else to the right of the selection.
function wish(kind, sight, [left, top], right) {
  const [box, pin] = [cursorBox(), cursorPin()];
  if (["input", "command", "parameter"].includes(kind)) return [left, top];
  if (!box || !overlaps(box.place, sight)) return [kind === "block" ? left + sight[2] / 4 : right, top];
  const [x, y, width] = box.place;
  return [x + width + GAP, kind === "output" && pin ? pin.y - 8 : y];
}

// The lines of a grid through `through`, between two bounds.
function steps(through, from, to) {
  const step = GRID * Math.max(1, Math.ceil((to - from) / GRID / MOST_TRIES));
  const first = through - Math.floor((through - from) / step) * step;
  return Array.from({ length: Math.max(0, Math.floor((to - first) / step) + 1) }, (_, at) => first + at * step);
}

export function below(boxes) {
  const places = boxes.map((box) => box.place);
  return [Math.min(...places.map(([x]) => x)), Math.max(...places.map(([, y, , height]) => y + height)) + 40];
}
