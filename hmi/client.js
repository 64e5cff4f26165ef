// What a screen needs of the controller: its state as it changes, and a way to write and press.

import { AlarmSource } from "./alarms/source.js";
import { asSeenByThisPage } from "./member.js";
import { momentaryButton } from "./momentary.js";
import { markOld, markPaused, Notices } from "./notices.js";
import { Socket } from "./socket.js";
import { receiptOf } from "./written.js";

// With `banner: false` the page shows the connection and the mode in its own way, and with `alarms: false` the alarms.
// With `system: true`, a member's own screen gets the whole system's names.
// With `arrays: "start"`, an array of more than LONGEST_ARRAY elements has only its first 256.
export function connect({ banner = true, alarms = true, system = false, arrays = "changes" } = {}) {
  const connection = new Connection(banner, alarms, arrays);
  return system ? connection : asSeenByThisPage(connection);
}

// The members of a system that do not run while the system does: each one's mode, by its name.
function haltedMembers(project, { mode, values }) {
  const modes = (project?.members ?? []).map((name) => [name, ["STOP", "RUN", "FAULT"][values[`${name}.$mode`]]]);
  return new Map(mode === "RUN" ? modes.filter(([, own]) => own && own !== "RUN") : []);
}

// With its alarms' signals, a project may have so many tags that a copy for each state would keep the page busy.
const COPY_UP_TO_ALARMS = 500;

export const LONGEST_ARRAY = 65_535;

// For each long array, `elements` has the runs that changed. A copy of the very longest would keep the page busy.
function changedArrays(values, elements) {
  const changed = ([name, runs]) => {
    const array = values[name].length > LONGEST_ARRAY ? values[name] : [...values[name]];
    for (const [first, run] of runs) run.forEach((value, index) => (array[first + index] = value));
    return [name, array];
  };
  return Object.fromEntries(Object.entries(elements).map(changed));
}

class Connection extends AlarmSource {
  project = null;
  state = {
    connected: false,
    live: false,
    canWrite: false,
    role: null,
    mode: null,
    reason: "",
    paused: false,
    forcing: false,
    scan: 0,
    values: {},
    quality: {},
    halted: new Map(),
  };
  #listeners = new Set();
  #projectListeners = new Set();
  #receipts = new Map();
  #session = null;
  #identified = false;
  #lost = false;
  #isNewProject = false;
  #socket;
  #notices;
  #showsAlarms;

  constructor(banner, showsAlarms, arrays) {
    super((type, fields) => this.#socket.ask(type, fields));
    this.#showsAlarms = showsAlarms;
    this.#notices = new Notices(banner);
    this.#socket = new Socket(`/api/live?arrays=${arrays}`, {
      session: (session) => this.#takeSession(session),
      project: (project) => this.#takeProject(project),
      state: (message) => this.#takeState(message),
      alarms: (message) => this.takeAlarms(message),
      identified: () => {
        [this.#identified, this.#lost] = [true, false];
        this.#update({});
      },
      closed: () => {
        [this.#identified, this.#lost] = [false, true];
        this.state = { ...this.state, connected: false, live: false };
        this.loseAlarms();
        this.#update({});
      },
    });
  }

  // The first call comes once there are values. Gives a function that ends the calls.
  onChange(listener) {
    this.#listeners.add(listener);
    if (this.state.mode) listener(this.state);
    return () => this.#listeners.delete(listener);
  }

  // Called with the tags and commands at each connection, and after an online change.
  onProject(listener) {
    this.#projectListeners.add(listener);
    if (this.project) listener(this.project);
    return () => this.#projectListeners.delete(listener);
  }

  // All values land in one scan, whose number it gives. By then `state` shows their effect.
  async write(values) {
    const answer = await this.#socket.ask("write", { values, receipt: true });
    for (const name of Object.keys(values)) this.#receipts.set(name.toLowerCase(), receiptOf(answer, name));
    return answer.scan;
  }

  // Of the last write to that name, for written.js.
  receiptFor(name) {
    return this.#receipts.get(name.toLowerCase());
  }

  press(command) {
    return this.write({ [command]: true });
  }

  // A button that keeps a Boolean input true while it is held.
  momentaryButton(name, options) {
    return momentaryButton(name, (type, fields) => this.#socket.ask(type, fields), options);
  }

  #takeSession(session) {
    this.#session = session;
    const canWrite = session.role === "operator" || session.role === "engineer";
    this.#update({ role: session.role, canWrite, connected: this.state.connected && session.role !== null });
  }

  #takeProject(project) {
    [this.project, this.#isNewProject] = [project, true];
    this.#notices.showAlarms(this.#showsAlarms && project.alarms ? this : null);
    this.expectAlarms(project);
    for (const listener of this.#projectListeners) listener(project);
  }

  #takeState({ type, values, quality, elements, ...condition }) {
    const kept = this.#isNewProject ? {} : this.state;
    const isLarge = this.project.alarms?.length > COPY_UP_TO_ALARMS;
    const merged = (old, changes) => (isLarge && old ? Object.assign(old, changes) : { ...old, ...changes });
    this.#isNewProject = false;
    if (elements) Object.assign(values, changedArrays(kept.values, elements));
    this.#update({
      ...condition,
      connected: true,
      values: merged(kept.values, values),
      quality: merged(kept.quality, quality),
    });
  }

  #update(changes) {
    const state = (this.state = { ...this.state, ...changes });
    state.live = state.connected && state.mode === "RUN";
    state.halted = haltedMembers(this.project, state);
    markOld(Boolean(state.mode) && !state.connected);
    markPaused(state.live && state.paused);
    this.#notices.show(state, this.#identified ? this.#session : null, this.#lost && !state.connected);
    if (state.mode) for (const listener of this.#listeners) listener(state);
  }
}
