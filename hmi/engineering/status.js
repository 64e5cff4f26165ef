// The status tab: scan time and lateness, field devices, clients, and refusals.

import { element } from "../dom.js";
import { asUnknown, deviceItem } from "./devices.js";
import { byId, fetchJson, live, on } from "./live.js";

const PERIOD_MS = 1000;
let timer;
let devices = [];

on("state", () => live.state.connected || showDevices(devices.map(asUnknown)));

export function showStatus(shown) {
  clearInterval(timer);
  if (!shown) return;
  timer = setInterval(refresh, PERIOD_MS);
  refresh();
}

const duration = (us) => (us >= 1000 ? `${Number((us / 1000).toFixed(2))} ms` : `${Number(us.toPrecision(3))} µs`);
const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

async function refresh() {
  const status = await fetchJson("status").catch(() => null); // the banner tells of a lost connection
  showDevices(status ? status.devices : devices.map(asUnknown));
  if (!status || !live.project) return;
  const { timing } = status;
  const figures = {
    Cycle: duration(live.project.cycle_ms * 1000),
    "Scan time": duration(timing.scan_time_us),
    Lateness: duration(timing.lateness_us),
    "Worst lateness": duration(timing.worst_lateness_us),
    "Late scans": timing.late_scans,
    "Refused requests": total(status.refused),
    "Server restarts": total(status.restarts),
    "Parts down": status.down.join(", ") || "None",
    Seed: status.seed,
  };
  const figure = ([name, value]) => element("div", { class: "card" }, element("h2", {}, name), element("b", {}, value));
  replace("figures", Object.entries(figures).map(figure));
  list(
    "clients",
    Object.values(status.clients)
      .flat()
      .map((client) => [client]),
  );
  const refusal = ({ time, client, reason }) => [new Date(time * 1000).toLocaleTimeString(), client, reason];
  list("refusals", status.refusals.toReversed().map(refusal));
}

function showDevices(newest) {
  devices = newest;
  byId("field").hidden = !devices.length;
  replace("devices", devices.map(deviceItem));
}

function list(id, rows) {
  const item = (cells) =>
    element(
      "li",
      {},
      cells.map((cell) => element("span", {}, cell)),
    );
  replace(id, rows.length ? rows.map(item) : [element("li", { class: "doc" }, "None")]);
}

// Only what has changed, so that the seed or a reason can be selected and copied.
function replace(id, nodes) {
  const before = byId(id).children;
  if (before.length !== nodes.length) return byId(id).replaceChildren(...nodes);
  nodes.forEach((node, at) => node.isEqualNode(before[at]) || before[at].replaceWith(node));
}
