// A search field with a list under it. The arrows move in the list while the focus stays in the field.

import { element, setText } from "../../../dom.js";
import { focusBoard } from "./canvas.js";
import { busy } from "./typeahead.js";

const MOST_ROWS = 300;

let count = 0;

/**
 * `rows(query)` gives `{name, note, group, about, aliases, isOff, choose}` for each row. `about` and `aliases` are only searched.
 * Enter waits for `ready()`. `onActive` is told of the row in hand, and `onPress` takes over a row's pointer.
 */
export function picker({ name, label, rows, ready, extra, onActive, onPress }) {
  const id = `board-list-${++count}`;
  const list = element("div", { id, class: "list", role: "listbox", "aria-label": label, tabindex: -1 });
  const rest = element("p", { class: "doc" });
  const input = element("input", {
    type: "search",
    role: "combobox",
    "data-field": name,
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "true",
    placeholder: label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  let [shown, nodes, active, signature] = [[], [], -1, ""];

  function update() {
    const query = input.value.trim();
    const found = matching(rows(query), query);
    shown = [...found.slice(0, MOST_ROWS), ...(extra?.(query, found) ?? [])];
    const more = found.length - MOST_ROWS;
    setText(
      rest,
      more > 0 ? `${more} more. Type to narrow the list.` : query && !shown.length ? "Nothing matches." : "",
    );
    const now = JSON.stringify([query, shown.map((row) => [row.name, row.note, row.isOff])]);
    if (now === signature) return;
    signature = now;
    nodes = shown.map(option);
    const title = (row, at) =>
      !query && row.group && row.group !== shown[at - 1]?.group
        ? [element("h3", { role: "presentation" }, row.group)]
        : [];
    list.replaceChildren(...shown.flatMap((row, at) => [...title(row, at), nodes[at]]));
    activate(query && shown.length ? 0 : -1);
  }

  function option(row, at) {
    const node = element(
      "div",
      { id: `${id}-${at}`, role: "option", "aria-disabled": row.isOff && "true", "data-name": row.name },
      element("b", {}, row.name),
      row.note && element("span", {}, row.note),
    );
    node.addEventListener("pointermove", () => at === active || activate(at, false));
    if (onPress) node.addEventListener("pointerdown", (event) => onPress(event, shown[at]));
    node.addEventListener("click", (event) => event.detail < 2 && !(onPress && event.detail) && choose(at));
    return node;
  }

  function activate(at, scrolls = true) {
    nodes[active]?.removeAttribute("aria-selected");
    active = at;
    nodes[at]?.setAttribute("aria-selected", "true");
    input.setAttribute("aria-activedescendant", nodes[at]?.id ?? "");
    if (scrolls) nodes[at]?.scrollIntoView({ block: "nearest" });
    onActive?.(shown[at]);
  }

  // What was typed stays unless the choice succeeds.
  async function choose(at) {
    const typed = input.value;
    focusBoard();
    if (!(await shown[at]?.choose()) || input.value !== typed) return;
    input.value = "";
    if (input.isConnected) update();
  }

  async function chooseActive() {
    focusBoard();
    await ready?.();
    update();
    return active < 0 ? input.focus() : choose(active);
  }

  input.addEventListener("input", update);
  input.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (by) activate(Math.min(shown.length - 1, Math.max(0, active + by)));
    else if (event.key === "Enter") busy(chooseActive());
    else if (event.key === "Escape") ((input.value = ""), update(), focusBoard());
    else return;
    event.preventDefault();
  });
  return { node: element("div", { class: "picker" }, input, list, rest), update };
}

// First the very name and its pins, then names that begin so or hold it, then whatever else mentions every word.
function matching(rows, query) {
  const wanted = query.toLowerCase();
  if (!wanted) return rows;
  const rank = ({ name, note = "", about = "", aliases = [] }) => {
    const [own, all] = [name.toLowerCase(), [name, note, about, ...aliases].join(" ").toLowerCase()];
    const isMeant = own.startsWith(`${wanted}.`) || aliases.includes(wanted);
    const tests = [own === wanted, isMeant, own.startsWith(wanted), own.includes(wanted)];
    return [...tests, wanted.split(/\s+/).every((word) => all.includes(word))].indexOf(true);
  };
  return rows
    .map((row) => [rank(row), row])
    .filter(([place]) => place >= 0)
    .sort(([one, row], [other, next]) => one - other || Boolean(row.isOff) - Boolean(next.isOff))
    .map(([, row]) => row);
}
