// The search box: finds blocks and signals anywhere in the program.

import { element } from "../dom.js";
import { typeName } from "../format.js";
import { reveal } from "./diagram.js";
import { inspectSignal } from "./inspector.js";
import { byId, fetchJson, toast } from "./live.js";

const MOST_SIGNALS = 20;
const input = byId("search");
const list = byId("found");
let searching = Promise.resolve();

async function search() {
  const text = input.value;
  const found = text.trim() ? await results(text).catch((error) => toast(error.message)) : null;
  if (text !== input.value) return;
  list.hidden = !found;
  list.replaceChildren(...(found?.length ? found : [element("p", { class: "doc" }, "Nothing found.")]));
}

async function results(text) {
  const [boxes, signals] = await Promise.all([fetchJson("search", { text }), fetchJson("signals", { text })]);
  const box = ({ path, index, title, type }) =>
    result(title, path ? `${type} in ${path}` : type, () => reveal(path, index));
  const signal = (each) => result(each.name, `signal, ${typeName(each)}`, () => inspectSignal(each.name));
  return [...boxes.map(box), ...signals.slice(0, MOST_SIGNALS).map(signal)];
}

function result(title, about, show) {
  function choose() {
    list.hidden = true;
    byId("surface").focus();
    show();
  }
  return element("button", { onclick: choose }, element("b", {}, title), element("span", { class: "doc" }, about));
}

input.addEventListener("input", () => (searching = search()));
input.addEventListener("focus", () => input.value && (searching = search()));
byId("finder").addEventListener("keydown", async (event) => {
  const stops = [input, ...list.querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    list.hidden = true;
  } else if (event.key === "Enter" && event.target === input) {
    await searching;
    list.querySelector("button")?.click();
  }
});
addEventListener("pointerdown", ({ target }) => byId("finder").contains(target) || (list.hidden = true));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  input.select();
  input.focus();
});
