"""A member's field device that is another member. All that it remembers lies in the system's memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Protocol

from plc.core.page_tracker import PageTracker
from plc.core.registers.points import points_of
from plc.core.requests import Press, Write
from plc.core.system.address_map import AddressMap, MemberScan
from plc.core.system.link_inputs import LinkInputs
from plc.core.system.link_outputs import LinkOutputs
from plc.core.system.outbox import Occasion, Outbox, Standing
from plc.model.program.members import Member, MemberLink, SystemInterface
from plc.model.values import SECOND

_LATEST_RETRY = SECOND
_FAILURE_SHOWN_FOR = SECOND  # so that a refused pulse is seen, though the write that ends it is taken
_CUT = "is lost: its link is cut. Its inputs are bad until it answers"
_OVERFLOW = "has missed a change: the outputs change faster than it scans"
_MOST_NOTES = 20


class Host(Protocol):
    """The machine, whose stores leave forced signals alone."""

    memory: bytearray
    tracker: PageTracker | None
    notes: deque[str]  # for the log

    def store(self, offset: int, data: bytes) -> None: ...

    def write_member(self, member: Member, writes: Sequence[Write]) -> None: ...

    def is_free(self, member: Member, press: Press) -> bool: ...

    def press_member(self, member: Member, press: Press, scan: int) -> None: ...


class Link:
    def __init__(self, host: Host, system: SystemInterface, master: Member, link: MemberLink, far: AddressMap) -> None:
        self._host, self._memory, self._link, self.master = host, memoryview(host.memory), link, master
        self.place, self.target = link.target, system.members[link.target]
        self.next_poll = self._memory[link.next_poll : link.next_poll + 8].cast("q")  # one logic time
        self._failed_until = self._memory[link.failed_until : link.failed_until + 8].cast("q")
        self._noted: set[str] = set()
        points = points_of(master.interface, link.device)
        self._inputs = LinkInputs([point for point in points if not point.tag.is_output], master.base, far)
        self._online, self._write_failed = (
            master.base + master.interface.tag(name).offset if name else None
            for name in (link.device.online_tag, link.device.write_failed_tag)
        )
        self.writing: tuple[LinkOutputs, Outbox] | None = None
        if written := [point for point in points if point.tag.is_output]:
            prefix = self.target.name + "."
            outputs = LinkOutputs(written, master.base, far, lambda name: system.tag(prefix + name).takes_writes())
            self.writing = outputs, Outbox(self._memory[link.outbox :], len(written), outputs.width)

    def poll(self, now: int) -> Occasion:
        """Before a scan of the master. A target answers from its first scan on, as its server would."""
        memory, period = self._memory, self._link.device.poll
        if memory[self._link.cut]:
            self._lose_to_cut(now + min(period, _LATEST_RETRY))
            return Occasion.POLL
        scan = MemberScan.of(self.target, memory, self._host.tracker)
        if not scan.scans:
            self._lose(now)
            return Occasion.POLL
        for offset, data in self._inputs.poll(scan):
            self._host.store(offset, data)
        self.next_poll[0] = now - now % period + period
        if is_new := not memory[self._link.up]:
            self._noted.discard(_CUT)
            self._note(*self._inputs.refusals)
        self._set_up(True)
        self._show_failure(now)
        return Occasion.CONNECTION if is_new else Occasion.POLL

    def _note(self, *texts: str) -> None:
        """The log gets each problem once while it lasts."""
        for text in texts:
            if text not in self._noted and len(self._noted) < _MOST_NOTES:
                self._noted.add(text)
                self._host.notes.append(f"warning: the device {self.master.name}.{self._link.device.name} {text}")

    def _show_failure(self, now: int) -> None:
        if self.writing and self._write_failed is not None:
            has_failed = now < self._failed_until[0] or Standing.REFUSED in self.writing[1].standings
            self._host.store(self._write_failed, bytes([has_failed]))
            if not has_failed:
                self._noted.clear()

    def _lose_to_cut(self, retry: int) -> None:
        self._note(_CUT)
        self._lose(retry)

    def _lose(self, retry: int) -> None:
        for offset, data in self._inputs.lost:
            self._host.store(offset, data)
        self.next_poll[0] = retry
        self._set_up(False)
        if self.writing:
            self.writing[1].drop_all()

    def _set_up(self, is_up: bool) -> None:
        self._memory[self._link.up] = is_up
        if self._online is not None:
            self._host.store(self._online, bytes([is_up]))

    def send(self, occasion: Occasion, now: int) -> None:
        """After a scan of the master."""
        if self.writing and self._memory[self._link.up]:
            outputs, outbox = self.writing
            values, before = outputs.values(self._memory, self.master.is_running(self._memory)), outbox.newest
            is_due = occasion or (values != before and outputs.cannot_wait(values, before))
            if is_due and outbox.add(values, occasion, outputs.may_replace(values, before, len(outbox))):
                self._fail(now, _OVERFLOW)

    def _fail(self, now: int, *texts: str) -> None:
        self._failed_until[0] = now + _FAILURE_SHOWN_FOR
        self._note(*texts)
        self._show_failure(now)

    def drop_waiting(self) -> None:
        """For when the master stops: no old command may fire afterwards, and the safe values must go out at once."""
        if self.writing:
            self.writing[1].drop_all()
        self.next_poll[0] = 0

    def deliver(self, scan: int, now: int) -> None:
        """Before a scan of the target, which takes one set of values, and one press for each of its selectors."""
        if not (self.writing and self.writing[1]):
            return
        if self._memory[self._link.cut]:
            self._lose_to_cut(now)
            return
        (outputs, outbox), host, target = self.writing, self._host, self.target
        state = bytes(outbox.standings), bytes(outbox.written), target.is_running(self._memory)
        delivery, pressed = outputs.delivery(*outbox.oldest, *state), outbox.pressed
        if not pressed:
            if delivery.presses and not host.is_free(target, delivery.presses[0]):
                return
            host.write_member(target, delivery.writes)
        for press in delivery.presses[pressed:]:
            if not host.is_free(target, press):
                return
            host.press_member(target, press, scan)
            outbox.pressed += 1
        outbox.standings[:], outbox.written[:] = delivery.standings, delivery.written
        outbox.drop_oldest()
        if delivery.refusals:
            self._fail(now, *delivery.refusals)
        else:
            self._show_failure(now)
