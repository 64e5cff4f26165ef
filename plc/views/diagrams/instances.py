"""Finds a macro instance by its path, such as `line.conveyors.motor.3`, and the signals that its diagram names."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from plc.model.diagnostics import did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Box, Diagram, Program, Signal, UnknownSignal
from plc.model.program.references import BARE
from plc.model.sources import BUNDLED_PREFIX, bundled

_COPY = re.compile(r"\.([0-9]{1,9})(?=\.|$)")


class Step(NamedTuple):
    """From a diagram into one of its boxes."""

    box: Box
    copy: int | None

    @property
    def name(self) -> str:
        return self.box.name if self.copy is None else f"{self.box.name}.{self.copy}"


@dataclass(frozen=True)
class Instance:
    program: Program
    steps: tuple[Step, ...] = ()

    @property
    def key(self) -> str:
        return (self.steps[-1].box.diagram or "") if self.steps else ""

    @property
    def diagram(self) -> Diagram:
        return self.program.diagrams.get(self.key) or Diagram(self.program.interface.name)

    @property
    def path(self) -> str:
        return ".".join(step.name for step in self.steps)

    @property
    def is_bare(self) -> bool:
        """It shows a POU outside any instance, such as a function, and so has no signals."""
        return self.path.startswith(BARE)

    @cached_property
    def owner(self) -> Instance:
        """Itself, or for the body of an action or a transition, the instance whose variables that uses."""
        return Instance(self.program, self.steps[:-1]).owner if self.diagram.is_part else self

    @property
    def file(self) -> str:
        return file_name(self.program, self.diagram.file)

    def opens(self, box: Box) -> bool:
        return bool(box.diagram) and box.diagram in self.program.diagrams and not self.is_bare

    def inside(self, box: Box, copy: int = 0) -> Instance:
        """An instance that an action calls lies in the POU, and not in that action."""
        outer = self if self.program.diagrams[box.diagram or ""].is_part else self.owner
        return Instance(self.program, (*outer.steps, Step(box, None if box.each is None else copy)))

    def behind(self, box: Box) -> Instance | None:
        """What a click on the box opens. A step may name an action of another instance, as in `crane.Stop`."""
        if self.opens(box):
            return self.inside(box)
        if box.kind != "action" or "." not in box.name:
            return None
        found, rest = descend(self.program, f"{self.owner.path}.{box.name}".lstrip("."))
        return None if rest else found

    def signals(self, name: str) -> list[Signal]:
        """One signal; or for the pin of a repeated block, that of each copy; or none, for a name that means nothing."""
        if self.is_bare:
            return []
        prefix = self.owner.path + "." if self.owner.steps else ""
        if signal := self._find(prefix + name):
            return [signal]
        if "$" in name and (signal := self._find(f"{prefix}{self.owner.diagram.instance}.{name}")):
            return [signal]
        block, _, pin = name.partition(".")
        copies: list[Signal] = []
        while signal := self.program.signals.get(f"{prefix}{block}.{len(copies)}.{pin}".casefold()):
            copies.append(signal)
        # An imported program names its globals plainly at any depth. But any word of a text may be spelt like one.
        if copies or (self.diagram.text and self.owner._declared.isdisjoint(_with_array(name))):
            return copies
        return [signal] if (signal := self._find(name)) else []

    @cached_property
    def _declared(self) -> set[str]:
        pins = (pin.signal for box in self.diagram.boxes for pin in box.outputs if pin.signal)
        return {name.casefold() for name in (*self.diagram.variables, *pins)}

    def _find(self, name: str) -> Signal | None:
        with suppress(UnknownSignal):
            if any(each in self.program.signals for each in _with_array(name)):
                return self.program.signal(name)
        return None


def file_name(program: Program, path: str) -> str:
    """As the project would name it."""
    file, folder = path, program.sources.folder
    with suppress(ValueError):  # on another drive
        file = os.path.relpath(file, folder) if file and folder else file
    if file.startswith(os.pardir) and Path(path).is_relative_to(bundled("projects")):
        file = BUNDLED_PREFIX + os.path.relpath(path, bundled("projects"))
    return file.replace(os.sep, "/")


def _with_array(name: str) -> tuple[str, str]:
    """The name in lower case, and that of its array if it is an element's."""
    folded = name.casefold()
    return folded, re.sub(r"(\[[0-9]+\]|\.[0-9]+)$", "", folded)


def descend(program: Program, path: str) -> tuple[Instance, str]:
    """The deepest instance that the path starts with, and the rest of the path."""
    instance, rest = Instance(program), path.casefold()
    while rest:
        boxes = (box for box in instance.diagram.boxes if instance.opens(box) and box.name)
        box = next((box for box in boxes if f"{rest}.".startswith(f"{box.name.casefold()}.")), None)
        if box is None:
            break
        after = rest[len(box.name.casefold()) :]
        copy = _COPY.match(after) if box.each is not None else None
        if box.each is not None and (int(copy[1]) >= box.each if copy else after):
            break
        instance, rest = instance.inside(box, int(copy[1]) if copy else 0), after[copy.end() + 1 if copy else 1 :]
    return instance, rest


def instance_at(program: Program, path: str) -> Instance:
    if path.startswith(BARE) and (key := path.removeprefix(BARE)) in program.diagrams:
        return Instance(program, (Step(Box(path, "", diagram=key), None),))
    instance, rest = descend(program, path)
    if rest:
        raise UnknownSignal(f"there is no macro instance '{path}'")
    return instance


def first_instances(program: Program) -> Iterator[Instance]:
    """One for each diagram, from the top down."""
    waiting, seen = deque([Instance(program)]), {""}
    while waiting:
        yield (instance := waiting.popleft())
        for box in instance.diagram.boxes:
            if box.diagram and instance.opens(box) and box.diagram not in seen:
                seen.add(box.diagram)
                waiting.append(instance.inside(box))


def find_instance(program: Program, name: str) -> Instance:
    """By its macro's name, or by its path."""
    by_name: dict[str, Instance] = {}
    for instance in first_instances(program):
        if instance.diagram.name.casefold() == name.casefold():
            return instance
        if not instance.diagram.is_part:
            by_name.setdefault(instance.diagram.name, instance)
    with suppress(UnknownSignal):
        return instance_at(program, name)
    macros = list(by_name)[1:]
    hint = did_you_mean(name, macros, f"It uses: {', '.join(macros[:30])}." if macros else "It uses none.")
    raise UnknownSignal(f"the project uses no macro or instance '{name}'. {hint}")


def search(program: Program, text: str, most: int) -> list[tuple[Instance, int]]:
    """Boxes by number, name, path or type, or by one of their signals: each as its instance and its index there.

    Exact names come first, and then the shallowest. Of a repeated macro it gives the first copy, unless asked.
    """
    wanted = text.strip().casefold()
    found = list(_by_signal(program, wanted))
    exact: list[tuple[Instance, int]] = []
    partial: list[tuple[Instance, int]] = []
    waiting, seen = deque([Instance(program)] if wanted else []), set[tuple[str, str]]()
    while waiting and len(exact) < most:
        instance = waiting.popleft()
        prefix = instance.path + "." if "." in wanted and instance.steps else ""
        for index, box in enumerate(instance.diagram.boxes):
            if box.kind in ("jump", "selection", "simultaneous"):
                continue
            number, about = (None, box.doc) if box.is_of_chart else (box.number, box.type)
            names = (box.name, f"{number}.{box.name}" if number else "", about, prefix + box.name)
            if wanted == box.name.casefold() or (number is not None and wanted == str(number)):
                exact.append((instance, index))
            elif len(partial) < most and box.name and any(wanted in name.casefold() for name in names):
                partial.append((instance, index))
            if instance.opens(box) and (place := ((inner := instance.inside(box)).owner.path, inner.key)) not in seen:
                seen.add(place)
                waiting.append(inner)
    return list({(each.path, index): (each, index) for each, index in (*found, *exact, *partial)}.values())[:most]


def _by_signal(program: Program, name: str) -> Iterator[tuple[Instance, int]]:
    instance, rest = descend(program, name)
    for index, box in enumerate(instance.diagram.boxes if rest else ()):
        if box.name and f"{rest}.".startswith(f"{box.name.casefold()}."):
            yield instance, index
