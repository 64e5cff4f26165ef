// The bar that moves the view through the run: its slider and marks, its buttons, and their keys.

import { element, setText, useStyles } from "../../dom.js";
import { addSignalAction } from "../inspector.js";
import { byId, fetchJson, live, on, toast } from "../live.js";
import "./address.js";
import "./banner.js";
import { destination, END, extent, goLive, goTo, prepare, refresh, search, step, stopSearching, takeOutline } from "./seeking.js";

const PERIOD_MS = 2000;
const INDEXING_PERIOD_MS = 500;
const DWELL_MS = 250;
const LEAP = 100; // scans
const KINDS = { alarm: ["Alarm", "▲"], load: ["Load", "◆"], mode: ["Mode", "■"], force: ["Force", "●"], restore: ["Restore", "↺"] };

const button = (id, text, label, onclick) => element("button", { id, type: "button", "aria-label": label, title: label, onclick }, text);
const slider = element("input", { id: "past-slider", type: "range", step: 1, "aria-label": "Scan shown" });
const marks = element("div", { id: "past-marks", "aria-hidden": "true" });
const box = element("input", { id: "past-box", placeholder: "Scan or time", "aria-label": "Scan or logic time to go to", autocomplete: "off" });
const options = Object.entries(KINDS).map(([value, [label, sign]]) => element("option", { value }, `${sign} ${label}`));
const kind = element("select", { id: "past-kind", "aria-label": "Kind of mark" }, element("option", { value: "" }, "Any mark"), options);
const onward = button("past-on", "▶", "Next scan (.)", () => step(1));
const end = button("past-live", "Live", "Back to live (L)", goLive);
const note = element("p", { id: "past-note", class: "doc" });
const bar = element(
  "section",
  { id: "timeline", "aria-label": "Timeline", "data-unguarded": true },
  element("span", { role: "group" }, button("past-back", "◀", "Previous scan (,)", () => step(-1)), onward),
  element("div", { id: "past-track" }, marks, slider),
  element("form", { onsubmit: goToTyped }, box),
  element(
    "span",
    { id: "past-jumps", role: "group" },
    button("past-earlier", "‹", "Previous mark ({)", () => jump("previous")),
    kind,
    button("past-later", "›", "Next mark (})", () => jump("next")),
  ),
  end,
  note,
);
useStyles("/hmi/engineering/past/past.css");
byId("workspace").append(bar);

let outline = null;
let [timer, dwelling, isDragging, followed] = [0, 0, false, null];

// 1200 and 1,200 are scans, and +5 and -5 count from the one shown. 1m30s and 0:01:30 are logic times.
function goToTyped(event) {
  event.preventDefault();
  const text = box.value.trim().replace(/^scan\s*/i, "");
  const [, sign, digits] = text.match(/^([-+]?)(\d{1,15}|\d{1,3}(?:[,\s_']\d{3}){1,4})$/) ?? [];
  const [, hours = 0, minutes, seconds] = text.match(/^(?:(\d+):)?(\d+):(\d+(?:\.\d+)?)$/) ?? [];
  const number = Number(digits?.replace(/\D/g, ""));
  if (sign) step(sign === "-" ? -number : number);
  else if (digits) goTo({ scan: number });
  else if (minutes) goTo({ time: `${hours}h${minutes}m${seconds}s` });
  else if (/^(t#|time#)?\d.*[a-z]$/i.test(text)) goTo({ time: text });
  else return toast("Give a scan such as 1200, a number of scans such as -50, or a logic time such as 1m30s.");
  box.select();
}

function jump(direction) {
  const kinds = kind.value ? [kind.value] : [];
  search("mark", { kinds, direction }, `${direction} ${kind.value === "mode" ? "change of mode" : kind.value || "mark"}`);
}

function findChange(name, direction) {
  followed = name;
  search("change", { name, direction }, `${direction} change of ${name}`);
}

// Of the signal whose row has the focus, or whose change was last sought, or else of the inspector's first.
function findChangeByKey(direction) {
  const names = [...byId("inspector").querySelectorAll(":not([hidden]) > .signal")].map((row) => row.dataset.name);
  const focused = document.activeElement.closest(".signal")?.dataset.name;
  const name = focused ?? (names.includes(followed) ? followed : (names[0] ?? followed));
  if (name) findChange(name, direction);
  else toast("Choose a signal first, by a click or with the search.");
}

async function fetchOutline() {
  clearTimeout(timer);
  if (!live.isEngineer) return;
  const before = outline;
  if (!document.hidden) outline = (await fetchJson("past").catch(() => null)) ?? outline; // the banner tells of a lost connection
  const isIndexing = outline?.expected != null;
  clearTimeout(timer);
  if (isIndexing || !outline?.is_recording) timer = setTimeout(fetchOutline, isIndexing ? INDEXING_PERIOD_MS : PERIOD_MS);
  if (outline === before) return;
  takeOutline(outline);
  if (live.moment && (!live.moment.is_verified || live.moment.place > outline.last) && live.isRecording) refresh();
  if (JSON.stringify(before?.marks) !== JSON.stringify(outline.marks)) marks.replaceChildren(...outline.marks.map(markNode));
  show();
}

function markNode({ kind, place, after, text, more }) {
  const title = `${text}${more ? `, and ${more} more` : ""}`;
  const node = element("i", { "data-kind": kind, title, onclick: () => goTo({ place, after }) }, KINDS[kind][1]);
  node.style.setProperty("--place", place);
  return node;
}

function noteText() {
  const { first, last, expected, problem } = outline;
  const share = expected > last ? ` ${Math.floor((100 * (last - first)) / (expected - first))}% so far.` : "";
  if (expected !== null) return `Replaying the recording, to check it and to find its marks.${share}`;
  if (problem) return `The timeline ends early, because ${problem}.`;
  if (outline.is_cut) return "The file is cut off at the end of the timeline.";
  return outline.has_dropped ? `The past before scan ${first} has been dropped, to stay within the limit of memory.` : "";
}

function show() {
  [onward.disabled, end.disabled] = [!live.isPast, !live.isPast];
  setText(end, live.isRecording ? "End" : "Live");
  if (live.isRecording) end.title = end.ariaLabel = "To the end (L)";
  options.at(-1).hidden = !live.isRecording;
  if (!outline) return;
  setText(note, noteText());
  if (isDragging) return; // the scale must not move under the pointer
  const { first, last } = extent();
  const place = destination()?.place ?? live.moment?.place ?? last;
  Object.assign(slider, { min: first, max: last, value: Math.min(place, last) });
  slider.ariaValueText = live.moment ? `scan ${live.moment.scan}` : live.isPast ? "" : "live";
  // A change of these moves every mark, so the end is rounded to what can be seen.
  marks.style.setProperty("--first", first);
  marks.style.setProperty("--length", Math.max(1, last - first).toPrecision(3));
}

const KEYS = {
  ",": () => step(-1),
  ".": () => step(1),
  "<": () => step(-LEAP),
  ">": () => step(LEAP),
  "[": () => findChangeByKey("previous"),
  "]": () => findChangeByKey("next"),
  "{": () => jump("previous"),
  "}": () => jump("next"),
  g: () => (box.focus(), box.select()),
  l: goLive,
};

// Many keyboards need AltGr for a bracket, and Windows reports that as Ctrl with Alt.
addEventListener("keydown", (event) => {
  const { key = "", target, ctrlKey, altKey, metaKey } = event;
  if (key === "Escape") stopSearching();
  const isTyping = target !== slider && target.closest?.("input:not([type=checkbox]), select, textarea, [contenteditable]");
  const isOurs = live.isEngineer && byId("edit")?.hidden !== false && !isTyping && !event.defaultPrevented;
  const isChord = metaKey || (ctrlKey && !altKey) || (altKey && /^[a-z]$/i.test(key));
  if (!isOurs || isChord || !Object.hasOwn(KEYS, key.toLowerCase())) return;
  event.preventDefault();
  KEYS[key.toLowerCase()]();
});
box.addEventListener("keydown", ({ key }) => key === "Escape" && slider.focus());
slider.addEventListener("input", () => goTo({ place: slider.valueAsNumber, after: slider.value === slider.max ? END : 0 }));
slider.addEventListener("pointerdown", () => (isDragging = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isDragging = false));
bar.addEventListener("pointerenter", () => (dwelling = setTimeout(prepare, DWELL_MS)));
bar.addEventListener("pointerleave", () => clearTimeout(dwelling));
box.addEventListener("focus", prepare);
box.addEventListener("blur", () => (box.value = "")); // it would pass for the scan that is shown
document.addEventListener("visibilitychange", fetchOutline);

for (const [direction, label, order, key] of [["previous", "‹ Change", 60, "["], ["next", "Change ›", 61, "]"]]) {
  const title = `Go to its ${direction} change (${key})`;
  const enabled = () => direction === "previous" || live.isPast;
  addSignalAction({ label, title, order, enabled, run: ({ name }) => findChange(name, direction) });
}
on("connection", fetchOutline);
on("state", show);
on("past", show);
