// The controls that change a signal: force it, and where a client could, write, press or hold it.

import { element, setText } from "../dom.js";
import { bindEntry } from "../entry.js";
import { isNamed, valueText } from "../format.js";
import { momentaryButton } from "../momentary.js";
import { objection, wordRefusal } from "../refusals.js";
import { call } from "../socket.js";
import { followWrite, receiptOf } from "../written.js";
import { act, ask, live, look } from "./live.js";
import { askBeforeForce } from "./questions.js";
import { shownFor, typedFor } from "./typed_values.js";

const QUALITIES = ["good", "uncertain", "bad"];
const SLOW_MS = 200;
const LONGEST_QUOTED = 80;
let lists = 0;

// A write is one to the running controller, even if the view has since gone to the past.
const present = {
  get state() {
    return live.now ?? live.state;
  },
  get project() {
    return live.project;
  },
};
// The view's own values may be a scan older than its scan number.
const readNow = async ({ name }) => (await call("GET", `/api/values?${new URLSearchParams({ names: name })}`)).values[name];

const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);

const releaseButton = (name) => button("Release", () => act("release", { name: live.state.pinned[name] }), { class: "release" });

// For a signal that only reports what a chart did. The view offers no force, but another client may have made one.
export function releaseForm({ name }) {
  const release = releaseButton(name);
  const show = () => Object.assign(release, { hidden: !look(name).forced, disabled: !live.canChange });
  return { buttons: release, problem: "", show };
}

// Gives the `buttons`, a line for a `problem`, and the functions `show` and `remove`.
export function changeForm(signal) {
  const { name, type, size, has_quality: hasQuality, tag: tagName = name } = signal;
  const problem = element("p", { class: "problem", role: "alert" });
  const options = QUALITIES.map((label) => element("option", {}, label));
  const quality = hasQuality && element("select", { "aria-label": `Quality to force on ${name}`, title: "The quality to force" }, options);

  function tell(text, css = "problem") {
    problem.className = css;
    setText(problem, text);
  }
  let stopFollowing;
  async function write(value) {
    const answer = await call("POST", "/api/write", { values: { [tagName]: value }, receipt: true });
    stopFollowing?.();
    tell("");
    const say = (text, kind) => tell(text, kind === "waiting" ? "doc" : "problem");
    stopFollowing = followWrite(present, receiptOf(answer, tagName), { name: tagName, read: readNow }, say);
  }
  // Gives false if the engineer thinks better of it.
  async function force(value, text) {
    const label = quality ? quality.value : null;
    if (!(await askBeforeForce(signal, text, label))) return false;
    const slow = setTimeout(() => tell("Forcing… The first force waits for a compile.", "doc"), SLOW_MS);
    try {
      return await call("POST", "/api/engineering/force", { name, value, quality: label });
    } finally {
      clearTimeout(slow);
      tell("");
    }
  }

  const whole = tagName.replace(/\[-?\d+\]$/, "");
  const isInput = live.project.tags.some((tag) => tag.writable && [tagName, whole].includes(tag.name));
  const refuse = (error) => tell(wordRefusal(error, { label: name }));
  const isSwitch = type === "BOOL" && !size;
  const form = (isSwitch ? switches : valueField)(signal, isInput, { write, force, quality, tell, refuse });
  const release = releaseButton(name);
  form.buttons.append(...[quality, release].filter(Boolean));
  const controls = [...form.buttons.querySelectorAll("button, select")];
  function show() {
    form.show?.();
    release.hidden = !look(name).forced;
    const isOff = !(live.canChange && live.state.connected);
    for (const control of controls) if (control.disabled !== isOff) control.disabled = isOff;
  }
  return { problem, buttons: form.buttons, show, remove: () => (stopFollowing?.(), form.remove?.()) };
}

function switches(signal, isInput, { write, force, tell, refuse }) {
  const { name, tag: tagName = name } = signal;
  const isCommand = live.project.commands.some((each) => each.outputs.some((output) => `${each.name}.${output}` === name));
  const report = (sent) => sent.catch(refuse);
  const hold = (type, fields) => (fields.state === "pressed" && tell(""), ask(type, fields));
  const buttons = [
    isCommand && button("Press", () => report(write(true))),
    isInput && button("Toggle", () => report(write(!live.values.get(name)))),
    isInput && momentaryButton(tagName, hold, { onRefusal: refuse }),
    button("Force 1", () => report(force(true, "1"))),
    button("Force 0", () => report(force(false, "0"))),
  ];
  return { buttons: element("span", { class: "force" }, buttons) };
}

// Enter writes an input, and asks to force any other signal.
function valueField(signal, isInput, { write, force, quality }) {
  const { name, type, size } = signal;
  const names = isNamed(signal) && !size && Object.values(signal.labels).map((value) => element("option", { value }));
  const list = names && element("datalist", { id: `names-${++lists}` }, names);
  const input = element("input", { "aria-label": `New value of ${name}`, list: list && list.id });
  const buttons = element("span", { class: "force" }, input, list);
  let writing = null; // the value and its text, until the answer comes
  // A force needs no scan, so to the field the controller always runs. A write in STOP is refused with its reason.
  const connection = {
    project: live.project,
    onChange() {},
    get state() {
      const { connected } = live.state;
      const [values, qualities] = [{ [name]: shownFor(signal, live.values.get(name)) }, { [name]: live.quality.get(name) }];
      return { connected, mode: "RUN", canWrite: true, values, quality: qualities };
    },
  };
  const meant = (read) => (entry.isEdited ? typedFor(signal, input.value, read) : live.values.get(name));
  function writeTyped(read) {
    writing = { value: meant(read), text: input.value };
    return write(writing.value).finally(() => (writing = null));
  }
  async function forceTyped(read, value = meant(read)) {
    const isOnlyQuality = entry.isEdited ? input.value === "" : quality && quality.value !== "good";
    if (isOnlyQuality && !quality) throw objection(`Type a value to force ${name} to`);
    const text = (isNamed(signal) ? valueText(signal, value) : input.value).slice(0, LONGEST_QUOTED);
    await null; // the field must know that its draft is on its way before the question takes the focus
    if (!(await force(isOnlyQuality ? null : value, isOnlyQuality ? null : text))) throw objection("Not forced");
  }
  // The field sends a draft only once, so it would drop a Force that comes while its Write awaits the answer.
  function pressForce() {
    if (writing?.text !== input.value) entry.commit(forceTyped);
    else forceTyped(null, writing.value).catch((error) => entry.refuse(wordRefusal(error, options)));
  }
  const tag = { name, type, size, source: name, index: undefined };
  const options = { tag, label: `value of ${name}`, within: buttons, write: isInput ? writeTyped : forceTyped };
  const more = { milliseconds: true, takesWords: true, enabled: () => live.canChange };
  const entry = bindEntry(input, connection, name, { ...options, ...more });
  buttons.append(...[isInput && button("Write", () => entry.commit()), button("Force", pressForce)].filter(Boolean));
  return { buttons, show: () => entry.refresh(), remove: () => entry.remove() };
}
