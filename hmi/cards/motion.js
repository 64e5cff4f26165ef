// Movement on the table, for those who have not asked their system for less of it.

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

export const wantsMotion = () => !reduced.matches && !document.hidden;

function offset(element, other) {
  const [here, there] = [element.getBoundingClientRect(), other.getBoundingClientRect()];
  const across = there.x + there.width / 2 - (here.x + here.width / 2);
  const down = there.y + there.height / 2 - (here.y + here.height / 2);
  return `${across}px ${down}px`;
}

/** The element comes to its place from where `source` is. */
export function slideFrom(source, element, turn = 0) {
  if (!wantsMotion()) return;
  const start = { translate: offset(element, source), rotate: `${turn}deg`, scale: 0.75, opacity: 0.4 };
  element.animate([start, { opacity: 1, offset: 0.2 }, {}], { duration: 380, easing: "cubic-bezier(.2, .7, .3, 1)" });
}

export function turnOver(element) {
  if (wantsMotion()) element.animate([{ rotate: "y 90deg", scale: 1.12 }, {}], { duration: 280, easing: "ease-out" });
}
