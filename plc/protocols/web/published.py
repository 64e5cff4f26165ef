"""What every client may see: the published tags and the controller's mode. Nothing here knows another signal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plc.core.requests import Mode
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.datatypes import Quality, Readable
from plc.model.page_selection import ChangeFinder, Selection
from plc.model.paged import PagedBytes
from plc.model.program import Encoding, Interface, Selector, Signal, Tag
from plc.model.program.alarms import Alarm
from plc.model.program.members import members_of
from plc.model.values import MILLISECOND
from plc.protocols.web.long_arrays import ArrayUpdates, changed_elements, is_long, start_of
from plc.protocols.web.messages import Json, json_value
from plc.protocols.web.probes import memory_slices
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


def quality_label(signal: Signal, memory: Readable, frame: Frame) -> str:
    return (Quality.BAD if frame.mode is Mode.FAULT else signal.quality(memory)).label


def reading(signals: Mapping[str, Signal], memory: Readable, frame: Frame) -> Json:
    return {
        "values": {name: json_value(signal.read(memory), signal.type) for name, signal in signals.items()},
        "quality": {name: quality_label(signal, memory, frame) for name, signal in signals.items()},
    }


def fingerprint(signal: Signal, memory: Readable) -> bytes:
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
    return [_Block(group, memory_slices(sorted(span for tag in group for span in tag.spans))) for group in groups]


def _finder(tags: Sequence[Tag]) -> ChangeFinder[Sequence[Tag]]:
    """The same blocks for a large memory, in which a long array is a block by itself."""
    short = sorted((tag for tag in tags if not is_long(tag)), key=lambda tag: tag.offset)
    groups = [short[start : start + _TAGS_IN_A_BLOCK] for start in range(0, len(short), _TAGS_IN_A_BLOCK)]
    groups += [[tag] for tag in tags if is_long(tag)]
    return ChangeFinder((group, [span for tag in group for span in tag.spans]) for group in groups)


class TagChanges:
    """One client's updates. Each holds the tags that differ from what the client was last sent."""

    def __init__(self, link: Link, arrays: ArrayUpdates = ArrayUpdates.WHOLE) -> None:
        self._link, self._arrays = link, arrays
        self._generation = -1
        self._frame: Frame | None = None
        self._tags: Sequence[Tag] = ()
        self._blocks: list[_Block] = []
        self._finder: ChangeFinder[Sequence[Tag]] | None = None  # in their place

    def messages(self) -> list[Json]:
        link = self._link
        frame = link.frame()
        messages: list[Json] = []
        if self._generation != link.generation:
            self._take_program(frame)
            messages.append({"type": "project", **describe_project(link.interface, link.options.field)})
        changed, before = self._changed(frame), self._frame
        self._frame = frame
        if before and self._finder and self._arrays is not ArrayUpdates.WHOLE:
            readings = _reading_of_changes(changed, before, frame)
        else:
            readings = reading({tag.name: tag for tag in changed}, frame.image, frame)
        return [*messages, {"type": "state", **condition(frame, link.system(frame).scans), **readings}]

    def _take_program(self, frame: Frame) -> None:
        self._generation, self._frame, tags = self._link.generation, None, self._link.interface.tags
        self._tags = tags = tuple(map(start_of, tags)) if self._arrays is ArrayUpdates.START else tags
        self._blocks, self._finder = ([], _finder(tags)) if type(frame.image) is PagedBytes else (_blocks(tags), None)

    def _changed(self, frame: Frame) -> Sequence[Tag]:
        before = self._frame
        if before is None or before.mode is not frame.mode:
            return self._tags
        if before is frame:
            return ()
        old, new = before.image, frame.image
        if self._finder:
            found = (tag for group in self._finder.changed(old, new) for tag in group)
            return [tag for tag in found if is_long(tag) or fingerprint(tag, old) != fingerprint(tag, new)]
        moved = (block for block in self._blocks if any(old[part] != new[part] for part in block.parts))
        return [tag for block in moved for tag in block.tags if fingerprint(tag, old) != fingerprint(tag, new)]


def _reading_of_changes(tags: Sequence[Tag], old: Frame, new: Frame) -> Json:
    readings = reading({tag.name: tag for tag in tags if not is_long(tag)}, new.image, new)
    for tag in filter(is_long, tags):
        if runs := changed_elements(tag, old.image, new.image):
            readings.setdefault("elements", {})[tag.name] = runs
        if old.mode is not new.mode or Selection(tag.spans[1:]).differs(old.image, new.image):
            readings["quality"][tag.name] = quality_label(tag, new.image, new)
    return readings
