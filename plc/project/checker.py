"""Checks a project: each macro once for each set of parameters, and nothing is expanded."""

from __future__ import annotations

from collections.abc import Mapping

from plc.blocks import BlockType, Port, block_names, find_block
from plc.diagnostics import PlcError, did_you_mean
from plc.project import fields
from plc.project.checked import CheckedBlock, CheckedMacro
from plc.project.inference import MAX_BLOCKS, Inference, read_names, spell_out_pins
from plc.project.model import BlockSpec, Connection, MacroSpec, Parameters, ProjectSpec
from plc.project.nodes import Entry, Node, Scalar
from plc.project.reader import BLOCK_KEYS, read_connection
from plc.project.report import Mistake, Report, Skip
from plc.project.tags import TAG_KEYS
from plc.project.wiring import Wiring

MAX_MACRO_DEPTH = 64
MAX_MACRO_VARIANTS = 2000
PARAMETER_KEYS = ("type", "default", "min", "max", "doc")
PIN_KEYS = ("type", "size", "default", "doc")
INPUT_KEYS = ("type", "size", "default", "retain", *TAG_KEYS)
RESULT_KEYS = ("from", "type", "size", "doc")
OUTPUT_KEYS = ("from", "type", "size", "default", "safe", *TAG_KEYS)
COMMAND_KEYS = ("select", "modbus", "coils", "doc")


def project_parameters(project: ProjectSpec, given: Mapping[str, str], report: Report) -> Parameters:
    declared = project.top.parameters
    overrides: dict[str, Entry] = {}
    for name, text in given.items():
        if name.casefold() not in declared:
            names = [key.text for key, _ in declared.values()]
            hint = did_you_mean(name, names, f"Its parameters are: {', '.join(names) or 'none'}.")
            raise PlcError(f"the project has no parameter '{name}'. {hint}")
        key = declared[name.casefold()][0]
        overrides[name.casefold()] = (key, Scalar(key.file, key.line, key.column, text))
    parameters = _bind(project.top, overrides, {}, report)
    if len(parameters) < len(declared):
        report.raise_errors()
    return parameters


def _bind(spec: MacroSpec, given: Mapping[str, Entry], visible: Parameters, report: Report) -> Parameters:
    """Leaves out a parameter that is wrong."""
    bound: Parameters = {}
    for name, (key, node) in spec.parameters.items():
        with report:
            declaration = fields.expanded(node, "type")
            fields.check_keys(declaration, PARAMETER_KEYS, report)
            value = given[name][1] if name in given else None
            bound[name] = fields.read_parameter(key.text, declaration, value, visible if value else visible | bound)
    return bound


class Checker:
    def __init__(
        self, project: ProjectSpec, parameters: Parameters, inserts: Mapping[str, BlockType], report: Report
    ) -> None:
        self.project, self.parameters, self.inserts, self.report = project, parameters, inserts, report
        self.variants: dict[object, CheckedMacro] = {}
        self._open: list[MacroSpec] = []
        self._used: dict[str, int] = {}

    def check(self) -> CheckedMacro:
        top = self._check(CheckedMacro(self.project.top, "", self.parameters))
        for name, spec in self.project.macros.items():
            declarations = (fields.expanded(node, "type") for _, node in spec.parameters.values())
            if name not in self._used and all(each.get("default") for each in declarations):
                with self.report:
                    self._variant(spec, {}, self.parameters, spec.key)
        return top

    def _variant(self, spec: MacroSpec, given: dict[str, Entry], visible: Parameters, where: Node) -> CheckedMacro:
        name = spec.key.text
        if any(spec is other for other in self._open):
            chain = [other.key.text for other in self._open[1:]]
            loop = " → ".join([*chain[chain.index(name) :], name])
            raise Mistake("E309", f"the macro '{name}' contains itself: {loop}", where, "Use 'each' to repeat.")
        for key, (written, _) in given.items():
            if key not in spec.parameters:
                hint = did_you_mean(
                    key, spec.parameters, f"Its parameters are: {', '.join(spec.parameters) or 'none'}."
                )
                raise Mistake("E307", f"{name} has no parameter '{written.text}'", written, hint)
        own = _bind(spec, given, visible, self.report)
        if len(own) < len(spec.parameters):
            raise Skip
        identity = (name, tuple(own.values()))
        if identity not in self.variants:
            if len(self._open) > MAX_MACRO_DEPTH:
                raise _too_deep(where)
            if len(self.variants) > len(self.project.macros) + MAX_MACRO_VARIANTS:
                message = f"over the limit of {MAX_MACRO_VARIANTS:,} sets of macro parameters"
                raise Mistake("E105", message, where, "Pass what varies as an input.")
            number = self._used[name.casefold()] = self._used.get(name.casefold(), 0) + 1
            key = name if number == 1 else f"{name}#{number}"
            self.variants[identity] = self._check(CheckedMacro(spec, key, self.parameters | own))
        return self.variants[identity]

    def _check(self, macro: CheckedMacro) -> CheckedMacro:
        self._open.append(macro.spec)
        wiring = Wiring(macro)
        self._check_names(macro.spec)
        self._declare_inputs(macro, wiring)
        inference = Inference(wiring, self.report)
        for name, spec in macro.spec.blocks.items():
            wiring.failed.add(name)
            with self.report:
                if spec is not None:
                    self._find_type(name, spec, inference)
                    wiring.failed.remove(name)
        inference.settle_all()
        macro.blocks = {name: macro.blocks[name] for name in macro.spec.blocks if name in macro.blocks}
        for name, spec in macro.spec.blocks.items():
            if name in macro.blocks:
                self._connect(name, macro.blocks[name], inference.connections[name], wiring)
                with self.report:
                    self._add_size(macro, macro.blocks[name])
            elif spec is not None:
                wiring.report_unknown_names(spec, name, self.report)
        self._declare_outputs(macro, wiring)
        self._open.pop()
        return macro

    def _check_names(self, spec: MacroSpec) -> None:
        """A block may share an output's name; nothing else may share one."""
        sources = [key for key, _ in (*spec.commands.values(), *spec.inputs.values())]
        blocks = [block.key for block in spec.blocks.values() if block]
        for keys in ([*sources, *blocks], [*sources, *(key for key, _ in spec.outputs.values())]):
            seen: dict[str, Scalar] = {}
            for key in keys:
                if (first := seen.setdefault(key.text.casefold(), key)) is not key:
                    self.report.add("E207", f"the name '{key.text}' is taken", key, f"See line {first.line}.")

    def _declare_inputs(self, macro: CheckedMacro, wiring: Wiring) -> None:
        for name, (key, settings) in macro.spec.inputs.items():
            with self.report:
                fields.check_keys(settings, PIN_KEYS if macro.key else INPUT_KEYS, self.report)
                if macro.key and name in BLOCK_KEYS:
                    raise Mistake("E204", f"'{key.text}' is reserved on a block", key, "Choose another name.")
                datatype, default = fields.read_type(settings, macro.parameters), settings.get("default")
                initial = default and fields.read_value(default, datatype, macro.parameters)
                macro.inputs.append(Port(key.text, datatype, initial))
                wiring.inputs[name] = datatype
        for name, (_, settings) in macro.spec.commands.items():
            with self.report:
                fields.check_keys(settings, COMMAND_KEYS, self.report)
                macro.commands[name] = read_names(settings.need("select", "[start, stop]"))
        wiring.failed |= {*macro.spec.inputs, *macro.spec.commands} - {*wiring.inputs, *macro.commands}

    def _find_type(self, name: str, spec: BlockSpec, inference: Inference) -> None:
        written = spec.type.text.strip()
        if callee := self.project.macros.get(written.casefold()):
            inference.callees[name] = self._variant(callee, spec.options, inference.macro.parameters, spec.type)
            inference.connections[name] = spec.pins
        elif block := self.inserts.get(written.upper()) or find_block(written):
            inference.wiring.library[name] = block
            inference.connections[name] = spell_out_pins(spec, block)
        else:
            names = [*(macro.key.text for macro in self.project.macros.values()), *self.inserts, *block_names()]
            hint = did_you_mean(written, names, "Use a library block, or a macro that is defined or included.")
            raise Mistake("E306", f"unknown block type '{written}'", spec.type, hint)

    def _connect(self, name: str, block: CheckedBlock, connections: dict[str, Connection], wiring: Wiring) -> None:
        ports = {port.name.casefold(): port for port in block.kind.inputs}
        for key, connection in connections.items():
            with self.report:
                if key in ports:
                    block.feeds[ports[key].name] = wiring.feed(connection, ports[key].type, name, block.count)
                elif not (isinstance(block.kind, CheckedMacro) and key in block.kind.spec.inputs):
                    hint = did_you_mean(key, ports, f"Its inputs are: {', '.join(ports) or 'none'}.")
                    raise Mistake("E307", f"{block.type_name} has no pin '{connection.key.text}'", connection.key, hint)
        if isinstance(block.kind, CheckedMacro) and connections.keys() <= ports.keys():
            if missing := [port.name for key, port in ports.items() if key not in connections and port.initial is None]:
                message = f"the pin '{missing[0]}' of {block.type_name} is not connected"
                self.report.add("E308", message, block.spec.type, f"Add '{missing[0]}: …'.")
            unreadable = block.kind.spec.outputs.keys() - {port.name.casefold() for port in block.kind.outputs}
            wiring.failed |= {name} if unreadable else set()

    def _add_size(self, macro: CheckedMacro, block: CheckedBlock) -> None:
        inner = block.kind if isinstance(block.kind, CheckedMacro) else None
        own = max(inner.size, 1) if inner else 1
        before, macro.size = macro.size, min(macro.size + own * (block.count or 1), MAX_BLOCKS + 1)
        if max(before, own) <= MAX_BLOCKS < macro.size:
            message = f"the program expands to more than the limit of {MAX_BLOCKS:,} blocks"
            raise Mistake("E105", message, block.spec.key, "Repeat less, or split the project.")
        macro.depth = max(macro.depth, inner.depth + 1 if inner else 0)
        if inner and inner.depth == MAX_MACRO_DEPTH:
            raise _too_deep(block.spec.type)

    def _declare_outputs(self, macro: CheckedMacro, wiring: Wiring) -> None:
        for key, settings in macro.spec.outputs.values():
            with self.report:
                fields.check_keys(settings, RESULT_KEYS if macro.key else OUTPUT_KEYS, self.report)
                connection = read_connection(key, settings.need("from", "motor.q1"))
                datatype, declared, size = wiring.natural_type(connection), settings.get("type"), settings.get("size")
                count = fields.read_number(size, 1, fields.MAX_ARRAY, macro.parameters) if size else datatype.count
                element = fields.read_scalar_type(declared) if declared else datatype.element
                datatype, default = element.array(count) if count else element, settings.get("default")
                macro.results[key.text] = wiring.feed(connection, datatype, None)
                initial = default and fields.read_value(default, datatype, macro.parameters)
                macro.outputs.append(Port(key.text, datatype, initial))


def _too_deep(where: Node) -> Mistake:
    return Mistake("E105", f"macros are nested deeper than the limit of {MAX_MACRO_DEPTH}", where, "Flatten some.")
