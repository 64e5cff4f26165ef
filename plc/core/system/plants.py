"""The plant models of a system's members."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plc.core import plant_model
from plc.core.admission import check_request
from plc.core.names import request_for, write_to
from plc.core.plant import Plant, PlantIO
from plc.core.requests import Write
from plc.model.datatypes import Buffer, Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Program, Tag
from plc.model.program.members import Member, SystemInterface, members_of
from plc.model.sources import Sources, split_plant
from plc.model.values import SECOND, to_public

PlantFiles = dict[str, tuple[Path, str]]  # by member: a file and a class


def plant_files(program: Program, named: Sources | None = None) -> PlantFiles:
    """The files lie beside `named`, or else beside the program's own."""
    sources, files = named or program.sources, {}
    for member in members_of(program.interface):
        if member.plant:
            name, class_name = split_plant(member.plant)
            files[member.name] = sources.path(name).absolute(), class_name
    return files


class FilePlant:
    """A model from a file, whose mistakes are told by their line."""

    def __init__(self, path: Path, class_name: str) -> None:
        self._path, self.model = path, plant_model.load(path, class_name)

    def step(self, io: PlantIO, dt: float) -> None:
        try:
            self.model.step(io, dt)
        except Exception:
            with plant_model.blaming(self._path):
                raise


class MemberPlants:
    """They see their member's tags by their plain names, as its field devices would."""

    def __init__(self, system: SystemInterface, member: Member, plants: Sequence[Plant]) -> None:
        self.member, self.plants, self._system = member, plants, system
        self._dt, self._prefix = member.interface.cycle / SECOND, member.name + "."
        self._image = b""

    def step(self, memory: Buffer) -> list[Write]:
        """Gives the inputs that have changed. The plant of a stopped member goes on, with the safe values."""
        self._image = self.member.image(memory)
        io = PlantIO(self._read)
        for plant in self.plants:
            plant.step(io, self._dt)
        measured = {self._prefix + name: value for name, value in io.written.items() if value is not None}
        try:
            request = request_for(self._system, measured)
            if request.presses:
                raise PlcError(f"'{request.presses[0].selector}' is a command, and a plant sets only inputs")
            request.writes += tuple(
                self._failure_of(name, memory) for name, value in io.written.items() if value is None
            )
            check_request(self._system, request)
        except PlcError as error:
            raise PlcError(f"the plant model of {self.member.name} failed: {error}") from None
        return [write for write in request.writes if not _holds(self._system.tag(write.tag), write, memory)]

    def _read(self, name: str) -> Any:
        tag = self.member.interface.tag(name)
        return to_public(tag.read(self._image), tag.type)

    def _failure_of(self, name: str, memory: Buffer) -> Write:
        """What a lost field input gets: its substitute, if it has one, and bad quality."""
        own, sensor = self.member.interface.tag(name), self._system.tag(self._prefix + name)
        if not sensor.writable:
            raise PlcError(f"'{sensor.name}' is read-only")
        if own.field and own.field.substitute is not None:
            return write_to(self._system, sensor, (own.field.substitute,) * own.type.length, Quality.BAD)
        is_element = not self._system.has_tag(sensor.name)
        return write_to(self._system, sensor, (sensor.read(memory),) if is_element else (), Quality.BAD)


def _holds(tag: Tag, write: Write, memory: Buffer) -> bool:
    """Only changes are recorded, which keeps the recording of a day small."""
    if tag.type.count or tag.simulation_ended is not None or tag.quality(memory) is not write.quality:
        return False
    return not write.values or memory[tag.offset : tag.offset + tag.type.size] == tag.type.pack(write.values[0])
