// The trend as a table. Its first columns are those of `plc replay --csv`, and the time and the qualities follow.

import { isText } from "./series.js";

const ROWS_AT_ONCE = 2000; // between them the page goes on
const NOT_FINITE = { NaN: "nan", Infinity: "inf", "-Infinity": "-inf" };

// A row for each scan in which something changed, or at which what is known begins or ends.
export async function csvOf(tape, names) {
  const columns = names.map((name) => ({ series: tape.series.get(name), at: -1 }));
  const heading = ["scan", ...names, "time (ms)", ...names.map((name) => `${name} (quality)`)];
  const parts = [`${heading.map(textCell).join()}\n`];
  let rows = [];
  for (let scan = nextScan(columns, -1); scan <= tape.last; scan = nextScan(columns, scan)) {
    const [values, qualities] = [[], []];
    for (const column of columns) {
      const { series } = column;
      while (column.at + 1 < series?.length && series.scans[column.at + 1] <= scan) column.at++;
      const { value, quality } = series?.read(scan, column.at) ?? { quality: "unknown" };
      values.push(value === undefined ? "" : valueCell(value, series.signal.type));
      qualities.push(quality);
    }
    const isSeen = qualities.some((quality) => quality !== "unknown" && quality !== "ended");
    rows.push(`${[scan, ...values, isSeen ? tape.timeOf(scan) : "", ...qualities].join()}\n`);
    if (rows.length === ROWS_AT_ONCE) {
      parts.push(new Blob(rows));
      rows = [];
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  return new Blob([...parts, ...rows], { type: "text/csv" });
}

function nextScan(columns, scan) {
  let next = Infinity;
  for (const { series, at } of columns) {
    if (at + 1 < series?.length) next = Math.min(next, series.scans[at + 1]);
    else if (series?.length && series.lastSeen >= scan) next = Math.min(next, series.lastSeen + 1);
  }
  return next;
}

function valueCell(value, type) {
  if (isText(type)) return textCell(value);
  if (type === "REAL" || type === "LREAL") return NOT_FINITE[value] ?? realText(value);
  return typeof value === "boolean" ? Number(value) : value;
}

// With the digits and the exponent that Python writes.
function realText(number) {
  const size = Math.abs(number);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return number.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  return Number.isInteger(number) ? `${Object.is(number, -0) ? "-" : ""}${number.toFixed(1)}` : number;
}

// The apostrophe keeps a spreadsheet from running the text as a formula. Some split at a semicolon or a tab too.
function textCell(text) {
  const marked = /^ *[=+\-@\t\r\n]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(marked) ? `"${marked.replaceAll('"', '""')}"` : marked;
}
