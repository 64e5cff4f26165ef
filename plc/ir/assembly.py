"""Collects a program as a front end lays it out: memory, names and statements."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field, replace

from plc import ir
from plc.ir.costs import worst_cost
from plc.ir.hazard_table import HazardTable
from plc.ir.meter import Meter
from plc.ir.polled_qualities import PolledQualities
from plc.model.datatypes import DINT, LINT, TIME, ULINT, DataType, Value
from plc.model.diagnostics import PlcError, Problem, Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import LARGE, pages_of
from plc.model.program import (
    Header,
    Interface,
    LibraryBlock,
    ModbusSettings,
    Program,
    Selector,
    Signal,
    Table,
    Tag,
)
from plc.model.program.alarms import HAS_CHANGES, AlarmTable
from plc.model.program.charts import ChartInstance
from plc.model.program.drawn_on_demand import DrawnOnDemand
from plc.model.program.interface import SlowTask
from plc.model.program.origins import Origins
from plc.model.program.references import References
from plc.model.program.vocabulary import Vocabulary

CALENDAR = "$calendar"
MAX_MEMORY = 32_000_000
DEFAULT_LOOP_BUDGET = 10_000_000
_WORK_A_PASS = 1500  # in the unit of `plc.ir.costs`, so the default budget allows about 1.5 s
# A load waits for a recent store to the same four bytes, even to another of them. Packed BOOLs scan half as fast.
SPACING = 4


class OutOfMemory(PlcError):
    def __init__(self) -> None:
        super().__init__(f"the program needs more than the limit of {MAX_MEMORY // 1_000_000} MB of memory")


@dataclass
class Build:
    """A program and the IR of one scan."""

    program: Program
    body: list[ir.Statement]
    watching: list[ir.Statement] = field(default_factory=list, kw_only=True)  # the part of it that watches the checks
    marks: range = field(default=range(0), kw_only=True)  # spare bytes in a large memory, for `plc.ir.page_marks`

    @property
    def logic(self) -> list[ir.Statement]:
        """The body without that part, on which no signal depends."""
        watching = set(self.watching)
        return [statement for statement in self.body if statement not in watching]

    def watch_with(self, code: list[ir.Statement]) -> None:
        """It goes before the statement that may end the call for an alarm."""
        end = len(self.body) - bool(self.body and self.program.interface.alarms)
        self.body[end:end] = self.watching = code


class Assembly:
    """Allocate tags first: memory is published from its start to the end of the last tag."""

    def __init__(self, name: str, cycle: int, notes_hazards: bool = False) -> None:
        self.name = name
        self.cycle = cycle
        self.loop_budget = DEFAULT_LOOP_BUDGET
        self.memory = bytearray(Header.CYCLE) + TIME.pack(cycle)
        # The native code is cut into functions between top-level statements, so no `Var` is shared between two
        # of them, and a compile is quickest when there are many small ones.
        self.body: list[ir.Statement] = []
        self.signals: dict[str, Signal] = {}
        self.tags: list[Tag] = []
        self.selectors: list[Selector] = []
        self.whole_tables: tuple[tuple[Table, int], ...] = ()
        self.slow_tasks: list[SlowTask] = []
        self.polled_qualities = PolledQualities()
        self.seeds: list[Signal] = []
        self.diagrams = DrawnOnDemand()
        self.block_counts: Counter[str] = Counter()
        self.feedback: list[str] = []
        self.warnings: list[Problem] = []
        self.instances: dict[str, LibraryBlock] = {}
        self.charts: list[ChartInstance] = []
        self.origins = Origins()
        self.references = References()
        self.vocabulary = Vocabulary()
        self.hazards = HazardTable(self.allocate) if notes_hazards else None
        self.alarm_table = AlarmTable()
        self._loops: dict[str, int] = {}
        self._tag_positions: dict[str, int] = {}
        self._calendar: int | None = None

    def reserve(self, size: int, alignment: int = 1) -> int:
        """Returns the offset of `size` zero bytes."""
        offset = -(-len(self.memory) // alignment) * alignment
        if offset + size > MAX_MEMORY:
            raise OutOfMemory
        self.memory += bytes(offset + size - len(self.memory))
        return offset

    def allocate(self, datatype: DataType, initial: Value = None) -> int:
        offset = self.reserve(max(datatype.size, SPACING), 8 if datatype.width == 8 else SPACING)
        if initial is not None:
            self.memory[offset : offset + datatype.size] = datatype.pack(initial)
        return offset

    def add(self, signal: Signal) -> None:
        """Makes it visible by name; a `Tag` is also published. Several names may share one place."""
        self.signals[folded := signal.name.casefold()] = signal
        if isinstance(signal, Tag):
            self._tag_positions[folded] = len(self.tags)
            self.tags.append(signal)

    def revise(self, tag: Tag) -> None:
        """Puts it in the place of the tag of its name."""
        self.signals[tag.name.casefold()] = self.tags[self._tag_positions[tag.name.casefold()]] = tag

    def tag(self, name: str) -> Tag:
        return self.tags[self._tag_positions[name.casefold()]]

    def calendar_offset(self) -> ir.Expr:
        """What logic time lacks of the local date and time. Only a program that asks for it gets the signal."""
        if self._calendar is None:
            self._calendar = self.allocate(TIME)
            self.add(Signal(CALENDAR, TIME, self._calendar))
        return ir.Load(TIME, self._calendar)

    @contextmanager
    def made_for(self, source: Span) -> Iterator[None]:
        """The statements that are added in here come from that place in the project."""
        start = len(self.body)
        yield
        ir.note_source(self.body[start:], source)

    def loop_fault(self, where: str) -> int:
        """The fault number for a budgeted loop; `where` is like "the WHILE at main.st:12:5"."""
        return self._loops.setdefault(where, len(self._loops) + 1)

    def finish(self, limits_work: bool = True) -> Build:
        """The first release limited only the passes of loops, and its recordings must not meet a new fault."""
        ends = [tag.offset + tag.type.size for tag in self.tags]
        ends += [tag.quality_offset + tag.type.length for tag in self.tags if tag.quality_offset is not None]
        image_size = max(ends, default=Header.SIZE)
        self.reserve(0, 8)
        body = self._within_allowance() if limits_work else self.body
        marks = self._reserve_marks()
        tags, selectors = tuple(self.tags), tuple(self.selectors)
        slow, polled = tuple(self.slow_tasks), self.polled_qualities.spans()
        interface = Interface(self.name, self.cycle, image_size, tags, selectors, slow_tasks=slow)
        interface = replace(interface, modbus=ModbusSettings(whole_tables=self.whole_tables))
        program = Program(
            replace(interface, polled_qualities=polled, calendar_offset=self._calendar, alarm_table=self.alarm_table),
            bytes(self.memory),
            self.signals,
            self.seeds,
            self.diagrams,
            list(self._loops),
            dict(self.block_counts),
            self.feedback,
            self.warnings,
            self.instances,
            charts=self.charts,
            origins=self.origins,
            references=self.references,
            hazards=self.hazards.listed() if self.hazards else [],
            vocabularies={"": self.vocabulary},
        )
        return Build(program, self._prologue() + body + self._epilogue(), marks=marks)

    def _reserve_marks(self) -> range:
        """One for each page. They go past the limit if need be, so that a program which fitted still does."""
        size = len(self.memory)
        count = len(pages_of(0, size)) if size > LARGE else 0
        self.memory += bytes(count and count + 8 - count % 8)  # with a spare one, which a clearing reads
        return range(size, size + count)

    def _within_allowance(self) -> list[ir.Statement]:
        """Most programs cannot exceed it whatever their inputs, and get no code to count their work."""
        allowance = _WORK_A_PASS * max(self.loop_budget, DEFAULT_LOOP_BUDGET)
        if worst_cost(self.body, self.loop_budget) <= allowance:
            return self.body
        account = ir.Load(LINT, len(self.memory))
        self.memory += bytes(LINT.size)  # past the limit if need be, so that a program which fitted still does
        return Meter(account, self.loop_fault).scan(self.body, allowance)

    def _prologue(self) -> list[ir.Statement]:
        scan = ir.Load(ULINT, Header.SCAN)
        prologue: list[ir.Statement] = [
            ir.Store(scan, ir.op("add", scan, ir.Const(ULINT, 1))),
            ir.Store(ir.NOW, ir.op("add", ir.NOW, ir.Const(TIME, self.cycle))),
        ]
        if self._loops:
            prologue.append(ir.Store(ir.Load(LINT, Header.BUDGET), ir.Const(LINT, self.loop_budget)))
        return prologue + (self.hazards.clearings() if self.hazards else [])

    def _epilogue(self) -> list[ir.Statement]:
        """One call of the code may run many scans. It ends after each that has changed an alarm."""
        has_changes = ir.op("ne", ir.Load(DINT, self.alarm_table.changes), ir.Const(DINT, 0))
        return [ir.If(has_changes, [ir.Fail(HAS_CHANGES)])] if self.alarm_table.alarms else []
