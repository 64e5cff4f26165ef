"""The plant models of a system's members."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from plc.core import plant_model
from plc.core.admission import check_request
from plc.core.names import request_for, write_to
from plc.core.plant import Plant, PlantIO
from plc.core.requests import Write
from plc.model.datatypes import Buffer, Quality
from plc.model.diagnostics import PlcError
from plc.model.paged import LARGE
from plc.model.program import Program, Tag
from plc.model.program.members import Member, SystemInterface, members_of
from plc.model.sources import Sources, split_plant
from plc.model.values import CONVERTED_KINDS, SECOND, to_public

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


class _Written(NamedTuple):
    value: Any  # as the plant gave it
    write: Write
    tag: Tag
    data: bytes

    def is_in(self, memory: Buffer) -> bool:
        tag, write = self.tag, self.write
        start = tag.offset + write.start * tag.type.width
        is_moving = tag.written_flag is not None and not memory[tag.written_flag]
        if is_moving or memory[start : start + len(self.data)] != self.data:
            return False
        if tag.quality_offset is None:
            return True
        first, count = tag.quality_offset + write.start, len(write.values) or tag.type.length
        return memory[first : first + count] == bytes([write.quality]) * count


class MemberPlants:
    """They see their member's tags by their plain names, as its field devices would."""

    def __init__(self, system: SystemInterface, member: Member, plants: Sequence[Plant]) -> None:
        self.member, self.plants, self._system = member, plants, system
        self._dt, self._prefix = member.interface.cycle / SECOND, member.name + "."
        self._image: Buffer = b""
        self._last: dict[str, _Written] = {}
        self._io = PlantIO(self._read)

    def step(self, memory: Buffer) -> list[Write]:
        """Gives the inputs that have changed. The plant of a stopped member goes on, with the safe values."""
        member = self.member
        is_spared = member.interface.image_size > LARGE and member.has_live_outputs(memory)
        self._image = memoryview(memory)[member.base :] if is_spared else member.image(memory)
        io = self._io
        io.written.clear()
        for plant in self.plants:
            plant.step(io, self._dt)
        try:
            return [write for name, value in io.written.items() for write in self._changes(name, value, memory)]
        except PlcError as error:
            raise PlcError(f"the plant model of {self.member.name} failed: {error}") from None

    def _changes(self, name: str, value: Any, memory: Buffer) -> list[Write]:
        """Only changes are recorded, which keeps the recording of a day small."""
        last = self._last.get(name)
        if not (last and type(value) is type(last.value) and isinstance(value, int | float) and value == last.value):
            write = self._failure_of(name, memory) if value is None else self._measurement(name, value)
            tag = self._system.tag(write.tag)
            data = b"".join(map(tag.type.element.pack, write.values))
            last = self._last[name] = _Written(value, write, tag, data)
        return [] if last.is_in(memory) else [last.write]

    def _measurement(self, name: str, value: Any) -> Write:
        request = request_for(self._system, {self._prefix + name: value})
        if not request.writes:
            raise PlcError(f"'{name}' is a command, and a plant sets only inputs")
        check_request(self._system, request)
        return request.writes[0]

    def _read(self, name: str) -> Any:
        tag = self.member.interface.tag(name)
        value = tag.type.unpack(self._image, tag.offset)
        return to_public(value, tag.type) if tag.type.kind in CONVERTED_KINDS else value

    def _failure_of(self, name: str, memory: Buffer) -> Write:
        """What a lost field input gets: its substitute, if it has one, and bad quality."""
        own, sensor = self.member.interface.tag(name), self._system.tag(self._prefix + name)
        if not sensor.writable:
            raise PlcError(f"'{sensor.name}' is read-only")
        if own.field and own.field.substitute is not None:
            return write_to(self._system, sensor, (own.field.substitute,) * own.type.length, Quality.BAD)
        is_element = not self._system.has_tag(sensor.name)
        return write_to(self._system, sensor, (sensor.read(memory),) if is_element else (), Quality.BAD)
