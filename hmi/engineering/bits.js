// A number's bits, as IEC 61131-3 writes them in hex and in binary.

import { bitsOf } from "../numbers.js";

const MOST_ELEMENTS = 8;
const REAL_BITS = { REAL: 32, LREAL: 64 };

// `base` is 16 or 2. An integer is in two's complement, and a real in IEEE 754. Other types give "".
export function bitsText(value, type, base) {
  const width = bitsOf(type) ?? REAL_BITS[type];
  if (!width || value === undefined) return "";
  if (Array.isArray(value)) {
    const some = value.slice(0, MOST_ELEMENTS).map((item) => bitsText(item, type, base));
    return some.join(" ") + (value.length > MOST_ELEMENTS ? " …" : "");
  }
  const digits = bitsIn(value, type, width).toString(base).toUpperCase().padStart(width / Math.log2(base), "0");
  return `${base}#${digits.replace(/(?<=.)(?=(.{4})+$)/g, "_")}`;
}

// The server sends as text what JavaScript would round, and also NaN and the infinities.
function bitsIn(value, type, width) {
  if (!(type in REAL_BITS)) return BigInt.asUintN(width, BigInt(value));
  const view = new DataView(new ArrayBuffer(8));
  view[`setFloat${width}`](0, Number(value));
  return view.getBigUint64(0) >> BigInt(64 - width);
}
