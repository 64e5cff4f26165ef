// Tells the user what happened: aloud for a screen reader, and in a notice when something is refused.

import { element } from "../../../dom.js";

const REFUSAL_MS = 12000;

export const announcer = element("div", { id: "board-voice", class: "unseen", role: "status" });
export const refusal = element("p", { id: "board-refusal", role: "alert", hidden: true, onclick: clearRefusal });
let timer = 0;

// A new node is read out even if its words are the same.
export const announce = (text) => announcer.replaceChildren(element("p", {}, text));

export function refuse(text) {
  [refusal.textContent, refusal.hidden] = [text, false];
  clearTimeout(timer);
  timer = setTimeout(clearRefusal, REFUSAL_MS);
}

export function clearRefusal() {
  refusal.hidden = true;
}
