// Follows one pointer from a press to its release. Escape calls a drag off, and the board pans while it is at an edge.

import { camera, surface } from "./canvas.js";
import { hideTip, showDragged } from "./overlay.js";
import { announce } from "./voice.js";

const CLICK_SLACK = 5;
const EDGE = 28;
const EDGE_SPEED = 0.7; // pixels a millisecond
const EDGE_WAIT_MS = 200; // whoever only crosses the edge does not pan

let current = null;

export const isDragging = () => Boolean(current);

// A gesture has any of `click`, `start`, `move`, `drop` and `end`. After `start`, `end` is called whatever happens.
export function follow(press, gesture) {
  current?.abort();
  const stop = (current = new AbortController());
  let [last, hasStarted, atEdgeSince, time] = [press, false, 0, 0];
  const listen = (name, listener) => addEventListener(name, listener, { capture: true, signal: stop.signal });
  const ours = (listener) => (event) => event.pointerId === press.pointerId && listener(event);

  function panAtEdge(now) {
    if (stop.signal.aborted) return;
    const [dx, dy] = edgePush(last);
    if (!dx && !dy) atEdgeSince = now;
    else if (now - (atEdgeSince ||= now) > EDGE_WAIT_MS) {
      const step = Math.min(50, now - time) * EDGE_SPEED;
      camera.pan(dx * step, dy * step);
      gesture.move?.(last);
    }
    time = now;
    requestAnimationFrame(panAtEdge);
  }

  function move(event) {
    last = event;
    if (!hasStarted) {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= CLICK_SLACK) return;
      hasStarted = true;
      gesture.start?.(event);
      requestAnimationFrame(panAtEdge);
    }
    gesture.move?.(event);
  }

  function release(event) {
    stop.abort();
    (hasStarted ? gesture.drop : gesture.click)?.(event);
  }

  stop.signal.addEventListener("abort", () => {
    current = null;
    if (!hasStarted) return;
    showDragged();
    hideTip();
    gesture.end?.();
  });
  listen("pointermove", ours(move));
  listen("pointerup", ours(release));
  listen("pointercancel", () => stop.abort());
  listen("hashchange", () => stop.abort());
  listen("contextmenu", (event) => (event.pointerType === "touch" ? event.preventDefault() : stop.abort()));
  listen("keydown", (event) => {
    event.stopPropagation(); // no command may change what is being dragged
    if (event.key !== "Escape") return;
    stop.abort();
    announce("Called off");
  });
}

// From -1 to 1 on each axis. Well outside the board, the pointer is on its way to something else.
function edgePush({ clientX: x, clientY: y }) {
  const { left, right, top, bottom } = surface.getBoundingClientRect();
  if (x < left - EDGE || x > right + EDGE || y < top - EDGE || y > bottom + EDGE) return [0, 0];
  const depth = (distance) => Math.min(1, Math.max(0, 1 - distance / EDGE));
  return [depth(x - left) - depth(right - x), depth(y - top) - depth(bottom - y)];
}
