"""What a member writes over one link."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from plc.core.registers.blocks import Block, write_blocks
from plc.core.registers.points import Point, is_nan
from plc.core.requests import Press, Request, Write
from plc.core.system.address_map import AddressMap
from plc.core.system.outbox import Occasion, Standing
from plc.model.datatypes import Buffer, Kind
from plc.model.program import Tag

_MOST_STEPS = 8


class Delivery(NamedTuple):
    """What one set of values does at the target, and what the link knows afterwards."""

    writes: tuple[Write, ...]
    presses: tuple[Press, ...]
    refusals: list[str]
    standings: bytes
    written: bytes


class LinkOutputs:
    """A set of values is the bytes of all the points, as memory holds them."""

    def __init__(self, points: list[Point], base: int, target: AddressMap, takes_writes: Callable[[str], bool]) -> None:
        self.points, self._target, self._takes_writes = points, target, takes_writes
        ends = list(accumulate(point.tag.type.size for point in points))
        self.width = ends[-1]
        self._spans = {point: slice(end - point.tag.type.size, end) for point, end in zip(points, ends, strict=True)}
        self._places = [_in_memory(tag, base) for tag in dict.fromkeys(point.whole for point in points)]
        self._urgent = [span for point, span in self._spans.items() if _is_urgent(point)]
        self._pulsing = [span for point, span in self._spans.items() if _is_urgent(point) and not _is_real(point)]
        self.delivery = lru_cache(maxsize=16)(self._delivery)

    def values(self, memory: memoryview, is_running: bool) -> bytes:
        values = b"".join(map(memory.__getitem__, self._places))
        if is_running:
            return values
        safe = (None if point.tag.safe is None else point.tag.type.pack(point.tag.safe) for point in self.points)
        return b"".join(data or values[span] for data, span in zip(safe, self._spans.values(), strict=True))

    def cannot_wait(self, values: bytes, before: Buffer) -> bool:
        """Whether something has changed that is written at once, and not at the next poll."""
        return any(values[span] != before[span] for span in self._urgent)

    def may_replace(self, values: bytes, before: Buffer, waiting: int) -> bool:
        """A bit or a whole number that leaves 0 or goes back to it may be a command, so the target must get each such
        change. It gets their other changes until it has fallen behind."""
        if waiting < _MOST_STEPS:
            return all(values[span] == before[span] for span in self._pulsing)
        return all(any(values[span]) == any(before[span]) for span in self._pulsing)

    def _delivery(
        self, values: bytes, occasion: Occasion, standings: bytes, written: bytes, is_running: bool
    ) -> Delivery:
        """`is_running` is about the target, which takes no write otherwise."""
        stood = dict(zip(self.points, standings, strict=True))
        data = {point: self._data(point, values, written) for point in self.points}
        due = [
            point
            for point, standing in stood.items()
            if standing == Standing.OWED
            or occasion is Occasion.CONNECTION
            or data[point] != self._data(point, written, written)
            or (occasion is Occasion.POLL and (standing == Standing.REFUSED or not point.is_on_change))
        ]
        requests, refusals, now_written = [], [], bytearray(written)
        for block, outcome in (each for whole in write_blocks(due) for each in self._write(whole, data, is_running)):
            if isinstance(outcome, Request):
                requests.append(outcome)
            else:
                refusals.append(f"refuses a write of '{block.points[0].tag.name}' to {block.extent} ({outcome})")
            for point in block.points:
                stood[point], span = (
                    Standing.REFUSED if isinstance(outcome, str) else Standing.WRITTEN,
                    self._spans[point],
                )
                if not is_nan(point.tag.type.unpack(values, span.start)) or point.tag.safe is not None:
                    now_written[span] = values[span]
        writes = tuple(write for request in requests for write in request.writes)
        presses = tuple(press for request in requests for press in request.presses)
        return Delivery(writes, presses, refusals, bytes(stood.values()), bytes(now_written))

    def _write(self, block: Block, data: dict[Point, bytes], is_running: bool) -> Iterator[tuple[Block, Request | str]]:
        """Gives each request, or why it is refused. One refused output must not keep the others from the target."""
        outcome = (
            self._target.request(block.extent, block.joined(data), block.keep) if is_running else "it is not in RUN"
        )
        for write in outcome.writes if isinstance(outcome, Request) else ():
            if not self._takes_writes(write.tag):
                outcome = f"'{write.tag}' comes from a device"
        if isinstance(outcome, str) and is_running and len(block.points) > 1:
            for half in block.halves():
                yield from self._write(half, data, is_running)
        else:
            yield block, outcome

    def _data(self, point: Point, values: bytes, written: bytes) -> bytes:
        """No actuator can follow a NaN, so it gets the safe value, or else keeps what it has."""
        datatype, start = point.tag.type, self._spans[point].start
        choices = (datatype.unpack(values, start), point.tag.safe, datatype.unpack(written, start), 0)
        return point.data(next(each for each in choices if not (each is None or is_nan(each))), within_span=True)


def _in_memory(tag: Tag, base: int) -> slice:
    return slice(base + tag.offset, base + tag.offset + tag.type.size)


def _is_urgent(point: Point) -> bool:
    return point.tag.type.kind is Kind.BOOL or point.is_on_change


def _is_real(point: Point) -> bool:
    return point.tag.type.kind in (Kind.REAL, Kind.TIME)
