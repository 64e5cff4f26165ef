"""Checks a project: each macro once for each set of parameters, and nothing is expanded."""

from __future__ import annotations

from collections.abc import Mapping

from plc.frontend.yaml import fields
from plc.frontend.yaml.alarm_wires import check_alarms
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro
from plc.frontend.yaml.constants import bind
from plc.frontend.yaml.following import check_following
from plc.frontend.yaml.hints import likeliest, suggest
from plc.frontend.yaml.inference import Inference
from plc.frontend.yaml.misspelt_wires import MisspeltWires
from plc.frontend.yaml.model import BlockSpec, Connection, MacroSpec, Parameters, ProjectSpec
from plc.frontend.yaml.nodes import Entry, Node, Scalar
from plc.frontend.yaml.nodes import Mapping as Settings
from plc.frontend.yaml.pins import spell_out_pins
from plc.frontend.yaml.reader import BLOCK_KEYS, read_connection
from plc.frontend.yaml.tags import TAG_KEYS
from plc.frontend.yaml.wires import Wiring
from plc.library.blocks import BlockType, Port, block_names, find_block, find_function
from plc.library.blocks.api import unconnected
from plc.library.dialects import Dialect
from plc.model.datatypes import DataType, Kind, Value, string
from plc.model.program.origins import Origins
from plc.model.report import Mistake, Report, Skip

MAX_BLOCKS = 200_000
MAX_CONNECTIONS = 2_000_000
MAX_MACRO_DEPTH = 64
MAX_MACRO_VARIANTS = 2000
_VARIANTS_AFTER_AN_ERROR = 20  # more would only find the same mistakes again
PIN_KEYS = ("type", "length", "size", "default", "doc")
INPUT_KEYS = ("type", "length", "size", "default", "retain", "simulate", "follow", *TAG_KEYS)
RESULT_KEYS = ("from", "type", "length", "size", "doc")
OUTPUT_KEYS = ("from", "type", "length", "size", "default", "retain", "safe", *TAG_KEYS)
COMMAND_KEYS = ("select", "modbus", "coils", "doc", "folder")


class Checker:
    def __init__(
        self,
        project: ProjectSpec,
        parameters: Parameters,
        inserts: Mapping[str, BlockType | None],
        dialect: Dialect,
        report: Report,
        device_signals: Mapping[str, str],
    ) -> None:
        self.project, self.parameters, self.inserts, self.report = project, parameters, inserts, report
        self._dialect, self._device_signals = dialect, device_signals
        self.variants: dict[object, CheckedMacro] = {}
        self.origins = Origins()
        self._open: list[MacroSpec] = []
        self._used: dict[str, int] = {}
        self._is_too_deep = False
        self._rechecked = 0  # blocks in the macros' second and later variants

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
            chain = [other.key.text for other in self._open]
            loop = " → ".join([*chain[chain.index(name) :], name])
            raise Mistake("E309", f"the macro '{name}' contains itself: {loop}", where, "Use 'each' to repeat.")
        for key, (written, _) in given.items():
            if key not in spec.parameters:
                hint = suggest(key, spec.parameters, "Its parameters")
                hint = "It is a pin: write it beside 'type'." if key in spec.inputs else hint
                raise Mistake("E307", f"{name} has no parameter '{written.text}'", written, hint)
        for key, (label, declaration) in spec.parameters.items():
            if key not in given and not fields.expanded(declaration, "type").get("default"):
                hint = f"Add 'with: {{{label.text}: …}}'."
                raise Mistake("E308", f"{name} needs the parameter '{label.text}'", where, hint)
        own = bind(spec, given, visible, self.parameters, self.report)
        if None in own.values():
            raise Skip
        identity = (name, repr([constant and constant.value for constant in own.values()]))
        if identity not in self.variants:
            if len(self._open) > MAX_MACRO_DEPTH:
                raise self._too_deep(where)
            if len(self.variants) > len(self.project.macros) + MAX_MACRO_VARIANTS:
                message = f"over the limit of {MAX_MACRO_VARIANTS:,} sets of macro parameters"
                raise Mistake("E105", message, where, "Pass what varies as an input.")
            number = self._used[name.casefold()] = self._used.get(name.casefold(), 0) + 1
            if self.report.errors and number > _VARIANTS_AFTER_AN_ERROR:
                raise Skip
            self._rechecked += len(spec.blocks) if number > 1 else 0
            if self._rechecked > MAX_BLOCKS:
                raise _too_large(f"{MAX_BLOCKS:,} blocks", where)
            key = name if number == 1 else f"{name}#{number}"
            self.variants[identity] = self._check(CheckedMacro(spec, key, self.parameters | own))
        return self.variants[identity]

    def _check(self, macro: CheckedMacro) -> CheckedMacro:
        if len(macro.spec.blocks) > MAX_BLOCKS:
            raise _too_large(f"{MAX_BLOCKS:,} blocks", macro.spec.key)
        self._open.append(macro.spec)
        wiring = Wiring(macro, self.project.top.inputs if macro.key else (), self._device_signals)
        self._check_names(macro.spec)
        self._declare_inputs(macro, wiring)
        inference = self._inference(wiring)
        for name, spec in macro.spec.blocks.items():
            wiring.failed.add(name)
            with self.report:
                if spec is not None:
                    self._admit(name, spec, inference)
        inference.settle_all()
        macro.blocks = {name: macro.blocks[name] for name in macro.spec.blocks if name in macro.blocks}
        for name, spec in macro.spec.blocks.items():
            if name in macro.blocks:
                self.connect(name, macro.blocks[name], inference.connections[name], wiring)
                with self.report:
                    self._add_size(macro, macro.blocks[name])
            elif spec is not None:
                wiring.report_unknown_names(spec, name, self.report)
        check_alarms(wiring, self.report)
        check_following(macro, wiring, self.report)
        self.declare_outputs(macro, wiring)
        MisspeltWires(inference, self.report).warn()
        self._open.pop()
        return macro

    def _inference(self, wiring: Wiring) -> Inference:
        return Inference(wiring, self.report)

    def _admit(self, name: str, spec: BlockSpec, inference: Inference) -> None:
        self._find_type(name, spec, inference)
        if spec.is_whole:
            inference.wiring.failed.remove(name)

    def _check_names(self, spec: MacroSpec) -> None:
        """An output may have the name of a block or a parameter. All other names differ."""
        sources = [key for key, _ in (*spec.commands.values(), *spec.inputs.values())]
        parameters = [key for key, _ in spec.parameters.values()]
        blocks = [block.key for block in spec.blocks.values() if block]
        for keys in ([*parameters, *sources, *blocks], [*sources, *(key for key, _ in spec.outputs.values())]):
            seen: dict[str, Scalar] = {}
            for key in keys:
                if (first := seen.setdefault(key.text.casefold(), key)) is not key:
                    self.report.add(
                        "E207", f"the name '{key.text}' is taken", key, f"It is also on line {first.line}. Rename one."
                    )

    def _declare_inputs(self, macro: CheckedMacro, wiring: Wiring) -> None:
        for name, (key, settings) in macro.spec.inputs.items():
            with self.report:
                fields.check_keys(settings, PIN_KEYS if macro.key else INPUT_KEYS, self.report)
                if macro.key and name in BLOCK_KEYS:
                    raise Mistake("E204", f"'{key.text}' is reserved on a block", key, "Choose another name.")
                datatype = fields.read_type(settings, macro.parameters)
                macro.inputs.append(Port(key.text, datatype, self._default(macro, settings, datatype)))
                wiring.inputs[name] = datatype
        for name, (_, settings) in macro.spec.commands.items():
            with self.report:
                fields.check_keys(settings, COMMAND_KEYS, self.report)
                macro.commands[name] = fields.read_names(settings.need("select", "[start, stop]"))
        wiring.failed |= {*macro.spec.inputs, *macro.spec.commands} - {*wiring.inputs, *macro.commands}

    def _find_type(self, name: str, spec: BlockSpec, inference: Inference) -> None:
        written = spec.type.text.strip()
        callee = self.project.macros.get(written.casefold())
        block = self.inserts.get(written.upper()) or find_block(written, self._dialect)
        if callee and not (block and callee is inference.macro.spec):
            self.origins.note("block", written, is_own=True)
            inference.callees[name] = self._variant(callee, spec.options, inference.macro.parameters, spec.type)
            inference.connections[name] = spec.pins
        elif written.upper() in self.inserts and not self.inserts[written.upper()]:
            raise Skip  # its own errors have been reported
        elif block:
            self.origins.note("block", written, is_own=not block.is_built_in)
            inference.wiring.library[name] = block
            inference.connections[name] = spell_out_pins(spec, block, inference.macro, self.report)
        elif not self.project.is_whole:
            raise Skip
        elif find_function(written.upper()):
            hint = "Call it in a function of an included Structured Text file, which is then a block type."
            raise Mistake("E306", f"{written} is a function of Structured Text, and no block", spec.type, hint)
        else:
            names = [*(macro.key.text for macro in self.project.macros.values()), *self.inserts, *block_names()]
            hint = likeliest(written, names) or "Use a library block, or a macro that is defined or included."
            raise Mistake("E306", f"unknown block type '{written}'", spec.type, hint)

    def connect(self, name: str, block: CheckedBlock, connections: dict[str, Connection], wiring: Wiring) -> None:
        ports = {port.name.casefold(): port for port in block.kind.inputs}
        for key, connection in connections.items():
            with self.report:
                if key in ports:
                    block.feeds[ports[key].name] = wiring.feed(connection, ports[key], name, block.count)
                elif isinstance(block.kind, CheckedMacro) and key not in block.kind.spec.inputs:
                    hint = suggest(key, ports, "Its inputs")
                    if key in block.kind.spec.parameters:
                        hint = f"It is a parameter: write 'with: {{{key}: …}}'."
                    raise Mistake("E307", f"{block.type_name} has no pin '{connection.key.text}'", connection.key, hint)
        if isinstance(block.kind, CheckedMacro) and connections.keys() <= ports.keys():
            missing = [port.name for key, port in ports.items() if key not in connections and port.initial is None]
            if missing:
                error = unconnected(block.type_name, missing)
                self.report.add("E308", str(error), block.spec.type, error.suggestion)

    def _add_size(self, macro: CheckedMacro, block: CheckedBlock) -> None:
        """A limit is reported where it is first passed, and not again in each macro around that."""
        inner, copies = block.kind if isinstance(block.kind, CheckedMacro) else None, block.count or 1
        blocks = max(inner.size, 1) if inner else 1
        wires = sum(1 if feed.spread else len(feed.sources) for feed in block.feeds.values())
        if inner:
            wires += (
                1 + inner.connections + len(inner.inputs) + sum(len(feed.sources) for feed in inner.results.values())
            )
        else:
            wires += len(block.kind.outputs)
        was_within = all(
            each.size <= MAX_BLOCKS and each.connections <= MAX_CONNECTIONS for each in (macro, inner) if each
        )
        macro.size += blocks * copies
        macro.connections += wires * copies
        if was_within and macro.size > MAX_BLOCKS:
            raise _too_large(f"{MAX_BLOCKS:,} blocks", block.spec.key)
        if was_within and macro.connections > MAX_CONNECTIONS:
            raise _too_large(f"{MAX_CONNECTIONS:,} connections", block.spec.key)
        macro.depth = max(macro.depth, inner.depth + 1 if inner else 0)
        if inner and inner.depth == MAX_MACRO_DEPTH:
            raise self._too_deep(block.spec.type)

    def _too_deep(self, where: Node) -> Skip:
        """Told once, however far past the limit the nesting goes."""
        was_told, self._is_too_deep = self._is_too_deep, True
        message = f"macros are nested deeper than the limit of {MAX_MACRO_DEPTH}"
        return Skip() if was_told else Mistake("E105", message, where, "Flatten some.")

    def declare_outputs(self, macro: CheckedMacro, wiring: Wiring) -> None:
        for key, settings in macro.spec.outputs.values():
            with self.report:
                fields.check_keys(settings, RESULT_KEYS if macro.key else OUTPUT_KEYS, self.report)
                connection = read_connection(key, settings.need("from", "motor.q1"))
                datatype, size = wiring.natural_type(connection), settings.get("size")
                count = fields.read_number(size, 1, fields.MAX_ARRAY, macro.parameters) if size else datatype.count
                element = _output_element(settings, connection, datatype.element, wiring)
                datatype = element.array(count) if count else element
                macro.results[key.text] = wiring.feed(connection, Port(key.text, datatype), None)
                macro.outputs.append(Port(key.text, datatype, self._default(macro, settings, datatype)))

    def _default(self, macro: CheckedMacro, settings: Settings, datatype: DataType) -> Value:
        node = settings.get("default")
        if node is None:
            return None
        self.report.count_values(fields.weight(datatype), node)
        return fields.read_value(node, datatype, macro.parameters)


def _output_element(settings: Settings, connection: Connection, wired: DataType, wiring: Wiring) -> DataType:
    """A STRING that names no length has that of its wire. A text needs `type: STRING`, or it may be a misspelt wire."""
    is_text, length = wired.kind is Kind.STRING, settings.get("length")
    if not settings.get("type"):
        for term in connection.terms:
            wiring.refuse_loose_text(term, None)
        return string(fields.read_length(settings, wired, wiring.macro.parameters)) if length else wired
    if is_text and not length and settings.text("type").upper() == "STRING":
        return wired
    return fields.read_element_type(settings, wiring.macro.parameters)


def _too_large(limit: str, where: Node) -> Mistake:
    return Mistake("E105", f"the program expands to more than the limit of {limit}", where, "Repeat less, or split it.")
