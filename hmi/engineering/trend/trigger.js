// The trigger: its form, and the search for its condition among the changes, of which the trend has every one.

import { element, setText } from "../../dom.js";
import { readNumber } from "../../numbers.js";
import { timeText } from "./lane.js";
import { BAD, isText, KEPT_POINTS } from "./series.js";

const SHARES_BEFORE = [0, 0.1, 0.25, 0.5, 0.75, 0.9]; // of the span
const TIME_UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const goesUp = (old, now, level) => old.value < level && now.value >= level;
const goesDown = (old, now, level) => old.value > level && now.value <= level;
const CONDITIONS = {
  rises: { needs: "order", test: (old, now) => now.value > old.value },
  falls: { needs: "order", test: (old, now) => now.value < old.value },
  changes: { test: (old, now) => !Object.is(old.value, now.value) },
  "rises to": { needs: "level", test: goesUp },
  "falls to": { needs: "level", test: goesDown },
  crosses: { needs: "level", test: (...given) => goesUp(...given) || goesDown(...given) },
  "turns bad": { test: (old, now) => now.isBad && !old.isBad },
};

const suits = ({ needs }, type) => !needs || (!isText(type) && (needs === "order" || type !== "BOOL"));

// Integers past 2^53 come as text, and compare exactly as a BigInt.
const exact = (value) => (typeof value !== "string" ? value : /^-?\d+$/.test(value) ? BigInt(value) : Number(value));

function readLevel(text, signal) {
  const [named] = Object.entries(signal.labels).find(([, label]) => label.toLowerCase() === text.trim().toLowerCase()) ?? [];
  const parts = signal.type === "TIME" && /^(\s*[\d.]+\s*(ms|[smhd]))+\s*$/.test(text) && text.matchAll(/([\d.]+)\s*(ms|[smhd])/g);
  const time = parts && [...parts].reduce((sum, [, count, unit]) => sum + count * TIME_UNITS[unit], 0);
  const level = parts ? time : exact(named ?? (text.trim() ? readNumber(text, signal) : NaN));
  if (Number.isNaN(level)) throw new Error(`Type the level as ${signal.type === "TIME" ? "a time, such as 1.5s" : "a number"}.`);
  return level;
}

const select = (label, onchange) => element("select", { "aria-label": label, onchange });

// It keeps the choice if that is still there, and leaves an open list alone.
function offer(choice, options, usual) {
  if (choice.dataset.options === (choice.dataset.options = JSON.stringify(options))) return;
  const chosen = choice.value || usual;
  choice.replaceChildren(...options.map(([value, text]) => element("option", { value, selected: String(value) === chosen }, text)));
}

export class Trigger {
  #signal = select("Signal of the trigger", () => this.#edit());
  #condition = select("Condition", () => this.#edit());
  #level = element("input", { "aria-label": "Level", size: 8, autocomplete: "off", oninput: () => this.#edit() });
  #before = select("Time before the trigger", () => this.#edit());
  #repeats = element("input", { type: "checkbox" });
  #arm = element("button", { class: "primary" }, "Arm");
  #problem = element("span", { class: "problem", role: "alert" });
  #armed = null; // {name, test, level, words}
  #searched = -1; // the last scan
  #filling = null; // the capture whose time after the trigger has yet to pass
  #count = 0;
  #trend;

  // `trend` has `signals()`, `span()`, `tape()`, `release()`, `capture(view)` and `redraw()`.
  constructor(trend) {
    this.#trend = trend;
    const fields = [this.#signal, this.#condition, this.#level, this.#before, element("label", {}, this.#repeats, " Repeat")];
    const onsubmit = (event) => (event.preventDefault(), this.#armed ? this.#edit() : this.#start());
    this.node = element("form", { class: "bar", hidden: true, onsubmit }, "When", fields, this.#arm, this.#problem);
  }

  get status() {
    const ending = this.#armed && this.#trend.tape().series.get(this.#armed.name)?.ending;
    if (!this.#armed || this.#filling) return "";
    if (ending) return `The trigger cannot fire: ${this.#armed.name} has ended.`;
    return `Waiting until ${this.#armed.words}${this.#count ? " again" : ""}.`;
  }

  show() {
    const signals = this.#trend.signals();
    if (this.#armed && !signals.some(({ name }) => name === this.#armed.name)) this.#armed = null;
    offer(this.#signal, signals.map(({ name }) => [name, name]));
    const { type = "" } = signals.find(({ name }) => name === this.#signal.value) ?? {};
    offer(this.#condition, Object.keys(CONDITIONS).filter((each) => suits(CONDITIONS[each], type)).map((each) => [each, each]));
    offer(this.#before, SHARES_BEFORE.map((share) => [share, `keep ${timeText(share * this.#trend.span())} before`]), "0.25");
    this.#level.hidden = CONDITIONS[this.#condition.value].needs !== "level";
    setText(this.#arm, this.#armed ? "Disarm" : "Arm");
  }

  #edit() {
    this.#armed = null;
    setText(this.#problem, "");
    this.#trend.redraw();
  }

  #start() {
    const signal = this.#trend.signals().find(({ name }) => name === this.#signal.value);
    const { needs, test } = CONDITIONS[this.#condition.value];
    let level;
    try {
      level = needs === "level" ? readLevel(this.#level.value, signal) : null;
    } catch (error) {
      return setText(this.#problem, error.message);
    }
    const words = `${signal.name} ${this.#condition.value} ${level === null ? "" : this.#level.value}`.trim();
    this.#trend.release();
    [this.#armed, this.#searched, this.#count] = [{ name: signal.name, test, level, words }, this.#trend.tape().last, 0];
  }

  // Ends the capture that is under way with what it has.
  finish() {
    if (!this.#filling) return;
    const view = this.#filling;
    [this.#filling, view.tape, this.#searched] = [null, view.tape.copy(), Math.min(view.tape.last, view.lastScan())];
    if (!this.#repeats.checked) this.#armed = null;
  }

  // For a run that begins again.
  restart() {
    this.finish();
    this.#searched = -1;
  }

  // Call it when the tape has grown.
  follow(tape) {
    while (this.#filling || (this.#armed && this.#fire(tape))) {
      const { trigger, lastScan, share } = this.#filling;
      // Fast signals would push the trigger itself out of what is kept.
      const isFull = (series) => series.length - series.indexAt(trigger) > ((1 - share) * KEPT_POINTS) / 2;
      if (tape.last < lastScan() && ![...tape.series.values()].some(isFull)) return;
      this.finish();
    }
  }

  #fire(tape) {
    const trigger = this.#search(tape.series.get(this.#armed.name));
    if (trigger === null) return false;
    const [span, share] = [this.#trend.span(), Number(this.#before.value)];
    const from = tape.timeOf(trigger) - share * span;
    const lastScan = () => Math.max(trigger, tape.scanAt(from + span));
    this.#filling = { tape, from, to: from + span, trigger, share, lastScan, count: ++this.#count };
    this.#trend.capture(this.#filling);
    return true;
  }

  // Nothing is known to have happened at the end of a gap, so no change counts there.
  #search(series) {
    if (!series) return null;
    const { test, level } = this.#armed;
    const isNumber = !isText(series.signal.type);
    const point = (at) => ({ value: isNumber ? exact(series.valueOf(at)) : series.valueOf(at), isBad: series.qualities[at] === BAD });
    for (let at = Math.max(series.indexAt(this.#searched) + 1, 1); at < series.length; at++) {
      const areSeen = series.qualities[at - 1] <= BAD && series.qualities[at] <= BAD;
      if (areSeen && test(point(at - 1), point(at), level)) return series.scans[at];
    }
    this.#searched = Math.max(this.#searched, series.lastSeen);
    return null;
  }
}
