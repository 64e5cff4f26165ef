"""Runs a rig natively, with its choices taken from a script or made at random. It returns only when it has news."""

from __future__ import annotations

import mmap
import struct
import time
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import reduce
from random import Random
from typing import Any, NamedTuple

import numpy as np

from plc import ir
from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.module import llvm_text
from plc.backend.llvm.native import NativeCode
from plc.backend.smt.cells import Cell
from plc.model.datatypes import BOOL, DINT, UDINT, ULINT, DataType
from plc.model.program import Header
from plc.proofs.claims import Claim
from plc.proofs.rig import Rig, whole_words
from plc.proofs.workspace import SLOT
from plc.support.stack import deep_stack

# From that scan on, the choice with that index has those bits. A momentary one has them for that scan alone.
EVENT = np.dtype([("scan", "<i8"), ("bits", "<u8"), ("choice", "<i8")])
MOST_EVENTS = 2_000_000
POOL = 256  # values for each driver
MOST_DRIVERS = 256
ALWAYS = 1 << 32  # as a driver's chance
_DRIVER = struct.Struct("<QIIIi")  # its chance, mask, pace, whether it is cyclic, and its choice
_KINDS, _MOST_MODES = 1 << 20, 400
_LONGEST_CALL = 0.05  # seconds

Events = Any  # an array of EVENT, in the order of the scans


class Trace(NamedTuple):
    events: Events
    scans: int
    seed: int = 0


class Driver(NamedTuple):
    """In each scan it has some chance to give its choice one of its values, whose number is a power of two."""

    choice: int
    values: Sequence[int]
    chance: int = ALWAYS
    pace: int | None = None  # it takes the values in turn, each for 2 ** pace scans. Otherwise it picks at random


class Stop(IntEnum):
    """Any other number but 0 is that of a loop that has spent the budget."""

    FOUND = 1 << 30
    BROKEN = FOUND + 1  # an assumption
    FULL = FOUND + 2
    NEWS = FOUND + 3  # a kind of state that no run has had


class Player:
    def __init__(self, rig: Rig, modes: Sequence[Cell] = ()) -> None:
        """`modes` are the cells whose values together tell one kind of state from another."""
        self._rig, self._modes, self._size = rig, modes[:_MOST_MODES], 0
        self._take(len(rig.workspace.memory))
        self._position = self._cell(DINT)  # of the next event, to read or to write
        self.state_size = self._size  # all that an undone scan puts back
        self._backup = self._take(self.state_size if rig.assumptions else 0)
        self._script_end, self._driver_count, self._random = self._cell(DINT), self._cell(DINT), self._cell(ULINT)
        self._retries = self._cell(BOOL)  # a scan that breaks an assumption is undone, and the run goes on
        self._minds_news = self._cell(BOOL)
        self._kind, self._seen_kinds = self._cell(DINT), self._take(_KINDS)
        self._wanted = self._take(whole_words(len(rig.goals)))
        self._drivers, self._pools = self._take(MOST_DRIVERS * _DRIVER.size), self._take(MOST_DRIVERS * POOL * SLOT)
        self._events = self._take(MOST_EVENTS * EVENT.itemsize)
        self.memory = memoryview(mmap.mmap(-1, self._size))  # pages that are never touched cost nothing
        with deep_stack():
            self._run = NativeCode(compile_text(llvm_text(self._body()))).bind(self.memory)
        self._starts: dict[int, bytes] = {}
        self.seconds_a_scan = self._fastest = 1e-5

    @property
    def scans(self) -> int:
        return int(ULINT.unpack(self.memory, Header.SCAN))

    def pace(self) -> float:
        """The seconds that a scan takes while no input moves, at best."""
        return min(self._fastest, self.seconds_a_scan)

    def look_for(self, goals: Iterable[Claim]) -> None:
        mask = bytearray(whole_words(len(self._rig.goals)))
        for goal in goals:
            mask[self._rig.flags[goal] - self._rig.goal_flags] = 1
        self.memory[self._wanted : self._wanted + len(mask)] = mask

    def has_reached(self, goal: Claim) -> bool:
        return bool(self.memory[self._rig.flags[goal]])

    def start(self, seed: int) -> bytes:
        if seed not in self._starts:
            self._starts = {seed: bytes(self._rig.memory(seed)).ljust(self.state_size, b"\0")}
        return self._starts[seed]

    def state(self) -> bytes:
        return bytes(self.memory[: self.state_size])

    def play(self, trace: Trace, goal: Claim | None, deadline: float) -> int | None:
        """The first scan that reaches the goal, if any does. With no goal, the last scan, if the run gets there."""
        script = trace.events[:MOST_EVENTS].tobytes()
        self.look_for([goal] if goal else [])
        self._resume(self.start(trace.seed), len(script), [], retries=False)
        self.memory[self._events : self._events + len(script)] = script
        stop = self.run(trace.scans, deadline)
        return self.scans if (stop == Stop.FOUND if goal else not stop and self.scans == trace.scans) else None

    def improvise(self, state: bytes, drivers: Sequence[Driver], randomness: int) -> None:
        """Gets ready to go on from that state, and to note what the drivers do."""
        self._resume(state, 0, drivers, retries=True)
        self._set(self._random, randomness)

    def mind_news(self, minds: bool) -> None:
        self._set(self._minds_news, minds)

    @property
    def kind(self) -> int:
        """Of the state, as a hash. It is known only while news is minded."""
        return self._get(self._kind)

    def keep_drivers(self, count: int) -> None:
        self._set(self._driver_count, count)

    def noted_events(self) -> Events:
        return np.frombuffer(self.memory, EVENT, self._get(self._position) // EVENT.itemsize, self._events).copy()

    def run(self, scans: int, deadline: float) -> int:
        """Gives a `Stop`, or 0 when the scans or the time are over."""
        while scans > 0:
            batch, first, began = min(scans, int(_LONGEST_CALL / self.seconds_a_scan) + 1), self.scans, time.monotonic()
            stop, now = self._run(batch), time.monotonic()
            if (done := self.scans - first) > 200 or now - began > 0.005:
                self.seconds_a_scan = (now - began + 1e-6) / max(done if stop else batch, 1)
                self._fastest = self.pace()
            if stop or now > deadline:
                return stop
            scans -= batch
        return 0

    def _resume(self, state: bytes, script_size: int, drivers: Sequence[Driver], retries: bool) -> None:
        self.memory[: self.state_size] = state
        for place, value in ((self._position, 0), (self._script_end, script_size), (self._retries, retries)):
            self._set(place, value)
        self.keep_drivers(len(drivers))
        self.mind_news(False)
        for at, (choice, values, chance, pace) in enumerate(drivers):
            fields = (chance, len(values) - 1, pace or 0, pace is not None, choice)
            _DRIVER.pack_into(self.memory, self._drivers + at * _DRIVER.size, *fields)
            struct.pack_into(f"<{len(values)}Q", self.memory, self._pools + at * POOL * SLOT, *values)

    def _take(self, size: int) -> int:
        self._size += whole_words(size)
        return self._size - whole_words(size)

    def _cell(self, datatype: DataType) -> ir.Load:
        return ir.Load(datatype, self._take(datatype.size))

    def _get(self, place: ir.Load) -> int:
        return int(place.type.unpack(self.memory, place.offset))

    def _set(self, place: ir.Load, value: int) -> None:
        self.memory[place.offset : place.offset + place.type.size] = place.type.pack(value)

    # The code

    def _body(self) -> list[ir.Statement]:
        rig, state, backup = self._rig, ir.address(0), ir.address(self._backup)
        is_full = ir.op("gt", self._position, _dint((MOST_EVENTS - MOST_DRIVERS) * EVENT.itemsize))
        opening: list[ir.Statement] = [ir.If(ir.op("and", self._retries, is_full), [ir.Fail(int(Stop.FULL))])]
        words = range(0, len(rig.goals), 8)
        is_found = _any_bit(
            ir.op("and", ir.Load(ULINT, rig.goal_flags + at), ir.Load(ULINT, self._wanted + at)) for at in words
        )
        closing = ir.If(is_found, [ir.Fail(int(Stop.FOUND))], [ir.If(self._minds_news, self._watching_for_news())])
        if rig.assumptions:
            opening.append(ir.If(self._retries, [ir.Copy(backup, state, self.state_size)]))
            is_broken = _any_bit(ir.Load(ULINT, rig.assumption_flags + at) for at in range(0, len(rig.assumptions), 8))
            undo = ir.If(self._retries, [ir.Copy(state, backup, self.state_size)], [ir.Fail(int(Stop.BROKEN))])
            closing = ir.If(is_broken, [undo], [closing])
        return [*opening, self._script(), self._driving(), *rig.body, closing]

    def _watching_for_news(self) -> list[ir.Statement]:
        code: list[ir.Statement] = []
        random = Random(0)
        total: ir.Expr = ir.Const(UDINT, 0)
        for cell in self._modes:
            value = ir.convert(ir.Load(cell.type, cell.offset), UDINT)
            total = ir.let(code, ir.op("add", total, ir.op("mul", value, ir.Const(UDINT, random.getrandbits(32) | 1))))
        kind = ir.let(code, ir.convert(ir.op("shr", total, _dint(33 - _KINDS.bit_length())), DINT))
        is_seen = ir.Load(BOOL, self._seen_kinds, kind)
        return [
            *code,
            ir.Store(self._kind, kind),
            ir.If(is_seen, [], [ir.Store(is_seen, ir.TRUE), ir.Fail(int(Stop.NEWS))]),
        ]

    def _event(self, field: str) -> ir.Load:
        return ir.Load(ULINT, self._events + EVENT.fields[field][1], self._position)  # type: ignore[index]

    def _slot(self, choice: ir.Expr) -> ir.Load:
        return ir.Load(ULINT, self._rig.slots, ir.op("mul", ir.convert(choice, DINT), _dint(SLOT)))

    def _next_event(self) -> ir.Statement:
        return ir.Store(self._position, ir.op("add", self._position, _dint(EVENT.itemsize)))

    def _script(self) -> ir.Statement:
        done = ir.Label()
        one_event: list[ir.Statement] = [
            ir.If(ir.op("ge", self._position, self._script_end), [ir.Exit(done)]),
            ir.If(ir.op("gt", self._event("scan"), _COMING_SCAN), [ir.Exit(done)]),
            ir.Store(self._slot(self._event("choice")), self._event("bits")),
            self._next_event(),
        ]
        return ir.Scope(done, [ir.Loop(one_event, most=MOST_EVENTS)])

    def _driving(self) -> ir.Statement:
        done, counter, code = ir.Label(), ir.Var(DINT, mutable=True), list[ir.Statement]()
        number = ir.let(code, counter)
        code.append(ir.If(ir.op("ge", number, self._driver_count), [ir.Exit(done)]))
        record = ir.let(code, ir.op("mul", number, _dint(_DRIVER.size)))
        chance = ir.Load(ULINT, self._drivers, record)
        mask, pace, is_cyclic, choice = (ir.Load(UDINT, self._drivers + at, record) for at in (8, 12, 16, 20))
        # Knuth's linear congruential generator, whose high bits are good enough for this.
        random = ir.let(
            code, ir.op("add", ir.op("mul", self._random, _ulint(6364136223846793005)), _ulint(1442695040888963407))
        )
        code += [ir.Store(self._random, random), ir.Assign(counter, ir.op("add", number, _dint(1)))]
        turn = ir.select(ir.convert(is_cyclic, BOOL), ir.op("shr", _COMING_SCAN, pace), ir.op("shr", random, _dint(24)))
        place = ir.op(
            "add", ir.op("mul", number, _dint(POOL)), ir.convert(ir.op("and", ir.convert(turn, UDINT), mask), DINT)
        )
        value = ir.Load(ULINT, self._pools, ir.op("mul", place, _dint(SLOT)))
        change = [
            ir.Store(self._slot(choice), value),
            ir.Store(self._event("scan"), _COMING_SCAN),
            ir.Store(self._event("bits"), value),
            ir.Store(self._event("choice"), ir.convert(choice, ULINT)),
            self._next_event(),
        ]
        acts = ir.op("lt", ir.op("shr", random, _dint(32)), chance)
        code.append(ir.If(acts, [ir.If(ir.op("ne", self._slot(choice), value), change)]))
        return ir.Scope(done, [ir.Assign(counter, _dint(0)), ir.Loop(code, most=MOST_DRIVERS + 1)])


def _dint(value: int) -> ir.Expr:
    return ir.Const(DINT, value)


def _ulint(value: int) -> ir.Expr:
    return ir.Const(ULINT, value)


_COMING_SCAN = ir.op("add", ir.Load(ULINT, Header.SCAN), _ulint(1))


def _any_bit(words: Iterable[ir.Expr]) -> ir.Expr:
    return ir.op("ne", reduce(lambda first, second: ir.op("or", first, second), words, _ulint(0)), _ulint(0))
