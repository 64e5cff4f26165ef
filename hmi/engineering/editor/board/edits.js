// The board's commands, as edits of the draft. Each resolves to the answer, or to null when it was refused.

import { plural } from "../../../format.js";
import { draft } from "../draft.js";
import { bringIntoSight } from "./canvas.js";
import { allBoxes, blocksInOrder, board, boxAt, cursorPin, select, selectedBoxes, sourceOf } from "./model.js";
import { below, placeFor } from "./placing.js";
import { busy, dropHeldKeys } from "./typeahead.js";
import { announce, clearRefusal, refuse } from "./voice.js";
import { pinName } from "./words.js";

let clipboard = "";

const sectionOf = (box) => `${box.kind}s`;
const nameOf = (box) => (boxAt(box.key) ?? box).name;
const namesOf = (boxes) => boxes.map(nameOf);
const itemOf = (box) => ({ section: sectionOf(box), name: nameOf(box) });
const pinOf = (pin) => ({ ...itemOf(pin.box), pin: pin.name, ...(pin.item == null ? {} : { item: pin.item }) });
const onlyBlocks = (boxes) => boxes.filter((box) => box.kind === "block").sort((one, other) => one.order - other.order);
const listed = (boxes) => (boxes.length === 1 ? boxes[0].name : `${boxes.length} boxes`);

// `make` is called when the edit's turn comes. `report` takes the reason of a refusal.
export async function change(make, said, { place, report = refuse, isHarmless = false } = {}) {
  const { macro } = draft;
  clearRefusal();
  try {
    if (board.locked && !isHarmless) throw new Error(board.locked);
    const edits = () => [make()].flat().map((edit) => ({ macro, ...edit }));
    const answer = await busy(draft.apply(edits, place ? { place } : {}));
    announce(said);
    return answer;
  } catch (error) {
    dropHeldKeys();
    report(error.message);
    return null;
  }
}

// Selects what the edit has made.
async function create(make, said, place) {
  const { macro } = draft;
  let before;
  const answer = await change(() => ((before = new Set(board.boxes.keys())), make()), said, { place });
  const made = answer && macro === draft.macro ? allBoxes().filter((box) => !before.has(box.key)) : [];
  if (made.length) {
    select(made, made[0]);
    bringIntoSight(made[0].place);
    announce(`${said}: ${made.map((box) => box.name).join(", ")}`);
  }
  return answer;
}

export const addBlock = (type, place = placeFor("block")) =>
  create(() => ({ kind: "add_block", type }), `Added ${type}`, place);

const FIRST_SETTINGS = {
  input: { type: "BOOL" },
  command: { select: ["start", "stop"] },
  parameter: { type: "INT", default: "0" },
};

export function addItem(kind, place = placeFor(kind)) {
  const source = cursorPin()?.isInput === false ? cursorPin() : null;
  const key = { output: "from", alarm: source?.type === "BOOL" ? "when" : "of" }[kind];
  const settings = source && key ? { [key]: source.wire } : (FIRST_SETTINGS[kind] ?? {});
  return create(() => ({ kind: "add", section: `${kind}s`, settings }), `Added the ${kind}`, place);
}

export async function addMacro() {
  const answer = await change(() => ({ kind: "add", section: "macros", macro: "" }), "Added a macro");
  if (answer) await openMacro(answer.made[0].name);
}

// The source may have been renamed while this waited.
export function wire(input, output) {
  const source = () => boxAt(output.box.key)?.outputs.find((pin) => pin.id === output.id)?.wire ?? output.wire;
  return change(() => ({ kind: "wire", ...pinOf(input), source: source() }), `${pinName(input)} reads ${output.wire}`);
}

export const wireAsWritten = (pin, source, options) =>
  change(() => ({ kind: "wire", ...pinOf(pin), source }), `${pinName(pin)} reads ${source}`, options);

export const unwire = (pin, options) =>
  change(() => ({ kind: "unwire", ...pinOf(pin) }), `${pinName(pin)} is not wired`, options);

export const invert = (pin) =>
  change(() => ({ kind: "invert", ...pinOf(pin) }), `${pinName(pin)} is ${pin.inverted ? "no longer " : ""}inverted`);

export const togglePrev = (pin) =>
  change(() => ({ kind: "prev", ...pinOf(pin) }), `${pinName(pin)} reads ${pin.prev ? "this" : "the previous"} scan`);

export const readsLaterBlock = (pin) =>
  pin.prev &&
  pin.box.kind === "block" &&
  sourceOf(pin)?.box.kind === "block" &&
  sourceOf(pin).box.order > pin.box.order;

export function runSourceFirst(pin) {
  if (!readsLaterBlock(pin)) return refuse(`${pinName(pin)} does not read a block that runs later.`);
  const source = sourceOf(pin).box;
  const make = () => [
    { kind: "move", names: [nameOf(source)], before: nameOf(pin.box) },
    { kind: "prev", ...pinOf(pin), on: false },
  ];
  return change(make, `${source.name} runs before ${pin.box.name}`);
}

export const setConstant = (pin, value, options) =>
  value === ""
    ? unwire(pin, options)
    : change(() => ({ kind: "constant", ...pinOf(pin), value }), `${pinName(pin)} is ${value}`, options);

export const set = (box, settings, options) =>
  change(() => ({ kind: "set", ...itemOf(box), settings }), `Changed ${Object.keys(settings).join(", ")}`, options);

export const rename = (box, to, options) =>
  change(() => ({ kind: "rename", ...itemOf(box), to }), `Renamed to ${to}`, options);

export const renameButton = (box, output, to, options) =>
  change(() => ({ kind: "rename", ...itemOf(box), output, to }), `Renamed to ${to}`, options);

// `number` counts from 1, and is where the first of the blocks will run.
export function runAs(boxes, number, options) {
  const make = () => {
    const names = namesOf(onlyBlocks(boxes));
    const next = blocksInOrder().filter((box) => !names.includes(box.name))[number - 1];
    return { kind: "move", names, ...(next ? { before: next.name } : {}) };
  };
  return change(make, `Runs as number ${number}`, options);
}

export function shiftOrder(by) {
  const blocks = onlyBlocks(selectedBoxes());
  if (!blocks.length) return refuse("Select a block first. Only blocks have an order.");
  const number = blocksInOrder().indexOf(blocks[0]) + 1 + by;
  if (number >= 1 && number + blocks.length - 1 <= blocksInOrder().length) return runAs(blocks, number);
  return announce(by < 0 ? "It runs first already" : "It runs last already");
}

export async function remove(boxes = selectedBoxes()) {
  const sections = [...new Set(boxes.map(sectionOf))];
  const names = (section) => namesOf(boxes.filter((box) => sectionOf(box) === section));
  const make = () => sections.map((section) => ({ kind: "delete", section, names: names(section) }));
  return change(make, `Deleted ${listed(boxes)}`);
}

function withBlocks(verb, action) {
  const blocks = onlyBlocks(selectedBoxes());
  return blocks.length ? action(blocks) : refuse(`Select the blocks to ${verb} first.`);
}

export const copy = () =>
  withBlocks("copy", async (blocks) => {
    const said = `Copied ${plural(blocks.length, "block")}`;
    const answer = await change(() => ({ kind: "copy", names: namesOf(blocks) }), said, { isHarmless: true });
    clipboard = answer?.clipboard ?? clipboard;
    if (answer) draft.keeper?.keepClipboard(clipboard);
    return answer;
  });

export const cut = () => withBlocks("cut", (blocks) => busy(copy().then((answer) => answer && remove(blocks))));

export function paste() {
  const make = () => {
    clipboard ||= draft.keeper.clipboard();
    if (!clipboard) throw new Error("Nothing has been copied yet.");
    return { kind: "paste", text: clipboard };
  };
  return create(make, "Pasted", placeFor("block"));
}

export const duplicate = () =>
  withBlocks("duplicate", (blocks) => {
    const make = () => ({ kind: "duplicate", names: namesOf(blocks), after: nameOf(blocks.at(-1)) });
    return create(make, "Duplicated", below(blocks));
  });

export const makeMacro = () =>
  withBlocks("put in a macro", (blocks) =>
    create(() => ({ kind: "make_macro", names: namesOf(blocks) }), "Made a macro"),
  );

export async function moveBy(boxes, dx, dy) {
  const placeOf = ({ place: [x, y] }) => [Math.max(0, Math.round(x + dx)), Math.max(0, Math.round(y + dy))];
  await attempt(draft.move(Object.fromEntries(boxes.map((box) => [box.key, placeOf(box)]))), `Moved ${listed(boxes)}`);
}

export const tidy = () => attempt(draft.tidy(), "Laid out anew");
export const undo = () => attempt(draft.undo().then(drawn), draft.canUndo ? "Undone" : "Nothing to undo");
export const redo = () => attempt(draft.redo().then(drawn), draft.canRedo ? "Redone" : "Nothing to redo");

export function openMacro(name, isInstead = false) {
  if (isInstead) draft.openInstead(name);
  else draft.open(name);
  return busy(drawn());
}

// An edit that is worked out in its turn waits for the picture, even if it is empty.
const drawn = () => draft.apply(() => []);

const attempt = (promise, said) =>
  busy(promise).then(
    () => announce(said),
    (error) => refuse(error.message),
  );
