// Empties the page and loads it again. Unlike a list of things to clear, this cannot miss a part, whoever wrote it.

import { element } from "./dom.js";

const RETRY_MS = 1000;
let isStarting = false;

// Whether this page was loaded again because its session ended by itself.
export const hasSessionEnded = history.state?.plcSession === "ended";
if (hasSessionEnded) history.replaceState(null, "");

export async function startAfresh(why = "signed out") {
  if (isStarting) return;
  isStarting = true;
  // The page's timers run on until it has gone, and no longer find their elements.
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault());
  const words = element("p", { role: "status" }, "You are signed out. Waiting for the controller…");
  words.style.cssText = "position: fixed; inset: 0; margin: 0; padding: 2em; color: #14202e; background: #fff";
  document.documentElement.replaceChildren(document.head, element("body", {}, words));
  document.title = "kvint-plc";
  if (why === "ended") history.replaceState({ plcSession: why }, "");
  // With no connection, a reload would leave a station on the browser's error page.
  while (!(await isReachable())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  location.reload();
}

const isReachable = () =>
  fetch("/api/session").then(
    (response) => response.ok,
    () => false,
  );
