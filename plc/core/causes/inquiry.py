"""Gives the account of one value. Say that `run := (start OR run) AND NOT stop` is true in scan 500:

1. The slice of scan 500 shows that `run` was decided by its own earlier value, so it is *held*.
2. A replay finds its last change, in scan 12.
3. The slice of scan 12 has `start`. It also has `stop`, but only beside the seal-in, and `stop` did not change then.
   So `start` is the one cause.
"""

from __future__ import annotations

from functools import partial

from plc.core.causes import outside
from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import Aspect, Cell
from plc.core.causes.comparisons import comparison_notes
from plc.core.causes.deciding import Weight
from plc.core.causes.ends import Ends
from plc.core.causes.leaves import Leaves
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.slices import Findings, Slice
from plc.core.causes.steps import Entry, Located, Step, Write
from plc.core.causes.timers import input_of, is_timer, timing_of
from plc.core.causes.wording import cell_text
from plc.ir.alarm_logic import Slot
from plc.model.datatypes import LREAL, Kind
from plc.model.program import Tag


class Inquiry:
    def __init__(self, scans: Scans) -> None:
        self._scans, self.ends = scans, Ends(scans)
        self._leaves = Leaves(scans, self.ends, self.account)

    def account(self, cause: Cause, at_change: bool = False) -> Account:
        """With `at_change` it tells of the scan in which the value came about, even if nothing holds it."""
        cell, scan = cause.cell, self._scans.at(cause.place)
        if scan.force_on(cell):
            return Account(origin=outside.force_on(self._scans, scan, cell))
        if scan.names.command(cell) and cell.aspect is Aspect.VALUE:
            account = self.ends.command(scan, cell)
            account.notes += self.ends.earlier_press(scan, cell) if cause.keeps else []
            return account
        if cause.passing and (traced := self._scans.traced(scan, cell.offset)):
            then = Slice(scan, traced, cell, cause.passing)
            return self._special(then, False) or self._worked_out(then, scan.place, False)
        since = self._scans.last_change(cell, cause.place)
        if since is None and cell.aspect is Aspect.QUALITY and not cell.read(scan.after):
            return Account(origin=Origin(End.INITIAL, "its initial quality"))
        part = None if at_change else self._slice(self._last_run(scan, cell, since), cell)
        if part and (special := self._special(part, cause.is_present)):
            return special
        if part and part.write and (since == part.scan.place or not (part.is_held or part.is_set_again)):
            account = self._worked_out(part, since, cause.is_present)
            if since is not None and cause.is_present and self._is_taken_over(account, part, since):
                account.notes.append(f"another cause brought it about in scan {self._scans.past.scan_of(since)}")
            return account
        account = self.ends.from_start(scan, cell) if since is None else self._change(cell, since)
        self.ends.add_rewrite(account, cause, since)
        if part and cause.is_present:
            self._add_keeping(account, part, since)
        return account

    def _slice(self, scan: Scan, cell: Cell) -> Slice | None:
        traced = self._scans.traced(scan, cell.offset)
        return Slice(scan, traced, cell) if traced else None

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
        return self.ends.from_outside(scan, cell)

    def _add_keeping(self, account: Account, part: Slice, since: int | None) -> None:
        """Adds what keeps it from changing now. For a value that is on, that would only list the absent resets."""
        cell = part.cell
        value = cell.read(part.scan.after)
        is_off = cell.aspect is Aspect.VALUE and (value is False or (since is None and value is not True))
        if not (is_off or (value is True and part.write)) or (since and part.scan.names.alarm(cell)):
            return
        found = part.findings(None, None if part.write else part.hindering())
        leaves = {leaf: Weight.DECIDES for leaf, weight in found.leaves.items() if is_off or not weight}
        if since is not None and (part.write or not part.has_nested_hindrance):
            # That nobody has pressed the start button again goes without saying.
            lone = (leaf for leaf in found.leaves if isinstance(leaf, Entry) and leaf not in found.among_others)
            idle = {leaf for leaf in lone if found.leaves[leaf] or not part.write}
            leaves = {leaf: weight for leaf, weight in leaves.items() if leaf not in idle or not _is_input(part, leaf)}
        more = self._leaves.gather(part, Findings(leaves, found.comparisons), since, True, follows_memos=False)

        for cause in more.causes:
            is_false = not cause.cell.read(self._scans.at(cause.place).after)
            is_idle = is_false and (part.scan.names.command(cause.cell) or part.scan.names.is_step_flag(cause.cell))

            is_own = cause.cell == cell
            is_good = is_false and cause.cell.aspect is Aspect.QUALITY
            if not (is_own or is_good or (is_idle and since is not None)):
                account.causes.append(cause._replace(keeps=True))
        if since is None and any(each.keeps for each in account.causes):
            account.notes += comparison_notes(part, found)
            self._locate(account, part)

    # Values that have rules of their own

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
        if since is None and account.origin is None and account.causes and all(each.keeps for each in account.causes):
            account.origin = self.ends.from_start(scan, cell).origin
        if not account.causes and account.origin is None:
            account.origin = (
                Origin(End.CLOCK, "it changes in every scan") if account.accumulates else self._fixed(part, since)
            )
        return account

    def _is_taken_over(self, account: Account, part: Slice, since: int) -> bool:
        """Whether a condition that came later stands in for one that brought the value about and has gone."""
        names, place = part.scan.names, part.scan.place

        def is_later(cell: Cell | None) -> bool:
            is_condition = cell is not None and cell.type.kind is Kind.BOOL and cell.aspect is Aspect.VALUE
            return bool(cell and is_condition and (self._scans.last_change(cell, place) or 0) > since)

        if since >= place or not any(is_later(names.again(each.cell)) for each in account.causes):
            return False
        return any(is_later(names.again(each.cell)) for each in self._change(part.cell, since).causes)

    def _fixed(self, part: Slice, since: int | None) -> Origin:
        """For a value that the code gives with no other signal behind it."""
        if since is not None:
            scan = self._scans.at(since)
            cell = scan.names.again(part.cell) or part.cell
            if (origin := outside.between_scans(scan.entered, scan.names, cell)) and origin.kind is End.ONLINE_CHANGE:
                return origin
        if since is None and (part.is_held or part.scan.names.is_step_flag(part.cell)):
            return self.ends.from_start(part.scan, part.cell).origin or Origin(End.INITIAL, "its initial value")
        if not part.is_held:
            return Origin(End.CONSTANT, "a constant or a parameter")
        if since == self._scans.past.first + 1:
            return Origin(End.INITIAL, "its initial value")
        return Origin(End.CLOCK, "it follows from its own value in the scan before")

    def _following(self, part: Slice, start: list[Step], since: int | None, is_present: bool) -> Account:
        found = part.findings(None if is_present else partial(self._leaves.age, part), start)
        account = self._leaves.gather(part, found, since, is_present)
        account.notes[:0] = comparison_notes(part, found)
        self._locate(account, part)
        return account

    def _locate(self, account: Account, part: Slice) -> None:
        """One call works out all the alarms, so an alarm's own line is that which gives it its value."""
        write, account.block = part.write, part.block
        if (alarm := part.scan.names.alarm(part.cell)) and (traced := self._scans.traced(part.scan, alarm.cell)):
            fed = traced.trace.last(alarm.cell + Slot.VALUE, LREAL)
            write, account.block = fed if isinstance(fed, Write) else write, "alarm"
        account.source = account.source or (write.source if write else None)


def _is_input(part: Slice, leaf: Located) -> bool:
    return bool((cell := part.cell_of(leaf)) and isinstance(cell.whole, Tag) and cell.whole.writable)
