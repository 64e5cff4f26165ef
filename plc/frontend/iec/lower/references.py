"""Notes which bytes each instance's code reads and writes, by following the calls as a scan would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from typing import NamedTuple

from plc.frontend.iec.check.locations import parse_location
from plc.frontend.iec.lower.diagrams import draw_all
from plc.frontend.iec.lower.emitter import Routines
from plc.frontend.iec.lower.mentions import Body, Mentioned, mentions
from plc.frontend.iec.lower.part_diagrams import is_from_xml
from plc.frontend.iec.lower.signals import leaves
from plc.frontend.iec.lower.tags import TopLevel
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Entry
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record, Variable
from plc.ir.assembly import Assembly
from plc.library.types import Array, Type
from plc.library.values import number_of
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram
from plc.model.program.references import BARE, Mention, Passage, Region, Spot, Use

_MOST_USES = 3_000_000


class Held(NamedTuple):
    """A variable or a part of one."""

    offset: int
    type: Type
    path: str  # by which the view opens it, if it is an instance. It has `[]` for each of the `arrays`.
    arrays: tuple[Array, ...] = ()  # whose index is computed
    through: str = ""
    program: Variable | None = None  # the program instance that it is

    @property
    def region(self) -> Region:
        return Region(self.offset, self.type.size, tuple((each.element.size, each.count) for each in self.arrays))

    def each(self) -> Iterator[Held]:
        """All that its computed indexes may choose."""
        if not self.arrays:
            yield self
        for array in self.arrays[:1]:
            for at in range(array.count):
                path = self.path.replace("[]", f"[{array.low + at}]", 1)
                yield from Held(self.offset + at * array.element.size, self.type, path, self.arrays[1:]).each()


@dataclass
class _Frame:
    path: str
    instance: Held | None = None  # a function has none, since its variables are no signals
    shared: Mapping[Variable, list[Held]] = field(default_factory=dict)  # what its VAR_IN_OUTs stand for


def note_pous(entries: Iterable[Entry[ast.Pou]], assembly: Assembly) -> None:
    """All that are declared. `CallWalk` adds the calls, and so finds which of them run."""
    for entry in entries:
        pou, start = entry.node, entry.site.unit.locate(entry.node.start)
        definition = assembly.references.define(pou.kind.lower().replace("_", " "), pou.name)
        definition.key, definition.position = BARE + pou.name, start
        text = entry.site.unit.text[pou.start : pou.end]
        written = Diagram(pou.name, text=text, first_line=1 if is_from_xml(start.file) else start.line, file=start.file)
        drawn = entry.site.unit.diagram
        assembly.diagrams[definition.key] = (
            written if not drawn or any(each.is_of_chart for each in drawn.boxes) else drawn
        )


def note_program(routines: Routines, variables: list[TopLevel]) -> None:
    walk, signals = CallWalk(routines), routines.storage.assembly.signals
    for top in (each for each in variables if each.variable.constant):  # what is shown of a constant is a copy
        leaf = next(leaves(top.name, top.variable.type, 0, 0, False), None)
        if leaf and (shown := signals.get(leaf.name.casefold())):
            walk.constants[top.owner if top.variable.offset >= 0 else None, top.variable] = shown.offset - leaf.offset
    for run in routines.program.runs:
        spot = Spot(
            "", position=run.site.unit.locate(run.call.source.at), text=f"the task of {run.call.instance.root.name}"
        )
        walk.follow(mentions([run.trigger, run.call], spot), _Frame(""))
    walk.note_locations()


class CallWalk:
    def __init__(self, routines: Routines) -> None:
        self._routines, self._program, self._assembly = routines, routines.program, routines.storage.assembly
        self._found = self._assembly.references
        self._mentions: dict[Record | ast.Action, list[Mentioned]] = {}
        self._entered: set[object] = set()
        self.constants: dict[tuple[Variable | None, Variable], int] = {}

    def note_locations(self) -> None:
        for variable, slot in self._routines.storage.slots.items():
            if location := parse_location(variable.location or ""):
                written = str(location._replace(size=location.size or "X"))
                self._found.locations[Region(slot.offset, variable.type.size)] = written

    def enter_instance(self, instance: Held, shared: Mapping[Variable, list[Held]], call: Mention) -> None:
        """For a block of a YAML diagram."""
        assert isinstance(instance.type, Record)
        self._note_call(instance.type, call, instance.path)
        self._enter(instance.type, None, _Frame(instance.path, instance, shared))
        self.note_locations()

    def follow(self, found: Iterable[Mentioned], frame: _Frame) -> None:
        for node, way, spot in found:
            if isinstance(node, tree.Path):
                self._use(self._places(node, frame), way == "write", frame, spot)
            elif isinstance(node, tree.InstanceCall):
                self._call_instance(node, frame, spot)
            elif isinstance(node, tree.UserCall):
                self._note_call(node.record, Mention(frame.path, spot))
                self._enter(node.record, None, _Frame(BARE + node.record.name, None, self._shared(node, frame)))
            else:
                name = node.function.__name__ if isinstance(node, tree.StandardCall) else ""
                callee = node.source.callee.name if isinstance(node.source, ast.Call) else name
                self._found.define("standard function", callee.upper()).mentions.append(Mention(frame.path, spot))

    def _use(self, places: Iterable[Held], is_write: bool, frame: _Frame, spot: Spot) -> None:
        self._found.uses += (Use(each.region, is_write, frame.path, spot, each.through) for each in places)

    def _note_call(self, record: Record, call: Mention, path: str | None = None) -> None:
        kind = "standard function block" if record.block else record.kind.lower().replace("_", " ")
        definition = self._found.define(kind, record.name)
        definition.mentions.append(call)
        if definition.first_path is None and not record.block:
            definition.first_path = path

    def _call_instance(self, node: tree.InstanceCall, frame: _Frame, spot: Spot) -> None:
        if node.is_own_action:
            self._enter(node.record, node.action, frame)
            return
        shared = self._shared(node, frame)
        for instance in (each for place in self._places(node.instance, frame) for each in place.each()):
            self._note_call(node.record, Mention(frame.path, spot), instance.path)
            for argument in node.arguments:
                self._pass(argument, instance, frame, spot)
            for member in node.record.stored:
                is_enabling = member.section in ("EN", "ENO") and node.record.uses_enable
                if is_enabling or (node.record.block and member.section not in ("EN", "ENO")):
                    self._use(self._member(instance, member), member.section not in ("VAR_INPUT", "EN"), frame, spot)
            self._enter(node.record, node.action, _Frame(instance.path, instance, shared))

    def _pass(self, argument: tree.Argument, instance: Held, frame: _Frame, spot: Spot) -> None:
        """A variable that is passed as it is leads into the instance, and an output leads back into it."""
        pins = self._member(instance, argument.member)
        is_output = isinstance(argument, tree.Delivered)
        self._use(pins, not is_output, frame, spot)
        if isinstance(argument, tree.Shared):
            self._use(pins, False, frame, spot)
            return
        given = argument.value if isinstance(argument, tree.Passed) else argument.delivery.target
        while isinstance(given, tree.Conversion | tree.WireValue | tree.Unary):
            given = given.operand
        is_own = isinstance(instance.type, Record) and not instance.type.block
        for place in self._places(given, frame) if isinstance(given, tree.Path) and is_own else ():
            for pin in pins:
                ends = (pin.region, place.region) if is_output else (place.region, pin.region)
                self._found.passages.append(Passage(*ends, pin.path, not is_output, is_output))

    def _shared(self, node: tree.InstanceCall | tree.UserCall, frame: _Frame) -> dict[Variable, list[Held]]:
        return {
            each.member: [place._replace(through=each.member.name) for place in self._places(each.variable, frame)]
            for each in node.arguments
            if isinstance(each, tree.Shared)
        }

    def _enter(self, record: Record, action: tree.Action | None, frame: _Frame) -> None:
        body = action or self._program.bodies.get(record)
        bound = tuple(each.region for places in frame.shared.values() for each in places)
        identity = (body, frame.instance and frame.instance.offset, tuple(frame.shared), bound)
        if body is None or identity in self._entered or len(self._found.uses) > _MOST_USES:
            return
        self._entered.add(identity)
        if (code := action.source if action else record) not in self._mentions:
            draw_all(self._routines, record)
            shown = Body(record, action.source if action else None, self._assembly.diagrams)
            self._mentions[code] = list(mentions(body.parts, shown))
        self.follow(self._mentions[code], frame)

    # From a path to memory

    def _places(self, path: tree.Path, frame: _Frame) -> list[Held]:
        """Two for a VAR_IN_OUT that is copied in and out, and none for a variable of a function."""
        root, own = path.root, frame.instance
        if root.section == tree.THIS:
            places = [own] if own else []
        elif path.is_own and own:
            places = [*self._member(own, root), *frame.shared.get(root, ())]
        else:
            places = (
                list(frame.shared.get(root, ())) if path.is_own and root.offset >= 0 else self._static(root, frame.path)
            )
        for step in path.steps:
            if isinstance(step, tree.Member):
                places = [each for place in places for each in self._member(place, step.variable)]
            elif isinstance(step, tree.Element):
                places = [_element(place, step) for place in places]
        return places

    def _member(self, owner: Held, member: Variable) -> list[Held]:
        moved = self._program.relocated.get((owner.program, member), member) if owner.program else member
        if moved.offset < 0:
            return self._static(moved, owner.path)
        offset = self.constants.get((owner.program, member), owner.offset + member.offset)
        path = f"{owner.path}.{member.name}".lstrip(".")
        return [] if member.by_reference else [Held(offset, member.type, path, owner.arrays, owner.through)]

    def _static(self, variable: Variable, path: str) -> list[Held]:
        slot = self._routines.storage.slots.get(variable)
        offset = self.constants.get((None, variable), slot.offset if slot else None)
        if offset is None:
            return []
        if variable not in self._program.instances:
            return [Held(offset, variable.type, f"{path}.{variable.name}".lstrip("."))]
        is_alone = self._assembly.diagrams[""].instance == variable.name
        return [Held(offset, variable.type, "" if is_alone else variable.name, program=variable)]


def _element(place: Held, step: tree.Element) -> Held:
    """A character counts as its whole string."""
    if not isinstance(array := place.type, Array):
        return place
    if (number := number_of(step.index)) is not None and array.low <= number <= array.high:
        offset = place.offset + (int(number) - array.low) * array.element.size
        return place._replace(offset=offset, type=array.element, path=f"{place.path}[{int(number)}]")
    return place._replace(type=array.element, path=place.path + "[]", arrays=(*place.arrays, array))
