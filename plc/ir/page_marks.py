"""Rewrites a scan so that it tells which pages of memory it may have written, which spares comparing all of them.

Take this program, in which `log` has 10 MB:

    n := n + 1;
    log[n] := level;

The first store has a fixed address. Its page is *hot*, which means that it is compared after every scan, and the
statement stays as it is. The second store gets another before it, which sets the *mark* of the page that it writes to.
A mark stands for a write of up to one page that starts in its page, so the write may end in the next.

A routine writes at some distance from its parameters, and only its caller knows whether those addresses are fixed.
So the routine stays as it is too, and its writes count as the caller's.

If `level` can be bad, each scan first makes all of `log` good. Such a *clearing* is made to skip the pages that have no
mark, and it sets none. In return, `plc.core.page_tracker` leaves a mark on each page in which it would change a byte.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plc import ir
from plc.ir.assembly import Build
from plc.model.clearing import Clearing
from plc.model.datatypes import DINT, USINT
from plc.model.paged import PAGE, PAGE_BITS, Span, joined

_Place = tuple[ir.Var | None, int]  # a distance from a parameter, or with None a fixed address


class Marked(NamedTuple):
    build: Build
    hot: list[Span]  # what it may write without setting a mark
    clearings: list[Clearing]


def with_marks(build: Build) -> Marked:
    """A program that is too small to have room for marks stays as it is, and all of it is hot."""
    size = len(build.program.memory)
    if not build.marks:
        return Marked(build, [(0, size)], [])
    walk, unmarked = _Walk(build.marks, (), {}), set(build.watching)
    body = [new for each in build.body for new in ([each] if each in unmarked else walk.rewritten([each]))]
    hot = [*joined(walk.writes[None]), (build.marks.stop, size)]  # the checks store only to what follows the marks
    return Marked(replace(build, body=body), hot, list(dict.fromkeys(walk.clearings[None])))


class _Walk:
    """Through the scan, or through one routine."""

    def __init__(
        self, marks: range, parameters: Sequence[ir.Var], routines: dict[ir.Routine, tuple[ir.Routine, _Walk]]
    ) -> None:
        self._marks, self._routines = marks, routines
        self._places: dict[ir.Var, _Place] = {each: (each, 0) for each in parameters}
        self._counts: dict[ir.Var, int] = {}  # of the indexes of `ir.count_to`
        # Both are by the parameter from which they count.
        self.writes: dict[ir.Var | None, list[Span]] = defaultdict(list)  # those that have got no mark
        self.clearings: dict[ir.Var | None, list[Clearing]] = defaultdict(list)

    def rewritten(self, body: Sequence[ir.Statement]) -> list[ir.Statement]:
        code: list[ir.Statement] = []
        for statement in body:
            match statement:
                case ir.Assign(target, value) if target.type is DINT and not target.mutable:
                    if place := self._place(value):
                        self._places[target] = place
                    else:
                        self._places.pop(target, None)
                case ir.Store(target):
                    code += self._note(target.base, [(target.offset, target.offset + target.type.width)])
                case ir.Copy(clears=True) if self._note_clearing(statement):
                    code += self._on_marked_pages(statement)
                    continue
                case ir.Copy(target, _, size):
                    # A long copy is marked even at a fixed address, since it may run only now and then.
                    code += self._mark(target, 0, size) if size > PAGE else self._note(target, [(0, size)])
                case ir.If(ir.Op(_, "ge", (ir.Var() as index, ir.Const(_, count))), [ir.Exit()], []):
                    self._counts[index] = count
                case ir.If(_, then, otherwise):
                    statement = replace(statement, then=self.rewritten(then), otherwise=self.rewritten(otherwise))
                case ir.Scope() | ir.Loop():
                    statement = replace(statement, body=self.rewritten(statement.body))
                case ir.Call(routine, args):
                    marked, inner = self._routine(routine)
                    for parameter, arg in ((None, None), *zip(routine.parameters, args, strict=True)):
                        code += self._note(arg, inner.writes.get(parameter, ()), inner.clearings.get(parameter, ()))
                    statement = replace(statement, routine=marked)
            code.append(statement)
        return code

    def _routine(self, routine: ir.Routine) -> tuple[ir.Routine, _Walk]:
        if routine not in self._routines:
            walk = _Walk(self._marks, routine.parameters, self._routines)
            self._routines[routine] = replace(routine, body=walk.rewritten(routine.body)), walk
            walk.writes = {base: joined(spans, gap=PAGE - 1) for base, spans in walk.writes.items()}  # no page fits it
            walk.clearings = {base: list(dict.fromkeys(found)) for base, found in walk.clearings.items()}
        return self._routines[routine]

    def _place(self, address: ir.Expr | None) -> _Place | None:
        """None for one that is known only in the scan."""
        match address:
            case None:
                return None, 0
            case ir.Const():
                return None, address.value
            case ir.Var():
                return self._places.get(address)
            case ir.Op(name="add", args=(left, right)):
                one, other = self._place(left), self._place(right)
                if one and other and not (one[0] and other[0]):
                    return one[0] or other[0], DINT.wrap(one[1] + other[1])
        return None

    def _note(
        self, base: ir.Expr | None, spans: Sequence[Span], clearings: Sequence[Clearing] = ()
    ) -> list[ir.Statement]:
        """Gives the code that marks these distances from `base`, unless they can go without."""
        if not (spans or clearings):
            return []
        if place := self._place(base):
            self.writes[place[0]] += [(place[1] + start, place[1] + stop) for start, stop in spans]
            self.clearings[place[0]] += [each.moved(place[1]) for each in clearings]
            return []
        assert base
        wanted = (*spans, *(each.span for each in clearings))
        return [statement for start, stop in wanted for statement in self._mark(base, start, stop)]

    def _mark(self, base: ir.Expr, start: int, stop: int) -> list[ir.Statement]:
        def one_page(index: ir.Expr) -> list[ir.Statement]:
            page = ir.op("add", _page_of(ir.address(start, base)), index)
            # A routine may be given an address that is out of range, if it then writes nothing there.
            inside = ir.op("min", page, ir.Const(DINT, len(self._marks) - 1))
            return [ir.Store(ir.Load(USINT, self._marks.start, inside), ir.Const(USINT, 1))]

        return ir.for_each(-((start - stop) // PAGE), one_page)

    def _note_clearing(self, copy: ir.Copy) -> bool:
        """Says whether it is one that spans several pages, and whose bytes are known."""
        repeats: list[tuple[int, int]] = []
        place = self._place(self._first_address(copy.target, repeats))
        clearing = Clearing(place[1] if place else 0, copy.size, tuple(repeats))
        if not place or clearing.span[1] - clearing.start <= PAGE:
            return False
        self.clearings[place[0]].append(clearing)
        return True

    def _first_address(self, address: ir.Expr, repeats: list[tuple[int, int]]) -> ir.Expr:
        """That of the loops' first pass. `repeats` gets their counts and strides."""
        match address:
            case ir.Op(name="add", args=(left, right)):
                return ir.op("add", self._first_address(left, repeats), self._first_address(right, repeats))
            case ir.Op(name="mul", args=(ir.Var() as index, ir.Const(_, stride))) if index in self._counts:
                repeats.append((self._counts[index], stride))
                return ir.Const(DINT, 0)
        return address

    def _on_marked_pages(self, copy: ir.Copy) -> list[ir.Statement]:
        def piece(index: ir.Expr, size: int = PAGE) -> list[ir.Statement]:
            target = ir.op("add", copy.target, ir.op("mul", index, ir.Const(DINT, PAGE)))
            # It may reach into the next page, and so may a write that has marked the page before.
            before, own, after = (ir.Load(USINT, self._marks.start + step, _page_of(target)) for step in (-1, 0, 1))
            is_marked = ir.op("ne", ir.op("or", before, ir.op("or", own, after)), ir.Const(USINT, 0))
            return [ir.If(is_marked, [replace(copy, target=target, size=size)])]

        whole, rest = divmod(copy.size, PAGE)
        return [*ir.for_each(whole, piece), *(piece(ir.Const(DINT, whole), rest) if rest else ())]


def _page_of(address: ir.Expr) -> ir.Expr:
    return ir.op("shr", address, ir.Const(DINT, PAGE_BITS))
