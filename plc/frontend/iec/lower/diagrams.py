"""What the live view shows for a POU: its chart or its drawing if it has one, and else its text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from plc.frontend.iec.lower.emitter import Routines
from plc.frontend.iec.lower.part_diagrams import PartDiagrams, is_from_xml
from plc.frontend.iec.lower.signals import LeafPatterns, shown_members
from plc.frontend.iec.lower.tags import TopLevel
from plc.frontend.iec.typed import chart_state
from plc.frontend.iec.typed.formulas import formulas_of
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.types import Array, innermost
from plc.model.program import Box, Diagram, Pin
from plc.model.program.formulas import Formula, Logic, Name

_MOST_LISTED = 200  # signals of one variable


Formulas = Mapping[Record, Mapping[Name, Formula]]


def draw_program(routines: Routines, variables: list[TopLevel], formulas: Formulas) -> None:
    assembly, programs = routines.storage.assembly, routines.program.instances
    for datatype in dict.fromkeys(innermost(each.type) for each in (*programs, *(top.variable for top in variables))):
        if isinstance(datatype, Record):
            draw_all(routines, datatype, formulas)
    declared = (each for each in variables if each.variable.section not in (chart_state.CLOCK, chart_state.NOTE))
    if len(programs) == 1 and all(each.name == each.variable.name for each in declared):
        top = replace(assembly.diagrams[programs[0].type.name], instance=programs[0].name)
    else:
        top = _overview(assembly.name, programs)
    parts = {each.name: each.type.name for each in programs}
    outside = (replace(each.variable, name=each.name) for each in variables if each.owner is None)
    parts |= {name: inner.name for each in outside for name, inner in _bodies(each)}
    assembly.diagrams[""] = replace(top, logic=Logic({}, parts))


def draw_all(routines: Routines, record: Record, formulas: Formulas | None = None) -> None:
    """Adds this POU's diagram, and those of the instances within it. Give `formulas` if the statements are freed."""
    diagrams, waiting = routines.storage.assembly.diagrams, [record]
    while waiting:
        record = waiting.pop()
        if record.pou is not None and record.name not in diagrams:
            body = routines.program.bodies.get(record)
            own = formulas[record] if formulas and body else formulas_of(body) if body else {}
            parts = {name: inner.name for member in record.stored for name, inner in _bodies(member)}
            others = PartDiagrams(record)
            diagrams[record.name] = replace(_draw(routines, record, others), logic=Logic(own, parts))
            diagrams.update((each.name, each) for each in others.bodies())
            waiting += [inner for member in _variables(routines, record) for _, inner in _bodies(member)]


def _overview(name: str, instances: list[Variable]) -> Diagram:
    """The top diagram where several programs run."""
    return Diagram(
        name,
        tuple(
            _box(each.name, each.type, number)
            for number, each in enumerate(instances, 1)
            if isinstance(each.type, Record)
        ),
    )


def _draw(routines: Routines, record: Record, parts: PartDiagrams) -> Diagram:
    assert record.pou is not None and record.site is not None
    unit, members = record.site.unit, _variables(routines, record)
    start = unit.locate(record.pou.start)
    diagram = parts.chart("", unit.diagram) or unit.diagram
    if diagram is None:
        text = unit.text[record.pou.start : record.pou.end]
        diagram = Diagram(record.name, text=text, first_line=1 if is_from_xml(start.file) else start.line)
    elif diagram is unit.diagram and not record.pou.actions:
        return replace(diagram, file=start.file)
    leaves = LeafPatterns().leaves
    names = [
        leaf.name
        for member in members
        if member.type.signals <= _MOST_LISTED and not member.constant and "$" not in member.name
        if member.section not in chart_state.SECTIONS and not member.name.startswith("__")
        for leaf in leaves(member.name, member.type, 0, 0, False)
        if leaf.public
    ]
    drawn = {box.name.casefold() for box in diagram.boxes if box.kind == "block"}
    instances = (each for member in members for each in _bodies(member) if each[0].casefold() not in drawn)
    boxes = (*diagram.boxes, *parts.boxes(diagram), *(_box(name, inner, None) for name, inner in instances))
    return replace(diagram, boxes=boxes, variables=tuple(names), file=start.file)


def _variables(routines: Routines, record: Record) -> list[Variable]:
    outside = [member for member in record.members.values() if member.offset < 0]
    body = routines.program.bodies.get(record)
    return list(dict.fromkeys([*shown_members(record), *outside, *(body.globals_used if body else ())]))


def _bodies(member: Variable) -> Iterator[tuple[str, Record]]:
    """The instances that a user can look into."""
    datatype = member.type
    if isinstance(datatype, Record) and datatype.pou is not None:
        yield member.name, datatype
    elif isinstance(datatype, Array) and isinstance(datatype.element, Record) and datatype.element.pou is not None:
        for position in range(min(datatype.count, _MOST_LISTED)):
            yield f"{member.name}[{datatype.low + position}]", datatype.element


def _box(name: str, record: Record, number: int | None) -> Box:
    outputs = tuple(Pin(member.name, f"{name}.{member.name}") for member in record.outputs)
    return Box(name, record.name, number=number, outputs=outputs, diagram=record.name)
