"""Runs the members that links join, in step with each other.

At one instant the members that are due take their turns in the order written. In its turn a member

1. takes the writes that wait for it,
2. polls those of its links whose time has come,
3. scans, and
4. puts its outputs in the outboxes of its links.

A member that is only read needs no turns. It runs the scans that it owes in one go, just before it is next polled.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field

from plc.core.system.address_map import AddressMap
from plc.core.system.link import Host, Link
from plc.core.system.members import MemberRunners
from plc.core.system.outbox import Occasion
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Header
from plc.model.program.members import Member, SystemInterface


def links_of(host: Host, system: SystemInterface) -> list[Link]:
    maps = {member.code: AddressMap(member.interface) for member in system.members}
    return [
        Link(host, system, member, link, maps[system.members[link.target].code])
        for member in system.members
        for link in member.links
    ]


@dataclass
class _Turn:
    place: int
    member: Member
    links: list[Link] = field(default_factory=list)
    incoming: list[Link] = field(default_factory=list)  # those that write to it


class Schedule:
    def __init__(
        self, system: SystemInterface, memory: bytearray, members: MemberRunners, links: Sequence[Link]
    ) -> None:
        self._system, self._memory, self._members, self._links = system, memory, members, links
        self._header = memoryview(memory)[: Header.SIZE].cast("Q")
        turns = {member: _Turn(place, member) for place, member in enumerate(system.members)}
        for link in links:
            turns[link.master].links.append(link)
            turns[link.target].incoming += [link] if link.writing else []
        self._turns = [turn for turn in turns.values() if turn.links or turn.incoming]
        self._linked = sorted({link.place for link in links} | {turn.place for turn in self._turns})
        # An output may change in any scan. Without outputs, nothing happens between two polls.
        self._periods = {turn.member.period for turn in self._turns} if any(each.writing for each in links) else set()
        self._done: dict[int, int] = {}  # the system's scan up to which each member has run

    def __call__(self, scans: int) -> int:
        first, cycle = self._header[0], self._system.cycle
        last, zero = first + scans, self._header[1] - first * cycle  # the logic time that scan 0 would have had
        self._done, scan = dict.fromkeys(self._linked, first), first
        while scan < last and (scan := self._next_instant(scan, zero, last)) <= last:
            for turn in self._turns:
                if not scan % turn.member.period:
                    self._take_turn(turn, scan, zero + scan * cycle)
        for place in self._linked:
            self._catch_up(place, last)
        return self._members(scans)

    def _next_instant(self, scan: int, zero: int, last: int) -> int:
        if scan + 1 == last:
            return last
        if self._periods:
            return min(scan - scan % period + period for period in self._periods)
        polls = (
            (max(-((zero - each.next_poll[0]) // self._system.cycle), scan + 1), each.master.period)
            for each in self._links
        )
        return min(due + -due % period for due, period in polls)

    def _take_turn(self, turn: _Turn, scan: int, now: int) -> None:
        self._catch_up(turn.place, scan - 1)
        for link in turn.incoming:
            link.deliver(scan, now)
        occasions = {}
        for link in turn.links:
            if link.next_poll[0] <= now:
                self._catch_up(link.place, scan if link.place < turn.place else scan - 1)
                occasions[link] = link.poll(now)
        was_running = turn.member.is_running(self._memory)
        self._catch_up(turn.place, scan)
        for link in turn.links:
            if link.writing:
                if was_running and not turn.member.is_running(self._memory):
                    link.drop_waiting()
                link.send(occasions.get(link, Occasion.CHANGE), now)

    def _catch_up(self, place: int, scan: int) -> None:
        member, done = self._system.members[place], self._done[place]
        if scan > done:
            self._done[place] = scan
            if (due := scan // member.period - done // member.period) and member.is_running(self._memory):
                self._members.runners[place](due)
