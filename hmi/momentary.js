// A button that keeps a Boolean input true while it is held. If the page or its connection goes, the server releases it.

import { element, useStyles } from "./dom.js";

const RENEW_MS = 400; // the server lets go after two seconds of silence
const KEYS = [" ", "Enter"];
const held = new Set(); // the function that releases each button that is down

/**
 * `ask(type, fields)` sends a message on the page's socket, and `onRefusal(error)` shows why a hold failed or ended.
 */
export function momentaryButton(name, ask, { label = "Momentary", onRefusal = () => {} } = {}) {
  const about = { title: `${name} is true while you hold this, and then false` };
  const button = element("button", { type: "button", class: "plc-momentary", "aria-pressed": "false", ...about }, label);
  useStyles("/hmi/momentary.css");
  let hold = null; // `{by, timer}`, where `by` is a pointer's id or a key

  function press(by) {
    if (hold || button.disabled) return;
    const own = (hold = { by });
    const send = (state) =>
      ask("hold", { name, state }).catch((error) => {
        if (hold === own) release();
        if (!own.hasFailed) onRefusal(error);
        own.hasFailed = true;
      });
    // A button that is disabled, hidden or removed under the finger gets no more events.
    own.timer = setInterval(() => (button.disabled || !button.getClientRects().length ? release() : send("held")), RENEW_MS);
    held.add(release);
    button.setAttribute("aria-pressed", "true");
    send("pressed");
  }

  function release() {
    if (!hold) return;
    clearInterval(hold.timer);
    hold = null;
    held.delete(release);
    button.setAttribute("aria-pressed", "false");
    ask("hold", { name, state: "released" }).catch(() => {});
  }

  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // A finger is captured by what it touches, and would never be seen to leave.
    if (button.hasPointerCapture(event.pointerId)) button.releasePointerCapture(event.pointerId);
    press(event.pointerId);
  });
  for (const type of ["pointerup", "pointerleave", "pointercancel"])
    button.addEventListener(type, (event) => hold?.by === event.pointerId && release());
  button.addEventListener("pointermove", (event) => hold?.by === event.pointerId && !(event.buttons & 1) && release());
  for (const type of ["keydown", "keyup"]) {
    button.addEventListener(type, (event) => {
      if (!KEYS.includes(event.key)) return type === "keydown" && ["Escape", "Meta"].includes(event.key) && release();
      event.preventDefault();
      if (type === "keyup" && hold?.by === event.key) release();
      else if (type === "keydown" && !event.repeat) press(event.key);
    });
  }
  button.addEventListener("blur", () => KEYS.includes(hold?.by) && release());
  button.addEventListener("contextmenu", (event) => event.preventDefault()); // a long touch opens it
  // A screen reader or a voice control sends only a click, which is then a tap.
  button.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && !hold && (press("click"), release()));
  return button;
}

const releaseAll = () => [...held].forEach((release) => release());
for (const type of ["blur", "pagehide"]) addEventListener(type, releaseAll);
document.addEventListener("visibilitychange", () => document.hidden && releaseAll());
