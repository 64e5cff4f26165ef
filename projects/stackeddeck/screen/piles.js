// A pile as a row of small cards, top card first.

import { element as create } from "/hmi/dom.js";
import { EMPTY, drawIndex } from "/hmi/cards/cards.js";

const shownIn = new WeakMap();

/** `size` counts the whole pile, of which `codes` may be only the top. */
export function showPile(list, codes, size) {
  const cards = codes.filter((code) => code !== EMPTY);
  const content = `${cards} of ${size}`;
  if (shownIn.get(list) === content) return;
  shownIn.set(list, content);
  list.replaceChildren(...cards.map((code) => create("li", {}, drawIndex(code))));
  if (size > cards.length) list.append(create("li", { class: "more" }, `and ${size - cards.length} more`));
}
