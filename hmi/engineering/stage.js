// Keeps in the page only the pieces of a picture that are in sight, and paints their signals' values on them.

import { setText } from "../dom.js";
import { isNamed, valueText } from "../format.js";
import { isString } from "../strings.js";
import { live, look, watch } from "./live.js";
import { isSafe, markOutput, standsStill } from "./safe.js";

const LEAST_READABLE = 0.45; // a scale
const MOST_PIECES = 600; // with more in sight, and too small to read, the outline stands in
const WATCH_DELAY_MS = 60;
const SETTLE_MS = 150;
const RESERVE = 160; // pixels beyond the edge that are kept drawn

const group = (markup = "") =>
  Object.assign(document.createElementNS("http://www.w3.org/2000/svg", "g"), { innerHTML: markup });
export const overlaps = ([x, y, width, height], [left, top, across, down]) =>
  x <= left + across && left <= x + width && y <= top + down && top <= y + height;
const holds = ([x, y, width, height], [left, top, across, down]) =>
  x <= left && left + across <= x + width && y <= top && top + down <= y + height;

export class Stage {
  selection = {}; // a `box` by its index, a `line` by its number, or a `signal` as the picture names it
  #picture = null;
  #pieces = [];
  #shown = new Set();
  #world = group();
  #outline = group();
  #beacons = group();
  #watchTimer = 0;
  #settleTimer = 0;
  #scale = 1; // at which the pieces are drawn
  #drawn = null; // the part of the picture that they cover

  // `part` is the name under which it watches its signals.
  constructor(svg, part = "diagram") {
    [this.svg, this.part] = [svg, part];
    svg.append(this.#world);
  }

  load(picture) {
    const [wires, boxes] = [group(), group()];
    const pieces = (list, layer) => list.map(([bounds, markup]) => ({ bounds, markup, layer }));
    this.#picture = picture;
    this.#pieces = [...pieces(picture.wires, wires), ...pieces(picture.boxes, boxes)];
    this.#shown.clear();
    this.#drawn = null;
    this.#outline = group();
    this.#world.replaceChildren(group(picture.panels), this.#outline, wires, boxes, this.#beacons, group());
  }

  // As `load`, for a picture with no live values. The pieces that are the same stay in the page, which paints sooner.
  update(picture) {
    if (!this.#picture) return this.load(picture);
    const [panels, , wires, boxes] = this.#world.children;
    const shown = new Map([...this.#shown].map((piece) => [piece.markup, piece]));
    const pieces = (list, layer) => list.map(([bounds, markup]) => Object.assign(shown.get(markup) ?? { markup, layer }, { bounds }));
    if (picture.panels !== this.#picture.panels) panels.innerHTML = picture.panels;
    this.#picture = picture;
    this.#pieces = [...pieces(picture.wires, wires), ...pieces(picture.boxes, boxes)];
    this.#drawn = null;
    this.#outline.replaceChildren();
  }

  // While the camera moves, what is drawn is only shifted and stretched. Choosing the pieces anew waits for a pause.
  frame(camera) {
    const stretch = camera.scale / this.#scale;
    clearTimeout(this.#settleTimer);
    if (!this.#drawn || stretch < 0.5 || stretch > 2) this.#redraw(camera);
    else if (stretch !== 1) this.#settleTimer = setTimeout(() => this.#redraw(camera), SETTLE_MS);
    else if (!holds(this.#drawn, camera.view(0))) this.#redraw(camera);
    this.#position(camera);
  }

  #position({ x, y, scale }) {
    this.svg.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale / this.#scale})`;
  }

  #redraw(camera) {
    if (this.#scale !== camera.scale) this.#world.setAttribute("transform", `scale(${camera.scale})`);
    [this.#scale, this.#drawn] = [camera.scale, camera.view(RESERVE)];
    this.#position(camera);
    const inSight = this.#pieces.filter((piece) => overlaps(piece.bounds, this.#drawn));
    const isFar = inSight.length > MOST_PIECES && camera.scale < LEAST_READABLE;
    this.svg.classList.toggle("far", isFar);
    this.svg.classList.toggle("small", camera.scale < LEAST_READABLE);
    if (isFar !== this.#outline.hasChildNodes()) this.#outline.innerHTML = isFar ? this.#picture.outline : "";
    this.#show(new Set(isFar ? [] : inSight));
  }

  // Rings these places while the picture is too small to read.
  point(places) {
    const reach = 9 / this.#scale;
    const ring = ([x, y, width, height]) => `<circle class="beacon" cx="${x + width / 2}" cy="${y + height / 2}" r="${reach}"/>`;
    const markup = this.#scale < LEAST_READABLE ? places.map(ring).join("") : "";
    if (markup !== this.#beacons.markup) this.#beacons.innerHTML = this.#beacons.markup = markup;
  }

  hide() {
    clearTimeout(this.#settleTimer);
    this.#drawn = null;
    this.#show(new Set());
  }

  paint(pieces = this.#shown) {
    this.svg.classList.toggle("halted", standsStill(this.#picture?.path ?? ""));
    for (const piece of pieces) {
      piece.box?.classList.toggle("selected", piece.box.dataset.box === String(this.selection.box));
      piece.line?.classList.toggle("selected", piece.line.dataset.line === String(this.selection.line));
      for (const net of piece.nets) this.#paintNet(net);
      if (piece.output) this.#paintOutput(piece);
    }
  }

  // Its mark lies on top, since a number that is partly covered is another number.
  #paintOutput({ node, box, output }) {
    const [isMarked, top] = [markOutput(box, this.#picture.places[box.dataset.box], output), this.#world.lastChild];
    if (isMarked && node.parentNode !== top) top.append(node);
  }

  #show(pieces) {
    const added = [...pieces].filter((piece) => !this.#shown.has(piece));
    for (const piece of this.#shown) {
      if (pieces.has(piece)) continue;
      piece.node.remove();
      piece.node = piece.box = piece.line = piece.nets = piece.output = null;
    }
    for (const piece of added) this.#build(piece);
    this.#shown = pieces;
    this.paint(added);
    this.#watchTimer ||= setTimeout(() => {
      this.#watchTimer = 0;
      watch(
        this.part,
        [...this.#shown].flatMap((piece) => piece.nets.flatMap((net) => net.signals.map(({ name }) => name))),
      );
    }, WATCH_DELAY_MS);
  }

  // The markup is the server's, which escapes whatever comes from the project.
  #build(piece) {
    piece.node = piece.layer.appendChild(group(piece.markup));
    for (const wire of piece.node.querySelectorAll(".wire")) {
      wire.parentNode.appendChild(wire.cloneNode()).setAttribute("class", "reach"); // wide enough to click
    }
    piece.box = piece.node.querySelector("[data-box]");
    piece.line = piece.node.querySelector("[data-line]");
    piece.nets = [...piece.node.querySelectorAll("[data-signal]")].map((node) => ({
      node,
      base: node.getAttribute("class"),
      slot: node.querySelector(".value"),
      signals: Object.hasOwn(this.#picture.signals, node.dataset.signal)
        ? this.#picture.signals[node.dataset.signal]
        : [],
    }));
    const own = piece.box?.matches(".output, .coil") && piece.nets.find(({ node }) => piece.box.contains(node));
    piece.output = own ? own.signals[0] : null;
  }

  #paintNet(net) {
    const looks = net.signals.map(({ name }) => look(name));
    const classes = Object.keys(looks[0] ?? {}).filter((key) => looks.some((each) => each[key]));
    if (net.signals.some(isSafe)) classes.push("safe");
    if (net.node.dataset.signal === this.selection.signal) classes.push("selected");
    if (net.signals.length && !live.values.has(net.signals[0].name)) classes.push("unknown");
    const css = [net.base, ...classes].join(" ");
    if (css !== net.css) net.node.setAttribute("class", (net.css = css));
    if (net.slot)
      setText(
        net.slot,
        label(net.signals, Number(net.slot.dataset.room)) + (looks.some((each) => each.bad) ? "?" : ""),
      );
  }
}

// A number or an enumeration's name is never cut short, since that could be another one.
function label(signals, room) {
  const values = signals.flatMap(({ name }) => live.values.get(name) ?? []);
  if (!values.length) return "";
  const [first] = signals;
  const text = valueText(first, values.length === 1 && isNamed(first) ? values[0] : values.slice(0, room), 4);
  if (text.length <= room || (values.length === 1 && (isNamed(first) || !isString(first.type)))) return text;
  const cut = values.length === 1 ? room - 1 : text.lastIndexOf(" ", room - 1);
  return `${text.slice(0, Math.max(0, cut))}…`;
}
