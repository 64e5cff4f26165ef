"""Gives the account of one value. Say that `run := (start OR run) AND NOT stop` is true in scan 500:

1. The slice of scan 500 shows that `run` was decided by its own earlier value, so it is *held*.
2. A replay finds its last change, in scan 12.
3. The slice of scan 12 has `start`. It also has `stop`, but only beside the seal-in, and `stop` did not change then.
   So `start` is the one cause.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from plc.core.causes import outside
from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import PREVIOUS, Aspect, Cell
from plc.core.causes.comparisons import comparison_notes
from plc.core.causes.deciding import Weight
from plc.core.causes.member_links import MemberLinks
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.slices import Findings, Slice
from plc.core.causes.steps import Entry, Located, Step, Write
from plc.core.causes.timers import input_of, is_timer, timing_of
from plc.core.causes.wording import by, cell_text
from plc.ir.alarm_logic import Slot
from plc.ir.assembly import CALENDAR
from plc.model.datatypes import LREAL, Kind
from plc.model.program import Tag
from plc.model.program.alarms import Cell as AlarmCell
from plc.model.program.charts import Part

_DEEPEST_HIDDEN = 8  # hidden fields in a row
_MOST_LEAVES = 200
_CHART_MEMOS = (Part.WAS, Part.FRESH, Part.LAG, Part.CALLED, Part.STARTED, Part.TIPPED)


class Inquiry:
    def __init__(self, scans: Scans) -> None:
        self._scans, self._links = scans, MemberLinks(scans)
        self._open: list[object] = []  # the hidden fields that are being passed through

    def account(self, cause: Cause, at_change: bool = False) -> Account:
        """With `at_change` it tells of the scan in which the value came about, even if nothing holds it."""
        cell, scan = cause.cell, self._scans.at(cause.place)
        if scan.force_on(cell):
            return Account(origin=outside.force_on(self._scans, scan, cell))
        if scan.names.command(cell) and cell.aspect is Aspect.VALUE:
            return self._command(scan, cell)
        since = self._scans.last_change(cell, cause.place)
        if since is None and cell.aspect is Aspect.QUALITY and not cell.read(scan.after):
            return Account(origin=Origin(End.INITIAL, "as it has had from the start"))
        part = None if at_change else self._slice(self._last_run(scan, cell, since), cell)
        if part and (special := self._special(part, cause.is_present)):
            return special
        if part and part.write and (since == part.scan.place or not part.is_held):
            return self._worked_out(part, since, cause.is_present)
        account = self._from_start(scan, cell) if since is None else self._change(cell, since)
        self._add_rewrite(account, cause, since)
        if part and cause.is_present:
            self._add_keeping(account, part, since)
        return account

    def _slice(self, scan: Scan, cell: Cell) -> Slice | None:
        traced = self._scans.traced(scan, cell.offset)
        return traced and Slice(scan, traced, cell)

    def _last_run(self, scan: Scan, cell: Cell, since: int | None) -> Scan:
        """A slow member or task does not run in every scan."""
        member, number = scan.names.member(cell.offset), self._scans.past.scan_of(scan.place)
        tasks = [task for task in scan.names.interface.slow_tasks if task.uses(cell.whole) and not task.has_any_phase]
        back = number % member.period if member else min(((number - 1) % task.period for task in tasks), default=0)
        traced = self._scans.traced(scan, cell.offset) if back and not member else None
        if scan.place - back < max(since or 0, self._scans.past.first + 1) or (
            traced and traced.trace.is_written(cell.offset, cell.size)
        ):
            return scan
        earlier = self._scans.at(scan.place - back)
        return earlier if earlier.version is scan.version else scan

    # Values that something holds

    def _change(self, cell: Cell, place: int) -> Account:
        scan = self._scans.at(place)
        if (cell := scan.names.again(cell) or cell) and scan.force_on(cell):
            return Account(origin=outside.force_on(self._scans, scan, cell))
        is_outer = cell.data(scan.before) == cell.data(scan.after)
        if not is_outer and (part := self._slice(scan, cell)) and part.write:
            return self._special(part, False) or self._worked_out(part, place, False)
        return self._from_outside(scan, cell)

    def _from_outside(self, scan: Scan, cell: Cell) -> Account:
        if origin := outside.write_to(scan, cell):
            return Account(origin=origin)
        if origin := outside.between_scans(scan.entered, scan.names, cell):
            if origin.kind is End.RELEASE and (written := self._last_write(cell, scan.place, -1)):
                return Account(origin=written, notes=[origin.text])
            return Account(origin=origin)
        return self._links.brought(scan, cell) or Account(origin=Origin(End.MODE, "set by the controller itself"))

    def _from_start(self, scan: Scan, cell: Cell) -> Account:
        past = self._scans.past
        first = self._scans.at(past.first)
        old = first.names.again(cell) or cell
        is_initial = cell.aspect is Aspect.QUALITY or old.data(first.after) == old.data(first.names.program.memory)
        if not past.has_start:
            text = f"already so after scan {past.scan_of(past.first)}, where the known past begins"
            return Account(origin=Origin(End.START, text))
        if not is_initial:
            return Account(origin=Origin(End.RETAINED, "retained from before this run, and unchanged since"))
        if scan.ran and (polled := self._links.polled(scan, cell)):
            return polled
        return Account(origin=Origin(End.INITIAL, "its initial value, which nothing has changed"))

    def _last_write(self, cell: Cell, place: int, after: int) -> Origin | None:
        """Of the value that the cell has now."""
        wanted = cell.data(self._scans.at(place).after)

        def is_meant(scan: Scan, cell: Cell) -> bool:
            return bool(outside.write_to(scan, cell) and (cell.data(scan.before) == wanted or scan.force_on(cell)))

        found = self._scans.last_write(cell, place, is_meant, after)
        scan = None if found is None else self._scans.at(found)
        return scan and outside.write_to(scan, scan.names.again(cell) or cell)

    def _add_rewrite(self, account: Account, cause: Cause, since: int | None) -> None:
        """A write that changed nothing is no cause, unless no other has ever been made."""
        cell, origin = cause.cell, account.origin
        if not (origin and isinstance(cell.whole, Tag) and origin.kind in (End.INITIAL, End.RETAINED, End.WRITE)):
            return
        if again := self._last_write(cell, cause.place, since or 0):
            if since is None:
                account.origin, account.notes = again, ["it already had that value"]
            elif again.place is not None and cell.bit is None:
                account.notes.append(f"the same value again in scan {self._scans.past.scan_of(again.place)}")

    def _add_keeping(self, account: Account, part: Slice, since: int | None) -> None:
        """Adds what keeps it from changing now. For a value that is on, that would only list the absent resets."""
        cell, place = part.cell, part.scan.place
        value = cell.read(part.scan.after)
        is_off = cell.aspect is Aspect.VALUE and (value is False or (since is None and value is not True))
        if not (is_off or (cell.type.kind is Kind.BOOL and part.write)):
            return
        found = part.findings(None, None if part.write else part.hindering())
        leaves = {leaf: Weight.DECIDES for leaf, weight in found.leaves.items() if is_off or not weight}
        more = self._gather(part, Findings(leaves, found.comparisons), since, True, follows_memos=False)
        
        for cause in more.causes:
            is_idle = part.scan.names.command(cause.cell) and not cause.cell.read(self._scans.at(cause.place).after)
            is_own = cause.cell == cell
            is_good = cause.cell.aspect is Aspect.QUALITY and not cause.cell.read(self._scans.at(cause.place).after)
            if not (is_own or is_good or (is_idle and since is not None)):
                account.causes.append(cause._replace(keeps=True))
        if since is None and any(each.keeps for each in account.causes):
            account.notes += comparison_notes(part, found.comparisons)
            self._locate(account, part)

    # Values that have rules of their own

    def _command(self, scan: Scan, cell: Cell) -> Account:
        command = scan.names.command(cell)
        assert command is not None
        if not cell.read(scan.after):
            return Account(origin=Origin(End.NOT_PRESSED, "not pressed"))
        if scan.force_on(number := Cell(scan.names.program.signal(command[0].name))):
            return Account([Cause(number, scan.place)])
        if origin := outside.press_of(scan, command[0]):
            return Account(origin=origin)
        if not scan.previous:
            return self._from_start(scan, cell)
        # A slow member takes a press in its next scan, and shows it until the one after.
        taken = self._scans.at(self._scans.last_change(cell, scan.place) or scan.place)
        for each in (taken, self._scans.at(max(taken.place - 1, self._scans.past.first))):
            if origin := outside.press_of(each, command[0]):
                return Account(origin=origin)
        return self._from_outside(taken, taken.names.again(cell) or cell)

    def _special(self, part: Slice, is_present: bool) -> Account | None:
        cell, scan, write = part.cell, part.scan, part.write
        if write is None or cell.aspect is Aspect.QUALITY or scan.names.is_hidden(cell.whole):
            return None
        if scan.names.is_simulated(cell):
            return Account(origin=Origin(End.SIMULATED, "a simulated input"), source=write.source)
        if part.block == "RANDOM" and write.is_of_library:
            drawn = self._scans.last_change(Cell(scan.names.state_of(part.owner)[0]), scan.place)
            origin = None if drawn is None else Origin(End.RANDOM, "drawn at random", "", drawn)
            return origin and Account(origin=origin, source=write.source, block=part.block)
        return self._timer(part, is_present) if is_timer(part) else None

    def _timer(self, part: Slice, is_present: bool) -> Account:
        note, place, preset = timing_of(self._scans, part)
        then = part
        if place is not None and place != part.scan.place:
            scan = self._scans.at(place)
            cell = scan.names.again(part.cell)
            earlier = cell and self._slice(scan, cell)
            then = earlier if earlier and is_timer(earlier) else part
        account = self._following(then, [input_of(then)], place, is_present and then is part)
        account.causes += self._following(part, [preset], None, False).causes if preset else []
        account.notes += [note] if note else []
        if since is None and account.origin is None and account.causes and all(each.keeps for each in account.causes):
            account.origin = self._from_start(scan, cell).origin
        if not account.causes and account.origin is None:
            account.origin = (
                Origin(End.CLOCK, "time has passed") if note else Origin(End.CONSTANT, "its input is a constant")
            )
        return account

    # Values that the scan worked out

    def _worked_out(self, part: Slice, since: int | None, is_present: bool) -> Account:
        account, cell, scan = self._following(part, part.results, since, is_present), part.cell, part.scan
        if since == scan.place and part.accumulates:
            account.accumulates = True
            if not scan.names.is_step(cell.whole.name.casefold().rpartition(".")[0]):
                was = cell_text(scan.names.program, cell, cell.read(scan.before))
                is_count = part.block.startswith("CT")
                account.notes.append(
                    f"its last count, after earlier ones that gave {was}"
                    if is_count
                    else f"builds on its earlier value, {was}"
                )
                account.notes = account.notes[:-1] if is_count and not cell.read(scan.before) else account.notes
        if (lost := outside.write_to(scan, cell)) and cell.data(scan.before) != cell.data(scan.after):
            account.notes.append(
                f"replaces the {cell_text(scan.names.program, cell, cell.read(scan.before))} that was {lost.text}"
            )
        if not account.causes and account.origin is None:
            account.origin = (
                Origin(End.CLOCK, "it changes in every scan") if account.accumulates else self._fixed(part, since)
            )
        return account

    def _fixed(self, part: Slice, since: int | None) -> Origin:
        """For a value that the code gives with no other signal behind it."""
        if since is not None:
            scan = self._scans.at(since)
            cell = scan.names.again(part.cell) or part.cell
            if (origin := outside.between_scans(scan.entered, scan.names, cell)) and origin.kind is End.ONLINE_CHANGE:
                return origin
        if since is None and (part.is_held or part.scan.names.is_step(part.cell.name.casefold().removesuffix(".x"))):
            return self._from_start(part.scan, part.cell).origin or Origin(End.INITIAL, "its initial value")
        if not part.is_held:
            return Origin(End.CONSTANT, "a constant or a parameter")
        if since == self._scans.past.first + 1:
            return Origin(End.INITIAL, "its initial value")
        return Origin(End.CLOCK, "it follows from its own value in the scan before")

    def _following(self, part: Slice, start: list[Step], since: int | None, is_present: bool) -> Account:
        found = part.findings(None if is_present else partial(self._age, part), start)
        account = self._gather(part, found, since, is_present)
        account.notes[:0] = comparison_notes(part, found.comparisons)
        self._locate(account, part)
        return account

    def _locate(self, account: Account, part: Slice) -> None:
        """One call works out all the alarms, so an alarm's own line is that which gives it its value."""
        write, account.block = part.write, part.block
        if (alarm := part.scan.names.alarm(part.cell)) and (traced := self._scans.traced(part.scan, alarm.cell)):
            fed = traced.trace.last(alarm.cell + Slot.VALUE, LREAL)
            write, account.block = fed if isinstance(fed, Write) else write, "alarm"
        account.source = account.source or (write.source if write else None)

    def _age(self, part: Slice, leaf: Located) -> int:
        """The scan from which on the code has seen this value there."""
        scan, cell = part.scan, part.cell_of(leaf)
        if cell is None:
            return -1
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

    def _gather(
        self, part: Slice, found: Findings, since: int | None, is_present: bool, follows_memos: bool = True
    ) -> Account:
        """Turns leaves into causes. A lesser one counts only if it tipped the value, or if there is no other."""
        account, ranks = Account(), [list[Located]() for _ in range(3)]
        for leaf, weight in list(found.leaves.items())[:_MOST_LEAVES]:
            if self._is_memo(part, leaf):
                ranks[2] += [leaf] if follows_memos and not weight else []
            elif not weight or (since is not None and since > 1 and self._age(part, leaf) == since):
                ranks[0].append(leaf)
            elif weight is Weight.PASSED_OVER:
                ranks[1].append(leaf)
        if len(found.leaves) > _MOST_LEAVES:
            account.notes.append(f"only the first {_MOST_LEAVES} of its {len(found.leaves):,} causes are followed")
        for leaves in ranks:
            for leaf in leaves:
                self._add_leaf(account, part, leaf, is_present)
            if account.causes or account.origin or (found.has_clock and leaves is ranks[1]):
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
            account.causes.append(Cause(cell, scan.place, is_present))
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
            outer = self._from_outside(scan, cell)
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
                account.causes.append(Cause(Cell(tag), scan.place, origin=self._from_outside(scan, Cell(tag)).origin))

    def _pass_through(self, account: Account, cause: Cause) -> None:
        """The causes of a hidden field stand in for it."""
        if cause.cell.identity in self._open or len(self._open) >= _DEEPEST_HIDDEN:
            return
        self._open.append(cause.cell.identity)
        try:
            inner = self.account(cause)
        finally:
            self._open.pop()
        account.causes += inner.causes
        if cause.cell.whole.name.endswith(f".{Part.NEXT}"):  # the transition that led to a step, or that has not yet
            account.source, account.notes = inner.source, account.notes + inner.notes
        if inner.origin and inner.origin.kind not in (End.INITIAL, End.CONSTANT, End.CLOCK):
            account.origin = account.origin or inner.origin

    def _tidied(self, causes: Iterable[Cause]) -> list[Cause]:
        """A signal is named once, with its latest value. So an edge does not list the value before it as well."""
        latest: dict[object, Cause] = {}
        for cause in causes:
            if (other := latest.get(cause.cell.identity)) is None or cause.place > other.place:
                latest[cause.cell.identity] = cause
        qualities = (each for each in latest.values() if each.cell.aspect is Aspect.QUALITY)
        good = [each for each in qualities if not (each.origin or each.cell.read(self._scans.at(each.place).after))]
        return [each for each in latest.values() if each not in good] or good
