// Draws cards from the parts in deck.svg. Codes are the controller's: 1 to 52, 0 for no card, 54 for a back.

export const EMPTY = 0;
export const FACE_DOWN = 54;

const RED = "#c22a35";
const BLACK = "#22202a";
export const SUITS = [
  { letter: "D", name: "diamonds", ink: RED, robe: "#d1502c", lining: "#24598f" },
  { letter: "S", name: "spades", ink: BLACK, robe: "#24477f", lining: RED },
  { letter: "H", name: "hearts", ink: RED, robe: RED, lining: "#24477f" },
  { letter: "C", name: "clubs", ink: BLACK, robe: "#1f6b52", lining: "#8c2f5d" },
];
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };

// The heights of the pips, from -1 to 1: those in both side columns, and those down the middle.
const PIPS = {
  2: { sides: [], middle: [-1, 1] },
  3: { sides: [], middle: [-1, 0, 1] },
  4: { sides: [-1, 1], middle: [] },
  5: { sides: [-1, 1], middle: [0] },
  6: { sides: [-1, 0, 1], middle: [] },
  7: { sides: [-1, 0, 1], middle: [-1 / 2] },
  8: { sides: [-1, 0, 1], middle: [-1 / 2, 1 / 2] },
  9: { sides: [-1, -1 / 3, 1 / 3, 1], middle: [0] },
  10: { sides: [-1, -1 / 3, 1 / 3, 1], middle: [-2 / 3, 2 / 3] },
};

// The parts go into the page once, so that a card draws at once and without the server.
const parts = await fetch(new URL("deck.svg", import.meta.url));
document.body.append(new DOMParser().parseFromString(await parts.text(), "image/svg+xml").documentElement);

/** An SVG element with its attributes and children. */
export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const part = (id, attributes = {}) => shape("use", { href: `#card-${id}`, ...attributes });
const bothWaysUp = (draw) => [shape("g", {}, ...draw()), shape("g", { transform: "rotate(180)" }, ...draw())];

function pip(suit, x, y, size, turn = 0) {
  const transform = `translate(${x} ${y}) scale(${size / 100}) rotate(${turn})`;
  return part(`suit-${suit.letter}`, { fill: suit.ink, transform });
}

function corner(suit, rank) {
  const pen = {
    fill: "none",
    stroke: suit.ink,
    "stroke-width": 7.5,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  return [part(`rank-${rank}`, { ...pen, x: -110, y: -152 }), pip(suit, -95, -76, 36)];
}

function centre(suit, rank) {
  if (rank === "A" && suit.letter === "S") return [part("ace-ring"), pip(suit, 0, -3, 128), part("ace-crest")];
  if (rank === "A") return [part("ace-ring"), pip(suit, 0, suit.letter === "H" ? 6 : -2, 108)];
  if (rank in PIPS) {
    const { sides, middle } = PIPS[rank];
    const size = 66 - 5 * sides.length; // the more pips, the smaller
    const at = (x) => (height) => pip(suit, x, height * 110, size, height > 0 ? 180 : 0);
    return [...sides.map(at(-42)), ...middle.map(at(0)), ...sides.map(at(42))];
  }
  const figure = () => [part(`court-${rank}`, { color: suit.robe, fill: suit.lining }), pip(suit, -51, -127, 27)];
  return [part("court-frame"), ...bothWaysUp(figure)];
}

/** A card's outline round the given shapes. `label` is what a screen reader says. */
export function blankCard(label, ...shapes) {
  const attributes = { class: "card", viewBox: "-125 -175 250 350", role: "img", "aria-label": label };
  return shape("svg", attributes, part("paper"), ...shapes);
}

/** The suit, rank and spoken name of the card with a code from 1 to 52. */
export function identify(code) {
  const suit = SUITS[Math.floor((code - 1) / RANKS.length)];
  const rank = RANKS[(code - 1) % RANKS.length];
  return { suit, rank, name: `${RANK_NAMES[rank] ?? rank} of ${suit.name}` };
}

export function drawCard(code) {
  if (code === FACE_DOWN) return blankCard("face-down card", part("back"));
  if (!(code >= 1 && code <= 52)) return blankCard(`unknown card ${code}`); // a forced signal can hold any number
  const { suit, rank, name } = identify(code);
  return blankCard(name, ...centre(suit, rank), ...bothWaysUp(() => corner(suit, rank)));
}

/** A card as its rank and suit alone, for long lists. */
export function drawIndex(code) {
  if (!(code >= 1 && code <= 52)) return blankCard(`unknown card ${code}`);
  const { suit, rank, name } = identify(code);
  const index = shape("g", { transform: "scale(2.3) translate(95 100)" }, ...corner(suit, rank));
  return blankCard(name, index);
}
