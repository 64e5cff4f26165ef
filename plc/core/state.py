"""A program's state by name, which outlives any one layout of memory."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable
from dataclasses import field
from typing import NamedTuple

from plc.core.declarations import Details
from plc.core.layout import Layout
from plc.core.layout import NamedState as NamedState
from plc.core.layout import stateful as stateful
from plc.core.migrations import current_revision
from plc.model.datatypes import SCALARS, Buffer, DataType, Kind, string
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Signal

Move = tuple[int, int, int]  # from an offset, to an offset, so many bytes


class StoredState(NamedTuple):
    revision: int  # how many migrations the release that stored it had
    values: NamedState
    details: Details | None = None  # the limits, labels and first indexes of the time, if they were stored


def initial_memory(program: Program, seed: int) -> bytearray:
    memory = bytearray(program.memory)
    # A seed goes by the name that it had first, so that no renaming changes the numbers that are drawn.
    first_layout = Layout(program, 0) if program.seeds and current_revision() else None
    for signal in program.seeds:
        name = first_layout.name_then(signal.name) if first_layout else signal.name
        memory[signal.offset : signal.offset + 8] = hashlib.sha256(f"{seed}:{name.casefold()}".encode()).digest()[:8]
    return memory


def capture(signals: Iterable[Signal], memory: Buffer) -> NamedState:
    return {each.name: (str(each.type), bytes(memory[each.offset : each.offset + each.type.size])) for each in signals}


@dataclass
class Match:
    """Which signals have the same name and type in two programs."""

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
    found.moves = merged(found.moves)
    return found


def match_programs(old: Program, new: Program) -> Match:
    """The first rule for an online change, which converted nothing. Recordings that were made under it need it."""
    found = match(((each.name, str(each.type), each.offset) for each in stateful(old)), stateful(new))
    for tag in new.interface.tags:
        before = old.signals.get(tag.name.casefold())
        if tag.writable and before and before.type == tag.type and before.quality_offset and tag.quality_offset:
            found.moves.append((before.quality_offset, tag.quality_offset, tag.type.length))
    return found


def restore(stored: StoredState, program: Program, memory: bytearray, *, only_retained: bool = False) -> Match:
    """Migrates the state, and puts in memory each value whose name and type the program has."""
    signals = [signal for signal in stateful(program) if signal.retain or not only_retained]
    sizes = {str(signal.type): signal.type.size for signal in signals}
    places, data = [], bytearray()
    for name, (type_name, value) in migrated(stored, program).items():
        if len(value) != sizes.get(type_name, len(value)):
            raise PlcError(f"the stored value of '{name}' is damaged: {len(value)} bytes are no {type_name}")
        places.append((name, type_name, len(data)))
        data += value
    found = match(places, signals)
    carry_over(found.moves, data, memory)
    return found


def migrated(stored: StoredState, program: Program) -> NamedState:
    """The state as this release would have stored it."""
    state = dict(stored.values)
    if stored.revision < current_revision():
        state = Layout(program, stored.revision).upgraded(state)
    for name, (type_name, value) in state.items():
        wire = program.signals.get(name.casefold()) if _is_wire_of_drawing(name) else None
        if wire and type_name != str(wire.type):
            state[name] = _retyped(type_name, value, wire.type)
        elif type_name.startswith("STRING("):
            state[name] = _widened(type_name, value, program.signals.get(name.casefold()))
    return state


def _widened(type_name: str, value: bytes, signal: Signal | None) -> tuple[str, bytes]:
    """A WSTRING used to be stored as a STRING of its length."""
    if signal is None or str(today := signal.type) != "W" + type_name:
        return type_name, value
    width = today.declared_length + 1
    if len(value) != width * today.length:
        return type_name, value
    return str(today), b"".join(value[at : at + width].ljust(today.width, b"\0") for at in range(0, len(value), width))


def _is_wire_of_drawing(name: str) -> bool:
    return name.rpartition(".")[2].startswith("__")


def _retyped(type_name: str, value: bytes, today: DataType) -> tuple[str, bytes]:
    """The compiler chooses a wire's type, and may now choose another. The value converts, as if it were assigned."""
    before = string(len(value) - 1) if type_name == f"STRING({len(value) - 1})" else SCALARS.get(type_name)
    is_text = today.kind is Kind.STRING
    if (
        before is None
        or before.size != len(value)
        or today.count is not None
        or is_text != (before.kind is Kind.STRING)
    ):
        return type_name, value
    held = before.unpack(value)
    if not is_text:
        held = today.wrap(held if today.kind is Kind.REAL or math.isfinite(held) else 0)
    return str(today), today.pack(held)


def carry_over(moves: Iterable[Move], old: Buffer, new: bytearray) -> None:
    for source, target, size in moves:
        new[target : target + size] = old[source : source + size]


def merged(moves: list[Move]) -> list[Move]:
    joined: list[Move] = []
    for source, target, size in moves:
        if joined and (last := joined[-1]) and (last[0] + last[2], last[1] + last[2]) == (source, target):
            joined[-1] = (last[0], last[1], last[2] + size)
        else:
            joined.append((source, target, size))
    return joined
