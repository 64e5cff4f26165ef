"""Follows the causes of a value from link to link, the weightiest first, until all have ended or a limit is met."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import field
from itertools import count

from plc.core.causes import outside
from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import Aspect, Cell, Names
from plc.core.causes.inquiry import Inquiry
from plc.core.causes.scans import Scans
from plc.core.causes.trace import MOST_STEPS, TooLong
from plc.core.causes.wording import cell_text, json_value, signal_text
from plc.core.past.moment import Entry
from plc.core.past.past import Past
from plc.core.requests import Mode
from plc.model.datatypes import Kind, Quality, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal, Tag

MOST_LINKS = 1000
MOST_WORK = 2_000_000  # steps that are traced or looked at
_MOST_ELEMENTS = 100
_FAR = 10**6
_MOST_TURNS = 6  # how often one signal may come up on the way from the top to a root
SMALL = 30  # links. So short a chain is followed to all its ends
MOST_REMOTE = 3  # see `remoteness`


@dataclass(eq=False)
class Link:
    name: str
    aspect: Aspect
    value: Value  # as clients see it
    text: str
    place: int  # of the scan since which it has had the value, or else of the one in which it was looked at
    is_lasting: bool  # whether it was looked at in a later scan than `place`
    quality: Quality = Quality.GOOD
    cause: Cause | None = None
    parent: Link | None = None
    account: Account = field(default_factory=Account)
    causes: list[tuple[Link, bool]] = field(default_factory=list)  # and whether each only keeps the value
    is_followed: bool = False
    is_idle: bool = False  # a command that is not pressed
    is_passing: bool = False  # the code replaced the value in the scan that took it
    is_unchanged: bool = False  # ever since the known past began
    at_change: bool = False
    whole: str = ""  # the signal, without an index or a bit
    nesting: int = 0  # how deep in macros and instances its name lies
    has_more: bool = False  # causes that were dropped with the inside of a macro
    level: int = 0
    remoteness: int = 0  # the sum over the way from the top

    def ancestors(self) -> Iterator[Link]:
        link = self.parent
        while link:
            yield link
            link = link.parent

    def leads_to(self, other: Link) -> bool:
        waiting, seen = [self], {self}
        while waiting:
            waiting += (fresh := [each for each, _ in waiting.pop().causes if each not in seen])
            seen.update(fresh)
        return other in seen


def remoteness(link: Link, cause: Link, keeps: bool) -> int:
    """0 for what set a value off or went into it, 1 for a condition that was met already, and 2 for the mere absence
    of something. Where the question is why a value is off, an absence is the answer."""
    if len(link.causes) == 1:
        return 0
    is_new = not cause.is_unchanged and cause.place >= link.place - 1 and not cause.is_idle
    if cause.value is True:
        return int(keeps or not is_new)
    if cause.value is False and link.cause and link.cause.is_present and link.value is False:
        return int(keeps and not link.is_unchanged)
    if cause.value is False or cause.value == 0 or (cause.aspect is Aspect.QUALITY and cause.value == "good"):
        return int(link.value is not False) if is_new else 2
    is_old = cause.cause is not None and cause.place < cause.cause.place - 1
    return int(cause.is_unchanged or (is_old and link.remoteness > 0 and isinstance(link.value, bool)))


class Chain:
    """`top` is the link of the value that was asked about, as it is after `after` of the events that followed.
    Remote causes are followed only down to `depth`, or while the chain is small."""

    def __init__(self, past: Past, name: str, place: int, after: int, depth: int = 0) -> None:
        self.moment = moment = past.at(place, after)
        self._scans = Scans(past, place)
        self._inquiry = Inquiry(self._scans)
        self._links: dict[object, Link] = {}
        self._waiting: list[tuple[int, int, int, Link]] = []
        self._order = count()
        self._due: set[Link] = set()
        names = self._scans.version(moment.generation, moment.build).names
        signal, bit = names.find(name)
        self.top = (
            self._array(names, signal) if signal.type.count else self._asked(names, self._cell(names, signal, bit))
        )
        self._queue(self.top)
        while self._waiting and len(self._links) < MOST_LINKS and self._scans.effort.steps < MOST_WORK:
            link = heapq.heappop(self._waiting)[-1]
            if link.remoteness <= MOST_REMOTE or link.level <= depth or len(self._links) < SMALL:
                self._follow(link)
        self.is_at_limit = any(each[-1] in self._due and each[0] <= MOST_REMOTE for each in self._waiting)

    def _queue(self, link: Link) -> None:
        heapq.heappush(self._waiting, (link.remoteness, link.level, next(self._order), link))

    # The top

    def _cell(self, names: Names, signal: Signal, bit: int | None) -> Cell:
        """By the name that was given, which need not be the usual one."""
        if (whole := names.program.signals.get(signal.name.casefold())) is None:
            whole = names.program.signals[signal.name.casefold().rpartition("[")[0]]
        return Cell(whole, (signal.offset - whole.offset) // whole.type.width, bit=bit)

    def _array(self, names: Names, signal: Signal) -> Link:
        memory, program = self.moment.memory, names.program
        cells = [Cell(signal, position) for position in range(signal.type.length)]
        is_safe = self._shows_safe_value(names, cells[0])
        value = [_safe_value(names, cells[0])] * len(cells) if is_safe else signal.read(memory)
        text, place = signal_text(program, signal, value), self.moment.place
        top = Link(signal.name, Aspect.VALUE, json_value(value, signal.type), text, place, False, is_followed=True)

        used = [cell for cell in cells if cell.data(memory) != cell.data(program.memory)] or [Cell(signal)]
        top.causes = [(self._asked(names, cell), False) for cell in used[:_MOST_ELEMENTS]]
        if len(top.causes) < signal.type.length:
            rest = "the others have their initial values" if len(used) == len(top.causes) else "ask about the others"
            top.account.notes.append(f"{len(top.causes)} of its {signal.type.length:,} elements follow, and {rest}")
        return top

    def _asked(self, names: Names, cell: Cell) -> Link:
        link = self._since_the_scan(names, cell) or self._link(
            Cause(names.usual(cell), self.moment.place, True, is_shown=True)
        )
        link.name = cell.name
        if link.quality is not Quality.GOOD and link.cause:
            doubt = link.cause._replace(cell=link.cause.cell._replace(aspect=Aspect.QUALITY))
            link.causes.append((self._link(doubt, link), False))
        return link

    def _since_the_scan(self, names: Names, cell: Cell) -> Link | None:
        """For a value that a force, a stop, a load or a restore has given after the last scan."""
        moment, events = self.moment, list(self.moment.since)
        value, origin, scan = cell.read(moment.memory), None, self._scans.at(moment.place)
        forces = [each for each in events if outside.is_force_of(each, names, cell)]
        member = names.member(cell.offset)
        if self._shows_safe_value(names, cell):
            whose = member.name if member and moment.mode is Mode.RUN else ""
            changes = [each for each in events if each.kind == "mode" and each.event.get("member", "") == whose]
            value, origin = _safe_value(names, cell), self._safe_origin(moment.place, whose, changes)
        elif forces and forces[-1].event.get("value") is not None:
            origin = outside.forced_by(forces[-1])
        elif names is not scan.names or cell.data(moment.memory) != cell.data(scan.after):
            old = scan.names.again(cell)
            if old and old.type == cell.type and old.data(scan.after) == cell.data(moment.memory):
                return self._link(Cause(scan.names.usual(old), moment.place, True))
            origin = outside.between_scans(events, names, cell)
        if origin is None:
            return None
        link = self._new(names, cell, value, moment.place, False)
        link.account, link.is_followed = Account(origin=origin), True
        return link

    def _shows_safe_value(self, names: Names, cell: Cell) -> bool:
        member = names.member(cell.offset)
        is_stopped = self.moment.mode is not Mode.RUN or (member and not member.is_running(self.moment.memory))
        return bool(is_stopped) and _safe_value(names, cell) is not None

    def _safe_origin(self, place: int, member: str, changes: list[Entry]) -> Origin:
        def is_change(entry: Entry) -> bool:
            return entry.kind == "mode" and entry.event.get("member", "") == member

        entry = changes[-1] if changes else self._scans.last_event(place, is_change)
        return outside.safe_value(entry, member or "the controller")

    # Links

    def _new(self, names: Names, cell: Cell, value: Value, place: int, is_lasting: bool) -> Link:
        public = Quality(value).label if cell.aspect is Aspect.QUALITY else json_value(value, cell.type)
        link = Link(cell.name, cell.aspect, public, cell_text(names.program, cell, value), place, is_lasting)
        link.nesting, link.whole = names.nesting(cell), cell.whole.name
        return link

    def _link(self, cause: Cause, parent: Link | None = None) -> Link:
        """The same value of the same signal is one link, however many others it has caused."""
        cell, scan = cause.cell, self._scans.at(cause.place)
        value, origin = cell.read(scan.before if cause.origin else scan.after), cause.origin
        value = cause.passing.value if cause.passing else value
        member = scan.names.member(cell.offset)
        is_stopped = cause.is_shown and member and not member.has_live_outputs(scan.after)
        if member and is_stopped and (safe := _safe_value(scan.names, cell)) is not None:
            value, origin = safe, self._safe_origin(cause.place, member.name, [])
        is_idle = scan.names.command(cell) and not value
        since = cause.place if origin or is_idle or cause.passing else self._scans.last_change(cell, cause.place)
        key, at_change = (cell.identity, since, origin, cause.passing and cause.passing.order), False
        if (known := self._links.get(key)) and parent and known.cause and known.cause.place > cause.place:
            at_change = known.leads_to(parent)  # signals that hold each other, from scan to scan
        if link := self._links.get((key, at_change) if at_change else key):
            link.is_lasting |= cause.place > link.place
            return link
        place = cause.place if since is None else since
        link = self._links[(key, at_change) if at_change else key] = self._new(
            scan.names, cell, value, place, place < cause.place
        )
        link.cause, link.parent, link.at_change, link.is_unchanged = cause, parent, at_change, since is None
        link.is_idle, link.level, link.remoteness = bool(is_idle), *((_FAR, _FAR) if parent else (0, 0))
        link.is_passing = cause.origin is not None and cell.data(scan.before) != cell.data(scan.after)
        link.is_passing |= cause.passing is not None and value != cell.read(scan.after)
        if cell.aspect is Aspect.VALUE:
            link.quality = cell.signal.quality(scan.after)
        if origin:
            link.account, link.is_followed = Account(origin=origin), True
        elif not (self._has_come_round(link) or _only_waits(scan.names, cause, value)):
            self._due.add(link)
        return link

    def _has_come_round(self, link: Link) -> bool:
        """A loop would give links without end. A state machine gets a few turns, and a measurement none."""
        assert link.cause is not None
        cell = link.cause.cell
        earlier = [each for each in link.ancestors() if each.cause and each.cause.cell.identity == cell.identity]
        if link.at_change or link.is_unchanged or not earlier:
            return False
        is_flowing = cell.type.kind in (Kind.REAL, Kind.TIME) or any(each.account.accumulates for each in earlier)
        return is_flowing or len(earlier) >= _MOST_TURNS or any(each.value == link.value for each in earlier)

    def _follow(self, link: Link) -> None:
        if link in self._due:
            self._due.remove(link)
            self._take_account(link)
        for cause, keeps in link.causes:
            distance = link.remoteness + remoteness(link, cause, keeps), link.level + 1
            if cause in self._due and self._is_input(cause) and link.remoteness <= MOST_REMOTE:
                self._due.remove(cause)
                self._take_account(cause)
            if distance < (cause.remoteness, cause.level) or (link is self.top and cause.parent is None):
                cause.remoteness, cause.level = distance
                self._queue(cause)

    def _is_input(self, link: Link) -> bool:
        """Such a link is most likely a root, so it is followed at once."""
        signal = link.cause.cell.whole if link.cause else None
        return link.is_idle or (isinstance(signal, Tag) and signal.writable and link.is_unchanged)

    def _take_account(self, link: Link) -> None:
        assert link.cause is not None
        try:
            link.account = self._inquiry.account(link.cause, link.at_change)
        except TooLong:
            text = f"not traced, since a scan takes more than the limit of {MOST_STEPS:,} operations"
            link.account = Account(origin=Origin(End.UNTRACED, text))
        if link is self.top and (note := self._inquiry.ends.lost_write(link.cause.cell, link.cause.place)):
            link.account.notes.append(note)
        link.is_followed, doubts, link.causes = True, link.causes, []
        for cause in link.account.causes:
            # What keeps a value off is of interest only where the question is why something is off.
            is_beside = link.value is not False and cause.cell.read(self._scans.at(cause.place).after) is False
            is_present = cause.is_present and not (is_beside and (len(link.account.causes) > 1 or link.level > 2))
            found = self._link(cause._replace(is_present=is_present), link)
            if found is not link and all(found is not known for known, _ in link.causes):
                link.causes.append((found, cause.keeps))
        link.causes += [each for each in doubts if each not in link.causes]


def _only_waits(names: Names, cause: Cause, value: Value) -> bool:
    """How a chart came to the step in which it waits does not say why it waits."""
    return cause.keeps and value is True and names.is_step_flag(cause.cell)


def _safe_value(names: Names, cell: Cell) -> Value:
    tags = (each for each in names.aliases(cell) if isinstance(each, Tag) and each.name == cell.whole.name)
    safe = next((tag.safe for tag in tags if cell.aspect is Aspect.VALUE and not tag.name.endswith(".$mode")), None)
    return safe if safe is None or cell.bit is None else bool(safe >> cell.bit & 1)
