"""Writes the test of an imported list. What it expects on the wire is worked out here, apart from the server's code."""

from __future__ import annotations

import math
import string
import struct
from collections.abc import Sequence
from fractions import Fraction
from importlib import resources

from plc.importers.lists.numbers import number_text
from plc.importers.lists.register import Register
from plc.model.datatypes import Kind

_MARK = "# The registers go here.\n"
# No two bytes are alike, so a wrong order shows. The widest leaves room for an exact LREAL.
_PATTERNS = {1: 0x12, 2: 0x1234, 4: 0x1234_5678, 8: 0x0000_1234_5678_9ABC}


def pytest_text(registers: Sequence[Register]) -> str:
    template = (resources.files("plc.importers.lists") / "test_device.py.txt").read_text(encoding="utf-8")
    before, after = template.split(f"    {_MARK}")
    return before + "".join(f"    {_entry(register, number)},\n" for number, register in enumerate(registers)) + after


def _entry(register: Register, number: int) -> str:
    address = register.address
    sample, words = _sample(register, number)
    shown = ", ".join(str(word) if address.table.is_bits else f"0x{word:04X}" for word in words)
    fields = [
        _literal(register.name),
        _literal(address.table.value),
        str(address.start),
        _literal(sample),
        f"[{shown}]",
    ]
    if address.bit is not None:
        fields.append(f"bit={address.bit}")
    if register.is_writable:
        fields.append("writable=True")
    if (first := _first(register)) is not None:
        fields.append(f"first={_literal(first)}")
    return f"Register({', '.join(fields)})"


def _literal(value: object) -> str:
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in text else text


def _first(register: Register) -> object:
    """None for a value between two raw ones, which a Modbus client reads otherwise than a test in process."""
    if (value := register.value) is None or isinstance(value, str):
        return value
    if register.wire.is_integer and register.raw(value).denominator != 1:
        return None
    one = _public(register, value)
    return [one] * register.wire.count if register.wire.count else one


def _public(register: Register, value: Fraction) -> object:
    kind = register.type.kind
    return bool(value) if kind is Kind.BOOL else float(value) if kind is Kind.REAL else int(value)


def _sample(register: Register, number: int) -> tuple[object, list[int]]:
    wire = register.wire
    if wire.kind is Kind.STRING:
        text = "".join(string.ascii_uppercase[(number + at) % 26] for at in range(wire.width - 1))
        return text, _words(text.encode().ljust(2 * register.count, b"\0"), register.order)
    raws = [_raw_sample(register, number + at) for at in range(wire.length)]
    values = [_public(register, register.scaled(raw)) for raw in raws]
    if wire.kind is Kind.REAL:
        # The way back from a rounded value, by the scale and offset as the project spells them.
        scale, offset = (Fraction(number_text(each)) for each in (register.scale, register.offset))
        rounded = (Fraction(float(register.scaled(raw))) for raw in raws)
        data = [struct.pack(f">{wire.code}", (value - offset) / scale) for value in rounded]
    else:
        size, shift = max(2, wire.width), register.address.bit or 0
        data = [(int(raw) << shift).to_bytes(size, signed=wire.is_signed) for raw in raws]
    return values if wire.count else values[0], [word for each in data for word in _words(each, register.order)]


def _raw_sample(register: Register, number: int) -> Fraction:
    """Within its limits, and unlike its neighbours'. A signed one is negative, so that a wrong type shows."""
    wire = register.wire
    if wire.kind is Kind.BOOL:
        return Fraction(1)
    least, greatest = register.reach
    limits = (
        least if register.minimum is None else register.minimum,
        greatest if register.maximum is None else register.maximum,
    )
    low, high = sorted(map(register.raw, limits))
    if wire.kind is Kind.REAL:
        liked = Fraction(number % 1000 * 4 + 401, 4)
        margin = min((high - low) / 2, max(Fraction(1), min(abs(low), abs(high)) / 1000))
        middle = min(max(liked, low + margin), high - margin)
        return Fraction(wire.wrap(float(middle)))
    pattern = _PATTERNS[wire.width] + number % 100
    liked = Fraction(-pattern if wire.is_signed else pattern + (wire.maximum + 1) // 2 * (wire.width < 8))
    for each in (liked, Fraction(pattern)):
        if low <= each <= high:
            return each
    return Fraction(math.ceil(low) if pattern < low or -pattern < low < 0 else math.floor(high))


def _words(data: bytes, order: str) -> list[int]:
    words = struct.unpack(f"{'<' if order in ('BADC', 'DCBA') else '>'}{len(data) // 2}H", data)
    return list(words[::-1] if order in ("CDAB", "DCBA") else words)
