// The side panel: the signals of a block or a wire, each with its value, its force and its trend.

import { element, setText } from "../dom.js";
import { formatValue, labelOf, typeName, valueText } from "../format.js";
import { changeForm, releaseForm } from "./changing.js";
import { byId, fetchJson, live, look, on, watch } from "./live.js";
import { pinList } from "./pins.js";
import { isSafe } from "./safe.js";
import { isTrended, toggleTrend } from "./trend.js";

const MOST_ELEMENTS = 256;
const panel = byId("inspector");
const signalActions = [];
let rows = [];
let isStaying = false;

// Adds a small button to every signal's row. An action has a `label`, a `title` and `run(signal)`. It may have
// `applies(signal)`, and `enabled(signal)` and `pressed(signal)`, which are asked at each update. `order` places it.
export function addSignalAction(action) {
  signalActions.push({ order: 50, ...action });
  signalActions.sort((one, other) => one.order - other.order);
}

function actionButtons(signal) {
  const actions = signalActions.filter(({ applies }) => applies?.(signal) ?? true);
  const button = ({ label, title, run }) =>
    element("button", { title, onclick: () => (run(signal), show()) }, label);
  const buttons = actions.map(button);
  function update() {
    actions.forEach(({ enabled, pressed }, at) => {
      if (enabled) buttons[at].disabled = !enabled(signal);
      if (pressed) buttons[at].setAttribute("aria-pressed", pressed(signal));
    });
  }
  return { node: element("div", { class: "tools" }, buttons), show: update };
}

// Each of the `actions` is the text of a button and what it does. The nodes in `more` go below the signals.
// With `stays`, the panel outlasts the diagram that it was opened beside.
export function inspect({ title, type, doc, inputs = [], signals, more = [], stays = false }, actions = []) {
  for (const row of rows) row.remove?.();
  const pins = pinList(inputs);
  [rows, isStaying] = [[pins, ...signals.map(signalRow)], stays];
  const close = element("button", { class: "close", "aria-label": "Close", onclick: closeInspector }, "×");
  const buttons = actions.map(([text, onclick]) => element("button", { onclick }, text));
  const about = [type, doc].filter(Boolean).map((text) => element("p", { class: "doc" }, text));
  const head = element("div", { class: "head", "data-unguarded": true }, close, element("h3", {}, title), about, buttons);
  panel.replaceChildren(head, ...[...rows.map((row) => row.node), ...more].filter(Boolean));
  panel.hidden = false;
  watch("inspector", [...pins.names, ...signals.map(({ name }) => name)]);
  show();
}

// Its description, or undefined if the program has no such signal.
export const signalNamed = async (name) => Object.values(await fetchJson("described", { names: name }))[0];

export async function inspectSignal(name) {
  const signal = await signalNamed(name).catch(() => null);
  if (signal) inspect({ title: name, signals: [signal] });
}

export const leaveInspector = () => isStaying || closeInspector();

export function closeInspector() {
  for (const row of rows) row.remove?.();
  [panel.hidden, rows] = [true, []];
  watch("inspector", []);
}

// A value with its colours, its quality and its force: a `node`, and a `show` that brings it up to date.
export function valueView(signal) {
  const { name, unit } = signal;
  const [value, quality, cause] = [element("span", { class: "plc-value" }), element("span"), element("small")];
  const node = element("span", { class: "reading" }, value, quality, cause);
  function show() {
    const now = live.values.get(name);
    const label = labelOf(signal, now);
    const text = Array.isArray(now) ? valueText(signal, now.slice(0, MOST_ELEMENTS)) : formatValue(now, signal.type);
    setText(value, text && [text, unit, label && `(${label})`].filter(Boolean).join(" "));
    const looks = { ...look(name), safe: isSafe(signal) };
    for (const [css, applies] of Object.entries(looks)) node.classList.toggle(css, applies);
    setText(cause, looks.safe ? `safe value${looks.forced ? ", despite the force" : ""}` : looks.forced ? "forced" : "");
    setText(quality, now === undefined ? "good" : live.quality.get(name));
    quality.className = `quality ${quality.textContent}`;
  }
  return { node, show };
}

function signalRow(signal) {
  const { name, pin } = signal;
  const [value, form] = [valueView(signal), signal.is_indicator ? releaseForm(signal) : changeForm(signal)];
  const tools = actionButtons(signal);
  const caption = element("p", { class: "doc" }, [pin, typeName(signal)].filter(Boolean).join(" · "));
  const buttons = element("div", { class: "actions" }, form.buttons);
  const top = element("div", { class: "top" }, element("div", {}, element("b", {}, name), caption), value.node);
  function show() {
    value.show();
    form.show?.();
    tools.show();
  }
  const node = element("div", { class: "signal", "data-name": name }, top, buttons, form.problem, tools.node);
  return { node, show, remove: form.remove };
}

function inspectElements(signal) {
  const named = (whole, at) => whole && `${whole}[${at + signal.first_index}]`;
  const one = (_, at) => ({ ...signal, pin: "", size: null, name: named(signal.name, at), tag: named(signal.tag, at) });
  inspect({
    title: signal.name,
    type: typeName(signal),
    signals: Array.from({ length: Math.min(signal.size, MOST_ELEMENTS) }, one),
  });
}

addSignalAction({ label: "Elements", order: 0, applies: ({ size }) => Boolean(size), run: inspectElements });
addSignalAction({
  label: "Trend",
  order: 30,
  applies: ({ size }) => !size,
  pressed: ({ name }) => isTrended(name),
  run: toggleTrend,
});

const show = () => rows.forEach((row) => row.show());
on("state", show);
on("project", () => isStaying && closeInspector());
addEventListener("keydown", ({ key }) => key === "Escape" && closeInspector());
