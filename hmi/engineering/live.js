// The view's one connection. Each part says which signals it shows, and reads them from `live`.

import { AlarmSource } from "../alarms/source.js";
import { call, Socket } from "../socket.js";

const GLOW_MS = 700;
const TOAST_MS = 6000;

export const live = {
  state: { connected: false, mode: null, paused: false, scan: 0, forced: [], pinned: {} },
  session: null,
  isEngineer: false,
  isLost: false,
  // While the past is shown, `state`, `values`, `quality`, `project` and `halted` are those of its moment.
  isPast: false, // also while the first moment is on its way
  isSeeking: false,
  isRecording: false,
  past: null, // the scan that is shown
  moment: null, // all that the server said of it, such as its `place` and `after`
  now: { connected: false, mode: null, scan: 0, forced: [] }, // the live run's state, whatever is shown
  haltedNow: new Map(),
  get canChange() {
    return !this.isPast;
  },
  project: null,
  values: new Map(),
  quality: new Map(),
  halted: new Map(), // the mode of each member of a system that does not run
};
export const byId = (id) => document.getElementById(id);

const events = new EventTarget();
const wanted = new Map(); // the names that each part shows
const glowing = new Map(); // the Booleans that have just pulsed, and when each glow ends
const risen = new Map(); // when each Boolean last became true
let presentProject = null;
let generation = null; // of the program that is shown
let trended = [];
let watched = "";
let socket;
let session;
let frame = 0;
let glowTimer;
let toastTimer;

// The events are "access", "project", "state", "past" and "trend". The timeline alone hears the others.
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

// This connection as the alarm banner and list expect one.
class AlarmStation extends AlarmSource {
  get project() {
    return live.project;
  }

  get state() {
    return { ...live.state, canWrite: live.isEngineer && live.canChange, isPast: live.isPast, halted: live.halted };
  }

  showScan(scan) {
    seek(scan);
  }

  onChange(listener) {
    const call = () => listener(this.state);
    events.addEventListener("state", call);
    call();
    return () => events.removeEventListener("state", call);
  }
}
export const alarmStation = new AlarmStation((type, fields) => socket.ask(type, fields));
export const presentAlarms = new AlarmSource();
presentAlarms.onAlarms(() => live.isPast || showPresentAlarms());

function showPresentAlarms() {
  const { listed, shelved, suppressed, current } = presentAlarms.alarms;
  alarmStation.takeAlarms({ whole: true, alarms: [...listed, ...shelved, ...suppressed], current });
}

export const watchedNames = () => [...new Set([...wanted.values()].flat())];

export function watch(part, names) {
  wanted.set(part, names);
  const all = new Set(watchedNames());
  const key = [...all].sort().join();
  if (key === watched) return;
  watched = key;
  for (const name of live.values.keys()) if (!all.has(name)) live.values.delete(name);
  if (live.isPast) tell("watch");
  else send("watch", [...all]);
}

export const ask = (type, fields) => socket.ask(type, fields);

export function trend(names) {
  send("trend", (trended = names));
}

// Without a connection there is nothing to do: the names go again when it mends.
function send(type, names) {
  if (live.isEngineer)
    socket.ask(type, { names }).catch((error) => error.reason === "unreachable" || toast(error.message));
}

// The CSS classes for a signal as it is now.
export function look(name) {
  const value = live.values.get(name);
  return {
    on: value === true,
    pulse: glowing.has(name),
    bad: value !== undefined && live.quality.get(name) === "bad",
    uncertain: value !== undefined && live.quality.get(name) === "uncertain",
    forced: Object.hasOwn(live.state.pinned, name),
  };
}

// It asks about the program of the moment that is shown.
export function fetchJson(route, query) {
  const moment = live.moment && { place: live.moment.place, after: live.moment.after };
  return call("GET", `/api/engineering/${route}?${new URLSearchParams({ ...moment, ...query })}`);
}

// Shows a refusal, and says whether there was none.
export async function act(route, body) {
  if (!live.canChange) return toast("This is the past, which cannot be changed.");
  return call("POST", `/api/engineering/${route}`, body).then(
    () => true,
    (error) => toast(error.message),
  );
}

export function toast(text) {
  const node = byId("toast");
  [node.textContent, node.hidden] = [text, false];
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), TOAST_MS);
}

const glow = (name) => glowing.set(name, performance.now() + GLOW_MS);

// However fast updates come, the page is painted at most once a frame, and not at all while it is hidden.
export function repaint() {
  frame ||= requestAnimationFrame((now) => {
    frame = 0;
    for (const [name, end] of glowing) if (end < now) glowing.delete(name);
    tell("state");
    clearTimeout(glowTimer);
    if (glowing.size) glowTimer = setTimeout(repaint, GLOW_MS / 4);
  });
}

function takeState({ values, quality, pulses, ...state }) {
  live.now = { ...state, connected: true };
  tell("present");
  if (live.isPast) return repaint();
  generation = state.generation;
  pulses.forEach(glow);
  for (const [name, value] of Object.entries(values)) {
    // A pulse can also happen to be true just when an update is made.
    if (value === true && live.values.get(name) === false) risen.set(name, performance.now());
    if (value === false && !state.paused && performance.now() - risen.get(name) < GLOW_MS / 2) glow(name);
    live.values.set(name, value);
    live.quality.set(name, quality[name]);
  }
  live.state = live.now;
  repaint();
}

// The past. past/seeking.js fetches its moments.

export const seek = (scan) => tell("seek", { scan });
export const seekPlace = (place, after = 0) => tell("seek", { place, after });
export const shownGeneration = () => generation;

function showProject(project, isJump = false) {
  live.project = project;
  tell("access");
  tell("project", { isJump });
}

function forgetValues() {
  for (const known of [live.values, live.quality, glowing, risen]) known.clear();
}

// No value is shown until a moment comes. With `forgets`, that also holds if one is shown already.
export function leavePresent(forgets = false) {
  if (live.isPast && !forgets) return;
  Object.assign(live, { isPast: true, past: null, moment: null, state: { ...live.state, forced: [], pinned: {} } });
  forgetValues();
  send("watch", []);
  alarmStation.takeAlarms({ whole: true, alarms: [], current: false });
  tell("past");
  tell("state");
}

// All of it is painted at once, so that no value stands under another scan's number.
export function showMoment({ values, quality, alarms, project, ...moment }) {
  const { scan, mode, reason, forced, pinned, forcing, place, after } = moment;
  const hasMoved = place !== live.moment?.place || after !== live.moment?.after;
  const state = { scan, mode, reason, forced, pinned, forcing, paused: false, connected: !live.isLost };
  Object.assign(live, { past: scan, moment, state });
  generation = moment.generation;
  forgetValues();
  for (const [name, value] of Object.entries(values)) {
    live.values.set(name, value);
    live.quality.set(name, quality[name]);
  }
  if (project) showProject(project, true);
  alarmStation.takeAlarms({ whole: true, alarms, current: true });
  if (hasMoved) tell("past");
  tell("state");
}

export function showPresent() {
  if (!live.isPast) return;
  Object.assign(live, { isPast: false, past: null, moment: null, state: { pinned: {}, ...live.now } });
  forgetValues();
  if (presentProject && generation !== live.now.generation) showProject(presentProject, true);
  showPresentAlarms();
  watched = null;
  watch("connection", []);
  tell("past");
  tell("state");
}

function takeAccess() {
  [live.session, live.isEngineer, live.isLost] = [session, session.role === "engineer", false];
  live.state.connected &&= live.isEngineer;
  tell("access");
  tell("state");
}

export function start() {
  socket = new Socket("/api/engineering/live", {
    session(message) {
      session = message;
      if (live.session && !live.isLost) takeAccess();
    },
    identified: takeAccess,
    project(project) {
      const isNewConnection = !live.now.connected;
      [presentProject, watched] = [project, null];
      if (!live.isPast) live.project = project;
      presentAlarms.expectAlarms(project);
      takeAccess();
      if (!live.isPast) {
        live.values.clear();
        tell("project", { isJump: false });
        watch("connection", []);
      }
      trend(trended);
      if (isNewConnection) tell("connection");
    },
    recording() {
      if (live.now.connected) return;
      [live.isRecording, live.now.connected] = [true, true];
      leavePresent();
      takeAccess();
      tell("connection");
    },
    state: takeState,
    alarms: (message) => presentAlarms.takeAlarms(message),
    trend: (message) => tell("trend", message),
    closed() {
      [live.state.connected, live.now.connected, live.isLost] = [false, false, true];
      generation = null; // another controller may answer next
      presentAlarms.loseAlarms();
      tell("state");
    },
    mayRead: ({ role }) => role === "engineer",
  });
}
