// The field devices on the status tab.

import { element } from "../dom.js";

const ERRORS = {
  timeout: "Timeouts",
  link: "Link errors",
  refused_read: "Refused reads",
  refused_write: "Refused writes",
  dropped_write: "Dropped writes",
};

const milliseconds = (ms) => (ms === null ? "–" : `${Number(ms.toPrecision(3))} ms`);

function condition({ online, write_failed }) {
  if (online === null) return ["Unknown", "uncertain"];
  if (!online) return ["Lost", "bad"];
  return write_failed ? ["Write failed", "bad"] : ["Online", "online"];
}

// What a device was when the controller last answered.
export const asUnknown = (device) => ({ ...device, online: null, write_failed: null, problem: "", latency_ms: null });

export function deviceItem(device) {
  const [label, look] = condition(device);
  const figures = [
    ["Latency", milliseconds(device.latency_ms)],
    ["Worst latency", milliseconds(device.worst_latency_ms)],
    ["Requests", device.requests],
    ...Object.entries(ERRORS).map(([kind, name]) => [name, device.errors[kind]]),
  ];
  const figure = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element(
    "li",
    {},
    element("b", {}, device.name),
    element("span", {}, `${device.address}, unit ${device.unit}`),
    element("strong", { class: `quality ${look}` }, label),
    element("dl", {}, figures.map(figure)),
    element("p", { class: "problem" }, device.problem && `The link is lost: ${device.problem}`),
    device.last_failed_write &&
      element(
        "p",
        { class: device.write_failed ? "problem" : "doc" },
        `${device.write_failed ? "The device" : "Last failed write: the device"} ${device.last_failed_write}`,
      ),
  );
}
