// The parts of a form. A part is `{node, update}`, and is updated in place, which keeps the focus and what is typed.

import { element, setText } from "../../../dom.js";
import { focusBoard } from "./canvas.js";
import { board } from "./model.js";
import { refuse } from "./voice.js";

const NUMBER = /^(\D*?)(-?\d+)((?:[.,]\d+)?\s*\D*)$/; // the first number of `7`, `50ms`, `1.5` or `coil 10`

const refused = new Map(); // what was typed and refused, by field, for when its form is opened again
let count = 0;

// The second click of a double click does nothing.
export const button = (text, run, more = {}) =>
  element("button", { type: "button", onclick: (event) => event.detail < 2 && run(event), ...more }, text);

export const heading = (text) => ({ node: element("h2", {}, text) });

export function words(css, read, tag = "p") {
  const node = element(tag, { class: css });
  return { node, update: () => setText(node, read() ?? "") };
}

// Each action has `text` and `run`, and may have the functions `applies` and `pressed`.
export function actionRow(actions) {
  const buttons = actions.map(({ text, run, title }) => button(text, run, { title }));
  const update = () =>
    actions.forEach(({ applies, pressed, isHarmless }, at) => {
      const isOff = Boolean(board.locked && !isHarmless) || !(applies?.() ?? true);
      if (isOff && buttons[at] === document.activeElement) focusBoard();
      buttons[at].disabled = isOff;
      if (pressed) buttons[at].ariaPressed = String(pressed());
    });
  return { node: element("div", { class: "row" }, buttons), update };
}

/**
 * A value that can be typed, stepped with two buttons, or chosen from `offers`, which gives texts or `[text, label]`.
 * `write(value, options)` makes the edit. With `least`, the number in the value has the two buttons,
 * which count from `zero()` while the field is empty.
 */
export function textField({ name, label, doc, owner, read, write, offers, least, zero, placeholder, choices }) {
  const id = `board-field-${++count}`;
  const problem = element("p", { class: "problem", id: `${id}-problem`, role: "alert" });
  const input = element("input", {
    id,
    "data-field": name,
    "aria-describedby": problem.id,
    list: choices && `${id}-choices`,
    placeholder,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const chips = element("div", { class: "offers" });
  const step = (by, text, verb) =>
    element(
      "button",
      { type: "button", tabindex: -1, "aria-label": `${verb} ${label}`, onclick: () => bump(by) },
      text,
    );
  const steppers = least === undefined ? [] : [step(-1, "−", "Lower"), step(1, "+", "Raise")];
  const memory = `${board.diagram}/${owner}/${name}`;
  let [isTyped, isSending, next] = [refused.has(memory), false, null];
  [input.value, problem.textContent] = refused.get(memory) ?? ["", ""];

  // Values that come faster than the answers are sent as one.
  async function commit(value, returns = false) {
    [input.value, isTyped, next] = [value, false, value];
    if (isSending) return;
    isSending = true;
    while (next !== null) {
      const sent = next;
      next = null;
      problem.textContent = "";
      refused.delete(memory);
      if (sent !== read()) await write(sent, { report: (reason) => keep(sent, reason, returns) });
    }
    isSending = false;
    if (input.isConnected) update();
  }

  function keep(value, reason, returns) {
    if (next !== null) return;
    [isTyped, problem.textContent] = [true, reason];
    refused.set(memory, [value, reason]);
    if (!input.checkVisibility()) refuse(reason);
    else if (returns) input.focus();
  }

  function bump(by) {
    const [, before, digits, after] = NUMBER.exec(input.value || zero?.()) ?? [];
    if (digits && Number(digits) + by >= least) commit(`${before}${BigInt(digits) + BigInt(by)}${after}`);
  }

  function onKey(event) {
    const by = least !== undefined && { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (by) bump(by);
    else if (event.key === "Enter") isTyped && commit(input.value.trim(), true);
    else if (event.key === "Escape") revert();
    else return;
    event.preventDefault();
    if (!by) focusBoard();
  }

  function revert() {
    [isTyped, problem.textContent] = [false, ""];
    refused.delete(memory);
    update();
  }

  function update() {
    if (!isTyped && !isSending && input.value !== read()) input.value = read();
    input.readOnly = Boolean(board.locked);
    input.ariaInvalid = String(Boolean(problem.textContent));
    for (const each of steppers) each.disabled = input.readOnly || !NUMBER.test(input.value || zero?.());
    const offered = (board.locked ? [] : (offers?.() ?? [])).map((each) => (Array.isArray(each) ? each : [each, each]));
    showOffers(chips, offered, read(), commit, input);
  }

  input.addEventListener("input", () => ((isTyped = true), (problem.textContent = "")));
  input.addEventListener(
    "blur",
    () => isTyped && !problem.textContent && document.hasFocus() && commit(input.value.trim()),
  );
  input.addEventListener("keydown", onKey);
  const list =
    choices &&
    element(
      "datalist",
      { id: `${id}-choices` },
      choices.map((value) => element("option", { value })),
    );
  const node = element(
    "div",
    { class: "field", role: "group", "aria-label": label },
    element("label", { for: id, title: doc }, label),
    element("div", { class: "row" }, input, steppers, list),
    chips,
    problem,
  );
  return { node, update };
}

function showOffers(chips, offered, value, choose, input) {
  const signature = JSON.stringify(offered);
  if (chips.dataset.offers !== signature) {
    const hadFocus = chips.contains(document.activeElement);
    chips.dataset.offers = signature;
    chips.replaceChildren(...offered.map(([text, label]) => button(label, () => choose(text))));
    if (hadFocus) (chips.firstChild ?? input).focus();
  }
  offered.forEach(
    ([text], at) => (chips.children[at].ariaPressed = String(text.toLowerCase() === value.toLowerCase())),
  );
}
