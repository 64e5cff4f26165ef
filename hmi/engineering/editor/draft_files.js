// The draft's files: their texts, the steps that led to them, and how they follow the disk.

import { DraftFile } from "./draft_file.js";
import { UndoStacks } from "./undo.js";

export class DraftFiles {
  added = []; // files on disk that only the draft includes
  #all; // also those that are not there, if a step names them
  #listed = new Set(); // those that the server lists unasked

  // `record` is what the browser's storage held.
  constructor(record = null) {
    this.#all = new Map((record?.files ?? []).map((file) => [file.name, new DraftFile(file)]));
    this.undo = new UndoStacks(record?.undo);
  }

  get present() {
    return new Map([...this.#all].filter(([, file]) => file.text !== null));
  }

  get changed() {
    return [...this.#all.values()].filter((file) => file.isChanged);
  }

  // Those that cannot simply be fetched again.
  get worthKeeping() {
    const stepped = new Set(this.undo.names);
    return [...this.#all.values()].filter((file) => file.isChanged || stepped.has(file.name));
  }

  // The names to ask the server about, beside those of the project on disk.
  get wanted() {
    const held = [...this.#all.values()].filter((file) => file.isChanged || !this.#listed.has(file.name));
    return [...held.map((file) => file.name), ...this.added];
  }

  get(name) {
    if (!this.#all.has(name)) this.#all.set(name, new DraftFile({ name }));
    return this.#all.get(name);
  }

  // `texts` has each file's name and new text. Gives the changes, as a step takes them.
  write(texts) {
    return texts.map(([name, text]) => {
      const file = this.get(name);
      const before = file.text;
      file.text = text;
      if (file.theirs) this.takeDisk({ name, ...file.theirs, read_only: file.readOnly }); // the conflict may be over
      return [name, before, text];
    });
  }

  // Says whether the file's text has followed the disk's.
  takeDisk(listed) {
    const follows = this.get(listed.name).takeDisk(listed);
    if (follows) this.undo.forget(listed.name);
    return follows;
  }

  // Says whether a text or the list has changed.
  takeList(files) {
    const count = this.present.size;
    const followed = files.filter((file) => this.takeDisk(file));
    const kept = [...files.map(({ name }) => this.get(name)), ...this.worthKeeping];
    this.#all = new Map(kept.map((file) => [file.name, file]));
    this.#listed = new Set(files.filter((file) => file.is_own).map((file) => file.name));
    return followed.length > 0 || count !== this.present.size;
  }

  // The project file of a bundled project's copy begins with one more line.
  followCopy(files) {
    for (const { name, text } of files) {
      const file = this.#all.get(name);
      if (!(text && file?.baseText && file.text !== null && text.endsWith(file.baseText))) continue;
      const line = text.slice(0, text.length - file.baseText.length);
      [file.text, file.baseText] = [line + file.text, text];
      this.undo.shift(name, line.length);
    }
  }
}
