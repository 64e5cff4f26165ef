// The cross-reference, in the side panel: who writes and who reads a signal, and where a parameter or a POU is used.

import { element, setText } from "../dom.js";
import { addSignalAction, inspect, signalNamed } from "./inspector.js";
import { fetchJson } from "./live.js";
import { revealPlace } from "./reveal.js";

const CUT_SHORT = "There are more places than these.";
let requests = 0;

export function showUses(name) {
  return fill(name, Promise.all([fetchJson("uses", { name }), signalNamed(name)]), ([found, signal]) => {
    const aliases = found.aliases.length > 0 && `Also named ${found.aliases.join(", ")}`;
    const sections = [
      section("Written by", found.writers, "The program does not write it."),
      section("May be written from outside by", found.outside_writers),
      section("Read by", found.readers, "The program does not read it."),
      section("May be read from outside by", found.outside_readers),
    ];
    const view = { title: signal?.name ?? name, type: found.location && `At ${found.location}`, doc: aliases };
    return [{ ...view, signals: signal ? [signal] : [] }, sections, found.is_cut_short];
  });
}

// `id` is from a search. A macro or a POU opens beside the list of its calls.
export function showDefinition(id, title) {
  return fill(title, fetchJson("definition", { id }), (found) => {
    if (found.path !== null) revealPlace({ path: found.path });
    const value = found.value && element("p", { class: "reading defined" }, element("span", {}, found.value));
    const heading = found.kind === "parameter" ? "Used by" : "Called by";
    const type = [found.kind, found.file].filter(Boolean).join(" · ");
    const view = { title: found.title, type, doc: found.doc, signals: [] };
    return [view, [value, section(heading, found.uses, "Nothing that runs uses it.")], found.is_cut_short];
  });
}

// The panel stays while its places are visited, so that one can go through them.
async function fill(title, fetching, describe) {
  const request = ++requests;
  const waiting = element("p", { class: "doc waiting" }, "Looking through the program…");
  inspect({ title, signals: [], more: [waiting], stays: true });
  const isWanted = () => request === requests && waiting.isConnected;
  try {
    const found = await fetching;
    if (!isWanted()) return;
    const [view, sections, isCutShort] = describe(found);
    const hadFocus = document.activeElement === document.body || waiting.parentNode.contains(document.activeElement);
    inspect({ ...view, more: [...sections, isCutShort && element("p", { class: "doc waiting" }, CUT_SHORT)], stays: true });
    if (hadFocus) document.querySelector("#inspector .uses button")?.focus({ preventScroll: true });
  } catch (error) {
    if (isWanted()) setText(waiting, error.message);
  }
}

function section(heading, entries, otherwise) {
  if (!entries.length && !otherwise) return null;
  const body = entries.length ? entries.map(entryNode) : element("p", { class: "doc" }, otherwise);
  return element("section", { class: "uses", "aria-label": heading, "data-unguarded": true }, element("h4", {}, heading), body);
}

function entryNode(entry) {
  const { title, text, file, through, path, signal } = entry;
  const parts = [
    element("b", {}, title),
    text && element("code", {}, text),
    (file || through) && element("span", { class: "doc" }, [file, through].filter(Boolean).join(" · ")),
  ];
  function go({ currentTarget: node }) {
    if (signal) return showUses(signal);
    document.querySelector(".uses [aria-current]")?.removeAttribute("aria-current");
    node.setAttribute("aria-current", "true");
    revealPlace({ ...entry, isQuiet: true });
  }
  return path === null && !signal ? element("div", {}, parts) : element("button", { onclick: go }, parts);
}

addSignalAction({ label: "Uses", title: "Who writes it, and who reads it", order: 10, run: ({ name }) => showUses(name) });
