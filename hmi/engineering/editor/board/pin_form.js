// The form of one pin: its constant, its inversion, and a list of what it can be wired to.

import { element } from "../../../dom.js";
import * as edits from "./edits.js";
import { actionRow, button, textField, words } from "./fields.js";
import { endsOf, fitsOf } from "./fits.js";
import { readersOf, sourceOf } from "./model.js";
import { goToBox, goToPin } from "./navigation.js";
import { usualValues, zeroOf } from "./offers.js";
import { picker } from "./picker.js";
import { refuse } from "./voice.js";
import { pinName, pinState } from "./words.js";

// `now()` gives the pin as it is at present.
export function pinForm(now) {
  let [fits, judged, loading] = [null, null, null];
  const trouble = element("p", { class: "problem" });

  function judge() {
    const pin = now();
    if (pin === judged) return loading;
    judged = pin;
    const take = (answer, reason = "") => {
      if (judged !== pin || !trouble.isConnected) return;
      [fits, trouble.textContent] = [answer, reason];
      if (!answer) judged = null;
      if (constant) constant.update();
      others.update();
    };
    return (loading = fitsOf(pin).then(take, (error) => take(null, error.message)));
  }

  const row = ([other, fit]) => ({
    name: pinName(other),
    note: fit.ok
      ? [other.type, fit.prev && "as prev", other.isInput && other.text, fit.warning].filter(Boolean).join(", ")
      : fit.reason,
    isOff: !fit.ok,
    choose: () => (fit.ok ? edits.wire(...endsOf(now(), other)) : refuse(fit.reason)),
  });

  // Those that do not fit are listed only to say why, for whoever searches for them.
  const others = picker({
    name: "wire",
    label: now().isInput ? "Find a source" : "Find a pin to wire to",
    rows: (query) =>
      [...(fits?.verdicts ?? [])]
        .filter(([, fit]) => fit.ok || query)
        .sort(([, one], [, other]) => Boolean(one.prev) - Boolean(other.prev))
        .map(row),
    extra: (query, found) =>
      query && now().isInput && !found.some(({ name }) => name.toLowerCase() === query.toLowerCase())
        ? [{ name: query, note: "as written", choose: () => edits.wireAsWritten(now(), query) }]
        : [],
    ready: judge,
  });

  const constant =
    now().isInput &&
    textField({
      name: "constant",
      label: "Constant",
      owner: `${now().box.key}/${now().id}`,
      least: -Infinity,
      zero: () => zeroOf(now().type),
      placeholder: now().default,
      read: () => (now().wire ? "" : (now().text ?? "")),
      offers: () => [...new Set([...usualValues(now().type), ...(fits?.constants ?? [])])],
      write: (value, how) => edits.setConstant(now(), value, how),
    });

  const back = button("‹ Its box", () => goToBox(now().box), { class: "link" });
  return [
    { node: element("h2", {}, now().isInput ? "Input pin" : "Output pin", back), update: judge },
    words("", () => pinName(now()), "h3"),
    words("doc", () => [now().type, now().doc?.replaceAll("`", "")].filter(Boolean).join(": ")),
    words("written", () => pinState(now())),
    actionRow(now().isInput ? inputActions(now) : outputActions(now)),
    constant,
    { node: trouble },
    others,
  ];
}

const inputActions = (now) => [
  { text: "Invert", run: () => edits.invert(now()), applies: () => Boolean(now().wire), pressed: () => now().inverted },
  {
    text: "Prev",
    title: "Read the value of the previous scan",
    run: () => edits.togglePrev(now()),
    applies: () => Boolean(now().wire),
    pressed: () => now().prev,
  },
  { text: "Unwire", run: () => edits.unwire(now()), applies: () => Boolean(now().text) },
  {
    text: "Go to source",
    run: () => goToPin(sourceOf(now())),
    applies: () => Boolean(sourceOf(now())),
    isHarmless: true,
  },
  { text: "Run source first", run: () => edits.runSourceFirst(now()), applies: () => edits.readsLaterBlock(now()) },
];

const outputActions = (now) => [
  { text: "Make an output", run: () => edits.addItem("output") },
  { text: "Make an alarm", run: () => edits.addItem("alarm") },
  {
    text: "Go to reader",
    run: () => goToPin(readersOf(now())[0]),
    applies: () => readersOf(now()).length > 0,
    isHarmless: true,
  },
];
