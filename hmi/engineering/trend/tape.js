// What the trend knows of one run: each signal's series, and the logic time of each scan.

import { Series } from "./series.js";

const MOST_MARKS = 100;
const SAME_TIME = 1e-4; // milliseconds

export class Tape {
  series = new Map();
  clock = []; // [scan, time], between which time rises evenly
  marks = []; // {scan, word}: the run stood still after that scan
  last = -1;

  // `cycle` serves beyond what the clock covers.
  constructor(run, cycle) {
    [this.run, this.cycle] = [run, cycle];
  }

  // It stays as it is while this one goes on.
  copy() {
    const series = new Map([...this.series].map(([name, each]) => [name, each.copy()]));
    return Object.assign(new Tape(), this, { series, clock: [...this.clock], marks: [...this.marks] });
  }

  // Takes a message as plc/protocols/web/trend.py describes it, as far as it is about these names.
  take({ lanes, spans, points, clock }, names) {
    for (const [name, signal] of Object.entries(lanes)) if (names.has(name)) this.#describe(name, signal);
    for (const [scan, time] of clock) this.#noteTime(scan, time);
    const own = new Map([...this.series.keys()].map((name) => [name, []]));
    for (const point of points) own.get(point[0])?.push(point);
    for (const [name, first, last] of spans) {
      const series = this.series.get(name);
      if (series && !series.ending) series.takeSpan(first, last, own.get(name));
      this.last = Math.max(this.last, last);
    }
  }

  #describe(name, signal) {
    if (!this.series.get(name)?.length) this.series.set(name, new Series({ name, type: "", ...signal }));
    const series = this.series.get(name);
    const { type } = series.signal;
    if (!signal) series.end(series.length ? "removed by an online change" : "not in the program");
    else if (signal.type !== type) series.end(`changed from ${type} to ${signal.type}`);
    else [series.signal, series.ending] = [{ name, ...signal }, ""];
  }

  #noteTime(scan, time) {
    const { clock } = this;
    if (scan <= clock.at(-1)?.[0]) return;
    if (clock.length > 1 && Math.abs(between(clock.at(-2), [scan, time], clock.at(-1)[0]) - clock.at(-1)[1]) < SAME_TIME) {
      clock.pop();
    }
    clock.push([scan, time]);
  }

  mark(scan, word) {
    this.marks = [...this.marks.filter((mark) => mark.scan !== scan), { scan, word }].slice(-MOST_MARKS);
  }

  get first() {
    return Math.min(this.last, ...[...this.series.values()].map(({ length, scans }) => (length ? scans[0] : Infinity)));
  }

  // A scan's values hold from its time until the next scan's.
  get endTime() {
    return this.timeOf(this.last + 1);
  }

  timeOf(scan) {
    const at = this.clock.findLastIndex(([each]) => each <= scan);
    return Math.round(between(...this.#knots(at), scan) * 1e6) / 1e6;
  }

  // The last at or before that time.
  scanAt(time) {
    const [[first, began], [last, ended]] = this.#knots(this.clock.findLastIndex(([, each]) => each <= time));
    return Math.floor(between([began, first], [ended, last], time + SAME_TIME));
  }

  #knots(at) {
    const { clock, cycle } = this;
    if (at >= 0 && at + 1 < clock.length) return [clock[at], clock[at + 1]];
    const [scan, time] = clock[Math.max(at, 0)] ?? [0, 0];
    return [
      [scan, time],
      [scan + 1, time + cycle],
    ];
  }
}

const between = ([x1, y1], [x2, y2], x) => y1 + ((y2 - y1) * (x - x1)) / (x2 - x1);
