// Load: shows what will change, and then has the draft saved and loaded. A bundled project is copied first.

import { element } from "../../dom.js";
import { plural } from "../../format.js";
import { act, live } from "../live.js";
import { showConflict } from "./conflict.js";
import { diffView, downloadDraft, openDialog } from "./dialogs.js";
import { draft, post } from "./draft.js";

const RETRY_MS = 1000;
const NOT_DONE = "Nothing was saved or loaded, and your draft is kept.";
const DIFF_TITLES = {
  changed: (name) => `${name} will be saved`,
  new: (name) => `${name} will be saved as a new file`,
  "on disk": (name) => `${name} is on disk already, and differs from what runs`,
};

const paragraph = (text, kind) => element("p", { class: kind, role: kind === "refused" && "alert" }, text);
const list = (lines) => element("ul", {}, lines.map((line) => element("li", {}, line)));

export function startCommand() {
  const { path } = draft.project;
  const quoted = /^[A-Za-z]:\\/.test(path) ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
  return `plc run ${/^[\w./-]+$/.test(path) ? path : quoted} --edit`;
}

export async function copyProject() {
  if (!draft.project.is_bundled) return;
  try {
    const folder = draft.project.copy_to;
    await draft.inTurn(() => post("copy", { draft: draft.sent, folder }).then(() => draft.refresh()));
  } catch (error) {
    await draft.refresh().catch(() => {});
    if (draft.project?.is_bundled) throw error; // otherwise only the answer was lost
  }
}

export async function load() {
  const dialog = openDialog("edit-loading", "Load into the running controller");
  if (dialog) await review(dialog);
}

async function review(dialog, refusal = "") {
  dialog.fill(paragraph("Compiling…"));
  const again = ["Try again", () => review(dialog)];
  try {
    await draft.inTurn(() => draft.refresh()); // the edits that wait come first
    if (!dialog.node.open) return;
    if (draft.conflicts.length) {
      dialog.close();
      return await showConflict(draft.conflicts[0]);
    }
    if (draft.project.is_bundled && draft.changed.length) {
      const errors = await draft.errors();
      return errors.length ? showErrors(dialog, errors) : offerCopy(dialog);
    }
    const { sent } = draft;
    showPreview(dialog, sent, await post("preview", { draft: sent }), refusal);
  } catch (error) {
    const errors = error.reason === "invalid" ? await draft.errors() : [];
    if (errors.length) return showErrors(dialog, errors);
    dialog.fill([paragraph(NOT_DONE, "refused"), element("pre", {}, error.message)], [again], "Close");
  }
}

function showErrors(dialog, errors) {
  const show = () => {
    dialog.close();
    draft.tell("open-problems");
  };
  const lines = errors.map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const lead = paragraph(`${NOT_DONE} First mend ${plural(errors.length, "error")}:`, "refused");
  dialog.fill([lead, list(lines)], [["Show the problems", show]], "Close");
}

function offerCopy(dialog) {
  const { copy_to: folder, why_no_copy: why } = draft.project;
  if (!folder) {
    const text = `A bundled project is never changed, and this one cannot be copied: ${why}.`;
    return dialog.fill(paragraph(text, "refused"), [["Download my draft", downloadDraft]], "Close");
  }
  const copy = async () => {
    dialog.fill(paragraph("Copying…"));
    try {
      await copyProject();
      await review(dialog);
    } catch (error) {
      dialog.fill(paragraph(error.message, "refused"), [["Try again", () => review(dialog)]], "Close");
    }
  };
  dialog.fill(
    [
      paragraph("A bundled project is never changed. It will first be copied to this new folder:"),
      element("pre", {}, folder),
      paragraph("The run and your draft go on with the copy. You will then see what Load changes."),
    ],
    [["Copy and go on", copy, { class: "primary" }]],
  );
}

function showPreview(dialog, sent, preview, refusal) {
  const { changes, moved, notes, diffs, forced, obstacle } = preview;
  const isSaving = diffs.some((diff) => diff.kind !== "on disk");
  const isBlocked = forced.length > 0 || Boolean(obstacle);
  const tick = element("input", { type: "checkbox", id: "edit-move-addresses", onchange: showButtons });
  const waits = draft.project.reloads ? " If you save now, the change is loaded after the release." : "";
  const confirm = (onlySave) => () =>
    send(dialog, { draft: sent, ticket: preview.ticket, only_save: onlySave, move_addresses: tick.checked });
  const release = async () => (await act("release", {})) && review(dialog);

  function showButtons() {
    dialog.node.querySelector(".primary").disabled = isBlocked || (moved.length > 0 && !tick.checked);
  }

  dialog.fill(
    [
      refusal && paragraph(refusal, "refused"),
      obstacle && paragraph(`It cannot be loaded online: ${obstacle}. Save it, and restart the controller.`, "warning"),
      forced.length > 0 &&
        paragraph(`Nothing is loaded while signals are forced: ${forced.join(", ")}.${waits}`, "warning"),
      moved.length > 0 &&
        element(
          "section",
          { class: "warning" },
          element("h3", {}, "Clients rely on these, and may break"),
          list(moved),
          element("label", {}, tick, " Change them all the same"),
        ),
      ...notes.map((note) => paragraph(note, "info")),
      !obstacle && element("h3", {}, "The online change"),
      !obstacle && (changes.length ? list(changes) : paragraph("The program stays as it is.")),
      ...diffs.map(({ name, kind, rows }) => diffView(DIFF_TITLES[kind](name), rows)),
    ],
    [
      forced.length > 0 && ["Release all", release],
      // With --reload, a save is a load.
      isSaving && (isBlocked || !draft.project.reloads) && ["Save without loading", confirm(true)],
      [isSaving ? "Save and load" : "Load", confirm(false), { class: "primary", id: "edit-confirm" }],
    ],
  );
  showButtons();
}

// The server does what a ticket stands for only once, so a request whose answer was lost is simply sent again.
async function send(dialog, body) {
  dialog.fill(paragraph(body.only_save ? "Saving…" : "Saving and loading…"), [], "Close");
  try {
    const outcome = await post("load", body);
    if (draft.project?.project === body.draft.project) draft.saved(body.draft, outcome.saved);
    await draft.refresh().catch(() => {});
    if (outcome.warning && dialog.node.open) return dialog.fill(paragraph(outcome.warning, "refused"), [], "Close");
    dialog.close();
    const done = outcome.is_loaded ? `Loaded after scan ${outcome.scan}.` : "Saved. The old program is still running.";
    draft.say(outcome.warning || done, Boolean(outcome.warning));
  } catch (error) {
    const isLost = error.reason === "unreachable" || !error.reason; // a proxy's error page is no JSON
    const unknown = "The connection was lost, so it is not known yet whether this was loaded.";
    if (!dialog.node.open) return draft.say(isLost ? `${unknown} The bar will show it.` : error.message, true);
    if (!isLost) return afterRefusal(dialog, error.message);
    dialog.fill(paragraph(`${unknown} Asking again…`, "warning"), [], "Close");
    do await new Promise((done) => setTimeout(done, RETRY_MS));
    while (dialog.node.open && !live.state.connected);
    if (dialog.node.open) await send(dialog, body);
  }
}

// A controller that has restarted knows no ticket, though it may run the very files that were sent.
async function afterRefusal(dialog, message) {
  await draft.refresh().catch(() => {});
  if (draft.changed.length || !draft.project?.is_running) return review(dialog, `${message}. Your draft is kept.`);
  dialog.close();
  draft.say("The files are saved, and the controller runs them.");
}
