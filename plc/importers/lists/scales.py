"""Gives each row its unit, and the scale and offset of value = raw × scale + offset."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from plc.importers.lists import headings
from plc.importers.lists.findings import Findings, flag, mend_or_skip, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import NUMBER, number_text
from plc.importers.lists.options import Options, same
from plc.importers.lists.quantities import Quantities
from plc.importers.lists.register import Register
from plc.importers.lists.sheets import Lost

_MEANINGS = {
    "divide": headings.DIVIDES,
    "power": headings.POWER,
    "decimals": headings.DECIMALS,
}
_LONGEST_UNIT = 24
_LARGEST_POWER = 18
_USUAL_POWERS = range(-9, 10)
_FACTOR = re.compile(rf"[x×*] ?({NUMBER})|({NUMBER}) ?[x×]", re.IGNORECASE)
_RATIO = re.compile(rf"({NUMBER})? ?[/÷] ?({NUMBER})")
_POWER = re.compile(r"10 ?(?:\^|\*\*) ?\(?([-+]?[0-9]{1,2})\)?")
_SCALED_UNIT = re.compile(rf"[x×*]? ?(1 ?/ ?10*|{NUMBER})(?:th)? ?((?:[^\W\d]|[°%‰])[^=;:]*)?")

_Listed = tuple[Register, Fraction]


class Scales:
    def __init__(self, registers: Sequence[Register], numbers: Quantities, options: Options, findings: Findings):
        self._registers, self._numbers, self._options, self._findings = registers, numbers, options, findings
        self._names = {same(each.label) for each in registers}

    def settle(self) -> None:
        numeric = [each for each in self._registers if each.is_number and not each.bits]
        plain = [(each, self._plain(each.row[Role.SCALE], each)) for each in numeric]
        columns: defaultdict[str, list[_Listed]] = defaultdict(list)
        for register, number in plain:
            if number is not None and not self._options.scale and not _heading_says(register):
                columns[register.row.column(Role.SCALE).heading].append((register, number))
        for heading, scales in columns.items():
            self._tell_doubts(heading, scales)
        for register, number in plain:
            meaning = self._options.scale or _heading_says(register) or "multiply"
            if meaning == "decimals" and number and not self._options.scale:
                message = f"its {number} decimals may divide the register, or only say how to show it."
                self._findings.ask("decimals", register.place, f"{message} Give --scale decimals or --column scale=.")
            register.scale = self._worded(register) if number is None else self._scale(register, number, meaning)
            if register.scale == 1 and register.listed_type and register.listed_type.scale:
                register.scale = register.listed_type.scale
            if text := register.row[Role.OFFSET]:
                if (offset := self._numbers.amount(text, register)) is None:
                    self._ask_about(register, Role.OFFSET)
                register.offset = offset or Fraction(0)
        for register in self._registers:
            self._read_unit(register)
            if not 1e-30 < abs(register.scale) < 1e30 or abs(register.offset / register.scale) > 1e12:
                message = f"its scale or offset is out of range. {mend_or_skip(register.place, 'scale')}"
                self._findings.ask("scale range", register.place, message)

    def _plain(self, text: str, register: Register) -> Fraction | None:
        """`x10` says no more than `10`: the device multiplies the value, or the client the register."""
        found = None if isinstance(text, Lost) else _FACTOR.fullmatch(text)
        return self._numbers.number(found[1] or found[2] if found else text, register)

    def _tell_doubts(self, heading: str, scales: Sequence[_Listed]) -> None:
        """A scale multiplies, but many vendors write 10 for a tenth, and some write -1."""
        numbers = {number for _, number in scales}
        wholes = [(each, number) for each, number in scales if number.denominator == 1 and number not in (0, 1)]
        has_fractions = any(number.denominator != 1 for number in numbers)
        may_be_powers = not has_fractions and all(int(number) in _USUAL_POWERS for number in numbers)
        says_multiply = headings.says(heading, headings.MULTIPLIES)
        is_open = not says_multiply and not headings.says(heading, headings.FACTOR)
        negative = [(each, number) for each, number in wholes if number < 0]
        if is_open and 2 * len(wholes) > sum(1 for _, number in scales if number not in (0, 1)):
            self._ask_meaning(*wholes[0])
        elif (negative and not has_fractions) or (wholes and may_be_powers and 0 in numbers):
            self._ask_meaning(*(negative or wholes)[0])
        elif is_open or (may_be_powers and {2, 3} <= numbers):
            self._warn_of_meaning(wholes)
        elif not (says_multiply and has_fractions):
            self._warn_of_meaning([each for each in wholes if each[1] < 0 or _is_usual_divisor(int(each[1]))])
        for register, number in scales:
            if number == 0 and len(numbers) > 1:
                message = "the scale 0 is read as no scale. If the scales are powers of ten, give --scale power."
                self._findings.warn("scale 0", register.place, message)

    def _ask_meaning(self, register: Register, number: Fraction) -> None:
        message = (
            f"the scale {shown(register.row[Role.SCALE])} can be read in several ways. Give --scale multiply if the "
            f"value is the register × {number}, {_other_meanings(number)}."
        )
        self._findings.ask("scale", register.place, message)

    def _warn_of_meaning(self, scales: Sequence[_Listed]) -> None:
        for register, number in scales:
            message = f"the scale {shown(register.row[Role.SCALE])} multiplies the register."
            self._findings.warn("scale", register.place, f"{message} Give {_other_meanings(number)}.")

    def _scale(self, register: Register, number: Fraction, meaning: str) -> Fraction:
        if meaning in ("multiply", "divide"):
            return Fraction(1) if number == 0 else number if meaning == "multiply" else 1 / number
        if number.denominator != 1 or abs(number) > _LARGEST_POWER:
            self._ask_about(
                register, Role.SCALE, f" as a {'power of ten' if meaning == 'power' else 'count of decimals'}"
            )
            return Fraction(1)
        return Fraction(10) ** int(number if meaning == "power" else -number)

    def _worded(self, register: Register) -> Fraction:
        """A scale such as `1/10` or `10^-2` says which way it works."""
        text = register.row[Role.SCALE]
        if ratio := _RATIO.fullmatch(text):
            above, below = (self._numbers.number(part or "1", register) for part in ratio.groups())
            if above and below:
                return above / below
        elif power := _POWER.fullmatch(text):
            return Fraction(10) ** int(power[1])
        elif text and same(text) in self._names:
            register.notes.append(f"Its scale is in {text}")
            message = f"its scale is in the register {shown(text)}, so the tag holds the raw value."
            self._findings.warn("scale register", register.place, message)
            return Fraction(1)
        elif re.search(r" [^\W\d]|[0-9][°%VAW]", text) and (amount := self._numbers.amount(text, register)):
            return amount  # as in `0.1 V`
        if text:
            self._ask_about(register, Role.SCALE)
        return Fraction(1)

    def _ask_about(self, register: Register, role: Role, how: str = "") -> None:
        text = register.row[role]
        cause = f", since {text.cause}" if isinstance(text, Lost) else ""
        message = (
            f"the {role} {shown(text)} cannot be read{how}{cause}. {mend_or_skip(register.place, role)} "
            f"{flag('column', f'{role}=')} passes over the whole column."
        )
        self._findings.ask(f"unreadable {role}", register.place, message)

    def _read_unit(self, register: Register) -> None:
        """A unit such as `0.1 V` holds the scale, and some lists keep a value's meanings in the same column."""
        text = register.row[Role.UNIT]
        if len(text) > _LONGEST_UNIT or "=" in text or "\n" in text:
            register.notes.append(text)
            return
        register.unit = text
        if not register.is_number or register.bits or not (found := _SCALED_UNIT.fullmatch(text)):
            return
        above, _, below = found[1].partition("/")
        step = Fraction(1, int(below)) if below else self._numbers.number(type(text)(above.strip()), register)
        if not step or step < 0 or re.search("[0-9]{2}|[.,][0-9]|^to ", found[2] or ""):
            return
        if register.scale in (1, step) or step == 1:
            register.scale, register.unit = step if register.scale == 1 else register.scale, found[2] or ""
        else:
            message = f"the unit {shown(text)} and the scale {number_text(register.scale)} differ, so both are kept."
            self._findings.warn("two scales", register.place, message)


def _is_usual_divisor(number: int) -> bool:
    """A power of ten, or a large power of two."""
    return str(number).rstrip("0") == "1" or (number >= 16 and number.bit_count() == 1)


def _other_meanings(number: Fraction) -> str:
    divide = f"--scale divide if the value is the register / {number}"
    return divide + f", or --scale power if it is the register × 10^{number}" * (int(number) in _USUAL_POWERS)


def _heading_says(register: Register) -> str | None:
    heading = register.row.column(Role.SCALE).heading
    return next((meaning for meaning, pattern in _MEANINGS.items() if headings.says(heading, pattern)), None)
