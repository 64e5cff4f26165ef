// Fetches the moments of the past. Only one request is under way, and of those that wait only the newest is made.

import { call } from "../../socket.js";
import { leavePresent, live, on, repaint, shownGeneration, showMoment, showPresent, tell, toast, watchedNames } from "../live.js";

export const END = Number.MAX_SAFE_INTEGER; // as a place the last, and as `after` all that came before the next scan
const PATIENCE_MS = 400; // a slower request gives way to a newer one
const RETRY_MS = 1000;

let wanted = null; // a target: {place}, {scan} or {time}, perhaps with `after`
let running = null;
let searches = []; // the first is under way

const ask = (route, body, signal) => call("POST", `/api/engineering/past/${route}`, body, signal);
const shownMoment = () => live.moment && { place: live.moment.place, after: live.moment.after, isRefresh: true };

// Where the view is on its way to, if anywhere.
export const destination = () => [wanted, running?.target].find((target) => target && !target.isRefresh) ?? null;
export const searchText = () => searches[0]?.text ?? "";

export function goTo(target) {
  stopSearching();
  seekNext(target);
}

function seekNext(target) {
  wanted = target;
  const slow = running;
  if (slow) setTimeout(() => running === slow && slow.stop.abort(), slow.since + PATIENCE_MS - performance.now());
  live.isSeeking = true;
  leavePresent();
  fetchNext();
}

export function goLive() {
  if (live.isRecording) return goTo({ place: END, after: END });
  stopSearching();
  running?.stop.abort();
  [wanted, live.isSeeking] = [null, false];
  showPresent();
}

// From where the view is going, so that five quick presses make five steps.
export function step(scans) {
  const from = destination()?.place ?? live.moment?.place ?? (live.isPast ? null : live.now.scan);
  if (from === null || (!live.isPast && scans > 0)) return;
  const { first = 0, last = END } = extent();
  const place = Math.max(Math.min(from, last) + scans, first);
  goTo({ place: Math.min(place, last), after: place > last ? END : 0 });
}

let outline = null;
export const takeOutline = (newest) => (outline = newest);
export const extent = () => (outline ? { first: outline.first, last: lastPlace(outline) } : {});
const lastPlace = ({ last, expected }) => Math.max(last, expected ?? 0, live.isRecording ? 0 : live.now.scan);

async function fetchNext() {
  if (running || !wanted || !live.isEngineer || live.isLost) return repaint();
  const mine = (running = { target: wanted, stop: new AbortController(), since: performance.now() });
  const [{ isRefresh, ...target }, names] = [wanted, watchedNames()];
  wanted = null;
  const body = { near: live.moment?.place, ...target, names, generation: shownGeneration() };
  const answer = await ask("moment", body, mine.stop.signal).catch((error) => error);
  running = null;
  if (answer.reason === "unreachable" && !mine.stop.signal.aborted) {
    wanted ??= mine.target;
    return void setTimeout(fetchNext, RETRY_MS);
  }
  live.isSeeking = destination() !== null;
  if (mine.stop.signal.aborted) return fetchNext();
  if (answer instanceof Error) fail(answer, mine.target);
  else showMoment(answer);
  if (live.isPast && watchedNames().join() !== names.join()) wanted ??= shownMoment();
  fetchNext();
}

// A moment that the server will not give again must not stay on the screen.
function fail(error, target) {
  toast(error.message);
  if (wanted) return;
  if (live.moment && !target.isRefresh) {
    wanted = shownMoment();
    return tell("past"); // the address may still name the refused one
  }
  leavePresent(true);
  if (!live.isRecording || target.place !== END) goLive();
}

// Starts the process that replays, while the pointer is still on its way.
export const prepare = () => live.isPast || ask("moment", { place: END, generation: shownGeneration() }).catch(() => {});

// `route` is "change" or "mark". Searches wait in turn, and each begins where the one before has led.
export function search(route, fields, text) {
  if (searches.length < 10 && searches.push({ route, fields, text, stop: new AbortController() }) === 1) searchNext();
}

async function searchNext() {
  const [mine] = searches;
  repaint();
  if (!mine) return;
  const goal = destination();
  const { place, after = 0 } = (goal?.place === undefined ? live.moment : goal) ?? { place: END, after: END };
  const found = await ask(mine.route, { ...mine.fields, place, after }, mine.stop.signal).catch((error) => error);
  if (searches[0] !== mine) return;
  searches.shift();
  if (found.place == null) {
    searches = [];
    toast(found.message ?? `There is no ${mine.text}.`);
  } else seekNext({ place: found.place, after: found.after ?? 0 });
  searchNext();
}

export function stopSearching() {
  searches.splice(0)[0]?.stop.abort();
  repaint();
}

export function refresh() {
  wanted ??= running ? null : shownMoment();
  queueMicrotask(fetchNext); // the parts of a view say what they show one after another
}

on("seek", goTo);
on("watch", refresh);
on("access", () => queueMicrotask(fetchNext));
on("connection", () => {
  wanted ??= running?.target ?? null;
  running?.stop.abort();
  if (live.isRecording && !live.moment && !wanted) goTo({});
  else if (live.isPast) refresh();
});
