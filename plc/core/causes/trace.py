"""Runs one scan as the interpreter does, and keeps how each value came about."""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field

from plc import ir
from plc.core.causes.effort import Effort
from plc.core.causes.steps import Entry, Guard, Site, Skip, Step, Write, guards
from plc.ir.assembly import Build
from plc.ir.operations import COMPARISONS, evaluate
from plc.model.datatypes import BOOL, USINT, DataType, Kind, Value
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Header

MOST_STEPS = 600_000  # of one scan
_HELPERS = "the standard functions"
_Variables = dict[ir.Var, Step]
# Most operations give a BOOL or choose a value, and neither needs to be fitted to its type.
_QUICK: dict[str, Callable[..., Value]] = {
    **{name: getattr(operator, name) for name in COMPARISONS},
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "select": lambda condition, chosen, other: chosen if condition else other,
}


class TooLong(Exception):
    """The scan does more work than can be traced."""


class _Ended(Exception):
    pass


@dataclass(slots=True, eq=False)
class _Copied:
    """A `Copy`. It becomes a `Write` for each value that is read from it."""

    whole: Write
    data: bytes
    origin: int
    writers: Mapping[int, Write | _Copied]  # of the origin's bytes, at the time
    pieces: dict[tuple[int, int], Write] = field(default_factory=dict)


class Outline:
    """What is known of a program's statements without running them. All the traces of one program share it."""

    def __init__(self, build: Build) -> None:
        self.body, self.has_alarms = build.body, bool(build.program.interface.alarms)
        self.constants: dict[ir.Const, Step] = {}
        self._exits: dict[ir.Statement, frozenset[ir.Label]] = {}
        self._assigned: dict[ir.Statement, frozenset[ir.Var]] = {}

    def exits(self, statement: ir.Statement) -> frozenset[ir.Label]:
        """The scopes around it that it may leave."""
        if (found := self._exits.get(statement)) is None:
            found = frozenset([statement.label] if type(statement) is ir.Exit else ())
            found = found.union(*map(self.exits, inner_statements(statement)))
            found = self._exits[statement] = found - {statement.label} if type(statement) is ir.Scope else found
        return found

    def assigned(self, statement: ir.Statement) -> frozenset[ir.Var]:
        if (found := self._assigned.get(statement)) is None:
            found = frozenset([statement.target] if type(statement) is ir.Assign and statement.target.mutable else ())
            found = self._assigned[statement] = found.union(*map(self.assigned, inner_statements(statement)))
        return found


def inner_statements(statement: ir.Statement) -> Sequence[ir.Statement]:
    if type(statement) is ir.If:
        return (*statement.then, *statement.otherwise)
    return statement.body if type(statement) is ir.Scope or type(statement) is ir.Loop else ()


class Trace:
    """`before` is the memory of one controller, which starts at `base` in that of its system. A store to a `forced`
    byte is lost, so a read of it always gives an `Entry`."""

    def __init__(self, outline: Outline, before: bytes, base: int, forced: Container[int], effort: Effort) -> None:
        self._outline, self._before, self.base, self._forced = outline, before, base, forced
        self.memory = bytearray(before)
        self.entries: dict[tuple[int, str], Entry] = {}
        self.skips: list[Skip] = []
        self.effort, self.size, self._spent = effort, 0, 0
        self._writers: dict[int, Write | _Copied] = {}
        self._guard: Guard | None = None
        self._scope_guards: dict[ir.Label, Guard | None] = {}
        self._call: Site | None = None
        with suppress(_Ended):
            self._run(outline.body, {})

    def last(self, offset: int, datatype: DataType) -> Step:
        """What a read gives after the scan."""
        return self._read(offset - self.base, datatype, self._writers, self.memory, 0)

    def is_written(self, offset: int, size: int) -> bool:
        return any(at in self._writers for at in range(offset - self.base, offset - self.base + size))

    # Statements

    def _run(self, body: Sequence[ir.Statement], variables: _Variables) -> ir.Label | None:
        for position, statement in enumerate(body):
            self.size += 1
            if type(statement) is ir.Assign:
                value = self._value(statement.value, variables)
                if statement.target.mutable and self._guard:
                    value = Write("write", value.type, value.value, (value,), guard=self._guard)
                variables[statement.target] = value
            elif type(statement) is ir.Store:
                self._store(statement, variables)
            elif (leaving := self._structured(statement, variables)) is not None:
                if position + 1 < len(body):
                    since = list(guards(self._guard, self._scope_guards[leaving]))
                    taken = [each for each in since if each.is_taken] or since
                    self._skip(body[position + 1 :], variables, [each.condition for each in taken[:4]])
                return leaving
        return None

    def _structured(self, statement: ir.Statement, variables: _Variables) -> ir.Label | None:
        self.effort.spend(self.size - self._spent)
        self._spent = self.size
        if self.size > MOST_STEPS:
            raise TooLong
        outer, leaving = self._guard, None
        match statement:
            case ir.Call():
                self._enter(statement, variables)
            case ir.If():
                leaving = self._branch(statement, variables)
            case ir.Scope(label, body):
                self._scope_guards[label] = outer
                leaving = self._run(body, variables)
                leaving = None if leaving is label else leaving
            case ir.Loop(body):
                while leaving is None:
                    self.size += 1
                    leaving = self._run(body, variables)
            case ir.Exit(label):
                leaving = label
            case ir.Copy():
                self._copy(statement, variables)
            case ir.Fail():
                raise _Ended
        # What follows a jump that was not made still depends on the conditions of that jump.
        if leaving is None and self._guard is not outer and not self._outline.exits(statement):
            self._guard = outer
        return leaving

    def _enter(self, call: ir.Call, variables: _Variables) -> None:
        routine, outer, args = call.routine, self._call, [self._value(arg, variables) for arg in call.args]
        body = routine.body
        if routine.name == "alarm" and self._outline.has_alarms and type(body[0]) is ir.If:
            body = body[0].then  # the test for a quiet alarm only saves time, and would hide what decides
        self._call = Site(self._source(call), args, {})
        self._run(body, dict(zip(routine.parameters, args, strict=True)))
        self._call = outer

    def _branch(self, statement: ir.If, variables: _Variables) -> ir.Label | None:
        condition = self._value(statement.condition, variables)
        arm, other = (statement.then, statement.otherwise) if condition.value else (statement.otherwise, statement.then)
        if condition.name == "const":
            return self._run(arm, variables)
        self._skip(other, variables, (condition,))
        self._guard = guard = Guard(condition, bool(condition.value), self._guard)
        for variable in self._outline.assigned(statement) if other else ():
            if (old := variables.get(variable)) is not None:
                variables[variable] = Write("write", old.type, old.value, (old,), guard=guard)
        return self._run(arm, variables)

    def _skip(self, body: Sequence[ir.Statement], variables: _Variables, conditions: Sequence[Step]) -> None:
        if body and conditions:
            self.skips.append(Skip(self.size, body, variables, conditions, self._guard, self._call))

    def _source(self, statement: ir.Statement) -> Span | None:
        """A helper of the library is written in Structured Text too, but its lines mean nothing to a user."""
        source = statement.source
        if source is None or (self._call and source.start.file == _HELPERS):
            return self._call.source if self._call else None
        return source

    def _store(self, statement: ir.Store, variables: _Variables) -> None:
        target, expr, guard = statement.target, statement.value, self._guard
        if type(expr) is ir.Op and (branch := _as_branch(expr, target)):
            test, runs_if, expr = branch
            condition = self._value(test, variables)
            if bool(condition.value) is not runs_if:
                self._skip([ir.Store(target, expr)], variables, (condition,))
                return
            guard = Guard(condition, True, guard)
        value, (offset, address) = self._value(expr, variables), self._address(target, variables)
        if offset in self._forced:
            return
        datatype, args = target.type, (value,) if address is None else (value, address)
        data, source = datatype.pack(value.value), self._source(statement)
        write = Write("write", datatype, value.value, args, self.base + offset, None, guard, source, self._call)
        write.order = self.size
        if self._call:
            self._call.left[write.offset] = write
        self._put(offset, data, write)

    def _copy(self, statement: ir.Copy, variables: _Variables) -> None:
        target, origin = self._value(statement.target, variables), self._value(statement.origin, variables)
        span, chosen = range(origin.value, origin.value + statement.size), (target, origin)
        self.size += statement.size // 8
        if self.size > MOST_STEPS:
            raise TooLong
        if target.value == origin.value:
            return
        whole = Write("write", BOOL, None, [each for each in chosen if each.name != "const"], self.base + target.value)
        whole.guard, whole.source, whole.call, whole.order = self._guard, self._source(statement), self._call, self.size
        writers = {at: self._writers[at] for at in span if at in self._writers}
        data = bytes(self.memory[span.start : span.stop])
        self._put(target.value, data, _Copied(whole, data, origin.value, writers))

    def _put(self, offset: int, data: bytes, writer: Write | _Copied) -> None:
        writers, forced, memory = self._writers, self._forced, self.memory
        if type(old := writers.get(offset)) is Write:
            old.until = self.size
        for at, byte in enumerate(data, offset):
            if at not in forced:
                writers[at], memory[at] = writer, byte

    # Expressions

    def _address(self, place: ir.Load, variables: _Variables) -> tuple[int, Step | None]:
        if place.base is None:
            return place.offset, None
        base = self._value(place.base, variables)
        return place.offset + base.value, None if base.name == "const" else base

    def _value(self, expr: ir.Expr, variables: _Variables) -> Step:
        if type(expr) is ir.Var:
            return variables[expr]
        if type(expr) is ir.Const:
            if (constant := self._outline.constants.get(expr)) is None:
                constant = self._outline.constants[expr] = Step("const", expr.type, expr.value)
            return constant
        self.size += 1
        if type(expr) is ir.Load:
            offset, address = self._address(expr, variables)
            if offset < Header.SIZE:
                name = "clock" if offset in (Header.SCAN, Header.TIME) else "const"
                return Step(name, expr.type, expr.type.unpack(self.memory, offset))
            step = self._read(offset, expr.type, self._writers, self.memory, 0)
            return step if address is None else Step("index", step.type, step.value, (step, address))
        assert type(expr) is ir.Op
        args = [self._value(arg, variables) for arg in expr.args]
        if expr.name == "select" and args[0].name == "const":
            return args[1 if args[0].value else 2]
        values = [arg.value for arg in args]
        quick = _QUICK.get(expr.name) if expr.type is BOOL or expr.name == "select" else None
        value = quick(*values) if quick else evaluate(expr.name, expr.type, expr.args[0].type, values)
        for arg in args:
            if arg.name != "const":
                return Step(expr.name, expr.type, value, args)
        return Step("const", expr.type, value)

    def _read(
        self, offset: int, datatype: DataType, writers: Mapping[int, Write | _Copied], data: bytes | bytearray, at: int
    ) -> Step:
        """`data` holds the bytes from the offset `at` on."""
        writer, width = writers.get(offset), datatype.width
        if width > 1 and any(writers.get(each) is not writer for each in range(offset + 1, offset + width)):
            parts = dict.fromkeys(self._bytes(offset, width, writers, data, at))
            return Step("join", datatype, datatype.unpack(data, offset - at), list(parts))
        if writer is None:
            if (entry := self.entries.get((offset, datatype.name))) is None:
                entry = Entry("entry", datatype, datatype.unpack(self._before, offset), (), self.base + offset)
                self.entries[offset, datatype.name] = entry
            return entry
        if type(writer) is _Copied:
            writer = self._piece(writer, offset, datatype)
        assert type(writer) is Write
        if writer.type.name == datatype.name:
            return writer
        return Step("join", datatype, datatype.unpack(data, offset - at), (writer,))

    def _bytes(
        self, offset: int, width: int, writers: Mapping[int, Write | _Copied], data: bytes | bytearray, at: int
    ) -> Iterator[Step]:
        for each in range(offset, offset + width):
            writer = writers.get(each)
            yield writer if type(writer) is Write else self._read(each, USINT, writers, data, at)

    def _piece(self, copied: _Copied, offset: int, datatype: DataType) -> Write:
        if (piece := copied.pieces.get((offset, datatype.width))) is None:
            whole = copied.whole
            start = copied.origin + self.base + offset - whole.offset
            value = self._read(start, datatype, copied.writers, copied.data, copied.origin)
            piece = Write("write", datatype, value.value, (value, *whole.args), self.base + offset, None, whole.guard)
            piece.source, piece.call, piece.order = whole.source, whole.call, whole.order
            copied.pieces[offset, datatype.width] = piece
        return piece


def _as_branch(expr: ir.Op, target: ir.Load) -> tuple[ir.Expr, bool, ir.Expr] | None:
    """Undoes `ir.branch`, which stores a place's own value where the user's assignment does not run. Gives the
    condition, the value of it for which the assignment runs, and what is then assigned."""
    args = expr.args
    if expr.name == "select" and (args[1] is target or args[2] is target):
        return (args[0], True, args[1]) if args[2] is target else (args[0], False, args[2])
    if expr.name in ("and", "or") and args[1] is target and target.type.kind is Kind.BOOL:
        return (args[0], True, ir.TRUE) if expr.name == "or" else (args[0], False, ir.FALSE)
    return None
