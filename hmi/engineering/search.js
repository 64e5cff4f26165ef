// The search box: finds blocks, signals, parameters, POUs, alarms and addresses anywhere in the program.

import { element } from "../dom.js";
import { typeName } from "../format.js";
import { reveal } from "./diagram.js";
import { inspectSignal } from "./inspector.js";
import { byId, fetchJson, toast } from "./live.js";
import { showDefinition, showUses } from "./uses.js";

const MOST_SIGNALS = 20;
const BLINK_MS = 50;
const SILENCE_MS = 300; // before an empty list says that the search goes on
const PATIENCE_MS = 1500;
const input = byId("search");
const list = byId("found");
let searching = Promise.resolve();
let chosen = null; // the text for which the list has been closed

// Names and addresses wait for a compile when they are first asked for, which takes a while in a large program.
async function search() {
  const text = input.value;
  if (!text.trim()) return show(text, null);
  const [quick, named] = [results(text), namedResults(text).catch(() => [])];
  try {
    const found = await quick;
    const patience = found[0]?.isExact ? BLINK_MS : found.length ? PATIENCE_MS : SILENCE_MS;
    const early = await Promise.race([named, new Promise((resolve) => setTimeout(resolve, patience))]);
    if (early) return show(text, [...found, ...early].sort(exactFirst));
    show(text, found, "Looking for parameters, functions and addresses…");
    // What is listed keeps its place, since the engineer may be about to choose it.
    const late = named.then((more) => show(text, [...found, ...more]));
    if (!found.length) await late;
  } catch (error) {
    toast(error.message);
    show(text, null);
  }
}

const exactFirst = (one, other) => other.isExact - one.isExact;

function show(text, found, pending) {
  if (text !== input.value || chosen === text) return;
  const [focused, note] = [document.activeElement, pending ?? (found?.length ? "" : "Nothing found.")];
  list.hidden = !found;
  list.replaceChildren(...(found ?? []).map(({ node }) => node), ...(note ? [element("p", { class: "doc" }, note)] : []));
  if (list.contains(focused)) focused.focus();
}

async function results(text) {
  const [boxes, signals] = await Promise.all([fetchJson("search", { text }), fetchJson("signals", { text })]);
  const is = (name) => name.toLowerCase() === text.trim().toLowerCase();
  const box = ({ path, index, title, type, is_exact: exact }) =>
    result(title, path ? `${type} in ${path}` : type, exact, () => reveal(path, index));
  const signal = (each) => result(each.name, `signal, ${typeName(each)}`, is(each.name), () => inspectSignal(each.name));
  return [...boxes.map(box), ...signals.slice(0, MOST_SIGNALS).map(signal)].sort(exactFirst);
}

async function namedResults(text) {
  const lead = ({ title, signal, id }) => (signal ? showUses(signal) : showDefinition(id, title));
  return (await fetchJson("names", { text })).map((each) => result(each.title, each.about, each.is_exact, () => lead(each)));
}

function result(title, about, exact, lead) {
  function choose() {
    [list.hidden, chosen] = [true, input.value];
    byId("surface").focus();
    lead();
  }
  const node = element("button", { onclick: choose }, element("b", {}, title), element("span", { class: "doc" }, about));
  return { node, isExact: exact };
}

function start() {
  chosen = null;
  searching = search();
}

input.addEventListener("input", start);
input.addEventListener("focus", () => (input.value ? start() : namedResults("").catch(() => {})));
byId("finder").addEventListener("keydown", async (event) => {
  const stops = [input, ...list.querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    [list.hidden, chosen] = [true, input.value];
  } else if (event.key === "Enter" && event.target === input) {
    await searching;
    list.querySelector("button")?.click();
  }
});
addEventListener("pointerdown", ({ target }) => byId("finder").contains(target) || ([list.hidden, chosen] = [true, input.value]));
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea") || event.target.isContentEditable;
  if (event.key !== "/" || isTyping || event.defaultPrevented) return;
  event.preventDefault();
  input.select();
  input.focus();
});
