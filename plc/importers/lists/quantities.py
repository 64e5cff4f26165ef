"""Reads the cells that hold numbers, by the decimal mark of the whole list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from plc.importers.lists.findings import Findings, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import NUMBER, SeparatorInDoubt, decimal_mark, read_number
from plc.importers.lists.options import Options, same
from plc.importers.lists.register import Register
from plc.importers.lists.sheets import Lost, Number

_ROLES = (Role.SCALE, Role.OFFSET, Role.MIN, Role.MAX, Role.VALUE, Role.RANGE, Role.UNIT)
_LONGEST = 100
_NO_UNIT = re.compile(r"[kKM]|[a-fA-F]*[hH]")  # but thousands, millions or hexadecimal
_WITH_UNIT = re.compile(rf"({NUMBER}) ?([^\s0-9.,:=(~–-]{{1,8}}[23]?)? ?(?:\(.*\))?")


class Quantities:
    def __init__(self, registers: Sequence[Register], separator: str, options: Options, findings: Findings) -> None:
        self._findings = findings
        cells = (cell for each in registers if each.is_number for role in _ROLES if len(cell := each.row[role]) < 50)
        marks = {"point": ".", "comma": ","}
        self._mark = marks[options.decimal] if options.decimal else decimal_mark(cells, separator)

    def number(self, text: str, register: Register) -> Fraction | None:
        try:
            return read_number(text, "." if isinstance(text, Number) else self._mark)
        except SeparatorInDoubt:
            message = f"the separator in {shown(text)} may mark decimals or thousands."
            self._findings.ask("decimal", register.place, f"{message} Give --decimal comma or --decimal point.")
            return Fraction(1)

    def amount(self, text: str, register: Register) -> Fraction | None:
        """A number that its unit or a remark may follow, as in `50 Hz` and `0 (auto)`."""
        if isinstance(text, Lost) or len(text) > _LONGEST or not (found := _WITH_UNIT.fullmatch(text.strip())):
            return None
        suffix, unit = found[2] or "", register.row[Role.UNIT]
        is_own_unit = same(unit).lstrip("0123456789., ").startswith(same(suffix)) and suffix not in ("k", "M")
        if suffix and not is_own_unit and (unit or _NO_UNIT.fullmatch(suffix)):
            return None
        return self.number(type(text)(found[1]), register)
