"""Accounts for the values that no code of their own controller worked out: inputs, commands and first values."""

from __future__ import annotations

from plc.core.causes import outside
from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import Aspect, Cell
from plc.core.causes.member_links import MemberLinks
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.wording import by, cell_text
from plc.model.program import Tag


class Ends:
    def __init__(self, scans: Scans) -> None:
        self._scans, self._links = scans, MemberLinks(scans)

    def from_outside(self, scan: Scan, cell: Cell) -> Account:
        if origin := outside.write_to(scan, cell):
            return Account(origin=origin)
        if origin := outside.between_scans(scan.entered, scan.names, cell):
            if origin.kind is End.RELEASE and (written := self._last_write(cell, scan.place, -1)):
                return Account(origin=written, notes=[origin.text])
            return Account(origin=origin)
        return self._links.brought(scan, cell) or Account(origin=Origin(End.MODE, "set by the controller itself"))

    def from_start(self, scan: Scan, cell: Cell) -> Account:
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
        return Account(origin=Origin(End.INITIAL, "its initial value"))

    def _last_write(self, cell: Cell, place: int, after: int) -> Origin | None:
        """Of the value that the cell has now."""
        wanted = cell.data(self._scans.at(place).after)

        def is_meant(scan: Scan, cell: Cell) -> bool:
            return bool(outside.write_to(scan, cell) and (cell.data(scan.before) == wanted or scan.force_on(cell)))

        found = self._scans.last_write(cell, place, is_meant, after)
        scan = None if found is None else self._scans.at(found)
        return outside.write_to(scan, scan.names.again(cell) or cell) if scan else None

    def lost_write(self, cell: Cell, place: int) -> str:
        """Tells of the last write since the value came about, if the logic replaced what that wrote."""
        if not (isinstance(cell.whole, Tag) and cell.whole.writable):
            return ""
        since = self._scans.last_change(cell, place) or 1
        found = self._scans.last_write(cell, place, lambda scan, cell: bool(outside.write_to(scan, cell)), since - 1)
        scan = self._scans.at(place if found is None else found)
        cell = scan.names.again(cell) or cell
        if (
            found is None
            or cell.data(scan.before) == cell.data(scan.after)
            or not (lost := outside.write_to(scan, cell))
        ):
            return ""
        value, number = cell_text(scan.names.program, cell, cell.read(scan.before)), self._scans.past.scan_of(found)
        return f"the logic replaced the {value} that was {lost.text} in scan {number}"

    def add_rewrite(self, account: Account, cause: Cause, since: int | None) -> None:
        """A write that changed nothing is no cause, unless no other has ever been made."""
        cell, origin = cause.cell, account.origin
        if not (origin and isinstance(cell.whole, Tag) and origin.kind in (End.INITIAL, End.RETAINED, End.WRITE)):
            return
        if again := self._last_write(cell, cause.place, since or 0):
            if since is None:
                account.origin, account.notes = again, ["it already had that value"]
            elif again.place is not None and cell.bit is None:
                who = "" if again.who == origin.who else by(again.who)
                account.notes.append(f"the same value again{who} in scan {self._scans.past.scan_of(again.place)}")

    def earlier_press(self, scan: Scan, cell: Cell) -> list[str]:
        """Whoever asks why a command has done nothing has most likely pressed it, at the wrong time."""
        ended = None if cell.read(scan.after) else self._scans.last_change(cell, scan.place)
        old = None if ended is None else self._scans.at(ended).was(cell)
        began = self._scans.last_change(old, ended - 1) if old and ended else None
        return [] if began is None else [f"its last press was in scan {self._scans.past.scan_of(began)}"]

    def command(self, scan: Scan, cell: Cell) -> Account:
        command = scan.names.command(cell)
        assert command is not None
        if not cell.read(scan.after):
            return Account(origin=Origin(End.NOT_PRESSED, "not pressed"))
        if scan.force_on(number := Cell(scan.names.program.signal(command[0].name))):
            return Account([Cause(number, scan.place)])
        if origin := outside.press_of(scan, command[0]):
            return Account(origin=origin)
        if not scan.previous:
            return self.from_start(scan, cell)
        # A slow member takes a press in its next scan, and shows it until the one after.
        taken = self._scans.at(self._scans.last_change(cell, scan.place) or scan.place)
        for each in (taken, self._scans.at(max(taken.place - 1, self._scans.past.first))):
            if origin := outside.press_of(each, command[0]):
                return Account(origin=origin)
        return self.from_outside(taken, taken.names.again(cell) or cell)
