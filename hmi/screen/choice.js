// The binding `entry`, for a tag whose values all have labels.

import { element } from "../dom.js";
import { Note } from "../note.js";
import { obstacle, wordRefusal } from "../refusals.js";
import { noteWrite } from "../written.js";
import { evaluate } from "./expressions.js";

// A choice with the mouse or from the open list is written at once. The arrow keys only browse, until Enter.
export function makeChoice({ name, of, choices }, plc, { label, enabled, write }) {
  const other = element("option", { disabled: true, hidden: true });
  const options = choices.map(([value, text]) => element("option", { value }, text));
  const list = element("select", { "aria-label": label }, options, other);
  const note = new Note(list);
  let [isKeyDown, isHeld, stopFollowing] = [false, false];

  function show(state = plc.state) {
    list.disabled = Boolean(obstacle(state, name)) || !enabled(state);
    isHeld &&= !list.disabled;
    list.classList.toggle("plc-draft", isHeld);
    const value = String(evaluate(of, state));
    // Setting it anew would also move the highlight in an open list.
    if (isHeld || list.value === value) return;
    const known = options.find((option) => option.value === value);
    if (!known) other.value = other.textContent = value;
    (known ?? other).selected = true;
  }

  async function send() {
    isHeld = true;
    note.hide();
    await write(list.value).then(follow, (error) => note.show(wordRefusal(error, { label })));
    discard();
  }

  function follow() {
    stopFollowing?.();
    stopFollowing = noteWrite(note, list, plc, plc.receiptFor(name), { name, label });
  }

  function discard() {
    isHeld = false;
    show();
  }

  list.addEventListener("keydown", (event) => {
    if (event.key === "Escape") discard();
    if (event.key === "Enter" && isHeld) {
      event.preventDefault();
      return event.repeat || send();
    }
    isKeyDown = event.key !== "Enter";
    setTimeout(() => (isKeyDown = false));
  });
  // `input` comes before `change`, and before the next state could put the controller's value back.
  list.addEventListener("input", () => {
    if (!isKeyDown) return send();
    isHeld = true;
    show();
    note.show(() => isHeld && "Press Enter to write it", "hint");
  });
  list.addEventListener("blur", discard);
  return { list, show };
}
