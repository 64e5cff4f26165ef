// The diagram tab: which instance is open, the way back up, and what a click means.

import { element, setText } from "../dom.js";
import { Camera } from "./camera.js";
import { closeInspector, inspect } from "./inspector.js";
import { byId, fetchJson, on, toast } from "./live.js";
import { Stage } from "./stage.js";

const surface = byId("surface");
const stage = new Stage(surface.querySelector("svg"));
const camera = new Camera(surface, () => isShown && picture && stage.frame(camera));
const lastViews = new Map(); // by macro, so that coming back or taking another copy finds the same view
let picture = null;
let isShown = false;
let isStale = false;
let target = null; // the box to show once its diagram is open
let requests = 0;

export const address = (path = picture?.path ?? "") => `diagram/${encodeURIComponent(path)}`;
const go = (path) => (location.hash = address(path));

export async function showDiagram(shown, path) {
  isShown = shown;
  byId("trail").hidden = !shown;
  const request = ++requests;
  if (!shown) return stage.hide();
  if (picture?.path !== path || isStale) {
    setText(byId("note"), "Drawing…");
    try {
      const fetched = await fetchJson("diagram", { path });
      if (request !== requests) return;
      open(fetched);
    } catch (error) {
      setText(byId("note"), error.message);
      if (error.reason !== "unknown" || request !== requests) return;
      toast(error.message);
      return location.replace(`#${address("")}`);
    }
  }
  setText(byId("note"), picture.doc);
  stage.frame(camera);
  if (target?.path === path) await selectBox(target.index, true);
  target = null;
}

export function reveal(path, index) {
  target = { path, index };
  if (isShown && picture?.path === path) showDiagram(true, path);
  else go(path);
}

function open(next) {
  if (picture) lastViews.set(picture.name, [camera.x, camera.y, camera.scale]);
  [picture, isStale, stage.selection] = [next, false, {}];
  closeInspector();
  stage.load(picture);
  camera.open(picture);
  if (lastViews.has(picture.name)) camera.place(...lastViews.get(picture.name));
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
  const nodes = [link("Top", 0), ...parts, macro].map((part) => (part.nodeType ? part : element("span", {}, part)));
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

async function selectBox(index, moves) {
  const { path, opens, places } = picture;
  select({ box: index });
  const box = await fetchJson("box", { path, index }).catch((error) => toast(error.message));
  if (!box || picture.path !== path || stage.selection.box !== index) return;
  inspect(box, index in opens ? { Open: () => go(opens[index]) } : {});
  if (moves && places[index]) camera.centre(places[index]);
}

function selectSignal({ signal, source }) {
  select({ signal });
  const actions = source ? { "Go to source": () => selectBox(Number(source), true) } : {};
  inspect({ title: signal, signals: picture.signals[signal] }, actions);
}

surface.addEventListener("click", ({ target: node }) => {
  if (camera.hasDragged || !picture) return;
  const [box, net] = [node.closest("[data-box]")?.dataset.box, node.closest("[data-signal]")?.dataset];
  if (box in picture.opens) go(picture.opens[box]);
  else if (box) selectBox(Number(box), false);
  else if (net && Object.hasOwn(picture.signals, net.signal)) selectSignal(net);
  else deselect();
});
byId("zoom-in").addEventListener("click", () => camera.zoom(1.3));
byId("zoom-out").addEventListener("click", () => camera.zoom(1 / 1.3));
byId("fit").addEventListener("click", () => camera.fit());
on("state", () => stage.paint());
on("project", () => (isStale = true));
