"""The cells of a CSV file, as a spreadsheet in any locale saves them."""

from __future__ import annotations

import re

from plc.model.datatypes import DataType, Kind
from plc.model.values import BadValue

SEPARATORS = ",;\t|"
MOST_TITLE_LINES = 100
DIGIT_SPACE = re.compile(r"(?<=[0-9])[ \xa0\u202f](?=[0-9]{3}(?![0-9]))")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_GROUPED_WITH_FRACTION = re.compile(r"[+-]?[0-9]{1,3}(?P<group>[,.])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[,.][0-9]+")
_WHOLE_WITH_POINT = re.compile(r"[01](?:[.,]0+|(?:[.,]0+)?[eE][-+]?0+)")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_TRUTHS = {"истина": "1", "ложь": "0", "wahr": "1", "falsch": "0"}


def plain_cell(cell: str, datatype: DataType | None, delimiter: str) -> str:
    """A number with a decimal point, however the spreadsheet wrote it. A command has no `datatype`."""
    if datatype and (datatype.kind is Kind.STRING or datatype.is_date):
        return cell
    if not (datatype and datatype.count):
        cell = DIGIT_SPACE.sub("", cell)
        if both := _GROUPED_WITH_FRACTION.fullmatch(cell):
            return cell.replace(both["group"], "").replace(",", ".")
    elif delimiter == ",":
        return cell
    is_whole = datatype is None or datatype.is_integer
    if _GROUPED.fullmatch(cell) and ((delimiter == "," and "," in cell) or is_whole):
        raise BadValue(f"'{cell}' is ambiguous: its separator may mark thousands or decimals")
    if (datatype is None or datatype.kind is Kind.BOOL) and _WHOLE_WITH_POINT.fullmatch(cell):
        return cell[0]
    return _TRUTHS.get(cell.casefold()) or _DECIMAL_COMMA.sub(".", cell).replace("\u2212", "-")
