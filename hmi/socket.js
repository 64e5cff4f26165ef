// A WebSocket to the controller that mends itself, and the token that this tab shows it.

import { startAfresh } from "./afresh.js";

const SILENT_SECONDS = 5; // the server speaks every second
export const LOST_WITHIN_MS = (SILENT_SECONDS + 1) * 1000; // of the controller's last word
const LATE_SECONDS = 2;
const TICK_SECONDS = 0.5;
const RETRY_MS = [100, 300, 1000];
const TOKEN_KEY = "plc-token";
const sockets = new Set();

export const token = () => sessionStorage.getItem(TOKEN_KEY) ?? "";

export function setToken(value) {
  sessionStorage.setItem(TOKEN_KEY, value);
  for (const socket of sockets) socket.identify();
}

// Forgets the token and all that the page has shown. The server is told if it can be reached.
export function signOut() {
  const headers = { Authorization: `Bearer ${token()}` };
  fetch("/api/session", { method: "DELETE", headers, keepalive: true }).catch(() => {});
  sessionStorage.removeItem(TOKEN_KEY);
  leave();
}

function leave(why) {
  for (const socket of sockets) socket.close();
  startAfresh(why);
}

// Back can bring up a page just as it was left, with the data of a user who has signed out since.
let tokenWhenLeft = "";
addEventListener("pagehide", () => (tokenWhenLeft = token()));
addEventListener("pageshow", ({ persisted }) => persisted && tokenWhenLeft && tokenWhenLeft !== token() && leave());

// Gives the reply's JSON, or rejects with an Error that has the server's `reason`.
export const call = async (method, path, body, signal) => (await request(method, path, body, signal)).json();

export async function request(method, path, body, signal) {
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw refusal({ error: "There is no connection to the controller.", reason: "unreachable" });
  });
  if (!response.ok) throw refusal(await response.json());
  return response;
}

const refusal = ({ error, reason }) => Object.assign(new Error(error), { reason });

const markLate = (isLate) => document.documentElement.classList.toggle("plc-late", isLate);

export class Socket {
  #socket = null;
  #waiting = new Map();
  #nextId = 1;
  #failures = 0;
  #silence = 0;
  #session = null;
  #shownToken = null; // once the server has answered it on this connection
  #asking = 0; // tokens that it has yet to answer
  #hasRead = false;
  #isClosed = false;

  // `handlers` has a function for each type of message, and `identified` and `closed`.
  // Its `mayRead(session)` is for a page that needs more than any role. A page that may read no longer is emptied.
  constructor(path, handlers) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.handlers = handlers;
    sockets.add(this);
    this.#open();
    // Counted in ticks, so that a page that was busy or asleep does not blame the connection.
    setInterval(() => this.#socket && this.#tick(), TICK_SECONDS * 1000);
  }

  // A loaded machine can be late too, so at first the page only says that, and nothing typed is lost.
  #tick() {
    this.#silence += TICK_SECONDS;
    if (this.#silence > SILENT_SECONDS + TICK_SECONDS) this.#lose();
    else if (this.#silence > LATE_SECONDS && this.#session) markLate(true);
  }

  // Nothing is held back for a later connection, where a command would come too late.
  ask(type, fields) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) {
        throw refusal({ error: "There is no connection to the controller.", reason: "unreachable" });
      }
      const id = this.#nextId++;
      this.#socket.send(JSON.stringify({ type, id, ...fields }));
      this.#waiting.set(id, { resolve, reject });
    });
  }

  async identify() {
    const shown = token();
    this.#asking++;
    const error = await this.ask("token", { token: shown }).then(() => null, (refused) => refused);
    this.#asking--;
    if (error?.reason === "unreachable") return;
    this.#shownToken = shown;
    if (error && token() === shown) sessionStorage.removeItem(TOKEN_KEY);
    this.#judgeSession();
    if (!this.#isClosed) this.handlers.identified?.();
  }

  // For good, and with no word to the handlers.
  close() {
    [this.#isClosed, this.handlers] = [true, {}];
    this.#socket?.close();
  }

  // A connection is anonymous until its token is answered, which says nothing of the session.
  #judgeSession() {
    if (!this.#session || this.#isClosed) return;
    const mayRead = this.handlers.mayRead?.(this.#session) ?? this.#session.role !== null;
    this.#hasRead ||= mayRead;
    if (this.#shownToken === null || this.#asking) return;
    if (!this.#session.known && token() === this.#shownToken) sessionStorage.removeItem(TOKEN_KEY);
    if (this.#hasRead && !mayRead) leave("ended");
  }

  #open() {
    if (this.#isClosed) return;
    const socket = (this.#socket = new WebSocket(this.url));
    socket.onopen = () => this.identify();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#silence = 0;
  }

  #receive(message) {
    this.#failures = this.#silence = 0;
    markLate(false);
    if (message.type === "session") {
      this.#session = message;
      this.#judgeSession();
    }
    if (message.type !== "answer") return this.handlers[message.type]?.(message);
    const waiting = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.error) waiting?.reject(refusal(message));
    else waiting?.resolve(message);
  }

  #lose() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    markLate(false);
    this.#socket = this.#session = this.#shownToken = null;
    const error = "The connection was lost, and the controller may or may not have taken the request.";
    for (const { reject } of this.#waiting.values()) reject(refusal({ error, reason: "unreachable" }));
    this.#waiting.clear();
    setTimeout(() => this.#open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    this.handlers.closed?.();
  }
}
