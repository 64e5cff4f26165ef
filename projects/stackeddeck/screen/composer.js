// The dialog in which a deck is put together, from an example or card by card.

import { element, setText } from "/hmi/dom.js";
import { RANKS, SUITS, drawIndex } from "/hmi/cards/cards.js";
import { find } from "/hmi/cards/table.js";
import { showPile } from "./piles.js";

const MOST_SHOWN = 200;

// The deck files, already expanded, so that the notation needs no parser here.
const examples = await (await fetch(new URL("examples.json", import.meta.url))).json();
let draft = [];

function setDraft(cards) {
  draft = cards;
  showPile(find("#draft"), draft.slice(0, MOST_SHOWN), draft.length);
  setText(find("#draft-size"), draft.length === 1 ? "1 card" : `${draft.length} cards`);
}

function startFrom(name) {
  const example = examples.find((each) => each.name === name);
  find("select").value = name;
  setText(find("#about"), example?.about ?? "");
  setDraft(example?.cards ?? []);
}

const paletteButton = (code) => element("button", { onclick: () => setDraft([...draft, code]) }, drawIndex(code));

/** `load(cards)` sends a deck to the controller. */
export function setUpComposer(load) {
  const dialog = find("#composer");
  find("select").append(...examples.map(({ name }) => new Option(name, name)));
  find("select").addEventListener("change", ({ target }) => startFrom(target.value));
  find("#palette").append(
    ...Array.from({ length: SUITS.length * RANKS.length }, (_, index) => paletteButton(index + 1)),
  );
  find("#undo").addEventListener("click", () => setDraft(draft.slice(0, -1)));
  find("#choose").addEventListener("click", () => dialog.showModal());
  find("#cancel").addEventListener("click", () => dialog.close());
  find("#load").addEventListener("click", () => {
    dialog.close();
    load(draft);
  });
  startFrom(examples[0].name);
}
