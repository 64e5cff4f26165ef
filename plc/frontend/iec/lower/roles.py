"""Finds which memory of a program is an input, is never written, or is only reset, which a proof can leave free."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from plc.frontend.iec.lower.computed import SET_BY_THE_CHART, only_resets
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.symbols import branches
from plc.library.types import Array, OpenArray, Type, innermost
from plc.library.values import number_of
from plc.model.program import Role


class _Index(NamedTuple):
    number: int | None  # None may be any
    low: int | None  # None in an ARRAY[*], which counts as the array that it is given does


_Part = tuple[Variable | _Index, ...]  # the way from a variable to a part of it
_Write = tuple[_Part, Role]
_INERT = frozenset({tree.Constant, tree.Member, type(None), bool, int, str})  # nothing inside these is written


class _Spans:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._furthest = list(accumulate((end for _, end in ordered), max))

    def touch(self, offset: int, size: int) -> bool:
        before = bisect_left(self._starts, offset + size)
        return before > 0 and self._furthest[before - 1] > offset


class Roles:
    """It goes by places in memory, so all names of a variable agree. Make it before the statements are freed."""

    def __init__(self, program: TypedProgram, storage: Storage) -> None:
        writes = _Writes(program)
        spans: dict[Role, list[tuple[int, int]]] = {Role.INPUT: [], Role.COMPUTED: [], Role.ONLY_RESET: []}
        for variable, slot in storage.slots.items():
            if (variable.location or "").upper().startswith("%I"):
                spans[Role.INPUT].append((slot.offset, slot.offset + variable.type.size))
            for part, role in writes.of(variable):
                spans[role] += _bytes_of(part, variable.type, slot.offset)
        wired = {(run.call.instance.root, each.member) for run in program.runs for each in run.call.arguments}
        for instance in program.instances:
            for member, place in _members(program, storage, instance):
                if member.section in ("VAR_INPUT", "VAR_IN_OUT"):
                    spans[Role.INPUT].append((place, place + member.type.size))
                if (instance, member) in wired:  # by the configuration
                    spans[Role.COMPUTED].append((place, place + member.type.size))
                for part, role in writes.of(member) if instance in writes.called else ():
                    spans[role] += _bytes_of(part, member.type, place)
        self._spans = {role: _Spans(each) for role, each in spans.items()}

    def of(self, offset: int, size: int) -> Role:
        for role, spans in self._spans.items():
            if spans.touch(offset, size):
                return role
        return Role.NEVER_WRITTEN

    def is_assigned(self, offset: int, size: int) -> bool:
        """A program may write an input too."""
        return self._spans[Role.COMPUTED].touch(offset, size) or self._spans[Role.ONLY_RESET].touch(offset, size)


def _members(program: TypedProgram, storage: Storage, instance: Variable) -> Iterator[tuple[Variable, int]]:
    assert isinstance(instance.type, Record)
    for member in instance.type.members.values():
        moved = program.relocated.get((instance, member), member)
        if moved.offset >= 0 and not moved.by_reference:
            yield member, storage.slots[instance].offset + moved.offset
        elif moved is not member and moved in storage.slots:
            yield member, storage.slots[moved].offset


def _bytes_of(part: _Part, datatype: Type, offset: int) -> list[tuple[int, int]]:
    """An array of scalars is one tag, so a write to an element counts for all of it."""
    starts = [offset]
    for step in part:
        if isinstance(step, Variable):
            starts, datatype = [start + step.offset for start in starts], step.type
        elif isinstance(datatype, Array) and not datatype.is_flat:
            positions: Iterable[int] = range(datatype.count)
            if step.number is not None:
                position = step.number - (datatype.low if step.low is None else step.low)
                positions = [position] if 0 <= position < datatype.count else []
            datatype = datatype.element
            starts = [start + position * datatype.size for start in starts for position in positions]
        else:
            break
    return [(start, start + datatype.size) for start in starts]


class _Writes:
    """What the statements that can run write, by the variable that each names."""

    def __init__(self, program: TypedProgram) -> None:
        self._program = program
        self._direct: dict[Variable, set[_Write]] = defaultdict(set)
        self._lent: dict[Variable, set[tuple[_Part, Variable]]] = defaultdict(set)  # to these VAR_IN_OUTs
        self._all: dict[Variable, set[_Write]] = {}
        self._entered: set[Record | tree.Action] = set()
        self.called: set[Variable] = set()  # the instances
        waiting: list[object] = [(run.call, run.trigger) for run in program.runs]
        while waiting:  # every compile comes here, so the usual kinds of node are spared the `match`
            node = waiting.pop()
            if type(node) in _INERT:
                continue
            if type(node) is tree.Path:
                waiting += node.steps
            elif type(node) is list or type(node) is tuple:
                waiting += node
            elif type(node) is tree.Chain:
                waiting += [node.first, *[link.operand for link in node.links]]
            elif type(node) is tree.Assignment:
                self._note(node.target, Role.ONLY_RESET if only_resets(node) else Role.COMPUTED)
                waiting += (node.target, node.value)
            elif type(node) is tree.Passed:
                waiting.append(node.value)
            else:
                waiting += self._visit(node)
        for line in program.access_paths:
            if _lies_in_a_block(line.path):
                self._note(line.path)

    def of(self, variable: Variable) -> set[_Write]:
        if variable not in self._lent:
            return self._direct.get(variable, set())
        if variable not in self._all:
            found = self._all[variable] = set(self._direct.get(variable, ()))
            for start, member in self._lent[variable]:
                found |= {((*start, *part), role) for part, role in self.of(member)}
        return self._all[variable]

    def _visit(self, node: object) -> Iterable[object]:
        """Gives what lies inside it."""
        match node:
            case list() | tuple():
                return node
            case dict():
                return node.values()
            case tree.Delivery():
                self._note(node.target)
            case tree.For():
                self._note(node.counter)
            case tree.Association(action=tree.Path() as variable):
                self._note(variable, Role.ONLY_RESET if node.qualifier.upper() == "R" else Role.COMPUTED)
            case tree.Chart():
                for name, flag in node.flags.items():
                    if name.casefold().startswith(SET_BY_THE_CHART):
                        self._note(flag)
            case tree.InstanceCall():
                self.called.add(node.instance.root)
                return [node.instance, node.arguments, self._enter(node, node.action)]
            case tree.UserCall():
                return [node.enable, node.enable_out, node.arguments, self._enter(node, None)]
        kind: type = type(node)
        return [getattr(node, name) for name in branches(kind)]

    def _enter(self, call: tree.InstanceCall | tree.UserCall, action: tree.Action | None) -> object:
        """Gives the statements that it runs, the first time."""
        for argument in call.arguments:
            if isinstance(argument, tree.Shared) and call.record.block:
                self._note(argument.variable)
            elif isinstance(argument, tree.Shared):
                root, part = self._part(argument.variable)
                self._lent[root].add((part, argument.member))
        if (action or call.record) in self._entered:
            return None
        self._entered.add(action or call.record)
        body = action or self._program.bodies.get(call.record)
        return body and body.parts

    def _note(self, path: tree.Path, role: Role = Role.COMPUTED) -> None:
        root, part = self._part(path)
        self._direct[root].add((part, role))

    def _part(self, path: tree.Path) -> tuple[Variable, _Part]:
        root, part = path.root, list[Variable | _Index]()
        for step in path.steps:
            if isinstance(step, tree.Member):
                moved = self._program.relocated.get((root, step.variable), step.variable)
                root, part = (moved, []) if moved.offset < 0 or moved.by_reference else (root, [*part, moved])
            elif isinstance(step, tree.Element):
                number, low = number_of(step.index), None if isinstance(step.array, OpenArray) else step.array.low
                part.append(_Index(None if number is None else int(number), low))
        return root, tuple(part)


def _lies_in_a_block(path: tree.Path) -> bool:
    members = [path.root, *(step.variable for step in path.steps if isinstance(step, tree.Member))]
    holders = (_innermost_record(each.type) for each in members[:-1] if each.section != "PROGRAM")
    return members[-1].offset >= 0 and any(each and each.kind == "FUNCTION_BLOCK" for each in holders)


def _innermost_record(datatype: Type) -> Record | None:
    inner = innermost(datatype)
    return inner if isinstance(inner, Record) else None
