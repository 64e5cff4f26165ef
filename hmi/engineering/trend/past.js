// The trend while the view shows the past: a tape of the scans around that one, which the controller replays.

import { call } from "../../socket.js";
import { Tape } from "./tape.js";

const DELAY_MS = 150; // the moment itself goes first, and a drag along the timeline asks only where it rests
const RETRY_MS = 1000;

export class PastTrend {
  view = null; // also with the past's `scan`, and the `shift` from scans to places
  status = "";
  #loaded = null; // what the tape was asked for
  #asking = null;
  #timer;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  // With no `moment` the past is left. It opens with the times of `held` if the moment lies between them.
  follow(moment, names, span, held) {
    if (!moment || !names.length) {
      this.#stop();
      this.view = this.#loaded = null;
      return;
    }
    const [{ scan, place, time_ms: time }, before] = [moment, this.view];
    const shift = place - scan;
    const old = before ?? held;
    const width = before ? before.to - before.from : span;
    const keepsTimes = old && old.from <= time && time < old.to;
    const from = keepsTimes ? old.from : Math.max(time - width / 2, 0);
    const to = keepsTimes ? old.to : from + width;
    if (before?.shift !== shift) this.#loaded = null;
    const tape = this.#loaded ? before.tape : new Tape("past", 1);
    this.view = { tape, from, to, scan, shift, home: keepsTimes ? old.home : undefined };

    const wanted = { names, place, time, reach: Math.ceil(Math.max(span, to - from)), generation: moment.generation };
    this.#stop();
    if (this.#covers(wanted)) return;
    this.status = "Replaying…";
    this.#timer = setTimeout(() => this.#load(wanted), DELAY_MS);
  }

  #covers({ names, place, reach, generation }) {
    const [loaded, { tape, from, to, scan }] = [this.#loaded, this.view];
    if (!loaded || loaded.generation !== generation || names.some((name) => !tape.series.has(name))) return false;
    const isKnown = (series) => series.ending || series.read(scan).value !== undefined;
    const hasScan = place === loaded.place || [...tape.series.values()].every(isKnown);
    return hasScan && reach <= loaded.reach && from >= loaded.time - loaded.reach && to <= loaded.time + loaded.reach;
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#asking?.abort();
    this.status = "";
  }

  async #load(wanted) {
    const { names, place, reach } = wanted;
    const { signal } = (this.#asking = new AbortController());
    const body = { names, place, reach_ms: reach };
    const answer = await call("POST", "/api/engineering/past/trend", body, signal).catch((error) => error);
    if (signal.aborted) return;
    this.status = answer.message ?? "";
    if (answer.reason === "unreachable") this.#timer = setTimeout(() => this.#load(wanted), RETRY_MS);
    if (!(answer instanceof Error)) {
      [this.view.tape, this.#loaded] = [new Tape(`past ${place} ${reach} ${names}`, answer.cycle_ms), wanted];
      this.view.tape.take(answer, new Set(names));
    }
    this.#onChange();
  }
}
