// Makes an element a button, a switch or a link: `press`, `write`, `toggle` and `link`.

import { confirmAction } from "../confirm.js";
import { Note } from "../note.js";
import { obstacle, wordRefusal } from "../refusals.js";
import { holdBriefly } from "../taps.js";
import { noteWrite } from "../written.js";
import { evaluate } from "./expressions.js";
import { leaveBy, whyStay } from "./links.js";
import { addUpright, boxOf, svgElement, toPicture } from "./parts.js";
import { passPaintDown } from "./styles.js";

const DONE_MS = 2500;

// Why the screen's own conditions forbid the control just now, or "".
export function hindrance({ enabled, blocked = [] }, state, label) {
  const reason = blocked.find(({ when }) => evaluate(when, state))?.text;
  return reason ?? (enabled && !evaluate(enabled, state) ? `${label} is not possible now` : "");
}

const isHidden = (node) => Boolean(node.closest(".plc-hidden"));

export function bindControl(node, binding, { picture, plc, page, label, hasOwnWords }) {
  const { press, write, toggle, link, confirm, done } = binding;
  const names = link ? [] : write ? Object.keys(write) : [(press ?? toggle).name];
  const note = new Note(node);
  const name = () => (hasOwnWords && node.textContent.trim()) || label;
  const why = (state) =>
    (link ? whyStay(state) : names.map((each) => obstacle(state, each)).find(Boolean)) ||
    hindrance(binding, state, name()) ||
    (isHidden(node) ? "Hidden" : "");
  let [doneTimer, stopFollowing] = [];

  makeReachable(node, picture, link ? "link" : toggle ? "switch" : "button");
  if (hasOwnWords) node.removeAttribute("aria-label");
  else node.setAttribute("aria-label", label);
  if (toggle) passPaintDown(node);
  node.addEventListener("click", (event) => (event.stopPropagation(), act(event)));
  node.addEventListener("keydown", (event) => {
    if (event.target !== node || !(event.key === "Enter" || (event.key === " " && !link))) return;
    event.preventDefault();
    if (!event.repeat) act(event);
  });

  async function act(event) {
    if (node.ariaBusy) return;
    clearTimeout(doneTimer);
    note.hide();
    if (why(plc.state)) return note.showReason(() => why(plc.state));
    if (link)
      return (leaveBy(event), location.assign(encodeURI(link.to.startsWith("/") ? link.to : page.home + link.to)));
    const wasOn = toggle && evaluate(toggle.of, plc.state);
    const valid = (state) => !why(state) && (!toggle || evaluate(toggle.of, state) === wasOn);
    if (confirm && !(await confirmAction(confirm === true ? `${name()}?` : confirm, { plc, valid }))) {
      return note.showReason(() => why(plc.state) && `Not sent. ${why(plc.state)}`);
    }
    if (toggle) holdBriefly(node); // a double tap would undo itself
    await send(write ?? { [names[0]]: !wasOn });
  }

  async function send(values) {
    // While the controller is paused, the answer comes only with its next step.
    node.ariaBusy = "true";
    try {
      const sent = [plc.write(values)];
      // The release goes with the press, so that a lost connection cannot leave the input on.
      if (press && !press.is_command && !plc.state.paused) sent.push(plc.write({ [press.name]: false }));
      await Promise.all(sent);
      if (press && !press.is_command && sent.length === 1) releaseAfterScan(press.name, plc);
      if (!plc.state.paused) note.show(done ?? "Sent", "hint");
      doneTimer = setTimeout(() => note.kind === "hint" && note.hide(), DONE_MS);
      // Only a switch promises that its value stays.
      const receipt = { ...plc.receiptFor(names[0]), ...(!toggle && { values: [] }) };
      stopFollowing?.();
      stopFollowing = noteWrite(note, node, plc, receipt, { name: names[0] });
    } catch (error) {
      note.show(wordRefusal(error, { label: name() }));
    } finally {
      node.ariaBusy = null;
    }
  }

  return (state) => {
    const reason = why(state);
    if (node.ariaDisabled !== String(Boolean(reason))) node.ariaDisabled = String(Boolean(reason));
    node.ariaDescription = reason || null;
    if (!toggle) return;
    node.ariaChecked = String(Boolean(evaluate(toggle.of, state)));
    node.classList.toggle("on", node.ariaChecked === "true");
  };
}

// A paused controller would take the press and its release in one scan, and so see neither.
function releaseAfterScan(name, plc) {
  const pressedAt = plc.state.scan;
  const stop = plc.onChange(({ scan, live }) => {
    if (live && scan > pressedAt) plc.write({ [name]: false }).then(stop, () => {});
  });
}

function makeReachable(node, picture, role) {
  node.classList.add("plc-control");
  node.setAttribute("role", role);
  node.setAttribute("tabindex", "0");
  picture.onResize(() =>
    node.style.setProperty("--plc-pixel", 1 / (picture.scale * Math.hypot(...axisOf(node, picture)))),
  );
  takeClicks(node, picture);
}

// A shape with no fill, or the gap between two letters, would let a click through.
export function takeClicks(node, picture) {
  node.style.pointerEvents = "all";
  if (node.matches("g")) {
    const area = svgElement("rect", {
      ...boxOf(node, picture),
      style: "fill: none; stroke: none; pointer-events: all",
    });
    node.prepend(addUpright(node, picture, area));
    area.parentElement.classList.add("plc-widget");
  }
}

function axisOf(node, picture) {
  const { a, b } = node instanceof SVGElement ? toPicture(node, picture) : { a: 1, b: 0 };
  return [a, b];
}

// A button and the words on it are often drawn as two elements. The words then name it, and let its clicks through.
export function wordsOn(node, picture) {
  const { x, y, width, height } = node.getBoundingClientRect();
  const isOn = (box) =>
    box.width && box.left >= x - 2 && box.right <= x + width + 2 && box.top >= y - 2 && box.bottom <= y + height + 2;
  const labels = picture.labels.filter((each) => !each.closest(".plc-control") && isOn(each.getBoundingClientRect()));
  for (const label of labels) label.style.setProperty("pointer-events", "none", "important");
  return labels.map((each) => each.textContent.trim()).join(" ");
}
