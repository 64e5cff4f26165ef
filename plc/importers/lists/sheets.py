"""The cells of a CSV file or a workbook, as text."""

from __future__ import annotations

from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass

MAX_FILE_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 32_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CELL = 32_767  # characters, as in a spreadsheet


class Number(str):
    """A cell that a workbook holds as a number, so that its point is sure to be a decimal point."""

    decimals = 0  # that its format always shows


class Lost(str):
    """A cell whose text is gone: a formula with no result, or what a spreadsheet took for a date."""

    cause = "a spreadsheet has turned it into a date"


class Uncalculated(Lost):
    cause = "it is a formula with no saved result (open the file in a spreadsheet, and save it)"


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: dict[int, list[str]]  # those that are not empty, by number
    separator: str = ""  # in a CSV file
    is_hidden: bool = False
    merged: frozenset[tuple[int, int]] = frozenset()  # the row and position of each cell that repeats the one above


def too_many_rows(file: str) -> PlcError:
    return PlcError(f"{file} is over the limit of {MAX_ROWS:,} rows")
