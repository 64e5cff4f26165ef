// A message that floats beside a control. It takes no room, so nothing moves when it appears.
// A tap on it only dismisses it. It also goes when another control is used, or when a dialog opens.

import { boxAt, boxesOf, contains, overlap } from "./boxes.js";
import { element, setText, useStyles } from "./dom.js";
import { holdBriefly } from "./taps.js";

const CONTROLS = "button, a[href], input, select, textarea, [role=button], [role=switch], [role=link]";
const PASSING_KEYS = ["Tab", "Shift", "Control", "Alt", "Meta"];
const LINGER_MS = 8000;
const GAP = 6;
const shown = new Set();
let made = 0;
let lastUsed = null;
let isMouseGoingDown = false;

export function dismissNotes() {
  for (const note of shown) note.hide();
}

function onUse({ target, key }) {
  if (PASSING_KEYS.includes(key) || target.closest?.(".plc-note")) return;
  lastUsed = target.closest?.(CONTROLS) ?? null;
  for (const note of shown) if (!note.belongsTo(target)) note.hide();
}

function onMouseDown() {
  isMouseGoingDown = true;
  setTimeout(() => (isMouseGoingDown = false));
}

for (const type of ["pointerdown", "keydown"]) addEventListener(type, onUse, true);
addEventListener("click", (event) => event.detail || onUse(event), true); // as a screen reader makes it
addEventListener("mousedown", onMouseDown, true);

/** The text of a note on what a paused controller has yet to take. It ends with the next scan. */
export function untilNextStep(plc) {
  const { scan } = plc.state;
  return () => plc.state.paused && plc.state.scan === scan && "The controller is paused. It takes this at its next step";
}

export class Note {
  #node = element("span", {
    id: `plc-note-${++made}`,
    class: "plc-note",
    popover: "manual",
    onmousedown: (event) => event.preventDefault(), // a field keeps its focus, and so its draft
    onclick: (event) => this.#takeTap(event),
  });
  #control;
  #above;
  #text;
  #cause = null; // the control whose use brought it up
  #placedFor = "";
  #frame = null;
  #until = 0;

  /** It goes below the control, or to a side where it covers no other control. With `above`, it goes there if it fits. */
  constructor(control, { above = false } = {}) {
    useStyles("/hmi/entry.css");
    [this.#control, this.#above] = [control, above];
  }

  /**
   * A `refusal` interrupts a screen reader. The note stays while the control has the focus, and a little longer.
   * One of the kind `waiting` stays until it is dismissed or its text ends.
   * For what may cease to be true, `text` is a function, and the note goes once that gives nothing.
   */
  show(text, kind = "refusal") {
    this.hide();
    const [node, control] = [this.#node, this.#control];
    [this.#text, this.#cause, this.#placedFor] = [typeof text === "function" ? text : () => text, lastUsed, ""];
    node.dataset.kind = kind;
    node.setAttribute("role", kind === "refusal" ? "alert" : "status");
    node.textContent = this.#text() || "";
    // Inside a label it would become part of the control's name, and inside a picture it would be scaled.
    let neighbour = control.closest("label") ?? control;
    while (neighbour.parentElement?.closest("svg")) neighbour = neighbour.parentElement.closest("svg");
    neighbour.after(node);
    if (!node.isConnected) return;
    node.showPopover?.();
    shown.add(this);
    if (isMouseGoingDown) this.#letClickFinish();
    control.setAttribute("aria-describedby", `${control.getAttribute("aria-describedby") ?? ""} ${node.id}`.trim());
    this.#until = performance.now() + LINGER_MS;
    this.#follow();
  }

  /** Shows what `why()` gives now, for as long as it gives the same. */
  showReason(why) {
    const reason = why();
    this.show(() => why() === reason && reason);
  }

  /** The kind of what is shown, or null. */
  get kind() {
    return this.#node.isConnected ? this.#node.dataset.kind : null;
  }

  /** The second half of a double tap must not take away what the first brought up. */
  belongsTo(target) {
    return target instanceof Node && (this.#control.contains(target) || Boolean(this.#cause?.contains(target)));
  }

  hide() {
    cancelAnimationFrame(this.#frame);
    shown.delete(this);
    this.#node.remove();
    const others = this.#control.getAttribute("aria-describedby")?.replace(new RegExp(` ?${this.#node.id}\\b`), "");
    if (others) this.#control.setAttribute("aria-describedby", others);
    else this.#control.removeAttribute("aria-describedby");
  }

  #takeTap(event) {
    event.stopPropagation();
    this.hide();
    for (const control of document.querySelectorAll(CONTROLS)) holdBriefly(control); // against a second tap
  }

  // Leaving a field for a button may bring up a note over that button, which is then half pressed.
  #letClickFinish() {
    const { style } = this.#node;
    style.pointerEvents = "none";
    addEventListener("mouseup", () => setTimeout(() => (style.pointerEvents = "")), { capture: true, once: true });
  }

  #follow() {
    const [control, text] = [this.#control, this.#text()];
    if (document.activeElement === control || this.kind === "waiting") this.#until = performance.now() + LINGER_MS;
    const isBehindDialog = [...document.querySelectorAll("dialog:modal")].at(-1)?.contains(control) === false;
    if (!text || isBehindDialog || performance.now() > this.#until || !control.getClientRects().length) {
      return this.hide();
    }
    setText(this.#node, text);
    this.#place();
    this.#frame = requestAnimationFrame(() => this.#follow());
  }

  #place() {
    const [node, beside] = [this.#node, this.#control.getBoundingClientRect()];
    const size = { width: node.offsetWidth, height: node.offsetHeight };
    const floor = visualViewport.offsetTop + visualViewport.height; // a phone's keyboard covers the rest
    const room = { left: 0, top: 0, right: document.documentElement.clientWidth, bottom: floor };
    if (this.#placedFor === (this.#placedFor = JSON.stringify([beside, size, room]))) return;

    const x = Math.max(GAP, Math.min((beside.left + beside.right - size.width) / 2, room.right - size.width - GAP));
    const y = (beside.top + beside.bottom - size.height) / 2;
    const [below, above] = [beside.bottom + GAP, beside.top - GAP - size.height].map((top) => boxAt(x, top, size));
    const sides = [beside.left - GAP - size.width, beside.right + GAP].map((left) => boxAt(left, y, size));
    const places = [...(this.#above ? [above, below] : [below, above]), ...sides];
    const fitting = places.filter((place) => contains(room, place));
    const controls = boxesOf((node.closest("dialog, [role=dialog]") ?? document).querySelectorAll(CONTROLS));
    const isClear = (each) => this.#above || !controls.some((box) => overlap(each, box));
    const place = fitting.find(isClear) ?? fitting[0] ?? places[0];
    Object.assign(node.style, { left: `${place.left}px`, top: `${place.top}px` });
    for (const other of shown) if (other !== this && overlap(place, other.#node.getBoundingClientRect())) other.hide();
  }
}
