"""Infers the types of the wires in one drawing.

A drawing must give what the same functions give when they are nested in text, so each wire gets the type that the
library's rule gives its function. Three kinds of result need more than that:

1. `MOVE(5)` and `SEL(g, 1, 2)` are made of bare numbers alone. Like a literal, such a wire takes the type that its
   readers want: an INT if it goes to an INT.
2. `EXPT(a, b)` of two integers is a number that suits REAL and LREAL alike. It is stored in the type of its readers if
   they all convert it to one, and otherwise in full, as an LREAL that is still read as "any real".
3. `MAX(a, b)` of an INT and a UINT is an INT that is carried in a DINT. It is stored as the DINT, and read as the INT.

A feedback loop has no counterpart in text. Its wires hold state, so they take the type of what reads the loop, and a
string on one keeps the usual length.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from plc import ir
from plc.frontend.iec.check.expressions import ExpressionChecker
from plc.frontend.iec.check.wire_uses import LibraryOutput, Use, Wire, WireUses
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.library import operators, types
from plc.library.type_rules import Mismatch, fits, holder_of
from plc.library.types import ANY_INT, ANY_REAL, Scalar, Text, Type
from plc.library.values import stand_in
from plc.model.datatypes import DataType, widens
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Skip

_MOST_VISITS = 24  # to one wire; types that do not fit together could chase each other round a loop for ever
ANY_NUMBER = (ANY_INT, ANY_REAL)


@dataclass(frozen=True)
class Facts:
    """What is known about a wire or an operand."""

    type: Type
    stored: Type | None  # None while it is a number of no one type
    is_bare: bool = False  # it is made of bare numbers alone
    extremes: tuple[int, ...] = ()  # the least and the greatest of those, if they are whole
    known: ir.Const | None = None


UNKNOWN = Facts(ANY_INT, None, is_bare=True)
_OPEN_PIN = Facts(ANY_INT, None, is_bare=True, known=ir.const(ANY_INT.data, 0))


class WireInference:
    def __init__(self, checker: ExpressionChecker, names: list[str], body: Sequence[ast.Statement]) -> None:
        self._checker, self.dialect = checker, checker.scope.catalog.dialect
        self.uses = WireUses(checker, names, body)
        self.facts = dict.fromkeys(self.uses.wires.values(), UNKNOWN)
        self._visits = dict.fromkeys(self.facts, 0)
        self._chosen: set[Wire] = set()  # these have taken their readers' type

    def run(self) -> dict[str, Facts]:
        """By the wires' case-folded names. Each has a type to be stored in."""
        self._spread(self.facts)
        self._take_readers_types()
        return {name: self.final(wire) for name, wire in self.uses.wires.items()}

    def _spread(self, first: Iterable[Wire]) -> None:
        """Types flow forward, from variables through functions."""
        waiting = deque(first)
        queued = set(waiting)
        while waiting:
            queued.discard(wire := waiting.popleft())
            self._visits[wire] += 1
            if self._visits[wire] <= _MOST_VISITS and self._update(wire):
                later = [each for each in dict.fromkeys(wire.feeds) if each not in queued]
                waiting += later
                queued.update(later)

    def _update(self, wire: Wire) -> bool:
        try:
            facts = self._written(wire)
        except (Skip, Mismatch):
            return False
        pin = wire.shared_as if is_number(wire.shared_as) and is_number(facts.type) else None
        if pin and (facts.stored is None or facts.stored.size != pin.size):  # the value goes both ways
            facts = self._of_type(wire, pin)
        if (facts == self.facts[wire] and facts is not UNKNOWN) or (wire in self._chosen and facts.stored is None):
            return False
        self.facts[wire], wire.variable.type = facts, facts.type
        return True

    def _written(self, wire: Wire) -> Facts:
        writer = wire.writer
        if writer is None:
            raise Skip
        if isinstance(writer, Use):
            return self._result(wire, writer)
        return self.library_output(wire, writer) if isinstance(writer, LibraryOutput) else self._of_type(wire, writer)

    def library_output(self, wire: Wire, writer: LibraryOutput) -> Facts:
        call = self._checker.calls.call(writer.call)
        assert isinstance(call, tree.LibraryCall)
        port = next((each for each in call.block.outputs if each.name == writer.name), None)
        datatype = types.ELEMENTARY[port.type.name] if port else call.type
        operands = [self.operand(argument.value) for argument in writer.call.arguments]
        if is_number(datatype) and all(self.operand(each).is_bare for each in writer.generic):
            return Facts(datatype, None, True, _extremes(None, operands))
        wide = holder(operands) if is_number(datatype) and port is None else None
        if (
            wide
            and isinstance(datatype, Scalar)
            and wide.is_real == datatype.is_real
            and widens(datatype.data, wide.data)
        ):
            return Facts(datatype, wide)  # as wide as its inputs, like a standard function's
        return self._of_type(wire, datatype)

    def _of_type(self, wire: Wire, datatype: Type) -> Facts:
        if isinstance(datatype, Text) and datatype not in types.CHARACTERS.values():
            stored = self.string_holder(wire, datatype)
            return Facts(min(datatype, stored, key=lambda each: each.length), stored)
        datatype = without_limits(datatype)
        return Facts(datatype, datatype)

    def string_holder(self, wire: Wire, result: Text) -> Text:
        """The dialect's usual string, unless that would cut off what a reader has room for."""
        usual = types.text(self.dialect.wire_string_length, bool(result.characters))
        is_cut_anyway = all(isinstance(each, Text) and each.length <= usual.length for each in wire.readers)
        return usual if result.length <= usual.length or is_cut_anyway or wire in self.uses.looped else result

    def operand(self, node: ast.Expression | None) -> Facts:
        if wire := self.uses.wire(node):
            return self.facts[wire]
        if node is None:
            return _OPEN_PIN
        with suppress(Skip):
            value = self._checker.expression(node)
            if value.type in ANY_NUMBER:
                return Facts(value.type, None, value.known is not None, _extremes(value.known, ()), value.known)
            mixed = _number_types(value) if isinstance(value, tree.Chain) and is_number(value.type) else []
            wide = holder_of(mixed) if len(set(mixed)) > 1 else None  # `i + w` of an INT and a WORD needs a DINT
            return Facts(value.type, wide or value.type, known=value.known)
        return UNKNOWN

    def shares_type(self, use: Use, position: int) -> bool:
        return use.function.shares_type(position)

    def shared(self, use: Use) -> list[Facts]:
        """The operands that have the type which the function works in."""
        return [self.operand(each) for position, each in enumerate(use.operands) if self.shares_type(use, position)]

    def _result(self, wire: Wire, use: Use) -> Facts:
        operands = list(map(self.operand, use.operands))
        shared = [each for position, each in enumerate(operands) if self.shares_type(use, position)]
        operands = [self._presumed(use, at, each, shared) for at, each in enumerate(operands)]
        result = use.function.result_type(*operands)
        if not isinstance(result, Scalar) or not result.is_number or result.labels:
            return self._of_type(wire, result)
        trial = use.function.trial(self.dialect, operands)
        known = trial.known if trial else None
        is_bare = all(each.is_bare for each in shared) if shared else known is not None and result in ANY_NUMBER
        # `NOT 15` is -16 only until it has a width, so there the input says which types can take it.
        extremes = _extremes(None if use.function.takes_width else known, shared) if is_bare else ()
        facts = Facts(types.plain(result), None, is_bare, extremes)
        return self.number(use, facts, shared, trial.expr.type if trial else result.data)

    def _presumed(self, use: Use, position: int, operand: Facts, shared: list[Facts]) -> Facts:
        """An open pin, or a feedback wire that is not known yet, counts as the like of its neighbours."""
        if operand not in (UNKNOWN, _OPEN_PIN):
            return operand
        if use.operator not in ("*", "/") and self.shares_type(use, position):
            if alike := next((each for each in shared if not is_number(each.type)), None):
                return alike
            # As a bare number of unknown size, it would make a held INT a LINT.
            if operand is UNKNOWN and (typed := next((each for each in shared if each.stored), None)):
                return Facts(typed.type, typed.stored)
        usual = use.function.usual_input(position)
        return Facts(usual, usual) if usual and not is_number(usual) else operand

    def number(self, use: Use, result: Facts, shared: list[Facts], carrier: DataType) -> Facts:
        """Adds the type that a numeric result is stored in, if that follows from the function's inputs."""
        named, datatype = use.function.wire_type, result.type
        assert isinstance(datatype, Scalar)
        if named and datatype in ANY_NUMBER and fits(stand_in(datatype), named):
            return Facts(named if result.is_bare else datatype, named)
        if result.is_bare or datatype in ANY_NUMBER:
            return result
        needed, usual = holder_of([datatype.data, carrier]) or datatype, holder(shared)
        return Facts(datatype, usual if usual and widens(needed.data, usual.data) else needed)

    def _take_readers_types(self) -> None:
        """Types flow backward, to the wires that are still numbers of no one type."""
        waiting = self.settling_order()[::-1]
        while waiting:
            wire = waiting.pop()
            if self.facts[wire].stored is None and (wanted := self.wanted(wire)):
                facts = self.facts[wire] = self._of_type(wire, wanted)
                wire.variable.type = facts.type
                self._chosen.add(wire)
                self._spread(wire.feeds)
                uses = (each for each in (wire.writer, *wire.readers) if isinstance(each, Use))
                waiting += filter(None, (self.uses.wire(each) for use in uses for each in use.operands))
                if isinstance(wire.writer, LibraryOutput):
                    waiting += filter(None, map(self.uses.wire, wire.writer.generic))

    def settling_order(self) -> list[Wire]:
        return list(reversed(self.facts))

    def wanted(self, wire: Wire) -> Type | None:
        """The one type that all its readers want. Only bare numbers give way to a function's other inputs."""
        if self.facts[wire].is_bare:
            wants = [self.wanted_by(each, wire) if isinstance(each, Use) else each for each in wire.readers]
        else:
            wants = [None if isinstance(each, Use) else each for each in wire.readers]
        if wire in self.uses.looped:  # the functions on the loop wait for this very answer
            wants = list(filter(None, wants))
        if isinstance(wire.writer, LibraryOutput):  # it has no result that suits every reader
            return next(filter(None, wants), None)
        first = next(iter(wants), None)
        return first if first and all(each and types.same_layout(each, first) for each in wants) else None

    def working_type(self, use: Use) -> Type | None:
        """That which a function works in, as far as it is settled."""
        if use.result is not None and use.operator not in operators.COMPARISONS:
            result = self.facts[use.result]
            working = result.type if result.stored and result.type not in ANY_NUMBER else None
            return None if working is types.TIME and use.operator in ("*", "/") else working
        shared = self.shared(use)
        return holder(shared) or next((each.stored for each in shared if each.stored), None)

    def wanted_by(self, use: Use, wire: Wire) -> Type | None:
        working, facts = self.working_type(use), self.facts[wire]
        if not isinstance(working, Scalar) or facts is UNKNOWN:
            return working
        if working.is_integer and not all(
            working.data.minimum <= each <= working.data.maximum for each in facts.extremes
        ):
            return None
        # A rotated bare number is a DWORD only for want of a width.
        is_rotated = facts.type is types.DWORD and isinstance(wire.writer, Use)
        return working if fits(stand_in(ANY_INT if is_rotated else facts.type), working) else None

    def final(self, wire: Wire) -> Facts:
        """Gives a type to a wire that nothing has settled."""
        facts = self.facts[wire]
        if facts.stored is not None:
            return facts
        if facts.type not in ANY_NUMBER:
            return Facts(facts.type, facts.type)
        is_small = facts.is_bare and all(-(2**31) <= each < 2**31 for each in facts.extremes)
        return Facts(facts.type, types.LREAL if facts.type is ANY_REAL else types.DINT if is_small else types.LINT)


def is_number(datatype: Type | None) -> bool:
    return isinstance(datatype, Scalar) and datatype.is_number


def without_limits(datatype: Type) -> Type:
    return types.plain(datatype) if isinstance(datatype, Scalar) and datatype.limits else datatype


def holder(operands: list[Facts]) -> Scalar | None:
    """The narrowest type that holds all those that are stored as numbers."""
    numbers = [each.stored.data for each in operands if isinstance(each.stored, Scalar) and each.stored.is_number]
    return holder_of(numbers) if numbers else None


def _number_types(value: tree.Expression) -> list[DataType]:
    """Of an expression's result and of what its operators work on."""
    own = [value.type.data] if isinstance(value.type, Scalar) and value.type.is_number else []
    parts = [value.first, *(link.operand for link in value.links)] if isinstance(value, tree.Chain) else []
    return [*(own if value.type not in ANY_NUMBER else []), *(each for part in parts for each in _number_types(part))]


def _extremes(known: ir.Const | None, operands: Sequence[Facts]) -> tuple[int, ...]:
    numbers = [known.value] if known and known.type.is_integer else [end for each in operands for end in each.extremes]
    return (min(numbers), max(numbers)) if numbers else ()
