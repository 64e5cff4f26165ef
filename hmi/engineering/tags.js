// The tag table. A click on a row opens it in the inspector, to force or trend it.

import { element, setText } from "../dom.js";
import { typeName } from "../format.js";
import { inspectSignal, valueView } from "./inspector.js";
import { byId, fetchJson, live, on, toast, watch } from "./live.js";
import { notedTags } from "./tag_notes.js";

const MOST_ROWS = 300;
const section = byId("tags");
let values = [];
let isShown = false;
let requests = 0;

export function showTags(shown) {
  isShown = shown;
  fill();
}

async function fill() {
  const [text, request] = [byId("tag-filter").value, ++requests];
  const signals = isShown && live.project ? await matching(text) : [];
  if (request !== requests) return;
  const shown = signals.slice(0, MOST_ROWS);
  values = shown.map(valueView);
  section.querySelector("tbody").replaceChildren(...shown.map((signal, at) => row(signal, values[at].node)));
  setText(
    section.querySelector(":scope > .doc"),
    shown.length < MOST_ROWS ? "" : `These are the first ${MOST_ROWS}: narrow the filter.`,
  );
  watch(
    "tags",
    shown.map(({ name }) => name),
  );
  show();
}

async function matching(text) {
  const noted = await notedTags().catch(() => live.project.tags);
  const tags = noted.filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()));
  if (!byId("all-signals").checked) return tags;
  const published = new Set(tags.map(({ name }) => name));
  const all = (await fetchJson("signals", { text }).catch((error) => toast(error.message))) ?? [];
  return [...tags, ...all.filter(({ name }) => !published.has(name))];
}

function row(signal, value) {
  const access = signal.writable === undefined ? "unpublished" : signal.writable ? "read, write" : "read";
  const cells = [
    element("button", { class: "link" }, signal.name),
    value,
    typeName(signal),
    access,
    signal.modbus,
    signal.doc,
  ];
  const attributes = { "data-name": signal.name, onclick: () => inspectSignal(signal.name) };
  return element(
    "tr",
    attributes,
    cells.map((cell) => element("td", {}, cell)),
  );
}

const show = () => values.forEach((value) => value.show());
on("state", show);
byId("tag-filter").addEventListener("input", fill);
byId("all-signals").addEventListener("change", fill);
