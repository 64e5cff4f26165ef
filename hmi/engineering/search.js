// The search box: finds blocks anywhere in the program, and goes to them.

import { element } from "../dom.js";
import { reveal } from "./diagram.js";
import { byId, fetchJson, toast } from "./live.js";

const input = byId("search");
const list = byId("found");
let searching = Promise.resolve();

async function search() {
  const text = input.value;
  const found = text.trim() ? await fetchJson("search", { text }).catch((error) => toast(error.message)) : null;
  if (text !== input.value) return;
  list.hidden = !found;
  list.replaceChildren(...(found?.length ? found.map(result) : [element("p", { class: "doc" }, "Nothing found.")]));
}

function result({ path, index, title, type }) {
  function choose() {
    list.hidden = true;
    byId("surface").focus();
    reveal(path, index);
  }
  const where = element("span", { class: "doc" }, path ? `${type} in ${path}` : type);
  return element("button", { onclick: choose }, element("b", {}, title), where);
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
