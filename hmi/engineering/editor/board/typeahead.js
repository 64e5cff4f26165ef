// Keys that are pressed while an edit is on its way wait for it, so that they act on what the edit makes.

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

const waiting = [];
let jobs = 0;
let region = null;

export function holdKeysIn(node) {
  region = node;
  node.addEventListener("pointerdown", () => (waiting.length = 0), true);
}

export async function busy(promise) {
  region.ariaBusy = String(++jobs > 0);
  try {
    return await promise;
  } finally {
    setTimeout(release); // whoever awaits the result goes first
  }
}

// The keys that follow a refused edit were meant for its result.
export function dropHeldKeys() {
  waiting.length = 0;
}

export function holdsKey(event) {
  const isBrowsers =
    /^F(5|1\d)$/.test(event.key) || MODIFIERS.includes(event.key) || (event.key === "Tab" && !waiting.length);
  if (!jobs || !event.isTrusted || isBrowsers || event.target.id !== "board-surface") return false;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) waiting.push(event);
  return true;
}

function release() {
  jobs--;
  while (!jobs && waiting.length) {
    if (region.contains(document.activeElement)) replay(waiting.shift());
    else dropHeldKeys();
  }
  region.ariaBusy = String(jobs > 0);
}

function replay(event) {
  const target = document.activeElement;
  if (event.key === "Tab") return tabFrom(target, event.shiftKey ? -1 : 1);
  const isPlain = target.dispatchEvent(new KeyboardEvent("keydown", event)) && !event.ctrlKey && !event.metaKey;
  if (!isPlain) return;
  if (target.matches("button, summary")) ["Enter", " "].includes(event.key) && target.click();
  else if (event.key.length === 1) document.execCommand("insertText", false, event.key);
  else if (event.key === "Backspace") document.execCommand("delete");
}

function tabFrom(node, by) {
  const isStop = (each) => each.tabIndex >= 0 && !each.disabled && each.checkVisibility();
  const stops = [...region.querySelectorAll("input, button, summary, [tabindex]")].filter(isStop);
  const next = stops[stops.indexOf(node) + by];
  next?.focus();
  next?.select?.();
}
