// What is drawn over the picture: the pins' handles, the selection, the keyboard's place, and whatever is dragged.

import { element, shape } from "../../../dom.js";
import { overlaps } from "../../stage.js";
import { camera, extentOf, surface } from "./canvas.js";
import { allBoxes, board, cursorBox, cursorPin, on, pinsOf, sourceOf } from "./model.js";

const LEAST_SCALE = 0.4; // below it, handles would hide the boxes
const RESERVE = 200;

const [marks, handles, dragged] = [shape("g"), shape("g"), shape("g")];
const world = shape("g", {}, marks, handles, dragged);
const tip = element("div", { id: "board-tip", hidden: true });
surface.append(shape("svg", { id: "board-overlay", "aria-hidden": true }, world), tip);

let lookOf = () => "";
let read = new Set(); // the output pins that have wires
let drawnFor = "";

export function outline(css, [x, y, width, height], margin = 0) {
  const size = { width: width + 2 * margin, height: height + 2 * margin };
  return shape("rect", { class: css, x: x - margin, y: y - margin, ...size, rx: 6 });
}

export const ring = (css, { x, y }, r) => shape("circle", { class: css, cx: x, cy: y, r });

// From an output at the first point to an input at the second.
export function curve(css, from, to) {
  const bend = Math.min(90, Math.max(30, Math.abs(to.x - from.x) / 2));
  const d = `M${from.x},${from.y}C${from.x + bend},${from.y} ${to.x - bend},${to.y} ${to.x},${to.y}`;
  return shape("path", { class: css, d });
}

export const showDragged = (...nodes) => dragged.replaceChildren(...nodes);

// `look` gives each pin a class, for as long as a wire is dragged.
export function lightPins(look = () => "") {
  lookOf = look;
  drawHandles();
}

export function showTip(event, text, mood = "") {
  tip.hidden = !text;
  if (!text) return;
  [tip.textContent, tip.className] = [text, mood];
  const room = surface.getBoundingClientRect();
  const [x, y] = [event.clientX - room.left, event.clientY - room.top];
  const isAbove = event.pointerType === "touch" || y + 22 + tip.offsetHeight > room.height; // clear of the finger
  const left = Math.max(4, Math.min(x + 14, room.width - tip.offsetWidth - 4));
  tip.style.translate = `${left}px ${Math.max(4, isAbove ? y - 30 - tip.offsetHeight : y + 22)}px`;
}

export const hideTip = () => showTip(null, "");

function drawHandles() {
  const sight = camera.view(RESERVE);
  const boxes = camera.scale < LEAST_SCALE ? [] : allBoxes().filter((box) => overlaps(box.place, sight));
  const handle = (pin) => {
    const hasRing = pin.isInput ? pin.inverted || !pin.text : !read.has(pin); // in the picture already
    const node = ring(`handle ${hasRing ? "hollow" : ""} ${lookOf(pin)}`, pin, lookOf(pin).match(/\bfit/) ? 5 : 2);
    node.dataset.pin = `${pin.box.key}/${pin.id}`;
    return node;
  };
  handles.replaceChildren(...boxes.flatMap(pinsOf).map(handle));
}

function drawMarks() {
  const [box, pin] = [cursorBox(), cursorPin()];
  const source = pin?.isInput && sourceOf(pin);
  const troubled = allBoxes().filter((each) => each.problems.some((problem) => problem.isLate && problem.is_error));
  marks.replaceChildren(
    ...troubled.map((each) => outline("troubled", each.place, 1)),
    ...[...board.selected].map((key) => outline(pin ? "holder" : "chosen", board.boxes.get(key).place, 2)),
    ...(source ? [ring("far-end", source, 7)] : []),
    ...(pin ? [ring("chosen cursor", pin, 8)] : box ? [outline("cursor", extentOf(box), 5)] : []),
  );
}

function follow() {
  world.setAttribute("transform", `translate(${Math.round(camera.x)} ${Math.round(camera.y)}) scale(${camera.scale})`);
  const place = [camera.x, camera.y, camera.size.width, camera.size.height].map((at) => Math.round(at / RESERVE));
  const view = [...place, camera.scale].join();
  if (view !== drawnFor) drawHandles();
  drawnFor = view;
}

on("frame", follow);
on("sketch", () => {
  read = new Set(allBoxes().flatMap((box) => box.inputs.map(sourceOf)));
  drawHandles();
});
on("sketch selection problems", drawMarks);
