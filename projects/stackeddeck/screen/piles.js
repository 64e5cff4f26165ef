// A pile as a row of small cards, top card first.

import { element } from "/hmi/dom.js";
import { EMPTY, drawIndex } from "/hmi/cards/cards.js";

/** `size` counts the whole pile, of which `codes` may be only the top. Cards that stay are not drawn again. */
export function showPile(list, codes, size) {
  const cards = codes.filter((code) => code !== EMPTY);
  list.querySelector(".more")?.remove();
  while (list.children.length > cards.length) list.lastElementChild.remove();
  cards.forEach((code, place) => {
    const item = list.children[place] ?? list.appendChild(element("li"));
    if (item.dataset.code === String(code)) return;
    item.dataset.code = code;
    item.replaceChildren(drawIndex(code));
  });
  if (size > cards.length) list.append(element("li", { class: "more" }, `and ${size - cards.length} more`));
}
