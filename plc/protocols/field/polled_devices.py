"""The devices that a program has points on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from plc.core.field_places import relocated
from plc.core.registers.points import Point, points_of
from plc.model.program import Device, Interface, Tag


def polled_devices(interface: Interface, overrides: Iterable[tuple[str, str]]) -> dict[Device, list[Point]]:
    """Each at the address that `--device` gives it. The tags are gone through once, however many devices there are."""
    tags = defaultdict[str, list[Tag]](list)
    for tag in interface.tags:
        if tag.field:
            tags[tag.field.device].append(tag)
    devices = (relocated(device, overrides) for device in interface.devices if device.name in tags)
    return {device: points_of(replace(interface, tags=tuple(tags[device.name])), device) for device in devices}
