// Marks the past as the past, says what entered its scan, and tells of what happens in the live run meanwhile.

import { titleOf } from "../../alarms/words.js";
import { element, setText } from "../../dom.js";
import { formatValue } from "../../format.js";
import { describeHalted } from "../../halted.js";
import { live, on, presentAlarms } from "../live.js";
import { destination, END, goLive, goTo, searchText, stopSearching } from "./seeking.js";

const MOST_NAMES = 3;
const [word, where, doubt] = [element("b"), element("span", { id: "past-where" }), element("span", { id: "past-doubt" })];
const back = element("button", { id: "past-leave", onclick: goLive, title: "Back to live (L)" }, "Back to live");
const entries = element("ul", { id: "past-entries", tabindex: 0, "aria-label": "What entered", "data-unguarded": true });
const present = element("p", { id: "past-present", role: "alert" });
const head = element("div", {}, element("span", { role: "status" }, word, " ", where, " ", doubt), back);
const banner = element("section", { id: "past", "aria-label": "The past", hidden: true }, head, entries, present);
const stop = element("button", { onclick: stopSearching }, "Cancel");
const busy = element("p", { id: "past-busy", hidden: true }, element("span", { role: "status" }), " ", stop);
document.querySelector("header").after(banner);
document.body.append(busy);
let listed = "";

const count = (number) => number.toLocaleString("en");

function destinationText({ scan, place, time }) {
  if (time !== undefined) return `the time ${time}`;
  if (place === END || (scan ?? place) === undefined) return "the scan";
  return live.moment?.is_repeated && scan === undefined ? "another scan" : `scan ${scan ?? place}`;
}

function whereText({ scan, after, time_ms: time, mode, reason }) {
  const condition = mode === "RUN" ? "" : ` · in ${mode}${reason && ": "}${reason}`;
  return `${after ? "After scan" : "Scan"} ${scan} · logic time ${formatValue(time, "TIME", 12)}${condition}`;
}

function entryItems(moment) {
  const told = ({ client, text }) => [element("b", {}, text), client && ` by ${client}`];
  const more = (shown, all) => all > shown.length && element("li", {}, `and ${count(all - shown.length)} more`);
  const then = (entry, at) => {
    const onclick = () => goTo({ place: moment.place, after: at + 1 });
    return element("li", {}, element("button", { onclick, "aria-pressed": String(at < moment.after) }, "then ", told(entry)));
  };
  const nothing = moment.is_first ? "The past begins here." : "Nothing entered this scan.";
  return [
    ...moment.entered.map((entry) => element("li", {}, told(entry))),
    more(moment.entered, moment.entered_count),
    !moment.entered.length && element("li", {}, nothing),
    ...moment.between.map(then),
    more(moment.between, moment.between_count),
  ].filter(Boolean);
}

function showEntries(moment) {
  const key = JSON.stringify(moment && [moment.place, moment.after, moment.entered, moment.between]);
  if (listed === (listed = key)) return;
  const hadFocus = entries.contains(document.activeElement);
  entries.replaceChildren(...(moment ? entryItems(moment) : []));
  if (hadFocus) ([...entries.querySelectorAll("[aria-pressed=true]")].at(-1) ?? entries).focus();
}

function presentText() {
  const { connected, mode, forced } = live.now;
  if (live.isRecording || !live.isPast || !connected) return "";
  const few = (names) => names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ` and ${count(names.length - MOST_NAMES)} more` : "");
  const { listed } = presentAlarms.alarms;
  const waiting = listed.filter((alarm) => !alarm.acknowledged);
  const newest = listed.reduce((one, other) => (other.scan > one.scan ? other : one), listed[0]);
  const number = `${count(listed.length)} ${listed.length === 1 ? "alarm" : "alarms"}`;
  const news = [
    mode !== "RUN" && `the controller is in ${mode}`,
    live.haltedNow.size && describeHalted(live.haltedNow),
    forced.length && `forced: ${few(forced)}`,
    newest && `${number}, ${count(waiting.length)} unacknowledged, the newest: ${titleOf(newest)}`,
  ].filter(Boolean);
  return news.length ? `⚠ Live now: ${news.join(" · ")}` : "";
}

function show() {
  const { isPast, isRecording, moment, project } = live;
  const [goal, name] = [destination(), isRecording ? "RECORDING" : "PAST"];
  const flags = { past: isPast, recording: isRecording, seeking: Boolean(goal) };
  for (const [css, applies] of Object.entries(flags)) document.body.classList.toggle(css, applies);
  [banner.hidden, back.hidden] = [!(isPast && live.isEngineer), isRecording];
  setText(word, `◀◀ ${name}`);
  setText(where, moment ? whereText(moment) : "No scan is shown");
  setText(doubt, moment && !moment.is_verified ? "· not verified by a checksum" : "");
  showEntries(moment);
  setText(present, presentText());
  const work = searchText() ? `Searching for the ${searchText()}…` : goal ? `Going to ${destinationText(goal)}…` : "";
  setText(busy.firstChild, work && live.isLost ? work.replace(/…$/, " once the connection is back…") : work);
  [busy.hidden, stop.hidden] = [!work || !live.isEngineer, !searchText()];
  const prefix = isPast ? `${present.textContent && "⚠ "}${name}${moment ? ` scan ${moment.scan}` : ""} · ` : "";
  const title = `${prefix}${project ? `${project.name} · engineering` : "Engineering"}`;
  if (document.title !== title) document.title = title;
}

for (const name of ["state", "past", "project"]) on(name, show);
presentAlarms.onAlarms(show); // a hidden tab paints nothing, but its title must still warn
on("present", () => document.hidden && show());
