// The panel of a project that has no screen of its own.

import { connect } from "../client.js";
import { element, setText } from "../dom.js";
import { showMode } from "../format.js";
import { guardTaps } from "../taps.js";
import { byBlock, fold } from "./fold.js";
import { commandRow, tagRow } from "./rows.js";

const MOST_ROWS = 500;
const FILTER_FROM = 20;
const SECTIONS = ["inputs", "settings", "outputs", "variables"];

const plc = connect({ arrays: "start" });
guardTaps();
const filter = document.getElementById("filter");
const everything = document.getElementById("everything");
const opened = new Set(); // the blocks that are unfolded
document.querySelector("header").append(document.getElementById("plc-sign-out"));
let rows = [];
let described = "";

function build() {
  const { name, doc, commands } = plc.project;
  const tags = plc.project.tags.filter((tag) => !tag.alarm); // the alarm list shows those
  document.title = name;
  setText(document.getElementById("name"), name);
  setText(document.getElementById("about"), doc);
  filter.hidden = tags.length < FILTER_FROM;

  const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
  const isWanted = ({ name }) => name.toLowerCase().includes(wanted);
  const matching = tags.filter(isWanted);
  const shown = matching.filter((tag) => !tag.block).slice(0, MOST_ROWS);
  const blocks = byBlock(matching);
  // A system has commands for each member, so there the filter applies to those too.
  const selectors = plc.project.members ? commands.filter(isWanted) : commands;
  const hidden = [...blocks.slice(MOST_ROWS).flatMap(([, own]) => own), ...selectors.slice(MOST_ROWS)];
  const left = matching.filter((tag) => !tag.block).length - shown.length + hidden.length;
  setText(document.getElementById("more"), left ? `${left} more tags are not shown: narrow the filter.` : "");
  everything.hidden = !tags.some((tag) => tag.writable && tag.computed);

  for (const row of rows) row.remove();
  const rowOf = (tag) => tagRow(everything.control.checked || isSet(tag) ? tag : { ...tag, writable: false }, plc);
  rows = [
    ...fill("commands", selectors.slice(0, MOST_ROWS).map((command) => commandRow(command, plc))),
    ...SECTIONS.flatMap((id) => fill(id, shown.filter((tag) => sectionOf(tag) === id).map(rowOf))),
    ...fill("blocks", blocks.slice(0, MOST_ROWS).map(([name, own]) => fold(name, own, rowOf, plc, opened))),
  ];
}

// An IEC program lets clients write nearly all its variables. An operator sets only those that it does not compute.
const isSet = (tag) => tag.writable && !tag.computed;

function sectionOf(tag) {
  if (tag.input && !tag.computed) return "inputs";
  return isSet(tag) ? "settings" : tag.output ? "outputs" : "variables";
}

function fill(id, made) {
  const section = document.getElementById(id);
  section.hidden = !made.length;
  section.querySelector(".card").replaceChildren(...made.map((row) => row.node));
  return made;
}

function show(state) {
  showMode(state);
  document.body.classList.toggle("offline", !state.connected);
  for (const row of rows) row.show(state);
}

plc.onProject((project) => {
  // A mended connection must not wipe what is being typed.
  if (described !== (described = JSON.stringify(project))) build();
  document.getElementById("screen").hidden = !project.screen;
  const screens = Object.entries(project.screens ?? {});
  const links = screens.flatMap(([member, address]) => [" ", element("a", { href: encodeURI(address) }, member)]);
  document.getElementById("screens").replaceChildren("Screens:", ...links);
  document.getElementById("screens").hidden = !screens.length;
});
plc.onChange(show);
for (const control of [filter, everything.control]) {
  control.addEventListener("input", () => {
    build();
    show(plc.state);
  });
}
