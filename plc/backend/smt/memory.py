"""Memory while a scan runs on terms. It can go back to an earlier moment, so that each arm of a branch can be run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import field

from plc import ir
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.bounds import Bounds
from plc.backend.smt.cells import Cell, Cells
from plc.backend.smt.terms import UNSIGNED, Term, variable
from plc.model.datatypes import BOOL, DataType, Kind
from plc.model.lazy_dataclasses import dataclass

LARGE_ARRAY = "a large array"  # the name of a variable that stands for an element of one
_NAN_BITS = {4: 0x7F800000, 8: 0x7FF0000000000000}  # the bits that every NaN has

Key = Cell | ir.Var
Changes = dict[Key, Term]


@dataclass
class MemoryPlan:
    """What is known of memory before any scan. Each mask has a byte for each of memory's, which is 1 where it holds."""

    initial: bytes
    bounds: dict[Cell, Bounds | None] = field(default_factory=dict)  # of what these cells hold when a scan begins
    unmodelled: bytearray = field(default_factory=bytearray)  # a mask: each load from there gives anything
    may_change: bytearray | None = None  # a mask. All else holds its initial value for ever

    def __post_init__(self) -> None:
        self.unmodelled = self.unmodelled.ljust(len(self.initial), b"\0")


class SymbolicMemory:
    def __init__(self, algebra: Algebra, cells: Cells, plan: MemoryPlan, on_odd_bool: Callable[[Term], None]) -> None:
        """`on_odd_bool` is told under which condition a byte that is read as a BOOL is neither 0 nor 1."""
        self._algebra, self.cells, self._plan, self._on_odd_bool = algebra, cells, plan, on_odd_bool
        self.before: dict[Cell, Term] = {}  # what the cells held when the scan began
        self.stored = bytearray(len(plan.initial))  # a mask
        self._values: Changes = {}
        self._trail: list[tuple[Key, Term | None]] = []

    # Values, and going back

    def get(self, key: Key) -> Term | None:
        """None for a variable that has not been set."""
        if (term := self._values.get(key)) is None and isinstance(key, Cell):
            return self._at_start(key)
        return term

    def put(self, key: Key, term: Term) -> None:
        self._trail.append((key, self._values.get(key)))
        self._values[key] = term

    def mark(self) -> int:
        return len(self._trail)

    def changes_since(self, mark: int) -> Changes:
        return {key: self._values[key] for key, _ in self._trail[mark:]}

    def before_changes(self, mark: int) -> dict[Key, Term | None]:
        """What each key that has changed since the mark held then."""
        earliest = dict(reversed(self._trail[mark:]))
        return {key: term or (self._at_start(key) if isinstance(key, Cell) else None) for key, term in earliest.items()}

    def go_back(self, mark: int) -> None:
        for key, earlier in reversed(self._trail[mark:]):
            if earlier is None:
                del self._values[key]
            else:
                self._values[key] = earlier
        del self._trail[mark:]

    def merge(self, ways: Sequence[tuple[Term, Changes]]) -> None:
        """Takes the changes of the first way whose condition holds, or else those of the last."""
        for key in dict.fromkeys(key for _, changes in ways for key in changes):
            merged = None
            for condition, changes in reversed(ways):
                if (term := changes.get(key) or self.get(key)) is not None:
                    merged = term if merged is None else self._algebra.select(condition, term, merged)
            assert merged is not None
            self.put(key, merged)

    def held(self, cell: Cell) -> Term:
        return self._values.get(cell) or self._at_start(cell)

    def _at_start(self, cell: Cell) -> Term:
        if (term := self.before.get(cell)) is None:
            plan = self._plan
            if plan.may_change is None or cell in plan.bounds or plan.may_change.find(1, cell.offset, cell.end) >= 0:
                term = variable(cell.type, cell, plan.bounds.get(cell))
            else:
                term = self.initial(cell)
            self.before[cell] = term
        return term

    def initial(self, cell: Cell) -> Term:
        return self._algebra.constant(cell.type, cell.type.unpack(self._plan.initial, cell.offset))

    # Loads and stores

    def load(self, offset: int, datatype: DataType) -> Term:
        end = offset + datatype.width
        if self._plan.unmodelled.find(1, offset, end) >= 0:
            return variable(datatype, LARGE_ARRAY)
        cell = self.cells.at(offset)
        if cell.offset == offset and cell.end == end:
            return self.reinterpreted(self.held(cell), datatype)
        algebra, bits = self._algebra, UNSIGNED[datatype.width]
        whole, at = algebra.constant(bits, 0), offset
        while at < end:
            cell = self.cells.at(at)
            whole = algebra.op("or", whole, self._moved(self.held(cell), cell.offset - offset, bits))
            at = cell.end
        return self.reinterpreted(whole, datatype)

    def store(self, offset: int, value: Term, condition: Term) -> None:
        algebra, end, at = self._algebra, offset + value.type.width, offset
        if self._plan.unmodelled.find(0, offset, end) < 0:
            return
        while at < end:
            cell = self.cells.at(at)
            old, at = self.held(cell), cell.end
            if cell.offset == offset and cell.end == end:
                new = self.reinterpreted(value, cell.type)
            else:
                bits, ones = UNSIGNED[cell.type.width], UNSIGNED[value.type.width]
                mask = self._moved(algebra.constant(ones, ones.maximum), offset - cell.offset, bits)
                kept = algebra.op("and", self.reinterpreted(old, bits), algebra.op("not", mask))
                new = algebra.op("or", kept, self._moved(value, offset - cell.offset, bits))
                new = self.reinterpreted(new, cell.type)
            if (new := algebra.select(condition, new, old)) is not old:
                self.stored[cell.offset : cell.end] = b"\1" * cell.type.width
                self.put(cell, new)

    def _moved(self, term: Term, places: int, bits: DataType) -> Term:
        """The term's bytes, so many places higher, in an unsigned type."""
        algebra, own = self._algebra, self.reinterpreted(term, UNSIGNED[term.type.width])
        if places < 0:
            return algebra.convert(algebra.op("shr", own, algebra.constant(own.type, -8 * places)), bits)
        return algebra.op("shl", algebra.convert(own, bits), algebra.constant(bits, 8 * places))

    def reinterpreted(self, term: Term, target: DataType) -> Term:
        """The same bytes as another type."""
        algebra = self._algebra
        if term.type is target:
            return term
        if target.kind is Kind.BOOL:
            self._on_odd_bool(algebra.compare("gt", algebra.convert(term, UNSIGNED[1]), 1))
            return algebra.convert(term, BOOL)
        if not term.is_real:
            return algebra.apply("bitcast", target, (term,))
        if term.name == "bitcast":
            return algebra.convert(term.args[0], target)
        # A NaN has many patterns, and the processor chooses among them.
        pattern = algebra.op("or", variable(target, "a NaN's bits"), algebra.constant(target, _NAN_BITS[target.width]))
        return algebra.select(algebra.op("eq", term, term), algebra.apply("bitcast", target, (term,)), pattern)
