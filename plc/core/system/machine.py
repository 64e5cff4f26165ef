"""A system in motion: one memory and one write queue for all its members."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING

from plc.core.machine import Code, Machine
from plc.core.page_tracker import PagePlan
from plc.core.requests import FaultCode, Mode, Press, Request, Write
from plc.core.system.members import MemberRunners, Runner, copy_of, store_mode
from plc.model.datatypes import TIME, UINT
from plc.model.program import Header
from plc.model.program.members import Member, SystemInterface

if TYPE_CHECKING:
    from plc.core.system.link import Link


def _in_step(run: Runner, checks: Runner, scans: int) -> int:
    """A check of the whole system must see all the members after each scan, so none may run ahead."""
    for _ in range(scans):
        run(1)
        checks(1)
    return 0


class SystemMachine(Machine):
    interface: SystemInterface

    def __init__(
        self,
        interface: SystemInterface,
        memory: bytes | bytearray,
        code: Code,
        layout: object = None,
        page_plan: PagePlan | None = None,
    ) -> None:
        super().__init__(interface, memory, code, layout=layout, page_plan=page_plan)
        self.queue.periods = interface.periods
        members = interface.members
        tags = (slice(each.base + Header.SIZE, each.base + each.interface.image_size) for each in members)
        self._pick_tags = itemgetter(slice(Header.SIZE, members[0].base), *tags)
        self._view = memoryview(self.memory)
        self.notes: deque[str] = deque(maxlen=100)  # what the links have for the log; the driver takes them out
        self.has_loops = any(member.loops for member in members)
        self.undone: set[Member] = set()  # those whose last scan failed on what it was given

    @cached_property
    def _links(self) -> list[Link]:
        if not any(member.links for member in self.interface.members):
            return []
        from plc.core.system.schedule import links_of  # it loads pymodbus

        return links_of(self, self.interface)

    @property
    def has_links(self) -> bool:
        return bool(self._links)

    def _bind(self, code: Code, overlay: bytearray | None) -> Callable[[int], int]:
        members = code.bind(self.memory, overlay)
        assert isinstance(members, MemberRunners)
        members.tracker = self.tracker
        if self.interface.alarms:
            members.tap_alarms(self.alarm_tap)
        run: Runner = members
        if self._links:
            from plc.core.system.schedule import Schedule

            run = Schedule(self.interface, self.memory, members, self._links)
        return partial(_in_step, run, members.own_checks) if members.own_checks else run

    def image(self) -> bytes:
        return self.interface.shown(self.memory)

    def tag_bytes(self) -> bytes:
        """A first scan may change no tag, and still end the showing of safe values."""
        return b"".join(
            self._pick_tags(self._view if self.interface.all_live(self.memory) else memoryview(self.image()))
        )

    def has_tag_bytes(self, data: bytes) -> bool:
        return self.tag_bytes() == data

    def take_queue_of(self, other: Machine) -> None:
        super().take_queue_of(other)
        self.queue.periods = self.interface.periods

    def owners(self, request: Request) -> set[Member]:
        return set(map(self.interface.owner, request.names()))

    def run(self, scans: int, parts: Sequence[Request] = ()) -> None:
        """What a member was given for a scan that fails is undone with that scan, or it could never run again."""
        memory, self.undone = self.memory, set()
        at_risk = {each for part in parts for each in self.owners(part) if each.loops} if self.has_loops else ()
        if not at_risk:
            super().run(scans, parts)
            return
        before = {each: copy_of(each, self._view, self.tracker) for each in at_risk if each.is_running(memory)}
        super().run(1, parts)
        self.undone = {member for member in before if not member.is_running(memory)}
        for member in self.undone:
            self.put_back(member.base, before[member])
        super().run(scans - 1)

    # Modes and the calendar

    def set_member_mode(self, member: Member, mode: Mode, fault: FaultCode, reason: str) -> None:
        store_mode(member, self.memory, mode, fault, reason)
        for link in self._links:
            if link.master is member:
                link.drop_waiting()
        self.align_calendars([member])

    def shift_calendar(self, offset: int) -> None:
        super().shift_calendar(offset)
        self.align_calendars(self.interface.members)

    def align_calendars(self, members: Sequence[Member]) -> None:
        """A member's own logic time stands still while it is stopped, so its calendar needs an offset of its own."""
        offset, cycle = self.calendar_offset or 0, self.interface.cycle
        for member in members:
            if (place := member.interface.calendar_offset) is not None and member.is_running(self.memory):
                last_due = self.time - self.scans % member.period * cycle
                behind = last_due - TIME.unpack(self.memory, member.base + Header.TIME)
                self.store(member.base + place, TIME.pack(offset + behind))

    def poll_afresh(self) -> None:
        for link in self._links:
            link.next_poll[0] = 0

    # For the links, which use the members' own plain names

    def write_member(self, member: Member, writes: Sequence[Write]) -> None:
        for write in writes:
            named = write._replace(tag=f"{member.name}.{write.tag}")
            self.apply(Request((self._filled_in(named, ()),)))

    def is_free(self, member: Member, press: Press) -> bool:
        """The same output needs an idle scan between two presses."""
        selector = member.interface.selectors_by_name[press.selector.casefold()]
        waiting, last = (
            UINT.unpack(self.memory, member.base + at) for at in (selector.mailbox, member.pulses[selector.name])
        )
        return not waiting and last != press.number

    def press_member(self, member: Member, press: Press, scan: int) -> None:
        named = Press(f"{member.name}.{press.selector}", press.number)
        self.apply(Request(presses=(named,)))
        self.queue.note_pulse(named, scan)
