"""What a program publishes: tags, selectors and their addresses."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import field, fields, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar
from urllib.parse import quote

from plc.model.datatypes import DataType, Quality, Readable, Value
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import AnyImage, Patch, Span, patched
from plc.model.program.alarms import Alarm, AlarmTable
from plc.model.program.bindings import PROJECT_URI_START, Binding
from plc.model.program.checks import CheckWatch
from plc.model.program.devices import Device
from plc.model.program.encodings import Encoding
from plc.model.program.field_points import FieldPoint
from plc.model.program.modbus import Address, ModbusSettings, register_count
from plc.model.program.screen import ScreenPlan
from plc.model.quick_values import quick_value
from plc.model.xml_values import BuiltIn

_ELEMENT = re.compile(r"(.+)(?:\.([0-9]{1,9})|\[(-?[0-9]{1,9})\])")


class UnknownSignal(PlcError, KeyError):
    """A name that the program does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


@quick_value()
class Signal:
    """A named place in memory. Limits are for one element, with TIME in nanoseconds."""

    name: str
    type: DataType
    offset: int
    quality_offset: int | None = None  # of one byte an element; None for a signal that is always good
    retain: bool = False
    first_index: int = 0  # Structured Text arrays need not count from 0
    minimum: float | None = None
    maximum: float | None = None
    labels: tuple[tuple[int, str], ...] = ()  # what its numbers mean

    def read(self, memory: Readable) -> Value:
        return self.type.unpack(memory, self.offset)

    def quality(self, memory: Readable) -> Quality:
        """For an array, that of its worst element."""
        if self.quality_offset is None:
            return Quality.GOOD
        return Quality(max(memory[self.quality_offset : self.quality_offset + self.type.length]))

    @property
    def spans(self) -> list[Span]:
        """Where in memory its value is, and its quality if it has one."""
        value, at = (self.offset, self.offset + self.type.size), self.quality_offset
        return [value] if at is None else [value, (at, at + self.type.length)]

    @property
    def is_wire(self) -> bool:
        """Neither a block's hidden state nor the compiler's own."""
        return "$" not in self.name and not self.name.rpartition(".")[2].startswith("_")

    def elements(self) -> list[Self]:
        """A scalar is its own only element."""
        return [self] if self.type.count is None else [self.element(index) for index in range(self.type.count)]

    def element(self, position: int) -> Self:
        """The element at `position`, counted from 0, as a signal of its own, named like `levels[3]`."""
        return replace(
            self,
            name=f"{self.name}[{position + self.first_index}]",
            type=self.type.element,
            offset=self.offset + position * self.type.width,
            quality_offset=None if self.quality_offset is None else self.quality_offset + position,
        )


class Calendar(Enum):
    """The types of IEC 61131-3 that name a point in the calendar."""

    DATE = "DATE"
    DT = "DT"


class Role(Enum):
    """Who sets a tag, which tells a proof whether to leave it free."""

    INPUT = "input"
    NEVER_WRITTEN = "never written"  # by the IEC program that declares it
    ONLY_RESET = "only reset"
    COMPUTED = "computed"  # also a constant, a step, and a member of a function block instance

    __hash__ = object.__hash__  # that of `Enum` runs Python code


@quick_value()
class Tag(Signal):
    """A published signal. `safe` is for one element, with TIME in nanoseconds."""

    writable: bool = False
    is_output: bool = False
    doc: str = ""
    unit: str = ""
    modbus: Address | None = None
    status: Address | None = None  # its quality on Modbus: a bit (1 good), or a register (0 good, 1 uncertain, 2 bad)
    safe: Value = None  # shown in STOP and FAULT; None holds the last value
    field: FieldPoint | None = None
    calendar: Calendar | None = None  # for a TIME that counts from the start of 1970
    is_time_of_day: bool = False  # for a TIME that is a TOD of Structured Text
    written_flag: int | None = None  # the offset of the BOOL that a write sets, with `simulate` or `follow`
    folder: tuple[str, ...] = ()  # where OPC UA clients find it when they browse, from the outermost folder in
    encoding: Encoding | None = None  # of the value at `modbus`; None is its own type, in the project's order
    is_device_signal: bool = False  # such as `rack.online`, which the polling of that device sets
    is_alarm_signal: bool = False  # such as `trip.active`
    # These two only tell a panel what to offer, for the variables of an IEC program.
    is_computed: bool = dataclasses.field(default=False, compare=False)  # the program does more to it than reset it
    block: str = dataclasses.field(default="", compare=False)  # the function block instance of which it is a part
    role: Role = dataclasses.field(default=Role.COMPUTED, compare=False)
    is_assigned: bool = dataclasses.field(default=False, compare=False)  # IEC code may write it, whatever its role

    @property
    def element_registers(self) -> int:
        """How many registers, or bits, one element takes at `modbus`."""
        return self.encoding.registers if self.encoding else register_count(self.type.element)

    @property
    def device_name(self) -> str | None:
        """Of the field device on which it lives, or about which it tells."""
        if self.is_device_signal:
            return self.name.rpartition(".")[0]
        return self.field.device if self.field else None

    def takes_writes(self, polls_field: bool = True) -> bool:
        """Clients cannot write a tag that belongs to a field device while the devices are polled."""
        return self.writable and not (polls_field and self.device_name)

    def allows(self, value: Value) -> bool:
        """NaN is within no limit."""
        return (self.minimum is None or value >= self.minimum) and (self.maximum is None or value <= self.maximum)


@dataclass(frozen=True, slots=True)
class Selector:
    """A manual selector. Output `outputs[n]` has the number n + 1 and the coil `coils + n`."""

    name: str
    outputs: tuple[str, ...]
    mailbox: int  # the offset of the UINT through which a press enters the scan
    doc: str = ""
    register: int | None = None  # a holding register
    coils: int | None = None
    folder: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SlowTask:
    """A program that runs in scan 1, and then once in every `period` scans."""

    period: int
    spans: tuple[tuple[int, int], ...]  # where each variable that it uses starts and ends in memory
    has_any_phase: bool = False  # in a system, whose member may have been stopped for any number of scans

    def has_run_by(self, scan: int) -> int:
        """The scan by which it has seen what this scan takes."""
        return scan + (self.period - 1 if self.has_any_phase else (1 - scan) % self.period)

    def uses(self, signal: Signal) -> bool:
        return any(start <= signal.offset < end for start, end in self.spans)


@dataclass(frozen=True, slots=True)
class OpcUaSettings:
    dates: bool = False  # DATE and DT are published as DateTime, and not as Duration
    has_members: bool = False  # of a system: each name starts with its member's, and its folders lie in that member
    # A project may have a model from NodeSet files, or give tags other node ids. Its own nodes then move to the first
    # namespace that the model leaves free.
    namespaces: tuple[tuple[int, str], ...] = ()  # the index and the URI of each of the model's
    project_index: int = 2
    bindings: Mapping[str, Binding] = field(default_factory=dict, hash=False)  # by the name of a tag or an element
    packed_model: bytes = field(default=b"", repr=False)  # a `NodeSet`, which only the OPC UA server needs to unpack

    def node_id(self, name: str) -> str:
        """Of a tag, an element, a command or a part of `$system`, by its name as the project spells it."""
        return binding.node if (binding := self.bindings.get(name)) else f"ns={self.project_index};s={name}"

    def binding(self, name: str) -> Binding | None:
        """An element that has no node of its own in the model gives that of its array."""
        array = name.rpartition("[")[0] if name.endswith("]") else name
        return self.bindings.get(name) or self.bindings.get(array)

    def uris(self, project: str) -> dict[int, str]:
        """By their indexes, the namespaces of the model and of the project with that name."""
        uris, own = dict(self.namespaces), PROJECT_URI_START + quote(project, safe="")
        while own in uris.values():  # the model is the project's own export
            own += ":controller"
        return uris | {self.project_index: own}

    def is_date(self, tag: Tag) -> bool:
        if (binding := self.binding(tag.name)) and binding.variant:
            return binding.variant == BuiltIn.DateTime
        return self.dates and tag.calendar is not None


@dataclass(frozen=True)
class Interface:
    """All that a server needs to know. Every tag lies in the first `image_size` bytes of memory."""

    name: str
    cycle: int  # nanoseconds
    image_size: int
    tags: tuple[Tag, ...] = ()
    selectors: tuple[Selector, ...] = ()
    # The project's files, and each one's size and SHA-256, by which the web server keeps them out of the screen.
    source_paths: tuple[Path, ...] = field(default=(), compare=False, kw_only=True)
    source_digests: frozenset[tuple[int, bytes]] = field(default=frozenset(), compare=False, kw_only=True)
    doc: str = ""
    modbus: ModbusSettings = field(default_factory=ModbusSettings)
    devices: tuple[Device, ...] = ()
    screen: Path | None = None  # a folder with the project's own index.html
    screen_plan: ScreenPlan = field(default_factory=ScreenPlan, compare=False, kw_only=True)  # or a screen file
    slow_tasks: tuple[SlowTask, ...] = ()
    # Where in memory the qualities of polled inputs start and end, and those of what is computed from them.
    polled_qualities: tuple[tuple[int, int], ...] = ()
    opcua: OpcUaSettings = field(default_factory=OpcUaSettings)
    calendar_offset: int | None = None  # where the TIME `$calendar` lies, in a program that reads the calendar
    alarm_table: AlarmTable = field(default_factory=AlarmTable)
    watch: CheckWatch = field(default_factory=CheckWatch, compare=False, kw_only=True)

    def __getstate__(self) -> dict[str, object]:
        """Without the cached properties, which another thread may add to while this one is pickling."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _tags_by_name(self) -> dict[str, Tag]:
        return {tag.name.casefold(): tag for tag in self.tags}

    @cached_property
    def _tags_as_written(self) -> dict[str, Tag]:
        return {tag.name: tag for tag in self.tags}

    @cached_property
    def selectors_by_name(self) -> dict[str, Selector]:
        """By the case-folded name."""
        return {selector.name.casefold(): selector for selector in self.selectors}

    @cached_property
    def commands(self) -> dict[str, tuple[Selector, int]]:
        """Each selector output's selector and number, by a case-folded name such as `panel.start`."""
        return {
            f"{selector.name}.{output}".casefold(): (selector, number)
            for selector in self.selectors
            for number, output in enumerate(selector.outputs, 1)
        }

    @cached_property
    def safe_values(self) -> list[Patch]:
        safe_tags = (tag for tag in self.tags if tag.safe is not None)
        return [(tag.offset, tag.type.element.pack(tag.safe) * tag.type.length) for tag in safe_tags]

    @property
    def alarms(self) -> tuple[Alarm, ...]:
        return self.alarm_table.alarms

    @cached_property
    def alarms_as_written(self) -> dict[str, Alarm]:
        return {alarm.name: alarm for alarm in self.alarms}

    @cached_property
    def _alarms_by_name(self) -> dict[str, Alarm]:
        return {alarm.name.casefold(): alarm for alarm in self.alarms}

    def alarm(self, name: str) -> Alarm:
        """In any letter case."""
        if found := self.alarms_as_written.get(name) or self._alarms_by_name.get(name.casefold()):
            return found
        hint = did_you_mean(name, self.alarms_as_written) if self.alarms else f"{self.name} has no alarms."
        raise UnknownSignal(f"there is no alarm '{name}'. {hint}".rstrip())

    def index_names(self) -> None:
        """Builds now what the first write would build. With tens of thousands of tags that takes a whole cycle."""
        for index in ("_tags_as_written", "_tags_by_name", "alarms_as_written"):
            getattr(self, index)

    def has_tag(self, name: str) -> bool:
        return name.casefold() in self._tags_by_name

    def tag(self, name: str) -> Tag:
        """In any letter case; `levels.3` and `levels[3]` give an element."""
        return self._tags_as_written.get(name) or find_signal(self._tags_by_name, name, "tag")

    def safe_image(self, image: AnyImage) -> AnyImage:
        """The image as clients and field devices see it in STOP and FAULT."""
        return patched(image, self.safe_values)


AnySignal = TypeVar("AnySignal", bound=Signal)


def find_signal(by_folded_name: Mapping[str, AnySignal], name: str, noun: str) -> AnySignal:
    if found := by_folded_name.get(name.casefold()):
        return found
    element = _ELEMENT.fullmatch(re.sub(r",\s*", "][", name))  # `grid[1, 3]` is `grid[1][3]`
    if element and (array := by_folded_name.get(element[1].casefold())) and array.type.count:
        position = int(element[2] or element[3]) - array.first_index
        if 0 <= position < array.type.count:
            return array.element(position)
        last = array.first_index + array.type.count - 1
        raise UnknownSignal(f"there is no {noun} '{name}': {array.name} has elements {array.first_index} to {last}")
    hint = did_you_mean(name, (signal.name for signal in by_folded_name.values()))
    raise UnknownSignal(f"there is no {noun} '{name}'. {hint}".rstrip())
