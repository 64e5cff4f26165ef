// Mouse, fingers and keys on the trend. A place runs from 0 at the left edge to 1 at the right.

const DRAG_FROM = 5; // pixels
const GRIP = { touch: 22, mouse: 5, pen: 8 }; // pixels beside the cursor in which a drag moves it
const ZOOM_STEP = 2;

// `trend` has `hover(spot)`, `place(spot)`, `click(spot)`, `cursorPlace()`, `pan(share)`, `zoom(factor, place)`,
// `step(scans)`, `leap(share)`, `jump(direction)`, `measure()`, `go()`, `fit()` and `clear()`.
export function bindGestures(surface, trend) {
  const pointers = new Map(); // where each one that is down was last
  let drag = null;
  const placeOf = (x) => (x - surface.getBoundingClientRect().left) / surface.clientWidth;
  const spotOf = ({ clientX, clientY, pointerType }) => ({
    place: Math.min(Math.max(placeOf(clientX), 0), 1),
    reach: (pointerType === "touch" ? 12 : 4) / surface.clientWidth,
    y: clientY,
  });

  surface.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event.clientX);
    const distance = Math.abs(placeOf(event.clientX) - (trend.cursorPlace() ?? Infinity)) * surface.clientWidth;
    drag = { isOnCursor: distance < GRIP[event.pointerType], hasMoved: pointers.size > 1 };
  });

  surface.addEventListener("pointermove", (event) => {
    const [was, x] = [pointers.get(event.pointerId), event.clientX];
    if (was === undefined) return event.pointerType === "touch" || trend.hover(spotOf(event));
    if (!(drag.hasMoved ||= Math.abs(x - was) >= DRAG_FROM)) return;
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    pointers.set(event.pointerId, x);
    if (other !== undefined) trend.zoom(Math.max(Math.abs(was - other), 20) / Math.max(Math.abs(x - other), 20), placeOf(other));
    else if (drag.isOnCursor) trend.place(spotOf(event));
    else trend.pan((was - x) / surface.clientWidth);
  });

  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || drag.hasMoved) return;
    if (event.shiftKey) trend.measure(true);
    trend.click(spotOf(event));
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => trend.hover(null));
  surface.addEventListener("dblclick", () => trend.go());

  // The plain wheel scrolls the lanes.
  function onWheel(event) {
    const { ctrlKey, metaKey, shiftKey, deltaX, deltaY } = event;
    if (ctrlKey || metaKey) trend.zoom(ZOOM_STEP ** Math.max(-1, Math.min(deltaY / 150, 1)), placeOf(event.clientX));
    else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) trend.pan((deltaX || deltaY) / surface.clientWidth);
    else return;
    event.preventDefault();
  }
  surface.addEventListener("wheel", onWheel, { passive: false });

  surface.addEventListener("keydown", (event) => {
    const hasControl = event.ctrlKey || event.metaKey;
    const sideways = (sign) => () => (hasControl ? trend.jump(sign) : event.shiftKey ? trend.leap(sign / 20) : trend.step(sign));
    const plain = {
      Home: () => trend.leap(-1),
      End: () => trend.leap(1),
      PageUp: () => trend.pan(-0.5),
      PageDown: () => trend.pan(0.5),
      "+": () => trend.zoom(1 / ZOOM_STEP),
      "=": () => trend.zoom(1 / ZOOM_STEP),
      "-": () => trend.zoom(ZOOM_STEP),
      0: trend.fit,
      m: () => trend.measure(),
      M: () => trend.measure(),
      Enter: trend.go,
      Escape: trend.clear,
    };
    const action = { ArrowLeft: sideways(-1), ArrowRight: sideways(1), ...(hasControl ? {} : plain) }[event.key];
    if (!action || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
}
