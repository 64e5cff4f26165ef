// The banners and the sign-in form that client.js puts on every screen.

import { hasSessionEnded } from "./afresh.js";
import { element, setText, useStyles } from "./dom.js";
import { describeHalted } from "./halted.js";
import { call, setToken, signOut } from "./socket.js";

const PAUSED = "Paused: commands wait for the next step. Values stand still, and alarms are not checked.";

function notice(state, session, lost) {
  if (lost) return ["lost", "No connection to the controller. Values are old. Reconnecting…"];
  if (session && !session.role) return ["info", "Sign in to see the controller."];
  if (!state.connected) return null;
  if (state.mode === "FAULT") return ["fault", `The controller is in FAULT: ${state.reason}`];
  const warnings = [
    state.mode === "STOP" && "The controller is in STOP. Outputs show their safe values.",
    state.mode === "RUN" && state.paused && PAUSED,
    state.halted?.size && `${describeHalted(state.halted)}.`,
    state.forcing && "Signals are forced.",
  ].filter(Boolean);
  if (warnings.length) return ["warning", warnings.join(" ")];
  return session && state.canWrite === false ? ["info", "View only: you may not send commands."] : null;
}

export const markPaused = (isPaused) => document.documentElement.classList.toggle("plc-paused", isPaused);
export const markOld = (isOld) => document.documentElement.classList.toggle("plc-old", isOld);

export class Notices {
  #text = element("span", { role: "status" });
  #signIn = element("button", { type: "button", onclick: () => this.askPassword() }, "Sign in");
  #banner = element("div", { id: "plc-banner", hidden: true }, this.#text, this.#signIn);
  #signOut = element("button", { id: "plc-sign-out", type: "button", hidden: true, onclick: signOut });
  #dialog = null;
  #asked = false;
  #alarmBanner = null; // a promise of the function that removes it

  constructor(hasBanner) {
    useStyles("/hmi/station.css");
    useStyles("/hmi/notices.css");
    if (hasBanner) document.body.prepend(this.#banner);
    new ResizeObserver(() => makeRoomFor(this.#banner)).observe(this.#banner);
    document.body.append(this.#signOut);
  }

  show(state, session, lost) {
    const [kind, text] = notice(state, session, lost) ?? ["", ""];
    this.#banner.hidden = !text;
    this.#banner.className = kind;
    setText(this.#text, text);
    this.#signIn.hidden = !session?.can_sign_in || ["operator", "engineer"].includes(session.role);
    if (session || !lost) {
      // With no connection the button stays, or whoever leaves then would be signed in again when it mends.
      this.#signOut.hidden = !session?.name;
      setText(this.#signOut, `Sign out ${session?.name ?? ""}`);
    }
    if (session && !session.role && !this.#asked) this.askPassword();
    if (session) this.#asked = !session.role;
  }

  // Takes the connection if its project has alarms, and otherwise null. The room is kept whether or not any is active.
  showAlarms(plc) {
    document.documentElement.classList.toggle("plc-below-alarms", Boolean(plc));
    if (plc) {
      this.#alarmBanner ??= import("./alarms/banner.js").then((part) => part.mountAlarmBanner(plc), showLackOfAlarms);
    } else {
      this.#alarmBanner?.then((remove) => remove());
      this.#alarmBanner = null;
    }
  }

  askPassword() {
    this.#dialog ??= document.body.appendChild(signInDialog());
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}

// The banner stays out of the page's own layout, which may be a grid or a row, and the whole page moves down for it.
function makeRoomFor(banner) {
  const { position, top } = getComputedStyle(banner);
  const usualTop = getComputedStyle(document.documentElement).getPropertyValue("--plc-alarm-height").trim() || "0px";
  const height = position === "fixed" && top === usualTop ? banner.offsetHeight : 0; // a page may place it itself
  document.documentElement.style.setProperty("--plc-notice-height", `${height}px`);
  document.documentElement.classList.toggle("plc-below-banner", height > 0);
}

// A browser does not try a script again, and an empty bar would look like no alarms.
function showLackOfAlarms() {
  const node = element("div", { id: "plc-no-alarm-banner", role: "alert" }, "Alarms cannot be shown. Reload the page.");
  document.body.prepend(node);
  return () => node.remove();
}

export function signInDialog() {
  const name = element("input", { name: "name", autocomplete: "username", autocapitalize: "none", required: true });
  const password = element("input", { type: "password", autocomplete: "current-password", required: true });
  const problem = element("p", { role: "alert" }, hasSessionEnded && "Your session has ended. Sign in again.");
  const form = element(
    "form",
    { onsubmit: submit },
    element("h2", {}, "Sign in"),
    element("label", {}, "Name", name),
    element("label", {}, "Password", password),
    problem,
    element("button", {}, "Sign in"),
    element("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
  );
  // A screen's own keyboard shortcuts must not fire while a name is typed.
  const dialog = element("dialog", { id: "plc-sign-in", onkeydown: (event) => event.stopPropagation() }, form);

  async function submit(event) {
    event.preventDefault();
    try {
      setToken((await call("POST", "/api/session", { name: name.value, password: password.value })).token);
      problem.textContent = "";
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    password.value = "";
  }
  return dialog;
}
