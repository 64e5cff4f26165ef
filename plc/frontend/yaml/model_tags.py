"""Joins a project's tags to the variables of its OPC UA model.

Each variable gets an input, unless the project has a tag for it already: one with the name that the input would have
had, or one whose `node` key names the variable.
"""

from __future__ import annotations

import itertools
from contextlib import suppress
from dataclasses import replace

from plc.frontend.nodeset import codes
from plc.frontend.nodeset.companions import ModelFiles
from plc.frontend.nodeset.names import distinct_names
from plc.frontend.nodeset.nodes import FIRST_INDEX, Model, join
from plc.frontend.nodeset.variables import Variable, find_variables
from plc.frontend.yaml.model import MacroSpec
from plc.frontend.yaml.node_keys import NodeFinder, own_node_ids
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, as_scalar, is_empty
from plc.frontend.yaml.opcua import ModelSettings
from plc.ir.assembly import Assembly
from plc.model.datatypes import DT, LREAL, DataType, Kind, widens
from plc.model.diagnostics import PlcError, Position, ProjectError, did_you_mean
from plc.model.program import Calendar, Diagram, OpcUaSettings, Role, Tag
from plc.model.program.bindings import Binding
from plc.model.report import Mistake, Report
from plc.model.sources import Sources
from plc.model.values import BadValue, format_value, from_public, to_public
from plc.model.xml_values import BuiltIn


class ModelTags:
    def __init__(self, sources: Sources, settings: ModelSettings, top: MacroSpec, report: Report) -> None:
        """Raises `ProjectError` if the model cannot be read, since every wire from it would then be wrong too."""
        self._settings, self._top, self._report = settings, top, report
        self._written = top.inputs | top.outputs
        errors = report.errors
        files = _read_files(sources, settings, report)
        self._model = join(files, settings.indexes, report) if report.errors == errors else Model({})
        variables = find_variables(self._model, report)
        self._stop_after(errors)
        self._variables: dict[str, Variable] = {}  # by the case-folded name of the tag
        self._names: dict[str, str] = {}
        self._added: set[str] = set()  # the inputs that the project does not write itself
        self._started: set[str] = set()  # those that start with the model's values
        self._own_ids = {name: node for name, (_, each) in self._written.items() if (node := each.get("node"))}
        if settings.files:
            self._check_uris(files)
            self._name(variables, NodeFinder(self._model, files, variables))
            self._stop_after(errors)

    def _stop_after(self, earlier_errors: int) -> None:
        if self._report.errors > earlier_errors:
            self._report.raise_errors()

    def _check_uris(self, files: ModelFiles) -> None:
        known = {uri for document in files.ordered.values() for uri in document.uris}
        for uri in self._settings.uris:
            if uri.text.strip() not in known:
                hint = did_you_mean(uri.text, known, "Copy the URI from the file's <NamespaceUris>.")
                self._report.add("E205", f"the model has no namespace '{uri.text}'", uri, hint)

    def _name(self, variables: list[Variable], finder: NodeFinder) -> None:
        top, bound = self._top, dict[str, str]()
        for name, node in self._own_ids.items():
            with self._report:
                variable = finder.find(as_scalar(node))
                if (first := bound.setdefault(variable.node.key, name)) != name:
                    message = f"'{self._written[first][0].text}' stands for this node already"
                    raise Mistake("E103", message, node, "Give each node one tag.")
                self._variables[name] = variable
        # An output may share its name with a block or a parameter, and an input may not.
        taken = {*self._own_ids, *top.commands, *({*top.blocks, *top.parameters} - top.outputs.keys())}
        names = distinct_names(((each.node.key, each.name) for each in variables), taken)
        for variable in (each for each in variables if each.node.key not in bound):
            name = names[variable.node.key]
            self._variables[name.casefold()], self._names[name.casefold()] = variable, name
        self._own_ids = {}

    def declare_inputs(self) -> None:
        """Adds the inputs to a project of blocks, and the types that its own tags leave out."""
        for folded, variable in self._variables.items():
            if folded not in self._written:
                at = self._model.positions[variable.node.key]
                where = (at.file, at.line, at.column)
                self._top.inputs[folded] = Scalar(*where, self._names[folded]), Mapping(*where, {})
                self._added.add(folded)
            key, settings = self._top.inputs.get(folded) or self._top.outputs[folded]
            if folded in self._top.inputs and not settings.get("default"):
                self._started.add(folded)
            is_text, declared = variable.type.kind is Kind.STRING, settings.get("type")
            if (declared is None or is_empty(declared)) and not (is_text and folded in self._top.outputs):
                _set(settings, key, "type", "STRING" if is_text else variable.type.name)
                if is_text and not settings.get("length"):
                    _set(settings, key, "length", str(variable.type.width - 1))
                if variable.type.count and not settings.get("size") and folded in self._top.inputs:
                    _set(settings, key, "size", str(variable.type.count))

    def add_inputs(self, assembly: Assembly, retain: bool) -> None:
        """Adds to an IEC program those that it lacks. Its `Drive.Speed` also stands for the model's `Drive_Speed`."""
        own = {tag.name.casefold() for tag in assembly.tags}
        spelt_flat = {name.replace(".", "_"): name for name in sorted(own - self._variables.keys())}
        for folded, name in self._names.items():
            if folded in spelt_flat:
                self._variables[spelt_flat[folded]] = self._variables.pop(folded)
            elif folded in assembly.signals and folded not in own:
                message = f"the program has a '{name}' that is no tag, and the model's variable needs that name"
                where = self._model.positions[self._variables[folded].node.key]
                self._report.add("E207", message, where, "Rename the program's variable.")
            elif folded not in own:
                _add_input(assembly, name, self._variables[folded].type, retain)
                self._started.add(folded)

    def bind(self, assembly: Assembly, opcua: OpcUaSettings) -> OpcUaSettings:
        """Gives the tags what the model says of them, and the server's settings the model."""
        places = {tag.name.casefold(): place for place, tag in enumerate(assembly.tags)}
        if not self._settings.files:
            ids = {assembly.tags[places[name]].name: node for name, node in self._own_ids.items() if name in places}
            return own_node_ids(ids, self._settings.indexes, opcua, self._report)
        bindings: dict[str, Binding] = {}
        for folded, variable in self._variables.items():
            if folded not in places:  # which has been reported
                continue
            tag, written = assembly.tags[places[folded]], self._written.get(folded)
            where = written[0] if written else self._model.positions[variable.node.key]
            with self._report:
                _check_type(tag, variable, where)
                if folded in self._started:
                    with self._report:
                        _start_with(assembly, tag, variable, where)
                assembly.tags[places[folded]] = assembly.signals[folded] = _described(tag, variable)
                bindings[tag.name] = variable.binding(variable.node)
                for position, node in enumerate(variable.elements):
                    bindings[tag.element(position).name] = variable.binding(node)
        if self._added and (diagram := assembly.diagrams.get("")):
            assembly.diagrams[""] = _without_unwired(diagram, self._added)
        namespaces = tuple(sorted((index, uri) for uri, index in self._model.indexes.items() if index))
        free = next(index for index in itertools.count(FIRST_INDEX) if index not in dict(namespaces))
        packed = self._model.nodes.packed()
        return replace(opcua, namespaces=namespaces, project_index=free, bindings=bindings, packed_model=packed)


def _read_files(sources: Sources, settings: ModelSettings, report: Report) -> ModelFiles:
    def name(node: Scalar) -> str:
        return sources.beside(sources.entry, node.text.strip())

    files, hint = (
        ModelFiles(sources, list(map(name, settings.companions)), report),
        "A path starts from this file's folder.",
    )
    for place in settings.companions if sources.reads_disk else ():
        with suppress(OSError, ValueError):
            if sources.path(name(place)).exists():
                continue
        report.add("E106", f"there is no file or folder {sources.path(name(place))}", place, hint)
    for file in settings.files:
        try:
            files.add(name(file))
        except ProjectError:
            raise
        except PlcError as error:
            report.add("E106", str(error), file, hint)
    files.add_companions()
    return files


def _set(settings: Mapping, where: Node, key: str, text: str) -> None:
    at = (where.file, where.line, where.column)
    settings.entries[key] = Scalar(*at, key), Scalar(*at, text)


def _add_input(assembly: Assembly, name: str, datatype: DataType, retain: bool) -> None:
    offset, quality_offset = assembly.allocate(datatype), assembly.reserve(datatype.length)
    calendar = Calendar.DT if datatype.element == DT else None
    assembly.add(Tag(name, datatype, offset, quality_offset, retain, writable=True, calendar=calendar, role=Role.INPUT))


def _check_type(tag: Tag, variable: Variable, where: Scalar | Position) -> None:
    own, wanted = tag.type.element, variable.type.element
    if variable.variant is BuiltIn.DateTime or tag.calendar:
        fits = variable.variant is BuiltIn.DateTime and tag.calendar is not None
    elif variable.variant is BuiltIn.Double:
        fits = own.kind is Kind.TIME or widens(own, LREAL)
    else:
        fits = own.kind is wanted.kind is Kind.STRING or widens(own, wanted)
    is_fixed = variable.elements or any(variable.node.dimensions)
    counts = (tag.type.count, variable.type.count)
    if not fits or (counts[0] != counts[1] and (is_fixed or None in counts)):
        message = f"'{tag.name}' is {tag.type}, and its node '{variable.node.name}' holds {variable.variant.name}"
        message += f"[{variable.type.count}]" if variable.type.count else ""
        raise Mistake(codes.WRONG_TYPE, message, where, f"Give the tag the type {variable.type}.")


def _start_with(assembly: Assembly, tag: Tag, variable: Variable, where: Scalar | Position) -> None:
    """A tag that is narrower than its node, or has limits, keeps its own first value if the model's does not fit."""
    values, own = variable.value if variable.type.count else [variable.value], tag.type.element
    try:
        if own != variable.type.element:
            values = [from_public(to_public(each, variable.type.element), own) for each in values]
        if outside := [each for each in values[: tag.type.length] if not tag.allows(each)]:
            raise BadValue(f"{format_value(outside[0], own)} is outside 'min' and 'max'")
    except BadValue as error:
        if any(node.value is not None for node in (variable.node, *variable.elements)):
            message = f"'{tag.name}' cannot start with the value of its node '{variable.node.name}': {error}"
            hint = "Let the tag hold that value, or give it a 'default'."
            raise Mistake(codes.UNFIT_VALUE, message, where, hint) from None
        return
    data = b"".join(map(own.pack, values[: tag.type.length]))
    assembly.memory[tag.offset : tag.offset + len(data)] = data
    if any(each != own.zero for each in values[tag.type.length :]):
        message = f"'{tag.name}' holds only {tag.type.length} of the {len(values)} values of '{variable.node.name}'"
        raise Mistake(codes.UNFIT_VALUE, message, where, "Give the tag a larger 'size', or a 'default'.")


def _described(tag: Tag, variable: Variable) -> Tag:
    doc = tag.doc or " ".join(variable.node.description.text.split())
    return replace(tag, doc=doc, unit=tag.unit or variable.unit, labels=tag.labels or variable.labels)


def _without_unwired(diagram: Diagram, names: set[str]) -> Diagram:
    """A model may have thousands of variables, of which the logic uses a few."""
    wired = {wire.source[0] for wire in diagram.wires}
    boxes = diagram.boxes
    kept = [at for at, box in enumerate(boxes) if at in wired or box.name.casefold() not in names]
    moved = {old: new for new, old in enumerate(kept)}
    wires = (
        replace(wire, source=(moved[wire.source[0]], wire.source[1]), target=(moved[wire.target[0]], wire.target[1]))
        for wire in diagram.wires
    )
    return replace(diagram, boxes=tuple(boxes[at] for at in kept), wires=tuple(wires))
