// The values that a field offers to click.

import { board } from "./model.js";

const USUAL = [
  [/^(BOOL|ANY_BIT)$/, ["false", "true"]],
  [/^TIME$/, ["0s", "10ms", "50ms", "100ms", "500ms", "1s", "2s", "5s", "10s", "1m"]],
  [/REAL$/, ["0", "0.1", "0.5", "1", "10", "50", "100"]],
  [/INT$|WORD$|^BYTE$|^ANY/, ["0", "1", "2", "5", "10", "100", "1000"]],
];
const USUAL_TYPES = ["BOOL", "INT", "UINT", "DINT", "REAL", "TIME", "STRING"];

const sameName = (one, other) => one.toLowerCase() === other?.toLowerCase();

export function usualValues(type) {
  const [name, labels] = Object.entries(board.sketch.enums).find(([each]) => sameName(each, type)) ?? [];
  if (labels) return labels.map((label) => `${name}#${label}`);
  return USUAL.find(([pattern]) => pattern.test(type?.toUpperCase() || "ANY"))?.[1] ?? [];
}

// What a field's steppers count from while it is empty. A type that cannot be counted has none.
export const zeroOf = (type) => usualValues(type).find((value) => /^0s?$/.test(value)) ?? "";

export const usualTypes = () => [...USUAL_TYPES, ...Object.keys(board.sketch.enums)];

// The Modbus tables that suit a key, the likeliest first.
export function tablesFor(kind, key, type) {
  if (key === "status") return ["discrete", "input"];
  if (key === "ack" || key === "coils") return ["coil"];
  if (kind === "command") return ["holding"];
  if (kind === "alarm") return ["discrete"];
  const [bits, registers] = kind === "input" ? ["coil", "holding"] : ["discrete", "input"];
  return !type ? [bits, registers] : /^BOOL/i.test(type) ? [bits] : [registers];
}

export const freeAddress = (table, key) => `${key === "coils" ? "" : `${table} `}${board.sketch.free[table]}`;

export function addresses(kind, key, type, value) {
  const others = tablesFor(kind, key, type).filter((table) => !value || !(key === "coils" || value.startsWith(table)));
  const proposed = others.map((table) => [freeAddress(table, key), `Use ${table} ${board.sketch.free[table]}`]);
  return value ? [...proposed, ["", "No address"]] : proposed;
}
