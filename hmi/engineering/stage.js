// Keeps in the page only the pieces of a picture that are in sight, and paints their signals' values on them.

import { setText } from "../dom.js";
import { formatValue } from "../format.js";
import { live, look, watch } from "./live.js";

const MOST_PIECES = 700; // with more in sight nothing could be read, so the outline stands in
const WATCH_DELAY_MS = 60;

const group = (markup = "") => Object.assign(document.createElementNS("http://www.w3.org/2000/svg", "g"), { innerHTML: markup });
const meets = ([x, y, width, height], [left, top, across, down]) =>
  x <= left + across && left <= x + width && y <= top + down && top <= y + height;

export class Stage {
  selection = {}; // a `box` by its index, or a `signal` as the picture names it
  #picture = null;
  #pieces = [];
  #shown = new Set();
  #world = group();
  #outline = group();
  #watchTimer = 0;

  constructor(surface) {
    surface.append(this.#world);
  }

  load(picture) {
    const [wires, boxes] = [group(), group()];
    const pieces = (list, layer) => list.map(([bounds, markup]) => ({ bounds, markup, layer }));
    this.#picture = picture;
    this.#pieces = [...pieces(picture.wires, wires), ...pieces(picture.boxes, boxes)];
    this.#shown.clear();
    this.#outline = group();
    this.#world.replaceChildren(group(picture.panels), this.#outline, wires, boxes);
  }

  frame(camera) {
    this.#world.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
    const view = camera.view;
    const inSight = this.#pieces.filter((piece) => meets(piece.bounds, view));
    const isFar = inSight.length > MOST_PIECES;
    if (isFar !== this.#outline.hasChildNodes()) this.#outline.innerHTML = isFar ? this.#picture.outline : "";
    this.#show(new Set(isFar ? [] : inSight));
  }

  hide() {
    this.#show(new Set());
  }

  paint(pieces = this.#shown) {
    for (const piece of pieces) {
      piece.box?.classList.toggle("selected", piece.box.dataset.box === String(this.selection.box));
      for (const net of piece.nets) this.#paintNet(net);
    }
  }

  #show(pieces) {
    const added = [...pieces].filter((piece) => !this.#shown.has(piece));
    for (const piece of this.#shown) {
      if (pieces.has(piece)) continue;
      piece.node.remove();
      piece.node = piece.box = piece.nets = null;
    }
    for (const piece of added) this.#build(piece);
    this.#shown = pieces;
    this.paint(added);
    this.#watchTimer ||= setTimeout(() => {
      this.#watchTimer = 0;
      watch("diagram", [...this.#shown].flatMap((piece) => piece.nets.flatMap((net) => net.signals.map(({ name }) => name))));
    }, WATCH_DELAY_MS);
  }

  // The markup is the server's, which escapes whatever comes from the project.
  #build(piece) {
    piece.node = piece.layer.appendChild(group(piece.markup));
    piece.box = piece.node.querySelector("[data-box]");
    piece.nets = [...piece.node.querySelectorAll("[data-signal]")].map((node) => ({
      node,
      base: node.getAttribute("class"),
      slot: node.querySelector(".value"),
      signals: Object.hasOwn(this.#picture.signals, node.dataset.signal) ? this.#picture.signals[node.dataset.signal] : [],
    }));
  }

  #paintNet(net) {
    const looks = net.signals.map(({ name }) => look(name));
    const classes = Object.keys(looks[0] ?? {}).filter((key) => looks.some((each) => each[key]));
    if (net.node.dataset.signal === this.selection.signal) classes.push("selected");
    if (net.signals.length && !live.values.has(net.signals[0].name)) classes.push("unknown");
    const css = [net.base, ...classes].join(" ");
    if (css !== net.css) net.node.setAttribute("class", (net.css = css));
    if (net.slot) setText(net.slot, label(net.signals, Number(net.slot.dataset.room)) + (looks.some((each) => each.bad) ? "?" : ""));
  }
}

// A number is never cut short, since that would be another number.
function label(signals, room) {
  const values = signals.flatMap(({ name }) => live.values.get(name) ?? []);
  const text = formatValue(values.slice(0, room), signals[0]?.type, 4);
  if (text.length <= room || (values.length === 1 && typeof values[0] !== "string")) return text;
  const cut = values.length === 1 ? room - 1 : text.lastIndexOf(" ", room - 1);
  return `${text.slice(0, Math.max(0, cut))}…`;
}
