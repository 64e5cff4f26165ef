"""Turns what a slice ended at into causes that a user knows by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from plc.core.causes import outside
from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import Aspect, Cell
from plc.core.causes.deciding import Weight
from plc.core.causes.ends import Ends
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.slices import Findings, Slice
from plc.core.causes.steps import Entry, Located, Write
from plc.core.causes.wording import by
from plc.ir.assembly import CALENDAR
from plc.model.datatypes import Kind
from plc.model.program import Tag
from plc.model.program.alarms import Cell as AlarmCell
from plc.model.program.charts import Part
from plc.model.program.diagram import PREVIOUS

_DEEPEST_HIDDEN = 8  # hidden fields in a row
_MOST_LEAVES = 200
_CHART_MEMOS = (Part.WAS, Part.FRESH, Part.LAG, Part.CALLED, Part.STARTED, Part.TIPPED)


class Leaves:
    def __init__(self, scans: Scans, ends: Ends, account_of: Callable[[Cause], Account]) -> None:
        self._scans, self._ends, self._account_of = scans, ends, account_of
        self._open: list[object] = []  # the hidden fields that are being passed through

    def age(self, part: Slice, leaf: Located) -> int:
        """The scan from which on the code has seen this value there."""
        scan, cell = part.scan, part.cell_of(leaf)
        if cell is None:
            return -1
        if part.is_passing_output(leaf) and leaf.value != cell.read(scan.after):
            return scan.place
        if not isinstance(leaf, Entry):
            return self._scans.last_change(cell, scan.place) or -1
        if scan.differs_from_previous(cell, scan.before) or (old := scan.was(cell)) is None:
            return scan.place
        change = self._scans.last_change(old, scan.place - 1)
        is_input = isinstance(cell.whole, Tag) and cell.data(scan.before) == cell.data(scan.after)
        if change is None or (is_input and self._came_from_outside(old, change)):
            return change or -1
        return change + 1

    def _came_from_outside(self, cell: Cell, place: int) -> bool:
        scan = self._scans.at(place)
        cell = scan.names.again(cell) or cell
        return cell.data(scan.before) == cell.data(scan.after)

    def gather(
        self, part: Slice, found: Findings, since: int | None, is_present: bool, follows_memos: bool = True
    ) -> Account:
        """Turns leaves into causes. A lesser one counts only if it tipped the value, or if there is no other."""
        account, ranks = Account(), [list[Located]() for _ in range(3)]
        is_alarm_part = part.scan.names.alarm(part.cell) and not part.cell.name.endswith(".active")
        only_new = is_alarm_part and since is not None and not part.cell.read(part.scan.after)
        leaves = (
            sorted(found.leaves, key=found.leaves.__getitem__) if len(found.leaves) > _MOST_LEAVES else found.leaves
        )
        for leaf, own in ((each, found.leaves[each]) for each in list(leaves)[:_MOST_LEAVES]):
            weight = Weight.ABSENT if only_new and part.cell_of(leaf) else own
            if self._is_memo(part, leaf):
                ranks[2] += [leaf] if follows_memos and not weight else []
            elif not weight or (since is not None and since > 1 and self.age(part, leaf) == since):
                ranks[0].append(leaf)
            elif weight is Weight.PASSED_OVER:
                ranks[1].append(leaf)
        if (count := sum(not weight for weight in found.leaves.values())) > _MOST_LEAVES:
            account.notes.append(f"only the first {_MOST_LEAVES} of its {count:,} causes are followed")
        for rank in ranks:
            for leaf in rank:
                self._add_leaf(account, part, leaf, is_present)
            if account.causes or account.origin or (found.has_clock and rank is ranks[1]):
                break
        account.causes = self._tidied(account.causes)
        if part.scan.names.alarm(part.cell) and account.origin and account.origin.kind is End.ALARM_ACTION:
            account.causes = []
        if found.has_clock and not (account.causes or account.origin):
            account.origin = Origin(End.CLOCK, "time has passed")
        return account

    def _is_memo(self, part: Slice, leaf: Located) -> bool:
        """Whether it is a field in which a block or a chart only notes what it saw before."""
        if (cell := part.cell_of(leaf)) is None or not part.scan.names.is_hidden(cell.whole):
            return False
        is_small = cell.whole.type.count is None and cell.type.kind is not Kind.TIME
        return cell.whole.name.endswith(_CHART_MEMOS) or (is_small and bool(part.scan.names.instance(cell)[0]))

    def _add_leaf(self, account: Account, part: Slice, leaf: Located, is_present: bool) -> None:
        scan, cell, names = part.scan, part.cell_of(leaf), part.scan.names
        if cell is None:
            self._add_nameless(account, scan, leaf.offset)
        elif not isinstance(leaf, Entry):
            passing = leaf if isinstance(leaf, Write) and part.is_passing_output(leaf) else None
            account.causes.append(Cause(cell, scan.place, is_present, passing=passing))
        elif cell.whole.name.endswith(CALENDAR):
            setting = self._scans.last_event(scan.place, lambda entry: entry.kind == "calendar")
            who = setting.client if setting else ""
            account.origin = Origin(End.CALENDAR, "the date and time" + (who and f", as set{by(who)}"), who)
        elif cell.offset in names.seeds:
            account.origin = Origin(End.RANDOM, "drawn at random")
        elif part.is_former(leaf) and not self._is_worth_a_link(part, cell):
            return
        elif (cause := self._found_before(part, cell, is_present)).origin and names.is_hidden(cell.whole):
            account.origin = account.origin or cause.origin
        elif names.is_hidden(cell.whole):
            self._pass_through(account, cause)
        else:
            account.causes.append(cause)

    def _is_worth_a_link(self, part: Slice, cell: Cell) -> bool:
        """The state that a state machine came from is. The old value of a latch or of a sum is not."""
        if part.scan.names.alarm(part.cell) or part.accumulates or cell.aspect is Aspect.QUALITY:
            return False
        is_state = cell.type.kind not in (Kind.BOOL, Kind.REAL) and not part.block
        return is_state or (
            part.scan.names.is_hidden(cell.whole) and not cell.whole.name.endswith(PREVIOUS) and cell != part.cell
        )

    def _found_before(self, part: Slice, cell: Cell, is_present: bool) -> Cause:
        """For a value that the scan's code found in memory."""
        scan, traced = part.scan, self._scans.traced(part.scan, cell.offset)
        assert traced is not None
        if scan.force_on(cell) or not traced.trace.is_written(cell.offset, cell.size):
            return Cause(cell, scan.place, is_present)
        if scan.differs_from_previous(cell, scan.before) or (old := scan.was(cell)) is None:
            outer = self._ends.from_outside(scan, cell)
            return Cause(cell, scan.place, origin=outer.origin) if outer.origin else outer.causes[0]
        return Cause(old, scan.place - 1, is_present)

    def _add_nameless(self, account: Account, scan: Scan, offset: int) -> None:
        """Memory with no name holds constants, and the bytes through which a request reaches the code."""
        if not scan.before[offset]:
            return
        for alarm in scan.names.interface.alarms:
            if offset == alarm.cell + AlarmCell.ORDER:
                account.origin = outside.alarm_action(scan, alarm.name) or account.origin
        for tag in scan.names.interface.tags:
            if tag.written_flag == offset:
                account.causes.append(
                    Cause(Cell(tag), scan.place, origin=self._ends.from_outside(scan, Cell(tag)).origin)
                )

    def _pass_through(self, account: Account, cause: Cause) -> None:
        """The causes of a hidden field stand in for it."""
        if cause.cell.identity in self._open or len(self._open) >= _DEEPEST_HIDDEN:
            return
        self._open.append(cause.cell.identity)
        try:
            inner = self._account_of(cause)
        finally:
            self._open.pop()
        account.causes += inner.causes
        if cause.cell.whole.name.endswith(f".{Part.NEXT}"):  # the transition that led to a step, or that has not yet
            account.source, account.notes = inner.source, account.notes + inner.notes
        if cause.cell.whole.name.endswith(f".{Part.STORED}") and inner.causes:
            account.notes += [note for note in self._storing(cause) if note not in account.notes]
        if inner.origin and inner.origin.kind not in (End.INITIAL, End.CONSTANT, End.CLOCK):
            account.origin = account.origin or inner.origin

    def _storing(self, flag: Cause) -> list[str]:
        """Says why a step that may be long over is among the causes."""
        since = self._scans.last_change(flag.cell, flag.place)
        if since is None or since >= flag.place or not flag.cell.read(self._scans.at(flag.place).after):
            return []
        action = flag.cell.whole.name.split(".")[-2].removeprefix("_")
        return [f"the action {action} was stored in scan {self._scans.past.scan_of(since)}"]

    def _tidied(self, causes: Iterable[Cause]) -> list[Cause]:
        """A signal is named once, with its latest value. So an edge does not list the value before it as well."""
        latest: dict[object, Cause] = {}
        for cause in causes:
            if (other := latest.get(cause.cell.identity)) is None or cause.place > other.place:
                latest[cause.cell.identity] = cause
        qualities = (each for each in latest.values() if each.cell.aspect is Aspect.QUALITY)
        good = [each for each in qualities if not (each.origin or each.cell.read(self._scans.at(each.place).after))]
        return [each for each in latest.values() if each not in good] or good
