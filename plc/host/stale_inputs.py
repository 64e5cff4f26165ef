"""Polled inputs that no scan has refreshed, which a server must not show as good, nor what is computed from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from plc.core.requests import Mode
from plc.host.board import Board
from plc.host.heartbeats import longest_silence
from plc.host.messages import Frame
from plc.model.datatypes import Buffer, Quality, Readable
from plc.model.paged import Patch, patched
from plc.model.program import Interface

_AT_BEST = {quality: bytes(max(each, quality) for each in range(256)) for quality in Quality}


class StaleInputs:
    """Only a scan takes readings. So they are bad before the first scan, uncertain from a stop until the next scan, and
    bad before a stall of the scan has lasted a device's timeout, though the watchdog may not have run out."""

    def __init__(self, interface: Interface, board: memoryview) -> None:
        self._board = board
        self._timeout = min(map(longest_silence, interface.devices))
        self._qualities = [slice(*span) for span in interface.polled_qualities]
        self._safe_qualities = [
            slice(tag.quality_offset, tag.quality_offset + tag.type.length)
            for tag in interface.tags
            if tag.safe is not None and tag.quality_offset is not None
        ]
        self.quality = Quality.GOOD  # the best that they may be shown with
        self._fresh_from = 0  # a scan

    def review(self, frame: Frame, scans: int, now: int) -> bool:
        """`scans` is a count for which the frame holds. Says whether `quality` has changed."""
        board, before = self._board, self.quality
        if frame.mode is not Mode.RUN:
            self.quality = Quality.BAD if scans == board[Board.SCANS_AT_START] else Quality.UNCERTAIN
            self._fresh_from = scans + 1
        elif (moment := self.turn_bad_at()) and now >= moment:
            # The scan that was under way when it stalled has the old readings too.
            self.quality, self._fresh_from = Quality.BAD, board[Board.SCANS] + 2
        elif scans >= self._fresh_from:
            self.quality = Quality.GOOD
        return self.quality is not before

    def turn_bad_at(self) -> int:
        """If no scan runs until then. 0 while none is due."""
        deadline = self._board[Board.DEADLINE]
        return deadline and max(deadline, self._board[Board.SCAN_BEAT]) + self._timeout

    def marked(self, frame: Frame) -> Frame:
        if self.quality is Quality.GOOD:
            return frame
        return replace(frame, image=patched(frame.image, self._marks(frame.image, frame.mode)))

    def marked_memory(self, memory: Buffer, mode: Mode) -> Buffer:
        return memory if self.quality is Quality.GOOD else patched(bytes(memory), self._marks(memory, mode))

    def _marks(self, memory: Readable, mode: Mode) -> Iterator[Patch]:
        """For an image, or for the whole memory."""
        at_best = _AT_BEST[self.quality]
        for span in self._qualities:
            if span.start >= len(memory):
                break
            yield span.start, bytes(memory[span]).translate(at_best)
        for span in () if mode is Mode.RUN else self._safe_qualities:  # a safe value is computed from nothing
            yield span.start, bytes(memory[span])
