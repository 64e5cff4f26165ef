"""Single scans of the past, with the memory before and after each, and with its trace when that is wanted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from ctypes import addressof
from dataclasses import field
from functools import cached_property, partial

from plc.backend.llvm.native import NativeCode, Runner, pinned
from plc.core.causes.bits import Bits
from plc.core.causes.cells import Cell, Names
from plc.core.causes.changes import Changes, Piece
from plc.core.causes.effort import Effort
from plc.core.causes.missed import MissedStores
from plc.core.causes.steps import Step, Write
from plc.core.causes.trace import Outline, Trace
from plc.core.engine import WrappedEngine
from plc.core.past.moment import Entry
from plc.core.past.past import Past
from plc.core.requests import Force
from plc.ir.assembly import Build
from plc.ir.system_build import SystemBuild
from plc.model.datatypes import Buffer, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.members import Member, members_of

_MOST_BYTES = 100_000_000  # of the scans that are kept
_BYTES_A_STEP = 150
_MOST_FALSE_ALARMS = 200
# Looking at all memory after each scan must not take much longer than the scan, also where a small program has a huge
# array. Such a memory is searched a window at a time.
_SMALLEST_WINDOW, _WINDOW_A_SIGNAL = 2**15, 64


class Version:
    """One of the programs that the run has had."""

    def __init__(self, build: Build) -> None:
        self.names, self.program = Names(build.program), build.program
        self.outlines = [Outline(part) for part in (build.parts if isinstance(build, SystemBuild) else [build])]


class Traced:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.bits = trace, Bits()

    @cached_property
    def missed(self) -> MissedStores:
        return MissedStores(self.trace)

    @cached_property
    def copies(self) -> dict[Step, list[int]]:
        """For a write, the places that the scan read early and then gave a copy of it, as it does for `prev`."""
        found = defaultdict[Step, list[int]](list)
        for entry in list(self.trace.entries.values()):
            step = self.trace.last(entry.offset, entry.type)
            while isinstance(step, Write) and isinstance(step := step.args[0], Write):
                found[step].append(entry.offset)
        return found


@dataclass(eq=False)
class Scan:
    """Of the first place of the past only `after` is known."""

    place: int
    version: Version
    after: bytes
    forces: list[Force]
    entered: list[Entry] = field(default_factory=list)
    previous: bytes = b""  # as the scan before left it
    previous_version: Version | None = None
    before: bytes = b""  # as the code found it; for a member that did not run, as `after`
    ran: set[Member | None] = field(default_factory=set)
    traces: dict[Member | None, Traced] = field(default_factory=dict)

    @property
    def names(self) -> Names:
        return self.version.names

    def force_on(self, cell: Cell) -> Force | None:
        return next((force for force in self.forces if cell.offset in forced_bytes(force)), None)

    def was(self, cell: Cell) -> Cell | None:
        """The cell in the program of the scan before."""
        if self.previous_version is self.version:
            return cell
        return self.previous_version.names.again(cell) if self.previous_version else None

    def differs_from_previous(self, cell: Cell, memory: Buffer) -> bool:
        if (old := self.was(cell)) is None:
            return True
        if old.type == cell.type:
            return old.data(self.previous) != cell.data(memory)
        return bool(old.read(self.previous) != cell.read(memory))


def forced_bytes(force: Force) -> set[int]:
    signal = force.signal
    pinned = set() if force.value is None else set(range(signal.offset, signal.offset + signal.type.size))
    if signal.quality_offset is not None:
        pinned.update(range(signal.quality_offset, signal.quality_offset + signal.type.length))
    return pinned


class _Noting:
    """Code that shows its memory to `note` before it runs."""

    def __init__(self, code: NativeCode, note: Callable[[bytearray | memoryview], None]) -> None:
        self._code, self._note = code, note

    def bind(self, memory: bytearray | memoryview, overlay: bytearray | None = None) -> Runner:
        inner = self._code.bind(memory, overlay)

        def run(scans: int) -> int:
            if scans:
                self._note(memory)
            return inner(scans)

        return run


class Scans:
    def __init__(self, past: Past, last: int) -> None:
        self.past, self._last = past, last
        self._changes: dict[range, Changes] = {}
        self._window_size = _SMALLEST_WINDOW
        self._versions: dict[int, Version] = {}
        self._kept: dict[int, Scan] = {}
        self._last_changes: dict[tuple[object, int], int | None] = {}
        self._bytes = 0
        self.effort = Effort(past.breathe)

    def version(self, generation: int, build: Build) -> Version:
        if generation not in self._versions:
            self._versions[generation] = Version(build)
            self._window_size = max(self._window_size, _WINDOW_A_SIGNAL * len(build.program.signals))
        return self._versions[generation]

    def at(self, place: int) -> Scan:
        if (scan := self._kept.pop(place, None)) is None:
            scan = self._run(place) if place > self.past.first else self._first()
            self._bytes += 3 * len(scan.after)
        while self._bytes > _MOST_BYTES and self._kept:
            old = self._kept.pop(next(iter(self._kept)))
            self._bytes -= 3 * len(old.after) + _BYTES_A_STEP * sum(each.trace.size for each in old.traces.values())
        self._kept[place] = scan
        return scan

    def _first(self) -> Scan:
        moment = self.past.at(self.past.first)
        version = self.version(moment.generation, moment.build)
        return Scan(moment.place, version, moment.memory, list(moment.forces.values()))

    def _run(self, place: int) -> Scan:
        """A link writes to a member just before that member's code runs, so the memory is noted only then."""
        found: dict[int, bytes] = {}

        def note(memory: bytearray | memoryview) -> None:
            found[addressof(pinned(memory)) - addressof(pinned(cursor.machine.memory))] = bytes(memory)

        cursor = self.past.cursor(place - 1, lambda engine: WrappedEngine(engine, lambda code: _Noting(code, note)))
        previous = bytes(cursor.machine.memory), self.version(cursor.generation, cursor.recorded.engine.build)
        self.past.advance(cursor, 1)
        machine, version = cursor.machine, self.version(cursor.generation, cursor.recorded.engine.build)
        before = bytearray(machine.memory)
        for base, memory in found.items():
            before[base : base + len(memory)] = memory
        members = members_of(machine.interface)
        ran: set[Member | None] = {each for each in members if each.base in found} if members else {None}
        forces = list(machine.forces.values())
        return Scan(place, version, bytes(machine.memory), forces, cursor.entered, *previous, bytes(before), ran)

    def traced(self, scan: Scan, offset: int) -> Traced | None:
        """Of the controller that has this offset, if it ran in that scan."""
        member = scan.names.member(offset)
        if member in scan.ran and member not in scan.traces:
            base, size, code = (member.base, member.size, member.code) if member else (0, len(scan.before), 0)
            forced = {offset - base for force in scan.forces for offset in forced_bytes(force)}
            trace = Trace(scan.version.outlines[code], scan.before[base : base + size], base, forced, self.effort)
            scan.traces[member] = Traced(trace)

            self._bytes += _BYTES_A_STEP * trace.size
        return scan.traces.get(member)

    # Searches

    def _changes_of(self, cell: Cell) -> Changes:
        start = cell.offset - cell.offset % self._window_size
        window = range(start, max(start + self._window_size, -(-(cell.offset + cell.size) // 8) * 8))
        if window not in self._changes:
            self._changes[window] = Changes(self.past, self._last, window)
        return self._changes[window]

    def last_change(self, cell: Cell, place: int) -> int | None:
        """The last scan, up to that one, that left the cell otherwise than the scan before. It follows the cell's name
        through online changes."""
        if (key := (cell.identity, place)) not in self._last_changes:
            self._last_changes[key] = self._last_change(cell, place)
        return self._last_changes[key]

    def _last_change(self, cell: Cell, place: int) -> int | None:
        def is_exact(scan: Scan, cell: Cell) -> bool:
            return scan.differs_from_previous(cell, scan.after)

        def has_changed(_: Piece, cell: Cell, marks: bytes) -> bool:
            mask = int.from_bytes(marks, "little")
            return bool(mask if cell.bit is None else mask >> cell.bit & 1)

        return self._search(cell, place, has_changed, is_exact, cell.type.kind is Kind.STRING)

    def last_write(self, cell: Cell, place: int, is_meant: Callable[[Scan, Cell], bool], after: int) -> int | None:
        """The last scan after `after` that took a write to the cell's tag, and that is meant."""
        tags = {signal.name for signal in self.at(place).names.aliases(cell)}
        return self._search(cell, place, lambda piece, *_: not tags.isdisjoint(piece.written), is_meant, True, after)

    def last_event(self, place: int, is_wanted: Callable[[Entry], bool]) -> Entry | None:
        """The last force, change of mode or the like that entered that scan or an earlier one."""
        changes = next(iter(self._changes.values()), None) or Changes(self.past, self._last, range(0))
        found = changes.backwards(place, lambda piece: any(map(is_wanted, piece.events)), -1)
        return next((entry for _, piece in found for entry in reversed(piece.events) if is_wanted(entry)), None)

    def _search(
        self,
        cell: Cell,
        place: int,
        may_be: Callable[[Piece, Cell, bytes], bool],
        is_it: Callable[[Scan, Cell], bool],
        needs_check: bool,
        after: int = -1,
    ) -> int | None:
        checks = 0
        while True:
            changes = self._changes_of(cell)
            for found, piece in changes.backwards(place, partial(_is_wanted, may_be, cell, changes.window), after):
                if piece.changed is not None and not needs_check:
                    return found
                if is_it(scan := self.at(found), cell):
                    return found
                if (checks := checks + 1) > _MOST_FALSE_ALARMS and after >= 0:
                    return None
                if piece.changed is None:
                    break
            else:
                return None
            if (old := scan.was(cell)) is None:
                return None
            cell, place = old, found - 1


def _is_wanted(may_be: Callable[[Piece, Cell, bytes], bool], cell: Cell, window: range, piece: Piece) -> bool:
    start = cell.offset - window.start
    return may_be(piece, cell, (piece.changed or b"")[start : start + cell.size])
