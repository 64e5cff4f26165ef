"""Follows one bit of a word, so that the other bits of a status word are not taken for causes."""

from __future__ import annotations

from dataclasses import replace

from plc.core.causes.steps import Entry, Step, Write
from plc.model.datatypes import BOOL, Kind

_DEEPEST = 150


def only_bit(step: Step) -> tuple[Step, int] | None:
    """The word and the bit, if the step is a word ANDed with a constant that has one bit."""
    if step.name == "and" and step.type.is_integer:
        for word, mask in (step.args, step.args[::-1]):
            if mask.name == "const" and (bits := mask.value % (1 << mask.type.bits)).bit_count() == 1:
                return word, bits.bit_length() - 1
    return None


class Bits:
    """Gives the same step each time that it is asked for the same bit."""

    def __init__(self) -> None:
        self._made: dict[tuple[Step, int], Step] = {}

    def of(self, word: Step, bit: int, depth: int = 0) -> Step:
        if (word, bit) not in self._made:
            self._made[word, bit] = self._make(word, bit, depth + 1)
        return self._made[word, bit]

    def _make(self, word: Step, bit: int, depth: int) -> Step:
        if word.type.kind is Kind.BOOL:
            return word if bit == 0 else Step("const", BOOL, False)
        value, name, args = bool(word.value >> bit & 1), word.name, word.args
        if name == "const":
            return Step(name, BOOL, value)
        if isinstance(word, Entry):
            return replace(word, type=BOOL, value=value, bit=bit)
        if depth > _DEEPEST:
            return Step("join", BOOL, value, (word,))
        if isinstance(word, Write):
            source = self.of(args[0], bit, depth)
            if isinstance(source, Entry | Write) and (source.offset, source.bit) == (word.offset, bit):
                return source  # the statement assigned another bit
            return replace(word, type=BOOL, value=value, args=(source, *args[1:]), bit=bit)
        if name in ("and", "or", "xor", "not"):
            return _gate(name, value, [self.of(arg, bit, depth) for arg in args])
        if name == "select":
            return Step(name, BOOL, value, (args[0], *(self.of(arg, bit, depth) for arg in args[1:])))
        if name == "index":
            return Step(name, BOOL, value, (self.of(args[0], bit, depth), args[1]))
        if name in ("shl", "shr") and args[1].name == "const":
            moved = bit + (args[1].value if name == "shr" else -args[1].value)
            is_inside = 0 <= moved < word.type.bits and args[1].value >= 0
            return self.of(args[0], moved, depth) if is_inside else Step("const", BOOL, False)
        if name == "convert" and (args[0].type.is_integer or args[0].type.kind is Kind.BOOL):
            if bit < args[0].type.bits or args[0].type.is_signed:
                return self.of(args[0], min(bit, args[0].type.bits - 1), depth)
            return Step("const", BOOL, False)
        return Step("join", BOOL, value, (word,))


def _gate(name: str, value: bool, args: list[Step]) -> Step:
    free = [arg for arg in args if arg.name != "const"]
    if name in ("and", "or") and len(free) < len(args):
        is_fixed = not free or any(arg.name == "const" and arg.value is (name == "or") for arg in args)
        return Step("const", BOOL, value) if is_fixed else free[0]
    return Step(name, BOOL, value, args) if free else Step("const", BOOL, value)
