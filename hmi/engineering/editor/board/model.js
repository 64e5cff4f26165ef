// What the board shows, and what is chosen on it. Boxes are known by their keys, which outlive a redraw.

export const board = {
  sketch: null, // the last one that could be drawn
  diagram: "", // which one that is: its member and its macro
  boxes: new Map(),
  palette: { blocks: [], forms: {}, types: [] },
  locked: "", // why nothing can be changed here, if that is so
  selected: new Set(),
  cursor: { key: null, pin: null }, // where the keyboard is: a box, and perhaps the id of one of its pins
};

const events = new EventTarget();
const renamed = new Map();

// The events are "sketch", "selection", "palette", "problems", and "frame" for each move of the camera.
export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, listener);
}
export const tell = (name) => events.dispatchEvent(new Event(name));

export const pinId = (isInput, name, item) => `${isInput ? "in" : "out"}:${name}${item == null ? "" : `:${item}`}`;
export const pinsOf = (box) => [...box.inputs, ...box.outputs];
export const allBoxes = () => [...board.boxes.values()];
export const blocksInOrder = () =>
  allBoxes()
    .filter((box) => box.kind === "block")
    .sort((one, other) => one.order - other.order);
export const selectedBoxes = () => allBoxes().filter((box) => board.selected.has(box.key));
export const cursorBox = () => board.boxes.get(board.cursor.key);
export const cursorPin = () => pinAt(board.cursor.key, board.cursor.pin);
export const entryOf = (type) => board.palette.blocks.find((each) => each.type.toLowerCase() === type?.toLowerCase());

// An edit that waited in the queue may know its box by a name that has changed since.
export function boxAt(key) {
  for (let hops = renamed.size; hops && renamed.has(key) && !board.boxes.has(key); hops--) key = renamed.get(key);
  return board.boxes.get(key);
}

export function pinAt(key, id) {
  const box = boxAt(key);
  return box && pinsOf(box).find((pin) => pin.id === id);
}

export const sourceOf = (pin) =>
  pin.source && pinAt(pin.source[0], pinId(false, pin.source[1] ?? boxAt(pin.source[0])?.outputs[0]?.name));
export const readersOf = (pin) => allBoxes().flatMap((box) => box.inputs.filter((each) => sourceOf(each) === pin));

export function takeSketch(sketch, diagram) {
  const before = board.diagram === diagram ? board.boxes : new Map();
  [board.sketch, board.diagram] = [sketch, diagram];
  board.boxes = new Map(sketch?.boxes.map((box) => [box.key, linked(box, sketch.problems)]));
  if (before.size) noteRename(before);
  else renamed.clear();
  const kept = (key) => (before.size && boxAt(key)?.key) || null;
  board.selected = new Set([...board.selected].map(kept).filter(Boolean));
  const { key, pin } = board.cursor;
  const nearest = () => (pin?.startsWith("in:") && boxAt(key)?.inputs.at(-1)?.id) || null; // a numbered pin can go
  board.cursor = { key: kept(key), pin: kept(key) && (pinAt(key, pin) ? pin : nearest()) };
}

function linked(plain, problems) {
  const found = (indexes = []) => indexes.map((index) => problems[index]);
  const box = { ...plain, problems: found(plain.problems) };
  const link = (isInput) => (pin) => {
    return { ...pin, box, isInput, id: pinId(isInput, pin.name, pin.item), problems: found(pin.problems) };
  };
  return Object.assign(box, { inputs: plain.inputs.map(link(true)), outputs: plain.outputs.map(link(false)) });
}

// Judged by the result, so that undo and the text pane count too.
function noteRename(before) {
  const gone = [...before.values()].filter((box) => !board.boxes.has(box.key));
  const come = allBoxes().filter((box) => !before.has(box.key));
  if (gone.length !== 1 || come.length !== 1) return;
  if (gone[0].kind === come[0].kind && gone[0].type === come[0].type) renamed.set(gone[0].key, come[0].key);
}

export function select(boxes, cursor = boxes.at(-1), pin = null) {
  board.selected = new Set(boxes.map((box) => box.key));
  board.cursor = { key: cursor?.key ?? null, pin: pin?.id ?? null };
  tell("selection");
}

export const selectPin = (pin) => select([pin.box], pin.box, pin);

export function toggle(box) {
  const others = selectedBoxes().filter((each) => each !== box);
  select(board.selected.has(box.key) ? others : [...others, box], box);
}
