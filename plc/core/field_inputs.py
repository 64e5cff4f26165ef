"""What a field input holds while nothing polls its device, and what a device's own signals hold."""

from __future__ import annotations

from collections.abc import Container

from plc.core.requests import Request, Write
from plc.model.datatypes import Quality
from plc.model.program import Device, Interface, Tag

NOT_POLLED = "field (not polled)"  # the client's name in recordings
PLANT = "plant"


def is_from_field(request: Request) -> bool:
    return request.client.startswith("field ")


def is_measurement(request: Request) -> bool:
    """From a device or a test's plant. It is no command, so it need not wait for a member to scan or to run."""
    return request.client == PLANT or is_from_field(request)


def lost_field_inputs(interface: Interface, but_for: Container[str] = ()) -> Request:
    """Marks the field inputs bad, each with its substitute if it has one, and the devices' signals false and bad."""
    polled = (tag for tag in interface.tags if tag.is_device_signal or (tag.field and not tag.is_output))
    return Request(tuple(_lost(tag) for tag in polled if tag.name not in but_for), client=NOT_POLLED)


def _lost(tag: Tag) -> Write:
    substitute = tag.field.substitute if tag.field else False
    return Write(tag.name, () if substitute is None else (substitute,) * tag.type.length, quality=Quality.BAD)


def signal_writes(device: Device, online: bool | None, write_failed: bool | None) -> tuple[Write, ...]:
    """For those of its signals that the device has. None is "not known", which shows as false and bad."""
    return tuple(
        Write(name, (bool(value),), quality=Quality.BAD if value is None else Quality.GOOD)
        for name, value in ((device.online_tag, online), (device.write_failed_tag, write_failed))
        if name
    )
