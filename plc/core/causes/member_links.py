"""Follows a value over a link between two members of a system."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.causes.accounts import Account, Cause, End, Origin
from plc.core.causes.cells import Aspect, Cell, Names
from plc.core.causes.outside import force_on
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.wording import by
from plc.core.registers.layout import Layout, Use
from plc.core.registers.points import Point, points_of
from plc.model.datatypes import Kind
from plc.model.program import Tag
from plc.model.program.members import OUTBOX_DEPTH, Member, MemberLink, members_of


class MemberLinks:
    def __init__(self, scans: Scans) -> None:
        self._scans = scans
        self._layouts: dict[Member, Layout] = {}

    def brought(self, scan: Scan, cell: Cell) -> Account | None:
        """For an input or a command that a link gave its value in this scan."""
        member = scan.names.member(cell.offset)
        return self.polled(scan, cell) or self._delivered(scan, member, cell) if member else None

    def polled(self, scan: Scan, cell: Cell) -> Account | None:
        member, name = scan.names.member(cell.offset), cell.whole.name.partition(".")[2]
        if member and member.interface.has_tag(name) and not (tag := member.interface.tag(name)).is_output:
            for link in (each for each in member.links if each.device.name == tag.device_name):
                return self._polled(scan, member, link, tag, cell)
        return None

    def _polled(self, scan: Scan, master: Member, link: MemberLink, tag: Tag, cell: Cell) -> Account:
        target = members_of(scan.names.interface)[link.target]
        if scan.before[link.cut] and (cut := scan.names.at(link.cut)):
            who = force_on(self._scans, scan, cut)
            return Account(origin=Origin(End.LINK, f"the link to {target.name} was cut{by(who.who)}", *who[2:]))
        if not scan.after[link.up]:
            return Account(origin=Origin(End.LINK, f"{target.name} has not answered yet"))
        points = (each for each in points_of(master.interface, link.device) if each.whole is tag)
        point = next((each for each in points if each.position == cell.position), None)
        far = self._far_end(scan.names, target, point) if point else None
        if point and far is None:
            return Account(origin=Origin(End.LINK, f"polled from {target.name}, which has no tag at {point.address}"))
        if point is None or far is None or cell.aspect is Aspect.QUALITY:
            return Account(origin=Origin(End.LINK, f"the outcome of polling {target.name}"))
        cause = Cause(far, self._place_for(scan, target, master), is_shown=True)
        return Account([cause], notes=[f"polled from {target.name}, {point.address}"])

    def _delivered(self, scan: Scan, target: Member, cell: Cell) -> Account | None:
        value = cell.read(scan.before)
        command = scan.names.command(cell)
        for master, point in self._outputs_to(scan.names, target):
            far = self._far_end(scan.names, target, point)
            is_selector = bool(command and far and scan.names.command(far) == (command[0], 0))
            if far and (far.offset == cell.offset or is_selector):
                output = scan.names.at(master.base + point.tag.offset)
                assert output is not None
                wanted = True if command else value if output.type.kind is cell.type.kind is Kind.BOOL else None
                place = self._sent(output, self._place_for(scan, master, target), wanted)
                if place is not None:
                    note = f"{'pressed' if command else 'written'} by {master.name}, at {point.address}"
                    return Account([Cause(output, place, is_shown=True)], notes=[note])
        return None

    def _sent(self, output: Cell, place: int, wanted: bool | None) -> int | None:
        """A pulse waits in the link's outbox, so the output may have moved on by the time that it arrives."""
        for _ in range(OUTBOX_DEPTH):
            scan = self._scans.at(place)
            member, again = scan.names.member(output.offset), scan.names.again(output)
            if again is None or wanted in (None, bool(again.read(scan.after))):
                return place if again == output else None
            if member and not member.is_running(scan.after):
                return place
            if (change := self._scans.last_change(output, place)) is None:
                return None
            place = change - 1
        return None

    def _place_for(self, scan: Scan, sender: Member, receiver: Member) -> int:
        """Members take their turns in order, so one that comes later is heard a scan late."""
        return scan.place - (sender.base >= receiver.base and scan.previous_version is scan.version)

    def _outputs_to(self, names: Names, target: Member) -> Iterator[tuple[Member, Point]]:
        members = members_of(names.interface)
        for master in members:
            for link in (each for each in master.links if members[each.target] is target):
                yield from ((master, each) for each in points_of(master.interface, link.device) if each.tag.is_output)

    def _far_end(self, names: Names, target: Member, point: Point) -> Cell | None:
        """What the target has at the point's address."""
        if target not in self._layouts:
            self._layouts[target] = Layout(target.interface)
        entry = self._layouts[target].owners[point.extent.table].get(point.extent.start)
        if entry is None:
            return None
        step = point.extent.start - entry.extent.start
        if entry.selector:
            output = "." + entry.selector.outputs[step] if point.extent.table.is_bits else ""
            return Cell(names.program.signal(f"{target.name}.{entry.selector.name}{output}"))
        if entry.use is Use.SYSTEM:
            return None if step else names.at(target.mode)
        tag, is_status = entry.tag, entry.use is Use.STATUS
        position = step // tag.element_registers if tag and not is_status else 0
        if entry.use is Use.BITS:
            bit = next((each for each in entry.bits if each.mask == point.mask or not point.mask), None)
            tag, position, is_status = (bit.tag, bit.position, bit.is_status) if bit else (None, 0, False)
        if tag is None:
            return None
        cell = Cell(names.program.signal(f"{target.name}.{tag.name}"), position)
        if is_status:
            return None if cell.whole.quality_offset is None else cell._replace(aspect=Aspect.QUALITY)
        is_one_bit = point.address.bit is not None and entry.use is Use.VALUE and tag.type.is_integer
        return cell._replace(bit=point.address.bit) if is_one_bit and tag.type.width == 2 and not tag.encoding else cell
