// A series as the level pieces that the chart draws. There are at most a few for each pixel, however fast it changes.

import { labelOf } from "../../format.js";
import { BAD, GOOD, isText, QUALITIES, UNKNOWN } from "./series.js";

const DENSE_FROM = 3; // points in one pixel

export function piecesOf(series, tape, { from, to }, pixels) {
  const pieces = [];
  const last = Math.min(tape.scanAt(to), tape.last);
  const add = (first, next, piece) =>
    pieces.push({ from: Math.max(tape.timeOf(first), from), to: Math.min(tape.timeOf(next), to), ...piece });
  for (let scan = Math.max(tape.scanAt(from), 0), next; scan <= last; scan = next) {
    const at = series.indexAt(scan);
    const crowdEnd = series.indexAt(tape.scanAt(Math.max(tape.timeOf(scan), from) + (to - from) / pixels));
    if (at >= 0 && crowdEnd - at >= DENSE_FROM) {
      next = Math.min(series.scans[crowdEnd], last + 1);
      for (const piece of summaryOf(series, at, crowdEnd)) add(scan, next, piece);
    } else {
      const { value, quality } = series.read(scan, at);
      const following = at + 1 < series.length ? series.scans[at + 1] : Infinity;
      next = Math.min(following, last + 1, value === undefined ? Infinity : series.lastSeen + 1);
      add(scan, next, value === undefined ? { value: null, quality } : level(series, at, value, quality));
    }
  }
  return pieces;
}

function level({ numbers, signal }, at, value, quality) {
  if (!Number.isFinite(numbers[at])) return { value: null, quality: "nan" };
  const words = isText(signal.type) ? value : signal.type === "BOOL" ? undefined : labelOf(signal, value);
  return { value: numbers[at], quality, words };
}

// The lowest, the highest and the worst, so that neither a spike nor a gap is lost.
function summaryOf({ numbers, qualities }, start, stop) {
  let [low, high, worst, gap] = [Infinity, -Infinity, GOOD, null];
  for (let at = start; at < stop; at++) {
    const number = numbers[at];
    if (qualities[at] > BAD) gap = QUALITIES[UNKNOWN];
    else if (!Number.isFinite(number)) gap ??= "nan";
    else {
      if (number < low) low = number;
      if (number > high) high = number;
      if (qualities[at] > worst) worst = qualities[at];
    }
  }
  const values = low <= high ? [{ value: high, low, quality: QUALITIES[worst] }] : [];
  return gap ? [...values, { value: null, quality: gap }] : values;
}

// The scan to which a pointer jumps: a spike among these scans, or else a lone change, or else the one pointed at.
export function snapped(series, first, last, pointed) {
  const [start, end] = [Math.max(series.indexAt(first), 0), series.indexAt(last)];
  const { numbers, scans } = series;
  let [best, most] = [end - start === 1 || end - start === 2 ? scans[start + 1] : pointed, 0];
  for (let at = start + 1; at < end; at++) {
    const height = Math.min(Math.abs(numbers[at] - numbers[start]), Math.abs(numbers[at] - numbers[end]));
    if (height > most && height > Math.abs(numbers[end] - numbers[start])) [best, most] = [scans[at], height];
  }
  return best;
}
