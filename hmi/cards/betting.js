// The chip tray and the number field that set a bet. The controller judges the amount.

import { element } from "../dom.js";
import { CHIPS, drawChip } from "./chips.js";

const button = (attributes, content, onclick) => element("button", { ...attributes, onclick }, content);

export class Betting {
  #asked = null; // the last amount sent and not yet answered, which a quick second click adds to
  #sending = 0;
  #field = element("input", { type: "number", min: 0, inputmode: "numeric", "aria-label": "Bet" });
  #typing = false;

  /** `read()` gives the controller's bet, and `write(amount)` resolves once it has answered. */
  constructor(tray, { read, write }) {
    Object.assign(this, { read, write });
    const chips = CHIPS.map((chip, index) => {
      const key = index + 1;
      const attributes = {
        class: "chip",
        title: `Key ${key}`,
        "aria-label": `Add ${chip.value}`,
        "aria-keyshortcuts": key,
      };
      return button(attributes, drawChip(chip), () => this.#set((this.#asked ?? this.read()) + chip.value));
    });
    const clear = button({ class: "quiet", "aria-label": "Clear bet", "aria-keyshortcuts": "C" }, "Clear", () =>
      this.#set(0),
    );
    tray.append(...chips, this.#field, clear);
    this.#field.addEventListener("input", () => (this.#typing = true));
    this.#field.addEventListener("blur", () => (this.#typing = false));
    this.#field.addEventListener("change", () => this.#set(Number(this.#field.value)));
  }

  show() {
    const amount = String(this.#asked ?? this.read());
    if (!this.#typing && this.#field.value !== amount) this.#field.value = amount;
  }

  async #set(amount) {
    this.#typing = false;
    this.#asked = amount;
    this.#sending += 1;
    await this.write(amount);
    this.#sending -= 1;
    if (this.#sending === 0) this.#asked = null;
    this.show();
  }
}
