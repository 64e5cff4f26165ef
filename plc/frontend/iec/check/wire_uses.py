"""Finds what writes each wire of a drawing, and what reads it."""

from __future__ import annotations

import builtins
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace

from plc.frontend.iec.check.arguments import by_pin
from plc.frontend.iec.check.expressions import ExpressionChecker
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record, Variable
from plc.library import types
from plc.library.blocks import BlockType, StandardFunction
from plc.library.blocks.selection import MOVE
from plc.library.blocks.standard_function import OperatorFunction
from plc.library.types import Type
from plc.model.datatypes import DataType
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Skip


@dataclass(eq=False)
class Wire:
    """`variable` stands for it in expressions, and has the type that is known so far."""

    variable: Variable
    writer: Type | Use | LibraryOutput | None = None  # a type where a declaration gives it
    readers: list[Type | Use | None] = field(default_factory=list)  # None takes any type as it is
    read_at: list[int] = field(default_factory=list)  # the offset of each reader's statement
    feeds: list[Wire] = field(default_factory=list)  # those whose types follow from its own
    shared_as: Type | None = None  # that of the VAR_IN_OUT which it is a copy for


@dataclass(eq=False)
class Use:
    """A call of a standard function. A negation or a copy counts as MOVE."""

    function: builtins.type[StandardFunction]
    operands: list[ast.Expression | None]  # one for each pin
    result: Wire | None

    @property
    def operator(self) -> str:
        return self.function.operator if issubclass(self.function, OperatorFunction) else ""


@dataclass(eq=False)
class LibraryOutput:
    call: ast.Call  # without its outputs
    name: str | None  # None is the result
    generic: list[ast.Expression]  # the inputs whose pins take several types


class WireUses:
    """Mistakes are passed over. They are reported when the body is checked."""

    def __init__(self, checker: ExpressionChecker, names: Sequence[str], body: Sequence[ast.Statement]) -> None:
        self._checker, self._scope = checker, checker.scope
        self.wires = {name.casefold(): Wire(Variable(name, types.ANY_INT, "VAR")) for name in names}
        self._scope.names |= {name: (wire.variable, True) for name, wire in self.wires.items()}
        self._at = 0  # of the current statement
        self._statements(body)
        self.looped = _on_loops(self.wires.values())

    def wire(self, node: ast.Expression | None) -> Wire | None:
        """The wire that an expression is, but for a negation."""
        while isinstance(node, ast.Unary):
            node = node.operand
        return self.wires.get(node.name.casefold()) if isinstance(node, ast.Variable) and not node.steps else None

    def _statements(self, body: Sequence[ast.Statement]) -> None:
        for node in body:
            self._at = node.at
            with suppress(Skip):
                if isinstance(node, ast.Assign):
                    self._assignment(node)
                elif isinstance(node, ast.Call):
                    self._call(node, None)
                elif isinstance(node, ast.If):
                    for condition, inner in node.branches:
                        self._read(condition, types.BOOL)
                        self._statements(inner)

    def _assignment(self, node: ast.Assign) -> None:
        result = self.wire(node.target)
        if isinstance(node.value, ast.Call):
            self._call(node.value, result)
        elif result is not None:
            self._use(Use(MOVE, [node.value], result))
        elif self._wires_in(node.value):
            self._read(node.value, self._checker.paths.path(node.target).type)

    def _wires_in(self, node: ast.Expression | None) -> list[Wire]:
        """Several wires into one pin are ORed, and a contact ANDs them with its variable."""
        while isinstance(node, ast.Unary):
            node = node.operand
        if isinstance(node, ast.Chain):
            return [wire for each in (node.first, *(link[2] for link in node.rest)) for wire in self._wires_in(each)]
        return [wire] if (wire := self.wire(node)) else []

    def _read(self, node: ast.Expression | None, reader: Type | Use | None, *results: Wire) -> None:
        for wire in self._wires_in(node):
            wire.readers.append(reader)
            wire.read_at.append(self._at)
            wire.feeds += results

    def _call(self, node: ast.Call, result: Wire | None) -> None:
        callee = self._checker.calls.callee(node)
        if isinstance(callee, tree.Path | Record):
            record = callee if isinstance(callee, Record) else callee.type
            assert isinstance(record, Record)
            self._declared_call(node, record, result)
            return
        outputs = {each.name: wire for each in node.arguments if each.is_output and (wire := self.wire(each.value))}
        inputs = []
        for argument in node.arguments:
            if (argument.name or "").upper() == "EN":
                self._read(argument.value, types.BOOL)
            elif not argument.is_output:
                inputs.append(argument)
        call = replace(node, arguments=inputs)
        if isinstance(callee, BlockType):
            written = outputs | ({None: result} if result else {})
            generic = []
            for name, argument in by_pin(self._scope, call, [pin.name for pin in callee.inputs]).items():
                if (pin := callee.input_pin(name)) and isinstance(pin.type, DataType):
                    self._read(argument.value, types.ELEMENTARY[pin.type.name], *written.values())
                else:  # a bare number takes the type of the result, as it does on its way through MOVE
                    generic.append(argument.value)
                    self._read(argument.value, Use(MOVE, [argument.value], result), *written.values())
            for output, wire in written.items():
                wire.writer = LibraryOutput(call, output and output.lower(), generic)
        else:
            pins = callee.pin_names([argument.name for argument in inputs])
            given = by_pin(self._scope, call, pins)
            self._use(Use(callee, [given[pin].value if pin in given else None for pin in pins], result))

    def _declared_call(self, node: ast.Call, record: Record, result: Wire | None) -> None:
        if result is not None:
            result.writer = next((each.type for each in record.stored if each.section == "RESULT"), None)
        for argument in node.arguments:
            if argument.name and self._wires_in(argument.value):
                with suppress(Skip):
                    pin, wire = self._scope.pin(record, argument.name, argument.at), self.wire(argument.value)
                    if wire and argument.is_output:
                        wire.writer = pin.type
                    else:
                        self._read(argument.value, pin.type)
                    if wire and pin.section == "VAR_IN_OUT":
                        wire.shared_as = pin.type

    def _use(self, use: Use) -> None:
        if use.result is not None:
            use.result.writer = use
        for position, operand in enumerate(use.operands):
            pin = use.function.input_class(position)
            fixed = types.ELEMENTARY[pin.name] if isinstance(pin, DataType) else None
            reader = use if use.function.shares_type(position) else fixed
            self._read(operand, reader, *filter(None, [use.result]))


def _on_loops(wires: Collection[Wire]) -> set[Wire]:
    """Those whose type follows from itself, through a feedback wire, and those that lead from one loop to another."""
    after_loops = _after_loops({wire: wire.feeds for wire in wires})
    backward: dict[Wire, list[Wire]] = {wire: [] for wire in after_loops}
    for wire in after_loops:
        for later in wire.feeds:
            backward[later].append(wire)
    return _after_loops(backward)


def _after_loops(following: Mapping[Wire, list[Wire]]) -> set[Wire]:
    """What is left when wires that nothing leads to are taken away, one after another."""
    leading_in = Counter(later for each in following.values() for later in each)
    free = [wire for wire in following if not leading_in[wire]]
    while free:
        for later in following[free.pop()]:
            leading_in[later] -= 1
            if not leading_in[later]:
                free.append(later)
    return set(+leading_in)
