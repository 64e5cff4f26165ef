"""Where a program's outputs are in the field, and which of those places an online change leaves."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from plc.core.listing import listed
from plc.model.diagnostics import PlcError
from plc.model.program import Address, Device, Interface, Tag
from plc.model.program.modbus import REGISTER_BITS
from plc.model.values import BadValue, format_value, parse_endpoint

_SERIAL_PORT = re.compile(r"COM[0-9]+|.*[/\\].*", re.IGNORECASE)

Route = str | tuple[str, int]  # a serial port, or a host and a port


class Station(NamedTuple):
    """Equal for two entries of `devices` that surely mean the same box, whatever their names."""

    route: Route
    unit: int
    framing: tuple[int, str] | None  # at another speed or parity, a unit hears nothing


def relocated(device: Device, overrides: Iterable[tuple[str, str]]) -> Device:
    """Once `--device` has had its say."""
    where = {name.casefold(): where for name, where in overrides}.get(device.name.casefold())
    if where is None:
        return device
    if "://" not in where and (_SERIAL_PORT.fullmatch(where) or os.path.exists(where)):
        return replace(device, tcp=None, rtu=where)
    try:
        if "/" not in where and parse_endpoint(where):
            return replace(device, tcp=where, rtu=None)
    except BadValue:
        pass
    raise PlcError(f"--device {device.name}: '{where}' is neither HOST:PORT nor a serial port")


def station_of(device: Device) -> Station:
    if device.rtu:
        return Station(os.path.normcase(os.path.realpath(device.rtu)), device.unit, (device.baud, device.parity))
    host, port = parse_endpoint(device.tcp or "")
    return Station(("127.0.0.1" if host.lower() == "localhost" else host.lower(), port), device.unit, None)


def driven_addresses(interface: Interface, overrides: Sequence[tuple[str, str]]) -> dict[Station, set[Address]]:
    driven: dict[Station, set[Address]] = {}
    for device in interface.devices:
        addresses = driven.setdefault(station_of(relocated(device, overrides)), set())
        addresses.update(address for tag in _outputs(interface, device) for address in _addresses(tag))
    return driven


def is_driven(address: Address, driven: set[Address]) -> bool:
    """A bit is driven with its register, and a register with any of its bits."""
    bits = range(REGISTER_BITS) if address.bit is None else [address.bit]
    return any(replace(address, bit=bit) in driven for bit in (None, *bits))


def left_places(old: Interface, new: Interface, overrides: Sequence[tuple[str, str]]) -> Iterator[str]:
    """In words, for the preview."""
    driven = driven_addresses(new, overrides)
    for device in (relocated(each, overrides) for each in old.devices):
        kept, groups = driven.get(station_of(device), set()), defaultdict[str, list[str]](list)
        for tag in _outputs(old, device):
            if not (left := [address for address in _addresses(tag) if not is_driven(address, kept)]):
                continue
            if tag.safe is None:
                groups["left as they are, having no safe value"].append(f"{_spans(left)} ({tag.name})")
            else:
                value = format_value(tag.safe, tag.type.element)
                groups["left with their safe values"].append(f"{_spans(left)} ({tag.name} = {value})")
        for fate, places in groups.items():
            where = f"{device.name} at {device.tcp or device.rtu} (unit {device.unit})"
            yield f"places on {where} that are {fate}: {listed(places)}"


def _outputs(interface: Interface, device: Device) -> Iterator[Tag]:
    return (tag for tag in interface.tags if tag.is_output and tag.field and tag.field.device == device.name)


def _addresses(tag: Tag) -> list[Address]:
    assert tag.field
    first, count = tag.field.address, tag.field.encoding.registers * tag.type.length
    return [first.plus(step) for step in range(count)]


def _spans(addresses: list[Address]) -> str:
    """Such as `coil 0 to 3 and 7`."""
    if addresses[0].bit is not None:
        return " and ".join(map(str, addresses))
    numbers = {address.start for address in addresses}
    firsts, lasts = (sorted(each for each in numbers if each + step not in numbers) for step in (-1, 1))
    spans = (str(first) if first == last else f"{first} to {last}" for first, last in zip(firsts, lasts, strict=True))
    return f"{addresses[0].table.value} {' and '.join(spans)}"
