// The surface with the draft's picture, its camera, and what lies at a point of it.

import { element, shape } from "../../../dom.js";
import { Camera } from "../../camera.js";
import { overlaps, Stage } from "../../stage.js";
import { allBoxes, board, pinsOf, tell } from "./model.js";

const HALF_ROW = 9;
const STUB = 18; // of a pin with no wire, up to its constant
const CHARACTER = 6.65;
const LEAST_SHEET = { width: 640, height: 400 };
const LEAST_OPENING_SCALE = 0.8;
const ROOM = 48; // pixels that are kept around a box that is brought into sight

const svg = shape("svg", { class: "diagram", "aria-hidden": true });
export const surface = element(
  "div",
  {
    id: "board-surface",
    tabindex: 0,
    role: "application",
    "aria-label": "Drawing board. Arrows move among the boxes, A adds a block, and the question mark lists all keys.",
  },
  svg,
);
const stage = new Stage(svg, "board");
export const camera = new Camera(surface, frame);
const views = new Map(); // by diagram
let shown = null;

export const focusBoard = () => surface.focus({ preventScroll: true });

function frame() {
  if (!board.sketch || !surface.offsetParent) return;
  stage.frame(camera);
  tell("frame");
}

// The camera stays where it is, unless this is another diagram.
export function drawSketch() {
  svg.classList.toggle("unseen", !board.sketch);
  if (!board.sketch) return;
  const [{ picture }, { diagram }] = [board.sketch, board];
  const [width, height] = ["width", "height"].map((side) => Math.max(picture[side], LEAST_SHEET[side]));
  const sheet = { width, height, is_text: false, steps: [] };
  stage.update(picture);
  if (diagram === shown) camera.sheet = sheet;
  else {
    views.set(shown, [camera.x, camera.y, camera.scale]);
    shown = diagram;
    camera.open(sheet);
    const right = allBoxes().reduce((most, { place }) => Math.max(most, place[0] + place[2]), 0);
    const scale = Math.min(1, Math.max(LEAST_OPENING_SCALE, surface.clientWidth / (right + ROOM)));
    camera.place(...(views.get(diagram) ?? [0, 0, scale]));
  }
  frame();
}

export function toSheet({ clientX, clientY }) {
  const { left, top } = surface.getBoundingClientRect();
  return [(clientX - left - camera.x) / camera.scale, (clientY - top - camera.y) / camera.scale];
}

export const isOverBoard = ({ clientX, clientY }) => surface.contains(document.elementFromPoint(clientX, clientY));

export const least = (items, measure) =>
  items.reduce((best, item) => (best === undefined || measure(item) < measure(best) ? item : best), undefined);

// With the name that stands above it, unless it is one row high and has its name inside.
export function extentOf({ name, order, place }) {
  const [x, y, width, height] = place;
  const title = `${order ?? ""}.${name}`.slice(0, 34);
  return height <= 2 * HALF_ROW ? place : [x, y - 14, Math.max(width, title.length * CHARACTER), height + 14];
}

export function boxUnder(point, slack = 2) {
  const around = [point[0] - slack, point[1] - slack, 2 * slack, 2 * slack];
  return (
    allBoxes().find((box) => overlaps(box.place, around)) ?? allBoxes().find((box) => overlaps(extentOf(box), around))
  );
}

// `reach` is in pixels of the screen. It counts less inside a box, which must leave room to take hold of the box.
export function pinUnder([x, y], reach, pins = allBoxes().flatMap(pinsOf)) {
  const outwards = reach / camera.scale;
  const isNear = (pin) => {
    const outside = pin.isInput ? pin.x - x : x - pin.x;
    const stub = !pin.source ? STUB + Math.min(20, pin.text?.length ?? 0) * CHARACTER : 0;
    const isLevel = Math.abs(y - pin.y) <= Math.max(HALF_ROW, outwards / 2);
    return isLevel && outside >= -8 && outside <= Math.max(outwards, stub);
  };
  return least(pins.filter(isNear), (pin) => Math.hypot(pin.x - x, pin.y - y));
}

export function wireUnder(node) {
  const [box, input] = node.closest("[data-wire]")?.dataset.wire.split(":") ?? [];
  return allBoxes()[box]?.inputs[input];
}

// A short way is panned no further than it must be. After a long one, the place is in the middle.
export function bringIntoSight([x, y, width, height]) {
  const isFar = !overlaps([x, y, width, height], camera.view(3 * ROOM));
  const shift = (start, length, offset, room) => {
    const [from, to] = [start * camera.scale + offset, (start + length) * camera.scale + offset];
    if (isFar && to - from < room) return (room - from - to) / 2;
    if (from >= 0 && to <= room) return 0;
    return from < 0 ? Math.min(ROOM, room / 4) - from : Math.max(room - Math.min(ROOM, room / 4) - to, -from);
  };
  const { clientWidth, clientHeight } = surface;
  const [dx, dy] = [
    shift(x - 12, width + 24, camera.x, clientWidth),
    shift(y - 18, height + 24, camera.y, clientHeight),
  ];
  if (dx || dy) camera.pan(dx, dy);
}
