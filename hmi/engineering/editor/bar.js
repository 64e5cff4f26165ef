// The editor's bar, the notices below it, and the list of problems.

import { confirmAction } from "../../confirm.js";
import { element, setText, useStyles } from "../../dom.js";
import { plural } from "../../format.js";
import { byId, live, on } from "../live.js";
import { showConflict } from "./conflict.js";
import { downloadDraft, download } from "./dialogs.js";
import { draft } from "./draft.js";
import { copyProject, load, startCommand } from "./loading.js";

const SAY_MS = 10_000;
let leftBehind = []; // the drafts of closed tabs
const dismissed = new Set();
let sayTimer;
let shownNotices = "";

useStyles("/hmi/engineering/editor/draft.css");

const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);
const control = (id, text, onclick, more) => button(text, onclick, { id: `edit-${id}`, ...more });
const reporting = (work) => () => Promise.resolve(work()).catch((error) => draft.say(error.message, true));

byId("edit-bar").append(
  element(
    "span",
    { role: "group", "aria-label": "Edit as" },
    control("as-diagram", "Diagram", () => draft.showPane("diagram")),
    control("as-text", "Text", () => draft.showPane("text")),
  ),
  element(
    "span",
    { role: "group", "aria-label": "Steps" },
    control("undo", "Undo", () => travel("undo")),
    control("redo", "Redo", () => travel("redo")),
  ),
  element("select", { id: "edit-member", "aria-label": "Member", onchange: openMember }),
  element("span", { id: "edit-state" }),
  control("count", "", toggleProblems, { "aria-controls": "edit-problems" }),
  control("discard", "Discard", discard),
  control("load", "Load", reporting(load), { class: "primary" }),
);

// The board and the text pane have these keys themselves. `code` is the same in every keyboard layout.
byId("edit-bar").addEventListener("keydown", (event) => {
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  if (!(event.ctrlKey || event.metaKey) || !["Z", "Y"].includes(key)) return;
  event.preventDefault();
  travel(key === "Z" && !event.shiftKey ? "undo" : "redo");
});

async function travel(way) {
  if (await draft[way]()) draft.tell("travelled", { way });
}

async function discard() {
  const names = draft.changed.map((file) => file.name).join(", ");
  const detail = draft.conflicts.length
    ? `Your changes to ${names} go for good, since the files have changed on disk.`
    : `The changes to ${names} are taken out. Undo brings them back while this tab is open.`;
  if (await confirmAction("Discard the draft?", { detail, action: "Discard" })) draft.discard();
}

function showBar() {
  const count = draft.changed.length;
  const isBehind = draft.isOpen && !draft.project.is_running;
  const state = count ? `${plural(count, "file")} changed, not loaded` : isBehind ? "Saved, not loaded" : "No changes";
  byId("edit-bar").hidden = !draft.isOpen;
  setText(byId("edit-state"), state);
  byId("edit-state").classList.toggle("unloaded", count > 0 || isBehind);
  const tab = document.querySelector("[data-view=edit]");
  tab.classList.toggle("unloaded", count > 0);
  tab.title = count ? state : "";
  for (const pane of ["diagram", "text"]) byId(`edit-as-${pane}`).setAttribute("aria-pressed", draft.pane === pane);
  byId("edit-undo").disabled = !draft.canUndo;
  byId("edit-redo").disabled = !draft.canRedo;
  byId("edit-discard").disabled = !count;
  byId("edit-load").disabled = !((count || isBehind) && live.state.connected && live.canChange !== false);
}

function openMember({ target }) {
  draft.open("", target.value);
}

// A system has no diagram to edit, but each of its members has.
function showMembers() {
  const [list, members] = [byId("edit-member"), draft.sketch?.members ?? []];
  const choices = [["", "Choose a member"], ...members.map(({ name, file }) => [name, `${name} (${file})`])];
  if (list.dataset.choices !== choices.join()) {
    list.dataset.choices = choices.join();
    list.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  }
  list.value = members.find(({ name }) => name.toLowerCase() === draft.member.toLowerCase())?.name ?? "";
  list.hidden = !members.length || draft.pane !== "diagram";
}

// Each is a kind, a sentence and its buttons' labels and actions.
function* notices() {
  const { project } = draft;
  for (const file of draft.conflicts) {
    const what = file.theirs.text === null ? "has been removed from the disk" : "has changed on disk";
    const text = `${file.name} ${what} since this draft began. It will not be overwritten.`;
    yield ["warning", text, ["Compare and merge", () => showConflict(file)]];
  }
  if (draft.notKept) {
    yield ["warning", `The browser's storage is full or off, so ${draft.notKept}.`, ["Download", downloadDraft]];
  }
  for (const left of leftBehind) yield noticeOfLeft(left);
  if (project.is_bundled && project.copy_to) {
    const text = `This is a bundled project, so changes are saved in a copy: ${project.copy_to}`;
    yield ["info", text, ["Copy it now", copyProject]];
  } else if (project.is_bundled) {
    yield ["warning", `This is a bundled project, and cannot be changed: ${project.why_no_copy}.`];
  } else if (project.former.length) {
    yield ["info", `This is your copy. Next time, start it with: ${startCommand()}`];
  }
  if (!project.is_running) {
    yield ["info", "The running program differs from the files on disk, which are shown here. Load says how."];
  }
}

function noticeOfLeft(left) {
  const gone = () => {
    leftBehind = leftBehind.filter((each) => each !== left);
    showNotices();
  };
  const forget = async () => {
    const detail = "It cannot be brought back.";
    if (!(await confirmAction("Delete that draft?", { detail, action: "Delete" }))) return;
    draft.keeper.drop(left.key);
    gone();
  };
  if (!left.record) {
    const text = "A stored draft is damaged, or comes from a later release, so it cannot be opened.";
    return ["warning", text, ["Download", () => download("draft.json", left.text)], ["Delete", forget]];
  }
  const names = left.record.files.filter((file) => file.text !== file.baseText).map((file) => file.name);
  const text = `A closed tab left a draft of ${names.join(", ")} (${new Date(left.record.time).toLocaleString()}).`;
  return ["info", text, ["Restore", () => draft.takeOver(left).then(gone)], ["Delete", forget]];
}

function showNotices() {
  const all = draft.isOpen ? [...notices()].filter(([, text]) => !dismissed.has(text)) : [];
  const key = JSON.stringify([all, leftBehind.map((left) => left.key)]);
  if (key === shownNotices) return; // so that a button keeps the focus
  shownNotices = key;
  const hide = (text) => () => {
    dismissed.add(text);
    showNotices();
  };
  const notice = ([kind, text, ...actions]) =>
    element(
      "p",
      { class: kind },
      element("span", {}, text),
      actions.map(([label, action]) => button(label, reporting(action))),
      kind === "info" && button("×", hide(text), { class: "close", "aria-label": "Hide this notice" }),
    );
  byId("edit-notices").replaceChildren(...all.map(notice));
}

async function findLeftBehind() {
  const { keeper } = draft;
  const found = (await keeper?.leftBehind()) ?? [];
  if (keeper !== draft.keeper) return;
  leftBehind = found;
  showNotices();
}

function toggleProblems() {
  byId("edit-problems").hidden = !byId("edit-problems").hidden;
  showProblems();
}

function showProblems() {
  const errors = draft.problems.filter((problem) => problem.is_error).length;
  const warnings = draft.problems.length - errors;
  const counts = [errors && plural(errors, "error"), warnings && plural(warnings, "warning")].filter(Boolean);
  const [count, list] = [byId("edit-count"), byId("edit-problems")];
  setText(count, counts.join(", "));
  count.hidden = !counts.length;
  count.classList.toggle("errors", errors > 0);
  count.setAttribute("aria-expanded", !list.hidden);
  const item = (problem) =>
    button(
      [
        element("b", {}, `${problem.file}:${problem.line}`),
        ` ${problem.code} ${problem.message} `,
        element("i", {}, problem.suggestion),
      ],
      () => reveal(problem),
      { class: problem.is_error ? "error" : "warning" },
    );
  list.replaceChildren(...draft.problems.map(item));
}

// To its box if the diagram is open and has one, and otherwise to its line.
async function reveal(problem) {
  const { file, line, column } = problem;
  const isIt = (each) => each.file === file && each.line === line && each.column === column && each.box;
  const boxed = draft.pane === "diagram" && (await draft.ask("problems").catch(() => null))?.problems.find(isIt);
  if (!boxed) return draft.reveal({ pane: "text", file, line, column });
  if (typeof boxed.macro === "string") draft.open(boxed.macro);
  await draft.catchUp();
  draft.reveal({ file, line, column, macro: boxed.macro, key: boxed.box });
}

draft.on("say", ({ text, isProblem }) => {
  const node = byId("edit-said");
  setText(node, text);
  node.className = isProblem ? "refused" : "";
  clearTimeout(sayTimer);
  sayTimer = setTimeout(() => setText(node, ""), SAY_MS);
});
draft.on("change", ({ cause }) => {
  if (cause === "open" || cause === "close") findLeftBehind();
  if (cause === "undo" || cause === "redo") draft.say(""); // the note was of another state
  showMembers();
  byId("edit-problems").classList.toggle("old", !draft.isChecked);
});
draft.on("problems", () => {
  byId("edit-problems").classList.remove("old");
  showProblems();
});
draft.on("status", showBar);
draft.on("status", showMembers);
draft.on("status", showNotices);
draft.on("open-problems", () => {
  if (byId("edit-problems").hidden) toggleProblems();
  byId("edit-problems").querySelector("button")?.focus();
});
addEventListener("focus", findLeftBehind);
on("state", showBar);
showProblems();
showMembers();
showBar();
