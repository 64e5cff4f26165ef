// The side panel: the signals of a block or a wire, each with its value, its force and its trend.

import { element, setText } from "../dom.js";
import { formatValue, labelOf, typeName } from "../format.js";
import { changeForm } from "./changing.js";
import { act, byId, fetchJson, live, look, on, watch } from "./live.js";
import { isTrended, toggleTrend } from "./trend.js";

const MOST_ELEMENTS = 256;
const panel = byId("inspector");
const signalActions = [];
let rows = [];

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

// Each of the `actions` is the text of a button and what it does.
export function inspect({ title, type, doc, signals }, actions = []) {
  for (const row of rows) row.remove?.();
  rows = signals.map(signalRow);
  const close = element("button", { class: "close", "aria-label": "Close", onclick: closeInspector }, "×");
  const buttons = actions.map(([text, onclick]) => element("button", { onclick }, text));
  const about = [type, doc].filter(Boolean).map((text) => element("p", { class: "doc" }, text));
  const head = element("div", { class: "head" }, close, element("h3", {}, title), about, buttons);
  panel.replaceChildren(head, ...rows.map((row) => row.node));
  panel.hidden = false;
  watch(
    "inspector",
    signals.map(({ name }) => name),
  );
  show();
}

export async function inspectSignal(name) {
  const [signal] = await fetchJson("signals", { text: name }).catch(() => []);
  if (signal) inspect({ title: name, signals: [signal] });
}

export function closeInspector() {
  for (const row of rows) row.remove?.();
  [panel.hidden, rows] = [true, []];
  watch("inspector", []);
}

// A value with its colours, its quality and its force: a `node`, and a `show` that brings it up to date.
export function valueView(signal) {
  const { name, type, unit } = signal;
  const [value, quality] = [element("span", { class: "plc-value" }), element("span")];
  const node = element("span", { class: "reading" }, value, quality);
  function show() {
    const now = live.values.get(name);
    const label = labelOf(signal, now);
    const text = formatValue(Array.isArray(now) ? now.slice(0, MOST_ELEMENTS) : now, type);
    setText(value, text && [text, unit, label && `(${label})`].filter(Boolean).join(" "));
    for (const [css, applies] of Object.entries(look(name))) node.classList.toggle(css, applies);
    setText(quality, now === undefined ? "good" : live.quality.get(name));
    quality.className = `quality ${quality.textContent}`;
  }
  return { node, show };
}

function signalRow(signal) {
  const { name, pin } = signal;
  const [value, form] = [valueView(signal), signal.is_indicator ? { buttons: "", problem: "" } : changeForm(signal)];
  const tools = actionButtons(signal);
  const release = element(
    "button",
    { class: "release", onclick: () => act("release", { name: live.state.pinned[name] }) },
    "Release",
  );
  const caption = element("p", { class: "doc" }, [pin, typeName(signal)].filter(Boolean).join(" · "));
  const buttons = element("div", { class: "actions" }, form.buttons, release);
  const top = element("div", { class: "top" }, element("div", {}, element("b", {}, name), caption), value.node);
  function show() {
    value.show();
    form.show?.();
    release.hidden = !look(name).forced;
    tools.show();
  }
  const node = element("div", { class: "signal", "data-name": name }, top, buttons, form.problem, tools.node);
  return { node, show, remove: form.remove };
}

function inspectElements(signal) {
  const one = (_, at) => ({ ...signal, pin: "", size: null, name: `${signal.name}[${at + signal.first_index}]` });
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
addEventListener("keydown", ({ key }) => key === "Escape" && closeInspector());
