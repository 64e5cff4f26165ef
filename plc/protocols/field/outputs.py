"""Writes outputs that may be written any number of times."""

from __future__ import annotations

from collections.abc import Mapping

from pymodbus.constants import ExcCodes

from plc.core.registers.blocks import Block, write_blocks
from plc.core.registers.points import Point, is_nan
from plc.model.datatypes import Kind
from plc.model.paged import Image
from plc.protocols.field.client import Client, DeviceRefusal
from plc.protocols.field.refusals import Refusals

_LASTING_REFUSALS = (ExcCodes.ILLEGAL_FUNCTION, ExcCodes.ILLEGAL_ADDRESS)


def output_data(point: Point, image: Image, sent: Mapping[Point, bytes]) -> bytes:
    """No actuator can follow a NaN, so it gets the safe value, or else keeps what it has."""
    value = point.tag.read(image)
    if is_nan(value):
        safe = point.tag.safe
        if safe is None or is_nan(safe):
            return sent.get(point) or point.data(0, within_span=True)
        value = safe
    return point.data(value, within_span=True)


def may_be_partial(refusal: DeviceRefusal, block: Block) -> bool:
    """Whether only some of the block's points may be the cause. One refused output must not hold back the others."""
    return len(block.points) > 1 and refusal.code in (*_LASTING_REFUSALS, ExcCodes.ILLEGAL_VALUE)


class Outputs:
    def __init__(self, points: list[Point], refusals: Refusals) -> None:
        self.points, self._refusals = points, refusals
        self._blocks = write_blocks(points)
        self._switches = [point.tag.offset for point in points if point.tag.type.kind is Kind.BOOL]
        self._sent: dict[Point, bytes] = {}

    def have_switched(self, old: Image, new: Image) -> bool:
        """Between two images. The changes of BOOL outputs do not wait for a poll."""
        return bytes(map(old.__getitem__, self._switches)) != bytes(map(new.__getitem__, self._switches))

    async def write(self, client: Client, image: Image, only_changes: bool) -> None:
        blocks = []
        for block in self._blocks:
            data = {point: self._data(point, image) for point in block.points}
            is_due = not only_changes or not data.items() <= self._sent.items()
            blocks += await self._write(client, block, data) if is_due else [block]
        self._blocks = blocks

    async def _write(self, client: Client, block: Block, data: dict[Point, bytes]) -> list[Block]:
        """Gives the blocks to write next time."""
        try:
            await client.write(block.extent, block.joined(data), block.keep)
        except DeviceRefusal as refusal:
            if may_be_partial(refusal, block):
                parts = [part for half in block.halves() for part in await self._write(client, half, data)]
                return parts if refusal.code in _LASTING_REFUSALS else [block]
            client.counts.errors["refused_write"] += 1
            self._refusals.note(block, str(refusal))
        else:
            self._refusals.note_taken(block)
        self._sent.update({point: data[point] for point in block.points})
        return [block]

    def _data(self, point: Point, image: Image) -> bytes:
        return output_data(point, image, self._sent)
