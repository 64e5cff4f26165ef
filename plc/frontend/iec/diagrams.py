"""What the live view shows for a POU: its drawing if it has one, and else its text."""

from __future__ import annotations

from collections.abc import Iterator

from plc.frontend.iec.lowering.compiler import Compiler
from plc.frontend.iec.signals import leaves, shown_members
from plc.frontend.iec.types import Array, Record, Variable
from plc.model.program import Box, Diagram, Pin

_MOST_LISTED = 200  # signals of one variable


def draw_all(compiler: Compiler, record: Record) -> None:
    """Adds this POU's diagram, and those of the instances within it."""
    diagrams, waiting = compiler.storage.assembly.diagrams, [record]
    while waiting:
        record = waiting.pop()
        if record.pou is not None and record.name not in diagrams:
            diagrams[record.name] = _draw(compiler, record)
            waiting += [inner for member in _variables(compiler, record) for _, inner in _bodies(member)]


def overview(name: str, instances: list[Variable]) -> Diagram:
    """The top diagram where several programs run."""
    return Diagram(
        name,
        tuple(
            _box(each.name, each.type, number)
            for number, each in enumerate(instances, 1)
            if isinstance(each.type, Record)
        ),
    )


def _draw(compiler: Compiler, record: Record) -> Diagram:
    assert record.pou is not None and record.site is not None
    if record.site.unit.diagram is not None:
        return record.site.unit.diagram
    members = _variables(compiler, record)
    names = [
        leaf.name
        for member in members
        if member.type.signals <= _MOST_LISTED and not member.constant and "$" not in member.name
        for leaf in leaves(member.name, member.type, 0, 0, False)
        if leaf.public
    ]
    boxes = tuple(_box(name, inner, None) for member in members for name, inner in _bodies(member))
    text = record.site.unit.text[record.pou.start : record.pou.end]
    start = record.site.unit.locate(record.pou.start)
    first_line = 1 if start.file.lower().endswith(".xml") else start.line  # text from XML is put together
    return Diagram(record.name, boxes, text=text, variables=tuple(names), first_line=first_line)


def _variables(compiler: Compiler, record: Record) -> list[Variable]:
    outside = [member for member in record.members.values() if member.offset < 0]
    return list(dict.fromkeys([*shown_members(record), *outside, *compiler.globals_used.get(record, {}).values()]))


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
