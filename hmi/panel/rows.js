// The panel's rows. Each is a `node`, and a `show` that brings it up to date.

import { LONGEST_ARRAY } from "../client.js";
import { element, setText } from "../dom.js";
import { bindEntry } from "../entry.js";
import { editableText, formatValue, labelOf, typeName } from "../format.js";
import { haltOf } from "../halt.js";
import { Note } from "../note.js";
import { obstacle, wordRefusal } from "../refusals.js";
import { isString } from "../strings.js";
import { followWrite } from "../written.js";

const OUTCOME_MS = 15_000; // after which the value that came back may have changed again

// `makeControl` gets the function that writes, which shows a refusal beside the control, and one that tells the outcome.
function row({ name, doc }, plc, makeControl) {
  const quality = element("span", { class: "quality good" });
  const halt = element("span", { class: "halt" });
  const outcome = element("p", { role: "status" });
  let [note, stopFollowing, outcomeTimer] = [];
  function tell(text, kind) {
    setText(outcome, text);
    clearTimeout(outcomeTimer);
    if (kind === "overwritten") outcomeTimer = setTimeout(() => tell(""), OUTCOME_MS);
  }
  async function write(values, tag) {
    note ??= new Note(control.node);
    note.hide();
    try {
      await plc.write(values);
      const [written] = Object.keys(values);
      stopFollowing?.();
      tell("");
      stopFollowing = followWrite(plc, plc.receiptFor(written), { name: written }, tell);
    } catch (error) {
      note.show(wordRefusal(error, { tag, label: name }));
    }
  }
  const control = makeControl(write, tell);
  const title = element(
    "div",
    { class: "title" },
    element("b", {}, name),
    " ",
    quality,
    " ",
    halt,
    element("p", { class: "doc" }, doc),
  );
  const node = element("div", { class: "row", "data-name": name }, title, control.node, outcome);
  const buttons = [...node.querySelectorAll("button, select")];

  function show(state) {
    const isTag = Object.hasOwn(state.values, name);
    const label = !isTag ? "good" : state.connected ? state.quality[name] : "old";
    setText(quality, label);
    quality.className = `quality ${label}`;
    node.dataset.quality = label;
    const mode = isTag && state.connected && haltOf(state, name);
    setText(halt, mode ? `PLC ${mode}` : "");
    node.classList.toggle("halted", Boolean(mode));
    const isOff = Boolean(obstacle(state, name));
    for (const button of buttons) if (button.disabled !== isOff) button.disabled = isOff;
    if (isTag) control.show?.(state.values[name]);
  }
  return { node, show, remove: () => (stopFollowing?.(), control.remove?.()) };
}

export function commandRow(command, plc) {
  return row(command, plc, (write) => {
    const press = (output) => write({ [`${command.name}.${output}`]: true });
    const button = (output) => element("button", { class: "primary", onclick: () => press(output) }, output);
    return { node: element("div", { class: "buttons" }, command.outputs.map(button)) };
  });
}

export function tagRow(tag, plc) {
  return row(tag, plc, (write, tell) => controlFor(tag)(tag, (value) => write({ [tag.name]: value }, tag), plc, tell));
}

function controlFor(tag) {
  if (tag.size) return tag.writable && tag.size <= LONGEST_ARRAY ? field : cells;
  if (tag.type === "BOOL") return tag.writable ? toggle : lamp;
  if (!tag.writable) return readout;
  return isEnumerated(tag) ? choice : field;
}

// Labels such as `0: off` on a setpoint name only some of its values, and the others must stay writable.
function isEnumerated({ labels, min, max, type }) {
  const count = Object.keys(labels).length;
  return count > 1 && !/REAL|TIME|STRING/.test(type) && (max === null || count > max - (min ?? 0));
}

const isDate = ({ type }) => ["DATE", "TOD", "DT"].includes(type);

const truthText = (tag, value) => labelOf(tag, value) ?? (value ? "on" : "off");

function lamp(tag) {
  const node = element("output", { class: "lamp", "aria-live": "off" });
  function show(value) {
    node.classList.toggle("on", value);
    setText(node, truthText(tag, value));
  }
  return { node, show };
}

function toggle(tag, write, plc) {
  const node = element("button", { class: "switch", role: "switch", "aria-label": tag.name });
  node.addEventListener("click", () => write(node.getAttribute("aria-checked") !== "true"));
  function show(value) {
    node.setAttribute("aria-checked", value);
    setText(node, truthText(tag, value));
  }
  let note;
  const onRefusal = (error) => (note ??= new Note(hold)).show(wordRefusal(error, { tag }));
  const hold = plc.momentaryButton(tag.name, { onRefusal });
  return { node: element("div", { class: "pair" }, hold, node), show };
}

function readout(tag) {
  const text = element("output", { "aria-live": "off" });
  const note = element("span", { class: "unit" });
  const bar = tag.min !== null && tag.max !== null && !isDate(tag) && element("meter", { min: tag.min, max: tag.max });
  function show(value) {
    const label = labelOf(tag, value);
    setText(text, label ?? formatValue(value, tag.type, 5));
    setText(note, label === undefined ? tag.unit : String(value));
    if (bar && Number.isFinite(value)) bar.value = value;
  }
  return { node: element("div", { class: "readout" }, bar, text, note), show };
}

function cells(tag) {
  const cell = (_, index) => element("span", { title: `${tag.name}[${index + tag.first_index}]` });
  const nodes = Array.from({ length: Math.min(tag.size, 256) }, cell);
  function show(values) {
    nodes.forEach((node, index) => {
      setText(node, labelOf(tag, values[index]) ?? formatValue(values[index], tag.type, 5));
      node.className = values[index] ? "" : "zero";
    });
  }
  const rest = tag.size > nodes.length && `… of ${tag.size}`;
  return { node: element("div", { class: "cells" }, nodes, rest, tag.unit), show };
}

function choice(tag, write) {
  const other = element("option", { hidden: true });
  const options = Object.entries(tag.labels).map(([value, label]) => element("option", { value }, label));
  const node = element("select", { "aria-label": tag.name }, options, other);
  let current;
  let isWriting = false;
  function show(value) {
    current = value;
    other.value = other.textContent = value in tag.labels ? "" : value;
    if (!isWriting && node.value !== String(value)) node.value = value;
  }
  node.addEventListener("change", async () => {
    isWriting = true;
    await write(node.value);
    isWriting = false;
    show(current);
  });
  // In a closed list these keys would write every choice that they pass.
  node.addEventListener("keydown", (event) => {
    const chooses = /^(Arrow.*|Page.*|Home|End|\S)$/.test(event.key) && !(event.ctrlKey || event.metaKey);
    if (!chooses || !node.showPicker || event.target !== node) return;
    event.preventDefault();
    node.showPicker();
  });
  return { node, show };
}

function field(tag, _, plc, tell) {
  const input = element("input", { "aria-label": tag.name, size: 7 });
  const set = element("button", { type: "button", onclick: () => entry.commit() }, "Set");
  const within = element("span", { class: "entry" }, input, set);
  const entry = bindEntry(input, plc, tag.name, { within, tell, milliseconds: true });
  const isNumber = !tag.size && !isString(tag.type);
  function show(value) {
    const { length } = editableText(value, tag.type);
    if (isNumber && input.size < length) input.size = length; // a number cut short is another number
  }
  const range = [limits(tag), tag.unit].filter(Boolean).join(" ") || typeName(tag);
  const named = Object.entries(tag.labels).map(([value, label]) => `${value} = ${label}`);
  const example = tag.size && isString(tag.type) ? ['as words or ["a b", "c"]'] : [];
  const hint = element("span", { class: "unit" }, [range, ...named, ...example].join(", "));
  const node = element("div", { class: isNumber ? "field" : "field wide" }, hint, within);
  return { node, show, remove: () => entry.remove() };
}

function limits({ min, max, type }) {
  const [low, high] = [min, max].map((end) => formatValue(end, type));
  if (low && high) return `${low} to ${high}`;
  return low ? `at least ${low}` : high && `at most ${high}`;
}
