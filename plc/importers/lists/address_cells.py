"""Reads the text of an address, before anything is known of its table or of where the list starts counting."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal

from plc.importers.lists.sheets import Lost
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Table
from plc.model.program.modbus import REFERENCE_TABLES

_LONGEST = 60
_MARKED_HEX = re.compile(r"(?:0x|16#|\$|&h|h(?=[0-9a-f]{4}))([0-9a-f]{1,8})h?|([0-9][0-9a-f]{0,4}|[a-f][0-9a-f]{3}) ?h")
_BARE_HEX = re.compile(r"[0-9a-f]{1,5}")
_DECIMAL = re.compile(r"\+?([0-9]{1,6}|[0-9]{1,3}[ .,'’][0-9]{3})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,]([0-9]{1,15}))?e\+0?([0-5])")
_WITH_TABLE = re.compile(r"([134])x ?([0-9]{1,5})")
_WITH_BIT = re.compile(r"(.+?) ?(?:[.,:/] ?(?:b|bit ?)?|[ (]bit ?)([0-9]{1,2})\)?")
_SPAN = re.compile(r"(.+?) ?(?:[-~,/&+ ]|\.\.+|to) ?([^-~,/&+ .]+)")
_TWO_WAYS = re.compile(r"([^ =(/]+) ?[ =(/] ?([^ =(/)]+)\)?")


@dataclass(frozen=True, slots=True)
class ListedAddress:
    number: int
    digits: str = ""  # as written, if it is decimal
    bit: int | None = None
    count: int | None = None  # of the registers in a span, such as 1001-1002
    has_zero_fraction: bool = False  # 40001.0 may be bit 0, or only a spreadsheet's way with numbers
    is_marked: bool = False  # 4x0001 names its table beyond doubt

    @property
    def prefixed(self) -> tuple[Table, int] | None:
        """The table and the address from 0, if it has the form of 40001 or 400001."""
        if len(self.digits) in (5, 6) and self.digits[0] in REFERENCE_TABLES and 1 <= int(self.digits[1:]) <= 65_536:
            return REFERENCE_TABLES[self.digits[0]], int(self.digits[1:]) - 1
        return None


def read_address(cell: str, is_hex: bool = False, is_bool: bool = False) -> ListedAddress | None:
    """`2,3` is bit 3 of register 2 in a BOOL's row, and else two registers."""
    if isinstance(cell, Lost) or len(cell) > _LONGEST:
        return None
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    text = re.sub("[\u2010-\u2015\u2212]", "-", text.replace("\xad", ""))
    if single := _single(text, is_hex):
        return single
    bit = _with_bit(text, is_hex)
    if bit and (is_bool or re.search(r"[.:b]", text)):
        return bit
    return _in_two_ways(text) or _span(text, is_hex) or bit


def looks_hexadecimal(cell: str) -> bool:
    return bool(re.search("[0-9]", cell)) and read_address(cell, is_hex=True) is not None


def _single(text: str, is_hex: bool) -> ListedAddress | None:
    if found := _MARKED_HEX.fullmatch(text):
        return ListedAddress(int(found[1] or found[2], 16))
    if is_hex:
        return ListedAddress(int(text, 16)) if _BARE_HEX.fullmatch(text) else None
    if found := _DECIMAL.fullmatch(text):
        digits = re.sub(r"\D", "", found[1])
        return ListedAddress(int(digits), digits, has_zero_fraction=found.end(1) < len(text))
    if found := _WITH_TABLE.fullmatch(text):
        return ListedAddress(int(found[2]), found[1] + found[2].zfill(5), is_marked=True)
    if (found := _SCIENTIFIC.fullmatch(text)) and len(found[1] or "") >= int(found[2]):  # no digit was rounded away
        number = Decimal(text.replace(",", "."))
        return ListedAddress(int(number), str(int(number))) if number == int(number) else None
    return None


def _with_bit(text: str, is_hex: bool) -> ListedAddress | None:
    found = _WITH_BIT.fullmatch(text)
    register = _single(found[1], is_hex) if found else None
    return replace(register, bit=int(found[2])) if found and register else None


def _in_two_ways(text: str) -> ListedAddress | None:
    """As in `16#2138 = 8504` and `40001 (0x0000)`."""
    if not (found := _TWO_WAYS.fullmatch(text)):
        return None
    first, second = _single(found[1], False), _single(found[2], False)
    if first is None or second is None:
        return None
    for one, other in ((first, second), (second, first)):
        if one.number == other.number and not one.digits:
            return one
        if one.prefixed and one.prefixed[1] == other.number and not other.digits:
            return one
    return None


def _span(text: str, is_hex: bool) -> ListedAddress | None:
    if not (found := _SPAN.fullmatch(text)):
        return None
    first, last = _single(found[1], is_hex) or _span(found[1], is_hex), _single(found[2], is_hex)
    if first is None or last is None or last.number < first.number:
        return None
    is_listing = not re.search(r"[-~]|\.\.|to", text)  # so it names each register
    if is_listing and last.number != first.number + (first.count or 1):
        return None
    return replace(first, count=last.number - first.number + 1)
