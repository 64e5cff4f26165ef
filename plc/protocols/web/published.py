"""What every client may see: the published tags and the controller's mode. Nothing here knows another signal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plc.core.requests import Mode
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.datatypes import Buffer, Quality
from plc.model.program import Encoding, Interface, Selector, Signal, Tag
from plc.model.program.alarms import Alarm
from plc.model.program.members import members_of
from plc.model.values import MILLISECOND
from plc.protocols.web.messages import Json, json_value
from plc.protocols.web.probes import memory_slices, spans_of
from plc.protocols.web.screen_pages import find_page, member_screens

_TAGS_IN_A_BLOCK = 64


def describe_project(interface: Interface, polls_field: bool) -> Json:
    inputs = _inputs(interface)
    return {
        "name": interface.name,
        "doc": interface.doc,
        "cycle_ms": interface.cycle / MILLISECOND,
        "commands": [_describe_selector(selector) for selector in interface.selectors],
        "tags": [_describe_tag(tag, tag.name in inputs, polls_field) for tag in interface.tags],
        **({"members": [member.name for member in members_of(interface)]} if members_of(interface) else {}),
        **({"screen": "/"} if interface.screen or find_page(interface, "/") else {}),
        **({"screens": screens} if (screens := dict(member_screens(interface))) else {}),
        **({"alarms": [_describe_alarm(alarm) for alarm in interface.alarms]} if interface.alarms else {}),
    }


def _describe_alarm(alarm: Alarm) -> Json:
    return {
        "name": alarm.name,
        "message": alarm.message_at(""),
        "priority": alarm.priority,
        "unit": alarm.unit,
        "max_shelve_ms": alarm.max_shelve / MILLISECOND,
    }


def _inputs(interface: Interface) -> set[str]:
    """Only an IEC program lets clients write outputs. It has other variables too, so there %I marks the inputs."""
    if members := members_of(interface):
        own = {member.code: _inputs(member.interface) for member in {each.code: each for each in members}.values()}
        return {f"{member.name}.{name}" for member in members for name in own[member.code]}
    tags = [tag for tag in interface.tags if tag.writable and not tag.is_output]
    polled = {tag.name for tag in tags if tag.field}
    located = {tag.name for tag in tags if tag.modbus and not tag.modbus.table.is_writable} - polled
    has_variables = located and any(tag.is_output and tag.writable for tag in interface.tags)
    return located | polled if has_variables else {tag.name for tag in tags}


def _describe_selector(selector: Selector) -> Json:
    return {"name": selector.name, "outputs": selector.outputs, "doc": selector.doc}


def describe_signal_type(signal: Signal) -> Json:
    datatype = signal.type
    shape = {"type": datatype.public_name, "size": datatype.count, "first_index": signal.first_index}
    return {"name": signal.name, **shape, **({"characters": datatype.characters} if datatype.characters else {})}


def _describe_tag(tag: Tag, is_input: bool, polls_field: bool) -> Json:
    low, high = (None if end is None else json_value(end, tag.type.element) for end in (tag.minimum, tag.maximum))
    return {
        **describe_signal_type(tag),
        "writable": tag.takes_writes(polls_field),
        "input": is_input,
        "output": tag.is_output,
        "doc": tag.doc,
        "unit": tag.unit,
        "min": low,
        "max": high,
        "labels": dict(tag.labels),
        "modbus": str(tag.modbus) if tag.modbus else None,
        **({"encoding": _describe_encoding(tag.encoding)} if tag.encoding else {}),
        **({"computed": True} if tag.is_computed else {}),
        **({"block": tag.block} if tag.block else {}),
        **({"alarm": True} if tag.is_alarm_signal else {}),
    }


def _describe_encoding(encoding: Encoding) -> Json:
    scaling = {"scale": encoding.scale, "offset": encoding.offset}
    return {"type": encoding.type.name, **scaling, "order": encoding.letters, "read_only": encoding.read_only}


def condition(frame: Frame, scan: int) -> Json:
    """It says that something is forced but not what, since that may be an unpublished signal."""
    return {
        "scan": scan,
        "mode": frame.mode.name,
        "reason": frame.reason,
        "paused": frame.manual,
        "forcing": bool(frame.forced),
    }


def quality_label(signal: Signal, memory: Buffer, frame: Frame) -> str:
    return (Quality.BAD if frame.mode is Mode.FAULT else signal.quality(memory)).label


def reading(signals: Mapping[str, Signal], memory: Buffer, frame: Frame) -> Json:
    return {
        "values": {name: json_value(signal.read(memory), signal.type) for name, signal in signals.items()},
        "quality": {name: quality_label(signal, memory, frame) for name, signal in signals.items()},
    }


def fingerprint(signal: Signal, memory: Buffer) -> bytes:
    """Changes when the signal's value or quality does, and costs far less than reading them."""
    value, at = bytes(memory[signal.offset : signal.offset + signal.type.size]), signal.quality_offset
    return value if at is None else value + memory[at : at + signal.type.length]


class _Block(NamedTuple):
    """Neighbours in memory. One comparison clears them all, which counts where alarms bring tags by the thousand."""

    tags: Sequence[Tag]
    parts: list[slice]


def _blocks(tags: Sequence[Tag]) -> list[_Block]:
    tags = sorted(tags, key=lambda tag: tag.offset)
    groups = (tags[start : start + _TAGS_IN_A_BLOCK] for start in range(0, len(tags), _TAGS_IN_A_BLOCK))
    return [_Block(group, memory_slices(sorted(span for tag in group for span in spans_of(tag)))) for group in groups]


class TagChanges:
    """One client's updates. Each holds the tags that differ from what the client was last sent."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._generation = -1
        self._frame: Frame | None = None
        self._blocks: list[_Block] = []

    def messages(self) -> list[Json]:
        link = self._link
        frame = link.frame()
        messages: list[Json] = []
        if self._generation != link.generation:
            self._generation, self._frame = link.generation, None
            self._blocks = _blocks(link.interface.tags)
            messages.append({"type": "project", **describe_project(link.interface, link.options.field)})
        changed = {tag.name: tag for tag in self._changed(frame)}
        self._frame = frame
        state = condition(frame, link.system(frame).scans) | reading(changed, frame.image, frame)
        return [*messages, {"type": "state", **state}]

    def _changed(self, frame: Frame) -> tuple[Tag, ...]:
        before, tags = self._frame, self._link.interface.tags
        if before is None or before.mode is not frame.mode:
            return tags
        if before is frame:
            return ()
        old, new = before.image, frame.image
        moved = (block for block in self._blocks if any(old[part] != new[part] for part in block.parts))
        return tuple(tag for block in moved for tag in block.tags if fingerprint(tag, old) != fingerprint(tag, new))
