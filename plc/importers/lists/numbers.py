"""Reads numbers as people and spreadsheets in any country write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction

from plc.importers.lists.sheets import Lost, Number

NUMBER = (
    r"[-+−–]? ?(?:0[xX][0-9a-fA-F]{1,16}|16#[0-9a-fA-F]{1,16}"
    r"|(?:[0-9]{1,30}(?:[ \xa0\u202f'’][0-9]{3}(?![0-9])){0,6}(?:[.,][0-9]{1,30}){0,6}|[.,][0-9]{1,30})"
    r"(?:[eE][-+−]?[0-9]{1,2})?)"
)
_NUMBER = re.compile(NUMBER)
_IN_DOUBT = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_NOTHING = re.compile(r"(?i:n[./ ]a\.?|none|null|nan|undefined|无)|NA|na")


class SeparatorInDoubt(Exception):
    """As in 1,000."""


def is_dash(text: str) -> bool:
    """Or empty."""
    return not text.strip("-–—_/\\?.* ")


def is_blank(text: str) -> bool:
    return is_dash(text) or bool(_NOTHING.fullmatch(text))


def whole_number(text: str) -> int | None:
    """A count, which a spreadsheet may have given decimals."""
    found = re.fullmatch(r"\+?([0-9]{1,6})(?:[.,]0{1,2})?", text)
    return int(found[1]) if found else None


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that the list's other numbers show. With none, only a point in a comma-separated file is trusted."""
    marks = set()
    for cell in cells:
        for found in () if isinstance(cell, Number) else _NUMBER.findall(cell):
            digits = _digits(found)
            if not _IN_DOUBT.fullmatch(digits) and (mark := _own_mark(digits)):
                marks.add(mark)
    if len(marks) == 1:
        return marks.pop()
    return None if marks or separator == ";" else ""


def read_number(text: str, mark: str | None) -> Fraction | None:
    """`mark` is the decimal mark. It is "" if a point may be trusted and a comma not, and None if neither."""
    if isinstance(text, Lost) or not _NUMBER.fullmatch(text):
        return None
    sign, digits = (-1 if text[0] in "-−–" else 1), _digits(text)
    if digits.startswith(("0x", "16#")):
        return Fraction(sign * int(digits.removeprefix("16#"), 16))
    if doubt := _IN_DOUBT.fullmatch(digits):
        if mark is None or (not mark and doubt[1] == ","):
            raise SeparatorInDoubt
        own = mark or "."
    else:
        own = _own_mark(digits) or ""
    mantissa, _, exponent = digits.partition("e")
    whole, _, decimals = mantissa.partition(own) if own else (mantissa, "", "")
    first, *groups = re.split("[.,]", whole)
    if any(len(group) != 3 for group in groups) or not (decimals or "0").isdigit():
        return None
    return sign * Fraction(f"{first or 0}{''.join(groups)}.{decimals or 0}e{exponent or 0}")


def number_text(number: Fraction) -> str:
    """As both a project and Python read it."""
    return str(number.numerator) if number.denominator == 1 and abs(number) < 2**64 else repr(float(number))


def _digits(text: str) -> str:
    return re.sub(r"^[-+−–]|[ \xa0\u202f'’]", "", text).replace("−", "-").lower()


def _own_mark(digits: str) -> str | None:
    """The last mark is the decimal one, unless it is there twice, as in 1,000,000."""
    marks: list[str] = re.findall("[.,]", digits)
    return marks[-1] if marks and marks.count(marks[-1]) == 1 else None
