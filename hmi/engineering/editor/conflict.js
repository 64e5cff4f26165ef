// A file that changed on disk under the draft: shows both changes, and offers the ways on.

import { confirmAction } from "../../confirm.js";
import { element } from "../../dom.js";
import { plural } from "../../format.js";
import { call } from "../../socket.js";
import { diffView, downloadFile, openDialog } from "./dialogs.js";
import { draft } from "./draft.js";

export async function showConflict(file) {
  const { name, text, theirs } = file;
  if (!theirs) return;
  const texts = { base: file.baseText ?? "", mine: text ?? "", theirs: theirs.text ?? "" };
  const merged = await call("POST", "/api/engineering/edit/merge", texts);
  const dialog = openDialog("edit-conflict", `${name} has changed on disk`);
  if (!dialog) return;

  // Does nothing if either side has moved on since it was shown.
  const goOn = (newText) =>
    draft.inTurn(() => {
      dialog.close();
      const isAsShown = file.text === text && file.theirs?.hash === theirs.hash;
      if (isAsShown) draft.rebase(file, newText);
      else draft.say(`${name} has changed again. Compare once more.`, true);
      return isAsShown;
    });
  const discard = async () => {
    const detail = "They cannot be brought back, unless you download the draft first.";
    if (await confirmAction(`Discard your changes to ${name}?`, { detail, action: "Discard" })) goOn(theirs.text);
  };
  const mergeByHand = async () => {
    if (await goOn(merged.text)) draft.reveal({ pane: "text", file: name, line: merged.conflicts[0], column: 1 });
  };

  const clashes = merged.conflicts.length;
  let advice = "The two changes do not touch, so a merge keeps both. Nothing is saved until you load.";
  let way = ["Merge", () => goOn(merged.text)];
  if (theirs.text === null) {
    advice = "The file is gone, or can no longer be read. You can keep your text as a new file.";
    way = ["Keep my text", () => goOn(text)];
  } else if (clashes) {
    advice = `Both change the same lines, in ${plural(clashes, "place")}.`;
    advice += " A merge by hand puts both versions into the text, between <<<<<<< and >>>>>>>, for you to choose from.";
    way = ["Merge by hand", mergeByHand];
  }
  dialog.fill(
    [element("p", {}, advice), diffView("Your draft", merged.mine), diffView("On disk", merged.theirs)],
    [
      ["Download my draft", () => downloadFile(file)],
      ["Discard mine", discard],
      [...way, { class: "primary" }],
    ],
  );
}
