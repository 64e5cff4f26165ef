// The diagram tab: which instance is open, the way back up, and what a click means.

import { element, setText } from "../dom.js";
import { Camera } from "./camera.js";
import { closeInspector, inspect, leaveInspector } from "./inspector.js";
import { byId, fetchJson, live, on, toast } from "./live.js";
import { Stage } from "./stage.js";
import { isIdle, paintSteps, showSteps } from "./steps.js";

const surface = byId("surface");
const stage = new Stage(surface.querySelector("svg"));
const camera = new Camera(surface, () => isShown && picture && frame());
const lastViews = new Map(); // by macro, so that coming back or taking another copy finds the same view
let picture = null;
let isShown = false;
let isStale = false;
let hasJumped = false; // to the program of another time
let target = null; // the box to show once its diagram is open
let requests = 0;
let seeksStep = false; // a chart has just been opened, and its active steps are not known yet
let followed = []; // the steps that were active at the last look

export const address = (path = picture?.path ?? "") => `diagram/${encodeURIComponent(path)}`;
const go = (path) => (location.hash = address(path));

export async function showDiagram(shown, path) {
  isShown = shown;
  byId("trail").hidden = !shown;
  const request = ++requests;
  if (!shown) {
    showSteps(null);
    return stage.hide();
  }
  if (picture?.path !== path || isStale) {
    setText(byId("note"), "Drawing…");
    try {
      const fetched = await fetchJson("diagram", { path });
      if (request !== requests) return;
      open(fetched);
    } catch (error) {
      setText(byId("note"), error.message);
      if (error.reason !== "unknown" || request !== requests || live.isSeeking) return;
      toast(error.message);
      return location.replace(`#${address("")}`);
    }
  }
  setText(byId("note"), picture.doc);
  showSteps(picture, chooseBox);
  frame();
  if (target?.path === path && (target.index === null || target.isQuiet)) mark(target);
  else if (target?.path === path) await selectBox(target.index, true, picture.steps.length > 0);
  target = null;
}

function frame() {
  stage.frame(camera);
  paintChart();
}

function paintChart() {
  if (!isShown || !picture) return;
  const active = paintSteps();
  stage.svg.classList.toggle("idle", isIdle(picture));
  const placeOf = (step) => picture.places[step.index];
  stage.point(active.map(placeOf));
  const entered = active.find((step) => !followed.includes(step));
  followed = active;
  if (seeksStep && active.length) {
    seeksStep = false;
    if (!active.some((step) => camera.shows(placeOf(step)))) camera.centre(placeOf(active[0]));
  }
  if (entered && byId("follow").checked && !camera.shows(placeOf(entered))) camera.centre(placeOf(entered));
}

// If `isQuiet`, the side panel stays as it is.
export function reveal(path, index, line = null, isQuiet = false) {
  target = { path, index, line, isQuiet };
  if (isShown && picture?.path === path) showDiagram(true, path);
  else go(path);
}

function open(next) {
  if (picture) lastViews.set(picture.name, [camera.x, camera.y, camera.scale]);
  // Whoever follows a signal through time keeps it in sight across an online change.
  if (!(hasJumped && isStale && picture?.path === next.path)) leaveInspector();
  [picture, isStale, stage.selection] = [next, false, {}];
  showSteps(picture, chooseBox);
  stage.load(picture);
  camera.open(picture);
  if (lastViews.has(picture.name)) camera.place(...lastViews.get(picture.name));
  seeksStep = !lastViews.has(picture.name) && target?.path !== picture.path;
  showTrail();
}

function showTrail() {
  const names = picture.trail.map(({ name, copy }) => (copy === null ? name : `${name}.${copy}`));
  const link = (text, depth) => element("a", { href: `#${address(names.slice(0, depth).join("."))}` }, text);
  const parts = picture.trail.flatMap(({ name, copy, each }, at) => {
    const pick = ({ target }) =>
      target.reportValidity() && go(names.with(at, `${name}.${Number(target.value)}`).join("."));
    const picker = {
      type: "number",
      min: 0,
      max: each - 1,
      value: copy,
      "aria-label": `Copy of ${name}`,
      onchange: pick,
    };
    return ["›", link(name, at + 1), ...(each === null ? [] : [element("input", picker), `of ${each}`])];
  });
  const hadFocus = byId("trail").contains(document.activeElement);
  const macro = picture.trail.length ? element("span", { class: "macro" }, picture.name) : "";
  const file = picture.file ? element("span", { class: "file" }, picture.file) : "";
  const nodes = [link("Top", 0), ...parts, macro, file].map((part) => (part.nodeType ? part : element("span", {}, part)));
  byId("trail").replaceChildren(...nodes);
  if (hadFocus) [...byId("trail").querySelectorAll("input")].at(-1)?.focus();
}

function select(selection) {
  stage.selection = selection;
  stage.paint();
}

function deselect() {
  select({});
  closeInspector();
}

const chooseBox = (index) => selectBox(index, true, true);

function openBox(index) {
  surface.focus();
  go(picture.opens[index]);
}

async function selectBox(index, moves, takesFocus = false) {
  const { path, opens, places } = picture;
  select({ box: index });
  const box = await fetchJson("box", { path, index }).catch((error) => toast(error.message));
  if (!box || picture.path !== path || stage.selection.box !== index) return;
  const open = index in opens ? [["Open", () => openBox(index)]] : [];
  inspect(box, [...open, ...box.near.map(({ index: other, label }) => [label, () => chooseBox(other)])]);
  if (takesFocus) byId("inspector").querySelector(".head button:not(.close)")?.focus();
  if (moves && places[index]) camera.centre(places[index]);
}

function mark({ index, line }) {
  select({ box: index, line });
  const place = picture.places[index] ?? picture.lines[line];
  if (place) camera.centre(place);
}

function selectSignal({ signal, source }) {
  select({ signal });
  const actions = source ? [["Go to source", () => selectBox(Number(source), true)]] : [];
  inspect({ title: signal, signals: picture.signals[signal] }, actions);
}

surface.addEventListener("click", ({ target: node }) => {
  if (camera.hasDragged || !picture) return;
  const [box, net] = [node.closest("[data-box]")?.dataset.box, node.closest("[data-signal]")?.dataset];
  const goal = node.closest("[data-goes]")?.dataset.goes.toLowerCase();
  const [, jumpsTo] = picture.goals.find(([name]) => name.toLowerCase() === goal) ?? [];
  // Of a transition one wants to see the values first, so only its arrow opens it.
  const opens = box in picture.opens && (!node.closest(".transition") || node.closest(".opener"));
  if (jumpsTo !== undefined) selectBox(jumpsTo, true);
  else if (opens) go(picture.opens[box]);
  else if (box) selectBox(Number(box), false);
  else if (net && Object.hasOwn(picture.signals, net.signal)) selectSignal(net);
  else deselect();
});
for (const name of ["pointerdown", "wheel", "keydown"]) addEventListener(name, () => (seeksStep = false), true);
byId("zoom-in").addEventListener("click", () => camera.zoom(1.3));
byId("zoom-out").addEventListener("click", () => camera.zoom(1 / 1.3));
byId("fit").addEventListener("click", () => camera.fit());
byId("follow").addEventListener("change", () => ((followed = []), paintChart()));
on("state", () => (stage.paint(), paintChart()));
on("project", ({ isJump }) => ([isStale, hasJumped] = [true, isJump]));
