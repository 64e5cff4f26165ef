// What is known of one signal: a point for each change, which holds until the next point or the last scan seen.

export const QUALITIES = ["good", "uncertain", "bad", "unknown", "ended"];
export const [GOOD, UNCERTAIN, BAD, UNKNOWN, ENDED] = QUALITIES.keys();
export const KEPT_POINTS = 100_000; // at least
const MOST_POINTS = 131_072;
const MOST_CHARACTERS = 3_000_000;

export const isText = (type) => /^(STRING|DATE$|TOD$|DT$)/.test(type);

// Points are only appended, and old ones are dropped into new arrays, so a copy may share the arrays.
export class Series {
  scans = new Float64Array(0);
  numbers = new Float64Array(0);
  qualities = new Uint8Array(0);
  texts = []; // of the values that a number cannot hold: strings, dates and large integers
  length = 0;
  characters = 0;
  lastSeen = -1;
  ending = ""; // why it goes no further

  constructor(signal) {
    this.signal = signal;
  }

  copy() {
    return Object.assign(new Series(this.signal), this);
  }

  // `points` are [name, scan, value, quality], and those outside the span are passed over.
  takeSpan(first, last, points) {
    for (const [, scan, value, quality] of points) {
      if (scan < first || scan > last || scan <= this.lastSeen) continue;
      if (first > this.lastSeen + 1 && this.#isOpen) this.#push(this.lastSeen + 1, NaN, UNKNOWN);
      const [at, code] = [this.length - 1, QUALITIES.indexOf(quality)];
      if (this.qualities[at] !== code || !Object.is(this.valueOf(at), value)) this.#push(scan, value, code);
      this.lastSeen = scan;
    }
    if (this.#isOpen && first <= this.lastSeen + 1) this.lastSeen = Math.max(this.lastSeen, last);
  }

  end(why) {
    if (this.#isOpen) this.#push(this.lastSeen + 1, NaN, ENDED);
    this.ending = why;
  }

  get #isOpen() {
    return this.qualities[this.length - 1] < UNKNOWN;
  }

  // Of the last point at or before the scan, or -1.
  indexAt(scan) {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.scans[middle] <= scan) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  // As the controller sent it.
  valueOf(at) {
    return this.texts[at] ?? (this.signal.type === "BOOL" ? this.numbers[at] === 1 : this.numbers[at]);
  }

  // The value is undefined unless the scan was seen.
  read(scan, at = this.indexAt(scan)) {
    const code = at < 0 ? UNKNOWN : this.qualities[at];
    if (code === ENDED) return { quality: "ended" };
    if (code === UNKNOWN || scan > this.lastSeen) return { quality: "unknown" };
    return { value: this.valueOf(at), quality: QUALITIES[code] };
  }

  #push(scan, value, quality) {
    if (this.characters > MOST_CHARACTERS) this.#keep(Math.ceil(this.length * 0.75), this.scans.length);
    if (this.length === MOST_POINTS) this.#keep(KEPT_POINTS, MOST_POINTS);
    if (this.length === this.scans.length) this.#keep(this.length, Math.max(64, 2 * this.length));
    const at = this.length++;
    [this.scans[at], this.qualities[at]] = [scan, quality];
    this.numbers[at] = isText(this.signal.type) ? 0 : Number(value);
    if (typeof value === "string") [this.texts[at], this.characters] = [value, this.characters + value.length];
  }

  #keep(count, room) {
    const start = this.length - count;
    for (const part of ["scans", "numbers", "qualities"]) {
      const kept = new this[part].constructor(room);
      kept.set(this[part].subarray(start, this.length));
      this[part] = kept;
    }
    [this.texts, this.length] = [this.texts.slice(start), count];
    this.characters = this.texts.reduce((sum, text) => sum + text.length, 0);
  }
}
