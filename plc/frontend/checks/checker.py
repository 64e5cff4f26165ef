"""Gives types to a check. All but its names are left to the checker of Structured Text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from plc import ir
from plc.frontend.checks.names import Constant, Names
from plc.frontend.checks.nodes import Choice, HasQuality
from plc.frontend.iec import codes
from plc.frontend.iec.check.built_in_names import built_in_value
from plc.frontend.iec.check.expressions import ExpressionChecker
from plc.frontend.iec.check.labels import label_of
from plc.frontend.iec.check.scope import Scope
from plc.frontend.iec.check.worked_out import worked_out
from plc.frontend.iec.lower.places import QualityGroup
from plc.frontend.iec.lower.routines import ProgramRoutines
from plc.frontend.iec.lower.storage import Slot
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.library import types
from plc.library.blocks import find_block, find_function, function_names
from plc.library.types import Array, Scalar, Text, Type
from plc.library.values import number_of
from plc.model.datatypes import DataType, Kind, Quality
from plc.model.diagnostics import did_you_mean
from plc.model.program import Signal, Tag
from plc.model.report import Mistake

MOST_CHOICES = 10_000
_MOST_STEPS = 200

_COMPARISONS = frozenset({"=", "<>", "<", "<=", ">", ">="})


class _Step(NamedTuple):
    node: ast.Step
    piece: str | int | None  # None for a computed index, and for a part such as %B1
    subscript: tree.Expression | None = None


class CheckChecker(ExpressionChecker):
    def __init__(self, scope: Scope, names: Names, routines: ProgramRoutines) -> None:
        super().__init__(scope)
        self._names, self._routines = names, routines
        self._choices = 0
        self._bare_nots: dict[ast.Expression, int] = {}  # the place of the NOT in `NOT a > b`, by its `a`
        self.signals: dict[str, Signal] = {}  # those that it reads, by the text that names each
        self.members: set[str] = set()
        self.reads: list[Signal] = []  # also those among which a computed index chooses
        self.quality_reads: list[Signal] = []  # those of them whose quality counts

    def expression(self, node: ast.Expression, wanted: Type | None = None) -> tree.Expression:
        typed = self._expression(node, wanted)
        # `NOT n > 5` inverts the bits of `n`, so another check would be proved than the one that was meant.
        if node in self._bare_nots and typed.type is not types.BOOL:
            message = "NOT takes only the value that follows it here, and not the comparison"
            hint = "Write NOT (a > b) to deny a comparison, or (NOT a) > b to invert the bits."
            raise self.scope.mistake(codes.MISMATCH, message, self._bare_nots[node], hint)
        return typed

    def _expression(self, node: ast.Expression, wanted: Type | None) -> tree.Expression:
        match node:
            case ast.EnumLiteral():
                return self._enumerated(node, node.name, node.type_name) or self._no_such_value(node)
            case ast.Call():
                return self._quality_test(node) or super().expression(self._pure(node), wanted)
            case ast.Literal(type_name=str(name)) if wanted is types.TIME and _is_date(name):
                node = replace(node, type_name="TIME")  # only a tag tells that its TIME is a date
            case ast.Chain(first=ast.Unary(operator="NOT") as negation) if node.rest[0][0] in _COMPARISONS:
                written = self.scope.site.unit.text[negation.at : node.rest[0][1]]
                if written.count(")") <= written.count("(") and not isinstance(negation.operand, ast.Literal):
                    self._bare_nots[negation.operand] = negation.at
        return super().expression(node, wanted)

    # Calls

    def _quality_test(self, node: ast.Call) -> HasQuality | None:
        name = node.callee.name.upper()
        if node.callee.steps or name not in Quality.__members__:
            return None
        if len(node.arguments) != 1 or node.arguments[0].name:
            raise self.scope.mistake(codes.BAD_CALL, f"{name} takes one value", node.at, f"Write {name}(level).")
        earlier, operand = len(self.reads), self.expression(node.arguments[0].value)
        self.quality_reads += self.reads[earlier:]
        return HasQuality(node, types.BOOL, None, operand, Quality[name])

    def _pure(self, node: ast.Call) -> ast.Call:
        name, dialect, mistake = node.callee.name, self.scope.catalog.dialect, self.scope.mistake
        if output := next((each for each in node.arguments if each.is_output), None):
            raise mistake(codes.BAD_CALL, "a check cannot write to a signal", output.at, "Remove this output.")
        if node.callee.steps or not find_function(name.upper(), dialect):
            block, text = find_block(name, dialect), self._text(node.callee)
            if block and not node.callee.steps and name.upper().startswith("SPLIT_"):
                raise mistake(codes.BAD_CALL, f"a check cannot call {text}, which writes to signals", node.at)
            if (block and not block.is_function) or self._find(node.callee, self._steps(node.callee)):
                hint = "Give it a block or a variable in the program, and name its output here."
                raise mistake(codes.BAD_CALL, f"a check only reads, so it cannot call '{text}'", node.at, hint)
            if node.callee.steps or not block:
                hint = did_you_mean(name, [*Quality.__members__, *function_names()], "It can call the standard ones.")
                raise mistake(codes.UNKNOWN_NAME, f"a check has no function '{text}'", node.at, hint)
        return node

    # Names

    def _name(self, node: ast.Variable, wanted: Type | None) -> tree.Expression:
        steps = self._steps(node)
        found = self._find(node, steps)
        label = label_of(node, wanted, node.name) if wanted and not steps else None
        # `phase = players_turn` means the label, even if a BOOL has that name too.
        if label and not (found and isinstance(found.type, Scalar) and found.type.is_integer):
            self.signals.pop(self._text(node), None)
            return label
        if value := found or self._label(node, steps) or built_in_value(node, self.scope.catalog.dialect):
            return value
        raise self._unknown(node, steps)

    def _steps(self, node: ast.Variable) -> list[_Step]:
        steps = [step for each in node.steps for step in self._split(each)]
        if len(steps) > _MOST_STEPS:
            raise self.scope.mistake(codes.TOO_LARGE, f"this name has more than {_MOST_STEPS} parts", node.at)
        return steps

    def _split(self, step: ast.Step) -> Iterator[_Step]:
        if isinstance(step, ast.Member):
            yield _Step(step, step.name.casefold())
        elif isinstance(step, ast.Bit):
            yield _Step(step, None if self._text(step).startswith("%") else step.number)
        else:
            for written in step.indices:
                index = self.expression(written)
                if not (isinstance(index.type, Scalar) and index.type.is_integer):
                    message = f"an index is a whole number, not {index.type.name}"
                    raise self.scope.mistake(codes.MISMATCH, message, written.at, "Convert it with TO_INT.")
                number = number_of(index)
                yield _Step(_subscript(written, index), None if number is None else int(number), index)

    def _find(self, node: ast.Variable, steps: Sequence[_Step]) -> tree.Expression | None:
        pieces, names = _pieces(node, steps), self._names
        finders: list[Callable[[list[str | int]], Signal | None]] = [names.signal, names.main_output]
        for find in finders:
            for length in range(len(pieces), 0, -1):
                if (signal := find(pieces[:length])) and _can_take(signal.type, rest := steps[length - 1 :]):
                    return self._read(node, signal, rest)
        for length in range(len(pieces), 0, -1):
            if (constant := names.constant(pieces[:length])) and _can_take(constant[0], rest := steps[length - 1 :]):
                return self._constant(node, constant, rest)
        return self._choice(node, steps, pieces)

    def _choice(self, node: ast.Variable, steps: Sequence[_Step], pieces: list[str | int]) -> Choice | None:
        at = len(pieces) - 1
        if at == len(steps) or (index := steps[at].subscript) is None:
            return None
        options: dict[int, tree.Expression] = {}

        def add(number: int) -> bool:
            self._choices += 1
            if self._choices > MOST_CHOICES:
                message = f"the computed indices choose among more than the limit of {MOST_CHOICES:,} signals"
                hint = "Copy the value to a variable, and check that."
                raise self.scope.mistake(codes.TOO_LARGE, message, node.at, hint)
            if option := self._find(node, [*steps[:at], _Step(steps[at].node, number), *steps[at + 1 :]]):
                options[number] = option
            return option is not None

        # Nearly every array has 0 or 1, and a search through all the names is slow.
        if not (add(1) or add(0) or any(map(add, self._names.positions(pieces)[:1]))):
            return None
        [(known, first)] = options.items()
        for direction in (1, -1):
            number = known + direction
            while add(number):
                number += direction
        self.signals.pop(self._text(node), None)
        return Choice(node, first.type, None, index, options) if isinstance(first.type, Scalar | Text) else None

    def _read(self, node: ast.Variable, signal: Signal, rest: Sequence[_Step]) -> tree.Path:
        datatype = self._type_of(signal)
        number = rest[0].piece if rest and signal.type.count else None
        if isinstance(number, int) and 0 <= number - signal.first_index < signal.type.length:
            shown, is_whole = signal.element(number - signal.first_index), len(rest) == 1
        else:
            shown, is_whole = signal, not rest
        self.signals[self._text(node) if is_whole else shown.name] = shown
        self.reads.append(shown)
        self.members.add(self._names.member_of(signal))
        # A system's spare qualities lie before their values. They are for clients, and in memory they are all good.
        quality = signal.quality_offset if (signal.quality_offset or 0) > signal.offset else None
        slot = Slot(signal.offset, -1 if quality is None or signal.type.count else quality)
        if quality is not None:
            self._routines.fixed_doubts.add(QualityGroup(slot))
            if isinstance(datatype, Array):
                datatype.quality_offset = quality - signal.offset
        variable = Variable(signal.name, datatype, "VAR_GLOBAL")
        self._routines.storage.slots[variable] = slot
        return self._path(node, variable, rest)

    def _constant(self, node: ast.Variable, constant: Constant, rest: Sequence[_Step]) -> tree.Path:
        data, value = constant
        datatype = Array(0, data.count, _element_type(data)) if data.count else _element_type(data)
        return self._path(node, Variable(node.name, datatype, "VAR_GLOBAL", data.pack(value), constant=True), rest)

    def _path(self, node: ast.Variable, variable: Variable, rest: Sequence[_Step]) -> tree.Path:
        steps = [each.node for each in rest]
        if isinstance(variable.type, Array) and steps and isinstance(first := steps[0], ast.Bit):  # `levels.3`
            steps[0] = ast.Subscript(first.at, [ast.Literal(first.at, first.number, None)], end=first.end)
        self.scope.names["$"] = variable, False
        return self.paths.path(ast.Variable(node.at, "$", tuple(steps), end=node.end))

    def _type_of(self, signal: Signal) -> Type:
        program, element = self._names.program, _element_type(signal.type)
        if element is types.TIME and isinstance(tag := program.tag_behind(signal), Tag):
            element = types.ELEMENTARY[tag.calendar.value if tag.calendar else "TOD" if tag.is_time_of_day else "TIME"]
        elif isinstance(element, Scalar) and element.is_integer and (labels := program.labels_of(signal)):
            numbers = {label.casefold().replace(" ", "_"): number for number, label in labels}
            element = Scalar(element.name, element.data, numbers)
        return Array(signal.first_index, signal.type.count, element) if signal.type.count else element

    # Enumerations

    def _label(self, node: ast.Variable, steps: Sequence[_Step]) -> tree.Constant | None:
        if len(steps) == 1 and isinstance(label := steps[0].piece, str):
            return self._enumerated(node, label, node.name)
        return None if steps else self._enumerated(node, node.name)

    def _enumerated(self, node: ast.Node, label: str, enumeration: str = "") -> tree.Constant | None:
        found = self._names.enumerated(label.casefold(), enumeration.casefold())
        if len({number for _, number in found}) > 1:
            message = f"'{self._text(node)}' has different numbers in different enumerations"
            raise self.scope.mistake(codes.DUPLICATE, message, node.at, f"Write it second, as in 'state = {label}'.")
        return tree.Constant(node, _element_type(found[0][0]), ir.Const(*found[0])) if found else None

    def _no_such_value(self, node: ast.EnumLiteral) -> tree.Constant:
        known = (name for each in self._names.program.vocabularies.values() for name in each.constants if "#" in name)
        hint = did_you_mean(self._text(node), known, "See the declaration of its enumeration.")
        raise self.scope.mistake(codes.UNKNOWN_NAME, f"there is no value '{self._text(node)}'", node.at, hint)

    def _unknown(self, node: ast.Variable, steps: Sequence[_Step]) -> Mistake:
        text = self._text(node)
        if node.name.startswith("%"):
            return self.scope.mistake(codes.UNKNOWN_NAME, f"the program has nothing at {text}", node.at)
        pieces = [node.name.casefold(), *(0 if each.piece is None else each.piece for each in steps)]
        hint = self._names.suggestion(pieces)
        return self.scope.mistake(codes.UNKNOWN_NAME, f"there is no signal '{text}'", node.at, hint)

    def _text(self, node: ast.Node) -> str:
        return self.scope.site.unit.text[node.at : node.end]


def _subscript(written: ast.Expression, index: tree.Expression) -> ast.Subscript:
    return ast.Subscript(written.at, [worked_out(written, lambda _: index)], end=written.end)


def _pieces(node: ast.Variable, steps: Sequence[_Step]) -> list[str | int]:
    """As far as they are known before the program runs."""
    pieces: list[str | int] = [node.name.casefold()]
    for step in steps:
        if step.piece is None:
            break
        pieces.append(step.piece)
    return pieces


def _can_take(datatype: DataType, steps: Sequence[_Step]) -> bool:
    """Whether they lead to an element, a character or a bit of such a value."""
    if any(isinstance(each.node, ast.Member) for each in steps):
        return False
    if not steps or datatype.count:
        return True
    return datatype.is_integer if isinstance(steps[0].node, ast.Bit) else datatype.kind is Kind.STRING


def _element_type(data: DataType) -> Scalar | Text:
    if data.kind is Kind.STRING:
        return types.text(data.declared_length, is_wide=bool(data.characters))
    return types.ELEMENTARY[data.name]


def _is_date(type_name: str) -> bool:
    return types.ELEMENTARY.get(type_name) in (types.DATE, types.TOD, types.DT)
