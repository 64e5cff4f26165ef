// The draft: the project's files with the edits that are not loaded yet. The server keeps none of it.

import { call } from "../../socket.js";
import { DraftFiles } from "./draft_files.js";
import { DraftKeeper } from "./keeping.js";

const TYPING_REST_MS = 300; // before a text is drawn and checked
const KEEP_AFTER_MS = 250;

export const post = (route, body) => call("POST", `/api/engineering/edit/${route}`, body);
const keyOf = ({ member, macro }) => `${member}:${macro}`.toLowerCase();
const isObject = (value) => value?.constructor === Object;

// Runs `work` once more after each call, but never twice at a time.
function coalesced(work) {
  let [running, waiting] = [Promise.resolve(), null];
  const start = () => {
    waiting = null;
    return (running = work());
  };
  return () => (waiting ??= running.then(start, start));
}

class Draft {
  project = null; // as the server describes it, while editing is on
  macro = "";
  member = ""; // of a system
  pane = "diagram";
  sketch = null;
  problems = [];
  notKept = ""; // what a full storage has left out
  keeper = null;
  beforeOpening = async () => {};
  #events = new EventTarget();
  #files = new DraftFiles();
  #places = {}; // by diagram
  #user = "";
  #wantedUser = "";
  #queue = Promise.resolve();
  #revision = 0; // counts the changes of the texts
  #view = 0; // and these, with those of the places and of the diagram that is open
  #drawn = -1;
  #checked = -1;
  #saves = 0;
  #isShown = false;
  #timer;
  #keepTimer = 0;

  // The events are "change", "problems", "reveal", "say", "status" and "travelled".
  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(event.detail));
  }

  tell(name, detail = {}) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  say(text, isProblem = false) {
    this.tell("say", { text, isProblem });
  }

  get isOpen() {
    return this.project !== null;
  }

  get entry() {
    return this.project?.entry;
  }

  get files() {
    return this.#files.present;
  }

  get changed() {
    return this.#files.changed;
  }

  get conflicts() {
    return this.changed.filter((file) => file.theirs);
  }

  get places() {
    return this.#places[this.#diagram] ?? null;
  }

  get isChecked() {
    return this.#checked === this.#revision;
  }

  get canUndo() {
    return this.#files.undo.done.length > 0;
  }

  get canRedo() {
    return this.#files.undo.undone.length > 0;
  }

  get #diagram() {
    return keyOf(this);
  }

  // As each request carries it.
  get sent() {
    const changed = this.changed.filter((file) => file.text !== null);
    const files = Object.fromEntries(changed.map(({ name, text, base }) => [name, { text, base }]));
    return { project: this.project.project, files };
  }

  ask(route, body = {}) {
    return post(route, { draft: this.sent, macro: this.macro, member: this.member, ...body });
  }

  // What is shown

  get address() {
    return this.#addressOf(this.macro, this.member);
  }

  #addressOf(macro, member) {
    const place = member ? `${member}:${macro}` : macro;
    return `edit/${encodeURIComponent(place)}`; // "edit" alone is an element's id, so going there would move the focus
  }

  open(macro, member = this.member) {
    location.hash = this.#addressOf(macro, member);
    this.#turnTo(macro, member);
  }

  // For a macro that is renamed or gone, so that the browser's Back does not lead to it.
  openInstead(macro) {
    location.replace(`#${this.#addressOf(macro, this.member)}`);
    this.#turnTo(macro, this.member);
  }

  show(isShown, place = "") {
    this.#isShown = isShown;
    const at = place.lastIndexOf(":");
    if (isShown) this.#turnTo(place.slice(at + 1), place.slice(0, Math.max(at, 0)));
  }

  #turnTo(macro, member) {
    if (macro !== this.macro || member !== this.member) this.#view++;
    [this.macro, this.member] = [macro, member];
    this.catchUp();
  }

  showPane(pane) {
    this.pane = pane;
    this.keeper?.keepPane(pane);
    this.tell("status");
    this.catchUp();
  }

  reveal({ pane = this.pane, ...place }) {
    this.showPane(pane);
    this.tell("reveal", place);
  }

  // Draws and checks what has not been yet, as after a cut connection.
  catchUp() {
    clearTimeout(this.#timer);
    return this.#isShown ? this.#redraw().then(this.#check) : Promise.resolve();
  }

  // Checks anew, since a picture or a data file may have been mended on disk.
  async errors() {
    this.#checked = -1;
    await this.#check();
    return this.isChecked ? this.problems.filter((problem) => problem.is_error) : [];
  }

  #redraw = coalesced(async () => {
    const view = this.#view;
    if (!this.isOpen || this.#drawn === view) return;
    try {
      const sketch = await this.ask("sketch", { places: this.places });
      if (view !== this.#view) return;
      this.#takeSketch(sketch);
      this.#keep();
      this.tell("change", { cause: "sketch" });
    } catch (error) {
      if (view !== this.#view || error.reason === "unreachable") return;
      if (this.places && error.message.startsWith("'places")) {
        delete this.#places[this.#diagram]; // they were damaged in the storage
        return void this.#redraw();
      }
      this.say(error.message, true);
      if (this.member && error.message.includes("no member")) this.open("", ""); // the address is another project's
    }
  });

  #check = coalesced(async () => {
    const revision = this.#revision;
    if (!this.isOpen || this.isChecked) return;
    const answer = await post("check", { draft: this.sent }).catch((error) => {
      if (error.reason !== "unreachable") this.say(error.message, true);
    });
    if (!answer || revision !== this.#revision) return;
    [this.problems, this.#checked, this.#files.added] = [answer.problems, revision, answer.added];
    this.tell("problems");
    if (answer.added.some((name) => !this.files.has(name))) this.refresh().catch(() => {});
  });

  #takeSketch(sketch, key = this.#diagram) {
    if (key === this.#diagram) [this.sketch, this.#drawn] = [sketch, this.#view];
    if (sketch.places) this.#places = { ...this.#places, [key]: sketch.places };
  }

  // Edits. They take turns, so that an impatient user loses none.

  inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  // Several edits are one step. A function gives its edits only when its turn comes.
  apply(edits, { place } = {}) {
    return this.#onThisDiagram(async (diagram) => {
      if (typeof edits === "function") await this.#redraw();
      const list = [typeof edits === "function" ? edits() : edits].flat().filter(Boolean);
      if (!list.length) return { notes: [] };
      const edit = { macro: diagram.macro, ...(list.length === 1 ? list[0] : { kind: "steps", edits: list }) };
      const answer = await this.#step(diagram, "apply", { edit }, place && { drop: place });
      if (answer.notes?.length) this.say(answer.notes.join(" "));
      return answer;
    });
  }

  move(key, place) {
    const moves = place ? { [key]: place } : key;
    return this.#onThisDiagram((diagram) => this.#step(diagram, "sketch", {}, { moves }));
  }

  // Lays the diagram out afresh.
  tidy() {
    return this.#onThisDiagram((diagram) => this.#step(diagram, "sketch", { places: null }));
  }

  // The user may have opened another by the time that the work has its turn.
  #onThisDiagram(work) {
    const { macro, member } = this;
    return this.inTurn(() => work({ macro, member }));
  }

  async #step(diagram, route, body, hint) {
    const [key, { keeper }] = [keyOf(diagram), this];
    for (;;) {
      const [revision, before] = [this.#revision, this.#places[key] ?? null];
      const answer = await this.ask(route, { ...diagram, places: hint ? { ...before, ...hint } : before, ...body });
      if (keeper !== this.keeper) throw new Error("The project was changed meanwhile, so the edit was not made.");
      if (revision !== this.#revision) continue; // the user has typed meanwhile
      const [edited, sketch] = route === "apply" ? [answer.files, answer.sketch] : [[], answer];
      if (!sketch) return answer;
      for (const { name, disk } of edited) if (disk) this.#files.takeDisk({ name, ...disk });
      const changes = this.#setTexts(edited.map(({ name, text }) => [name, text]));
      this.#takeSketch(sketch, key);
      this.#files.undo.add(changes, { ...diagram, before, after: this.#places[key] ?? null });
      this.#changed("edit");
      return answer;
    }
  }

  setText(name, text) {
    const file = this.files.get(name);
    if (!file || file.readOnly || file.text === text) return;
    this.#files.undo.addTyping(name, file.text, text);
    this.#setTexts([[name, text]]);
    this.#changed("text");
  }

  // Rejects with the reason if the project cannot have that file. One that is on disk is opened.
  addFile(name) {
    return this.inTurn(async () => {
      const { files } = await this.#fetchFiles([name], "");
      const found = files.find((file) => file.name === name);
      if (found.read_only) throw new Error(`${name} cannot be added: ${found.read_only}.`);
      const twin = [...this.files.keys()].find((other) => other.toLowerCase() === name.toLowerCase());
      if (twin) throw new Error(`There is already a file ${twin}.`);
      this.#files.takeDisk(found);
      if (found.text === null) this.#replace([[name, ""]], "edit");
      else this.#changed("disk");
    });
  }

  undo() {
    return this.#travel("undo");
  }

  redo() {
    return this.#travel("redo");
  }

  #travel(cause) {
    return this.inTurn(() => {
      const step = this.#files.undo.take(cause === "undo", (name) => this.#files.get(name).text);
      if (!step) return;
      this.#setTexts(step.texts);
      if (typeof step.view?.macro === "string") {
        const { macro, member, before, after } = step.view;
        if (this.#isShown && this.pane === "diagram") this.open(macro, member); // nothing changes out of sight
        this.#places = { ...this.#places, [keyOf(step.view)]: cause === "undo" ? before : after };
      }
      this.#changed(cause);
      return true;
    }).catch((error) => {
      this.say(error.message, true);
      this.tell("status");
    });
  }

  // It is a step like any other, except where the disk has changed meanwhile.
  discard(files = this.changed) {
    return this.inTurn(() => {
      const texts = files.filter((file) => !file.theirs).map((file) => [file.name, file.baseText]);
      for (const file of files.filter((each) => each.theirs)) this.rebase(file, file.theirs.text);
      if (texts.length) this.#replace(texts, "undo");
    });
  }

  // Ends a conflict: the file goes on from the disk's version, with this text.
  rebase(file, text) {
    file.rebase(text);
    this.#files.undo.forget(file.name);
    this.#setTexts([[file.name, text]]);
    this.#changed("disk");
  }

  #replace(texts, cause) {
    this.#files.undo.add(this.#setTexts(texts));
    this.#changed(cause);
  }

  #setTexts(texts) {
    if (texts.length) this.#revision++;
    this.#view++;
    return this.#files.write(texts);
  }

  #outdate() {
    this.#revision++;
    this.#view++;
  }

  #changed(cause) {
    this.#keep();
    this.tell("change", { cause });
    this.tell("status");
    clearTimeout(this.#timer);
    // The check waits, since it would hold up the drawing of a quick next edit.
    if (cause !== "text" && this.#isShown) this.#redraw();
    this.#timer = setTimeout(() => this.catchUp(), TYPING_REST_MS);
  }

  // The browser's storage

  // Writing takes some milliseconds, which must not delay the drawing of an edit.
  #keep() {
    this.#keepTimer ||= setTimeout(() => this.keepNow(), KEEP_AFTER_MS);
  }

  keepNow() {
    const [isDue, before] = [this.#keepTimer && this.isOpen, this.notKept];
    clearTimeout(this.#keepTimer);
    this.#keepTimer = 0;
    if (!isDue) return;
    this.notKept = this.keeper.keep(this.#files.worthKeeping, this.#places, this.#files.undo);
    if (this.notKept !== before) this.tell("status");
  }

  #restore(record) {
    this.#files = new DraftFiles(record);
    this.#places = [record?.places, this.keeper.layout(), {}].find(isObject);
  }

  // Takes up the draft of a closed tab.
  async takeOver({ key, record }) {
    const names = record.files.map((file) => file.name);
    const { files } = await this.#fetchFiles(names, "");
    if (this.changed.length) throw new Error("Load or discard this tab's draft first.");
    this.keeper.inherit(key);
    this.#restore(record);
    this.#files.takeList(files);
    this.#outdate();
    this.#changed("open");
  }

  // The disk

  #fetchFiles(more, known) {
    const names = new Set([...this.#files.wanted, ...more]);
    const query = new URLSearchParams([["known", known], ...[...names].sort().map((name) => ["also", name])]);
    return call("GET", `/api/engineering/edit/files?${query}`);
  }

  // Looks at the disk, and opens the project that the controller edits. Rejects if there is no answer.
  refresh(user = this.#wantedUser) {
    this.#wantedUser = user;
    return this.#refresh();
  }

  #refresh = coalesced(async () => {
    const [saves, user] = [this.#saves, this.#wantedUser];
    let answer = await this.#fetchFiles([], this.project?.version ?? "");
    if (saves !== this.#saves) return; // the answer may be from before the save
    const isSame = this.isOpen && answer.project === this.project.project && user === this.#user;
    if (!answer.editing || !isSame) return this.#open(answer, user);
    this.project = { ...answer, files: undefined };
    if (answer.files && this.#files.takeList(answer.files)) {
      this.#outdate();
      this.#changed("disk");
    } else {
      if (answer.files) this.#keep();
      this.tell("status");
    }
  });

  async #open(answer, user) {
    const isCopy = this.isOpen && user === this.#user && answer.former?.includes(this.project.project);
    if (!isCopy) this.close();
    if (!answer.editing) return this.tell("status");
    await this.beforeOpening();
    const former = isCopy ? this.keeper : answer.former.length ? new DraftKeeper(answer.former[0], user) : null;
    const keeper = new DraftKeeper(answer.project, user);
    const own = keeper.own();
    const original = isCopy || own ? null : former?.own(); // of a tab that was away while the copy was made
    const names = (own ?? original)?.files.map((file) => file.name) ?? [];
    if (names.length || !answer.files) answer = { ...answer, files: (await this.#fetchFiles(names, "")).files };
    [this.keeper, this.#user, this.project] = [keeper, user, { ...answer, files: undefined }];
    if (!isCopy) {
      this.pane = keeper.pane() ?? (/\.ya?ml$/i.test(answer.entry) ? "diagram" : "text");
      this.#restore(own ?? original);
    }
    if (isCopy || original) this.#files.followCopy(answer.files);
    this.#files.takeList(answer.files);
    this.#outdate();
    this.#changed(isCopy ? "disk" : "open");
    this.keepNow();
    former?.close((isCopy || original) && !this.notKept);
  }

  // After a save of `sent`, with the hashes of what was written.
  saved(sent, hashes) {
    this.#saves++;
    this.#files.undo.endTyping();
    for (const [name, hash] of Object.entries(hashes)) {
      Object.assign(this.#files.get(name), { base: hash, baseText: sent.files[name].text, theirs: null });
    }
    this.#changed("disk");
  }

  // The draft stays in the browser's storage.
  close() {
    if (!this.isOpen) return;
    this.keepNow();
    this.keeper.close();
    [this.project, this.keeper, this.sketch, this.problems, this.notKept] = [null, null, null, [], ""];
    [this.#files, this.#places] = [new DraftFiles(), {}];
    this.#outdate();
    for (const name of ["change", "problems", "status"]) this.tell(name, { cause: "close" });
  }
}

export const draft = new Draft();
addEventListener("pagehide", () => draft.keepNow());
document.addEventListener("visibilitychange", () => draft.keepNow());
