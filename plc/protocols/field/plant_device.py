"""The Modbus devices that a plant model stands behind: the project's field points, seen from the other side."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from pymodbus.constants import ExcCodes

from plc.core.registers import pdus
from plc.core.registers.pdus import Extent, Query, Rejected, bytes_per_address
from plc.core.registers.points import Point
from plc.model.datatypes import Value
from plc.model.diagnostics import PlcError, printable
from plc.model.program import Table
from plc.protocols.modbus.service import Answer, Service

_ADDRESSES = 65_536
_MOST_LOGGED = 100  # different refusals


class _Unit:
    def __init__(self) -> None:
        self.tables = {table: bytearray(_ADDRESSES * bytes_per_address(table)) for table in Table}
        self.owners: dict[Table, dict[int, Point]] = {table: {} for table in Table}
        self.ends = dict.fromkeys(Table, 0)
        self.failed: set[Point] = set()
        self._bits: dict[int, list[int]] = {}  # by holding register: the bits that are inputs, and outputs

    def add(self, point: Point) -> None:
        table, start, _ = point.extent
        for address in range(start, point.extent.end):
            other = self.owners[table].setdefault(address, point)
            if other.device != point.device:
                raise PlcError(
                    f"the devices '{other.device.name}' and '{point.device.name}' both have {table.value} {address} on"
                    f" unit {point.device.unit}; run a plant for each, with --device NAME"
                )
            if point.tag.is_output:
                self.owners[table][address] = point
        if point.mask and table is Table.HOLDING:
            self._bits.setdefault(start, [0, 0])[point.tag.is_output] |= point.mask
        self.ends[table] = max(self.ends[table], point.extent.end)

    def span(self, extent: Extent) -> memoryview:
        width = bytes_per_address(extent.table)
        return memoryview(self.tables[extent.table])[extent.start * width : extent.end * width]

    def answer(self, query: Query) -> bytes:
        if query.read:
            self._check_read(query.read)
        if query.write:
            self._check_write(query.write)
            span = self.span(query.write)
            sensed = self._input_bits(query.write)
            kept = int.from_bytes(span) & (int.from_bytes(query.keep) | sensed)
            span[:] = (kept | int.from_bytes(query.data) & ~sensed).to_bytes(len(span))
        return query.reply(bytes(self.span(query.read)) if query.read else b"")

    def _input_bits(self, extent: Extent) -> int:
        """In registers that have outputs too. No write changes them."""
        bits = (self._bits.get(address, (0, 0)) for address in range(extent.start, extent.end))
        masks = b"".join((inputs & ~outputs).to_bytes(2) for inputs, outputs in bits)
        return int.from_bytes(masks) if extent.table is Table.HOLDING else 0

    def _check_read(self, extent: Extent) -> None:
        if extent.end > self.ends[extent.table]:
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"a read of {extent} goes past the last point")
        for point in self.failed:
            if (
                point.extent.table is extent.table
                and point.extent.start < extent.end
                and extent.start < point.extent.end
            ):
                raise Rejected(ExcCodes.DEVICE_FAILURE, f"the sensor '{point.tag.name}' has failed")

    def _check_write(self, extent: Extent) -> None:
        for address in range(extent.start, extent.end):
            owner = self.owners[extent.table].get(address)
            if owner is None or not owner.tag.is_output:
                raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"{extent.table.value} {address} is not an output")


class PlantDevices(Service):
    """All on one port, told apart by their units."""

    def __init__(self, points: Iterable[Point]) -> None:
        self._units: dict[int, _Unit] = {}
        self._logged: set[str] = set()
        for point in points:
            if point.device.unit not in self._units:
                self._units[point.device.unit] = _Unit()
            self._units[point.device.unit].add(point)

    def get(self, point: Point) -> Value:
        """None for registers that mean no number."""
        reading = point.read(bytes(self._units[point.device.unit].span(point.extent)))
        return reading.value

    def set(self, point: Point, value: Value) -> None:
        """None is a failed sensor."""
        unit = self._units[point.device.unit]
        if value is None:
            unit.failed.add(point)
        else:
            unit.failed.discard(point)
            span, data = unit.span(point.extent), point.data(value, within_span=point.tag.is_output)
            span[:] = (int.from_bytes(span) & ~point.mask | int.from_bytes(data)).to_bytes(2) if point.mask else data

    def serves(self, unit: int) -> bool:
        return unit in self._units

    def answer(self, unit: int, pdu: bytes, client: str) -> Answer:
        if unit in (0, 255) and len(self._units) == 1:
            (unit,) = self._units
        try:
            if unit not in self._units:
                raise Rejected(ExcCodes.GATEWAY_NO_RESPONSE, f"there is no unit {unit}")
            return self._units[unit].answer(pdus.parse(pdu))
        except Rejected as rejection:
            self.note_refusal(client, f"{rejection} (exception {rejection.code:02X})")
            return pdus.exception_reply(pdu[0], rejection.code)

    def note_refusal(self, client: str, reason: str) -> None:
        """A master polls, so each reason is said once."""
        if reason not in self._logged and len(self._logged) < _MOST_LOGGED:
            self._logged.add(reason)
            self.log(f"refused {client}: {reason}")

    def log(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)
