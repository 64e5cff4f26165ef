// The inspector's controls that change a signal: force it, and where a client could, write or press it.

import { element, setText } from "../dom.js";
import { editableText } from "../format.js";
import { call } from "../socket.js";
import { isString, typedValue } from "../strings.js";
import { live } from "./live.js";

const QUALITIES = ["good", "uncertain", "bad"];
const SLOW_MS = 200;

export function changeForm({ name, type, size, has_quality: hasQuality }) {
  const problem = element("p", { class: "problem", role: "alert" });
  const options = QUALITIES.map((label) => element("option", {}, label));
  const quality = hasQuality && element("select", { "aria-label": `Quality to force on ${name}` }, options);
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);

  function tell(text, css = "problem") {
    problem.className = css;
    setText(problem, text);
  }
  async function send(path, body) {
    try {
      await call("POST", path, body);
      tell("");
    } catch (error) {
      tell(error.message);
    }
  }
  const write = (value) => send("/api/write", { values: { [name]: value } });
  async function force(value) {
    const slow = setTimeout(() => tell("Forcing… The first force waits for a compile.", "doc"), SLOW_MS);
    await send("/api/engineering/force", { name, value, quality: quality ? quality.value : null });
    clearTimeout(slow);
  }

  const whole = name.replace(/\[-?\d+\]$/, "");
  const isInput = live.project.tags.some((tag) => tag.writable && [name, whole].includes(tag.name));
  if (type === "BOOL" && !size) {
    const isCommand = live.project.commands.some((each) =>
      each.outputs.some((output) => `${each.name}.${output}` === name),
    );
    const buttons = [
      isCommand && button("Press", () => write(true)),
      isInput && button("Toggle", () => write(!live.values.get(name))),
      button("Force 1", () => force(true)),
      button("Force 0", () => force(false)),
    ];
    return { problem, buttons: element("span", { class: "force" }, buttons, quality) };
  }
  const input = element("input", { "aria-label": `New value of ${name}`, placeholder: "value" });
  let isEdited = false;
  // A string or an array starts from its present value, so that a change to one part keeps the rest.
  function offerPresent() {
    if (isEdited || !(size || isString(type))) return;
    input.value = editableText(live.values.get(name), type);
    input.select();
  }
  function withTyped(use) {
    try {
      use(typedValue(input.value, { type, size }));
    } catch (error) {
      tell(error.message);
    }
  }
  const forceTyped = () => (input.value === "" ? force(null) : withTyped(force));
  function writeTyped() {
    offerPresent();
    withTyped(write);
  }
  input.addEventListener("focus", offerPresent);
  input.addEventListener("input", () => (isEdited = true));
  input.addEventListener("keydown", ({ key }) => key === "Enter" && (isInput ? writeTyped() : forceTyped()));
  const buttons = [isInput && button("Write", writeTyped), button("Force", forceTyped)];
  return { problem, buttons: element("span", { class: "force" }, input, buttons, quality) };
}
