"""The values that each client has written and the logic has yet to see, which that client may not yet replace.

Say that a client sets `button` and clears it at once, and that the task which reads it runs in every fifth scan:

    scan 3   takes "true"; the task does not run
    scan 6   the task runs, and sees it
    scan 7   takes "false"

With a task that runs in every scan, "false" is taken in scan 4.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from plc.core.requests import Write
from plc.model.datatypes import Value
from plc.model.program import Interface, Tag
from plc.model.program.interface import SlowTask
from plc.model.values import SECOND

_SLOWEST_TASK = 5 * SECOND  # waiting for a slower one would hold up all that the client sends next, such as a stop

Claims = dict[int, Value]  # by offset, since two tags may share a place: what an element or its quality was set to


class _Bits(NamedTuple):
    """Some bits of an element."""

    value: int
    mask: int


class UnseenWrites:
    def __init__(self, interface: Interface, earlier: UnseenWrites | None = None) -> None:
        """`earlier` is that of the program before an online change."""
        self._interface = interface
        self._tasks = [task for task in interface.slow_tasks if task.period * interface.cycle <= _SLOWEST_TASK]
        self._users: dict[int, list[SlowTask]] = {}  # the slow ones that use a tag, by its offset
        self._claims: dict[str, dict[int, Claims]] = {}  # by client, and then by the scan that will have seen them
        # Places move in an online change, so until these scans nothing that the client writes is taken.
        self._paused_until: dict[str, int] = {}
        if earlier:
            self._paused_until = earlier._paused_until | {name: max(due) for name, due in earlier._claims.items()}

    @property
    def outlasts_a_scan(self) -> bool:
        return bool(self._tasks or self._paused_until)

    def forget_seen(self, scan: int) -> None:
        """Call it before this scan takes anything."""
        kept = ((name, {at: each for at, each in due.items() if at >= scan}) for name, due in self._claims.items())
        self._claims = {name: due for name, due in kept if due}
        self._paused_until = {name: last for name, last in self._paused_until.items() if last >= scan}

    def first_turn(self, writes: Sequence[Write]) -> int:
        """How many of one request's writes can share a scan: all, unless it gives one element two values."""
        if len(writes) < 2:
            return len(writes)
        tags = [self._interface.tag(write.tag) for write in writes]
        if len({tag.offset for tag in tags if tag.type.count is None}) == len(tags):  # the usual case, and quick
            return len(writes)
        values: Claims = {}
        for place, (tag, write) in enumerate(zip(tags, writes, strict=True)):
            claims = self._values(tag, write)
            if _conflict(values, claims):
                return place
            _add(values, claims)
        return len(writes)

    def turns(self, writes: Sequence[Write], most: int) -> int:
        """How many scans one request needs for its writes. It counts no further than `most`."""
        turns = 0
        while writes and turns < most:
            writes, turns = writes[self.first_turn(writes) :], turns + 1
        return turns

    def would_be_replaced(self, client: str, writes: Sequence[Write]) -> bool:
        if client in self._paused_until:
            return bool(writes)
        if not (due := self._claims.get(client)):
            return False
        wanted = (self._all_claims(self._interface.tag(write.tag), write) for write in writes)
        return any(_conflict(unseen, claims) for claims in wanted for unseen in due.values())

    def note(self, client: str, writes: Sequence[Write], scan: int) -> None:
        """This scan takes them."""
        for write in writes:
            tag = self._interface.tag(write.tag)
            unseen = self._claims.setdefault(client, {}).setdefault(self._seen_in(tag, scan), {})
            _add(unseen, self._all_claims(tag, write))

    def _seen_in(self, tag: Tag, scan: int) -> int:
        if (tasks := self._users.get(tag.offset)) is None:
            tasks = self._users[tag.offset] = [task for task in self._tasks if task.uses(tag)]
        return max((task.has_run_by(scan) for task in tasks), default=scan)

    def _values(self, tag: Tag, write: Write) -> Claims:
        offset = tag.offset + write.start * tag.type.width
        if write.keep:
            return {offset: _Bits(write.values[0], ~write.keep)}
        return dict(zip(count(offset, tag.type.width), write.values, strict=False))

    def _all_claims(self, tag: Tag, write: Write) -> Claims:
        claims = self._values(tag, write)
        if tag.quality_offset is not None:
            first, length = tag.quality_offset + write.start, len(write.values) or tag.type.length - write.start
            claims.update(dict.fromkeys(range(first, first + length), write.quality))
        return claims


def _conflict(earlier: Claims, later: Claims) -> bool:
    return any(_differ(earlier[offset], later[offset]) for offset in earlier.keys() & later.keys())


def _differ(earlier: Value, later: Value) -> bool:
    if earlier == later:
        return False
    first, second = _as_bits(earlier), _as_bits(later)
    return not (first and second) or bool((first.value ^ second.value) & first.mask & second.mask)


def _as_bits(value: Value) -> _Bits | None:
    return value if isinstance(value, _Bits) else _Bits(value, -1) if isinstance(value, int) else None


def _add(claims: Claims, more: Claims) -> None:
    if len(more) <= 2:  # a write of some bits claims one element and its quality
        for offset, new in more.items():
            if isinstance(new, _Bits) and (old := _as_bits(claims.get(offset))):
                more[offset] = _Bits(old.value & ~new.mask | new.value & new.mask, old.mask | new.mask)
    claims.update(more)
