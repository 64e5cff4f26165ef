"""Runs our native code and matiec's from the same loop in C, so that calls and inputs cost both the same."""

from __future__ import annotations

import ctypes
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.matiec import output_of
from benchmarks.matiec_library import MatiecLibrary
from plc.backend.llvm.native import NativeCode, pinned
from plc.core.engine import Engine
from plc.model.datatypes import DataType, Value

_BATCHES = 15
_PLAYER = """
#include <string.h>
struct step { long scans; void *place; long size; char data[16]; };

void play(int run(void *, long, void *), void *memory, struct step *steps, long count, long rounds, long singly) {
    while (rounds--)
        for (struct step *step = steps; step < steps + count; step++) {
            if (singly) for (long scan = step->scans; scan; scan--) run(memory, 1, memory);
            else if (step->scans) run(memory, step->scans, memory);
            if (step->size == 1) memcpy(step->place, step->data, 1);
            else if (step->size) memcpy(step->place, step->data, step->size);
        }
}
"""

Input = tuple[int, str, DataType, Value]  # the scan that first sees it, a name, a type and a value


class _Step(ctypes.Structure):
    """Runs some scans, and then writes one input."""

    _fields_ = (
        *(("scans", ctypes.c_long), ("place", ctypes.c_size_t)),
        *(("size", ctypes.c_long), ("data", ctypes.c_ubyte * 16)),
    )


class Ours:
    def __init__(self, engine: Engine, names: Sequence[str]) -> None:
        assert isinstance(engine.code, NativeCode)
        self._engine, self._memory = engine, pinned(engine.machine(seed=0).memory)
        self.entry, self.memory_address = engine.code.address, ctypes.addressof(self._memory)
        self.places = {name: self.memory_address + engine.program.signal(name).offset for name in names}

    @staticmethod
    def pack(datatype: DataType, value: Value) -> bytes:
        return datatype.pack(value)

    def read(self, name: str, datatype: DataType) -> Value:
        return datatype.unpack(ctypes.string_at(self.places[name], datatype.size), 0)


Side = Ours | MatiecLibrary


class Player:
    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            source, library = Path(folder, "player.c"), Path(folder, "player.so")
            source.write_text(_PLAYER)
            output_of("gcc", "-O2", "-shared", "-fPIC", source, "-o", library)
            self._play = ctypes.CDLL(str(library)).play
        self._play.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_long] * 3

    def play(self, side: Side, inputs: Sequence[Input], first_scan: int, last_scan: int) -> None:
        self._seconds(side, _steps(side, inputs, first_scan, last_scan), 1, singly=False)

    def scan_times(
        self, sides: Sequence[Side], inputs: Sequence[Input], scans: int, rounds: int, singly: bool
    ) -> tuple[float, ...]:
        """Each side's median, in nanoseconds of processor time. With `singly`, each scan is a call of its own."""
        scripts = [(side, _steps(side, inputs, 1, scans)) for side in sides]
        # In turns, so that a change in the machine's load falls on both.
        batches = [[self._seconds(*script, rounds, singly) for script in scripts] for _ in range(_BATCHES)]
        return tuple(statistics.median(each) / rounds / scans * 1e9 for each in zip(*batches, strict=True))

    def _seconds(self, side: Side, steps: ctypes.Array[_Step], rounds: int, singly: bool) -> float:
        start = time.thread_time()
        self._play(side.entry, side.memory_address, steps, len(steps), rounds, singly)
        return time.thread_time() - start


def _steps(side: Side, inputs: Sequence[Input], first: int, last: int) -> ctypes.Array[_Step]:
    steps = []
    for scan, name, datatype, value in inputs:
        data = side.pack(datatype, value)
        steps.append(_Step(scan - first, side.places[name], len(data), tuple(data)))
        first = scan
    steps.append(_Step(last + 1 - first))
    return (_Step * len(steps))(*steps)
