"""Gives each row its first value, its limits, its labels and its description."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from plc.importers.lists import words
from plc.importers.lists.findings import Findings, flag, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import NUMBER, number_text
from plc.importers.lists.options import Options
from plc.importers.lists.quantities import Quantities
from plc.importers.lists.register import Register
from plc.importers.lists.sheets import Lost
from plc.importers.quoting import one_line
from plc.model.datatypes import Kind

_LONGEST_RANGE = 80
_END = rf"{NUMBER}(?: ?[^\s0-9.,:=~…–+-]{{1,8}})?"
_RANGE = re.compile(rf"[\[(]?({_END}) ?(?:to|bis|до|\.\.+|[-–—~…÷]) ?({_END})[\])]?")
_LABEL = re.compile(r"(-?[0-9]{1,5}) ?[=:] ?([^=:]{1,60})")


class Values:
    def __init__(self, numbers: Quantities, options: Options, findings: Findings) -> None:
        self._numbers, self._options, self._findings = numbers, options, findings
        self._evident: set[str] = set()  # what the list shows to be scaled

    def settle(self, registers: Sequence[Register]) -> None:
        scaled = [each for each in registers if each.is_scaled]
        if any(_has_fraction(each.row[Role.VALUE]) for each in scaled):  # which no register of integers can hold
            self._evident |= {"values", "limits"}
        if any(_has_fraction(each.row[role]) for each in scaled for role in (Role.MIN, Role.MAX, Role.RANGE)):
            self._evident |= {"limits"}
        for register in registers:
            register.notes.insert(0, register.row[Role.DESCRIPTION])
            if register.bits:
                continue
            if register.is_number:
                self._settle_number(register)
                _find_labels(register)
            elif text := register.row[Role.VALUE]:
                self._settle_other(register, text)

    def _settle_other(self, register: Register, text: str) -> None:
        if register.wire.kind is Kind.STRING:
            value = unicodedata.normalize("NFC", one_line(text))
            if len(value.encode()) < register.wire.width:
                register.value = value
            else:
                self._pass_over(register, Role.VALUE, f"is longer than the string's {register.wire.width - 1} bytes")
        elif (truth := words.read_truth(text)) is not None:
            register.value = Fraction(truth)
        else:
            self._pass_over(register, Role.VALUE, "is neither true nor false")

    def _settle_number(self, register: Register) -> None:
        value, low, high = (self._read(register, role) for role in (Role.VALUE, Role.MIN, Role.MAX))
        if (text := register.row[Role.RANGE]) and low is high is None:
            if found := len(text) <= _LONGEST_RANGE and not isinstance(text, Lost) and _RANGE.fullmatch(text):
                low, high = (self._numbers.amount(end, register) for end in found.groups())
            else:
                register.notes.append(text)
        if low == high == 0:  # which is how a table with no empty cells says that there are no limits
            low = high = None
        (value,) = self._scaled(register, [value], "values", self._options.values)
        low, high = self._scaled(register, [low, high], "limits", self._options.limits)
        if low is not None and high is not None and low > high:
            low, high = high, low
        self._set_limits(register, low, high)
        self._set_value(register, value)

    def _scaled(
        self, register: Register, numbers: list[Fraction | None], noun: str, given: str | None
    ) -> list[Fraction | None]:
        if given == "raw":
            return [None if each is None else register.scaled(each) for each in numbers]
        listed = [each for each in numbers if each]
        if register.is_scaled and listed and not given and noun not in self._evident:
            message = f"the {noun.removesuffix('s')} {number_text(listed[-1])} is read as one after scaling."
            advice = f"If the list gives what the register holds, give --{noun} raw."
            self._findings.warn(f"raw {noun}", register.place, f"{message} {advice}")
        return numbers

    def _set_limits(self, register: Register, low: Fraction | None, high: Fraction | None) -> None:
        """A limit that the registers cannot pass says nothing."""
        least, greatest = register.reach
        low, high = (least if low is None else max(low, least)), (greatest if high is None else min(high, greatest))
        first, last = sorted((register.raw(low), register.raw(high)))
        if low > high or (math.ceil(first) > last if register.wire.is_integer else register.is_scaled and low == high):
            message = f"its limits leave no room for a value of the type {register.wire}, so they are left out."
            self._findings.warn("limits", register.place, message)
            return
        if register.type.is_integer:
            low, high = Fraction(math.ceil(low)), Fraction(math.floor(high))
        if (low, high) != (least, greatest):
            register.minimum, register.maximum = (
                (None if low == least != 0 else low),
                (None if high == greatest else high),
            )

    def _set_value(self, register: Register, value: Fraction | None) -> None:
        least, greatest = register.reach
        if value is None:
            pass
        elif not least <= value <= greatest or (register.type.is_integer and value.denominator != 1):
            self._pass_over(register, Role.VALUE, f"does not fit in its {register.wire.element}")
        elif not _or(register.minimum, value) <= value <= _or(register.maximum, value):
            self._pass_over(register, Role.VALUE, "is outside its limits")
        else:
            register.value = value
        if register.value is None and not least <= 0 <= greatest:  # a tag starts at 0, which the wire could not show
            register.value = _or(register.minimum, least) if least > 0 else _or(register.maximum, greatest)

    def _read(self, register: Register, role: Role) -> Fraction | None:
        text = register.row[role]
        number = self._numbers.amount(text, register) if text else None
        if text and number is None:
            self._pass_over(
                register, role, f"is lost, since {text.cause}" if isinstance(text, Lost) else "is no number"
            )
        return number

    def _pass_over(self, register: Register, role: Role, why: str) -> None:
        text, cell = register.row[role], flag("cell", f"{register.place.reference}:{role}=TEXT")
        register.notes.append(f"Listed {role}: {text}")
        message = f"the {role} {shown(text)} {why}, so it goes into the description. {cell} corrects it."
        self._findings.warn(f"{role} {why[:8]}", register.place, message)


def _has_fraction(text: str) -> bool:
    return bool(re.search(r"[0-9][.,]0*[1-9]", text))


def _or(number: Fraction | None, otherwise: Fraction) -> Fraction:
    return otherwise if number is None else number


def _find_labels(register: Register) -> None:
    """From a cell that holds nothing else, such as `0=Off; 1=On`."""
    if not register.type.is_integer or register.type.count or register.wire.kind is Kind.BITS:
        return
    least, greatest = register.reach
    for note in register.notes:
        found = [
            _LABEL.fullmatch(part.strip()) for part in re.split(r"[;\n]|, ?(?=[0-9]+ ?[=:])", note) if part.strip()
        ]
        labels = {int(each[1]): one_line(each[2]) for each in found if each and least <= int(each[1]) <= greatest}
        if len(labels) == len(found) > 1 and all(labels.values()) and note != register.label:
            register.labels = labels
            register.notes.remove(note)
            return
