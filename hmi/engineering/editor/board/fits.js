// Which pins a wire from one pin may go to, as the server judges it.

import { draft } from "../draft.js";
import { board, on, pinAt, pinId } from "./model.js";
import { capital } from "./words.js";

const answers = new Map();
on("sketch", () => answers.clear());

// Resolves to `verdicts`, a map from each pin at the other end to whether it fits, and to the `constants` that fit.
export function fitsOf(pin) {
  const id = `${pin.box.key}/${pin.id}`;
  if (!answers.has(id)) {
    const answer = ask(pin);
    answers.set(id, answer);
    answer.catch(() => answers.get(id) === answer && answers.delete(id));
  }
  return answers.get(id);
}

async function ask(pin) {
  const end = pin.isInput ? { input: pin.name, ...(pin.item == null ? {} : { item: pin.item }) } : { output: pin.name };
  const { sketch } = board;
  const { fits, constants = [] } = await draft.ask("fits", { box: pin.box.key, ...end });
  const now = sketch !== board.sketch && pinAt(pin.box.key, pin.id);
  if (now) return fitsOf(now); // an edit came between
  const others = fits.map((fit) => [
    pinAt(fit.box, pinId(!pin.isInput, fit.pin, fit.item)),
    { ...fit, reason: capital(fit.reason) },
  ]);
  return { verdicts: new Map(others.filter(([other]) => other)), constants };
}

export const endsOf = (pin, other) => (pin.isInput ? [pin, other] : [other, pin]);

export function remarkOn(fit) {
  const prev = fit.prev && "This wire runs backward, so it becomes prev and carries the previous scan's value.";
  return [prev, capital(fit.warning)].filter(Boolean).join(" ");
}
