// The watch table: the signals that an engineer has chosen, under whichever tab is open.

import { element, setText } from "../dom.js";
import { typeName } from "../format.js";
import { bitsText } from "./bits.js";
import { changeForm } from "./changing.js";
import { addSignalAction, closeInspector, inspectSignal, signalNamed, valueView } from "./inspector.js";
import { byId, fetchJson, live, on, watch } from "./live.js";
import { MOST_WATCHED, readTable, storageKey, storeTable } from "./watch_store.js";

const LONGEST_QUERY = 6000; // of an address, which the server limits
const MOST_PROPOSED = 30;
const rows = new Map(); // by name, for the running program
let table = { names: [], isOpen: false };
let owner = null; // the project's name
let requests = 0;
let dragged = null;

const proposals = element("datalist", { id: "watch-names" });
const box = element("input", { list: "watch-names", placeholder: "Add a signal", "aria-label": "Signal to watch", autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
const problem = element("span", { class: "problem", role: "alert" });
const list = element("div", { class: "rows", role: "list" });
const empty = element("p", { class: "doc" }, "Type a signal's name above, or press Watch under a signal in the side panel.");
const hide = element("button", { type: "button", class: "close", "aria-label": "Hide the watch table", onclick: () => (setOpen(false), opener.focus()) }, "×");
const bar = element("form", { class: "bar", onsubmit: addTyped }, element("h2", {}, "Watch"), box, proposals, element("button", {}, "Add"), problem, hide);
const dock = element("section", { id: "watch", "aria-label": "Watch table", hidden: true }, bar, list, empty);
const opener = element("button", { id: "watch-opener", "aria-controls": "watch", onclick: toggle });
document.querySelector("main").after(dock);
byId("finder").before(opener);

// Another tab may have changed the table meanwhile, so each change starts from what is stored.
let isStored = true;
function change(edit) {
  const before = { ...((isStored && readTable(owner)) || table), isOpen: table.isOpen };
  table = { ...before, ...edit(before) };
  isStored = storeTable(owner, table);
  setText(problem, isStored ? "" : "This browser does not keep the table.");
  fill();
}

const setOpen = (isOpen) => change(() => ({ isOpen }));

// On a phone the side panel hides the table.
function toggle() {
  setOpen(!dock.offsetHeight);
  if (!table.isOpen) return;
  if (!dock.offsetHeight) closeInspector();
  box.focus();
}

const same = (one, other) => one.toLowerCase() === other.toLowerCase();
const isWatched = (name) => table.names.some((each) => same(each, name));
const remove = (name) => change(({ names }) => ({ names: names.filter((each) => !same(each, name)) }));

function add(name) {
  const isFull = table.names.length >= MOST_WATCHED && !isWatched(name);
  change(({ names }) => ({ isOpen: true, names: isFull || names.some((each) => same(each, name)) ? names : [...names, name] }));
  if (isFull) setText(problem, `The table holds up to ${MOST_WATCHED} signals.`);
}

function move(name, to) {
  change(({ names }) => ({ names: names.filter((each) => each !== name).toSpliced(Math.max(0, to), 0, name) }));
}

// Names are added in the order in which they were typed, however the answers come.
let adding = Promise.resolve();
function addTyped(event) {
  event.preventDefault();
  const typed = box.value.trim();
  if (!typed) return;
  box.value = "";
  adding = adding.then(async () => {
    try {
      const signal = (await signalNamed(typed)) ?? (await atAddress(typed));
      if (!signal) throw new Error(`There is no signal “${typed}”.`);
      add(signal.name);
    } catch (error) {
      setText(problem, error.message);
      box.value ||= typed;
    }
  });
}

async function atAddress(text) {
  const found = (await fetchJson("names", { text })).find(({ signal, is_exact: isExact }) => signal && isExact);
  return found && signalNamed(found.signal);
}

async function propose() {
  const text = box.value.trim();
  setText(problem, "");
  const signals = text ? await fetchJson("signals", { text }).catch(() => []) : [];
  if (text !== box.value.trim()) return;
  const option = (signal) => element("option", { value: signal.name }, typeName(signal));
  proposals.replaceChildren(...signals.slice(0, MOST_PROPOSED).map(option));
}

async function described(names) {
  const batches = [[]];
  for (const name of names) {
    if (encodeURIComponent([...batches.at(-1), name].join("\n").toWellFormed()).length > LONGEST_QUERY) batches.push([]);
    batches.at(-1).push(name);
  }
  const answers = await Promise.all(batches.map((batch) => fetchJson("described", { names: batch.join("\n") })));
  return new Map(answers.flatMap(Object.entries));
}

async function fill() {
  const request = ++requests;
  const names = table.isOpen && live.isEngineer ? table.names : [];
  dock.hidden = !table.isOpen;
  empty.hidden = table.names.length > 0;
  opener.setAttribute("aria-expanded", table.isOpen);
  setText(opener, table.names.length ? `Watch table (${table.names.length})` : "Watch table");
  const lacking = names.filter((name) => !rows.has(name));
  // With no connection the rows come with the next one.
  const signals = lacking.length ? await described(lacking).catch(() => null) : null;
  if (request !== requests) return;
  for (const name of signals ? lacking : []) rows.set(name, makeRow(name, signals.get(name)));
  for (const name of rows.keys()) if (!names.includes(name)) dropRow(name);
  const [nodes, focused] = [names.flatMap((name) => rows.get(name)?.node ?? []), document.activeElement];
  nodes.forEach((node, at) => list.children[at] === node || list.insertBefore(node, list.children[at]));
  if (focused !== document.activeElement && list.contains(focused)) focused.focus();
  if (lacking.length === 1) rows.get(lacking[0])?.node.scrollIntoView({ block: "nearest" });
  watch("watch table", [...rows.values()].flatMap(({ signal }) => signal?.name ?? []));
  show();
}

function dropRow(name) {
  const { node, form } = rows.get(name);
  const next = node.nextElementSibling ?? node.previousElementSibling;
  if (node.contains(document.activeElement)) (next?.querySelector(".close") ?? box).focus();
  form?.remove?.();
  node.remove();
  rows.delete(name);
}

// Without `signal`, the running program has none of that name.
function makeRow(name, signal) {
  const tag = signal && live.project.tags.find((each) => each.name === signal.name);
  const [value, form] = signal ? [valueView({ ...signal, unit: tag?.unit }), changeForm(signal)] : [];
  const [hex, binary] = ["hex", "binary"].map((css) => element("span", { class: `${css} plc-value` }));
  const title = signal ? element("button", { class: "link", onclick: () => inspectSignal(signal.name) }, name) : element("s", {}, name);
  const cells = signal
    ? [value.node, hex, binary, element("div", { class: "actions" }, form.buttons, form.problem)]
    : [element("span", { class: "missing" }, "missing from this program")];
  const node = element(
    "div",
    { role: "listitem", "data-watched": name },
    grip(name),
    element("span", { class: "name" }, title, signal && element("small", {}, typeName(signal))),
    cells,
    element("button", { class: "close", "aria-label": `Remove ${name}`, onclick: () => remove(name) }, "×"),
  );
  function show() {
    if (!signal) return;
    value.show();
    form.show();
    setText(hex, bitsText(live.values.get(signal.name), signal.type, 16));
    setText(binary, bitsText(live.values.get(signal.name), signal.type, 2));
  }
  return { node, signal, form, show };
}

function grip(name) {
  function onkeydown(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move(name, table.names.indexOf(name) + step);
  }
  const about = { "aria-label": `Move ${name}`, title: "Drag it, or use the Up and Down keys" };
  return element("button", { class: "grip", ...about, onkeydown, onpointerdown: () => (dragged = name) }, "↕");
}

// A row changes places once the pointer has passed the middle of another, since their heights differ.
addEventListener("pointermove", ({ clientY, buttons }) => {
  if (!buttons) dragged = null;
  if (!dragged || !table.names.includes(dragged)) return;
  const others = [...list.children].filter((node) => node.dataset.watched !== dragged).map((node) => node.getBoundingClientRect());
  const to = others.filter(({ top, height }) => top + height / 2 < clientY).length;
  if (to !== table.names.indexOf(dragged)) move(dragged, to);
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (dragged = null));

// Another program may have other types, and may lack some of the signals.
function startOver() {
  for (const name of rows.keys()) dropRow(name);
  if (live.project && owner !== live.project.name) {
    owner = live.project.name;
    table = readTable(owner) ?? { names: [], isOpen: false };
  }
  fill();
}

const show = () => rows.forEach((row) => row.show());
on("state", show);
on("project", startOver);
box.addEventListener("input", propose);
addEventListener("storage", ({ key }) => {
  if (key !== storageKey(owner)) return;
  table = { ...table, names: readTable(owner)?.names ?? [] };
  fill();
});
addSignalAction({
  label: "Watch",
  title: "Keep it in the watch table",
  order: 20,
  pressed: ({ name }) => isWatched(name),
  run: ({ name }) => (isWatched(name) ? remove(name) : add(name)),
});
