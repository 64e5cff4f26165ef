// A system's members: their tab, and the warning above every tab while one of them does not run.

import { element, setText } from "../dom.js";
import { describeHalted } from "../halted.js";
import { act, byId, fetchJson, live, on, repaint } from "./live.js";
import { askBeforeStop } from "./questions.js";

export { isHalted } from "./safe.js";

const PERIOD_MS = 1000;
const MOST_ROWS = 200;
const section = byId("members");
const rows = new Map(); // by name; they are kept, so that a refresh cannot swallow a click
let members = []; // as they are shown
let present = []; // as they are in the live run
let timer;

async function refresh() {
  clearTimeout(timer);
  show();
  if (!live.isEngineer) return;
  const status = live.isRecording ? null : await fetchJson("status").catch(() => null); // the banner tells of a lost connection
  if (status) present = status.members ?? [];
  clearTimeout(timer);
  if (present.length || !(status || live.isRecording)) timer = setTimeout(refresh, PERIOD_MS);
  show();
}

const haltedAmong = (all, { mode }) => new Map(all.flatMap((each) => (mode === "RUN" && each.mode !== "RUN" ? [[each.name, each.mode]] : [])));

function show() {
  const before = JSON.stringify([...live.halted, ...live.haltedNow]);
  members = live.isPast ? (live.moment?.members ?? []) : present;
  [live.halted, live.haltedNow] = [haltedAmong(members, live.state), haltedAmong(present, live.now)];
  if (before !== JSON.stringify([...live.halted, ...live.haltedNow])) repaint();
  document.querySelector("[data-view=members]").hidden = !live.project?.members;
  byId("halted").hidden = !(live.halted.size && live.isEngineer);
  setText(byId("halted").querySelector("span"), describeHalted(live.halted));
  if (!section.hidden) showRows();
}

export function showMembers(shown) {
  if (shown) refresh();
}

function showRows() {
  const wanted = byId("member-filter").value.trim().toLowerCase();
  const matching = members.filter(({ name, mode }) => `${name} ${mode}`.toLowerCase().includes(wanted));
  const nodes = matching.slice(0, MOST_ROWS).map(showRow);
  const body = section.querySelector("tbody");
  if (nodes.length !== body.children.length || nodes.some((node, at) => node !== body.children[at]))
    body.replaceChildren(...nodes);
  const more = `These are the first ${MOST_ROWS} of ${matching.length}: narrow the filter.`;
  setText(section.querySelector(":scope > .doc"), matching.length > MOST_ROWS ? more : "");
}

function showRow({ name, mode, reason, cycle_ms, unit, links }) {
  if (!rows.has(name)) rows.set(name, makeRow(name));
  const { node, cells, buttons } = rows.get(name);
  const { connected } = live.state;
  const isRunning = connected && live.state.mode === "RUN";
  const state = (link) => (link.online === false ? " (lost)" : link.write_failed ? " (a write is refused)" : "");
  const joined = links.map((link) => `${link.device} → ${link.to}${connected ? state(link) : ""}`);
  const texts = [connected ? mode : "?", `${cycle_ms} ms`, unit ?? "", joined.join("\n"), reason];
  texts.forEach((text, at) => setText(cells[at], String(text)));
  node.dataset.mode = connected ? mode : "";
  const applies = { run: mode === "STOP", stop: mode === "RUN", reset: mode === "FAULT" };
  for (const [command, button] of Object.entries(buttons)) button.disabled = !(isRunning && live.canChange && applies[command]);
  return node;
}

function makeRow(name) {
  const command = async (mode) =>
    (mode !== "stop" || (await askBeforeStop(name))) && act("mode", { mode, member: name }).then(refresh);
  const button = (mode, label) => element("button", { onclick: () => command(mode) }, label);
  const buttons = { run: button("run", "Run"), stop: button("stop", "Stop"), reset: button("reset", "Reset") };
  const cells = Array.from({ length: 5 }, () => element("td", {}));
  const title = element("td", {}, element("a", { href: `#diagram/${encodeURIComponent(name)}` }, name));
  const controls = element("td", {}, element("span", { role: "group", "aria-label": name }, Object.values(buttons)));
  return { node: element("tr", { "data-name": name }, [title, controls, ...cells]), cells, buttons };
}

let condition;
on("project", refresh);
on("past", show);
on("state", () => condition !== (condition = `${live.now.connected} ${live.now.mode}`) && refresh());
byId("member-filter").addEventListener("input", showRows);
