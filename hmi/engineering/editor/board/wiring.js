// Dragging a wire from either of its ends.

import { boxUnder, isOverBoard, least, pinUnder, toSheet } from "./canvas.js";
import { wire } from "./edits.js";
import { endsOf, fitsOf, remarkOn } from "./fits.js";
import { allBoxes, board, pinAt, selectPin } from "./model.js";
import { curve, lightPins, ring, showDragged, showTip } from "./overlay.js";
import { busy } from "./typeahead.js";
import { refuse } from "./voice.js";
import { pinName } from "./words.js";

const REACH = 22;

export function wireGesture(pressed) {
  const now = (pin) => pinAt(pin.box.key, pin.id); // an earlier edit may be redrawn in the middle of the drag
  const farPins = (box) => (pressed.isInput ? box.outputs : box.inputs);
  let [verdicts, judged, last, isOver] = [null, null, null, false];

  async function judge(pin) {
    [judged, verdicts] = [pin, null];
    const answer = await fitsOf(pin).catch(() => null); // the drop says why
    if (isOver || judged !== pin || !answer) return;
    verdicts = answer.verdicts;
    lightPins((other) => (verdicts?.has(other) ? moodOf(verdicts.get(other)) : ""));
    move(last);
  }

  // Anywhere on another box means its nearest pin.
  function targetOf(event) {
    if (!isOverBoard(event)) return undefined;
    const point = toSheet(event);
    const box = boxUnder(point);
    const near = pinUnder(point, REACH, allBoxes().flatMap(farPins));
    if (near || !box || box === now(pressed)?.box) return near;
    return least(farPins(box), (pin) => Math.abs(pin.y - point[1]));
  }

  function move(event) {
    last = event;
    const pin = now(pressed);
    if (!pin || board.locked) return showTip(event, board.locked, "unfit");
    if (pin !== judged) judge(pin);
    const [target, [x, y]] = [targetOf(event), toSheet(event)];
    const fit = verdicts?.get(target);
    const mood = fit ? moodOf(fit) : "";
    const [input, output] = endsOf(pin, target && fit?.ok !== false ? target : { x, y });
    showDragged(curve(`new-wire ${mood}`, output, input), ...(target ? [ring(`aim ${mood}`, target, 9)] : []));
    if (fit) showTip(event, fit.ok ? wordsFor(input, output, fit) : fit.reason, mood);
    else showTip(event, target ? "" : wrongEnd(pin, [x, y]), "unfit");
  }

  async function connect(target) {
    const verdict = await fitsOf(now(pressed)).then(({ verdicts }) => verdicts.get(now(target)));
    if (verdict?.ok === false) return refuse(verdict.reason);
    const [input, output] = endsOf(pressed, target);
    selectPin(now(input) ?? input);
    return wire(input, output);
  }

  return {
    click: () => now(pressed) && selectPin(now(pressed)),
    move,
    drop(event) {
      const target = now(pressed) && targetOf(event);
      if (target) busy(connect(target)).catch((error) => refuse(error.message));
    },
    end() {
      isOver = true;
      lightPins();
    },
  };
}

const moodOf = (fit) => (!fit.ok ? "unfit" : fit.prev ? "fit backward" : "fit");

function wordsFor(input, output, fit) {
  const replaced = input.text && !input.spare ? `, in place of ${input.text}` : "";
  return `${pinName(input)} reads ${fit.wire ?? output.wire}${replaced}. ${remarkOn(fit)}`.trim();
}

function wrongEnd(pin, point) {
  const other = pinUnder(point, REACH / 2);
  if (!other || other === pin) return "";
  return `${pinName(other)} is an ${pin.isInput ? "input" : "output"} too. A wire joins an output to an input.`;
}
