// What every card table does: it shows published signals and sends commands, and knows no rule of any game.
//
// A page names its signals in attributes:
//   data-press="hit"          a button that presses this output of the selector `command`
//   data-when="can_hit"       a control that is enabled while the signal is true; "phase=1" asks for a value
//   data-value="rounds"       shows the signal as text
//   data-stacks="stake"       shows the signal as chips

import { connect } from "../client.js";
import { element, setText } from "../dom.js";
import { showStacks } from "./chips.js";
import { furnish } from "./furniture.js";
import { keepFocus, listenForKeys } from "./keyboard.js";

const NOTICE_MS = 5000;

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

/** The cards of a hand, in words. */
export function spoken(hand) {
  return [...hand.element.children].map((card) => card.getAttribute("aria-label")).join(", ");
}

export const signed = (amount) => (amount < 0 ? `−${-amount}` : `+${amount}`);

function holds(condition, values) {
  const [tag, wanted = 1] = condition.split("=");
  return Number(values[tag]) === Number(wanted);
}

const addRegion = (className, role) => document.body.appendChild(element("p", { class: className, role }));

export class Table {
  values = {};
  #plc = connect();
  #speech = addRegion("unseen speech", "status");
  #notice = addRegion("notice", "alert");
  #noticeTimer;

  /** Calls `onChange` with the signals whenever one changes. */
  open(onChange) {
    furnish();
    for (const button of findAll("[data-press]")) {
      button.addEventListener("click", () => this.press(...button.dataset.press.split(" ")));
    }
    listenForKeys();
    this.#plc.onChange((state) => {
      this.values = state.values;
      this.#enableControls(state);
      if ("phase" in state.values) onChange(state.values);
      keepFocus();
    });
  }

  /** Whether the controller took the values. If not, its reason is shown. */
  async write(values) {
    try {
      await this.#plc.write(values);
      return true;
    } catch (error) {
      this.warn(error.message);
      return false;
    }
  }

  async press(...commands) {
    for (const command of commands) {
      if (!(await this.write({ [`command.${command}`]: true }))) return;
    }
  }

  /** Brings the `data-value` and `data-stacks` elements up to date. */
  showValues() {
    for (const place of findAll("[data-value]")) setText(place, String(this.values[place.dataset.value]));
    for (const place of findAll("[data-stacks]")) showStacks(place, this.values[place.dataset.stacks]);
  }

  /** The plaque in the middle of the table. `tone` is win, lose, tie or plain; null takes the plaque away. */
  showPlaque(plaque) {
    find(".plaque").hidden = !plaque;
    if (!plaque) return;
    find(".plaque").dataset.tone = plaque.tone;
    setText(find(".plaque h2"), plaque.title);
    setText(find(".plaque p"), plaque.detail);
  }

  /** For screen readers. */
  say(...sentences) {
    setText(this.#speech, sentences.filter(Boolean).join(". "));
  }

  warn(text) {
    this.#notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (this.#notice.textContent = ""), NOTICE_MS);
  }

  #enableControls({ live, canWrite, values }) {
    document.body.classList.toggle("stale", !live);
    for (const control of findAll("[data-press], [data-when]")) {
      const { when } = control.dataset;
      control.disabled = !(live && canWrite && (!when || holds(when, values)));
    }
  }
}
