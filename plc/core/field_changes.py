"""What an online change would do to the field devices, in words for its preview."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields

from plc.core.listing import listed
from plc.model.program import Device, Interface, Tag
from plc.model.values import format_duration, format_value


def field_changes(old: Interface, new: Interface) -> Iterator[str]:
    yield from _device_changes(old, new)
    yield from _point_changes(old, new)


def _device_changes(old: Interface, new: Interface) -> Iterator[str]:
    """Each device has lines of its own, so that none can hide at the end of a long list."""
    before, after = ({device.name.casefold(): device for device in each.devices} for each in (old, new))
    for key, device in after.items():
        if (earlier := before.get(key)) is None:
            yield f"new field device: {device.name} at {_place(device)}"
            continue
        if _place(earlier) != _place(device):
            yield f"the field device {device.name} moves from {_place(earlier)} to {_place(device)}"
        settings = _settings(earlier)
        for name, value in _settings(device).items():
            if value != settings[name]:
                yield f"the {name} of the field device {device.name} goes from {settings[name]} to {value}"
    for key, device in before.items():
        if key not in after:
            yield f"removed field device: {device.name} at {_place(device)}"


def _place(device: Device) -> str:
    return f"{device.tcp or device.rtu} (unit {device.unit})"


def _settings(device: Device) -> dict[str, object]:
    hidden = ("name", "tcp", "rtu", "unit", "signals", "rtu_framing", "on_change")
    settings = {each.name: getattr(device, each.name) for each in fields(device) if each.name not in hidden}
    settings |= {name: format_duration(settings[name]) for name in ("poll", "timeout", "connect_delay", "request_gap")}
    settings |= {"framing": "rtu" if device.rtu_framing else "tcp"}
    settings |= {"write setting": "on-change" if device.on_change else "always"}
    return {name.replace("_", " "): value for name, value in settings.items()}


def _point_changes(old: Interface, new: Interface) -> Iterator[str]:
    before, after = ({tag.name.casefold(): tag for tag in each.tags if tag.field} for each in (old, new))
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key, tag in after.items():
        if key not in before:
            groups[f"new {_group(tag)}"].append(f"{tag.name} ({_point(tag)})")
        elif _point(before[key]) != _point(tag):
            groups[f"changed {_group(tag)}"].append(f"{tag.name} (from {_point(before[key])} to {_point(tag)})")
    for key, tag in before.items():
        if key not in after:
            groups[f"removed {_group(tag)}"].append(f"{tag.name} ({_point(tag)})")
    return (f"{heading}: {listed(points)}" for heading, points in groups.items())


def _group(tag: Tag) -> str:
    assert tag.field
    return f"field {'outputs' if tag.is_output else 'inputs'} on {tag.field.device}"


def _point(tag: Tag) -> str:
    """All that decides what is read or written."""
    point = tag.field
    assert point
    wire_type = point.type.array(tag.type.count) if tag.type.count else point.type
    words = ["writing" if tag.is_output else "reading", point.device, str(point.address), f"as {wire_type}"]
    if point.raw and point.scaled:
        words.append(f"with {point.raw[0]}..{point.raw[1]} meaning {point.scaled[0]}..{point.scaled[1]}")
    words += (f"with {remark}" for remark in point.encoding.remarks())
    for name, value in (("substitute", point.substitute), ("safe value", tag.safe)):
        if value is not None:
            words.append(f"with the {name} {format_value(value, tag.type.element)}")
    return " ".join(words)
