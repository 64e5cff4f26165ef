// The journal in an alarm list: a page of events, the newest first, and all of them as a file.

import { element, saveAs } from "../dom.js";
import { call, request } from "../socket.js";
import { cell, headings, timeLink } from "./row.js";
import { dateOf, definitionOf, priorityMark, remarksText, valueText } from "./words.js";

const LEAST_PAUSE_MS = 500;

export class Journal {
  #rows = element("div", { class: "plc-rows", role: "rowgroup", tabindex: 0 });
  node = element(
    "div",
    { class: "plc-table plc-journal", role: "table", "aria-label": "Journal" },
    headings("Priority", "Time", "Alarm", "Event", "Value", "Comment"),
    this.#rows,
  );
  events = null; // until the first have come
  hasOlder = false;
  problem = "";
  #befores = []; // for each page after the first, the number of the event that it comes before
  #filter = [];
  #requests = 0;
  #isBusy = false;
  #isWanted = false;

  constructor(plc, pageLength, onChange) {
    Object.assign(this, { plc, pageLength, onChange });
  }

  get page() {
    return this.#befores.length;
  }

  open(only, search) {
    this.#filter = [...(only ?? []).map((name) => ["only", name]), ["search", search]];
    this.#befores = [];
    this.#load();
  }

  turn(step) {
    if (step < 0) this.#befores.pop();
    else this.#befores.push(this.events.at(-1).number);
    this.#rows.scrollTop = 0;
    this.#load();
  }

  // However fast events come, the server gets most of its time for other work.
  async refresh() {
    this.#isWanted = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#isWanted && this.node.isConnected && !this.node.hidden) {
      const started = performance.now();
      this.#isWanted = false;
      await this.#load();
      await new Promise((done) => setTimeout(done, Math.max(LEAST_PAUSE_MS, 4 * (performance.now() - started))));
    }
    this.#isBusy = false;
  }

  async save() {
    const file = await (await request("GET", `/api/alarms/history.csv?${new URLSearchParams(this.#filter)}`)).blob();
    saveAs(`${this.plc.project.name}-alarms.csv`, file);
  }

  async #load() {
    const number = ++this.#requests;
    const query = [...this.#filter, ["limit", this.pageLength + 1], ["before", this.#befores.at(-1) ?? ""]];
    const reply = await call("GET", `/api/alarms/history?${new URLSearchParams(query)}`).catch((error) => error);
    if (number !== this.#requests) return;
    this.problem = reply.events ? "" : reply.message;
    if (reply.events) this.#take(reply.events.toReversed());
    this.onChange();
  }

  #take(events) {
    const page = events.slice(0, this.pageLength);
    this.hasOlder = events.length > page.length;
    if (JSON.stringify(page) === JSON.stringify(this.events)) return;
    this.events = page;
    this.#rows.replaceChildren(...page.map((event) => eventRow(this.plc, event)));
  }
}

function eventRow(plc, event) {
  const [mark, definition] = [priorityMark(), definitionOf(plc.project, event.name)];
  const lines = (first, second) => [element("span", {}, first), " ", element("small", {}, second)];
  const hasValue = ["raised", "eased", "cleared"].includes(event.event);
  mark.show(event);
  return element(
    "div",
    { class: "plc-row", role: "row", "data-active": String(event.event === "raised"), "data-quality": event.quality },
    cell("rank", mark.node),
    cell("when", timeLink(plc, () => event.scan, ...lines(event.time.slice(11, 23), dateOf(event.time)))),
    cell("what", lines(event.message, event.name)),
    cell("state", lines(event.event[0].toUpperCase() + event.event.slice(1), remarksText(event))),
    cell("reading", hasValue && valueText(event, definition?.unit)),
    cell("who", lines(event.comment, event.client)),
  );
}
