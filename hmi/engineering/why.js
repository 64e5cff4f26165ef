// Why a signal has its value: a tree of causes, in which each link leads to its place in the diagram at its scan.

import { element, useStyles } from "../dom.js";
import { addSignalAction, closeInspector } from "./inspector.js";
import { fetchJson, on, seekPlace, toast } from "./live.js";
import { revealLine, revealSignal } from "./reveal.js";

const title = element("h2", { id: "why-title" });
const tree = element("div", { role: "tree", "aria-labelledby": "why-title", onkeydown: walk });
const summary = element("div", { class: "summary" });
const said = element("p", { class: "doc", role: "status" });
const closer = element("button", { class: "close", "aria-label": "Close the causes", onclick: close }, "×");
const body = element("div", { class: "body" }, element("div", {}, said, tree), summary);
const pane = element("section", { id: "why", hidden: true }, element("div", { class: "bar" }, title, closer), body);
const isNarrow = matchMedia("(max-width: 700px)");
let rows = []; // those that are shown, in order
let top = null;
let current = null;
let asked = 0; // counts the questions, so that a late answer is dropped
let opener = null;
let keepsFocus = false;
let sought = null; // the link whose scan is on its way

useStyles("/hmi/engineering/why.css");
document.querySelector("main").after(pane);
pane.addEventListener("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), close()));
addSignalAction({ label: "Why", title: "The causes of this value", order: 15, run: ({ name }) => ask(name) });

// Before an online change the diagram was another, so the place is looked up again.
on("project", () => sought && setTimeout(reveal, 0, sought));
on("past", () => setTimeout(() => (sought = null)));

// A place that opens may take the focus, and the keyboard is to stay in the tree until the user moves it.
for (const input of ["keydown", "pointerdown"]) addEventListener(input, () => (keepsFocus = false), true);
addEventListener("focusin", ({ target }) => keepsFocus && top && !pane.contains(target) && current.node.focus());

export async function ask(signal) {
  const question = ++asked;
  [opener, pane.hidden, top] = [document.activeElement, false, null];
  [title.textContent, said.textContent] = [`Why ${signal}?`, "Tracing the causes…"];
  summary.replaceChildren();
  draw();
  if (isNarrow.matches) closeInspector();
  try {
    const answer = await fetchJson("why", { signal });
    if (question === asked) take(answer);
  } catch (error) {
    if (question === asked) said.textContent = error.message;
  }
}

function close() {
  [asked, pane.hidden, top] = [asked + 1, true, null];
  if (opener?.isConnected) opener.focus();
}

function take(answer) {
  title.textContent = answer.question;
  said.textContent = answer.remarks.join(" ");
  const list = ([heading, roots]) => [
    element("h2", {}, heading),
    element("ul", {}, roots.map((root) => element("li", {}, root))),
  ];
  summary.replaceChildren(...Object.entries(answer.summary).flatMap(list));
  current = top = adopted(answer.chain, null);
  draw();
  current.node.focus();
}

function adopted(link, parent) {
  const row = { link, parent, level: parent ? parent.level + 1 : 1, isOpen: link.causes.length > 0 };
  row.children = link.causes.map((cause) => adopted(cause, row));
  return row;
}

const shown = (row) => [row, ...(row.isOpen ? row.children.flatMap(shown) : [])];
const canGrow = ({ link }) => link.more || link.repeats;

function draw() {
  const hadFocus = tree.contains(document.activeElement);
  rows = top ? shown(top) : [];
  tree.replaceChildren(...rows.map(item));
  if (hadFocus) (top ? current.node : closer).focus();
}

function item(row) {
  const { link, level, isOpen, children } = row;
  const { statement, when, notes, where } = link.words;
  const isBranch = children.length > 0 || canGrow(row);
  const click = (action) => (event) => (event.stopPropagation(), choose(row), action(row));
  const more = element("span", { class: "more", onclick: click(grow) }, row.isGrowing ? "tracing…" : "more…");
  const text = element(
    "span",
    {},
    link.keeps && element("i", {}, "kept so by "),
    element("b", {}, statement),
    ` ${when}`,
    link.repeats ? " (see above)" : notes && element("span", { class: link.end?.who ? "root" : "" }, `: ${notes}`),
    where && !link.repeats && element("span", { class: "where" }, ` ${where}`),
    link.more && " ",
    link.more && more,
  );
  const attributes = {
    role: "treeitem",
    tabindex: row === current ? 0 : -1,
    "aria-level": level,
    "aria-selected": String(row === current),
    "aria-expanded": isBranch && String(isOpen),
    "aria-busy": row.isGrowing && "true",
    onclick: click(visit),
  };
  const twist = element("span", { class: "twist", "aria-hidden": "true", onclick: click(toggle) });
  row.node = element("div", attributes, twist, text);
  row.node.style.setProperty("--level", level - 1);
  return row.node;
}

function choose(row) {
  if (!row) return;
  for (const [each, isChosen] of [[current, false], [row, true]]) {
    each.node.tabIndex = isChosen ? 0 : -1;
    each.node.setAttribute("aria-selected", isChosen);
  }
  (current = row).node.focus();
}

function toggle(row) {
  if (!row.children.length) return grow(row);
  row.isOpen = !row.isOpen;
  draw();
}

// Asks about the link itself, and hangs the answer's causes under it.
async function grow(row) {
  if (row.isGrowing || !canGrow(row)) return;
  const [question, { signal, place, of }] = [asked, row.link];
  row.isGrowing = true;
  draw();
  const answer = await fetchJson("why", { signal, place, after: 0, depth: 3 }).catch((error) => toast(error.message));
  row.isGrowing = false;
  if (question !== asked) return;
  if (answer) {
    const isDoubt = (cause) => cause.of === "quality" && cause.signal === signal;
    const link = (of === "quality" && answer.chain.causes.find(isDoubt)) || answer.chain;
    if (rows.includes(current) && current !== row && shown(row).includes(current)) current = row;
    row.link = { ...row.link, words: { ...link.words, when: row.link.words.when }, more: false, repeats: false };
    row.children = link.causes.map((cause) => adopted(cause, row));
    row.isOpen = row.children.length > 0;
  }
  draw();
}

function visit({ link }) {
  keepsFocus = true;
  seekPlace(link.place);
  reveal((sought = link));
}

function reveal({ path, block, line, whole }) {
  const isText = path && !block && !/\.(ya?ml|xml|json)$/i.test(path);
  return isText ? revealLine(path, line, whole) : revealSignal(whole);
}

function walk(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !top) return;
  const [row, at] = [current, rows.indexOf(current)];
  const action = {
    ArrowDown: () => choose(rows[at + 1]),
    ArrowUp: () => choose(rows[at - 1]),
    Home: () => choose(rows[0]),
    End: () => choose(rows.at(-1)),
    ArrowLeft: () => (row.isOpen ? toggle(row) : choose(row.parent)),
    ArrowRight: () => (!row.isOpen ? toggle(row) : row.link.more ? grow(row) : choose(row.children[0])),
    Enter: () => visit(row),
    " ": () => visit(row),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
