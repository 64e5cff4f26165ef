// The pins of one function block instance, folded away. Their rows exist only while it is open.

import { element } from "../dom.js";

const MOST_ROWS = 500;

export function byBlock(tags) {
  const blocks = new Map();
  for (const tag of tags.filter(({ block }) => block)) {
    if (!blocks.has(tag.block)) blocks.set(tag.block, []);
    blocks.get(tag.block).push(tag);
  }
  return [...blocks];
}

// `opened` holds the names of the open ones, so that they stay open when the panel is built again.
export function fold(name, tags, rowOf, plc, opened) {
  const summary = element("summary", {}, name);
  const node = element("details", { "data-block": name, open: opened.has(name) }, summary);
  const rest = tags.length > MOST_ROWS ? [element("p", { class: "doc" }, "Use the filter to find its other tags.")] : [];
  let rows = [];
  const show = (state) => rows.forEach((row) => row.show(state));
  const remove = () => rows.forEach((row) => row.remove());
  node.addEventListener("toggle", () => {
    if (!node.isConnected) return;
    opened[node.open ? "add" : "delete"](name);
    remove();
    rows = node.open ? tags.slice(0, MOST_ROWS).map(rowOf) : [];
    while (summary.nextSibling) summary.nextSibling.remove();
    node.append(...rows.map((row) => row.node), ...rest);
    if (plc.state.mode) show(plc.state);
  });
  return { node, show, remove };
}
