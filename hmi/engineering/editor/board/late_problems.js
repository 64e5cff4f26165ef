// A sketch is checked quickly. What only the whole compiler finds, such as two tags at one address, comes later.

import { draft } from "../draft.js";
import { board, tell } from "./model.js";

const isSame = (one, other) => one.code === other.code && one.line === other.line && one.message === other.message;

export async function takeLateProblems() {
  const { sketch } = board;
  if (!sketch || !draft.isChecked || draft.problems.every((one) => sketch.problems.some((other) => isSame(one, other))))
    return;
  const answer = await draft.ask("problems", {}).catch(() => null); // the bar lists them in any case
  if (!answer || sketch !== board.sketch) return;
  for (const problem of answer.problems) {
    const box = (problem.macro ?? "") === sketch.macro && board.boxes.get(problem.box);
    if (box && !box.problems.some((known) => isSame(known, problem))) box.problems.push({ ...problem, isLate: true });
  }
  tell("problems");
}
