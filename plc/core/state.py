"""A program's state by name, which outlives any one layout of memory."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from plc.model.datatypes import TIME, ULINT, Buffer
from plc.model.program import Header, Program, Signal

_CLOCK = (Signal("$scans", ULINT, Header.SCAN, retain=True), Signal("$time", TIME, Header.TIME, retain=True))

# The type's name and the bytes of each signal, by its name.
NamedState = dict[str, tuple[str, bytes]]
Move = tuple[int, int, int]  # from an offset, to an offset, so many bytes


def initial_memory(program: Program, seed: int) -> bytearray:
    memory = bytearray(program.memory)
    for signal in program.seeds:
        digest = hashlib.sha256(f"{seed}:{signal.name.casefold()}".encode()).digest()
        memory[signal.offset : signal.offset + 8] = digest[:8]
    return memory


def stateful(program: Program) -> list[Signal]:
    """Each place once, under the first name that it got."""
    places: dict[int, Signal] = {}
    for signal in (*_CLOCK, *program.signals.values()):
        places.setdefault(signal.offset, signal)
    return list(places.values())


def capture(signals: Iterable[Signal], memory: Buffer) -> NamedState:
    return {each.name: (str(each.type), bytes(memory[each.offset : each.offset + each.type.size])) for each in signals}


@dataclass
class Match:
    """How one program's signals carry over to another's."""

    moves: list[Move] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


def match(old: Iterable[tuple[str, str, int]], new: Iterable[Signal]) -> Match:
    """`old` has each signal's name, type and offset."""
    found, waiting = Match(), {signal.name.casefold(): signal for signal in new}
    for name, type_name, offset in old:
        signal = waiting.pop(name.casefold(), None)
        if signal is None:
            found.dropped.append(name)
        elif str(signal.type) != type_name:
            found.dropped.append(f"{name} ({type_name} is now {signal.type})")
        else:
            found.moves.append((offset, signal.offset, signal.type.size))
    found.added = [signal.name for signal in waiting.values()]
    found.moves = _merged(found.moves)
    return found


def match_programs(old: Program, new: Program) -> Match:
    found = match(((each.name, str(each.type), each.offset) for each in stateful(old)), stateful(new))
    for tag in new.interface.tags:
        before = old.signals.get(tag.name.casefold())
        if tag.writable and before and before.type == tag.type and before.quality_offset and tag.quality_offset:
            found.moves.append((before.quality_offset, tag.quality_offset, tag.type.length))
    return found


def restore(state: NamedState, signals: Iterable[Signal], memory: bytearray) -> Match:
    layout, data = [], bytearray()
    for name, (type_name, value) in state.items():
        layout.append((name, type_name, len(data)))
        data += value
    found = match(layout, signals)
    carry_over(found.moves, data, memory)
    return found


def carry_over(moves: Iterable[Move], old: Buffer, new: bytearray) -> None:
    for source, target, size in moves:
        new[target : target + size] = old[source : source + size]


def _merged(moves: list[Move]) -> list[Move]:
    merged: list[Move] = []
    for source, target, size in moves:
        if merged and (last := merged[-1]) and (last[0] + last[2], last[1] + last[2]) == (source, target):
            merged[-1] = (last[0], last[1], last[2] + size)
        else:
            merged.append((source, target, size))
    return merged


class Checksum:
    """CRC-32 of every signal's value in the order of their names, so that it does not depend on where they lie."""

    def __init__(self, program: Program) -> None:
        signals = sorted(stateful(program), key=lambda signal: signal.name.casefold())
        self._slices = [slice(signal.offset, signal.offset + signal.type.size) for signal in signals]

    def __call__(self, memory: bytes | bytearray) -> int:
        return zlib.crc32(b"".join(map(memory.__getitem__, self._slices)))
