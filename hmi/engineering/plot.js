// Draws one lane of the trend. A value holds from the scan of its point up to the next point.

import { formatValue } from "../format.js";

const COLOURS = { good: "#1760c4", uncertain: "#c98a00", bad: "#c01f2f" };
const PADDING = 5;

// The index of the last point at or before the scan, or -1.
export function pointAt(points, scan) {
  let [low, high] = [0, points.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (points[middle].scan <= scan) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function drawLane({ canvas, points, type }, { first, last, gaps, cursor }) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);

  const shown = points.slice(Math.max(0, pointAt(points, first)), pointAt(points, last) + 1);
  const [low, high] = type === "BOOL" ? [0, 1] : range(shown);
  const x = (scan) => (Math.max(0, scan - first) / (last + 1 - first)) * width;
  const y = (value) =>
    low === high ? height / 2 : height - PADDING - ((value - low) / (high - low)) * (height - 2 * PADDING);
  const band = (from, to, colour) => {
    pen.fillStyle = colour;
    pen.fillRect(x(from), 0, Math.max(1, x(to + 1) - x(from)), height);
  };

  const tick = (last + 1 - first) / 10;
  pen.fillStyle = "#e8edf3";
  for (let scan = Math.ceil(first / tick) * tick; scan <= last; scan += tick) pen.fillRect(x(scan), 0, 1, height);

  const lines = { good: new Path2D(), uncertain: new Path2D(), bad: new Path2D() };
  shown.forEach(({ scan, value, quality }, at) => {
    const end = shown[at + 1]?.scan ?? last + 1;
    if (value === true) band(scan, end - 1, "#12934f30");
    lines[quality].moveTo(x(scan), y(Number(shown[at - 1]?.value ?? value)));
    lines[quality].lineTo(x(scan), y(Number(value)));
    lines[quality].lineTo(x(end), y(Number(value)));
  });
  pen.lineWidth = 1.5;
  for (const [quality, line] of Object.entries(lines)) {
    pen.strokeStyle = type === "BOOL" && quality === "good" ? "#12934f" : COLOURS[quality];
    pen.stroke(line);
  }
  for (const [from, to] of gaps) if (from <= to && to >= first) band(from, to, "#c5cdd7");
  if (cursor !== null) band(cursor, cursor, "#14202e55");
  if (type !== "BOOL" && low < high) {
    [pen.fillStyle, pen.font] = ["#5b6b7e", "11px system-ui, sans-serif"];
    pen.fillText(formatValue(high, type, 5), 4, 16);
    pen.fillText(formatValue(low, type, 5), 4, height - 9);
  }
}

function range(points) {
  const numbers = points.map(({ value }) => Number(value)).filter(Number.isFinite);
  return numbers.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}
