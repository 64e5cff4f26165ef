"""A system: several controllers in one memory, which servers and recordings see as one program.

    header │ calendar │ each member's mode, fault and reason │ member 1 │ member 2 │ … │ the state of the links

A member's part is just what its memory would be if it ran alone, so members of one project share their code.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from plc.model.datatypes import ULINT, Buffer, Quality, Readable, string
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import Image, Patch, patched
from plc.model.program.devices import Device
from plc.model.program.interface import Interface, Tag
from plc.model.program.program import Header

ONLY = "$only"  # the parameter by which one member is built without the others
ELSEWHERE = "unknown.invalid:0"  # then where its joined devices are, until `--device` says so
REASON = string(159)
MODE_LABELS = ((0, "STOP"), (1, "RUN"), (2, "FAULT"))
OUTBOX_DEPTH = 64
RUNNING, _FAULT = 1, 2

Endpoint = tuple[str, int]


class MemberLink(NamedTuple):
    """A member's field device that is another member. The numbers but `target` are offsets in the system's memory."""

    device: Device
    target: int  # an index into the members
    cut: int  # BOOL
    up: int  # BOOL: its last poll was answered
    next_poll: int  # TIME
    failed_until: int  # TIME: a refused write shows at least this long
    outbox: int  # `outbox_size` bytes


def field_outputs(interface: Interface, device: Device) -> list[Tag]:
    return [tag for tag in interface.tags if tag.is_output and tag.field and tag.field.device == device.name]


def outbox_size(outputs: list[Tag]) -> int:
    """Of the writes that wait for the target. `plc/core/system/outbox.py` says what lies where."""
    points, width = sum(tag.type.length for tag in outputs), sum(tag.type.size for tag in outputs)
    return 4 + points + width + OUTBOX_DEPTH * (1 + width)


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    interface: Interface  # with its own plain names and offsets; members of one project share it
    code: int  # which of the system's compiled projects it runs
    loops: tuple[str, ...]
    base: int  # where its memory starts
    size: int
    period: int  # it scans in each of the system's scans whose number is a multiple of this
    mode: int  # the offset of a USINT
    fault: int | None  # of a USINT and then a `REASON`; None for a member that cannot fail
    pulses: Mapping[str, int]  # by selector: where in its own memory the number is that its last scan took
    unit: int | None = None  # on the system's Modbus port
    modbus: Endpoint | None = None
    opcua: Endpoint | None = None
    plant: str = ""  # FILE or FILE:Class, from the system's folder
    links: tuple[MemberLink, ...] = ()
    started: int | None = None  # of a ULINT with its scan count at its last start, if the field process serves it

    def is_running(self, memory: Readable) -> bool:
        return memory[self.mode] == RUNNING

    def has_live_outputs(self, memory: Readable) -> bool:
        """Until its first scan after a start, memory has the outputs of an old scan, which may hold a pulse."""
        is_waiting = self.started is not None and ULINT.unpack(memory, self.started) == self.scans(memory)
        return self.is_running(memory) and not is_waiting

    def scans(self, memory: Readable) -> int:
        return int.from_bytes(memory[self.base + Header.SCAN : self.base + Header.SCAN + 8], "little")

    def fault_code(self, memory: Readable) -> int:
        return 0 if self.fault is None else memory[self.fault]

    def shown_mode(self, image: Readable) -> int:
        """While the whole system stands still, an image has STOP in place of each member's own mode."""
        return _FAULT if self.fault_code(image) else image[self.mode]

    def reason(self, memory: Readable) -> str:
        return "" if self.fault is None else str(REASON.unpack(memory, self.fault + 1))

    def image(self, memory: Buffer) -> bytes:
        """As its clients see it."""
        image = bytes(memory[self.base : self.base + self.interface.image_size])
        return image if self.has_live_outputs(memory) else patched(image, self.stand_ins(memory))

    def stand_ins(self, memory: Readable) -> Iterator[Patch]:
        """For its own image while it does not run: the safe values, and what follows a device is uncertain."""
        yield from self.interface.safe_values
        for start, end in self.interface.polled_qualities:
            if qualities := memory[self.base + start : self.base + min(end, self.interface.image_size)]:
                yield start, bytes(quality | Quality.UNCERTAIN for quality in qualities)


@dataclass(frozen=True)
class SystemInterface(Interface):
    members: tuple[Member, ...] = ()
    is_alone: bool = False  # it holds one member of a larger system

    @cached_property
    def _members_by_name(self) -> Mapping[str, Member]:
        return {member.name.casefold(): member for member in self.members}

    @cached_property
    def modes(self) -> slice:
        """Where all the members' modes are."""
        return slice(self.members[0].mode, self.members[-1].mode + 1)

    @cached_property
    def periods(self) -> Mapping[str, int]:
        """Of the members that do not run in every scan."""
        return {member.name: member.period for member in self.members if member.period > 1}

    @cached_property
    def _with_devices(self) -> list[Member]:
        return [member for member in self.members if member.started is not None]

    @cached_property
    def _qualities(self) -> Mapping[str, list[tuple[int, int]]]:
        spans: dict[str, list[tuple[int, int]]] = {member.name: [] for member in self.members}
        for tag in self.tags:
            if tag.quality_offset is not None:
                spans[tag.name.partition(".")[0]].append((tag.quality_offset, tag.type.length))
        return spans

    def member(self, name: str) -> Member:
        if found := self._members_by_name.get(name.casefold()):
            return found
        names = [member.name for member in self.members]
        listed = ", ".join(names[:12]) + (" and more" if len(names) > 12 else "")
        raise PlcError(f"the system has no member '{name}'. {did_you_mean(name, names, f'It has {listed}.')}")

    def owner(self, name: str) -> Member:
        """Of a tag or a selector."""
        return self.member(name.partition(".")[0])

    def all_run(self, memory: Readable) -> bool:
        return bytes(memory[self.modes]).count(RUNNING) == len(self.members)

    def all_live(self, memory: Readable) -> bool:
        return self.all_run(memory) and all(member.has_live_outputs(memory) for member in self._with_devices)

    def shown(self, memory: Buffer) -> bytes:
        """The image."""
        image = bytes(memory[: self.image_size])
        return image if self.all_live(memory) else patched(image, self.stand_ins(memory))

    def stand_ins(self, memory: Readable) -> Iterator[Patch]:
        """A member that does not run shows its safe values, and in FAULT all its tags are bad."""
        for member in self.members:
            if not member.has_live_outputs(memory):
                yield from ((member.base + offset, data) for offset, data in member.stand_ins(memory))
            for offset, length in self._qualities[member.name] if memory[member.mode] == _FAULT else ():
                yield offset, bytes([Quality.BAD]) * length

    def with_shown_tags(self, memory: Buffer, image: Image) -> Buffer:
        """`memory`, with the tags of the members that show their safe values as `image` has them."""
        if self.all_live(image):
            return memory
        shown = bytearray(memory)
        shown[self.modes] = image[self.modes]
        for member in self.members:
            if not member.has_live_outputs(image):
                tags = slice(member.base, member.base + member.interface.image_size)
                shown[tags] = image[tags]
        return shown


def members_of(interface: Interface) -> tuple[Member, ...]:
    return interface.members if isinstance(interface, SystemInterface) else ()


def require_system(interface: Interface) -> SystemInterface:
    if not isinstance(interface, SystemInterface):
        raise PlcError(f"{interface.name} is a single controller, so it has no members and no links between them")
    return interface
