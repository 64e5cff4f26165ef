// The panel's rows. Each is a `node`, and a `show` that brings it up to date.

import { element, setText } from "../dom.js";
import { editableText, formatValue, labelOf, typeName } from "../format.js";
import { isString, typedValue } from "../strings.js";

// `makeControl` gets the function that writes, which shows a refusal in the row.
function row({ name, doc }, plc, makeControl) {
  const problem = element("p", { class: "problem", role: "alert" });
  const quality = element("span", { class: "quality good" });
  async function write(makeValues) {
    try {
      await plc.write(makeValues());
      setText(problem, "");
    } catch (error) {
      setText(problem, error.message);
    }
    return !problem.textContent;
  }
  const control = makeControl(write);
  const title = element(
    "div",
    { class: "title" },
    element("b", {}, name),
    " ",
    quality,
    element("p", { class: "doc" }, doc),
  );
  const node = element("div", { class: "row", "data-name": name }, title, control.node, problem);
  const inputs = [...node.querySelectorAll("button, input, select")];

  function show(state) {
    const isTag = Object.hasOwn(state.values, name);
    const label = isTag ? state.quality[name] : "good";
    setText(quality, label);
    quality.className = `quality ${label}`;
    node.dataset.quality = label;
    for (const input of inputs) input.disabled = !(state.live && state.canWrite);
    if (isTag) control.show?.(state.values[name]);
  }
  return { node, show };
}

export function commandRow(command, plc) {
  return row(command, plc, (write) => {
    const press = (output) => write(() => ({ [`${command.name}.${output}`]: true }));
    const button = (output) => element("button", { class: "primary", onclick: () => press(output) }, output);
    return { node: element("div", { class: "buttons" }, command.outputs.map(button)) };
  });
}

export function tagRow(tag, plc) {
  const values = (entered) => ({ [tag.name]: typedValue(entered, tag) });
  return row(tag, plc, (write) => controlFor(tag)(tag, (entered) => write(() => values(entered))));
}

function controlFor(tag) {
  if (tag.size) return tag.writable ? field : cells;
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

function toggle(tag, write) {
  const node = element("button", { class: "switch", role: "switch", "aria-label": tag.name });
  node.addEventListener("click", () => write(node.getAttribute("aria-checked") !== "true"));
  function show(value) {
    node.setAttribute("aria-checked", value);
    setText(node, truthText(tag, value));
  }
  return { node, show };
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
  return { node, show };
}

// What is being typed stays until Enter writes it or Escape drops it.
function field(tag, write) {
  const input = element("input", { "aria-label": tag.name, size: 7, autocomplete: "off", spellcheck: "false" });
  const isNumber = !tag.size && !isString(tag.type);
  let current = "";
  function settle() {
    input.classList.remove("edited");
    input.value = current;
  }
  async function submit(event) {
    event.preventDefault();
    if (await write(isNumber ? input.value.replace(/^(-?\d+),(\d{1,2}|\d{4,})$/, "$1.$2") : input.value)) settle();
  }
  function show(value) {
    current = editableText(value, tag.type);
    if (isNumber && input.size < current.length) input.size = current.length; // a number cut short is another number
    const isSelected = document.activeElement === input && input.selectionStart !== input.selectionEnd;
    if (!input.classList.contains("edited") && !isSelected && input.value !== current) input.value = current;
  }
  input.addEventListener("input", () => input.classList.add("edited"));
  input.addEventListener("keydown", (event) => event.key === "Escape" && settle());
  const range = [limits(tag), tag.unit].filter(Boolean).join(" ") || typeName(tag);
  const named = Object.entries(tag.labels).map(([value, label]) => `${value} = ${label}`);
  const example = tag.size && isString(tag.type) ? ['as words or ["a b", "c"]'] : [];
  const hint = element("span", { class: "unit" }, [range, ...named, ...example].join(", "));
  const attributes = { class: isNumber ? "field" : "field wide", onsubmit: submit };
  const entry = element("span", { class: "entry" }, input, element("button", {}, "Set"));
  return { node: element("form", attributes, hint, entry), show };
}

function limits({ min, max, type }) {
  const [low, high] = [min, max].map((end) => formatValue(end, type));
  if (low && high) return `${low} to ${high}`;
  return low ? `at least ${low}` : high && `at most ${high}`;
}
