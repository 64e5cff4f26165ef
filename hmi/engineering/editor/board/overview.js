// The forms for when no box is selected, and for when several are.

import { plural } from "../../../format.js";
import * as edits from "./edits.js";
import { actionRow, heading, textField, words } from "./fields.js";
import { allBoxes, blocksInOrder, board, selectedBoxes } from "./model.js";
import { goToBox } from "./navigation.js";
import { picker } from "./picker.js";
import { capital } from "./words.js";

export function overview() {
  return [
    ...(board.sketch.macro ? macroParts() : []),
    heading("In this diagram"),
    picker({ name: "find", label: "Find a box or a macro", rows: () => [...boxRows(), ...macroRows()] }),
  ];
}

function boxRows() {
  const row = (box, group, note) => {
    const trouble = box.problems.length || box.errors_inside ? "⚠ " : "";
    return { name: box.name, group, note: trouble + note, about: box.doc, choose: () => (goToBox(box), true) };
  };
  const others = allBoxes().filter((box) => box.kind !== "block");
  const address = ({ settings: { modbus } }) => (typeof modbus === "string" ? modbus : "");
  return [
    ...blocksInOrder().map((box, at) => row(box, "Blocks, in the order in which they run", `${at + 1}. ${box.type}`)),
    ...others
      .sort((one, other) => one.kind.localeCompare(other.kind))
      .map((box) => row(box, `${capital(box.kind)}s`, [box.type, address(box)].filter(Boolean).join(", "))),
  ];
}

const macroRows = () =>
  board.sketch.macros.map(({ name, uses, read_only }) => ({
    name,
    group: "Macros",
    note: plural(uses, "instance") + (read_only ? ", read-only" : ""),
    choose: () => (edits.openMacro(name), true),
  }));

function macroParts() {
  const edit = (fields, said, how) => edits.change(() => ({ macro: "", section: "macros", ...fields }), said, how);
  const name = board.sketch.macro;
  async function rename(to, how) {
    if (await edit({ kind: "rename", name, to }, `Renamed to ${to}`, how)) edits.openMacro(to, true);
  }
  async function remove() {
    if (await edit({ kind: "delete", names: [name] }, `Deleted ${name}`)) edits.openMacro("", true);
  }
  const describe = (doc, how) => edit({ kind: "set", name, settings: { doc: doc || null } }, "Changed doc", how);
  return [
    heading("Macro"),
    textField({ name: "name", label: "Name", owner: "macro", read: () => board.sketch.macro, write: rename }),
    textField({
      name: "doc",
      label: "Description",
      owner: "macro",
      read: () => board.sketch.doc ?? "",
      write: describe,
    }),
    actionRow([{ text: "Delete the macro", run: remove }]),
  ];
}

export function severalForm() {
  const names = () => selectedBoxes().map((box) => box.name);
  const hasBlocks = () => selectedBoxes().some((box) => box.kind === "block");
  return [
    words("", () => `${names().length} boxes selected`, "h2"),
    words("written", () => names().slice(0, 40).join(", ") + (names().length > 40 ? "…" : "")),
    actionRow([
      { text: "Run earlier", run: () => edits.shiftOrder(-1), applies: hasBlocks },
      { text: "Run later", run: () => edits.shiftOrder(1), applies: hasBlocks },
    ]),
  ];
}
