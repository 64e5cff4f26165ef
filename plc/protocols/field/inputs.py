"""A device's inputs: polling them, and finding what the controller has not got yet."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import groupby

from pymodbus.constants import ExcCodes

from plc.core.field_places import station_of
from plc.core.registers.blocks import Block, read_blocks
from plc.core.registers.points import Point, Reading
from plc.core.requests import Write
from plc.host.messages import Frame
from plc.protocols.field.client import Client, DeviceRefusal

_LASTING_REFUSALS = (
    ExcCodes.ILLEGAL_ADDRESS,
    ExcCodes.ILLEGAL_VALUE,
)  # such as a gap, or more than the device reads at once


class Inputs:
    def __init__(self, points: list[Point], log: Callable[[str], None]) -> None:
        self._log = log
        self._readings = {point: point.lost() for point in points}
        self._sent: dict[Point, Reading] = {}
        self._refused: set[Point] = set()
        self._blocks = read_blocks(points)

    def take_over(self, old: Inputs) -> None:
        """An online change must not turn an unchanged input bad."""
        known = {_identity(point): reading for point, reading in old._readings.items()}
        self._readings = {point: known.get(_identity(point), lost) for point, lost in self._readings.items()}

    def lose(self) -> None:
        self._readings = {point: point.lost() for point in self._readings}
        self._blocks = read_blocks(self._readings)  # it may be another device that comes back

    async def poll(self, client: Client) -> dict[Point, Reading]:
        readings: dict[Point, Reading] = {}
        self._blocks = [part for block in self._blocks for part in await self._read(client, block, readings)]
        return readings

    def keep(self, readings: dict[Point, Reading]) -> None:
        self._readings |= readings

    async def _read(self, client: Client, block: Block, readings: dict[Point, Reading]) -> list[Block]:
        """Narrows a refusal down to the points that cause it, by halves. Gives the blocks to read next time.

        If a device refuses one read of A, B, C and D because it lacks C, this reads AB, CD, C and D. Only C turns bad,
        and later polls read AB, C and D.
        """
        try:
            data = await client.read(block.extent)
        except DeviceRefusal as refusal:
            if len(block.points) > 1 and refusal.code in (*_LASTING_REFUSALS, ExcCodes.DEVICE_FAILURE):
                parts = [part for half in block.halves() for part in await self._read(client, half, readings)]
                return parts if refusal.code in _LASTING_REFUSALS else [block]
            client.counts.errors["refused_read"] += 1
            if not self._refused.issuperset(block.points):
                self._log(f"refuses a read of {block.extent} ({refusal}), so '{block.points[0].tag.name}' is bad")
            self._refused.update(block.points)
            readings.update({point: point.lost() for point in block.points})
        else:
            self._refused.difference_update(block.points)
            readings.update({point: point.read(part) for point, part in block.slices(data)})
        return [block]

    def unseen_readings(self, frame: Frame) -> tuple[Write, ...]:
        """The readings that the frame does not show, and those that have changed since the last call.

        The second kind closes a race. Say that the frame shows 5, the last call sent 6, and the device reads 5 again.
        A scan may just have taken the 6, with its frame still on the way, so the 5 must be sent all the same.
        """
        writes = [
            _write(point, reading, frame)
            for point, reading in self._readings.items()
            if self._sent.get(point, reading) != reading or not _shows(frame, point, reading)
        ]
        self._sent = dict(self._readings)
        return tuple(_joined(writes))


def _identity(point: Point) -> Hashable:
    """Equal for a point of the old program and one of the new, if a reading of one is valid for the other."""
    tag, field, device = point.tag, point.field, point.device
    return (
        tag.name.casefold(),
        tag.type,
        tag.minimum,
        tag.maximum,
        field.encoding,
        point.mask,
        field.raw,
        field.scaled,
        point.extent,
        (station_of(device), device.stop_bits, device.rtu_framing, device.low_word_first, device.low_byte_first),
    )


def _shows(frame: Frame, point: Point, reading: Reading) -> bool:
    tag = point.tag
    if tag.name in frame.forced or point.whole.name in frame.forced:
        return True
    has_quality = tag.quality_offset is None or tag.quality(frame.image) is reading.quality
    return has_quality and reading.value in (None, tag.read(frame.image))


def _write(point: Point, reading: Reading, frame: Frame) -> Write:
    if reading.value is None and point.whole.type.count is None:
        return Write(point.whole.name, (), 0, reading.quality)
    # A write with no value would set the quality of all later elements too.
    value = point.limited(point.tag.read(frame.image)) if reading.value is None else reading.value
    return Write(point.whole.name, (value,), point.position, reading.quality)


def _joined(writes: list[Write]) -> Iterator[Write]:
    """Neighbouring elements go in one write, which costs the scan less."""
    for _, run in groupby(enumerate(writes), lambda pair: (pair[1].tag, pair[1].quality, pair[1].start - pair[0])):
        parts = [write for _, write in run]
        yield parts[0]._replace(values=tuple(value for part in parts for value in part.values))
