// One file of the draft: its text, the version on disk that it began from, and any later version there.

export class DraftFile {
  readOnly = ""; // why it cannot be saved
  theirs = null; // what is on disk, while that has changed under an edited text

  // A text is null for a file that is not there. `base` is the hash of the bytes whose text is `baseText`.
  constructor({ name, text = null, base = null, baseText = null }) {
    Object.assign(this, { name, text, base, baseText });
  }

  get isChanged() {
    return this.text !== this.baseText;
  }

  get isNew() {
    return this.base === null;
  }

  // Says whether the text has followed the disk's. An edited text never does.
  takeDisk({ text, hash, read_only }) {
    const follows = !this.isChanged && text !== this.text;
    if (follows) this.text = text;
    const agrees = text === this.text || text === this.baseText;
    if (agrees) [this.base, this.baseText] = [hash, text];
    [this.readOnly, this.theirs] = [read_only, agrees ? null : { text, hash }];
    return follows;
  }

  // Goes on from the version on disk, with this text.
  rebase(text) {
    [this.text, this.base, this.baseText, this.theirs] = [text, this.theirs.hash, this.theirs.text, null];
  }

  toJSON() {
    return { name: this.name, text: this.text, base: this.base, baseText: this.baseText };
  }
}
