// The engineering view: the header's controls, the tabs, and who may see them.

import { element, setText } from "../dom.js";
import { showMode } from "../format.js";
import { markOld, Notices } from "../notices.js";
import { setToken, token } from "../socket.js";
import * as diagram from "./diagram.js";
import * as editor from "./editor/main.js";
import { inspectSignal } from "./inspector.js";
import { act, alarmStation, byId, live, on, start } from "./live.js";
import { showMembers } from "./members.js";
import "./past/timeline.js";
import { askBeforeStop } from "./questions.js";
import "./reloading.js";
import "./search.js";
import { showStatus } from "./status.js";
import { showTags } from "./tags.js";
import "./why.js";
import "./watch.js";

const VIEWS = { diagram: diagram.showDiagram, edit: editor.showEditor, members: showMembers, tags: showTags, status: showStatus };
const notices = new Notices(true);
document.querySelector("header").append(byId("plc-sign-out"));

// The address holds the place, so that Back, reload and bookmarks work. The token must not stay in it.
function route() {
  if (location.hash.startsWith("#token=")) {
    setToken(decoded(location.hash.slice("#token=".length)));
    history.replaceState(null, "", location.pathname);
  }
  const [first, path = ""] = location.hash.slice(1).split("?")[0].split("/");
  const view = Object.hasOwn(VIEWS, first) ? first : "diagram";
  for (const [name, show] of Object.entries(VIEWS)) {
    byId(name).hidden = name !== view;
    document.querySelector(`[data-view=${name}]`).setAttribute("aria-pressed", name === view);
    show(name === view && live.isEngineer && Boolean(live.project), decoded(path));
  }
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function showAccess() {
  const locked = byId("locked");
  notices.showAlarms(live.isEngineer && live.project?.alarms ? alarmStation : null);
  locked.hidden = live.isEngineer || !live.session;
  byId("workspace").hidden = byId("controls").hidden = !live.isEngineer;
  byId("mode").hidden = byId("scan").hidden = !locked.hidden;
  byId("sign-in").hidden = !live.session?.can_sign_in;
  const wasRefused = locked.querySelector("input").value && !token();
  const role = live.session?.name && `${live.session.name} has the role ${live.session.role}.`;
  setText(locked.querySelector(".problem"), wasRefused ? "This is not the controller's token." : role || "");
}

function showState() {
  const { connected, mode, paused, forced } = live.state;
  showMode(live.state);
  if (live.isPast && !live.moment) byId("mode").textContent = byId("scan").textContent = "…";
  document.body.classList.toggle("offline", !connected);
  markOld(live.isEngineer && Boolean(mode) && !connected);
  // Of the banner it wants only the loss of the connection and a FAULT: the rest has its own place here.
  notices.show(
    { ...live.now, connected: live.now.connected && live.now.mode === "FAULT" },
    live.isEngineer && live.session,
    live.isLost,
  );
  const isRunning = mode === "RUN" && !paused;
  const enabled = { pause: isRunning, step: mode === "RUN", run: !isRunning && mode !== "FAULT", stop: mode === "RUN" };
  for (const [id, applies] of Object.entries(enabled)) byId(id).disabled = !(connected && live.canChange && applies);
  byId("reset").hidden = mode !== "FAULT";

  const warning = byId("forced");
  warning.hidden = !forced.length;
  if (warning.dataset.names !== forced.join()) {
    warning.dataset.names = forced.join();
    const link = (name) => element("button", { class: "link", onclick: () => inspectSignal(name) }, name);
    warning.querySelector("span").replaceChildren(...forced.map(link));
  }
}

const CONTROLS = {
  pause: () => act("clock", { paused: true }),
  step: async () => (await act("clock", { paused: true })) && act("step", { scans: 1 }),
  run: async () => (await act("clock", { paused: false })) && act("mode", { mode: "run" }),
  stop: async () => (await askBeforeStop()) && act("mode", { mode: "stop" }),
  reset: () => act("mode", { mode: "reset" }),
  "release-all": () => act("release", {}),
  "sign-in": () => notices.askPassword(),
};
for (const [id, action] of Object.entries(CONTROLS)) byId(id).addEventListener("click", action);

byId("tabs").addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.view) location.hash = { diagram, edit: editor }[dataset.view]?.address() ?? dataset.view;
});
byId("locked").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(
    event.target
      .querySelector("input")
      .value.trim()
      .replace(/.*#token=/, ""),
  );
});
addEventListener("hashchange", route);
on("access", showAccess);
on("state", showState);
on("project", () => {
  setText(byId("name"), live.project.name);
  showAccess();
  route();
});
route();
start();
