// One signal's row in the trend: its name, its reading and its chart. The row with no signal has the time axis.

import { element, setText } from "../../dom.js";
import { formatValue, labelOf } from "../../format.js";
import { Chart } from "../../trend/chart.js";
import { timeTicks } from "../../trend/clock.js";
import { piecesOf } from "./pieces.js";
import { isText, Series } from "./series.js";

const AXIS_WIDTH = 60; // as in trend.css
const [NUMBER_COLOUR, BOOLEAN_COLOUR] = ["#1760c4", "#12934f"];
const MOST_CHARACTERS = 200;

export const timeText = (ms) => formatValue(Math.round(ms * 1e6) / 1e6, "TIME", 15);

function logicTicks({ from, to }, most) {
  const times = [...timeTicks([[0, 0]], from, to, most / (to > 3_600_000 ? 1.3 : 1)).keys()];
  return new Map(times.filter((time) => time >= 0).map((time) => [time, timeText(time)]));
}

class Row {
  host = element("div", { class: "chart" });
  #chart = null;
  #builtFor = "";

  // The chart is made again only for another size or type.
  chartFor(pens) {
    const size = { width: this.host.clientWidth, height: this.host.clientHeight };
    if (this.#builtFor !== (this.#builtFor = JSON.stringify([size, pens]))) {
      this.remove();
      const look = { ticks: logicTicks, showsTimes: !pens.length, axisWidth: AXIS_WIDTH };
      this.#chart = size.width > AXIS_WIDTH && size.height ? new Chart(this.host, pens, size, look) : null;
      this.pen = pens[0];
    }
    return this.#chart;
  }

  remove() {
    this.#chart?.remove();
  }
}

export class TimeAxis extends Row {
  node = element("div", { class: "times" }, element("div", { class: "doc" }, "Logic time"), this.host);

  draw({ from, to }) {
    this.chartFor([])?.show({ from, to, lines: new Map() });
  }
}

export class Lane extends Row {
  #value = element("output", { "aria-live": "off" });
  #quality = element("span", { class: "quality good" });
  #ending = element("i", { role: "status" });

  constructor(signal, onRemove) {
    super();
    const { name } = (this.signal = signal);
    const remove = element("button", { class: "close", "aria-label": `Remove ${name}`, onclick: onRemove }, "×");
    const reading = element("span", {}, this.#value, this.#quality);
    const label = element("div", {}, remove, element("b", { title: name }, name), reading, this.#ending);
    this.node = element("div", { class: "lane", "data-name": name }, label, this.host);
  }

  seriesIn(tape) {
    return tape.series.get(this.signal.name) ?? new Series(this.signal);
  }

  // The page may know labels that the controller's signal lacks.
  signalIn(tape) {
    const { signal } = this.seriesIn(tape);
    const labels = Object.keys(signal.labels ?? {}).length ? signal.labels : (this.signal.labels ?? {});
    return { ...signal, labels, type: signal.type || this.signal.type };
  }

  // It comes before any lane is drawn, since it decides which of them are in sight.
  fit(tape) {
    const { type } = this.signalIn(tape);
    this.node.classList.toggle("boolean", type === "BOOL" || isText(type));
    setText(this.#ending, this.seriesIn(tape).ending);
  }

  draw(view) {
    const { type } = this.signalIn(view.tape);
    const colour = type === "BOOL" ? BOOLEAN_COLOUR : NUMBER_COLOUR;
    const look = { colour, isFilled: type === "BOOL", isBoolean: type === "BOOL" || isText(type) };
    const pen = { tag: { type }, scale: "y", label: "", isShown: true, ...look };
    const chart = this.chartFor([pen]);
    if (!chart) return;
    const series = Object.assign(this.seriesIn(view.tape).copy(), { signal: this.signalIn(view.tape) });
    const pieces = piecesOf(series, view.tape, view, this.host.clientWidth - AXIS_WIDTH);
    chart.show({ from: view.from, to: view.to, lines: new Map([[this.pen, pieces]]) });
  }

  showReading(tape, { value, quality }) {
    const signal = this.signalIn(tape);
    const label = labelOf(signal, value);
    const number = formatValue(value, signal.type, 17).slice(0, MOST_CHARACTERS);
    const text = [number, signal.type !== "TIME" && signal.unit, label && `(${label})`].filter(Boolean).join(" ");
    setText(this.#value, value !== undefined ? text : quality === "ended" ? "ended" : "no data");
    this.#value.title = this.#value.textContent;
    setText(this.#quality, value === undefined ? "good" : quality);
    this.#quality.className = `quality ${this.#quality.textContent}`;
  }
}
