// The form of one box: its name, its pins and its settings.

import { element } from "../../../dom.js";
import { plural } from "../../../format.js";
import { draft } from "../draft.js";
import * as edits from "./edits.js";
import { actionRow, button, heading, textField, words } from "./fields.js";
import { blocksInOrder, board, entryOf, pinsOf } from "./model.js";
import { goToPin } from "./navigation.js";
import { addresses, freeAddress, tablesFor, usualTypes, usualValues, zeroOf } from "./offers.js";
import { reference } from "./reference.js";
import { capital, pinState } from "./words.js";

const FIRST_KEYS = ["type", "select", "default", "message", "priority", "modbus", "coils", "ack", "safe", "doc"];
const LABELS = {
  doc: "Description",
  select: "Buttons",
  modbus: "Modbus address",
  coils: "First coil",
  ack: "Acknowledging coil",
  safe: "Safe value",
  each: "Copies",
  status: "Address of its quality",
  min: "Minimum",
  max: "Maximum",
};
const VALUE_KEYS = ["default", "safe"];

const isMapping = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const asText = (value) => (Array.isArray(value) ? value.join(", ") : String(value ?? ""));
const asNames = (text) => text.split(/[\s,;[\]]+/).filter(Boolean);
// A comma with no space after it may be a decimal one.
const asValue = (text) =>
  /, |^\[/.test(text) ? text.replace(/^\[|]$/g, "").split(/, /.test(text) ? /, +/ : ",") : text || null;
const typeOf = (box) => box.settings.type ?? (box.inputs[0] ?? box.outputs[0])?.type;

// `now()` gives the box as it is at present. Its form is made anew when `shapeOf` gives another answer.
export const shapeOf = (box) => [
  box.kind === "block" && [box.type, entryOf(box.type)?.options.length],
  board.palette.forms[box.kind]?.length,
  Object.keys(box.settings).filter((key) => isMapping(box.settings[key]) && key !== "with"),
];

export function boxForm(now) {
  const box = now();
  if (box.kind === "device")
    return [heading("Device"), words("", () => now().name, "h3"), inText(now, null, "Its settings")];
  const entry = box.kind === "block" && entryOf(box.type);
  const isPin = ({ key, kind }) => kind === "wire" && box.inputs.some((pin) => pin.name === key);
  const keys = (board.palette.forms[box.kind] ?? []).filter((each) => !isPin(each) && each.key !== "with");
  const isFirst = ({ key }) =>
    box.kind === "block" ? key !== "type" && (key === "doc" || key in box.settings) : isFirstOfTag(box, key);
  const inOrder = (one, other) => (FIRST_KEYS.indexOf(one.key) + 1 || 99) - (FIRST_KEYS.indexOf(other.key) + 1 || 99);
  const setting = (key) => settingField(now, key);
  const options = (entry?.options ?? []).map((option) => optionField(now, option));
  const more = keys.filter((key) => !isFirst(key)).map(setting);
  return [
    words("", () => `${capital(now().kind)}${now().kind === "block" ? ` ${now().type}` : ""}`, "h2"),
    textField({
      name: "name",
      label: "Name",
      owner: box.key,
      read: () => now().name,
      write: (name, how) => edits.rename(now(), name, how),
    }),
    box.opens && macroRow(now),
    box.kind === "block" && orderField(now),
    ...keys.filter(isFirst).sort(inOrder).map(setting),
    ...options,
    heading("Pins"),
    pinList(now),
    more.length && folded("More settings", more),
    entry && { node: element("div", { class: "reference" }, reference(entry)) },
  ];
}

// An output has the type of its wire, and seldom a default.
function isFirstOfTag(box, key) {
  const isRare = box.kind === "output" && ["type", "default"].includes(key);
  return key in box.settings || (FIRST_KEYS.includes(key) && !isRare);
}

function folded(title, parts) {
  const node = element(
    "details",
    {},
    element("summary", {}, title),
    parts.map((part) => part.node),
  );
  return { node, update: () => parts.forEach((part) => part.update?.()) };
}

function macroRow(now) {
  const row = actionRow([{ text: "Open the macro", run: () => edits.openMacro(now().opens), isHarmless: true }]);
  const inside = words("problem", () => (now().errors_inside ? `${plural(now().errors_inside, "error")} inside` : ""));
  row.node.append(inside.node);
  return { node: row.node, update: () => (row.update(), inside.update()) };
}

const orderField = (now) =>
  textField({
    name: "order",
    label: "Runs as number",
    owner: now().key,
    least: 1,
    read: () => String(blocksInOrder().indexOf(now()) + 1),
    write: (text, how) =>
      /^[1-9]\d*$/.test(text)
        ? edits.runAs([now()], Number(text), how)
        : how.report(`Give a number from 1 to ${blocksInOrder().length}.`),
  });

function pinList(now) {
  const node = element("div", { class: "pin-list" });
  let signature = "";
  function update() {
    const pins = pinsOf(now());
    const rows = pins.map((pin) => [pin.label || pin.name || "value", pinState(pin), pin.problems.length]);
    if (JSON.stringify(rows) === signature) return;
    signature = JSON.stringify(rows);
    const row = ([name, state, problems], at) =>
      button([element("b", {}, name), element("span", {}, state)], () => goToPin(pinsOf(now())[at]), {
        class: problems ? "troubled" : null,
      });
    const focused = [...node.children].indexOf(document.activeElement);
    node.replaceChildren(...rows.map(row));
    node.children[Math.min(focused, rows.length - 1)]?.focus();
  }
  return { node, update };
}

function settingField(now, { key, kind, choices, doc }) {
  const label = LABELS[key] ?? capital(key.replaceAll("_", " "));
  const value = () => now().settings[key];
  if (isMapping(value()) || (kind === "mapping" && key !== "labels")) return inText(now, key, label);
  const read = () => asText(value());
  const field = { name: key, label, doc, owner: now().key, read, ...behaviour(now, key, kind, choices, read) };
  const mayBeList = () => Array.isArray(value()) || (VALUE_KEYS.includes(key) && now().settings.size);
  const write = (text, how) => edits.set(now(), { [key]: mayBeList() ? asValue(text) : text || null }, how);
  return textField({ write, ...field });
}

function behaviour(now, key, kind, choices, read) {
  const clearing = (offers) => () => [...offers(), ...(read() ? [["", "None"]] : [])];
  if (key === "type" && now().kind === "block") return { choices: board.palette.blocks.map((entry) => entry.type) };
  if (key === "type") return { offers: usualTypes, choices: board.palette.types, write: retype(now) };
  if (key === "select")
    return { offers: () => [[`${read()}, ${spareButton(now())}`, "Add a button"]], write: reselect(now) };
  if (key === "labels") return { offers: clearing(() => Object.keys(board.sketch.enums)) };
  if (kind === "address" || key === "coils")
    return { least: 0, placeholder: "none", offers: () => addresses(now().kind, key, typeOf(now()), read()) };
  const number = { least: -Infinity, zero: () => zeroOf(typeOf(now())) };
  if (VALUE_KEYS.includes(key)) return { ...number, offers: clearing(() => usualValues(typeOf(now()))) };
  if (key === "min" || key === "max") return number;
  if (key === "priority")
    return { least: 1, zero: () => "500", placeholder: "500", offers: () => ["100", "300", "500", "700", "900"] };
  if (/delay$|shelve$/.test(key)) return { least: 0, offers: () => usualValues("TIME") };
  if (kind === "flag") return { offers: clearing(() => ["false", "true"]) };
  if (kind === "choice") return { offers: clearing(() => choices) };
  return kind === "number" ? { least: 0, zero: () => "0" } : {};
}

// A bit's address cannot hold a number, nor the reverse, so the address goes along to the other table.
const retype = (now) => (type, how) => {
  const { kind, settings } = now();
  const [was, is] = [typeOf(now()), type].map((each) => tablesFor(kind, "modbus", each)[0]);
  const moves = type && was !== is && asText(settings.modbus).startsWith(was);
  return edits.set(now(), { type: type || null, ...(moves ? { modbus: freeAddress(is) } : {}) }, how);
};

// One changed word is a new name for that button, and its wires follow it.
const reselect = (now) => (text, how) => {
  const [before, after] = [[now().settings.select ?? []].flat(), asNames(text)];
  const changed = before.filter((name, at) => name !== after[at]);
  if (before.length !== after.length || changed.length !== 1) return edits.set(now(), { select: after }, how);
  return edits.renameButton(now(), changed[0], after[before.indexOf(changed[0])], how);
};

function spareButton(box) {
  const names = [box.settings.select ?? []].flat();
  let number = names.length + 1;
  while (names.includes(`button${number}`)) number++;
  return `button${number}`;
}

function optionField(now, { name, kind, default: fallback, doc }) {
  const read = () => asText(now().settings.with?.[name]);
  const usual = name === "type" ? usualTypes().slice(0, 5) : usualValues(kind);
  return textField({
    name: `with-${name}`,
    label: `Option ${name}`,
    doc,
    owner: now().key,
    placeholder: fallback ?? (name === "type" ? "by its wires" : ""),
    read,
    offers: () => [...usual, ...(read() ? [["", "None"]] : [])],
    write: (text, how) => edits.set(now(), { with: { [name]: asValue(text) } }, how),
  });
}

// Settings with settings of their own are easier to write than to click together.
function inText(now, key, label) {
  const flow = (value) =>
    isMapping(value)
      ? `{${Object.entries(value)
          .map(([name, each]) => `${name}: ${flow(each)}`)
          .join(", ")}}`
      : Array.isArray(value)
        ? `[${value.map(flow).join(", ")}]`
        : asText(value);
  const shown = words("written", () => flow(key ? now().settings[key] : now().settings));
  function open() {
    draft.showPane("text");
    draft.tell("reveal", { file: board.sketch.file, line: now().line, column: 1 });
  }
  const link = button("Edit as text", open, { class: "link", "aria-label": `Edit ${label} as text` });
  return { ...shown, node: element("div", { class: "field" }, element("span", {}, label, " ", link), shown.node) };
}
