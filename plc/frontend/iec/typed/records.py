"""Variables, and the records that hold them: structures, POUs and the library's blocks."""

from __future__ import annotations

from dataclasses import field
from functools import cached_property

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Entry, Site
from plc.ir.assembly import SPACING
from plc.library.blocks import Specialization
from plc.library.types import DINT, Array, Composite, OpenArray, Scalar, Text, Type, aligned, data_size
from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.charts import Chart


@dataclass(eq=False, slots=True)
class Variable:
    """A member of a record, or a variable with a place of its own, which has no `offset`."""

    name: str
    type: Type
    section: str
    initial: bytes | None = None  # None is all zeros
    declaration: ast.Declaration | None = None
    site: Site | None = None
    constant: bool = False
    location: str | None = None
    offset: int = -1
    quality_offset: int = -1
    is_seed: bool = False
    read_only: bool = False  # to clients
    reads_as: Scalar | None = None  # of a wire that is stored in a wider type than its value has

    @property
    def by_reference(self) -> bool:
        """Then its place holds an address. Scalars and strings are copied in and out, as matiec does."""
        return type(self.type) is OpenArray or (self.section == "VAR_IN_OUT" and isinstance(self.type, Array | Record))

    @property
    def is_open(self) -> bool:
        """It is an ARRAY[*]."""
        return type(self.type) is OpenArray


@dataclass(eq=False)
class ChartState:
    """The members of a POU that belong to one chart."""

    source: ast.Chart
    inside: str  # the action whose body it is
    clock: Variable
    note: Variable  # what is not retained
    steps: dict[str, Variable] = field(default_factory=dict)  # by case-folded name
    controls: dict[str, Variable] = field(default_factory=dict)  # by the case-folded name of the action or variable
    transitions: list[Variable] = field(default_factory=list)


@dataclass(eq=False)
class Record(Composite):
    """A structure, or the variables of a POU or a library block. Its members are known by their case-folded names."""

    name: str
    kind: str  # STRUCT, PROGRAM, FUNCTION_BLOCK or FUNCTION
    members: dict[str, Variable] = field(default_factory=dict)
    pou: ast.Pou | None = None
    site: Site | None = None
    block: Specialization | None = None
    # What is wrong with its declarations, and the names that this leaves without a variable.
    problems: list[Problem] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    constants: dict[str, Entry[ast.Declaration]] = field(default_factory=dict)  # which may use those after them
    read_only: set[str] = field(default_factory=set)  # globals that it declares CONSTANT
    uses_enable: bool = False  # something mentions its EN or ENO, so they are worth showing
    stored: list[Variable] = field(default_factory=list)  # the members that lie inside it
    actions: dict[str, list[ast.Action]] = field(default_factory=dict)  # two of one name are a mistake
    charts: list[ChartState] = field(default_factory=list)
    uses_charts: bool = False  # something runs one, so their state is worth showing
    chart_problems: list[Problem] = field(default_factory=list)  # these count only then
    description: Chart | None = None  # of its charts, once something has asked for it
    size: int = 0
    alignment: int = 1
    quality_offset: int = 0
    signals: int = 0

    @property
    def described(self) -> str:
        return f"the built-in {self.name}" if self.block else self.name

    def lay_out(self, stored: list[Variable]) -> None:
        self.stored, end = stored, 0
        for member in stored:
            held = DINT if member.by_reference else member.type
            is_packed = self.kind == "STRUCT" or member.section in ("EN", "ENO")
            alignment = held.alignment if is_packed else max(held.alignment, SPACING)
            member.offset = aligned(end, alignment)
            end = member.offset + held.size
            self.alignment = max(self.alignment, alignment)
            self.signals += held.signals
        self.quality_offset = end
        for member in stored:
            if isinstance(member.type, Scalar | Text):
                member.quality_offset, end = end, end + 1
        self.size = aligned(max(end, 1), self.alignment)

    @cached_property
    def initial(self) -> bytes:
        image = bytearray(self.size)
        for member in self.stored:
            if member.initial and not member.by_reference:
                image[member.offset : member.offset + len(member.initial)] = member.initial
        return bytes(image)

    @cached_property
    def data_size(self) -> int:
        return sum(data_size(member.type) for member in self.stored)

    @cached_property
    def inputs(self) -> list[Variable]:
        """In the order that a call without names gives them."""
        return [each for each in self.members.values() if each.section in ("VAR_INPUT", "VAR_IN_OUT")]

    @cached_property
    def enable(self) -> Variable:
        return next(each for each in self.stored if each.section == "EN")

    @cached_property
    def enable_out(self) -> Variable:
        return next(each for each in self.stored if each.section == "ENO")

    @cached_property
    def outputs(self) -> list[Variable]:
        return [each for each in self.members.values() if each.section == "VAR_OUTPUT"]
