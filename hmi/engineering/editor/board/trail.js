// The way back from the macro that is open, and what an edit of it will reach.

import { element } from "../../../dom.js";
import { draft } from "../draft.js";
import { focusBoard } from "./canvas.js";
import { openMacro } from "./edits.js";
import { button } from "./fields.js";
import { board } from "./model.js";
import { announce } from "./voice.js";
import { counted } from "./words.js";

export const trail = element("div", { id: "board-trail", role: "navigation", "aria-label": "Way back" });

let way = [""]; // the macros that were opened, one from the other
let signature = "";

export function goUp() {
  if (way.length > 1) openMacro(way.at(-2));
  else announce("This is the top");
}

export function showTrail() {
  const name = draft.sketch?.macro ?? "";
  const macros = draft.sketch?.macros ?? [];
  const macroOf = (wanted) => macros.find((each) => each.name.toLowerCase() === wanted.toLowerCase());
  const before = way.includes(name) ? way.slice(0, way.indexOf(name)) : way;
  way = [...before.filter((each) => !each || macroOf(each)), name];
  const macro = name && macroOf(name);
  const reach = !macro ? "" : `${counted(macro.uses, "instance")}${macro.uses > 1 && !board.locked ? ", which all change with it" : ""}`;
  if (signature === (signature = JSON.stringify([way, reach]))) return;
  const link = (each) => [button(each || "Top", () => (focusBoard(), openMacro(each)), { class: "link" }), "›"];
  const here = element("b", { "aria-current": "location" }, name || "Top");
  trail.replaceChildren(...way.slice(0, -1).flatMap(link), here, element("span", { class: "doc" }, reach));
}
