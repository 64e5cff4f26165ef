// Leads to a place in the program: it opens the diagram there, and marks the box or the line.

import { reveal } from "./diagram.js";
import { inspectSignal } from "./inspector.js";
import { fetchJson, toast } from "./live.js";

// A place has the `path` of an instance, and the index of a `box` or the number of a `line` there.
export const revealPlace = ({ path, box, line, isQuiet }) => reveal(path, box ?? null, line ?? null, isQuiet);

// Goes to what writes the signal. One that no diagram shows opens in the inspector.
export const revealSignal = (signal) => fetchJson("place", { signal }).then(revealPlace, () => inspectSignal(signal));

// `near` is the name of a signal or an instance, which chooses among the instances that share the line.
export const revealLine = (file, line, near = "") =>
  fetchJson("place", { file, line, near }).then(revealPlace, (error) => toast(error.message));
