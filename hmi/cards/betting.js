// The chip tray and the number field that set a bet. The controller judges the amount.

import { element } from "../dom.js";
import { CHIPS, drawChip } from "./chips.js";

const button = (attributes, content, onclick) => element("button", { ...attributes, onclick }, content);

export class Betting {
  #asked = new Map(); // each seat's last bet that is not yet answered, which a quick second click adds to
  #field = element("input", { type: "number", min: 0, inputmode: "numeric", "aria-label": "Bet" });
  #typing = false;

  /** `read()` gives the controller's bet on the chosen `seat()`, and `write(amount)` resolves once it has answered. */
  constructor(tray, { read, write, seat = () => 0 }) {
    Object.assign(this, { read, write, seat });
    const chips = CHIPS.map((chip, index) => {
      const key = index + 1;
      const attributes = {
        class: "chip",
        title: `Key ${key}`,
        "aria-label": `Add ${chip.value}`,
        "aria-keyshortcuts": key,
      };
      return button(attributes, drawChip(chip), () => this.#set(this.#amount + chip.value));
    });
    const clear = button({ class: "quiet", "aria-label": "Clear bet", "aria-keyshortcuts": "C" }, "Clear", () =>
      this.#set(0),
    );
    tray.append(...chips, this.#field, clear);
    this.#field.addEventListener("input", () => (this.#typing = true));
    this.#field.addEventListener("blur", () => (this.#typing = false));
    this.#field.addEventListener("change", () => this.#set(Number(this.#field.value)));
  }

  get #amount() {
    return this.#asked.get(this.seat())?.amount ?? this.read();
  }

  show() {
    const amount = String(this.#amount);
    if (!this.#typing && this.#field.value !== amount) this.#field.value = amount;
  }

  async #set(amount) {
    this.#typing = false;
    const [seat, bet] = [this.seat(), { amount }];
    this.#asked.set(seat, bet);
    await this.write(amount);
    if (this.#asked.get(seat) === bet) this.#asked.delete(seat);
    this.show();
  }
}
