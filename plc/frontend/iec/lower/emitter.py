"""Collects the code of one body, and reads and writes places together with their quality."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from plc import ir
from plc.frontend.iec.lower.places import UNTRACKED, Character, Place, QualityGroup
from plc.frontend.iec.lower.quality import Doubts, spread
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.tree import Action
from plc.library import character_routines, text_routines, types
from plc.library.types import Scalar, Text, Type
from plc.library.values import BAD, GOOD, Value, converted, is_true, worst
from plc.library.workspace import Workspace
from plc.model.datatypes import DINT

_BYTES_A_STEP = 16

# The arrays that a call shares, where their types are not the declared ones. A body is lowered once for each such set.
Arrays = Mapping[Variable, Type]


def arrays_given(given: Mapping[Variable, Type]) -> Arrays:
    """An ARRAY[*] has the limits that it is given, and a shared array of strings has the kind of string."""
    return {
        member: datatype if member.is_open else types.with_elements_of(member.type, datatype)
        for member, datatype in given.items()
        if member.is_open or (member.by_reference and types.differ_in_strings(member.type, datatype))
    }


class Lowered(NamedTuple):
    """The body of a POU. Without a `frame`, its routine takes the address of an instance."""

    routine: ir.Routine
    frame: Place | None
    doubtful_inputs: frozenset[str]
    doubtful_outputs: frozenset[str]
    size: int
    steps: int


class Routines(Protocol):
    """What the bodies of one program share. `site` and `at` say what makes a call."""

    program: TypedProgram
    storage: Storage
    fixed_doubts: set[QualityGroup]

    def instance_of(self, place: Place) -> Variable | None:
        """The program instance that the place is, if it is one."""

    def routine(
        self,
        record: Record,
        doubtful: frozenset[str],
        frame: Place | None,
        site: Site,
        at: int,
        arrays: Arrays | None = None,
        action: Action | None = None,
    ) -> Lowered: ...

    def function(self, record: Record, values: Mapping[Variable, Value], site: Site, at: int) -> Lowered: ...

    def call_helper(self, caller: Emitter, name: str, args: tuple[Value, ...]) -> Value: ...

    def count(self, size: int, site: Site) -> None: ...


class Emitter(Workspace):
    def __init__(self, routines: Routines, site: Site, base: ir.Var | None = None) -> None:
        """`base` is the address of the instance, where that is known only in the scan."""
        super().__init__(routines.program.dialect)
        self.routines, self.storage, self.site, self.base = routines, routines.storage, site, base
        self.doubts = Doubts(routines.fixed_doubts)
        self.arrays: Arrays = {}
        self._guard: ir.Expr = GOOD  # the quality of the conditions that the current statement depends on
        self._guarded: dict[tuple[int, bool], ir.Load] = {}  # the quality bytes that are written under them

    @property
    def quality_context(self) -> tuple[int, ir.Expr]:
        """While it stays the same, the same statements give the same code."""
        return len(self.doubts), self._guard

    def zeros(self, size: int) -> int:
        return self.storage.zeros(size)

    def reserve(self, datatype: Type) -> int:
        return self.storage.scratch(datatype)

    def calendar_offset(self) -> ir.Expr:
        return self.storage.assembly.calendar_offset()

    def helper(self, name: str, *args: Value) -> Value:
        return self.routines.call_helper(self, name, args)

    def scratch(self, datatype: Type) -> Place:
        return Place(datatype, self.reserve(datatype))

    def cell(self, datatype: Scalar) -> ir.Load:
        """A new scalar in memory, which a routine that is compiled apart can reach where it could not reach a `Var`."""
        return ir.Load(datatype.data, self.reserve(datatype))

    def initial_value(self, member: Variable) -> Value:
        datatype = member.type
        if not member.initial or not any(member.initial):
            return Value(datatype, self.nothing(datatype))
        if isinstance(datatype, Scalar):
            return Value(datatype, ir.Const(datatype.data, datatype.data.unpack(member.initial)))
        return Value(datatype, ir.address(self.storage.constant(member.initial)))

    def run(self, lowered: Lowered, args: list[ir.Expr]) -> None:
        self.code.append(ir.Call(lowered.routine, args))
        self.size += lowered.size if lowered.routine.inline else 2
        self.steps += lowered.steps

    @contextmanager
    def nested(self) -> Iterator[list[ir.Statement]]:
        outer, self.code = self.code, []
        try:
            yield self.code
        finally:
            self.code = outer

    @contextmanager
    def only_if(self, condition: ir.Expr, is_rare: bool = False) -> Iterator[None]:
        if is_true(condition):
            yield
            return
        with self.nested() as inner:
            yield
        self.code.append(ir.If(condition, inner, is_rare=is_rare))

    @contextmanager
    def guarding(self) -> Iterator[Callable[[Value], ir.Expr]]:
        """What is assigned in here takes the quality of the conditions that are passed to the function given.

        So does what would have been assigned had they come out otherwise.
        """
        outer, outer_guarded, start = self._guard, self._guarded, len(self.code)
        cell: ir.Load | None = None

        def depend_on(condition: Value) -> ir.Expr:
            nonlocal cell
            if condition.quality is not GOOD:
                if cell is None:
                    self._guard = cell = self.cell(types.USINT)
                    self._guarded = {}
                self.code.append(ir.Store(cell, worst(cell, condition.quality)))
            return condition.expr

        yield depend_on
        if cell is not None:
            self.code.insert(start, ir.Store(cell, outer))
            worsened = [ir.Store(byte, worst(byte, cell)) for byte in self._guarded.values()]
            self.code.append(ir.If(ir.op("ne", cell, GOOD), worsened))
            self.size += len(worsened)
            outer_guarded.update(self._guarded if outer is not GOOD else {})
        self._guard, self._guarded = outer, outer_guarded

    def read(self, place: Place) -> Value:
        datatype, doubtful = place.type, place in self.doubts
        quality = worst(place.index_quality, place.quality if doubtful and place.quality else GOOD)
        expr = ir.Load(datatype.data, place.offset, place.base) if isinstance(datatype, Scalar) else place.address
        if place.character:
            expr = self._read_character(place, place.character)
        if place.bit is not None:
            datatype, expr = place.bits_as, _part(expr, place.bit, place.bits_as)
        if place.valid is not ir.TRUE:
            expr, quality = ir.select(place.valid, expr, self.nothing(datatype)), ir.select(place.valid, quality, BAD)
        return Value(datatype, expr, quality, doubtful and place.quality is None)

    def _read_character(self, place: Place, character: Character) -> ir.Expr:
        text, index = character
        assert isinstance(place.type, Scalar)
        number = text_routines.byte(place.address, index)
        if text.characters:
            number = self.cell(types.DINT)
            self.code.append(character_routines.read(place.address, text.length, text.characters, index, number.offset))
            self.size += 2
            self.steps += 1 + text.size // _BYTES_A_STEP
        return self.let(ir.convert(number, place.type.data))

    def _write_character(self, place: Place, character: Character, value: Value) -> None:
        text, index = character
        number = value.expr
        if place.bit is not None:
            number = _with_part(self._read_character(place, character), place.bit, value)
        if text.characters:
            self.code.append(character_routines.write(place.address, text.length, text.characters, index, number))
            self.steps += text.size // _BYTES_A_STEP
        else:
            self.code.append(ir.Store(text_routines.byte(place.address, index), ir.convert(number, types.USINT.data)))

    def write(self, place: Place, value: Value) -> None:
        """Nothing is written where an index is out of range."""
        value = converted(value, place.type if place.bit is None else place.bits_as)
        if place.valid is ir.TRUE:
            self._write(place, value)
        else:
            with self.only_if(place.valid):
                self._write(place, value)

    def _write(self, place: Place, value: Value) -> None:
        datatype, quality = place.type, worst(worst(value.quality, place.index_quality), self._guard)
        is_tracked = place.group != UNTRACKED
        self.size += 1
        self.steps += 1 + datatype.size // _BYTES_A_STEP
        if is_tracked and (quality is not GOOD or value.parts_have_quality):
            quality = self.let(quality)  # before the store changes what it depends on
            self.doubts.add(place)
        if place.character:
            self._write_character(place, place.character, value)
        elif isinstance(datatype, Scalar):
            target = ir.Load(datatype.data, place.offset, place.base)
            self.code.append(
                ir.Store(target, value.expr if place.bit is None else _with_part(target, place.bit, value))
            )
        elif isinstance(datatype, Text):
            self.code.append(text_routines.copy(place.address, datatype, value.expr, value.type))
        else:
            if types.differ_in_strings(datatype, value.type):
                self.code += text_routines.copy_each(place.address, datatype, value.expr, value.type)
            else:
                self.code.append(ir.Copy(place.address, value.expr, datatype.size))
            if is_tracked and quality is not GOOD:
                self.code.append(spread(datatype, place.address, quality))
        if (byte := place.quality) is not None and place in self.doubts:
            self.code.append(ir.Store(byte, quality if place.bit is None else worst(quality, byte)))
            if self._guard is not GOOD and (byte.base is None or byte.base is self.base):
                self._guarded[byte.offset, byte.base is None] = byte


def _part(word: ir.Expr, bit: int, part: Scalar) -> ir.Expr:
    if part is types.BOOL:
        return ir.convert(ir.op("and", word, ir.const(word.type, 1 << bit)), part.data)
    return ir.convert(ir.op("shr", word, ir.Const(DINT, bit)), part.data)


def _with_part(word: ir.Expr, bit: int, value: Value) -> ir.Expr:
    others = ir.op("and", word, ir.const(word.type, ~(value.expr.type.maximum << bit)))
    return ir.op("or", others, ir.op("shl", ir.convert(value.expr, word.type), ir.Const(DINT, bit)))
