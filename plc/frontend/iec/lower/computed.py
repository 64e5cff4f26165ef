"""Finds the memory that a program computes, so that the panel offers controls only for the rest.

`IF start THEN start := FALSE; running := TRUE; END_IF` computes `running`. It only resets `start`, which is therefore
still for an operator to set. An output counts as computed unless the program uses it as it would a setpoint.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.types import Array, OpenArray
from plc.library.values import number_of

_MOST_ELEMENTS = 1000  # past these, a computed index counts as writing the whole array
SET_BY_THE_CHART = ("sfcerror", "sfctrans", "sfccurrent")  # how the names of those flags start

_Spans = set[tuple[int, int]]  # where parts of a variable start and end within it


class Computed:
    """Make it before the statements are freed."""

    def __init__(self, program: TypedProgram, storage: Storage) -> None:
        self._program = program
        self._spans: dict[Variable, _Spans] = defaultdict(set)
        self._visited: set[Record] = set()
        self._read: set[Variable] = set()  # of those with a location
        self._visit(run.call for run in program.runs)
        spans = sorted(
            (place + start, place + end)
            for variable, place in self._places(storage)
            for start, end in self._spans.get(variable, ())
        )
        self._starts = [start for start, _ in spans]
        self._furthest = list(accumulate((end for _, end in spans), max))
        self._read_places = {storage.slots[each].offset for each in self._read if each in storage.slots}
        self._spans.clear()

    def has(self, variable: Variable, place: int, offset: int, size: int) -> bool:
        """Of these bytes of the variable at `place`."""
        is_output = (variable.location or "").startswith("%Q") or variable.section == "VAR_OUTPUT"
        return (is_output and place not in self._read_places) or self._touches(offset, size)

    def _touches(self, offset: int, size: int) -> bool:
        before = bisect_left(self._starts, offset + size)
        return before > 0 and self._furthest[before - 1] > offset

    def _places(self, storage: Storage) -> Iterator[tuple[Variable, int]]:
        """A variable of a POU has a place in each instance of a program, and those of other POUs need none."""
        yield from ((variable, slot.offset) for variable, slot in storage.slots.items())
        for instance in self._program.instances:
            assert isinstance(instance.type, Record)
            for member in instance.type.members.values():
                moved = self._program.relocated.get((instance, member), member)
                if moved.offset >= 0:
                    yield member, storage.slots[instance].offset + moved.offset
                elif moved is not member and moved in storage.slots:
                    yield member, storage.slots[moved].offset

    def _visit(self, nodes: Iterable[object]) -> None:
        waiting = list(nodes)
        while waiting:
            match node := waiting.pop():
                case tree.Path():
                    if node.root.location:
                        self._read.add(node.root)
                case tree.Constant() | None:
                    pass
                case tree.Assignment():
                    if not only_resets(node):
                        self._note(node.target)
                    waiting.append(node.value)
                case tree.Chain():
                    waiting += [node.first, *[link.operand for link in node.links]]
                case list() | tuple():
                    waiting += node
                case tree.Conversion() | tree.Unary():
                    waiting.append(node.operand)
                case tree.Delivery():
                    self._note(node.target)
                case tree.InstanceCall() | tree.UserCall():
                    waiting += self._call(node)
                case tree.StandardCall():
                    waiting += [*node.operands, node.out, node.enable_out]
                case tree.LibraryCall():
                    waiting += [*node.inputs.values(), *node.outputs.values(), node.enable_out]
                case _:
                    waiting += self._inside(node)

    def _inside(self, node: object) -> Iterator[object]:
        match node:
            case tree.If():
                yield from (node.branches, node.otherwise)
            case tree.Case():
                yield from (node.selector, node.otherwise, *(body for _, body in node.branches))
            case tree.For():
                self._note(node.counter)
                yield node.body
            case tree.While():
                yield from (node.condition, node.body)
            case tree.Repeat():
                yield from (node.until, node.body)
            case tree.Flow():
                yield from (block.statements for block in node.blocks)
            case tree.Chart():
                yield from self._chart(node)

    def _chart(self, chart: tree.Chart) -> Iterator[object]:
        yield from ((each.before, each.condition) for each in chart.transitions)
        for each in (association for step in chart.steps for association in step.associations):
            if isinstance(each.action, tree.Path) and each.qualifier.upper() != "R":
                self._note(each.action)
        for name, flag in chart.flags.items():
            if name.casefold().startswith(SET_BY_THE_CHART):
                self._note(flag)

    def _call(self, call: tree.InstanceCall | tree.UserCall) -> Iterator[object]:
        """The callee comes first, since what it does to a VAR_IN_OUT it does to the caller's variable."""
        record = call.record
        if record not in self._visited:
            self._visited.add(record)
            bodies = [self._program.bodies.get(record), *self._program.actions.get(record, {}).values()]
            self._visit(body.parts for body in bodies if body)
        if isinstance(call, tree.UserCall):
            yield call.enable_out
        for argument in call.arguments:
            member = argument.member
            if isinstance(argument, tree.Delivered):
                yield argument.delivery
                continue
            if isinstance(argument, tree.Passed):
                yield argument.value
            elif member.is_open and self._spans.get(member):
                self._note(argument.variable)
            else:
                self._note(argument.variable, None if record.block else set(self._spans.get(member, ())))
            if isinstance(call, tree.InstanceCall) and member.offset >= 0 and not member.by_reference:
                self._note(call.instance, {(member.offset, member.offset + member.type.size)})

    def _note(self, path: tree.Path, parts: _Spans | None = None) -> None:
        """`parts` are those of the path's value that are written, if not all."""
        root, starts, datatype = path.root, [0], path.root.type
        for step in path.steps:
            if isinstance(step, tree.Member):
                moved = self._program.relocated.get((root, step.variable), step.variable)
                root, starts = (moved, [0]) if moved.offset < 0 else (root, [start + moved.offset for start in starts])
                datatype = moved.type
            elif (places := _elements(step, datatype, len(starts))) is not None:
                assert isinstance(datatype, Array)
                starts, datatype = [start + place for start in starts for place in places], datatype.element
            else:
                parts = None
                break
        written = {(0, datatype.size)} if parts is None else parts
        self._spans[root].update((start + low, start + high) for start in starts for low, high in written)


def _elements(step: tree.Element | tree.Bit, datatype: object, copies: int) -> range | None:
    """Where the elements that the step may choose start. None stands for the whole array or value."""
    if not (isinstance(step, tree.Element) and isinstance(datatype, Array)) or datatype.is_flat:
        return None
    if not (size := datatype.element.size) or isinstance(datatype, OpenArray):
        return None
    if (number := number_of(step.index)) is not None:
        return range((int(number) - datatype.low) * size, (int(number) - datatype.low + 1) * size, size)
    return range(0, datatype.count * size, size) if datatype.count * copies <= _MOST_ELEMENTS else None


def only_resets(node: tree.Assignment) -> bool:
    """As in `x R= done`, `x := 0`, `x := ''` and `x := x AND NOT done`."""
    value = node.value
    if node.operator != ":=":
        return node.operator.upper() == "R="
    if value.known is not None:
        return not value.known.value
    if isinstance(value, tree.Chain) and all(link.operator.upper() in ("AND", "&") for link in value.links):
        return any(_is_same(node.target, each) for each in (value.first, *(link.operand for link in value.links)))
    return (isinstance(value, tree.TextConstant) and not value.data.strip(b"\0")) or _is_same(node.target, value)


def _is_same(path: tree.Path, other: tree.Expression) -> bool:
    if not isinstance(other, tree.Path) or other.root is not path.root or len(other.steps) != len(path.steps):
        return False
    pairs = zip(path.steps, other.steps, strict=True)
    return all(isinstance(a, tree.Member) and isinstance(b, tree.Member) and a.variable is b.variable for a, b in pairs)
