// Numbers as operators type them.

const BITS = { SINT: 8, INT: 16, DINT: 32, LINT: 64, BYTE: 8, WORD: 16, DWORD: 32, LWORD: 64 };
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const BASED = /^(?:(2|8|16)#|0(x))([0-9a-f]+)$/i;
const PREFIXES = { 2: "0b", 8: "0o", 16: "0x" };

export const bitsOf = (type) => BITS[type?.replace(/^U/, "")];
export const isInteger = (type) => Boolean(bitsOf(type));
export const isNumeric = (type) => isInteger(type) || type === "REAL" || type === "LREAL";

/** The least and the greatest value of an integer type, as text, since JavaScript would round the largest. */
export function typeRange(type) {
  if (!isInteger(type)) return [null, null];
  const count = 1n << BigInt(bitsOf(type));
  const low = /^[SDL]?INT$/.test(type) ? -count / 2n : 0n;
  return [String(low), String(low + count - 1n)];
}

/**
 * Reads "42,5", "1 000", "−3", "1e3", "16#FF" or "40 %". Gives a Number, or else tidied text for the controller to
 * judge. It throws where a separator could mean two numbers, as in "1,500".
 */
export function readNumber(typed, { type, unit }) {
  let text = typed.normalize("NFKC").replace(/[−–]/g, "-").trim();
  const suffix = unit?.normalize("NFKC");
  if (suffix && text.endsWith(suffix) && !BASED.test(text)) text = text.slice(0, -suffix.length).trim();
  text = withoutSeparators(text.replace(/^([+-])\s+/, "$1").replace(/(?<=\w)_(?=\w)/g, ""), isInteger(type));
  const [, base = 16, , digits] = BASED.exec(text) ?? [];
  const number = digits ? Number(PREFIXES[base] + digits) : PLAIN.test(text) ? Number(text) : NaN;
  return (isInteger(type) ? Number.isSafeInteger(number) : Number.isFinite(number)) ? number : text;
}

function withoutSeparators(text, isWhole) {
  // Three digits after the only separator are thousands to some people, and a fraction to others.
  const [, before, mark, after] = /^([+-]?[1-9]\d{0,2})([.,])(\d{3})$/.exec(text) ?? [];
  if (mark === (isWhole ? "." : ",")) {
    throw new Error(`“${text}” can be read in two ways. Type ${before}${after} or ${Number(`${before}.${after}`)}`);
  }
  if (mark === ".") return text;
  const grouped = /^([+-]?[1-9]\d{0,2}([ '’.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/.exec(text);
  if (!grouped) return text.replace(/^([+-]?\d*),(\d*(e[+-]?\d+)?)$/i, "$1.$2");
  return grouped[1].replaceAll(grouped[2], "") + (grouped[3] ? `.${grouped[3]}` : "");
}

/** What the Up or Down key makes of a number, within the limits. */
export function stepped(number, step, { type, min, max }) {
  const [low, high] = typeRange(type);
  const next = isInteger(type) ? number + step : Number((number + step).toFixed(9));
  return Math.min(Math.max(next, Number(min ?? low ?? -Infinity)), Number(max ?? high ?? Infinity));
}
