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
  canChange: true,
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
let trended = [];
let watched = "";
let socket;
let session;
let frame = 0;
let glowTimer;
let toastTimer;

// The events are "access", "project", "state" and "trend".
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

// This connection as the alarm banner and list expect one.
class AlarmStation extends AlarmSource {
  get project() {
    return live.project;
  }

  get state() {
    return { ...live.state, canWrite: live.isEngineer, halted: live.halted };
  }

  onChange(listener) {
    const call = () => listener(this.state);
    events.addEventListener("state", call);
    call();
    return () => events.removeEventListener("state", call);
  }
}
export const alarmStation = new AlarmStation((type, fields) => socket.ask(type, fields));

export function watch(part, names) {
  wanted.set(part, names);
  const all = new Set([...wanted.values()].flat());
  const key = [...all].sort().join();
  if (key === watched) return;
  watched = key;
  for (const name of live.values.keys()) if (!all.has(name)) live.values.delete(name);
  send("watch", [...all]);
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

export const fetchJson = (route, query) => call("GET", `/api/engineering/${route}?${new URLSearchParams(query)}`);

// Shows a refusal, and says whether there was none.
export function act(route, body) {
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
  pulses.forEach(glow);
  for (const [name, value] of Object.entries(values)) {
    // A pulse can also happen to be true just when an update is made.
    if (value === true && live.values.get(name) === false) risen.set(name, performance.now());
    if (value === false && !state.paused && performance.now() - risen.get(name) < GLOW_MS / 2) glow(name);
    live.values.set(name, value);
    live.quality.set(name, quality[name]);
  }
  live.state = { ...state, connected: true };
  repaint();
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
      [live.project, watched] = [project, null];
      alarmStation.expectAlarms(project);
      takeAccess();
      live.values.clear();
      tell("project");
      watch("connection", []);
      trend(trended);
    },
    state: takeState,
    alarms: (message) => alarmStation.takeAlarms(message),
    trend: (message) => tell("trend", message),
    closed() {
      [live.state.connected, live.isLost] = [false, true];
      alarmStation.loseAlarms();
      tell("state");
    },
    mayRead: ({ role }) => role === "engineer",
  });
}
