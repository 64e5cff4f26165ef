// The page names its tags in data- attributes, and this joins them to the controller. It holds no logic.

import { connect } from "/hmi/client.js";

const DRUM_UNITS_A_MM = 1 / 3;
const TREND_POINTS = 600;
const TREND_PERIOD_MS = 100;

const plc = connect();
const byId = (id) => document.getElementById(id);
const all = (selector) => document.querySelectorAll(selector);
const samples = [];

async function write(values) {
  byId("problem").textContent = "";
  try {
    await plc.write(values);
  } catch (error) {
    byId("problem").textContent = error.message;
    showControls(plc.state);
  }
}

function showControls({ values, live, canWrite }) {
  for (const control of all("main button, main input")) {
    const { needs } = control.dataset;
    control.disabled = !live || !canWrite || Boolean(needs && !values[needs]);
  }
  for (const field of all("[data-write]:not(:focus)")) field.value = values[field.dataset.write];
  for (const box of all("[data-break]:not(:focus)")) box.checked = values.break_transmitters[box.dataset.break];
}

function showDrum({ values, quality, live }) {
  for (const text of all("[data-show]")) {
    const { show, unit } = text.dataset;
    text.textContent = quality[show] === "bad" ? "bad" : `${Math.round(values[show])} ${unit}`;
    for (const grade of ["uncertain", "bad"]) text.classList.toggle(grade, quality[show] === grade);
  }
  for (const lamp of all("[data-lamp]")) lamp.classList.toggle("on", values[lamp.dataset.lamp]);
  byId("water").setAttribute("transform", `translate(0 ${-values.level * DRUM_UNITS_A_MM})`);
  byId("water").classList.toggle("unknown", quality.level === "bad");
  byId("setpoint-line").setAttribute("transform", `translate(0 ${-values.setpoint * DRUM_UNITS_A_MM})`);
  byId("valve").classList.toggle("open", values.feed_valve > 1);
  byId("flame").style.transform = `scale(${values.burner_on ? 0.4 + values.firing * 0.006 : 0})`;
  byId("no-plant").hidden = !live || quality.steam_flow !== "bad";
}

// A missing sample lifts the pen.
function trace(name) {
  const start = TREND_POINTS - samples.length;
  const move = (sample, at) => (sample ? `${samples[at - 1] ? "L" : "M"}${start + at} ${-sample[name]}` : "");
  return samples.map(move).join("");
}

function extendTrend() {
  const { values, quality, live } = plc.state;
  samples.push(live && quality.level !== "bad" ? { level: values.level, setpoint: values.setpoint } : null);
  if (samples.length > TREND_POINTS) samples.shift();
  byId("level-trend").setAttribute("d", trace("level"));
  byId("setpoint-trend").setAttribute("d", trace("setpoint"));
}

for (const button of all("[data-press]")) button.onclick = () => write({ [button.dataset.press]: true });
for (const field of all("[data-write]")) field.onchange = () => write({ [field.dataset.write]: field.value });
for (const box of all("[data-break]")) {
  box.onchange = () => write({ [`break_transmitters[${box.dataset.break}]`]: box.checked });
}
plc.onChange(showControls);
plc.onChange(showDrum);
setInterval(extendTrend, TREND_PERIOD_MS);
