"""Gives every scalar, string and array within a variable a name of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plc.frontend.iec import codes
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed import chart_state
from plc.frontend.iec.typed.chart_descriptions import chart_of
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.dialects import Dialect
from plc.library.types import Array, Scalar, Text, Type
from plc.model.datatypes import DataType
from plc.model.program import LibraryBlock
from plc.model.program.charts import ChartInstance

MAX_SIGNALS = 1_000_000
_LARGEST_PATTERN = 1000  # signals
_PUBLIC = ("STRUCT", "VAR_INPUT", "VAR_OUTPUT", "VAR_IN_OUT")
_ELEMENTARY = (Scalar, Text)  # `Scalar | Text` would be built anew for each signal


class Leaf(NamedTuple):
    name: str
    element: Scalar | Text
    type: DataType
    offset: int
    quality_offset: int
    first_index: int
    retain: bool
    public: bool  # reached only through structures and the pins of instances
    is_seed: bool = False
    is_step: bool = False  # the X or T of one, which clients may read however deep it lies

    @property
    def labels(self) -> tuple[tuple[int, str], ...]:
        """Those of an enumeration."""
        numbers = self.element.labels if isinstance(self.element, Scalar) else {}
        return tuple((number, label) for label, number in numbers.items())


def check_signal_count(count: int, site: Site, at: int) -> None:
    if count > MAX_SIGNALS:
        hint = "A structure of arrays has far fewer than an array of structures."
        raise site.mistake(codes.TOO_LARGE, f"this makes more than the limit of {MAX_SIGNALS:,} signals", at, hint)


def retained(variable: Variable, otherwise: bool | None) -> bool | None:
    """None where nothing says either. Then only the state of a chart is retained."""
    if variable.section in ("VAR_TEMP", chart_state.NOTE):
        return False
    if variable.section in chart_state.RETAINED:
        return otherwise is not False
    declared = variable.declaration.retain if variable.declaration else None
    return otherwise if declared is None else declared


def shown_members(record: Record) -> list[Variable]:
    return [member for member in record.stored if is_shown(member, record)]


def is_shown(member: Variable, record: Record) -> bool:
    """A program could always declare a chart that it never calls, and its recordings know no signal of that."""
    if member.section in ("EN", "ENO"):
        return record.uses_enable
    if record.charts and not record.uses_charts:
        is_wire = not record.charts[0].inside and member.name.startswith("__")
        if is_wire or member.name.startswith("$") or member.section in chart_state.SECTIONS:
            return False
    return not member.by_reference


def leaves(
    name: str, datatype: Type, offset: int, quality_offset: int, retain: bool | None, public: bool = True
) -> Iterator[Leaf]:
    if isinstance(datatype, _ELEMENTARY):
        yield Leaf(name, datatype, datatype.data, offset, quality_offset, 0, bool(retain), public)
    elif isinstance(datatype, Record):
        for member in shown_members(datatype):
            where = (offset + member.offset, offset + member.quality_offset)
            is_public = public and member.section in _PUBLIC and member.name[:2] != "__"
            for leaf in leaves(f"{name}.{member.name}", member.type, *where, retained(member, retain), is_public):
                if member.section == "STRUCT" and datatype.name == chart_state.STEP_TYPE:
                    leaf = leaf._replace(is_step=True)
                yield leaf._replace(is_seed=True) if member.is_seed else leaf
    elif not isinstance(datatype, Array):
        raise TypeError(f"{datatype.name} has no members")
    elif isinstance(element := datatype.element, Scalar | Text):
        whole = element.data.array(datatype.count)
        yield Leaf(name, element, whole, offset, offset + datatype.quality_offset, datatype.low, bool(retain), public)
    else:
        for position in range(datatype.count):
            label = f"{name}[{datatype.low + position}]"
            yield from leaves(label, element, offset + position * element.size, -1, retain, public)


class LeafPatterns:
    """Gives what `leaves` does, but goes through a record only once. Make it after the program is checked."""

    def __init__(self) -> None:
        self._patterns: dict[tuple[Record, bool | None, bool], list[Leaf]] = {}

    def leaves(
        self, name: str, datatype: Type, offset: int, quality_offset: int, retain: bool | None, public: bool = True
    ) -> Iterable[Leaf]:
        if type(datatype) is not Record or datatype.signals > _LARGEST_PATTERN:
            return leaves(name, datatype, offset, quality_offset, retain, public)
        key = (datatype, retain, public)
        if key not in self._patterns:
            self._patterns[key] = list(leaves("", datatype, 0, -1, retain, public))
        return [
            Leaf(name + end, element, data, offset + at, offset + quality_at, first, kept, shown, is_seed, is_step)
            for end, element, data, at, quality_at, first, kept, shown, is_seed, is_step in self._patterns[key]
        ]


def library_instances(name: str, datatype: Type, dialect: Dialect) -> list[tuple[str, LibraryBlock]]:
    return [
        (path, LibraryBlock(record.name, dialect.name)) for path, record in instances(name, datatype) if record.block
    ]


def chart_instances(name: str, datatype: Type) -> list[ChartInstance]:
    running = ((path, record) for path, record in instances(name, datatype) if record.uses_charts)
    return [ChartInstance(path, chart) for path, record in running if (chart := chart_of(record))]


def instances(name: str, datatype: Type) -> Iterator[tuple[str, Record]]:
    """Every function block instance within a variable, however deep."""
    if isinstance(datatype, Record):
        if datatype.kind != "STRUCT":
            yield name, datatype
        for member in datatype.stored if datatype.block is None else ():
            if not member.by_reference:
                yield from instances(f"{name}.{member.name}", member.type)
    elif isinstance(datatype, Array) and not datatype.is_flat:
        for position in range(datatype.count):
            yield from instances(f"{name}[{datatype.low + position}]", datatype.element)
