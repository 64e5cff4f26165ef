"""What decided one value within one scan, followed back as far as the next signals that a user knows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field
from functools import cached_property

from plc.core.causes.cells import Aspect, Cell
from plc.core.causes.deciding import (
    Parts,
    Reach,
    Weight,
    carried_through,
    chosen,
    conditions_of,
    hindrances,
    kept_through,
    parts_of,
)
from plc.core.causes.scans import Scan, Traced
from plc.core.causes.steps import Entry, Located, Step, Write
from plc.ir.operations import COMPARISONS
from plc.model.datatypes import USINT, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.diagram import PREVIOUS

_EDGES = ("_last", "_started", "_running", "_measured")  # how the fields begin that only remember the scan before
_MOST_COMPARED = 64  # alternatives


@dataclass
class Findings:
    leaves: dict[Located, Weight] = field(default_factory=dict)  # writes of other signals, and entries
    comparisons: list[Step] = field(default_factory=list)
    among_others: set[Step] = field(default_factory=set)  # reached as one of several conditions for the same thing
    given: set[Step] = field(default_factory=set)  # what the user's code worked out for a library block's inputs
    has_clock: bool = False


class Slice:
    """Of the value that the scan left, or else of the `passing` one."""

    def __init__(self, scan: Scan, traced: Traced, cell: Cell, passing: Write | None = None) -> None:
        self.scan, self._traced, self.cell, self._names = scan, traced, cell, scan.names
        trace, self.is_passing = traced.trace, passing is not None
        if passing:
            self.results: list[Step] = [passing]
        elif cell.type.kind is Kind.STRING:
            places = range(cell.offset, cell.offset + min(len(cell.data(scan.after)) + 1, cell.size))
            self.results = [trace.last(offset, USINT) for offset in places]
        else:
            self.results = [self._last(cell)]
        self.write = next((each for each in self._pieces() if isinstance(each, Write)), None)
        self.owner, self.block = self._names.instance(cell)
        if alarm := self._names.alarm(cell):
            self.owner = alarm.name.casefold()
        self._reach = Reach(self.is_former, kept_through)

    def _last(self, cell: Cell) -> Step:
        step = self._traced.trace.last(cell.offset, cell.stored_type)
        return step if cell.bit is None else self._traced.bits.of(step, cell.bit)

    def left_by_call(self, cell: Cell) -> Step:
        """Another output of the block, as the call that gave this value left it."""
        if not (self.is_passing and self.write and self.write.call):
            return self._last(cell)
        return self.write.call.left.get(cell.offset) or Step("const", cell.type, cell.read(self.scan.before))

    def _pieces(self) -> Iterator[Step]:
        for result in self.results:
            yield from result.args if result.name == "join" else [result]

    # The value's own past

    @cached_property
    def _former_places(self) -> set[int]:
        """Where the scan found what this value had been: its own place, a copy, or its block's state."""
        cell, scan = self.cell, self.scan
        offsets = set(range(cell.offset, cell.offset + cell.size))
        if scan.differs_from_previous(cell, scan.before):
            return set()
        old = scan.before[cell.offset : cell.offset + cell.size]
        copies = self._traced.copies.get(self.write, ()) if self.write else ()
        offsets.update(offset for offset in copies if scan.before[offset : offset + cell.size] == old)
        for state in self._names.state_of(self.owner) if cell.aspect is Aspect.VALUE else ():
            is_edge = state.name.casefold().rpartition(".")[2].startswith(_EDGES)
            if not self.block or not (is_edge or state.type.count or state.type.kind is Kind.TIME):
                offsets.update(range(state.offset, state.offset + state.type.size))
        return offsets & {entry.offset for entry in self._traced.trace.entries.values()}

    def is_former(self, entry: Entry) -> bool:
        is_other_bit = self.cell.bit is not None and entry.bit not in (None, self.cell.bit)
        return entry.offset in self._former_places and not is_other_bit

    def _keeps(self, step: Step) -> bool:
        return bool(self._former_places) and self._reach(step)

    @cached_property
    def is_held(self) -> bool:
        """Whether what it was before helped to decide it, however many signals lie between."""
        seen: set[object] = set()

        def deciding(step: Step) -> Sequence[Step]:
            parts = parts_of(step, self._traced).deciding
            return [*parts, *conditions_of(step, self._traced, seen).deciding] if isinstance(step, Write) else parts

        return bool(self._former_places) and any(map(Reach(self.is_former, deciding), self.results))

    @cached_property
    def accumulates(self) -> bool:
        is_number = self.cell.type.kind not in (Kind.BOOL, Kind.STRING) and self.cell.aspect is Aspect.VALUE
        return is_number and bool(self._former_places) and Reach(self.is_former, carried_through)(self.results[0])

    # Where a slice ends

    def cell_of(self, step: Located) -> Cell | None:
        return self._names.at(step.offset, step.bit) if step.offset >= 0 else None

    @cached_property
    def other_outputs(self) -> dict[Step, Write]:
        """A block works out its outputs in temporaries. These give a counter's `q` its `cv` as a cause."""
        if not (self.block and self.write and self.write.is_of_library):
            return {}
        pins = (each for each in self._names.pins_of(self.owner) if each.type.kind is not Kind.STRING)
        last = (self.left_by_call(Cell(each)) for each in pins)
        writes = (each for each in last if isinstance(each, Write) and each.call is self.write.call)
        own = self.write.args[0]
        return {
            each.args[0]: each for each in writes if each.args[0] is not own and not isinstance(each.args[0], Located)
        }

    def is_link(self, write: Write) -> bool:
        """A value that the same scan replaced is passed through, since nobody could see it afterwards."""
        cell = self.cell_of(write)
        if cell is None or self._names.is_hidden(cell.whole) or self.cell.covers(write.offset, write.bit):
            return False
        trace = self._traced.trace
        if cell.type.kind is Kind.STRING or write.type.width != cell.type.width:
            return trace.last(write.offset, write.type) is write
        return (self._last(cell) is write and not self._is_alias(write, cell)) or self.is_passing_output(write)

    def is_passing_output(self, step: Located) -> bool:
        """Whether a later call of the same block replaced it, as in `IF t.Q THEN t(IN := FALSE)`."""
        if not (isinstance(step, Write) and step.is_of_library and (cell := self.cell_of(step))):
            return False
        owner, last = self._names.instance(cell)[0], self._last(cell)
        is_other_call = isinstance(last, Write) and last.call is not step.call
        is_output = cell.aspect is Aspect.VALUE and cell.bit is None and not self._names.is_hidden(cell.whole)
        is_apart = owner != self.owner or (self.is_passing and step is self.left_by_call(cell))
        return bool(owner) and is_other_call and is_output and is_apart and step.type == cell.type

    def _is_alias(self, write: Write, cell: Cell) -> bool:
        """An input pin of a library block, or a plain copy with a name from inside a macro or an instance."""
        if self._names.instance(cell)[0] and not write.is_of_library:
            return True
        source = write.args[0]
        if write.guard or write.args[1:] or not isinstance(source, Located) or not (origin := self.cell_of(source)):
            return False
        is_inner = cell.whole.name.count(".") > bool(self._names.member(cell.offset)) and not self._names.command(cell)
        is_known = not self._names.is_hidden(origin.whole) or origin.whole.name.endswith(PREVIOUS)
        return is_inner and is_known and origin != cell and not hindrances(write, self._traced)

    # Walks

    def findings(self, age: Callable[[Located], int] | None, start: Sequence[Step] | None = None) -> Findings:
        """Of several causes that would each be enough, it takes all, or with `age` those that have stood longest."""
        found, best, seen = Findings(), dict[Step, Weight](), [set[object]() for _ in Weight]
        waiting = [(each, Weight.DECIDES) for each in reversed(self.results if start is None else start)]
        absent: list[Step] = []
        found.given.update(self.write.call.args if self.write and self.write.call and self.write.is_of_library else ())
        while waiting:
            step, weight = waiting.pop()
            step = self.other_outputs.get(step, step)
            if step.name == "const" or (step in best and best[step] <= weight):
                continue
            best[step] = weight
            if isinstance(step, Entry) or (isinstance(step, Write) and self.is_link(step)):
                found.leaves[step] = weight
                continue
            found.has_clock |= step.name == "clock" and not weight
            found.comparisons += [step] if step.name in COMPARISONS and not weight else []
            # An assignment that would have come after the block's call could not have changed what the block got.
            read_at = self.write.order if self.write and step in found.given else None
            onward = self._weighed(step, None if weight else age, seen[weight], read_at)
            if step in found.among_others or (step.name in ("and", "or") and not self._keeps(step)):
                found.among_others.update(each for each, _ in onward)
            if step in found.given:
                found.given.update(each for each, _ in onward)
            waiting += [(each, max(weight, own)) for each, own in reversed(onward)]
            absent += [each for each, own in onward if own is Weight.ABSENT]
        if self.block and absent and start in (None, self.results):
            # A block may test its reset twice, as in `add AND NOT reset`, and it is still only absent.
            resets = (leaf for leaf in self.findings(None, absent).leaves if leaf.value is False)
            found.leaves.update((leaf, Weight.ABSENT) for leaf in resets if leaf in found.leaves)
        return found

    def hindering(self) -> list[Step]:
        """The conditions that keep an assignment from running, where none has run."""
        return [each for step in self.results[:1] if isinstance(step, Entry) for each in hindrances(step, self._traced)]

    @property
    def is_set_again(self) -> bool:
        """Whether it is a BOOL that a condition has set or reset, which may have been so before."""
        write = self.write
        return bool(write and write.guard and write.args[0].name == "const" and self.cell.type.kind is Kind.BOOL)

    @property
    def has_nested_hindrance(self) -> bool:
        """Whether an assignment that did not run has more conditions than the one that failed."""
        return any(each.value is None or each.is_nested for each in self._traced.missed.at(self.cell.offset))

    def _weighed(
        self, step: Step, age: Callable[[Located], int] | None, seen: set[object], read_at: int | None
    ) -> list[tuple[Step, Weight]]:
        deciding, passed_over, is_any, _ = parts_of(step, self._traced)
        absent: list[Step] = []
        if is_any and age and 1 < len(deciding) <= _MOST_COMPARED:
            deciding = self._oldest(deciding, age)
        elif self._former_places and step.name == "select":
            keeps, might_keep = map(self._keeps, chosen(step))
            if keeps and not (might_keep and step.args[0].value):
                deciding, passed_over, absent = chosen(step)[:1], (), [step.args[0]]
        elif self._former_places and step.name in ("and", "or") and not is_any and any(map(self._keeps, deciding)):
            absent = [each for each in deciding if not self._keeps(each)] if step.type.kind is Kind.BOOL else []
            deciding = [each for each in deciding if each not in absent]
        conditions = conditions_of(step, self._traced, seen, read_at) if isinstance(step, Write) else Parts()
        return [
            *((each, Weight.DECIDES) for each in (*conditions.deciding, *deciding)),
            *((each, Weight.PASSED_OVER) for each in (*conditions.passed_over, *passed_over)),
            *((each, Weight.ABSENT) for each in (*conditions.absent, *absent)),
        ]

    def _oldest(self, alternatives: Sequence[Step], age: Callable[[Located], int]) -> list[Step]:
        """`age` gives the scan since which a leaf has had its value. Those that came in this very scan all count."""
        ages = []
        for each in alternatives:
            leaves = self.findings(None, [each]).leaves
            ages.append(max((age(leaf) for leaf, weight in leaves.items() if not weight), default=-1))
        oldest = [each for each, own in zip(alternatives, ages, strict=True) if own == min(ages)]
        return oldest if min(ages) >= self.scan.place else oldest[:1]
