"""Writes a device's outputs."""

from __future__ import annotations

from collections.abc import Callable

from pymodbus.constants import ExcCodes

from plc.core.registers.blocks import Block, write_blocks
from plc.core.registers.points import Point, is_nan
from plc.model.datatypes import Kind
from plc.protocols.field.client import Client, DeviceRefusal

_LASTING_REFUSALS = (ExcCodes.ILLEGAL_FUNCTION, ExcCodes.ILLEGAL_ADDRESS)


class Outputs:
    def __init__(self, points: list[Point], log: Callable[[str], None]) -> None:
        self.points, self._log = points, log
        self._blocks = write_blocks(points)
        self._switches = [point.tag.offset for point in points if point.tag.type.kind is Kind.BOOL]
        self.has_safe_values = any(point.tag.safe is not None for point in points)
        self._sent: dict[Point, bytes] = {}
        self._refused: set[Point] = set()

    def switches(self, image: bytes) -> bytes:
        """The BOOL outputs, whose changes do not wait for a poll."""
        return bytes(map(image.__getitem__, self._switches))

    async def write(self, client: Client, image: bytes, only_changes: bool) -> None:
        blocks = []
        for block in self._blocks:
            data = {point: self._data(point, image) for point in block.points}
            is_due = not only_changes or not data.items() <= self._sent.items()
            blocks += await self._write(client, block, data) if is_due else [block]
        self._blocks = blocks

    async def _write(self, client: Client, block: Block, data: dict[Point, bytes]) -> list[Block]:
        """One refused output must not keep the others from the device. Gives the blocks to write next time."""
        try:
            await client.write(block.extent, block.joined(data), block.keep)
        except DeviceRefusal as refusal:
            if len(block.points) > 1 and refusal.code in (*_LASTING_REFUSALS, ExcCodes.ILLEGAL_VALUE):
                parts = [part for half in block.halves() for part in await self._write(client, half, data)]
                return parts if refusal.code in _LASTING_REFUSALS else [block]
            if not self._refused.issuperset(block.points):
                self._log(f"refuses a write of '{block.points[0].tag.name}' to {block.extent} ({refusal})")
            self._refused.update(block.points)
        else:
            self._refused.difference_update(block.points)
        self._sent.update({point: data[point] for point in block.points})
        return [block]

    def _data(self, point: Point, image: bytes) -> bytes:
        """No actuator can follow a NaN, so it gets the safe value, or else keeps what it has."""
        value = point.tag.read(image)
        if is_nan(value):
            safe = point.tag.safe
            if safe is None or is_nan(safe):
                return self._sent.get(point) or point.data(0, within_span=True)
            value = safe
        return point.data(value, within_span=True)
