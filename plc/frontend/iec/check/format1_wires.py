"""The wire types that recordings of format 1 were made with. Their checksums cover each wire's bytes.

Such a wire could be too narrow for its value, and was always read as the type that it was stored in. Nothing but the
replay of those recordings uses this, and it must not change.
"""

from __future__ import annotations

from functools import reduce

from plc.frontend.iec.check.wire_inference import ANY_NUMBER, Facts, WireInference
from plc.frontend.iec.check.wire_uses import Use, Wire
from plc.library import operators, types
from plc.library.type_rules import holder_of
from plc.library.types import ANY_INT, ANY_REAL, Scalar, Text, Type
from plc.model.datatypes import DataType


class Format1Wires(WireInference):
    def string_holder(self, wire: Wire, result: Text) -> Text:
        return types.text(self.dialect.wire_string_length)

    def shares_type(self, use: Use, position: int) -> bool:
        return position == 0 if use.operator == "**" else super().shares_type(use, position)

    def number(self, use: Use, result: Facts, shared: list[Facts], carrier: DataType) -> Facts:
        is_real = use.operator == "**" or (isinstance(result.type, Scalar) and result.type.is_real)
        stored = use.function.wire_type or _widest(shared, is_real)
        if stored is None and not shared and result.type not in ANY_NUMBER:
            stored = result.type
        return Facts(stored, stored) if stored else Facts(ANY_REAL if is_real else ANY_INT, None, True, result.extremes)

    def wanted(self, wire: Wire) -> Type | None:
        """By the first reader that wants any."""
        return next(
            filter(None, (self.wanted_by(each, wire) if isinstance(each, Use) else each for each in wire.readers)), None
        )

    def wanted_by(self, use: Use, wire: Wire) -> Type | None:
        if use.operator == "**" and self.uses.wire(use.operands[0]) is not wire:
            return None
        if use.operator in operators.COMPARISONS:
            shared = self.shared(use)
            return _widest(shared, any(each.type is ANY_REAL for each in shared)) or self.working_type(use)
        return self.working_type(use)

    def final(self, wire: Wire) -> Facts:
        facts = self.facts[wire]
        is_logic = isinstance(wire.writer, Use) and wire.writer.function.__name__ in (*operators.LOGIC, "NOT")
        default = (
            types.LREAL if facts.type is ANY_REAL else types.BOOL if is_logic and not facts.extremes else types.DINT
        )
        return Facts(facts.stored or default, facts.stored or default)


def _widest(operands: list[Facts], is_real: bool) -> Type | None:
    numbers = [
        types.plain(each.stored) for each in operands if isinstance(each.stored, Scalar) and each.stored.is_number
    ]
    if not numbers:
        return None
    widest = reduce(_wider, numbers)
    return types.REAL if is_real and not widest.is_real else widest


def _wider(first: Scalar, second: Scalar) -> Scalar:
    return holder_of([first.data, second.data]) or max(first, second, key=lambda each: (each.is_real, each.size))
