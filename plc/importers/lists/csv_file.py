"""Reads a list that was saved as text, with commas, semicolons, tabs or bars between its columns."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from plc.importers.lists.findings import Findings
from plc.importers.lists.headings import count_headings
from plc.importers.lists.sheets import MAX_CELL, MAX_COLUMNS, MAX_ROWS, Sheet, too_many_rows
from plc.model.diagnostics import PlcError
from plc.model.encodings import decoded

_SEPARATORS = ",;\t|"
_HEAD = 50_000  # characters that tell the separator
_MOST_LINES = 1_048_576  # a spreadsheet may save all its empty rows


def read_csv(data: bytes, encoding: str | None, findings: Findings) -> Sheet:
    text = _text(data, encoding, findings)
    separator = max(_SEPARATORS, key=lambda each: _fitness(text[:_HEAD], each))
    rows: dict[int, list[str]] = {}
    number = 0
    try:
        for number, cells in enumerate(_records(text, separator), 1):
            if (joined := "".join(cells)).strip():
                if len(joined) > MAX_CELL and max(map(len, cells)) > MAX_CELL:
                    raise csv.Error
                rows[number] = [cell.strip() for cell in cells[:MAX_COLUMNS]]
            if len(rows) > MAX_ROWS or number > _MOST_LINES:
                raise too_many_rows(findings.file)
    except csv.Error:
        cause = f"a cell is over the limit of {MAX_CELL:,} characters. Look for a quote that is never closed."
        raise PlcError(f"{findings.file}, after row {max(rows, default=0)}: {cause}") from None
    return Sheet("", rows, separator)


def _text(data: bytes, encoding: str | None, findings: Findings) -> str:
    if encoding:
        try:
            data = data.decode(encoding).encode()
        except (LookupError, ValueError) as error:
            raise PlcError(f"cannot read {findings.file} with --encoding {encoding}: {error}") from None
    try:
        text, doubt = decoded(data, findings.file)
    except PlcError as error:
        raise PlcError(f"{error}. If it is text, name its code page, as in --encoding gbk.") from None
    if doubt:
        findings.remarks.append(f"In line {doubt.position.line}, {doubt.message}. --encoding settles it.")
    return text


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _fitness(text: str, separator: str) -> tuple[int, int]:
    """The right separator gives a row of known headings, or else many rows of one length."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, _records(text, separator)), 200))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    headings = max((count_headings(row[:MAX_COLUMNS]) for row in rows if len(row) > 1), default=0)
    return headings, max(widths.values(), default=0)
