// The trend: a lane for each chosen signal, drawn from its change in every scan.

import { element, setText } from "../dom.js";
import { formatValue } from "../format.js";
import { byId, live, on, toast, trend } from "./live.js";
import { drawLane, pointAt } from "./plot.js";

const MOST_LANES = 16;
const MOST_POINTS = 100_000; // a lane
const lanes = new Map();
let gaps = [];
let newest = 0;
let wasLost = false;
let heldAt = null;
let cursor = null; // from 0 to 1 across the lanes

export const isTrended = (name) => lanes.has(name);

export function toggleTrend(signal) {
  if (lanes.has(signal.name)) {
    lanes.get(signal.name).node.remove();
    lanes.delete(signal.name);
  } else if (lanes.size < MOST_LANES) {
    lanes.set(signal.name, addLane(signal));
  } else {
    toast(`The trend holds ${MOST_LANES} signals.`);
  }
  byId("trend").hidden = !lanes.size;
  trend([...lanes.keys()]);
}

function addLane(signal) {
  const [canvas, value] = [element("canvas"), element("output", { "aria-live": "off" })];
  const remove = element(
    "button",
    { class: "close", "aria-label": `Remove ${signal.name}`, onclick: () => toggleTrend(signal) },
    "×",
  );
  const label = element("div", {}, remove, element("b", { title: signal.name }, signal.name), value);
  const node = element(
    "div",
    { class: signal.type === "BOOL" ? "lane boolean" : "lane", "data-name": signal.name },
    label,
    canvas,
  );
  canvas.addEventListener("pointermove", (event) => draw((cursor = event.offsetX / canvas.clientWidth)));
  canvas.addEventListener("pointerleave", () => draw((cursor = null)));
  byId("lanes").append(node);
  return { type: signal.type, points: [], node, canvas, value };
}

function take(message) {
  if (message.scan < newest)
    forget(); // another run of the controller
  else if (wasLost && newest && message.points.length) gaps.push([newest + 1, message.points[0][1] - 1]);
  [newest, wasLost] = [message.scan, false];
  gaps = [...gaps, ...message.gaps].slice(-100);
  for (const [name, scan, value, quality] of message.points) lanes.get(name)?.points.push({ scan, value, quality });
  for (const { points } of lanes.values())
    if (points.length > 1.2 * MOST_POINTS) points.splice(0, points.length - MOST_POINTS);
  draw();
}

function forget() {
  gaps = [];
  for (const lane of lanes.values()) lane.points = [];
}

function draw() {
  const span = Number(byId("trend-span").value);
  const last = heldAt ?? newest;
  const first = last - span + 1;
  const scan = cursor === null ? last : Math.min(last, Math.floor(first + cursor * span));
  setText(byId("trend-cursor"), cursor === null ? `scans ${Math.max(1, first)} to ${last}` : `scan ${scan}`);
  for (const lane of lanes.values()) {
    drawLane(lane, { first, last, gaps, cursor: cursor === null ? null : scan });
    const isSeen = !gaps.some(([from, to]) => from <= scan && scan <= to);
    setText(lane.value, isSeen ? formatValue(lane.points[pointAt(lane.points, scan)]?.value, lane.type, 6) : "");
  }
}

// As `plc sim` prints it: a row for each scan with a change.
function save() {
  const columns = [...lanes.values()].map((lane) => lane.points);
  const scans = [...new Set(columns.flatMap((points) => points.map(({ scan }) => scan)))].sort((a, b) => a - b);
  const text = (words) =>
    /^[\p{L}\d_.[\]]*$/u.test(words) ? words : `"${words.replace(/^[\s=+@-]/, "'$&").replaceAll('"', '""')}"`;
  const cell = (value) => (typeof value === "string" && Number.isNaN(Number(value)) ? text(value) : formatValue(value));
  const rows = scans.map((scan) => [scan, ...columns.map((points) => cell(points[pointAt(points, scan)]?.value))]);
  const csv = [["scan", ...[...lanes.keys()].map(text)], ...rows].map((row) => `${row.join()}\n`);
  const href = URL.createObjectURL(new Blob(csv, { type: "text/csv" }));
  element("a", { href, download: "trend.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

on("trend", take);
on("state", () => (wasLost ||= !live.state.connected));
byId("trend-span").addEventListener("change", draw);
byId("trend-save").addEventListener("click", save);
byId("trend-hold").addEventListener("click", ({ target }) => {
  heldAt = heldAt === null ? newest : null;
  target.setAttribute("aria-pressed", heldAt !== null);
  draw();
});
