// The tab Edit: it opens the draft, keeps an eye on the disk, and shows the board or the text pane.

import { byId, live, on } from "../live.js";
import "./bar.js";
import { draft } from "./draft.js";

const PERIOD_MS = 2000;
let isShown = false;
let isOff = false; // the controller has said so
let shownPane = "";
let panes = null; // the board's and the text pane's modules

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

// They are large, so only a controller with --edit has them fetched. They must be there when the draft opens.
async function loadPanes() {
  panes ??= await Promise.all([import("./board.js"), import("./text.js")]).catch(() => {
    throw new Error("The editor could not be fetched. Reload the page; the draft is kept.");
  });
}

function showPanes() {
  const pane = isShown && draft.isOpen ? draft.pane : "";
  byId("edit-off").hidden = !isOff;
  if (pane === shownPane) return;
  shownPane = pane;
  byId("board").hidden = pane !== "diagram";
  byId("text-pane").hidden = pane !== "text";
  const [{ showBoard }, { showText }] = panes;
  showBoard(pane === "diagram");
  showText(pane === "text");
}

// While the tab is not open, the project is looked at only for the sake of a draft, which may be in the storage.
const isWanted = () => !document.hidden && draft.isOpen && (isShown || draft.changed.length > 0);
setInterval(() => isWanted() && live.state.connected && look(), PERIOD_MS);
addEventListener("focus", () => isWanted() && look());
draft.beforeOpening = loadPanes;
draft.on("status", showPanes);
on("project", look);
on("access", () => live.isEngineer || draft.close());
