// What an engineer may type beyond what an operator may: an enumeration's name, and the bits of a signed number.

import { isNamed, labelOf } from "../format.js";
import { bitsOf, typeRange } from "../numbers.js";
import { objection } from "../refusals.js";

const BASED = /^(?:(2|8|16)#|0x)([0-9a-f_]+)$/i;
const PREFIXES = { 2: "0b", 8: "0o", 16: "0x" };
const MOST_NAMED = 12;

// `Player turn`, `player_turn` and `phase#player_turn` are one name.
const plain = (text) => text.trim().toLowerCase().replaceAll("_", " ");

// The value to send for `text`. `read` is what the field has made of it, and stands where this has nothing to add.
export function typedFor(signal, text, read) {
  if (!isNamed(signal)) return signal.size ? read : (twosComplement(signal, text.trim()) ?? read);
  if (!signal.size) return numberOf(signal, text) ?? twosComplement(signal, text.trim()) ?? read;
  const items = text.replace(/^\s*\[|\]\s*$/g, "").split(/[,;]/).filter((item) => item.trim());
  const words = items.flatMap((item) => (named(signal, item) === undefined ? item.trim().split(/\s+/) : [item]));
  return words.length ? words.map((word) => numberOf(signal, word) ?? word) : read;
}

function named({ labels }, text) {
  const entries = Object.entries(labels);
  const find = (wanted) => entries.find(([, label]) => plain(label) === plain(wanted));
  return (entries.find(([, label]) => label === text.trim()) ?? find(text) ?? find(text.replace(/^\s*[a-z_]\w*[#.]/i, "")))?.[0];
}

function numberOf(signal, text) {
  const number = named(signal, text);
  if (number !== undefined || !/^\s*[\p{L}_]/u.test(text)) return number;
  const names = Object.values(signal.labels);
  const some = names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? " and more" : "");
  throw objection(`${signal.name} has no value “${text.trim()}”. Type a number, or one of ${some}`);
}

// The watch table shows an INT of -1 as 16#FFFF, so that is taken back.
function twosComplement({ type }, text) {
  const [, base, digits] = BASED.exec(text) ?? [];
  if (!digits || !typeRange(type)[0]?.startsWith("-")) return undefined;
  try {
    const bits = BigInt(PREFIXES[base ?? 16] + digits.replaceAll("_", ""));
    return bits >> BigInt(bitsOf(type)) ? undefined : String(BigInt.asIntN(bitsOf(type), bits));
  } catch {
    return undefined;
  }
}

// What the field shows: a name where there is one, and else the value itself.
export function shownFor(signal, value) {
  if (!isNamed(signal) || value === undefined) return value;
  return Array.isArray(value) ? value.map((item) => labelOf(signal, item) ?? item).join(", ") : (labelOf(signal, value) ?? value);
}
