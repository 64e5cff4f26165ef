// The way back from the macro that is open, and what an edit of it will reach.

import { element } from "../../../dom.js";
import { plural } from "../../../format.js";
import { draft } from "../draft.js";
import { focusBoard } from "./canvas.js";
import { openMacro } from "./edits.js";
import { button } from "./fields.js";
import { board } from "./model.js";
import { announce } from "./voice.js";

export const trail = element("div", { id: "board-trail", role: "navigation", "aria-label": "Way back" });

let way = [""]; // the macros that were opened, one from the other
let signature = "";

export function goUp() {
  if (way.length > 1) openMacro(way.at(-2));
  else announce("This is the top");
}

function instances(macro) {
  if (!macro) return "";
  return plural(macro.uses, "instance") + (macro.uses > 1 && !board.locked ? ", which all change with it" : "");
}

// Several members of a system may run one project.
function sharers() {
  const members = draft.sketch?.members ?? [];
  const own = members.find((each) => each.name.toLowerCase() === draft.member.toLowerCase());
  const others = members.filter((each) => each !== own && each.file === own?.file).map((each) => each.name);
  const named = others.length > 3 ? plural(others.length, "other member") : others.join(", ");
  return named && `An edit also changes ${named}`;
}

export function showTrail() {
  const name = draft.sketch?.macro ?? "";
  const macros = draft.sketch?.macros ?? [];
  const macroOf = (wanted) => macros.find((each) => each.name.toLowerCase() === wanted.toLowerCase());
  const before = way.includes(name) ? way.slice(0, way.indexOf(name)) : way;
  way = [...before.filter((each) => !each || macroOf(each)), name];
  const reach = [name && instances(macroOf(name)), sharers()].filter(Boolean).join(". ");
  if (signature === (signature = JSON.stringify([way, reach]))) return;
  const link = (each) => [button(each || "Top", () => (focusBoard(), openMacro(each)), { class: "link" }), "›"];
  const here = element("b", { "aria-current": "location" }, name || "Top");
  trail.replaceChildren(...way.slice(0, -1).flatMap(link), here, element("span", { class: "doc" }, reach));
}
