// A field for a tag's value. It shows what the controller has, except for a draft, which is marked as one.

import { editableText } from "./format.js";
import { Note, untilNextStep } from "./note.js";
import { isInteger, isNumeric, readNumber, stepped } from "./numbers.js";
import { objection, obstacle, rangeText, subject, wordRefusal } from "./refusals.js";
import { typedValue } from "./strings.js";
import { DOUBLE_MS } from "./taps.js";
import { readTime } from "./times.js";
import { followWrite, noteWrite } from "./written.js";

const STEPS = { ArrowUp: 1, ArrowDown: -1 };
// The number pad of iOS has no Enter key.
const HAS_USABLE_PAD = !CSS.supports("-webkit-touch-callout", "none");

/**
 * Makes `input` the field of a tag, or of an element such as `bets[1]`. Enter writes, and Escape or leaving discards.
 * `name` may be a function that gives the name. Every option may be left out:
 *
 *   label           what refusals call the value, such as "setpoint"
 *   decimals        the digits shown after the point
 *   shown(state)    the value to show, in place of the tag's
 *   write(value)    writes in place of `plc.write`, and throws to refuse
 *   enabled(state)  false disables the field, as do a lost connection, STOP and a viewer's role
 *   limits(state)   `{min, max}`, where these are narrower than the tag's
 *   tag             replaces fields of the tag's description, such as `unit`
 *   step            what the Up and Down keys add to the draft
 *   within          an element round the field and its buttons, in which the focus can move without discarding
 *   eager           leaving the field writes, and so do the Up and Down keys
 *   milliseconds    a bare number is taken as milliseconds for a TIME, which otherwise needs a unit
 *   takesWords      a phone shows its whole keyboard, also for a number
 *   above           puts messages above the field
 *   tell(text)      says in place of a note that a write waits or was overwritten, and gets "" when that is over
 *   onChange(text)  is called when a draft changes or ends, with the refusal if there was one
 *
 * Of `plc` it needs only `state`, `project`, `onChange` and `write`.
 */
export const bindEntry = (input, plc, name, options = {}) => new Entry(input, plc, name, options);

const tagsByName = new WeakMap();

function findTag(project, name) {
  if (!project) return undefined;
  if (!tagsByName.has(project)) tagsByName.set(project, new Map(project.tags.map((t) => [t.name.toLowerCase(), t])));
  return tagsByName.get(project).get(name.toLowerCase());
}

class Entry {
  #input;
  #plc;
  #name;
  #options;
  #note;
  #draft = null; // `{startedFrom, isTold, sent}`, replaced at each keystroke
  #refusedAt = -Infinity;
  #stopFollowing = null;
  #listening = new AbortController();

  constructor(input, plc, name, options) {
    [this.#input, this.#plc, this.#name, this.#options] = [input, plc, name, options];
    this.#note = new Note(input, options);
    // A browser's own number field hides what it cannot read, and changes under the mouse wheel.
    if (input.type === "number") input.setAttribute("role", "spinbutton");
    Object.assign(input, { type: "text", autocomplete: "off", spellcheck: false, enterKeyHint: "enter" });
    input.autocapitalize = "none";
    input.classList.add("plc-entry");

    const { signal } = this.#listening;
    const area = options.within ?? input;
    input.addEventListener("input", () => this.#edit(), { signal });
    const selectAll = () => this.#draft || !isNumeric(this.#tag.type) || input.select();
    let isArriving = false;
    input.addEventListener("focus", selectAll, { signal });
    // Where the first click leaves a caret, typing 60 over 50 would make 6050.
    input.addEventListener("mousedown", () => (isArriving = document.activeElement !== input), { signal });
    const onClick = () => isArriving && input.selectionStart === input.selectionEnd && selectAll();
    input.addEventListener("click", onClick, { signal });
    area.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    area.addEventListener("focusout", (event) => area.contains(event.relatedTarget) || this.#leave(), { signal });
    // Safari gives a clicked button no focus, which would look like leaving.
    area.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault(), { signal });
    signal.addEventListener("abort", plc.onChange(() => this.refresh()) ?? null);
    this.refresh();
  }

  get isEdited() {
    return this.#draft !== null;
  }

  /** Writes what the field shows, with `write` if that is given. Resolves to whether the controller took it. */
  commit(write = this.#options.write) {
    // The second half of a double Enter would write the old value, and take the refusal away unread.
    const isEcho = !this.#draft && performance.now() < this.#refusedAt + DOUBLE_MS;
    if (this.#input.disabled || isEcho) return Promise.resolve(false);
    const draft = this.#draft ?? {};
    return (draft.sent ??= this.#send(this.#draft, write));
  }

  discard() {
    this.#note.hide();
    this.#settle();
    this.#options.onChange?.();
  }

  /** Shows a refusal beside the field. */
  refuse(text) {
    this.#note.show(text);
  }

  remove() {
    this.#listening.abort();
    this.#stopFollowing?.();
    this.#note.hide();
  }

  /** It runs at each change of the state. Call it when something else alters what the options' functions give. */
  refresh() {
    const [input, { state }, tag] = [this.#input, this.#plc, this.#tag];
    const why = this.#hindrance(tag);
    if (why && this.#draft && !this.#draft.sent) {
      this.#draft = null;
      this.#note.show(() => ["Not written", this.#hindrance(this.#tag)].filter(Boolean).join(". "));
    }
    if (why && document.activeElement === input) input.setSelectionRange(0, 0); // or it would stay highlighted
    if (input.disabled !== Boolean(why)) input.disabled = Boolean(why);
    input.classList.toggle("edited", this.isEdited);
    this.#describe(tag, state);
    if (!this.#draft) this.#display(this.#text(this.#value));
    else if (!this.#draft.sent) this.#tellOfChange();
  }

  /** The tag's description, or that of the element. `source` and `index` say where its value is. */
  get #tag() {
    const { state, project } = this.#plc;
    const name = typeof this.#name === "function" ? this.#name() : this.#name;
    const own = findTag(project, name);
    const [, whole, index] = (!own && /^(.*)\[(-?\d+)\]$/.exec(name)) || [];
    const array = whole && findTag(project, whole);
    const found = array
      ? { ...array, name, size: null, source: array.name, index: index - array.first_index }
      : { name, source: own?.name ?? name, ...own };
    return { ...found, ...this.#options.tag, ...(state.mode && this.#options.limits?.(state)) };
  }

  get #label() {
    return this.#options.label ?? this.#tag.name;
  }

  get #subject() {
    return subject(this.#label);
  }

  get #tagValue() {
    const { source, index } = this.#tag;
    const value = this.#plc.state.values[source];
    return index === undefined ? value : value?.[index];
  }

  get #value() {
    const { state } = this.#plc;
    return this.#options.shown && state.mode ? this.#options.shown(state) : this.#tagValue;
  }

  #hindrance(tag) {
    return obstacle(this.#plc.state, tag.name) || (this.#mayWrite(tag) ? "" : `${this.#subject} cannot be changed now`);
  }

  #mayWrite(tag) {
    const { write, enabled } = this.#options;
    return Boolean(write || tag.writable) && (!enabled || Boolean(enabled(this.#plc.state)));
  }

  #text(value) {
    const { decimals } = this.#options;
    const { type } = this.#tag;
    if (decimals == null || typeof value !== "number" || !isNumeric(type)) return editableText(value, type);
    return value.toFixed(isInteger(type) ? 0 : decimals).replace(/^-(?=[0.]*$)/, "");
  }

  // Text that was selected as a whole stays so, and the next key replaces it.
  #display(text) {
    const input = this.#input;
    if (input.value === text) return;
    const { selectionStart: start, selectionEnd: end, value: before } = input;
    input.value = text;
    if (document.activeElement !== input) return;
    if (start === 0 && end === before.length) input.select();
    else input.setSelectionRange(start, end);
  }

  #describe({ type, size, min, max, source }, { connected, quality }) {
    const input = this.#input;
    const set = (name, value) => {
      if (value == null) input.removeAttribute(name);
      else if (input.getAttribute(name) !== String(value)) input.setAttribute(name, value);
    };
    const isUnsigned = min == null ? /^U|BYTE|WORD/.test(type) : min >= 0;
    const hasPad = HAS_USABLE_PAD && !this.#options.takesWords && isNumeric(type) && !size && isUnsigned; // some pads have no minus
    const doubt = ["bad", "uncertain"].find((word) => word === quality?.[source]);
    set("inputmode", hasPad ? (isInteger(type) ? "numeric" : "decimal") : null);
    set("data-old", connected ? null : "");
    set("data-quality", doubt);
    set("aria-description", connected ? doubt && `The quality is ${doubt}` : "This value is old");
    if (input.getAttribute("role") !== "spinbutton") return;
    set("aria-valuemin", min);
    set("aria-valuemax", max);
  }

  #tellOfChange() {
    const now = this.#text(this.#tagValue);
    if (now === this.#draft.startedFrom || this.#draft.isTold) return;
    this.#draft.isTold = true;
    this.#note.show(`${this.#subject} changed to ${now} while you typed. Escape shows the present value`, "change");
  }

  #edit() {
    const isGoingOn = this.#draft && !this.#draft.sent;
    if (!isGoingOn) this.#note.hide();
    this.#draft = isGoingOn ? { ...this.#draft } : { startedFrom: this.#text(this.#tagValue) };
    this.#input.classList.add("edited");
    this.#options.onChange?.();
  }

  #settle() {
    this.#draft = null;
    this.refresh();
    if (document.activeElement === this.#input && isNumeric(this.#tag.type)) this.#input.select();
  }

  #leave() {
    const area = this.#options.within ?? this.#input;
    const hasLeftTheWindow = area.contains(document.activeElement);
    if (!this.#draft || this.#draft.sent || hasLeftTheWindow) return;
    if (this.#options.eager) return void this.commit();
    const typed = this.#input.value;
    this.discard();
    if (typed !== this.#input.value) this.#note.show("Not written. Press Enter to write a value", "hint");
  }

  #onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape" && (this.#draft || this.#note.kind)) {
      event.stopPropagation(); // a dialog round the field stays open for this Escape
      event.preventDefault();
      this.discard();
    } else if (event.target === this.#input && event.key === "Enter") {
      event.preventDefault();
      if (!event.repeat) this.commit();
    } else if (event.target === this.#input && event.key in STEPS) {
      this.#step(event);
    }
  }

  #step(event) {
    const tag = this.#tag;
    if (tag.size || !isNumeric(tag.type)) return;
    event.preventDefault();
    let number;
    try {
      number = readNumber(this.#input.value, tag);
    } catch {
      return;
    }
    if (typeof number !== "number") return;
    const isNarrow = !isInteger(tag.type) && tag.min != null && tag.max != null && tag.max - tag.min < 10;
    const step = this.#options.step ?? (isNarrow ? 10 ** Math.floor(Math.log10((tag.max - tag.min) / 10)) : 1);
    this.#input.value = stepped(number, step * STEPS[event.key], tag);
    this.#edit();
    if (this.#options.eager) this.commit();
  }

  #typed(tag) {
    const text = this.#input.value;
    if (!tag.size && tag.type === "TIME") return readTime(text, tag, this.#options);
    if (tag.size || !isNumeric(tag.type)) return typedValue(text, tag);
    const value = readNumber(text, tag);
    const isOutside = Number(value) < (tag.min ?? -Infinity) || Number(value) > (tag.max ?? Infinity);
    if (!this.#options.limits || value === "" || !isOutside) return value;
    throw objection(`${this.#subject} must be ${rangeText(tag)}`);
  }

  #follow(receipt, about) {
    const [plc, { tell }] = [this.#plc, this.#options];
    this.#stopFollowing?.();
    tell?.("");
    this.#stopFollowing = tell ? followWrite(plc, receipt, about, tell) : noteWrite(this.#note, this.#input, plc, receipt, about);
  }

  async #send(draft, write) {
    const tag = this.#tag;
    let refusal;
    this.#note.hide();
    try {
      // With no draft the value goes back with all its digits, however few are shown.
      const value = draft ? this.#typed(tag) : this.#value;
      const earlier = this.#plc.receiptFor?.(tag.name);
      await (write ? write(value) : this.#plc.write({ [tag.name]: value }));
      const receipt = this.#plc.receiptFor?.(tag.name);
      if (receipt !== earlier) this.#follow(receipt, { name: tag.name, label: this.#label });
      else if (this.#plc.state.paused) this.#note.show(untilNextStep(this.#plc), "hint");
    } catch (error) {
      refusal = wordRefusal(error, { tag, label: this.#label });
      this.#note.show(refusal);
      this.#refusedAt = performance.now();
    }
    if (this.#draft === draft) this.#settle();
    this.#options.onChange?.(refusal);
    return !refusal;
  }
}
