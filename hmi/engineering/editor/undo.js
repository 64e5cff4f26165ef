// The draft's undo and redo stacks. A step holds what changed in each file, and where the boxes were.

const MOST_STEPS = 500;
const PAUSE_MS = 1500; // typing after a longer pause is a new step

// A text is null while its file does not exist.
export function patchBetween(before, after) {
  if (before === null || after === null) return { at: 0, before, after };
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { at: head, before: before.slice(head, before.length - tail), after: after.slice(head, after.length - tail) };
}

// Gives undefined if the text does not hold `from` there.
function patched(text, at, from, to) {
  if (text === null || from === null || to === null) return text === from ? to : undefined;
  if (at > text.length || !text.startsWith(from, at)) return undefined;
  return text.slice(0, at) + to + text.slice(at + from.length);
}

const isText = (text) => text === null || typeof text === "string";
const isPatch = (patch) =>
  typeof patch?.name === "string" && patch.at >= 0 && isText(patch.before) && isText(patch.after);
const isStep = (step) => Array.isArray(step?.patches) && step.patches.every(isPatch);

export class UndoStacks {
  done = [];
  undone = [];
  #typing = null; // the step that the next keystroke may join

  constructor(stored = {}) {
    const stacks = [stored?.done, stored?.undone];
    if (stacks.every((stack) => Array.isArray(stack) && stack.every(isStep))) [this.done, this.undone] = stacks;
  }

  // `changes` has each file's name and its text before and after. `view` says which diagram it was, and its places.
  add(changes, view = null) {
    const patches = changes.map(([name, before, after]) => ({ name, ...patchBetween(before, after) }));
    this.done.push({ patches, view });
    this.done.splice(0, this.done.length - MOST_STEPS);
    [this.undone, this.#typing] = [[], null];
  }

  // Keystrokes at one spot make one step, up to a pause, a new line, a paste or a turn from typing to deleting.
  addTyping(name, before, after) {
    const patch = patchBetween(before, after);
    const kind = patch.after ? "type" : "delete";
    const isKey = Math.max(patch.before.length, patch.after.length) <= 2 || !patch.after.trim();
    const last = this.#typing;
    const isNear = last && patch.at <= last.at + 1 && patch.at + patch.before.length >= last.at - 1;
    const isSoon = last && performance.now() - last.time < PAUSE_MS;
    const joins = isKey && isNear && isSoon && last.name === name && last.kind === kind && !patch.after.includes("\n");
    const began = joins ? last.began : before;
    if (joins) this.done.pop();
    this.add([[name, began, after]]);
    if (isKey) this.#typing = { name, kind, began, at: patch.at + patch.after.length, time: performance.now() };
  }

  // Gives the files' new texts and the step's view, or null. `textOf` gives a file's present text.
  take(isUndo, textOf) {
    const [from, to] = isUndo ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.pop();
    this.#typing = null;
    if (!step) return null;
    const turned = ({ name, at, before, after }) =>
      isUndo ? patched(textOf(name), at, after, before) : patched(textOf(name), at, before, after);
    const texts = step.patches.map((patch) => [patch.name, turned(patch)]);
    if (texts.some(([, text]) => text === undefined)) {
      from.length = 0;
      throw new Error("That step no longer fits the text, so it and those beyond it were dropped.");
    }
    to.push(step);
    return { texts, view: step.view };
  }

  // For a file that somebody else has changed: no step may take their work out again.
  forget(name) {
    const touches = (step) => step.patches.some((patch) => patch.name === name);
    for (const stack of [this.done, this.undone]) stack.splice(0, stack.findLastIndex(touches) + 1);
    this.#typing = null;
  }

  // For a file that has got more text at its very start.
  shift(name, length) {
    for (const patch of this.#patches()) if (patch.name === name) patch.at += length;
    this.#typing = null;
  }

  endTyping() {
    this.#typing = null;
  }

  get names() {
    return this.#patches().map((patch) => patch.name);
  }

  #patches() {
    return [...this.done, ...this.undone].flatMap((step) => step.patches);
  }

  // The newest steps that fit in so many characters.
  newest(room) {
    const fitting = (stack) => {
      let start = stack.length;
      while (start > 0 && (room -= JSON.stringify(stack[start - 1]).length) >= 0) start--;
      return stack.slice(start);
    };
    return { done: fitting(this.done), undone: fitting(this.undone) };
  }
}
