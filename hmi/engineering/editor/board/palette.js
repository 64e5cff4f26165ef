// The palette: what can be added, by a click or by dragging it onto the board.

import { element } from "../../../dom.js";
import { draft } from "../draft.js";
import { focusBoard, isOverBoard, toSheet } from "./canvas.js";
import { follow } from "./dragging.js";
import { addBlock, addItem, addMacro } from "./edits.js";
import { board, on, tell } from "./model.js";
import { outline, showDragged, showTip } from "./overlay.js";
import { picker } from "./picker.js";
import { prose, reference } from "./reference.js";
import { busy } from "./typeahead.js";
import { refuse } from "./voice.js";

const DOUBLE_MS = 400;
const RETRY_MS = 3000;
const GHOST = [72, 56];

// Each has its description at the top of a project, and in a macro if it can stand there.
const ITEMS = {
  input: ["A value that clients write, such as a switch or a setpoint.", "An input pin of this macro."],
  output: ["A value that clients read, such as a lamp or a count.", "An output pin of this macro."],
  command: ["The operator's buttons. Each press is true for one scan."],
  alarm: ["Tells the operator of a cause, until it is acknowledged.", "An alarm of each instance of this macro."],
  parameter: ["A constant with a name, which `--set` can change.", "A constant that each instance sets as an option."],
};

// The signs and the trade's words for a block, which its reference does not have.
const COMPARE = "compare comparator";
const ALIASES = {
  AND: "& &&",
  OR: "| || >=1",
  NOT: "! negate",
  RS: "flip-flop flipflop",
  SR: "flip-flop flipflop",
  R_TRIG: "one-shot oneshot",
  TON: "debounce",
  GT: `> ${COMPARE}`,
  GE: `>= ${COMPARE}`,
  LT: `< ${COMPARE}`,
  LE: `<= ${COMPARE}`,
  EQ: `= == ${COMPARE}`,
  NE: `<> != ${COMPARE}`,
  ADD: "+ plus sum",
  SUB: "- minus subtract",
  MUL: "* multiply",
  DIV: "/ divide",
  MOD: "% modulo",
  MOVE: ":= assign",
  LIMIT: "clamp",
};

const about = element("div", { id: "board-reference", class: "reference", "aria-live": "polite" });
let loading = Promise.resolve();
let loadedFor = null;
let lastClick = { name: "", time: 0 };

const search = picker({
  name: "palette",
  label: "Find a block",
  rows: () => [...itemRows(), ...board.palette.blocks.map(blockRow)],
  ready: () => loading,
  onActive: showReference,
  onPress: press,
});
export const palette = element("aside", { id: "board-palette", "aria-label": "Palette" }, search.node, about);

function itemRows() {
  const isMacro = Boolean(board.sketch?.macro);
  const group = isMacro ? "Pins and more" : "Tags and more";
  const row = (name, text, choose) => ({ name, group, about: text, text, choose: closing(choose) });
  const items = Object.entries(ITEMS).filter(([, texts]) => texts[Number(isMacro)]);
  return [
    ...items.map(([kind, texts]) => row(kind, texts[Number(isMacro)], (place) => addItem(kind, place))),
    row("new macro", "An empty block type of your own, which opens at once.", addMacro),
  ];
}

const blockRow = (entry) => ({
  name: entry.type,
  note: entry.summary?.replaceAll("`", ""),
  group: entry.group,
  about: `${entry.group} ${entry.doc}`,
  aliases: entry.origin === "library" ? ALIASES[entry.type]?.split(" ") : [],
  isOff: Boolean(entry.why_not),
  entry,
  choose: closing((place) => (entry.why_not ? refuse(entry.why_not) : addBlock(entry.type, place))),
});

// In a small window the palette covers the board, and is there only while it is wanted.
export const openPalette = (isOpen) => palette.classList.toggle("open", isOpen);
const closing = (add) => (place) => (openPalette(false), add(place));

function showReference(row) {
  const hint = "Point at a block to read about it. Click it, or drag it onto the board.";
  if (!row) about.replaceChildren(element("p", { class: "doc" }, hint));
  else if (row.entry) about.replaceChildren(...reference(row.entry));
  else about.replaceChildren(element("h3", {}, row.name), element("p", {}, prose(row.text)));
}

function press(event, row) {
  if (event.button || !event.isPrimary) return;
  const placeOf = (at) => toSheet(at).map((length, axis) => Math.max(0, Math.round(length - GHOST[axis] / 2)));
  let isOver = false;
  follow(event, {
    click({ timeStamp: time }) {
      const isSecond = lastClick.name === row.name && time - lastClick.time < DOUBLE_MS;
      lastClick = { name: row.name, time };
      focusBoard();
      if (!isSecond) row.choose();
    },
    start: () => palette.classList.add("dragging"),
    move(at) {
      isOver = isOverBoard(at);
      showDragged(...(isOver ? [outline("ghost", [...placeOf(at), ...GHOST])] : []));
      showTip(at, isOver && row.name);
    },
    drop: (at) => isOver && (focusBoard(), row.choose(placeOf(at))),
    end: () => palette.classList.remove("dragging"),
  });
}

// Only a macro's edits, an include or the text can change what there is to add.
export function loadPalette(isStale) {
  const wanted = JSON.stringify([board.diagram, board.sketch.macros.map((macro) => macro.name)]);
  if (wanted === loadedFor && !isStale) return;
  const isAnother = wanted !== loadedFor;
  loadedFor = wanted;
  const asked = (loading = draft.ask("palette", {}).then(
    (answer) => {
      if (loading !== asked) return;
      board.palette = answer;
      tell("palette");
    },
    (error) => {
      loadedFor = null;
      if (error.reason === "unreachable") setTimeout(() => board.sketch && loadPalette(false), RETRY_MS);
    },
  ));
  if (isAnother) busy(asked); // the forms that keys lead to are made from it
}

palette.addEventListener("keydown", ({ key }) => key === "Escape" && openPalette(false));
on("palette", search.update);
