// The lasting notice that the files on disk have not been loaded, under --reload or after SIGHUP.

import { element, setText, useStyles } from "../dom.js";
import { call } from "../socket.js";
import { byId, live, on } from "./live.js";

const PERIOD_MS = 1000;
const [lead, reason] = [element("b"), element("pre", { tabindex: 0 })];
const node = element("div", { id: "not-reloaded", role: "alert", hidden: true }, lead, reason);
let timer;

useStyles("/hmi/engineering/reloading.css");
byId("workspace").before(node);

async function look() {
  const answer = live.isEngineer ? await call("GET", "/api/engineering/reload").catch((error) => error) : {};
  clearTimeout(timer);
  if (answer.is_watched || answer.reason === "unreachable") timer = setTimeout(look, PERIOD_MS);
  if (answer.reason !== "unreachable") show(live.isEngineer && answer.notice);
}

function show(notice) {
  node.hidden = !notice;
  node.classList.toggle("waiting", Boolean(notice?.is_waiting));
  const outcome = notice?.is_waiting ? "wait, and will be loaded when no signal is forced" : "were not loaded";
  const time = notice && new Date(notice.time * 1000).toLocaleTimeString();
  setText(lead, notice ? `The project's files ${outcome} (${time}). The old program is still running.` : "");
  setText(reason, notice && !notice.is_waiting ? notice.error : "");
}

on("project", look);
on("access", () => live.isEngineer || show(null));
