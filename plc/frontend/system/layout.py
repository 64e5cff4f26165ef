"""Lays the members out in one memory, and gives their signals the names and places that they have in the system."""

from __future__ import annotations

import math
import zlib
from collections import Counter
from dataclasses import replace
from typing import Any

from plc.frontend.system.wiring import Wired
from plc.ir.assembly import Assembly
from plc.model.datatypes import BOOL, BYTE, TIME, ULINT, USINT, DataType, Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Device, Header, OpcUaSettings, Program, Signal, Tag
from plc.model.program.alarms import MAX_ALARMS, Alarm, AlarmTable
from plc.model.program.checks import Check, CheckWatch
from plc.model.program.hazards import Hazard
from plc.model.program.interface import SlowTask
from plc.model.program.members import (
    ELSEWHERE,
    MODE_LABELS,
    REASON,
    RUNNING,
    Member,
    MemberLink,
    SystemInterface,
    field_outputs,
    outbox_size,
)

_ANY_UNIT = 255


class SystemLayout:
    def __init__(self, name: str, members: list[Wired]) -> None:
        self._wired, self._places = members, {member: place for place, member in enumerate(members)}
        self._assembly = assembly = Assembly(name, math.gcd(*(each.program.interface.cycle for each in members)))
        self._devices: list[Device] = []
        self._polled: list[tuple[int, int]] = []
        self._calendar = None
        if any(each.program.interface.calendar_offset is not None for each in members):
            self._calendar = self._add("$calendar", TIME)
        self._modes = assembly.reserve(len(members))
        assembly.memory[self._modes :] = bytes([RUNNING]) * len(members)
        # Servers see only the image, so all that they need lies before the members.
        self._faults = {each: assembly.reserve(1 + REASON.size) for each in members if each.program.loops or each.plant}
        self._spare_qualities = {each: assembly.reserve(_missing_qualities(each)) for each in self._faults}
        self._starts = {each: self._add(f"{each.name}.$started", ULINT) for each in members if self._polled_by(each)}
        self._bases = {each: assembly.reserve(len(each.program.memory), 8) for each in members}

    def program(self, is_alone: bool) -> Program:
        assembly = self._assembly
        if sum(len(each.program.interface.alarms) for each in self._wired) > MAX_ALARMS:
            raise PlcError(f"the members of {assembly.name} have more than the limit of {MAX_ALARMS:,} alarms in all")
        members = tuple(map(self._member, self._wired))
        interface = SystemInterface(
            assembly.name,
            assembly.cycle,
            members[-1].base + members[-1].interface.image_size,
            tuple(assembly.tags),
            tuple(assembly.selectors),
            devices=tuple(self._devices),
            slow_tasks=tuple(assembly.slow_tasks),
            polled_qualities=tuple(self._polled),
            opcua=OpcUaSettings(dates=True, has_members=True),
            calendar_offset=self._calendar,
            alarm_table=AlarmTable(tuple(_alarm(each, own) for each in members for own in each.interface.alarms)),
            watch=_watch(members),
            members=members,
            is_alone=is_alone,
        )
        counts = sum((Counter(each.program.block_counts) for each in self._wired), Counter[str]())
        for each in self._wired:
            assembly.origins.add(each.program.origins, f" of {each.name}")
        hazards = [own for each in self._wired for own in self._hazards(each)]
        assembly.reserve(0, 8)
        return Program(
            interface,
            bytes(assembly.memory),
            assembly.signals,
            assembly.seeds,
            block_counts=dict(counts),
            feedback=assembly.feedback,
            instances=assembly.instances,
            charts=assembly.charts,
            origins=assembly.origins,
            hazards=hazards,
            checks=[_check(each.name, own) for each in self._wired for own in each.program.checks],
            vocabularies={each.name.casefold(): each.program.vocabularies[""] for each in self._wired},
        )

    def _hazards(self, wired: Wired) -> list[Hazard]:
        base, own = self._bases[wired], wired.program.hazards
        return [replace(each, where=f"{wired.name}.{each.where}", flag=base + each.flag) for each in own]

    def _add(self, name: str, datatype: DataType, retain: bool = False) -> int:
        offset = self._assembly.allocate(datatype)
        self._assembly.add(Signal(name, datatype, offset, retain=retain))
        return offset

    def _polled_by(self, wired: Wired) -> list[Device]:
        """The devices that the field process reaches: members that run elsewhere, and those with no stand-in."""
        joins, devices = wired.joins, wired.program.interface.devices
        return [each for each in devices if (joins[each] not in self._places if each in joins else not wired.plant)]

    def _member(self, wired: Wired) -> Member:
        assembly, program, own = self._assembly, wired.program, wired.program.interface
        base, prefix, period = self._bases[wired], wired.name + ".", own.cycle // assembly.cycle
        assembly.memory[base : base + len(program.memory)] = program.memory
        linked = {device: target for device, target in wired.joins.items() if target in self._places}
        polled = self._polled_by(wired)
        self._add_signals(wired, {each.name for each in linked}, {each.name for each in polled})
        self._devices += [_polled_device(device, wired) for device in polled]
        self._polled += [(base + start, base + end) for start, end in own.polled_qualities] if polled else []
        assembly.selectors += [
            replace(each, name=prefix + each.name, mailbox=base + each.mailbox) for each in own.selectors
        ]
        assembly.slow_tasks += [_slow_task(task, base, period) for task in own.slow_tasks]
        assembly.seeds += [assembly.signals[(prefix + each.name).casefold()] for each in program.seeds]
        assembly.instances |= {prefix + path: block for path, block in program.instances.items()}
        assembly.charts += [each._replace(name=prefix + each.name, member=prefix) for each in program.charts]
        assembly.feedback += [] if wired.spec.copy else [f"{wired.spec.key.text}: {each}" for each in program.feedback]
        return Member(
            wired.name,
            own,
            wired.code,
            tuple(program.loops),
            base,
            len(program.memory),
            period,
            self._add_status(wired),
            self._faults.get(wired),
            {each.name: program.signal(each.name).offset for each in own.selectors},
            wired.unit,
            wired.spec.ports.get("modbus"),
            wired.spec.ports.get("opcua"),
            wired.plant,
            tuple(self._link(wired, device, target) for device, target in linked.items()),
            self._starts.get(wired),
        )

    def _add_status(self, wired: Wired) -> int:
        """Gives the offset of the mode. It is retained for `--resume`."""
        add, base, name = self._assembly.add, self._bases[wired], wired.name
        mode = self._modes + self._places[wired]
        add(
            Tag(
                f"{name}.$mode", USINT, mode, retain=True, labels=MODE_LABELS, safe=0, doc="The mode of this controller"
            )
        )
        add(Signal(f"{name}.$scans", ULINT, base + Header.SCAN, retain=True))
        add(Signal(f"{name}.$time", TIME, base + Header.TIME, retain=True))
        if (fault := self._faults.get(wired)) is not None:
            add(Signal(f"{name}.$fault", USINT, fault, retain=True))
            add(Signal(f"{name}.$reason", REASON, fault + 1, retain=True))
        return mode

    def _add_signals(self, wired: Wired, linked: set[str], polled: set[str]) -> None:
        assembly, base, prefix = self._assembly, self._bases[wired], wired.name + "."
        spare = self._spare_qualities.get(wired)
        tags = {}
        for tag in wired.program.interface.tags:
            changes = _moved(tag, prefix, base) | _in_system(tag, prefix, base, linked, polled)
            if tag.quality_offset is None and spare is not None:  # so that it can show as bad in its member's FAULT
                changes["quality_offset"], spare = spare, spare + tag.type.length
            tags[tag.name] = moved = replace(tag, **changes)
            if tag.device_name not in (None, *polled) and not tag.is_output:
                self._start_input(tag, moved, is_linked=tag.device_name in linked)
        assembly.tags += tags.values()
        for signal in wired.program.signals.values():
            placed = tags.get(signal.name) or replace(signal, **_moved(signal, prefix, base))
            assembly.signals[placed.name.casefold()] = placed

    def _start_input(self, own: Tag, tag: Tag, is_linked: bool) -> None:
        """A linked input is bad until its first poll. A device for which a plant stands in is always there."""
        memory, datatype = self._assembly.memory, tag.type
        if own.is_device_signal:
            memory[tag.offset] = not is_linked and own.name.endswith(".online")
        elif is_linked and own.field and own.field.substitute is not None:
            memory[tag.offset : tag.offset + datatype.size] = (
                datatype.element.pack(own.field.substitute) * datatype.length
            )
        if tag.quality_offset is not None:
            quality = Quality.BAD if is_linked and not own.is_device_signal else Quality.GOOD
            memory[tag.quality_offset : tag.quality_offset + datatype.length] = bytes([quality]) * datatype.length

    def _link(self, wired: Wired, device: Device, target: Wired) -> MemberLink:
        prefix, outputs = f"{wired.name}.{device.name}.$", field_outputs(wired.program.interface, device)
        cut, up = self._add(prefix + "cut", BOOL), self._add(prefix + "up", BOOL)
        next_poll, failed_until = self._add(prefix + "next_poll", TIME), self._add(prefix + "failed_until", TIME)
        outbox = 0
        if outputs:
            # State carries over by name, and what waits must not go to other outputs after an online change.
            places = [f"{tag.name} {tag.type} {tag.field.address} {tag.field.type}" for tag in outputs if tag.field]
            mark = zlib.crc32("\n".join([target.name, *places]).casefold().encode())
            outbox = self._add(f"{prefix}outbox_{mark:08x}", BYTE.array(outbox_size(outputs)), retain=True)
        return MemberLink(device, self._places[target], cut, up, next_poll, failed_until, outbox)


def _missing_qualities(member: Wired) -> int:
    return sum(tag.type.length for tag in member.program.interface.tags if tag.quality_offset is None)


def _moved(signal: Signal, prefix: str, base: int) -> dict[str, Any]:
    quality = None if signal.quality_offset is None else base + signal.quality_offset
    return {"name": prefix + signal.name, "offset": base + signal.offset, "quality_offset": quality}


def _in_system(tag: Tag, prefix: str, base: int, linked: set[str], polled: set[str]) -> dict[str, Any]:
    """The field process sees only the tags of the devices that it polls. Nobody writes what a link supplies."""
    changes: dict[str, Any] = {"block": prefix + tag.block} if tag.block else {}
    if tag.written_flag is not None:
        changes["written_flag"] = base + tag.written_flag
    if (device := tag.device_name) in polled:
        changes["field"] = tag.field and replace(tag.field, device=prefix + tag.field.device)
    elif device:
        changes |= {"field": None, "is_device_signal": False, "writable": tag.writable and device not in linked}
    return changes


def _polled_device(device: Device, member: Wired) -> Device:
    name = f"{member.name}.{device.name}"
    if target := member.joins.get(device):
        return replace(
            device, name=name, tcp=ELSEWHERE, rtu=None, rtu_framing=False, gateway=False, unit=target.unit or _ANY_UNIT
        )
    return replace(device, name=name)


def _alarm(member: Member, own: Alarm) -> Alarm:
    prefix = member.name + "."
    return own._replace(name=prefix + own.name, group=own.group and prefix + own.group, cell=member.base + own.cell)


def _check(member: str, own: Check) -> Check:
    return replace(own, name=f"{member}.{own.name}", member=member)


def _watch(members: tuple[Member, ...]) -> CheckWatch:
    checks = (
        own._replace(check=_check(each.name, own.check), cell=each.base + own.cell)
        for each in members
        for own in each.interface.watch.checks
    )
    return CheckWatch(tuple(checks), tuple(each.base + at for each in members for at in each.interface.watch.totals))


def _slow_task(task: SlowTask, base: int, period: int) -> SlowTask:
    spans = tuple((base + start, base + end) for start, end in task.spans)
    return SlowTask(task.period * period, spans, has_any_phase=True)
