"""Samples wait here as raw bytes, so that a scan costs the same however many signals have history."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from plc.model.datatypes import Readable
from plc.model.program import Interface, Signal
from plc.model.program.members import members_of
from plc.protocols.web.history.marks import Mark
from plc.protocols.web.probes import memory_slices

_MOST_SAMPLES, _MOST_BYTES = 2048, 4_000_000


class Column(NamedTuple):
    """Where in a sample a signal's bytes are."""

    signal: Signal
    value: int
    quality: int | None
    mode: int | None  # of its member, in a system


class Samples:
    def __init__(self, interface: Interface, signals: Iterable[Signal]) -> None:
        modes = {member.name: member.mode for member in members_of(interface)}
        with_modes = [(signal, modes.get(signal.name.partition(".")[0])) for signal in signals]
        spans = [span for signal, _ in with_modes for span in signal.spans]
        self._slices = memory_slices(sorted(spans + [(at, at + 1) for _, at in with_modes if at is not None]))
        places = {
            at: place for place, at in enumerate(at for part in self._slices for at in range(part.start, part.stop))
        }

        def place(offset: int | None) -> int | None:
            return None if offset is None else places[offset]

        self.columns = [
            Column(
                signal,
                places[signal.offset],
                place(signal.quality_offset),
                None if mode == signal.offset else place(mode),
            )
            for signal, mode in with_modes
        ]
        self._most = max(1, min(_MOST_SAMPLES, _MOST_BYTES // (len(places) + 1)))
        self.times: list[int] = []
        self.marks: list[Mark] = []
        self.data = bytearray()

    def add(self, time: int, mark: Mark, memory: Readable) -> bool:
        """Says whether it is full."""
        self.times.append(time)
        self.marks.append(mark)
        for part in self._slices:
            self.data += memory[part]
        return len(self.times) >= self._most

    def clear(self) -> None:
        self.times, self.marks, self.data = [], [], bytearray()
