"""Unpublished signals: the whole program, and chosen parts of its memory after every scan.

Both are fetched only while an engineer looks, so that they cost nothing otherwise.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from plc.host.board import Board
from plc.host.link import Link
from plc.host.messages import GetProgram, ProbeSample, ProbesSet, SetProbes
from plc.model.datatypes import TIME
from plc.model.program import Header, Program, Signal, UnknownSignal
from plc.protocols.web.long_arrays import start_of
from plc.protocols.web.messages import ApiError

Listener = Callable[[int, bytearray], None]  # gets a scan's number, and memory as that scan left it

MOST_WATCHED = 5000  # signals, by one view
_GAP = 512  # bytes; copying so much costs the scan less than one more slice
_PATIENCE = 5


class Probes:
    """All listeners share one set of probes. When a listener joins, samples of the old set may still be on their way,
    and they lack its signals. So it is a newcomer, and hears nothing, until the scan has confirmed the new set."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._program: tuple[int, Program] | None = None
        self._fetching = asyncio.Lock()
        self._wanted: dict[Listener, list[tuple[int, int]]] = {}
        self._asked = 0  # requests that the scan has yet to confirm
        self._newcomers: dict[Listener, int] = {}  # how many confirmations each still waits for
        self._slices: list[slice] = []
        self._memory = bytearray()
        self._scan = 0
        link.on_probes_set, link.on_probe_sample = self._take_confirmation, self._take_sample

    async def program(self) -> Program:
        """The running one: it is safe to use until the caller next awaits."""
        async with self._fetching:
            while self._program is None or self._program[0] != self._link.generation:
                if self._program is not None:
                    await asyncio.sleep(0.02)  # the supervisor and the scan learn of a change a moment apart
                self._program = await self._link.supervisor.ask(GetProgram())
                self._memory = bytearray(len(self._program[1].memory))
            return self._program[1]

    @property
    def current(self) -> Program | None:
        return self._program and self._program[1]

    def forget_program(self) -> None:
        """The scan has dropped its probes too."""
        self._program, self._slices = None, []
        self._wanted.clear()
        self._newcomers.clear()

    def listen(self, listener: Listener, signals: Iterable[Signal]) -> None:
        """Replaces what the listener had. Its first call comes at once, with the last scan."""
        self._wanted[listener] = [span for signal in signals for span in signal.spans]
        self._ask()
        self._newcomers[listener] = self._asked

    def leave(self, listener: Listener) -> None:
        self._newcomers.pop(listener, None)
        if self._wanted.pop(listener, None) is not None:
            self._ask()

    def catch_up(self) -> None:
        """The scan skips probes for a server that is far behind, and on the manual clock no later one may follow."""
        is_paused = not self._link.board[Board.DEADLINE]
        if self._slices and is_paused and not self._asked and self._link.board[Board.SCANS] != self._scan:
            self._ask()

    async def read(self, signals: Iterable[Signal]) -> tuple[int, bytes]:
        result: asyncio.Future[tuple[int, bytes]] = asyncio.get_running_loop().create_future()

        def take(scan: int, memory: bytearray) -> None:
            if not result.done():
                result.set_result((scan, bytes(memory)))

        self.listen(take, signals)
        try:
            return await asyncio.wait_for(result, _PATIENCE)
        except TimeoutError:
            raise ApiError("state", "the scan has stalled, or the program has just changed; try again") from None
        finally:
            self.leave(take)

    def _ask(self) -> None:
        self._asked += 1
        spans = sorted(span for spans in self._wanted.values() for span in spans)
        self._link.scan.tell(SetProbes(self._link.generation, memory_slices(spans)))

    def _take_confirmation(self, confirmed: ProbesSet) -> None:
        self._asked -= 1
        self._slices = confirmed.parts if confirmed.generation == self._link.generation else []
        self._newcomers = {listener: left - 1 for listener, left in self._newcomers.items() if left > 1}

    def _take_sample(self, sample: ProbeSample) -> None:
        if self._slices:
            self._scan, data, start = sample.scan, sample.data, 0
            for part in self._slices:
                end = start + part.stop - part.start
                self._memory[part], start = data[start:end], end
            for listener in list(self._wanted):
                if listener not in self._newcomers:
                    listener(self._scan, self._memory)


NOW = Signal("$time", TIME, Header.TIME)  # the view may watch it, though no program lists it


def known_signals(program: Program, names: list[str]) -> dict[str, Signal]:
    """Those of the names that are signals or elements. After an online change, a view may name some that have gone."""
    signals = {}
    for name in names:
        with suppress(UnknownSignal):
            if {name.casefold(), name.rpartition("[")[0].casefold()} & program.signals.keys():
                signals[name] = program.signal(name)
    return signals


def watched_signals(program: Program, names: list[str]) -> dict[str, Signal]:
    """Of the very longest arrays the view shows only the start, and the whole would be copied after every scan."""
    shown = {name: start_of(signal) for name, signal in known_signals(program, names).items()}
    return shown | ({NOW.name: NOW} if NOW.name in names else {})


def pinned_by(forces: dict[str, Signal], watched: dict[str, Signal]) -> dict[str, str]:
    """Each one's force. Several names may stand for one place in memory, and a force on one pins them all."""
    return {name: force for force, at in forces.items() for name, each in watched.items() if _meet(at, each)}


def _meet(one: Signal, other: Signal) -> bool:
    return one.offset < other.offset + other.type.size and other.offset < one.offset + one.type.size


def memory_slices(spans: list[tuple[int, int]]) -> list[slice]:
    slices: list[slice] = []
    for start, stop in spans:
        if slices and start <= slices[-1].stop + _GAP:
            slices[-1] = slice(slices[-1].start, max(stop, slices[-1].stop))
        else:
            slices.append(slice(start, stop))
    return slices
