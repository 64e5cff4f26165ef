"""Decides whether following a program's writes pays, and which pages then have to be compared after every scan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from plc.core.page_tracker import PagePlan, Region
from plc.ir.assembly import Build
from plc.ir.page_marks import Marked, with_marks
from plc.model.datatypes import TIME, UINT, ULINT
from plc.model.paged import LARGE, PAGE, Span, pages_of
from plc.model.program import Header, Interface, Program
from plc.model.program.alarms import Cell
from plc.model.program.members import REASON, SystemInterface

_MOST_HOT = 0.25  # of the pages. With more, most of the memory is compared and copied either way


def plan_pages(program: Program, pieces: Sequence[Build]) -> tuple[list[Build], PagePlan | None]:
    """Gives what to compile in place of `pieces`. With no plan, that is the pieces themselves."""
    interface, size, marked = program.interface, len(program.memory), list(map(with_marks, pieces))
    if isinstance(interface, SystemInterface):
        large = [each for each in interface.members if pieces[each.code].marks]
        regions = [_region(marked[each.code], each.base) for each in large]
        plan = PagePlan(regions, _pages(_beside_large_members(interface, pieces, size), 0, size))
    else:
        plan = PagePlan([_region(marked[0], 0)], [])
    hot = PAGE * len({*plan.hot, *(page for region in plan.regions for page in region.hot)})
    if size - hot < LARGE or hot > _MOST_HOT * size:
        return list(pieces), None
    return [each.build for each in marked], plan


def _region(marked: Marked, base: int) -> Region:
    program, marks = marked.build.program, marked.build.marks
    hot = _pages([*marked.hot, *_written_directly(program.interface)], base, len(program.memory))
    clearings = [each.moved(base) for each in marked.clearings]
    return Region(base, range(base + marks.start, base + marks.stop), hot, clearings)


def _pages(spans: Iterable[Span], base: int, size: int) -> list[int]:
    return list({page for start, stop in spans for page in pages_of(base + max(0, start), base + min(stop, size))})


def _written_directly(interface: Interface) -> Iterator[Span]:
    """What the machine writes other than through `Machine.store`, and the native code without a statement."""
    yield 0, Header.SIZE
    for selector in interface.selectors:
        yield selector.mailbox, selector.mailbox + UINT.size
    for alarm in interface.alarms:
        yield alarm.cell + Cell.ORDER, alarm.cell + Cell.ORDER + 1
        yield alarm.cell + Cell.SHELVE_FOR, alarm.cell + Cell.SHELVE_FOR + TIME.size


def _beside_large_members(system: SystemInterface, pieces: Sequence[Build], size: int) -> Iterator[Span]:
    """The small members, the modes, the links and the checks. That leaves the spare qualities, which can be many."""
    yield 0, system.modes.stop
    for member in system.members:
        if not pieces[member.code].marks:
            yield member.base, member.base + member.size
        if member.fault is not None:
            yield member.fault, member.fault + 1 + REASON.size
        if member.started is not None:
            yield member.started, member.started + ULINT.size
    yield max(member.base + member.size for member in system.members), size
