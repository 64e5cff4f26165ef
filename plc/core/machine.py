"""One program in motion: its memory, its code, its write queue and its forces."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from plc.core.admission import check_request
from plc.core.alarms.actions import leave_orders
from plc.core.alarms.tap import AlarmTap
from plc.core.page_tracker import PagePlan, PageTracker
from plc.core.queue import WriteQueue
from plc.core.requests import ControllerFault, Force, Request, Write
from plc.core.unseen_writes import UnseenWrites
from plc.model.datatypes import TIME, Quality
from plc.model.paged import Image, patched
from plc.model.program import Header, Interface, Signal

Memory = bytearray | memoryview


class Code(Protocol):
    def bind(self, memory: Memory, overlay: bytearray | None = None) -> Callable[[int], int]: ...


def _set_bits_not_kept(write: Write) -> Write:
    return write._replace(keep=write.keep & ~write.values[0]) if write.keep else write


class Machine:
    def __init__(
        self,
        interface: Interface,
        memory: bytes | bytearray,
        code: Code,
        loops: Sequence[str] = (),
        layout: object = None,
        page_plan: PagePlan | None = None,
    ) -> None:
        """Machines with equal `layout`s can take each other's memory. One that is given none can take only its own."""
        self.interface, self.loops = interface, loops
        self.layout = object() if layout is None else layout
        self.memory = bytearray(memory)
        self.tracker = page_plan and PageTracker(self.memory, page_plan)
        self.queue = WriteQueue()
        self._has_masks = False  # whether a waiting write may keep some bits
        self.forces: dict[str, Force] = {}  # by signal name
        self.forcing_code: Code | None = None  # must be set before the first force
        self.skipping_code: Code | None = None  # for long runs, with or without forces. With None, every scan is run
        self._skipping_runner: Callable[[int], int] | None = None
        self._header = memoryview(self.memory)[: Header.SIZE].cast("Q")
        self._mailboxes = {selector.name: selector for selector in interface.selectors}
        self.code, self.alarm_tap = code, AlarmTap()
        self.overlay: bytearray | None = None  # while anything is forced
        self.runner = self._plain_runner = self._bind(code, None)  # runs scans, and undoes none that fails
        self._unforced_bytes: dict[int, int] = {}  # by offset: what forced bytes would hold without the force

    def _bind(self, code: Code, overlay: bytearray | None) -> Callable[[int], int]:
        return self.alarm_tap.around(code.bind(self.memory, overlay), self.interface, memoryview(self.memory))

    @property
    def scans(self) -> int:
        return self._header[0]

    @property
    def time(self) -> int:
        return self._header[1]

    @property
    def calendar_offset(self) -> int | None:
        """None for a program that does not read the calendar."""
        place = self.interface.calendar_offset
        return None if place is None else int(TIME.unpack(self.memory, place))

    def shift_calendar(self, offset: int) -> None:
        if (place := self.interface.calendar_offset) is not None:
            self.store(place, TIME.pack(offset))

    def view_of(self, signal: Signal) -> memoryview[Any]:
        """Its elements as they lie in memory, now and later. Not for a string."""
        code: Any = signal.type.code
        view: memoryview[Any] = memoryview(self.memory)[signal.offset : signal.offset + signal.type.size].cast(code)
        return view

    def copy_of_memory(self) -> Image:
        return self.tracker.copy() if self.tracker else bytes(self.memory)

    def copy_of_unforced_memory(self) -> Image:
        if not self.tracker:
            return self.unforced_memory()
        return patched(self.tracker.copy(), ((at, bytes([byte])) for at, byte in self._unforced_bytes.items()))

    def put_back(self, start: int, copy: Image) -> None:
        self.memory[start : start + len(copy)] = bytes(copy)
        if self.tracker:
            self.tracker.touch(start, start + len(copy))

    def image(self) -> bytes:
        return bytes(self.memory[: self.interface.image_size])

    def tag_bytes(self) -> bytes:
        """The image, less the header, which changes in every scan."""
        return bytes(self.memory[Header.SIZE : self.interface.image_size])

    def has_tag_bytes(self, data: bytes) -> bool:
        return self.memory.startswith(data, Header.SIZE)

    def submit(self, request: Request, unseen: UnseenWrites | None = None) -> None:
        """Queues all of the request, or raises `Refused`."""
        for write in request.writes:
            if write.keep:
                waiting = [each for item in self.queue.waiting for each in item.writes]
                request.writes = tuple(self._filled_in(_set_bits_not_kept(each), waiting) for each in request.writes)
                self._has_masks = True
                break
        check_request(self.interface, request)
        self.queue.add(request, unseen)

    def take(self, scan: int, unseen: UnseenWrites | None) -> tuple[list[Request], list[Request]]:
        """As the queue's, but with whole values in place of some bits."""
        parts, completed = self.queue.take(scan, unseen)
        if self._has_masks:
            self._has_masks = bool(self.queue.waiting)
            earlier: list[Write] = []
            for place, part in enumerate(parts):
                for write in part.writes:
                    earlier.append(self._unmasked(write, earlier) if write.keep else write)
                parts[place] = replace(part, writes=tuple(earlier[len(earlier) - len(part.writes) :]))
        return parts, completed

    def take_queue_of(self, other: Machine) -> None:
        self.queue, self._has_masks = other.queue, other._has_masks

    def _unmasked(self, write: Write, earlier: Sequence[Write]) -> Write:
        """Another client's write may have overtaken this one, so the kept bits are looked up again.

        If they would take the value past its limits, the value that passed the check is written.
        """
        fresh = self._filled_in(write, earlier)
        return (fresh if self.interface.tag(write.tag).allows(fresh.values[0]) else write)._replace(keep=0)

    def _filled_in(self, write: Write, earlier_writes: Sequence[Write]) -> Write:
        """Gives a write of some bits the other bits too, so that two clients cannot undo each other's bits.

        If memory holds 0b0001 and an earlier write has 0b0011, then a write that sets bit 2 and keeps the others
        gets the value 0b0111.
        """
        if not write.keep or not self.interface.has_tag(write.tag):
            return write
        tag = self.interface.tag(write.tag)
        element = tag.type.element
        old = element.unpack(self.memory, tag.offset + min(write.start, tag.type.length - 1) * element.width)
        for earlier in earlier_writes:
            if earlier.tag == write.tag and 0 <= write.start - earlier.start < len(earlier.values):
                old = earlier.values[write.start - earlier.start]
        return write._replace(values=(element.wrap(old & write.keep | write.values[0] & ~write.keep),))

    def run(self, scans: int, parts: Sequence[Request] = ()) -> None:
        """Applies `parts` and scans. A scan that faults is undone, so that memory holds a whole one."""
        before = (self.copy_of_memory(), dict(self._unforced_bytes)) if self.loops else None
        for part in parts:
            self.apply(part)
        if fault := self.runner(scans):
            assert before is not None
            failed = self.scans
            memory, self._unforced_bytes = before
            self.put_back(0, memory)
            if failed - 1 > self.scans:
                self.run(failed - 1 - self.scans, parts)
            raise ControllerFault(f"{self.loops[fault - 1]} spent the loop budget in scan {failed}")

    def run_long(self, scans: int, parts: Sequence[Request] = ()) -> None:
        """As `run`, but it jumps over the scans in which the program only waits."""
        runner = self.runner
        if self.skipping_code:
            self.runner = self._skipping_runner = self._skipping_runner or self._bind(self.skipping_code, self.overlay)
        try:
            self.run(scans, parts)
        finally:
            self.runner = runner

    def apply(self, part: Request) -> None:
        memory = self.memory
        for name, values, start, quality, _ in part.writes:
            tag = self.interface.tag(name)
            datatype = tag.type
            if values:
                self.store(tag.offset + start * datatype.width, datatype.pack(values if datatype.count else values[0]))
                if tag.written_flag is not None:
                    self.store(tag.written_flag, b"\1")
            if tag.quality_offset is not None:
                self.store(tag.quality_offset + start, quality.to_bytes() * (len(values) or datatype.length - start))
        for name, number in part.presses:
            mailbox = self._mailboxes[name].mailbox
            memory[mailbox : mailbox + 2] = number.to_bytes(2, "little")
        if part.alarm_action:
            leave_orders(self.interface, part.alarm_action, memory)

    def store(self, offset: int, data: bytes) -> None:
        if self.tracker:
            self.tracker.touch(offset, offset + len(data))
        if not self._unforced_bytes:
            self.memory[offset : offset + len(data)] = data
            return
        for at, byte in enumerate(data, offset):
            (self._unforced_bytes if at in self._unforced_bytes else self.memory)[at] = byte

    def force(self, force: Force) -> None:
        """A released signal goes back to its value from before the force, or to what was written meanwhile."""
        self.forces.pop(force.signal.name, None)
        if force.value is not None or force.quality is not None:
            self.forces[force.signal.name] = force
        self.set_state(self.unforced_memory(), list(self.forces.values()))

    def unforced_bytes(self) -> tuple[tuple[int, int], ...]:
        return tuple(self._unforced_bytes.items())

    def unforced_memory(self) -> bytes:
        if not self._unforced_bytes:
            return bytes(self.memory)
        memory = bytearray(self.memory)
        for at, byte in self._unforced_bytes.items():
            memory[at] = byte
        return bytes(memory)

    def set_state(self, unforced_memory: bytes, forces: Sequence[Force]) -> None:
        """Replaces the memory and the forces. The forcing code passes each store through an overlay of twice the
        memory's size: its first half has FF at each forced byte, and its second half has the forced values."""
        self.put_back(0, unforced_memory)
        self._unforced_bytes = {}
        self.forces = {force.signal.name: force for force in forces}
        self.runner, self._skipping_runner, self.overlay = self._plain_runner, None, None
        self.alarm_tap.forget_scans()
        if not forces:
            return
        size = len(self.memory)
        overlay = self.overlay = bytearray(2 * size)
        for signal, value, quality in forces:
            pinned = [] if value is None else [(signal.offset, signal.type.pack(value))]
            if signal.quality_offset is not None:
                pinned.append((signal.quality_offset, bytes([quality or Quality.GOOD]) * signal.type.length))
            for offset, data in pinned:
                for at, byte in enumerate(data, offset):
                    self._unforced_bytes[at] = unforced_memory[at]
                    overlay[at], overlay[size + at], self.memory[at] = 0xFF, byte, byte
        assert self.forcing_code is not None
        self.runner = self._bind(self.forcing_code, overlay)
