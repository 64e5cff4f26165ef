"""Where the diagrams show a signal, or a line of a file."""

from __future__ import annotations

from typing import NamedTuple

from plc.model.program import Program, UnknownSignal
from plc.views.diagrams.instances import Instance, by_signal, descend, first_instances
from plc.views.diagrams.listing import line_numbers


class Place(NamedTuple):
    """An instance, and one of its boxes or one line of its text."""

    path: str
    box: int | None = None
    line: int | None = None


def place_of_signal(program: Program, name: str) -> Place:
    for instance, index in by_signal(program, name.casefold()):
        return Place(instance.path, index)
    raise UnknownSignal(f"no diagram shows '{name[:100]}'")


def place_of_line(program: Program, file: str, line: int, near: str) -> Place:
    """Of the instances that have the line, it prefers those along the path `near`, and then an action to its POU."""
    steps = descend(program, near)[0].steps
    along = [Instance(program, steps[:depth]) for depth in range(len(steps), -1, -1)]
    found = [
        each
        for each in (*along, *first_instances(program))
        if file in (each.file, each.diagram.file) and line in line_numbers(each.diagram)
    ]
    if not found:
        raise UnknownSignal(f"no diagram shows line {line} of {file[:200]}")
    return Place(min(found, key=lambda each: len(line_numbers(each.diagram))).path, line=line)
