"""Follows a compiled program's wires backwards, through macros, POUs and the members of a system.

All names here are whole paths, case-folded. A pin has one, such as `north.loop.sp`, even where it has no signal.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from plc.model.program import Box, Diagram, Program, Signal, Tag, UnknownSignal
from plc.model.program.formulas import HELD, LIST, OTHER, OVERWRITTEN, Constant, Formula, Gate, Name, negated
from plc.model.program.members import members_of

OPEN = Gate("open", {})  # an input of a macro that is not connected
_ELEMENT = re.compile(r"(.+)\[([0-9]+)\]")
_DOTTED_INDEX = re.compile(r"\.([0-9]+)$")
SOLE_OUTPUTS = ("out", "q1", "q")  # for which a block's own name stands
_LONGEST_CHAIN = 200

Place = tuple[int, int]


class Step(NamedTuple):
    name: str
    is_inverted: bool  # against where the walk began
    identity: str  # the same for all the names of one place


class Trail(NamedTuple):
    """The names that one value goes by on its way back, and what makes that value."""

    steps: list[Step]
    end: Constant | Gate | None  # None if the program never assigns the last name
    is_inverted: bool


class Wiring:
    """It looks into an instance only when it is asked for a name within it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._by_name: dict[str, Formula] = {}
        self._by_place: dict[Place, Formula] = {}  # an IEC variable can have several names
        self._structures: dict[str, Name] = {}  # those that are passed as a whole
        self._docs: dict[str, str] = {}
        self._unopened: dict[str, Diagram] = {}
        self._followers: dict[str, dict[str, list[tuple[Tag, bool]]]] = {}
        self._trails: dict[str, Trail] = {}
        self._is_system = bool(members_of(program.interface))
        if top := program.diagrams.get(""):
            self._open("", top)

    @cached_property
    def equipment(self) -> list[tuple[str, str]]:
        """The library's blocks that have a faceplate: each one's path as it is spelt, and the faceplate's type."""
        blocks = self.program.instances.items()
        return [(path, block.name.lower()) for path, block in blocks if block.name in ("PID", "MOTOR", "VALVE")]

    def signal(self, name: str) -> Signal | None:
        """A tag, if one lies in that place."""
        found = self.program.signals.get(name)
        if found is None and (element := _ELEMENT.fullmatch(name)) and element[1] in self.program.signals:
            with suppress(UnknownSignal):
                found = self.program.signal(name)
                array = self.signal(element[1])
                return array and array.element(int(element[2]) - found.first_index)
        return found if found is None or isinstance(found, Tag) else self._tags_by_place.get(_place(found), found)

    def knows(self, name: str) -> bool:
        return self.signal(name) is not None or self.formula(name) is not None

    def is_command(self, name: str) -> bool:
        return name in self.program.interface.commands

    def doc(self, name: str) -> str:
        """Of a tag, or of the block whose output this is."""
        signal, (owner, _, pin) = self.signal(name), name.rpartition(".")
        self._reach(name)
        own = signal.doc if isinstance(signal, Tag) else ""
        return own or self._docs.get(name) or (self._docs.get(owner, "") if pin in SOLE_OUTPUTS else "")

    def block_doc(self, path: str) -> str:
        self._reach(path)
        return self._docs.get(path, "")

    def formula(self, name: str) -> Formula | None:
        self._reach(name)
        signal = self.signal(name)
        if (found := self._by_name.get(name) if not signal else self._formula_of(name, signal)) is not None:
            return found
        element = _ELEMENT.fullmatch(name)
        if element and (whole := self._structures.get(element[1]) or self.formula(element[1])) is not None:
            return whole if isinstance(whole, Gate) and whole.kind == HELD else _element(whole, int(element[2]))
        owner = name
        while self._structures and (owner := owner.rpartition(".")[0]):
            if passed := self._structures.get(owner):
                return Name(passed.text + name[len(owner) :])
        return None

    def trail(self, formula: Formula) -> Trail:
        if not isinstance(formula, Name):
            return self._walk(formula)
        if formula.text not in self._trails:
            self._trails[formula.text] = self._walk(formula)
        return self._trails[formula.text]

    def _walk(self, formula: Formula) -> Trail:
        steps, is_inverted, end = list[Step](), False, formula
        for _ in range(_LONGEST_CHAIN):
            match end:
                case Name(name):
                    steps.append(Step(name, is_inverted, self._identity(name)))
                    if self.is_command(name) or (found := self.formula(name)) is None:
                        return Trail(steps, None, is_inverted)
                    end = found
                case Gate("NOT", {"in": inner}):
                    end, is_inverted = inner, not is_inverted
                case Gate("MOVE", {"in": inner}):
                    end = inner
                case _:
                    return Trail(steps, end, is_inverted)
        return Trail(steps[:1], OTHER, False)  # names that only copy one another

    def resolved(self, name: str) -> str | None:
        """A block's name stands for its output, and `levels.3` for an element."""
        spellings = (name, *(f"{name}.{output}" for output in SOLE_OUTPUTS), _DOTTED_INDEX.sub(r"[\1]", name))
        return next(filter(self.knows, spellings), None)

    def origin(self, formula: Formula) -> str | None:
        """The same for all the names of one value, and of its inverse."""
        steps = self.trail(formula).steps
        return steps[-1].identity if steps else None

    @cached_property
    def alarms_by_origin(self) -> dict[str, list[str]]:
        """The names of the alarms that watch each signal."""
        found: dict[str, list[str]] = {}
        for alarm in self.program.interface.alarms:
            owner = alarm.name.casefold().rpartition(".")[0]
            wire = alarm.source.casefold().removeprefix("not ").removeprefix("prev ").strip()
            name = self.resolved(f"{owner}.{wire}" if owner else wire)
            if origin := name and self.origin(Name(name)):
                found.setdefault(origin, []).append(alarm.name)
        return found

    def followers(self, name: str) -> list[tuple[Tag, bool]]:
        """The tags that show this signal, each with whether it is inverted."""
        scope = name.partition(".")[0] + "." if self._is_system else ""
        if scope not in self._followers:
            found = self._followers[scope] = {}
            for tag in self._tags_by_scope.get(scope, ()):
                if tag.is_output or tag.unit or tag.doc:
                    for at in range(min(tag.type.length, 64)):
                        each = tag.element(at) if tag.type.count else tag
                        trail = self.trail(Name(each.name.casefold()))
                        if len(trail.steps) > 1 and trail.end != OVERWRITTEN:
                            last = trail.steps[-1]
                            found.setdefault(last.identity, []).append((each, last.is_inverted))
        return self._followers[scope].get(self._identity(name), [])

    def _identity(self, name: str) -> str:
        signal = self.signal(name)
        return str(_place(signal)) if signal else name

    @cached_property
    def _tags_by_place(self) -> dict[Place, Tag]:
        return {_place(tag): tag for tag in reversed(self.program.interface.tags)}

    @cached_property
    def _tags_by_scope(self) -> dict[str, list[Tag]]:
        scopes: dict[str, list[Tag]] = {}
        for tag in self.program.interface.tags:
            scopes.setdefault(tag.name.casefold().partition(".")[0] + "." if self._is_system else "", []).append(tag)
        return scopes

    def _formula_of(self, name: str, signal: Signal) -> Formula | None:
        placed = self._by_place.get(_place(signal))
        return self._by_name.get(name) if placed is None else placed

    def _reach(self, name: str) -> None:
        path = ""
        for part in name.split("."):
            if diagram := self._unopened.pop(path + part, None):
                self._open(f"{path}{part}.", diagram)
            path += part + "."

    def _open(self, prefix: str, diagram: Diagram) -> None:
        if diagram.logic is not None:
            self._open_pou(prefix, diagram)
            return
        pins = {wire.target: Name(wire.signal.casefold()) for wire in diagram.wires if wire.signal}
        inputs = {box.name for box in diagram.boxes if box.kind == "input"}
        for number, box in enumerate(diagram.boxes):
            if box.type == "alarm" or (box.kind == "input" and "." in box.name):  # their signals are tags
                continue
            path = prefix + box.name.casefold()
            given: dict[str, Formula] = {}
            for at, pin in enumerate(box.inputs):
                wired = pins.get((number, at), OTHER)
                own = pin.formula if pin.formula is not None else negated(wired) if pin.inverted else wired
                given[pin.name.casefold()] = _within(own, prefix, prefix)
            if box.doc:
                self._docs.setdefault(path, box.doc)
            if box.kind == "output" and box.name not in inputs:  # an input that follows a wire still takes writes
                self._by_name[path] = given[""]
            elif box.kind == "input" and prefix.count(".") > self._is_system:
                self._by_name.setdefault(path, OPEN)
            elif box.kind == "block":
                self._add_block(path, box, given)

    def _add_block(self, path: str, box: Box, given: dict[str, Formula]) -> None:
        spread = {pin.name.casefold() for pin in box.inputs if pin.is_spread}
        outputs = [pin.name.casefold() for pin in box.outputs]
        for index in range(box.each or 1):
            own = path if box.each is None else f"{path}.{index}"
            pins = {pin: _element(each, index) if pin in spread else each for pin, each in given.items()}
            if not (self._is_system and "." not in own):  # a member's pins are its links
                self._by_name.update({f"{own}.{pin}": each for pin, each in pins.items()})
            if box.diagram is not None and box.diagram in self.program.diagrams:
                self._unopened[own] = self.program.diagrams[box.diagram]
            else:
                self._by_name.update({f"{own}.{output}": Gate(box.type.upper(), pins) for output in outputs})
            if box.each is not None:
                self._by_name.update({f"{path}.{output}[{index}]": Name(f"{own}.{output}") for output in outputs})

    def _open_pou(self, prefix: str, diagram: Diagram) -> None:
        """With all that it holds, since any POU may assign a global."""
        scope = prefix.partition(".")[0] + "." if self._is_system else ""
        code = self._code_of(scope)
        for path, each in self._instances(prefix, diagram, code):
            assert each.logic is not None
            for name, formula in each.logic.formulas.items():
                target, value = (scope if name.is_global else path) + name.text, _within(formula, path, scope)
                if signal := self.signal(target):
                    outer = self._by_place.get(_place(signal), self._by_name.get(target))
                    self._by_place[_place(signal)] = value if outer is None else _merged(outer, value)
                elif isinstance(value, Name):
                    self._structures[target] = value

    def _code_of(self, scope: str) -> str:
        """What the keys of a member's diagrams start with."""
        members = members_of(self.program.interface)
        return next((f"{each.code}:" for each in members if each.name.casefold() + "." == scope), "")

    def _instances(self, prefix: str, diagram: Diagram, code: str) -> Iterator[tuple[str, Diagram]]:
        waiting = [(prefix, diagram)]
        while waiting:
            path, each = waiting.pop()
            if each.logic is not None:
                yield path, each
                parts = (
                    (name.casefold(), self.program.diagrams.get(code + key)) for name, key in each.logic.parts.items()
                )
                waiting += [(f"{path}{name}.", inner) for name, inner in parts if inner]


def _place(signal: Signal) -> Place:
    return signal.offset, signal.type.size


def _within(formula: Formula, prefix: str, scope: str) -> Formula:
    match formula:
        case Name(text, is_global):
            return Name((scope if is_global else prefix) + text)
        case Gate(kind, pins) if pins:
            return Gate(kind, {pin: _within(each, prefix, scope) for pin, each in pins.items()})
    return formula


def _element(array: Formula, index: int) -> Formula:
    match array:
        case Name(text):
            return Name(f"{text}[{index}]")
        case Constant(list(values)) if index < len(values):
            return Constant(values[index])
        case Gate("NOT", {"in": inner}):
            return negated(_element(inner, index))
        case Gate(kind, pins) if kind == LIST:
            return pins.get(str(index), OTHER)
    return OTHER


def _merged(outer: Formula, inner: Formula) -> Formula:
    """Of a variable that two POUs assign, such as a command that the caller passes in and the block clears."""
    held = [each for each in (outer, inner) if isinstance(each, Gate) and each.kind == HELD]
    if len(held) == 2:
        return Gate(HELD, {})
    return outer if isinstance(outer, Name) and (held or inner == Constant(False)) else OVERWRITTEN
