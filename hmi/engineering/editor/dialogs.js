// What the dialogs of Load and of a conflict share.

import { element, saveAs } from "../../dom.js";
import { plural } from "../../format.js";
import { draft } from "./draft.js";

const MOST_ROWS = 3000;
const ROW_KINDS = { "+": "added", "-": "removed", "@": "gap", " ": "kept" };

// Gives null while another is open. `fill` replaces its body and buttons, each a label, an action and attributes.
export function openDialog(id, title) {
  if (document.querySelector("dialog.edit-dialog[open]")) return null;
  const [body, buttons] = [element("div", { class: "body", tabindex: 0 }), element("div", { class: "buttons" })];
  const heading = element("h2", { id: `${id}-title` }, title);
  const node = element("dialog", { id, class: "edit-dialog", "aria-labelledby": heading.id }, heading, body, buttons);
  node.addEventListener("keydown", (event) => event.stopPropagation()); // the page's own keys rest meanwhile
  node.addEventListener("close", () => node.remove());
  document.getElementById(id)?.remove(); // its `close` event may still be on its way
  document.body.appendChild(node).showModal();
  const close = () => node.close();
  // The second click of a double click must not press a button that has only just appeared.
  const button = ([label, action, more]) =>
    element("button", { type: "button", onclick: (event) => event.detail < 2 && action(), ...more }, label);
  function fill(content, actions = [], leave = "Cancel") {
    body.replaceChildren(...[content].flat().filter(Boolean));
    buttons.replaceChildren(...[[leave, close], ...actions.filter(Boolean)].map(button));
    body.focus();
  }
  return { node, close, fill };
}

export function diffView(title, rows) {
  const row = ([sign, number, text]) =>
    element(
      "div",
      { class: ROW_KINDS[sign] },
      element("i", {}, number || ""),
      element("span", {}, sign === "@" ? "…" : `${sign} ${text}`),
    );
  const left = rows.length - MOST_ROWS;
  const rest = left > 0 && element("p", {}, `${plural(left, "more line")} not shown.`);
  const lines = element("div", { class: "lines" }, rows.slice(0, MOST_ROWS).map(row));
  return element("section", { class: "diff" }, element("h3", {}, title), rows.length > 0 && lines, rest);
}

export const download = (name, text) => saveAs(name, new Blob([text], { type: "application/octet-stream" }));
export const downloadFile = (file) => download(`draft-${file.name.replaceAll("/", "-")}`, file.text ?? "");
export const downloadDraft = () => draft.changed.forEach(downloadFile);
