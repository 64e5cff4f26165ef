// The upright lines over the trend: the cursor, the one that it is measured from, and the marks.

import { element } from "../../dom.js";
import { timeText } from "./lane.js";

export class Cursors {
  spot = null; // where a mouse hovers
  pinned = null; // a scan
  anchor = null; // the scan from which the time is measured
  #drawn = "";

  reset(pinned = null) {
    [this.pinned, this.anchor] = [pinned, null];
  }

  // Of the pinned cursor, if it is in sight.
  placeIn(view) {
    const place = this.pinned === null ? NaN : placeOf(view, this.pinned);
    return place >= 0 && place <= 1 ? place : null;
  }

  describe(tape, scan) {
    const here = `scan ${scan} at ${timeText(tape.timeOf(scan))}`;
    if (this.anchor === null) return here;
    const [time, scans] = [tape.timeOf(scan) - tape.timeOf(this.anchor), scan - this.anchor].map(Math.abs);
    const count = `${scans} scan${scans === 1 ? "" : "s"}`;
    return `${here}: ${timeText(time)} (${count}) ${scan < this.anchor ? "before" : "after"} scan ${this.anchor}`;
  }

  draw(surface, view, pointed) {
    const lines = [
      ...view.tape.marks.map(({ scan, word }) => ["halt", scan + 1, word]),
      ["anchor", this.anchor],
      ["pinned", this.pinned],
      ["hover", this.spot && pointed],
      ["trigger", view.trigger, "trigger"],
      ["moment", view.scan, "past"],
    ]
      .filter(([, scan]) => scan != null)
      .map(([kind, scan, word]) => [kind, placeOf(view, scan), word])
      .filter(([, place]) => place >= 0 && place <= 1);
    if (this.#drawn !== (this.#drawn = JSON.stringify(lines))) surface.replaceChildren(...lines.map(line));
  }
}

const placeOf = ({ tape, from, to }, scan) => (tape.timeOf(scan) - from) / (to - from);

// Near the right edge the word stands on the line's left.
function line([kind, place, word]) {
  const isLate = place > 0.85;
  const node = element("div", { class: isLate ? `${kind} late` : kind }, word && element("span", {}, word));
  node.style[isLate ? "right" : "left"] = `${100 * (isLate ? 1 - place : place)}%`;
  return node;
}
