// The trend: a lane for each chosen signal, drawn from its change in every scan.
// What it shows is a `view`: a tape, and the logic times `from` and `to`.

import { element, saveAs, setText, useStyles } from "../dom.js";
import { spanText } from "../trend/clock.js";
import { byId, live, on, seek, seekPlace, toast, trend, watch } from "./live.js";
import { csvOf } from "./trend/csv.js";
import { Cursors } from "./trend/cursors.js";
import { bindGestures } from "./trend/gestures.js";
import { keep, recall } from "./trend/kept.js";
import { Lane, TimeAxis } from "./trend/lane.js";
import { PastTrend } from "./trend/past.js";
import { snapped } from "./trend/pieces.js";
import { Tape } from "./trend/tape.js";
import { Trigger } from "./trend/trigger.js";

const MOST_LANES = 16;
const SPANS = [100, 500, 2000, 10_000, 60_000, 600_000, 3_600_000];
const USUAL_SCANS = 1000; // in the first span, unless that would take over a minute
const FEWEST_SCANS = 4;
const KEYS =
  "Trend. Left and Right move the cursor by a scan, and with Control to a change. M measures from it. " +
  "Plus and minus zoom, and Page Up and Page Down pan. Enter goes to the cursor's scan.";

const lanes = new Map();
const axis = new TimeAxis();
const cursors = new Cursors();
const past = new PastTrend(redraw);
let tape = new Tape(null, 1);
let held = null; // a view that stands still
let hasRestarted = false;
let isRunning = true;
let isRecalled = false;
let frame = 0;
let drawn = ""; // what the charts show

const signals = () => [...lanes.values()].map((lane) => lane.signalIn(tape));
const span = () => Number(spanChoice.value);
const shown = () => past.view ?? held ?? { tape, from: tape.endTime - span(), to: tape.endTime };

const trigger = new Trigger({
  signals,
  span,
  redraw,
  release,
  tape: () => tape,
  capture(view) {
    held = view;
    if (!past.view) cursors.reset(view.trigger);
  },
});

// The signals

export const isTrended = (name) => lanes.has(name) && !tape.series.get(name)?.ending;

export function toggleTrend(signal) {
  const isWanted = !isTrended(signal.name);
  removeLane(signal.name);
  if (isWanted && lanes.size === MOST_LANES) return toast(`The trend holds ${MOST_LANES} signals.`);
  if (isWanted) addLane(signal);
  follow();
  if (isWanted) scroller.scrollTop = scroller.scrollHeight;
}

function addLane(signal) {
  const lane = new Lane(signal, () => {
    removeLane(signal.name);
    follow();
    surface.focus({ preventScroll: true });
  });
  lanes.set(signal.name, lane);
  axis.node.before(lane.node);
}

function removeLane(name) {
  lanes.get(name)?.remove();
  lanes.get(name)?.node.remove();
  lanes.delete(name);
  tape.series.delete(name);
}

function follow() {
  if (!lanes.size) {
    release();
    [tape, hasRestarted] = [new Tape(null, 1), false];
  }
  byId("trend").hidden = !lanes.size;
  trend([...lanes.keys()]);
  watch("trend", [...lanes.keys()]);
  keep(live.project.name, signals(), span());
  followPast();
}

function followPast() {
  const wasPast = Boolean(past.view);
  past.follow(live.moment, [...lanes.keys()], span(), held?.tape.run === tape.run ? held : null);
  if (wasPast !== Boolean(past.view)) cursors.reset();
  redraw();
}

function take(message) {
  if (message.run !== tape.run) {
    trigger.restart();
    if (!held && !past.view) cursors.reset();
    [hasRestarted, tape] = [tape.last >= 0, new Tape(message.run, tape.cycle)];
  }
  if (!live.isPast) tape.cycle = live.project.cycle_ms;
  tape.take(message, lanes);
  trigger.follow(tape);
  redraw();
}

// Logic time stands still in a pause and in STOP, so only a mark can show them.
function markHalt() {
  const { connected, mode, paused, scan } = live.now;
  if (!connected) return;
  const wasRunning = isRunning;
  isRunning = mode === "RUN" && !paused;
  if (mode !== "RUN" || (paused && wasRunning)) tape.mark(scan, mode === "RUN" ? "pause" : mode);
}

// What is in sight

function hold() {
  return past.view ?? (held ??= { ...shown(), tape: tape.copy() });
}

function release() {
  trigger.finish();
  held = null;
  cursors.reset();
  redraw();
}

// The view may leave what is known by no more than it did at first.
function frameView(from, width) {
  const view = hold();
  view.home ??= [view.from, view.to];
  const [low, high] = [Math.min(view.home[0], view.tape.timeOf(view.tape.first)), Math.max(view.home[1], view.tape.endTime)];
  width = Math.min(width, Math.max(high - low, span()));
  view.from = Math.min(Math.max(from, low), high - width);
  view.to = view.from + width;
  redraw();
}

function zoom(factor, place = cursors.placeIn(shown()) ?? 0.5) {
  const { from, to, tape } = shown();
  const at = from + place * (to - from);
  const cycle = tape.timeOf(tape.scanAt(at) + 1) - tape.timeOf(tape.scanAt(at));
  const width = Math.max((to - from) * factor, FEWEST_SCANS * cycle);
  frameView(at - place * width, width);
}

function pan(share) {
  const { from, to } = shown();
  frameView(from + share * (to - from), to - from);
}

function setSpan() {
  if (past.view ?? held) zoom(span() / (shown().to - shown().from));
  keep(live.project.name, signals(), span());
  followPast();
}

// The cursor

const within = ({ tape }, scan) => Math.min(Math.max(scan, tape.first), tape.last);
const lastIn = (view) => within(view, view.tape.scanAt(view.to - 1e-3));
const cursorOrEnd = () => cursors.pinned ?? shown().scan ?? lastIn(shown());

function scanAtSpot(view, { place, reach, y }) {
  const at = (share) => view.tape.scanAt(view.from + share * (view.to - view.from));
  const lane = [...lanes.values()].find(({ node }) => node.getBoundingClientRect().bottom > y);
  return within(view, lane ? snapped(lane.seriesIn(view.tape), at(place - reach), at(place + reach), at(place)) : at(place));
}

// It holds the picture, which would otherwise carry the cursor off.
function pin(scan) {
  if (shown().tape.last < 0) return;
  const view = hold();
  [cursors.pinned, cursors.spot] = [within(view, scan), null];
  const [time, width] = [view.tape.timeOf(cursors.pinned), view.to - view.from];
  if (view.tape.timeOf(cursors.pinned + 1) <= view.from || time >= view.to) frameView(time - width / 2, width);
  redraw();
}

function jump(direction) {
  const [view, scan] = [shown(), cursorOrEnd()];
  const changes = [...lanes.values()].flatMap((lane) => {
    const series = lane.seriesIn(view.tape);
    const at = direction > 0 ? series.indexAt(scan) + 1 : series.indexAt(scan - 1);
    return at >= 0 && at < series.length ? [series.scans[at]] : [];
  });
  pin(changes.length ? (direction > 0 ? Math.min : Math.max)(...changes) : scan);
}

function leap(share) {
  const view = shown();
  const scan = view.tape.scanAt(view.tape.timeOf(cursorOrEnd()) + share * (view.to - view.from));
  pin(Math.abs(share) < 1 ? scan : share > 0 ? lastIn(view) : view.tape.scanAt(view.from));
}

function measure(isWanted = cursors.anchor === null) {
  pin(cursorOrEnd());
  cursors.anchor = isWanted ? (cursors.anchor ?? cursors.pinned) : null;
}

// The controller has no past of a run before its restart.
const canGo = () => cursors.pinned !== null && Boolean(past.view || held?.tape.run === tape.run);

function go() {
  if (!canGo()) return;
  if (past.view) seekPlace(cursors.pinned + past.view.shift);
  else seek(cursors.pinned);
}

// In the past a click goes to its scan. In the present that would be a surprise, so there it takes a second step.
function click(spot) {
  pin(scanAtSpot(shown(), spot));
  if (past.view && cursors.anchor === null) go();
}

// Drawing

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  if (!lanes.size || !byId("trend").offsetParent) return;
  const view = shown();
  for (const lane of lanes.values()) lane.fit(view.tape);
  drawCharts(view);

  const pointed = cursors.spot ? scanAtSpot(view, cursors.spot) : cursors.pinned;
  for (const [name, lane] of lanes) {
    const reading = lane.seriesIn(view.tape).read(pointed ?? view.scan ?? lastIn(view));
    // The present is what clients get, which in STOP or under a new force is not what the last scan computed.
    const isPresent = pointed === null && !held && !live.isPast && live.values.has(name) && isTrended(name);
    lane.showReading(view.tape, isPresent ? { value: live.values.get(name), quality: live.quality.get(name) } : reading);
  }
  cursors.draw(surface, view, pointed);
  const range = view.tape.last < 0 ? "" : `scans ${within(view, view.tape.scanAt(view.from))} to ${lastIn(view)}`;
  setText(readout, pointed === null ? range : cursors.describe(view.tape, pointed));
  readout.ariaLive = pointed !== null && !cursors.spot ? "polite" : "off";
  trigger.show();
  setText(status, statusText());
  byId("trend").classList.toggle("in-past", Boolean(past.view));
  holdButton.ariaPressed = Boolean(held);
  goButton.disabled = !canGo();
  measureButton.ariaPressed = cursors.anchor !== null;
}

// Only the lanes in sight, and only if they would look different, which they do not when a cursor moves.
function drawCharts(view) {
  const { top, bottom, width } = scroller.getBoundingClientRect();
  const inSight = [...lanes.values()].filter(({ node }) => {
    const box = node.getBoundingClientRect();
    return box.bottom > top && box.top < bottom;
  });
  const own = inSight.map((lane) => lane.seriesIn(view.tape)).map(({ signal, length, lastSeen }) => [signal, length, lastSeen]);
  if (drawn === (drawn = JSON.stringify([view.tape.run, view.from, view.to, view.tape.last, width, own]))) return;
  for (const row of [...inSight, axis]) row.draw(view);
}

function statusText() {
  if (past.view) return past.status;
  const isEarlier = held && held.tape.run !== tape.run;
  const restart = isEarlier ? "This is the run before a restart." : hasRestarted && !held && "The controller has restarted.";
  const capture = held?.count && `Triggered in scan ${held.trigger}${held.count > 1 ? `, capture ${held.count}` : ""}.`;
  return [capture, trigger.status, restart].filter(Boolean).join(" ");
}

async function save() {
  saveButton.ariaBusy = true;
  saveAs("trend.csv", await csvOf(shown().tape.copy(), [...lanes.keys()]));
  saveButton.ariaBusy = false;
}

// The page

const button = (text, onclick, attributes) => element("button", { onclick, ...attributes }, text);
const options = SPANS.map((each) => element("option", { value: each }, each < 1000 ? `${each} ms` : spanText(each)));
const spanChoice = element("select", { id: "trend-span", "aria-label": "Time shown", onchange: setSpan }, options);
const readout = element("span", { id: "trend-cursor", class: "doc" });
const status = element("span", { id: "trend-status", role: "status" });
const holdButton = button("Hold", () => (held ? release() : redraw(hold())), { id: "trend-hold" });
const measureButton = button("Measure", () => measure(), { title: "Leave a second cursor here, and measure from it" });
const goButton = button("Go to", go, { title: "Show the whole view as it was in the cursor's scan" });
const saveButton = button("CSV", () => saveButton.ariaBusy === "true" || save(), { id: "trend-save" });
const triggerButton = button("Trigger", () => (triggerButton.ariaExpanded = !(trigger.node.hidden = !trigger.node.hidden)), {
  id: "trend-trigger",
  "aria-expanded": "false",
});
const surface = element("div", { id: "trend-surface", tabindex: 0, role: "application", "aria-label": KEYS });
const scroller = element("div", { id: "lanes", onscroll: redraw }, element("div", { class: "stack" }, axis.node, surface));
const bar = element("div", { class: "bar" }, [
  element("h2", {}, "Trend"),
  element("span", { id: "trend-words" }, readout, status),
  spanChoice,
  button("−", () => zoom(2), { "aria-label": "Show more time" }),
  button("+", () => zoom(0.5), { "aria-label": "Show less time" }),
  holdButton,
  measureButton,
  goButton,
  triggerButton,
  saveButton,
]);
byId("trend").replaceChildren(bar, trigger.node, scroller);
Promise.all(["/hmi/trend/uplot/uPlot.min.css", "/hmi/engineering/trend/trend.css"].map(useStyles)).then(redraw);
new ResizeObserver(redraw).observe(scroller);

bindGestures(surface, {
  hover: (spot) => redraw((cursors.spot = spot)),
  place: (spot) => pin(scanAtSpot(shown(), spot)),
  cursorPlace: () => cursors.placeIn(shown()),
  step: (scans) => pin(cursorOrEnd() + (cursors.pinned === null && !past.view ? 0 : scans)),
  fit: () => shown().home && frameView(shown().home[0], shown().home[1] - shown().home[0]),
  clear: () => (cursors.pinned === null && !past.view ? release() : redraw(cursors.reset())),
  click,
  go,
  pan,
  zoom,
  leap,
  jump,
  measure,
});

on("trend", take);
on("past", followPast);
on("state", () => lanes.size && redraw(markHalt()));
on("project", () => {
  if (isRecalled) return;
  isRecalled = true;
  const kept = recall(live.project.name);
  const usual = SPANS.find((each) => each >= Math.min(USUAL_SCANS * live.project.cycle_ms, 60_000));
  spanChoice.value = SPANS.includes(kept.span) ? kept.span : usual;
  for (const signal of kept.signals.slice(0, MOST_LANES)) if (!lanes.has(signal.name)) addLane(signal);
  if (lanes.size) follow();
});
