// The address holds the moment, as in #diagram/belt?scan=123, so that a link, a reload and Back lead to it.

import { live, on } from "../live.js";
import { destination, goLive, goTo } from "./seeking.js";

const LEAST_PAUSE_MS = 300; // browsers refuse a page that changes its address too often
let [wasPast, writtenAt, timer] = [false, -Infinity, 0];

function momentInAddress() {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  const [scan, place, after] = ["scan", "place", "after"].map((key) => query.get(key)?.match(/^\d{1,15}$/)?.[0]);
  const where = place ? { place: Number(place) } : scan && { scan: Number(scan), near: null };
  return where ? { ...where, after: Number(after ?? 0) } : null;
}

// `place` is needed only where a restored snapshot has made the numbers of scans repeat.
function queryOf({ scan, place, after, is_repeated: isRepeated }) {
  return `?scan=${scan}${after ? `&after=${after}` : ""}${isRepeated ? `&place=${place}` : ""}`;
}

function write() {
  clearTimeout(timer);
  if (location.hash.startsWith("#token=") || (live.isPast && !live.moment)) return;
  const base = location.hash.split("?")[0];
  const hash = live.moment ? (base || "#diagram/") + queryOf(live.moment) : base;
  const isNewEntry = wasPast !== live.isPast && hash !== location.hash && !live.isRecording;
  [wasPast, writtenAt] = [live.isPast, performance.now()];
  history[isNewEntry ? "pushState" : "replaceState"]({ ...history.state, hasMoment: true }, "", hash || location.pathname);
}

// A link inside the view names no moment, and stays in the one that is shown. Back goes to what the entry had.
function read() {
  clearTimeout(timer);
  const moment = momentInAddress();
  if (moment) {
    wasPast = true;
    if (!live.moment || destination() || !location.hash.endsWith(queryOf(live.moment))) goTo(moment);
  } else if (history.state?.hasMoment && live.isPast && !live.isRecording) {
    wasPast = false;
    goLive();
  } else write();
}

on("past", () => {
  const wait = wasPast === live.isPast ? writtenAt + LEAST_PAUSE_MS - performance.now() : 0;
  clearTimeout(timer);
  if (wait > 0) timer = setTimeout(write, wait);
  else write();
});
on("project", () => history.state?.hasMoment || write());
addEventListener("hashchange", read);
queueMicrotask(read);
