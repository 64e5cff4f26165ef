"""What the bodies of one program share: memory, lowered routines and the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, reduce

from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.catalog import MAX_DEPTH, Catalog
from plc.frontend.iec.index import Entry, Index
from plc.frontend.iec.locations import parse_location
from plc.frontend.iec.lowering.body import Body
from plc.frontend.iec.lowering.calls import Calls
from plc.frontend.iec.lowering.constants import Constants
from plc.frontend.iec.lowering.function_calls import FunctionCalls
from plc.frontend.iec.lowering.rules import Mismatch, coerce
from plc.frontend.iec.lowering.values import GOOD, Key, Lowered, Place, Value, worst
from plc.frontend.iec.sites import Findings, Site
from plc.frontend.iec.standard.lookup import helpers
from plc.frontend.iec.storage import Slot, Storage
from plc.frontend.iec.types import Record, Type, Variable
from plc.ir.assembly import Assembly
from plc.model.diagnostics import Problem, ProjectError

MAX_SIZE = 5_000_000  # operations in the whole program
MAX_STEPS = 2_000_000_000  # operations in one scan, counting each loop once
_MOST_VARIANTS = 4  # of one POU, by which of its inputs can be not good


def new_catalog(index: Index, dialect: str | None) -> Catalog:
    catalog = Catalog(index, dialect, lambda site, scope: Constants(workings, site, scope))
    workings = Compiler(catalog, Assembly("", 1), Findings())
    return catalog


class Compiler:
    def __init__(self, catalog: Catalog, assembly: Assembly, report: Findings) -> None:
        self.catalog, self.report = catalog, report
        self.storage = Storage(assembly, report)
        self.shared_doubts: set[Key] = set()
        self.programs: list[Variable] = []  # the instances whose variables are the top-level ones
        self.direct: list[Variable] = []  # locations that are used without a declaration
        # Variables of a program instance that live elsewhere: located by VAR_CONFIG, or a VAR_IN_OUT left open.
        self.relocated: dict[tuple[object, Variable], Variable] = {}
        self.globals_used: dict[Record, dict[str, Variable]] = {}
        self.lowered: Counter[Record] = Counter()
        self._program_slots: set[Slot] = set()
        self._routines: dict[object, Lowered] = {}
        self._frames: dict[Record, Place] = {}
        self._open: list[Record] = []
        self._size = 0

    def need(self, datatype: Type) -> None:
        """The running program uses it, so the mistakes in its declarations count."""
        if isinstance(record := types.innermost(datatype), Record):
            for problem in record.problems:
                self.report.record(problem)

    def body_problems(self, record: Record) -> list[Problem]:
        return self.catalog.index.pous[record.name.casefold()].problems if record.pou else []

    def count(self, size: int, site: Site) -> None:
        self._size += size
        if self._size > MAX_SIZE:
            message = f"the program is over the limit of {MAX_SIZE:,} operations"
            raise ProjectError([site.mistake(codes.TOO_LARGE, message, 0, "Split it, or use loops.").problem])

    def add_program(self, instance: Variable) -> Slot:
        self.need(instance.type)
        self.programs.append(instance)
        self._program_slots.add(slot := self.storage.slot(instance))
        return slot

    def is_program(self, place: Place) -> bool:
        return len(place.key) == 1 and place.key[0] in self._program_slots

    def has_own_backing(self, instance: Place, member: Variable) -> bool:
        return self.is_program(instance) and (instance.key[0], member) in self.relocated

    def find_program(self, folded: str) -> Variable | None:
        return next((each for each in self.programs if each.name.casefold() == folded), None)

    def program_instance(self, entry: Entry[ast.Pou], site: Site, at: int) -> Variable:
        """CODESYS calls and reads a program by its name."""
        record = self.catalog.record(entry, site, at)
        instance = next((each for each in self.programs if each.type is record), None)
        if instance is None:
            self.add_program(instance := Variable(record.name, record, "PROGRAM", record.initial))
        return instance

    def located(self, node: ast.Variable, site: Site) -> Variable:
        location = parse_location(node.name)
        if location is None or not location.numbers:
            raise site.mistake(codes.BAD_LOCATION, f"{node.name} is not a location", node.at, "Write it like %IX0.0.")
        if location not in self.storage.at_location:
            declaration = ast.Declaration(node.at, str(location), "VAR", ast.NamedType(node.at, ""))
            variable = Variable(str(location), location.natural_type, "VAR", None, declaration, site, False, node.name)
            self.storage.slot(variable)
            self.direct.append(variable)
        return self.storage.at_location[location]

    def lower(self, record: Record, doubtful: frozenset[str], frame: Place | None, site: Site, at: int) -> Lowered:
        """The body of a POU, for the inputs that can be not good. `site` and `at` say what calls it."""
        where = frame.offset if frame else None
        if (record, where, doubtful) not in self._routines and self.lowered[record] >= _MOST_VARIANTS and doubtful:
            doubtful = frozenset(member.name for member in record.inputs)
        key = (record, where, doubtful)
        if key not in self._routines:
            self._check_nesting(record, site, at)
            self.need(record)
            for problem in self.body_problems(record):
                self.report.record(problem)
            assert record.site is not None
            self.lowered[record] += 1
            self._open.append(record)
            try:
                self._routines[key] = Body(self, record.site, record).lower(record, doubtful, frame)
            finally:
                self._open.pop()
        if self._routines[key].steps > MAX_STEPS:
            self._routines[key] = self._routines[key]._replace(steps=0)
            message = f"one call of {record.name} takes more than the limit of {MAX_STEPS:,} operations"
            raise site.mistake(codes.TOO_LARGE, message, at, "Spread the work over several scans.")
        return self._routines[key]

    def check(self, entry: Entry[ast.Pou]) -> Record:
        """Lowers a POU only to find its mistakes."""
        record = self.catalog.record(entry, entry.site, entry.node.at)
        if record not in self.lowered:
            self.lower(record, frozenset(), None, entry.site, entry.node.at)
        return record

    def _check_nesting(self, record: Record, site: Site, at: int) -> None:
        if record in self._open:
            loop = " → ".join(each.name for each in [*self._open[self._open.index(record) :], record])
            raise site.mistake(codes.RECURSION, f"{record.name} calls itself: {loop}", at, "Use a loop instead.")
        if len(self._open) >= MAX_DEPTH:
            raise site.mistake(codes.TOO_LARGE, f"calls are nested more than {MAX_DEPTH} deep", at, "Flatten some.")

    def lower_function(self, record: Record, values: Mapping[Variable, Value], site: Site, at: int) -> Lowered:
        """All calls of a function share one frame."""
        if record not in self._frames:
            self._frames[record] = Place(record, self.storage.scratch(record))
            self.storage.write(self._frames[record].offset, record.initial)
        doubtful = (member.name for member, value in values.items() if value.quality is not GOOD or value.holds_doubt)
        return self.lower(record, frozenset(doubtful), self._frames[record], site, at)

    @cached_property
    def _helpers(self) -> Compiler:
        compiler = Compiler(new_catalog(helpers(), None), self.storage.assembly, self.report)
        compiler.storage = self.storage
        return compiler

    def call_helper(self, caller: FunctionCalls, name: str, *args: Value) -> Value:
        if not isinstance(caller, Calls):
            raise Mismatch("this must be known before the program runs", "Assign it in the body.", codes.NOT_CONSTANT)
        entry = helpers().pous[name.casefold()]
        record = self._helpers.catalog.record(entry, entry.site, 0)
        values = {
            member: caller.fixed(coerce(value, member.type)._replace(quality=GOOD))
            for member, value in zip(record.inputs, args, strict=False)
        }
        results = caller.invoke(record, values, self._helpers.lower_function(record, values, entry.site, 0))
        result = results[record.members[name.casefold()]]
        return result._replace(quality=reduce(worst, (value.quality for value in args)))
