"""A program's references, and the words and the place in the view for each of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import takewhile
from typing import Generic, TypeVar

from plc.frontend.loader import build
from plc.ir.system_build import SystemBuild
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram, Program, Signal, Tag
from plc.model.program.members import Member, members_of
from plc.model.program.references import BARE, Passage, Region, Spot, Use
from plc.views.diagrams.instances import descend, file_name
from plc.views.diagrams.rungs import rung_numbers
from plc.views.diagrams.sheet import shortened, title

_BUCKET, _MOST_BUCKETS = 128, 32  # bytes in one, and how many of them one region is filed in
_LONGEST_TEXT = 160
_COILS = {"set": "set coil", "reset": "reset coil", "negated": "negated coil"}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Entry:
    """One line of a cross-reference. It leads to a box or a line at `path`, or else to a `signal`, or nowhere."""

    title: str
    text: str = ""
    file: str = ""  # with its line
    through: str = ""
    path: str | None = None
    box: int | None = None
    line: int | None = None
    signal: str | None = None


class ByRegion(Generic[Item]):
    """Finds the items that touch some bytes, in the order in which they were given."""

    def __init__(self, items: Iterable[Item], region: Callable[[Item], Region]) -> None:
        self._items = [(region(item), item) for item in items]
        self._buckets: dict[int, list[int]] = defaultdict(list)
        for number, (each, _) in enumerate(self._items):
            buckets = range(each.offset // _BUCKET, each.end // _BUCKET + 1)
            for bucket in buckets if len(buckets) <= _MOST_BUCKETS else [-1]:
                self._buckets[bucket].append(number)

    def meeting(self, region: Region) -> list[Item]:
        buckets = (-1, *range(region.offset // _BUCKET, region.end // _BUCKET + 1))
        near = (self._items[at] for at in sorted({at for each in buckets for at in self._buckets.get(each, ())}))
        return [item for each, item in near if each.meets(region.offset, region.end)]


class Code:
    """One compiled project. The members of a system that run the same project share it."""

    def __init__(self, program: Program) -> None:
        self.program, found = program, program.references
        self.uses = ByRegion[Use](found.uses, lambda use: use.region)
        self.onward = ByRegion[Passage]((each for each in found.passages if each.leads_on), lambda each: each.source)
        self.back = ByRegion[Passage]((each for each in found.passages if each.leads_back), lambda each: each.target)
        self.tags = ByRegion[Tag](program.interface.tags, Region.of)
        self.shown = cache(self._shown)
        self.rungs = cache(lambda key: rung_numbers(program.diagrams[key]))
        self.lines = cache(lambda key: program.diagrams[key].text.strip("\r\n").split("\n"))

    @cached_property
    def signals(self) -> ByRegion[Signal]:
        return ByRegion(self.program.signals.values(), Region.of)

    def _shown(self, path: str, key: str) -> str:
        """The path at which the view shows this diagram for that instance. An action lies inside its POU."""
        instance, rest = descend(self.program, path)
        waiting, seen = [] if rest else [instance], {instance.key}
        for each in waiting:
            if each.key == key or (not each.steps and each.diagram.name == key and each.diagram.instance):
                return each.path
            for box in each.diagram.boxes:
                if each.opens(box) and box.diagram not in seen and (inner := each.inside(box)).diagram.is_part:
                    seen.add(inner.key)
                    waiting.append(inner)
        return BARE + key if key else ""


@dataclass(frozen=True)
class Unit:
    """A single controller, or one member of a system."""

    code: Code
    member: Member | None = None

    @property
    def prefix(self) -> str:
        return f"{self.member.name}." if self.member else ""

    def path(self, own: str) -> str:
        if self.member and own.startswith(BARE):
            return f"{BARE}{self.member.code}:{own.removeprefix(BARE)}"
        return (self.prefix + own).rstrip(".")


class Catalog:
    """It compiles the program's sources once more, so make it off the event loop."""

    def __init__(self, running: Program) -> None:
        sources = replace(running.sources, notes_references=True, files=dict(running.sources.files))
        built = build(sources, running.parameters, running.dialect, corrected=sources.corrected)
        self.program = built.program  # it also has the diagrams of functions
        codes = [Code(each.program) for each in (built.parts if isinstance(built, SystemBuild) else [built])]
        self.units = [Unit(codes[each.code], each) for each in members_of(self.program.interface)] or [Unit(codes[0])]

    def unit_of(self, name: str) -> tuple[Unit, str]:
        """With the name that the signal has there."""
        for unit in self.units:
            if name.casefold().startswith(unit.prefix.casefold()):
                return unit, name[len(unit.prefix) :]
        return self.units[0], self.program.signal(name).name  # the system's own, such as `$calendar`

    def file(self, position: Position | None) -> str:
        return f"{file_name(self.program, position.file)}:{position.line}" if position else ""

    def entry(self, unit: Unit, path: str, spot: Spot, through: str = "") -> Entry:
        code, file = unit.code, self.file(spot.position)
        if spot.box is None and spot.line is None:
            return Entry(f"{spot.text or spot.key} in {unit.path(path)}".removesuffix(" in "), "", file, through)
        diagram, shown = code.program.diagrams[spot.key], unit.path(code.shown(path, spot.key))
        owner = diagram.name if shown.startswith(BARE) else shown
        if spot.box is not None:
            words, text = _box_words(diagram, spot.box, code.rungs(spot.key))
            heading = f"{words} in {owner}" if owner else words
            text = shortened(" ".join((spot.text or text).split()), _LONGEST_TEXT)
            return Entry(heading, text, file, through, shown, spot.box)
        assert spot.line is not None
        heading = diagram.name if owner.casefold() in ("", diagram.name.casefold()) else f"{diagram.name} in {owner}"
        text = "".join(code.lines(spot.key)[spot.line - diagram.first_line :][:1])
        if len(text) > _LONGEST_TEXT and spot.position and spot.position.column > _LONGEST_TEXT // 2:
            text = "…" + text[min(spot.position.column, len(text)) - _LONGEST_TEXT // 2 :]
        return Entry(heading, shortened(text.strip(), _LONGEST_TEXT), file, through, shown, line=spot.line)

    def entry_at(self, file: str, line: int, near: str) -> Entry | None:
        """For a line of a file, in the instance whose path has the most in common with `near`."""
        names = cache(lambda path: (path, file_name(self.program, path)))
        units = [unit for unit in self.units if near.casefold().startswith(unit.prefix.casefold())] or self.units
        found = [
            (line - at.line, -_in_common(unit.path(use.path), near), unit, use)
            for unit in {each.code: each for each in reversed(units)}.values()
            for use in unit.code.program.references.uses
            if (at := use.spot.position) and file in names(at.file) and (use.spot.box, use.spot.line) != (None, None)
        ]
        if not found:
            return None
        *_, unit, use = min(found, key=lambda each: (abs(each[0]), each[1]))
        return self.entry(unit, use.path, use.spot)


def _in_common(one: str, other: str) -> int:
    """How many names two paths start with alike."""
    pairs = zip(one.casefold().split("."), other.casefold().split("."), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _box_words(diagram: Diagram, index: int, rungs: dict[int, int]) -> tuple[str, str]:
    """What to call a box, and what more there is to say of it."""
    box = diagram.boxes[index]
    words, text = f"{box.kind} {box.name}".rstrip(), box.doc if box.kind == "transition" else ""
    if box.kind == "block":
        words = f"alarm {box.name}" if box.type == "alarm" and not box.source else f"{title(box)} {box.type}".lstrip()
    elif box.kind == "coil":
        words = f"{_COILS.get(box.modifier, 'coil')} {box.name}"
    elif box.kind == "contact":
        words = f"{box.modifier} contact {box.name}".lstrip()
    elif box.kind == "action":
        words = f"action {box.modifier} {box.name}"
    if box.source and box.kind in ("input", "output"):
        words, text = f"variable {box.name}", ", ".join(_pins_beside(diagram, index))
    return f"rung {rungs[index]}, {words}" if index in rungs else words, text


def _pins_beside(diagram: Diagram, index: int) -> Iterator[str]:
    for wire in diagram.wires:
        source, target = diagram.boxes[wire.source[0]], diagram.boxes[wire.target[0]]
        if wire.source[0] == index and target.kind == "block":
            yield f"into {target.name or target.type}.{target.inputs[wire.target[1]].name}"
        elif wire.target[0] == index and source.kind == "block":
            yield f"from {source.name or source.type}.{source.outputs[wire.source[1]].name}"
