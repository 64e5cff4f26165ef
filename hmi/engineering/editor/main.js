// The tab Edit: it opens the draft, keeps an eye on the disk, and shows the board or the text pane.

import { byId, live, on } from "../live.js";
import "./bar.js";
import { showBoard } from "./board.js";
import { draft } from "./draft.js";
import { showText } from "./text.js";

const PERIOD_MS = 2000;
let isShown = false;
let isOff = false; // the controller has said so
let panes = "";

export const address = () => draft.address;

export function showEditor(shown, place) {
  isShown = shown;
  draft.show(shown, place);
  showPanes();
  if (shown) look();
}

async function look() {
  if (!live.isEngineer) return;
  try {
    await draft.refresh(live.session.name ?? "");
    isOff = !draft.isOpen;
    draft.catchUp();
  } catch (error) {
    if (error.reason !== "unreachable") draft.say(error.message, true);
  }
  showPanes();
}

function showPanes() {
  const pane = isShown && draft.isOpen ? draft.pane : "";
  byId("edit-off").hidden = !isOff;
  if (pane === panes) return;
  panes = pane;
  byId("board").hidden = pane !== "diagram";
  byId("text-pane").hidden = pane !== "text";
  showBoard(pane === "diagram");
  showText(pane === "text");
}

// While the tab is not open, the project is looked at only for the sake of a draft, which may be in the storage.
const isWanted = () => !document.hidden && draft.isOpen && (isShown || draft.changed.length > 0);
setInterval(() => isWanted() && live.state.connected && look(), PERIOD_MS);
addEventListener("focus", () => isWanted() && look());
draft.on("status", showPanes);
on("project", look);
on("access", () => live.isEngineer || draft.close());
