// What is asked before a STOP and before a force. Each question says what will happen.

import { confirmAction } from "../confirm.js";
import { valueText } from "../format.js";
import { live, on } from "./live.js";
import { isSafe } from "./safe.js";
import { notedTags } from "./tag_notes.js";

const MOST_NAMED = 6;
const PATIENCE_MS = 1000;
const listeners = new Set();
on("project", () => notedTags().catch(() => {}));
on("state", () => listeners.forEach((listener) => listener()));

// A question is withdrawn when the connection is lost, the view goes to the past, or the program changes.
function ask(question, sentences, action) {
  const { project } = live;
  const plc = {
    onChange(listener) {
      const tell = () => listener({ live: live.state.connected && live.project === project, canWrite: live.canChange });
      listeners.add(tell);
      return () => listeners.delete(tell);
    },
  };
  return confirmAction(question, { detail: sentences.filter(Boolean).join(" "), action, plc });
}

function listed(texts) {
  const more = texts.length - MOST_NAMED;
  return texts.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

// Without `member` it is about the whole controller.
export async function askBeforeStop(member) {
  // A stop must not wait long for its wording.
  const tags = await Promise.race([notedTags(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]).catch(() => null);
  const own = (tags ?? []).filter(({ name }) => !name.endsWith(".$mode") && (!member || name.startsWith(`${member}.`)));
  const safe = own.filter((tag) => tag.safe !== undefined).map((tag) => `${tag.name} = ${valueText(tag, tag.safe)}`);
  const kept = own.filter((tag) => tag.output && tag.safe === undefined && !tag.alarm).map(({ name }) => name);
  const whole = live.project.members ? "The logic of every member stops" : "The logic stops";
  const sentences = [
    `${member ? "Its logic stops" : whole}, and writes and commands are refused until you press Run.`,
    !tags && "Outputs take their safe values, if they have any.",
    safe.length && `These outputs take their safe values: ${listed(safe)}.`,
    kept.length && `These have no safe value, and stay as they are: ${listed(kept)}.`,
    member && "The other members go on.",
  ];
  return ask(`Stop ${member ?? live.project.name}?`, sentences, "Stop");
}

// `text` is the value as the engineer will see it, or null if only the quality is forced.
export function askBeforeForce(signal, text, quality) {
  const tag = live.project.tags.find(({ name }) => name === (signal.tag ?? signal.name).replace(/\[-?\d+\]$/, ""));
  const graded = quality && quality !== "good" ? quality : "";
  const sentences = [
    `It stays so until you release it, whatever the program${tag?.writable ? " or a client writes" : " computes"}.`,
    text !== null && graded && `Its quality will be ${graded}.`,
    signal.tag && `It is the same signal as ${signal.tag}.`,
    tag?.output ? "It is an output, so clients and field devices get this too." : "All that reads it gets this too.",
    isSafe(signal) && "Until the controller runs again, they still get its safe value.",
  ];
  const change = text === null ? `the quality of ${signal.name} to ${quality}` : `${signal.name} to ${text}`;
  return ask(`Force ${change}?`, sentences, "Force");
}
