// The picture of a trend. uPlot keeps the scales, the axes and the grid, and the pens are drawn on its canvas.

import { formatValue } from "../format.js";
import { timeTicks } from "./clock.js";
import { GAP_WORDS } from "./pens.js";
import uPlot from "./uplot/uPlot.esm.js";

const [INK, GRID, GAP] = ["#535b64", "#d5d9dd", "#7d848c"];
const DOUBT_COLOURS = { bad: "#c01f2f" }; // of a line; an operator's trend leaves a gap there
const GAP_COLOURS = { bad: "#a0189b", nan: "#a0189b", fault: "#a0189b" };
const FONT_SIZE = 11;
const font = (ratio = 1) => `${FONT_SIZE * ratio}px system-ui, sans-serif`;
const HALF_DIGIT = 0.3 * FONT_SIZE;
const LANE = 20; // the height for a Boolean
const WIDTH_FOR_AN_AXIS = 150;
const WIDTH_FOR_A_TIME = 84;

export class Chart {
  #plot;
  #pens;
  #scales;
  #withAxis;
  #view = null;
  #ticks;

  // Charts that lie above one another give one `axisWidth`, and only the lowest `showsTimes`.
  // `ticks(view, most)` gives the times to mark, each with its label.
  constructor(host, pens, { width, height }, { ticks = calendarTicks, showsTimes = true, axisWidth = 0 } = {}) {
    this.#ticks = ticks;
    const numbers = pens.filter((pen) => !pen.isBoolean);
    const lanes = numbers.length ? Math.min((pens.length - numbers.length) * LANE, height / 2) : 0;
    this.#pens = pens;
    this.#scales = [...new Set(numbers.map((pen) => pen.scale))].map((key) => ({
      key,
      pens: numbers.filter((pen) => pen.scale === key),
    }));
    this.#withAxis = this.#scales.slice(0, Math.max(2, Math.floor(width / WIDTH_FOR_AN_AXIS) - 1));
    const alone = [lanes + 8, this.#withAxis.length > 1 ? 0 : 24, 0, this.#withAxis.length ? 0 : 24];
    const stacked = numbers.length ? [6, 0, 6, 0] : [0, 0, 0, axisWidth];
    const options = {
      width,
      height,
      padding: axisWidth ? stacked : alone,
      cursor: { show: false },
      legend: { show: false },
      scales: {
        x: { time: false },
        ...Object.fromEntries(this.#scales.map(({ key, pens }) => [key, { range: rangeOf(pens[0]) }])),
      },
      series: [{}, ...this.#scales.map(({ key }) => ({ scale: key, paths: () => null, points: { show: false } }))],
      axes: [this.#timeAxis(width, showsTimes), ...this.#withAxis.map((scale, at) => valueAxis(scale, at, axisWidth))],
      hooks: { draw: [() => this.#view && this.#drawPens()] },
    };
    this.#plot = new uPlot(options, null, host);
  }

  // The element that lies over the lines.
  get area() {
    return this.#plot.over;
  }

  rangeOf(pen) {
    const { min, max } = this.#plot.scales[pen.scale] ?? {};
    return pen.isBoolean || min == null ? [0, 1] : [min, max];
  }

  lacksAxis(pen) {
    return !pen.isBoolean && !this.#withAxis.some(({ key }) => key === pen.scale);
  }

  // `view` has `from`, `to`, the calendar's `offsets`, and `lines`, which has the pieces of each pen.
  // A piece may have `words` to write on it, and a `low` if it stands for many values, of which `value` is the highest.
  show(view) {
    this.#view = view;
    const extents = this.#scales.map(({ pens }) => extent(pens.filter((pen) => pen.isShown), view.lines));
    this.#plot.batch(() => this.#plot.setData([[view.from, view.to], ...extents]));
  }

  remove() {
    this.#plot.destroy();
  }

  #timeAxis(width, isShown) {
    let ticks = new Map();
    const splits = (plot, _, from, to) => {
      const most = (plot.bbox.width / uPlot.pxRatio || width) / WIDTH_FOR_A_TIME;
      ticks = this.#view ? this.#ticks({ ...this.#view, from, to }, Math.max(most, 2)) : new Map();
      return [...ticks.keys()];
    };
    // A time that the right edge cuts off would read as another.
    const fits = (plot, time, label) => plot.valToPos(time, "x") + plot.bbox.left / uPlot.pxRatio + label.length * HALF_DIGIT <= width;
    const values = (plot) => [...ticks].map(([time, label]) => (isShown && fits(plot, time, label) ? label : null));
    const look = isShown ? { size: 22 } : { size: 0, ticks: { show: false } };
    return { ...axisLook(INK), ...look, incrs: [1e15], space: 0, splits, values };
  }

  #drawPens() {
    const [plot, ratio] = [this.#plot, uPlot.pxRatio];
    const { ctx, bbox } = plot;
    const x = (time) => plot.valToPos(time, "x", true);
    const shown = this.#pens.filter((pen) => pen.isShown);
    const booleans = this.#pens.filter((pen) => pen.isBoolean);
    const lanes = this.#scales.length ? { top: 0, height: bbox.top - 8 * ratio } : bbox;
    const lane = lanes.height / booleans.length;
    ctx.save();
    Object.assign(ctx, { font: font(ratio), textAlign: "left", textBaseline: "top", lineJoin: "round" });
    this.#drawGaps(shown, x);
    for (const pen of shown) {
      const laneTop = lanes.top + lane * booleans.indexOf(pen);
      const [low, high] = this.rangeOf(pen);
      const y = pen.isBoolean
        ? (value) => laneTop + lane * (value ? 0.2 : 0.9)
        : (value) => plot.valToPos(Math.min(Math.max(value, low), high), pen.scale, true);
      if (pen.isFilled) fillPulses(ctx, pen, this.#view.lines.get(pen), x, y);
      drawLine(ctx, pen, this.#view.lines.get(pen), x, y);
      drawPieceWords(ctx, pen, this.#view.lines.get(pen), x, y);
      if (pen.isBoolean) drawWords(ctx, pen.label, bbox.left + 3 * ratio, laneTop + lane * 0.25, pen.colour);
    }
    ctx.restore();
  }

  // A gap that all the pens have is a band of the whole height. One that only some have is a strip for each.
  #drawGaps(pens, x) {
    const [{ ctx, bbox }, ratio] = [this.#plot, uPlot.pxRatio];
    const gaps = new Map();
    for (const pen of pens) {
      for (const { from, to, value, quality } of this.#view.lines.get(pen)) {
        if (value !== null) continue;
        const [left, right] = [Math.floor(x(from)), Math.ceil(x(to))];
        const key = `${quality} ${left} ${right}`;
        if (!gaps.has(key)) gaps.set(key, { left, width: Math.max(right - left, ratio), quality, owners: new Set() });
        gaps.get(key).owners.add(pen);
      }
    }
    const strip = Math.min((FONT_SIZE + 4) * ratio, bbox.height / pens.length);
    for (const { left, width, quality, owners } of gaps.values()) {
      const colour = GAP_COLOURS[quality] ?? GAP;
      const draw = (top, height, words) => {
        ctx.fillStyle = `${colour}30`;
        ctx.fillRect(left, top, width, height);
        const fitting = words.find((text) => ctx.measureText(text).width + 6 * ratio < width);
        if (fitting) drawWords(ctx, fitting, left + 3 * ratio, top + 2 * ratio, GAP_COLOURS[quality] ?? INK);
      };
      const word = GAP_WORDS[quality];
      if (owners.size === pens.length) draw(bbox.top, bbox.height, [word]);
      else for (const pen of owners) draw(bbox.top + strip * pens.indexOf(pen), strip, [`${pen.label}: ${word}`, word]);
    }
  }
}

const calendarTicks = ({ offsets, from, to }, most) => timeTicks(offsets, from, to, most);

const axisLook = (stroke) => ({
  stroke,
  font: font(),
  gap: 2,
  grid: { stroke: GRID, width: 1 },
  ticks: { stroke: GRID, width: 1, size: 4 },
});

function valueAxis({ key, pens }, at, fixedWidth) {
  const [{ tag, unit, colour }] = pens;
  const look = axisLook(pens.length === 1 ? colour : INK);
  const isWhole = pens.every((pen) => pen.tag.type && !/REAL|TIME/.test(pen.tag.type));
  const type = tag.type === "TIME" ? "TIME" : "LREAL";
  const text = (value) => (isWhole && value % 1 ? "" : formatValue(value, type, fixedWidth ? 6 : 9));
  return {
    ...look,
    scale: key,
    side: at % 2 ? 1 : 3,
    space: fixedWidth ? 18 : 28,
    grid: { ...look.grid, show: at === 0 },
    label: (tag.type !== "TIME" && unit) || undefined,
    labelFont: font(),
    labelSize: FONT_SIZE + 4,
    values: (_, splits) => splits.map(text),
    size: (_, texts) => fixedWidth || 10 + 7 * Math.max(3, ...(texts ?? []).map((each) => each.length)),
  };
}

function rangeOf({ range, tag, unit }) {
  const floor = tag.min ?? (unit === "%" || /^U|BYTE|WORD|TIME/.test(tag.type) ? 0 : -Infinity);
  const atRest = [floor >= 0 ? 0 : -1, unit === "%" ? 100 : 1];
  return (_, low, high) => {
    if (range || low == null) return range ?? [0, 1];
    // Past these bounds the steps between ticks could not be told apart, or counted.
    [low, high] = [low, high].map((end) => Math.min(Math.max(end, -1e30), 1e30));
    const size = Math.max(Math.abs(low), Math.abs(high));
    const margin = high - low > Math.max(size * 1e-7, 1e-12) ? (high - low) * 0.06 : Math.max(size * 0.05, 1e-9);
    return size ? [low >= floor ? Math.max(low - margin, floor) : low - margin, high + margin] : atRest;
  };
}

function extent(pens, lines) {
  let [low, high] = [Infinity, -Infinity];
  for (const pen of pens) {
    for (const { value, low: least = value } of lines.get(pen)) {
      if (value !== null) [low, high] = [Math.min(low, least), Math.max(high, value)];
    }
  }
  return low <= high ? [low, high] : [null, null];
}

// A value holds until the next, so the line is made of steps. What is uncertain is dotted.
function drawLine(ctx, { colour }, line, x, y) {
  const ratio = uPlot.pxRatio;
  const paths = { good: new Path2D(), uncertain: new Path2D(), bad: new Path2D() };
  let last = null;
  for (const piece of line) {
    if (piece.low !== undefined) {
      const [left, top] = [Math.floor(x(piece.from)), y(piece.value) - ratio / 2];
      ctx.fillStyle = DOUBT_COLOURS[piece.quality] ?? (piece.quality === "good" ? colour : `${colour}70`);
      ctx.fillRect(left, top, Math.max(Math.ceil(x(piece.to)) - left, ratio), y(piece.low) - top + ratio / 2);
    } else if (piece.value !== null) {
      const [path, left, level] = [paths[piece.quality], x(piece.from), y(piece.value)];
      if (last?.quality !== piece.quality) path.moveTo(left - (last ? 0 : ratio), last ? y(last.value) : level);
      path.lineTo(left, level);
      path.lineTo(x(piece.to), level);
    }
    last = piece.value === null || piece.low !== undefined ? null : piece;
  }
  Object.assign(ctx, { strokeStyle: colour, lineWidth: 1.5 * ratio });
  ctx.setLineDash([2 * ratio, 3 * ratio]);
  ctx.stroke(paths.uncertain);
  ctx.setLineDash([]);
  ctx.stroke(paths.good);
  ctx.strokeStyle = DOUBT_COLOURS.bad;
  ctx.stroke(paths.bad);
}

// Wide enough that one scan shows beside a cursor.
function fillPulses(ctx, { colour }, line, x, y) {
  for (const { from, to } of line.filter(({ value, low }) => value === 1 && low === undefined)) {
    const [width, least] = [x(to) - x(from), 3 * uPlot.pxRatio];
    ctx.fillStyle = width < least ? colour : `${colour}30`;
    ctx.fillRect(x(from), y(1), Math.max(width, least), y(0) - y(1));
  }
}

// Above the line, or below it near the top. On a lane with no scale, a stroke shows where the words change.
function drawPieceWords(ctx, { colour, isBoolean }, line, x, y) {
  const ratio = uPlot.pxRatio;
  const height = (FONT_SIZE + 3) * ratio;
  ctx.fillStyle = colour;
  for (const { from, to, value, words } of line.filter((piece) => piece.words !== undefined)) {
    const [left, level, room] = [x(from), y(value), x(to) - x(from) - 6 * ratio];
    if (isBoolean) ctx.fillRect(left, level - height, ratio, height);
    const fits = room > 3 * ratio * words.length && ctx.measureText(words).width < room;
    if (fits) ctx.fillText(words, left + 3 * ratio, level < height ? level + 3 * ratio : level - height);
  }
}

function drawWords(ctx, text, left, top, colour) {
  ctx.fillStyle = colour;
  ctx.fillText(text, left, top);
}
