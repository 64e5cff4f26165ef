"""Reads a whole column of an inputs file at once."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice, zip_longest

from plc.core.recording.input_rows import Column
from plc.core.requests import Request
from plc.model.datatypes import DataType, Kind

_ROWS_AT_ONCE = 500  # few enough that they are gone before the garbage collector looks at them
_WHOLE = re.compile(r"-?[0-9]{1,20}")
_WITH_POINT = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][-+]?[0-9]{1,2})?")
_WITH_POINT_OR_COMMA = re.compile(_WITH_POINT.pattern.replace(r"\.", "[.,]"))


def columns_of(records: Iterator[list[str]]) -> list[list[str]]:
    """Empty rows are left out, and short ones are filled with empty cells."""
    columns: list[list[str]] = []
    filled, count = filter(any, records), 0
    while rows := list(islice(filled, _ROWS_AT_ONCE)):
        columns += ([""] * count for _ in range(max(map(len, rows)) - len(columns)))
        for column, cells in zip_longest(columns, zip_longest(*rows, fillvalue="")):
            column.extend(cells or [""] * len(rows))
        count += len(rows)
    return columns


def plain_scans(cells: Sequence[str]) -> list[int] | None:
    """None unless they are scans in order, and written as nothing but digits."""
    digits = "".join(cells)
    if not (digits.isascii() and digits.isdigit() and all(cells) and max(map(len, cells)) <= 18):
        return None
    scans = list(map(int, cells))
    return scans if scans[0] >= 1 and scans == sorted(scans) else None


def read_column(
    cells: Sequence[str], datatype: DataType | None, delimiter: str, read: Callable[[str], Request]
) -> Column:
    """`read` reads and checks one cell. Of the plain numbers it sees only the least and the greatest."""
    different = set(cells)
    numbers = _plain_numbers(different, datatype, delimiter) if datatype and datatype.count is None else {}
    requests: dict[Hashable, Request] = {cell: read(cell.strip()) for cell in different - numbers.keys()}
    ends = [read(str(end(numbers, key=numbers.__getitem__))) for end in (min, max) if numbers]
    return Column(cells, requests, numbers, ends[0].writes[0] if ends else None)


def _plain_numbers(cells: set[str], datatype: DataType, delimiter: str) -> dict[Hashable, float]:
    if datatype.is_integer:
        return {cell: int(cell) for cell in filter(_WHOLE.fullmatch, cells)}
    if datatype.kind is Kind.REAL:
        form = _WITH_POINT if delimiter == "," else _WITH_POINT_OR_COMMA
        return {cell: float(cell.replace(",", ".")) for cell in filter(form.fullmatch, cells)}
    return {}
