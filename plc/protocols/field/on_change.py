"""Writes the outputs with `write: on-change`, to which every write matters: it may wear a memory or start an action.

A value is *in doubt* when the device may not have it: it was refused, its reply did not come, or the link has been
lost since. A doubt never repeats a queued change. It only has the output's present value written again, and only once
that value has outlasted a scan, so that a one-scan pulse cannot arrive twice.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterable
from itertools import groupby

from pymodbus.constants import ExcCodes

from plc.core.registers.blocks import Block, write_blocks
from plc.core.registers.points import Point
from plc.model.datatypes import Kind
from plc.model.paged import Image, patched
from plc.model.program import Signal
from plc.protocols.field.backlog import Weight
from plc.protocols.field.client import Client, DeviceRefusal
from plc.protocols.field.outputs import may_be_partial, output_data
from plc.protocols.field.question import Unconfirmed
from plc.protocols.field.refusals import Refusals

_RETRY_SECONDS = 1.0  # after a refusal
BUSY_PAUSE_SECONDS = 0.05
_MEASURED = (Kind.REAL, Kind.TIME)


class Busy(Exception):
    """The device asks for the same write a little later."""


class OnChangeOutputs:
    def __init__(
        self, points: list[Point], refusals: Refusals, log: Callable[[str], None], longest_pulse: float
    ) -> None:
        """`longest_pulse` is in seconds."""
        self.points, self._refusals, self._log = points, refusals, log
        self._longest_pulse = longest_pulse
        by_tag = [list(group) for _, group in groupby(points, lambda point: point.whole.name)]
        self._tags = [(_span(group[0].whole), group) for group in by_tag]
        self._sent: dict[Point, bytes] = {}  # the last that each was tried with
        self._repeatable_at: dict[Point, float] = {}
        self._doubts: set[Point] = set()
        self._busy_since: dict[Point, float] = {}
        self._unreadable: set[Point] = set()  # they do not read back what was written, as a command does not

    def take_over(self, old: OnChangeOutputs) -> Callable[[Image, Image], Image]:
        """An online change writes no unchanged value again. The result takes an image of the old program and one of
        the new, and gives the new one with the old one's values of these outputs."""
        before = {(point.address, point.extent): point for point in old.points}
        pairs = [(was, point) for point in self.points if (was := before.get((point.address, point.extent)))]
        for was, point in pairs:
            if was in old._sent:
                self._sent[point], self._repeatable_at[point] = old._sent[was], old._repeatable_at[was]
        self._doubts = {point for was, point in pairs if was in old._doubts}
        self._unreadable = {point for was, point in pairs if was in old._unreadable}
        moves = [(_span(was.tag), _span(point.tag)) for was, point in pairs if was.tag.type == point.tag.type]

        def translated(old_image: Image, new_image: Image) -> Image:
            return patched(new_image, [(target.start, old_image[source]) for source, target in moves])

        return translated

    def weigh(self, old: Image, new: Image) -> Weight:
        """The change between two images."""
        weight = Weight.NONE
        for point in (point for span, points in self._tags if old[span] != new[span] for point in points):
            before, after = old[_span(point.tag)], new[_span(point.tag)]
            if before != after:
                is_edge = not (any(before) and any(after))
                if point.tag.type.kind in _MEASURED:
                    weight = max(weight, Weight.STEP if is_edge else Weight.DRIFT)
                elif is_edge:
                    return Weight.EDGE
                else:
                    weight = max(weight, Weight.STEP)
        return weight

    def doubt_all(self) -> None:
        self._doubts = set(self._sent)
        self._busy_since.clear()

    async def write_changes(self, client: Client, image: Image, waits_if_busy: bool) -> None:
        """With `waits_if_busy` it may raise `Busy`, and the next call goes on where this one stopped."""
        data = {point: output_data(point, image, self._sent) for point in self.points}
        changed = {point: new for point, new in data.items() if new != self._sent.get(point)}
        await self._write_all(client, changed, waits_if_busy)

    async def repeat(self, client: Client, present: Image) -> None:
        """It may raise `Busy`, and the values that are owed then count as changes."""
        await self._write_all(client, self._standing(self._doubts, present))

    async def write_last(self, client: Client, image: Image) -> None:
        """No later poll can settle a doubt about a safe value."""
        data = {point: output_data(point, image, self._sent) for point in self.points}
        doubtful = {point for point in self._doubts if point.tag.safe is not None}
        owed = {point: new for point, new in data.items() if new != self._sent.get(point) or point in doubtful}
        for block in _in_order(owed):
            while changes := {point: owed.pop(point) for point in block.points if point in owed}:
                try:
                    await self._write_all(client, changes, waits_if_busy=True)
                except Busy:
                    owed |= {point: new for point, new in changes.items() if new != self._sent.get(point)}
                    await asyncio.sleep(BUSY_PAUSE_SECONDS)
        if any(point.tag.safe is not None and not self._refusals.is_refused(point) for point in self._doubts):
            raise Unconfirmed("it closed the connection")

    async def restore(self, client: Client, present: Callable[[], Image]) -> None:
        """After the device has closed its connection. It may have restarted, or only found the connection idle."""
        candidates = set(self._sent) - self._doubts - self._unreadable
        differing = await self._differing(client, self._standing(candidates, present()))
        if forgotten := self._standing(differing, present()):
            self._doubts.update(forgotten)  # in case the device is busy before all are written
            await self._write_all(client, forgotten)
            self._unreadable.update(await self._differing(client, forgotten.keys() - self._doubts))

    def _standing(self, points: Iterable[Point], present: Image) -> dict[Point, bytes]:
        """Those that may be written again now, with their data."""
        now, sent = time.monotonic(), self._sent
        ready = (point for point in points if now >= self._repeatable_at[point])
        return {point: sent[point] for point in ready if output_data(point, present, sent) == sent[point]}

    async def _differing(self, client: Client, points: Iterable[Point]) -> list[Point]:
        differing = []
        for block in write_blocks(points):
            data = await client.read_if_allowed(block.extent)
            for point, part in block.slices(data) if data else ():
                if ((int.from_bytes(part) & point.mask).to_bytes(2) if point.mask else part) != self._sent[point]:
                    differing.append(point)
        return differing

    async def _write_all(self, client: Client, data: dict[Point, bytes], waits_if_busy: bool | None = None) -> None:
        """By default it waits for a busy device, except with a value that the device has refused already."""
        for block in _in_order(data):
            waits = not any(map(self._refusals.is_refused, block.points)) if waits_if_busy is None else waits_if_busy
            await self._write(client, block, {point: data[point] for point in block.points}, waits)

    async def _write(self, client: Client, block: Block, data: dict[Point, bytes], waits_if_busy: bool) -> None:
        # Noted first, since the request may arrive even if this is cancelled or the link is lost.
        self._sent.update(data)
        self._doubts.update(data)
        self._hold(data, self._longest_pulse)
        now = time.monotonic()
        busy_since = min(self._busy_since.pop(point, now) for point in data)
        try:
            await client.write(block.extent, block.joined(data), block.keep, is_repeatable=False)
        except Unconfirmed:
            name = block.points[0].tag.name
            self._log(f"closed the connection during a write of '{name}' to {block.extent}, which it may have missed")
        except DeviceRefusal as refusal:
            if may_be_partial(refusal, block):
                for half in block.halves():
                    await self._write(client, half, {point: data[point] for point in half.points}, waits_if_busy)
                return
            # A value that moves in every scan is never old, so the time for which the device has been busy counts too.
            if waits_if_busy and refusal.code == ExcCodes.DEVICE_BUSY and now - busy_since < client.timeout:
                for point in data:
                    del self._sent[point]
                    self._busy_since[point] = busy_since
                self._doubts.difference_update(data)
                raise Busy from None
            client.counts.errors["refused_write"] += 1
            self._refusals.note(block, str(refusal))
            self._hold(data, max(self._longest_pulse, _RETRY_SECONDS))
        else:
            self._doubts.difference_update(data)
            self._refusals.note_taken(block)

    def _hold(self, points: Iterable[Point], seconds: float) -> None:
        self._repeatable_at.update(dict.fromkeys(points, time.monotonic() + seconds))


def _in_order(points: Iterable[Point]) -> list[Block]:
    """Registers go first, since a coil may start an action that uses them."""
    return sorted(write_blocks(points), key=lambda block: block.extent.table.is_bits)


def _span(signal: Signal) -> slice:
    return slice(signal.offset, signal.offset + signal.type.size)
