"""Offers the function blocks and functions of .st files as blocks in a YAML diagram."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from plc import ir
from plc.frontend.iec import codes
from plc.frontend.iec.check.charts.warnings import warn_of_charts
from plc.frontend.iec.check.passes import check_library
from plc.frontend.iec.documents import add_libraries, read_file
from plc.frontend.iec.lower import diagrams
from plc.frontend.iec.lower.emitter import Lowered
from plc.frontend.iec.lower.references import CallWalk, Held, note_pous
from plc.frontend.iec.lower.routines import ProgramRoutines
from plc.frontend.iec.lower.signals import (
    chart_instances,
    check_signal_count,
    leaves,
    library_instances,
    retained,
    shown_members,
)
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.lower.tags import Publisher
from plc.frontend.iec.syntax.dialect_marks import UNHEEDED_MARK
from plc.frontend.iec.syntax.units import Document
from plc.frontend.iec.typed.records import Record, Variable
from plc.ir.assembly import Assembly
from plc.library import blocks, text_routines, types
from plc.library.blocks import QUALITY, BlockType, Operand, OptionValue, Pin, Port, Specialization, Untyped
from plc.library.dialects import Dialect
from plc.library.types import Array, Scalar, Text
from plc.model.datatypes import DATES, DINT, DataType, Kind, Value
from plc.model.program.references import Mention
from plc.model.sources import Sources

_CHART_WARNINGS = (codes.UNREACHABLE_STEP, codes.UNPAIRED_BRANCHES)


def insert_blocks(
    sources: Sources,
    names: Sequence[str],
    assembly: Assembly,
    dialect: Dialect,
    libraries: Sequence[str],
    wanted: Collection[str],
) -> tuple[dict[str, BlockType], dict[str, Scalar]]:
    """The blocks by name in capitals, and the enumerations by case-folded name. Raises `ProjectError`.

    Of the `libraries` it takes what the files use, and the blocks whose case-folded names are `wanted`.
    """
    documents = [*(read_file(sources, name, None) for name in names), Document("", [], dialect)]
    add_libraries(sources, documents, libraries, names, wanted)
    environment, records = check_library(documents, dialect)
    program, report = environment.program, environment.report
    declared = [(record, record.site, record.pou) for record in records]
    for datatype, site, node in (
        *declared,
        *((each.type, each.site, each.declaration) for each in program.globals.values()),
    ):
        with report:
            assert site is not None and node is not None
            check_signal_count(datatype.signals, site, node.at)
    report.raise_errors()
    assembly.warnings += [problem for problem in report.problems if problem.code == UNHEEDED_MARK]
    warn_of_charts(environment)
    assembly.warnings += [each for each in report.problems if each.code in _CHART_WARNINGS]
    # Nothing gets a place until a block is used, so the project's tags still come first in memory.
    publisher = Publisher(ProgramRoutines(program, Storage(assembly, program.spots)), False)
    catalog = environment.catalog
    assembly.origins.add(catalog.origins)
    if sources.notes_references:
        note_pous(catalog.index.pous.values(), assembly)
    named = {name: catalog.named_type(name, each.site, each.node.at)[0] for name, each in catalog.index.types.items()}
    enumerations = {name: each for name, each in named.items() if isinstance(each, Scalar) and each.labels}
    blocks_by_name = {
        record.name.upper(): (_TakesOpenArray if any(each.is_open for each in record.inputs) else _Insert)(
            publisher, record
        )
        for record in records
    }
    return dict(blocks_by_name), enumerations


def note_instance(block: Specialization, path: str, call: Mention) -> None:
    """Notes the references of the code behind a block that has been laid out under this name."""
    assert isinstance(block, _Step)
    block.note_instance(path, call)


def _wire_type(member: Variable) -> DataType | None:
    """Structures and arrays of several dimensions have no wires."""
    datatype = member.type
    if member.offset < 0 or member.is_open:
        return None
    if isinstance(datatype, Array) and isinstance(datatype.element, Scalar | Text):
        return datatype.element.data.array(datatype.count)
    return datatype.data if isinstance(datatype, Scalar | Text) else None


def _date_type(datatype: types.Type) -> DataType | None:
    element = types.innermost(datatype)
    return DATES.get(element.name) if element in (types.DATE, types.TOD, types.DT) else None


def _pin_name(member: Variable) -> str:
    return "out" if member.section == "RESULT" else member.name.casefold()


class _Insert(BlockType):
    is_built_in = False

    def __init__(self, publisher: Publisher, record: Record) -> None:
        self.name, self.doc, self.is_function = record.name, "", record.kind == "FUNCTION"
        self._step = _Step(publisher, record)
        self.inputs, self.outputs = (
            [Pin(port.name, port.type.element, "", False, port.type.count, date_type=port.date_type) for port in ports]
            for ports in (self._step.inputs, self._step.outputs)
        )

    def specialize(
        self,
        inputs: Mapping[str, DataType | Untyped],
        options: Mapping[str, OptionValue] | None = None,
        wanted: DataType | None = None,
    ) -> Specialization:
        return self._step


class _TakesOpenArray(BlockType):
    """Other POUs of the file may call it, but a diagram cannot."""

    is_built_in = False

    def __init__(self, publisher: Publisher, record: Record) -> None:
        self.name, self.doc, self.is_function = record.name, "", record.kind == "FUNCTION"
        self.inputs, self.outputs = (
            [Pin(_pin_name(each), DINT, "") for each in pins] for pins in (record.inputs, record.outputs)
        )

    def specialize(
        self,
        inputs: Mapping[str, DataType | Untyped],
        options: Mapping[str, OptionValue] | None = None,
        wanted: DataType | None = None,
    ) -> Specialization:
        raise blocks.BlockError(f"{self.name} has an ARRAY[*], so only Structured Text can call it")


class _Step(Specialization):
    """An instance is one frame: the POU's variables, and after them what its VAR_IN_OUTs refer to."""

    def __init__(self, publisher: Publisher, record: Record) -> None:
        self._publisher, self._record, self.diagram_key = publisher, record, record.name
        self.frame_size, self._offsets = record.size, {member: member.offset for member in record.stored}
        members = shown_members(record)
        for member in record.inputs:
            if member.by_reference:
                self._offsets[member] = types.aligned(self.frame_size, 8)
                self.frame_size = self._offsets[member] + member.type.size
                members.append(member)
        self._pins = {_pin_name(member): member for member in record.inputs if _wire_type(member)}
        self.inputs = [_input_port(name, member) for name, member in self._pins.items()]
        results = [
            each for each in members if each.section in ("VAR_OUTPUT", "VAR_IN_OUT", "RESULT") and _wire_type(each)
        ]
        self._results = {member.name: _pin_name(member) for member in results}
        self.outputs = [port for member in results for port in self._ports(member, _pin_name(member))]
        self.state = [port for member in members if member not in results for port in self._ports(member, member.name)]
        self.charts = chart_instances("", record) if record.kind != "FUNCTION" else []
        self.instances = [
            each
            for member in members
            for each in library_instances(f".{member.name}", member.type, publisher.routines.program.dialect)
        ]

    def _ports(self, member: Variable, name: str) -> list[Port]:
        start, initial, ports = self._offsets[member], member.initial or b"", []
        for leaf in leaves(name, member.type, start, member.quality_offset, retained(member, None)):
            own = initial[leaf.offset - start : leaf.offset - start + leaf.type.size]
            first_index = 0 if member.name in self._results else leaf.first_index  # wires count from 0
            where = (leaf.offset, leaf.retain, first_index, leaf.quality_offset)
            ports.append(
                Port(leaf.name, leaf.type, own or None, leaf.is_seed, *where, leaf.labels, _date_type(leaf.element))
            )
        return ports

    def note_instance(self, path: str, call: Mention) -> None:
        signals, record = self._publisher.assembly.signals, self._record
        ports = (*self.outputs, *self.state)
        frame = next((signals[f"{path}.{each.name}".casefold()].offset - (each.frame_offset or 0) for each in ports), 0)
        referred = (member for member in record.inputs if member.by_reference)
        shared = {each: [Held(frame + self._offsets[each], each.type, f"{path}.{each.name}")] for each in referred}
        self._walk.enter_instance(Held(frame, record, path), shared, call)

    @cached_property
    def _walk(self) -> CallWalk:
        return CallWalk(self._publisher.routines)

    def _lowered(self, doubtful: Collection[str]) -> Lowered:
        routines, record = self._publisher.routines, self._record
        assert record.site is not None and record.pou is not None
        names = frozenset(self._pins[pin].name for pin in doubtful)
        lowered = routines.routine(record, names, None, record.site, record.pou.at)
        diagrams.draw_all(routines, record)
        self._publisher.name_statics()
        return lowered

    def doubtful_outputs(self, doubtful: Collection[str], constants: Mapping[str, Value]) -> frozenset[str]:
        return frozenset(
            self._results[name] for name in self._lowered(doubtful).doubtful_outputs if name in self._results
        )

    def emit(
        self, inputs: Mapping[str, Operand | blocks.Place], places: Mapping[str, blocks.Place]
    ) -> list[ir.Statement]:
        frame, code = places[""], list[ir.Statement]()
        for member in self._record.inputs:
            if member.by_reference:
                backing = ir.address(frame.offset + self._offsets[member], frame.base)
                code.append(ir.Store(ir.Load(DINT, frame.offset + member.offset, frame.base), backing))
        for port in self.inputs:
            given = inputs.get(port.name)
            is_number = not port.type.count and port.type.kind is not Kind.STRING
            if given is None and self._record.kind == "FUNCTION" and is_number:
                given = Operand(ir.const(port.type, port.initial))
            code += self._passing(self._pins[port.name], port.type, given, frame) if given else []
        lowered = self._lowered([pin for pin, given in inputs.items() if given[1] is not None])
        return [*code, ir.Call(lowered.routine, [ir.address(frame.offset, frame.base)])]

    def _passing(
        self, member: Variable, datatype: DataType, given: Operand | blocks.Place, frame: blocks.Place
    ) -> list[ir.Statement]:
        offset = frame.offset + self._offsets[member]
        if isinstance(given, Operand):
            value = (
                text_routines.assign(ir.address(offset, frame.base), datatype, given.value)
                if datatype.kind is Kind.STRING
                else ir.Store(ir.Load(datatype, offset, frame.base), ir.convert(given.value, datatype))
            )
            quality = ir.Load(QUALITY, frame.offset + member.quality_offset, frame.base)
            return [value] if given.quality is None else [value, ir.Store(quality, given.quality)]
        code: list[ir.Statement] = [
            ir.Copy(ir.address(offset, frame.base), ir.address(given.offset, given.base), datatype.size)
        ]
        if given.quality_offset is not None:
            qualities = ir.address(offset + datatype.size, frame.base)
            code.append(ir.Copy(qualities, ir.address(given.quality_offset, given.base), datatype.length))
        return code


def _input_port(name: str, member: Variable) -> Port:
    datatype = _wire_type(member)
    assert datatype is not None
    return Port(
        name, datatype, datatype.unpack(member.initial or bytes(datatype.size)), date_type=_date_type(member.type)
    )
