// A seat: the spot for its bet, its hand, and a second hand after a split.

import { element, setText } from "/hmi/dom.js";
import { showStacks } from "/hmi/cards/chips.js";
import { Hand } from "/hmi/cards/dealing.js";
import { signed, spoken } from "/hmi/cards/table.js";

const SLOTS_A_HAND = 6;
const RESULTS = ["", "Win", "Loss", "Tie", "Bust", "Surrender", "Blackjack", "Thunderjack", "Blitz"];

export const toneOf = (gain) => (gain > 0 ? "win" : gain < 0 ? "lose" : "tie");

/** One of the controller's six hands. */
class Box {
  hand = new Hand(element("div", { class: "hand" }));
  #points = element("span", { class: "points" });
  #result = element("span", { class: "result" });
  element = element(
    "div",
    { class: "side" },
    this.hand.element,
    element("p", { class: "label" }, this.#points),
    this.#result,
  );

  constructor(index, name) {
    Object.assign(this, { index, name });
  }

  slots({ cards }) {
    return cards.slice(this.index * SLOTS_A_HAND, (this.index + 1) * SLOTS_A_HAND);
  }

  show({ points, results, payouts, stakes, turn }) {
    const result = RESULTS[results[this.index]];
    const gain = payouts[this.index] - stakes[this.index];
    setText(this.#points, points[this.index]);
    setText(this.#result, result && gain !== 0 ? `${result} ${signed(gain)}` : (result ?? ""));
    this.#result.dataset.tone = toneOf(gain);
    this.#points.classList.toggle("bust", result === "Bust");
    this.element.classList.toggle("turn", turn === this.index + 1);
  }

  get description() {
    if (this.hand.shown.length === 0) return "";
    return `${this.name} holds ${spoken(this.hand)}: ${this.#points.textContent} points ${this.#result.textContent}`.trim();
  }
}

export class Seat {
  #stacks = element("span", { class: "stacks" });
  #amount = element("b");

  constructor(index) {
    const name = `Seat ${index + 1}`;
    this.index = index;
    this.boxes = [new Box(2 * index, name), new Box(2 * index + 1, `${name}'s second hand`)];
    this.choice = element("input", {
      type: "radio",
      name: "seat",
      class: "unseen",
      "aria-label": `Bet on seat ${index + 1}`,
    });
    const label = element("span", { class: "label" }, name);
    const spot = element("label", { class: "spot" }, this.choice, this.#stacks, label, this.#amount);
    const hands = element("div", { class: "hands" }, ...this.boxes.map((box) => box.element));
    this.element = element("section", { class: "seat", "aria-label": name }, hands, spot);
  }

  show(values, betting) {
    const staked = this.boxes.reduce((sum, box) => sum + values.stakes[box.index], 0);
    const amount = betting ? values.bets[this.index] : staked;
    showStacks(this.#stacks, amount);
    setText(this.#amount, amount);
    this.choice.disabled = !betting;
    for (const box of this.boxes) box.show(values);
  }
}
