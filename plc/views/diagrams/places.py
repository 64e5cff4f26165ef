"""Where the diagrams show a signal, or a line of a file."""

from __future__ import annotations

from typing import NamedTuple

from plc.model.program import Program
from plc.views.diagrams.instances import Instance, descend, first_instances
from plc.views.diagrams.listing import line_numbers


class Place(NamedTuple):
    """An instance, and one of its boxes or one line of its text."""

    path: str
    box: int | None = None
    line: int | None = None


def place_of_signal(program: Program, name: str) -> Place | None:
    """The block, the step or the port that it belongs to. A drawing may show one variable in many boxes."""
    instance, rest = descend(program, name)
    for index, box in enumerate(instance.diagram.boxes):
        is_its_own = box.kind in ("block", "step") or not (box.source or box.is_of_chart)
        if box.name and is_its_own and f"{rest}.".replace("[", ".").startswith(f"{box.name.casefold()}."):
            return Place(instance.path, index)
    return None


def place_of_line(program: Program, file: str, line: int, near: str) -> Place | None:
    """Of the texts that have the line, it prefers an action to its POU, and then an instance along the path `near`."""
    steps = descend(program, near)[0].steps
    along = [Instance(program, steps[:depth]) for depth in range(len(steps), -1, -1)]
    is_shown_as_written = not file.lower().endswith(".xml")
    found = [
        each
        for each in (*along, *first_instances(program))
        if is_shown_as_written and file in (each.file, each.diagram.file) and line in line_numbers(each.diagram)
    ]
    return Place(min(found, key=lambda each: len(line_numbers(each.diagram))).path, line=line) if found else None
