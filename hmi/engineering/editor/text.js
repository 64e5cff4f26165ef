// The text pane: which file is open, and its traffic with the draft.

import { element, setText, useStyles } from "../../dom.js";
import { byId, live, on } from "../live.js";
import { draft } from "./draft.js";

const LAST_FILE = "plc-edit-file";

const picker = element("select", { id: "text-file", "aria-label": "File", onchange: () => open(picker.value) });
const newName = element("input", { "aria-label": "Name of the new file", placeholder: "pump.st", required: true });
const naming = element("form", { hidden: true, onsubmit: addFile }, newName, element("button", {}, "Add"));
const adding = element("button", { onclick: () => askName(true) }, "New file");
const status = element("span", { id: "text-status", class: "doc" });
const cursor = element("span", { id: "text-cursor", class: "doc" });
const host = element("div", { id: "text-host" });
byId("text-pane").append(element("div", { class: "bar" }, picker, adding, naming, status, cursor), host);
useStyles("/hmi/engineering/editor/text.css");

let view = null;
let loading = null;
let loadProblem = "";
let isShown = false;
let wanted = history.state?.[LAST_FILE];
let texts = new Map(); // as they were at the last change
let listed = "";

export async function showText(shown) {
  isShown = shown;
  if (draft.pane !== "text") remember(undefined);
  if (shown && (await loaded())) open(wanted);
}

// CodeMirror is large, so only a page that shows a text fetches it.
function loaded() {
  loading ??= import("./text_view.js").then(
    ({ TextView }) => {
      view = new TextView(host, {
        typed: (text) => draft.setText(view.file, text),
        moved: (line, column) => setText(cursor, `Line ${line}, column ${column}`),
        undo: () => draft.undo(),
        redo: () => draft.redo(),
      });
      return true;
    },
    () => {
      // A browser remembers that a module failed, so a second try would fail too.
      loadProblem = "The text pane could not be fetched. Reload the page; the draft is kept.";
      showStatus();
      return false;
    },
  );
  return loading;
}

function open(name, followsChange = false) {
  const { files } = draft;
  const file = files.get(name) ?? files.get(draft.entry) ?? files.values().next().value;
  if (!isShown || !file) return showStatus();
  wanted = file.name;
  remember(wanted);
  view?.show(file, followsChange);
  showProblems();
}

// So that a reload of the page comes back to this file.
function remember(name) {
  if (history.state?.[LAST_FILE] !== name) history.replaceState({ ...history.state, [LAST_FILE]: name }, "");
}

// While a newer text is being checked, the marks move with what is typed.
function showProblems() {
  if (view?.file && isShown && draft.isChecked) view.mark(problemsIn(view.file));
  showFiles();
  showStatus();
}

const problemsIn = (name) => draft.problems.filter((problem) => problem.file === name);

function showFiles() {
  const labels = [...draft.files.values()].map(({ name, isChanged, readOnly }) => {
    const hasErrors = problemsIn(name).some((problem) => problem.is_error);
    const notes = [isChanged && "changed", hasErrors && "errors", readOnly && "read-only"].filter(Boolean);
    return [name, notes.length ? `${name} (${notes.join(", ")})` : name];
  });
  if (listed !== JSON.stringify(labels)) {
    listed = JSON.stringify(labels);
    picker.replaceChildren(...labels.map(([value, label]) => element("option", { value }, label)));
  }
  picker.value = wanted;
}

function describeStatus() {
  const file = draft.files.get(view?.file);
  if (loadProblem || !view) return loadProblem || "Opening…";
  if (!file) return "The project has no file that can be edited as text.";
  if (file.readOnly) return `Read-only: ${file.readOnly}.`;
  if (!draft.isChecked) return live.state.connected ? "Checking…" : "Not checked: there is no connection.";
  const [first] = problemsIn(file.name).toSorted((one, other) => other.is_error - one.is_error);
  if (first) return `Line ${first.line}: ${first.message}`;
  return draft.problems.some((problem) => problem.is_error) ? "Another file has errors." : "No errors";
}

function showStatus() {
  if (!isShown) return;
  setText(status, describeStatus());
  status.title = status.textContent;
  status.classList.toggle("problem", draft.isChecked && draft.problems.some((problem) => problem.is_error));
}

function askName(isAsking) {
  [naming.hidden, adding.hidden, newName.value] = [!isAsking, isAsking, ""];
  (isAsking ? newName : adding).focus();
}

async function addFile(event) {
  event.preventDefault();
  const name = newName.value.trim().replaceAll("\\", "/");
  try {
    await draft.addFile(name);
  } catch (error) {
    return draft.say(error.message, true);
  }
  askName(false);
  open(name);
  view?.focus();
}

naming.addEventListener("keydown", ({ key }) => key === "Escape" && askName(false));
draft.on("change", ({ cause }) => {
  const before = texts;
  texts = new Map([...draft.files].map(([name, { text }]) => [name, text]));
  if (cause === "close") view?.clear();
  // Undo must not change a file out of sight.
  const isStep = cause === "undo" || cause === "redo";
  const changed = isStep ? [...texts.keys()].filter((name) => texts.get(name) !== before.get(name)) : [];
  open(changed.length && !changed.includes(wanted) ? changed[0] : wanted, isStep);
});
draft.on("problems", showProblems);
draft.on("reveal", async ({ file, line, column }) => {
  if (draft.pane !== "text" || !(await loaded())) return;
  open(file);
  if (view.file === file) view.goTo(line, column);
});
on("state", showStatus);
if (wanted) draft.pane = "text";
