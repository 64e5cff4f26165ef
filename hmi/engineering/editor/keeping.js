// Keeps a draft in the browser. Its tab's storage serves a reload, and a copy in the lasting storage outlives the tab.
// Each page writes only a copy of its own, so two tabs never overwrite each other's.

const VERSION = 1;
const UNDO_ROOMS = [600_000, 60_000, 0]; // characters; with a full storage the oldest steps give way first
const ROLL_CALL_MS = 400;

const page = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
const channel = new BroadcastChannel("plc-drafts");
channel.addEventListener("message", ({ data }) => data === "who" && channel.postMessage({ page }));

// Even to name a storage throws where the browser blocks it.
function attempt(work, otherwise = null) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

const isText = (text) => text === null || typeof text === "string";
const isFile = (file) => typeof file?.name === "string" && [file.text, file.base, file.baseText].every(isText);

// Gives null for one that is damaged, or comes from a later release.
function parsed(text) {
  const record = attempt(() => JSON.parse(text));
  return record?.version === VERSION && Array.isArray(record.files) && record.files.every(isFile) ? record : null;
}

export class DraftKeeper {
  #prefix;
  #layoutKey;
  #last = null;
  #inherited = null; // the key of the copy that this draft came from
  #listener = ({ key }) => this.#last && [null, this.#copyKey].includes(key) && this.keep(...this.#last);

  constructor(project, user) {
    this.#prefix = `plc-draft:${project}:${encodeURIComponent(user)}:`;
    this.#layoutKey = `plc-layout:${project}`;
    addEventListener("storage", this.#listener); // another tab took our copy for that of a closed one
  }

  get #copyKey() {
    return this.#prefix + page;
  }

  // What this tab held before its reload.
  own() {
    const text = attempt(() => sessionStorage.getItem(this.#prefix));
    const record = parsed(text);
    if (text !== null && !record) attempt(() => localStorage.setItem(`${this.#prefix}damaged-${page}`, text));
    if (!record) return null;
    // After a crash the browser may bring back an older state of the tab. The newer copy is then offered.
    const key = this.#prefix + record.page;
    if (!(parsed(attempt(() => localStorage.getItem(key)))?.time > record.time)) this.#inherited = key;
    return record;
  }

  pane() {
    return ["diagram", "text"].find((pane) => pane === attempt(() => sessionStorage.getItem(`${this.#prefix}pane`)));
  }

  keepPane(pane) {
    attempt(() => sessionStorage.setItem(`${this.#prefix}pane`, pane));
  }

  clipboard() {
    const stored = attempt(() => JSON.parse(sessionStorage.getItem(`${this.#prefix}clipboard`)));
    return stored?.version === VERSION && typeof stored.text === "string" ? stored.text : "";
  }

  keepClipboard(text) {
    const key = `${this.#prefix}clipboard`;
    attempt(() => sessionStorage.removeItem(key)); // with a full storage, an older copy must not pass for this one
    attempt(() => sessionStorage.setItem(key, JSON.stringify({ version: VERSION, text })));
  }

  layout() {
    const stored = attempt(() => JSON.parse(localStorage.getItem(this.#layoutKey)));
    return stored?.version === VERSION ? stored.places : null;
  }

  // The drafts of closed tabs, the newest first. One that cannot be read has no `record`.
  async leftBehind() {
    const open = new Set([this.#copyKey, this.#inherited]);
    const note = ({ data }) => open.add(this.#prefix + data?.page);
    const keys = () => attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(this.#prefix));
    if (keys().every((key) => open.has(key))) return [];
    channel.addEventListener("message", note);
    channel.postMessage("who");
    await new Promise((done) => setTimeout(done, ROLL_CALL_MS));
    channel.removeEventListener("message", note);
    return keys()
      .filter((key) => !open.has(key))
      .map((key) => ({ key, text: localStorage.getItem(key), record: parsed(localStorage.getItem(key)) }))
      .sort((one, other) => (other.record?.time ?? 0) - (one.record?.time ?? 0));
  }

  // The copy under this key goes once our own is written.
  inherit(key) {
    this.#inherited = key;
  }

  drop(key) {
    attempt(() => localStorage.removeItem(key));
  }

  // Gives what could not be kept, in words for the user.
  keep(files, places, undo) {
    this.#last = [files, places, undo];
    const record = { version: VERSION, page, time: Date.now(), files, places };
    const write = (storage, key) =>
      UNDO_ROOMS.findIndex((room) =>
        attempt(() => storage().setItem(key, JSON.stringify({ ...record, undo: undo.newest(room) })) ?? true),
      );
    const inTab = write(() => sessionStorage, this.#prefix);
    if (inTab < 0) attempt(() => sessionStorage.removeItem(this.#prefix)); // an older draft must not pass for this one
    const isChanged = files.some((file) => file.isChanged);
    const lasting = isChanged ? write(() => localStorage, this.#copyKey) : 0;
    if (!isChanged) this.drop(this.#copyKey);
    if (lasting >= 0 && this.#inherited && this.#inherited !== this.#copyKey) this.drop(this.#inherited);
    if (lasting >= 0) this.#inherited = null;
    attempt(() => localStorage.setItem(this.#layoutKey, JSON.stringify({ version: VERSION, places })));
    if (!isChanged) return "";
    if (lasting < 0) return `this draft will be lost if you ${inTab < 0 ? "reload or " : ""}close the tab`;
    return inTab > 0 ? "the older steps of Undo will be lost if you reload the page" : "";
  }

  // With `isMoved`, the draft has gone on to another project.
  close(isMoved = false) {
    removeEventListener("storage", this.#listener);
    if (!isMoved) return;
    attempt(() => sessionStorage.removeItem(this.#prefix));
    for (const key of [this.#copyKey, this.#inherited]) if (key) this.drop(key);
  }
}
