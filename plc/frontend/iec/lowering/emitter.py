"""Collects the code of one body, and reads and writes places together with their quality.

Only a variable that has been given a doubtful value, earlier in the scan, has its quality read or stored. The body
that first does so also clears it on entry. So state and feedback carry no quality, and a loop recovers with its input.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.lowering.rules import coerce
from plc.frontend.iec.lowering.values import BAD, GOOD, Key, Place, Value, is_true, worst
from plc.frontend.iec.standard import text_routines
from plc.frontend.iec.storage import Slot, Storage
from plc.frontend.iec.types import Array, Record, Scalar, Text, Type
from plc.library.blocks import QUALITY
from plc.model.datatypes import DINT

_BYTES_A_STEP = 16
_Action = Callable[[ir.Expr, int], list[ir.Statement]]  # on an address and a count of quality bytes


class Emitter:
    def __init__(self, storage: Storage, dialect: str | None, shared_doubts: set[Key]) -> None:
        self.storage, self.dialect = storage, dialect
        self.code: list[ir.Statement] = []
        self.base: ir.Var | None = None  # of the instance, where that is known only in the scan
        self.size = 0  # about how much code there is, not counting routines that are compiled apart
        self.steps = 0  # about how long it runs, counting each loop once
        self.doubts: set[Key] = set()
        self._shared_doubts = shared_doubts
        self.to_clear: dict[Key, Place] = {}
        self.guard: ir.Expr = GOOD  # the quality of the conditions that the current statement depends on
        self.guarded: dict[int | Key, ir.Load] = {}  # the quality bytes that are written under them
        self.switched: set[Key] = set()  # the ENs that have been given a value
        self.targets: dict[str, ir.Label] = {}  # where EXIT, CONTINUE and RETURN go
        self.leaves: list[ir.Label] = []  # the jumps so far to scopes that are still open

    def let(self, expr: ir.Expr) -> ir.Expr:
        return ir.let(self.code, expr)

    def fixed(self, value: Value) -> Value:
        """Works it out here and once, so that it can be used twice, or after a store."""
        return Value(value.type, self.let(value.expr), self.let(value.quality), value.holds_doubt)

    @contextmanager
    def nested(self) -> Iterator[list[ir.Statement]]:
        outer, self.code = self.code, []
        try:
            yield self.code
        finally:
            self.code = outer

    @contextmanager
    def only_if(self, condition: ir.Expr) -> Iterator[None]:
        if is_true(condition):
            yield
            return
        with self.nested() as inner:
            yield
        self.code.append(ir.If(condition, inner))

    def scratch(self, datatype: Type) -> Place:
        return Place(datatype, self.storage.scratch(datatype))

    def text_constant(self, data: bytes) -> Value:
        data = data.partition(b"\0")[0][: types.MAX_STRING]
        return Value(types.text(max(len(data), 1)), ir.address(self.storage.constant(data.ljust(1, b"\0") + b"\0")))

    def doubts_for(self, key: Key) -> set[Key]:
        return self._shared_doubts if key and isinstance(key[0], Slot) else self.doubts

    def is_doubtful(self, place: Place) -> bool:
        return place.key in self._shared_doubts or place.key in self.doubts

    def doubt_count(self) -> int:
        return len(self.doubts) + len(self._shared_doubts)

    def doubt(self, place: Place) -> None:
        if not self.is_doubtful(place):
            self.doubts_for(place.key).add(place.key)
            root = place.root or place
            self.to_clear.setdefault(root.key, root)

    def read(self, place: Place) -> Value:
        datatype, doubtful = place.type, self.is_doubtful(place)
        quality = worst(place.index_quality, place.quality if doubtful and place.quality else GOOD)
        if not isinstance(datatype, Scalar):
            expr = place.address
        elif place.constant and place.base is None:
            expr = ir.Const(datatype.data, datatype.data.unpack(self.storage.assembly.memory, place.offset))
        else:
            expr = ir.Load(datatype.data, place.offset, place.base)
        if place.bit is not None:
            masked = ir.op("and", expr, ir.const(expr.type, 1 << place.bit))
            datatype, expr = types.BOOL, ir.convert(masked, types.BOOL.data)
        if place.valid is not ir.TRUE:
            expr, quality = ir.select(place.valid, expr, self.nothing(datatype)), ir.select(place.valid, quality, BAD)
        return Value(datatype, expr, quality, doubtful and place.quality is None)

    def nothing(self, datatype: Type) -> ir.Expr:
        """The `expr` of a value that is all zeros."""
        if isinstance(datatype, Scalar):
            return ir.const(datatype.data, 0)
        return ir.address(self.storage.zeros(datatype.size))

    def write(self, place: Place, value: Value) -> None:
        """Raises `Mismatch`. Nothing is written where an index is out of range."""
        value = coerce(value, place.type if place.bit is None else types.BOOL)
        if place.valid is ir.TRUE:
            self._write(place, value)
        else:
            with self.only_if(place.valid):
                self._write(place, value)

    def _write(self, place: Place, value: Value) -> None:
        datatype, quality = place.type, worst(worst(value.quality, place.index_quality), self.guard)
        self.size += 1
        self.steps += 1 + datatype.size // _BYTES_A_STEP
        if place.key and (quality is not GOOD or value.holds_doubt):
            quality = self.let(quality)  # before the store changes what it depends on
            self.doubt(place)
        if isinstance(datatype, Scalar):
            target = ir.Load(datatype.data, place.offset, place.base)
            self.code.append(ir.Store(target, value.expr if place.bit is None else _with_bit(target, place.bit, value)))
        elif isinstance(datatype, Text):
            self.code.append(text_routines.copy(place.address, datatype, value.expr, value.type))
        else:
            self.code.append(ir.Copy(place.address, value.expr, datatype.size))
            if place.key and quality is not GOOD:
                self._spread(datatype, place.address, quality)
        if place.quality is not None and self.is_doubtful(place):
            self.write_quality(place, quality if place.bit is None else worst(quality, place.quality))

    def write_quality(self, place: Place, quality: ir.Expr) -> None:
        assert place.quality is not None
        self.code.append(ir.Store(place.quality, quality))
        if self.guard is not GOOD and (place.quality.base is None or place.quality.base is self.base):
            self.guarded[place.quality.offset if place.quality.base is None else (place.quality.offset,)] = (
                place.quality
            )

    def _spread(self, datatype: Type, address: ir.Expr, quality: ir.Expr) -> None:
        """Worsens every quality within an array or a structure."""

        def worsen(start: ir.Expr, count: int) -> list[ir.Statement]:
            def one(index: ir.Expr) -> list[ir.Statement]:
                byte = ir.element(QUALITY, start, index)
                return [ir.Store(byte, ir.op("or", byte, quality))]

            return [ir.count_to(count, one)]

        self.code.append(ir.If(ir.op("ne", quality, GOOD), _each_quality_area(datatype, address, worsen)))

    def clearings(self) -> list[ir.Statement]:
        """The code that makes good, on entry, what this body is the first to doubt."""
        return [statement for place in self.to_clear.values() for statement in self._clearing(place)]

    def _clearing(self, place: Place) -> list[ir.Statement]:
        if place.quality is not None:
            return [ir.Store(place.quality, GOOD)]
        return _each_quality_area(
            place.type,
            place.address,
            lambda start, count: [ir.Copy(start, ir.address(self.storage.zeros(count)), count)],
        )


def _with_bit(word: ir.Load, bit: int, value: Value) -> ir.Expr:
    others = ir.op("and", word, ir.const(word.type, ~(1 << bit)))
    return ir.op("or", others, ir.op("shl", ir.convert(value.expr, word.type), ir.Const(DINT, bit)))


def _each_quality_area(datatype: Type, address: ir.Expr, action: _Action) -> list[ir.Statement]:
    """An instance's private variables are left to its own body."""
    if isinstance(datatype, Array):
        if datatype.is_flat:
            return action(ir.address(datatype.quality_offset, address), datatype.count)
        element, stride = datatype.element, ir.Const(DINT, datatype.element.size)

        def one(index: ir.Expr) -> list[ir.Statement]:
            return _each_quality_area(element, ir.op("add", address, ir.op("mul", index, stride)), action)

        return [ir.count_to(datatype.count, one)]
    if not isinstance(datatype, Record):
        return []
    count = sum(member.quality_offset >= 0 for member in datatype.stored)
    code = action(ir.address(datatype.quality_offset, address), count) if count else []
    for member in datatype.stored:
        if member.section in ("STRUCT", "VAR_INPUT"):
            code += _each_quality_area(member.type, ir.address(member.offset, address), action)
    return code
