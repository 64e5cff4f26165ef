"""Checks the alarms of one macro, once its blocks have their types."""

from __future__ import annotations

from plc.frontend.yaml import fields
from plc.frontend.yaml.alarm_settings import (
    ALARM_KEYS,
    MACRO_ALARM_KEYS,
    WireTypes,
    read_alarm,
    read_cause,
    too_many_alarms,
)
from plc.frontend.yaml.checked import CheckedAlarm, CheckedMacro, Feed, Source
from plc.frontend.yaml.model import Connection, Term
from plc.frontend.yaml.nodes import Scalar
from plc.frontend.yaml.reader import read_term
from plc.frontend.yaml.wires import Wiring
from plc.library.blocks import Port
from plc.model.datatypes import DataType
from plc.model.program.alarms import MAX_ALARMS
from plc.model.report import Report


def check_alarms(wiring: Wiring, report: Report, only: str | None = None) -> None:
    macro, wires = wiring.macro, _Wires(wiring)
    inner = [(block.kind, block.count or 1) for block in macro.blocks.values() if isinstance(block.kind, CheckedMacro)]
    macro.alarm_count = len(macro.spec.alarms) + sum(kind.alarm_count * copies for kind, copies in inner)
    if macro.alarm_count > MAX_ALARMS:
        if all(kind.alarm_count <= MAX_ALARMS for kind, _ in inner):
            report.record(too_many_alarms(macro.spec.key).problem)
        return
    keys: tuple[str, ...] = ALARM_KEYS
    advice = ""
    if macro.key:
        keys, advice = MACRO_ALARM_KEYS, "The project gives it addresses, as in 'pump1.failed: {modbus: discrete 0}'."
    for key, settings in [macro.spec.alarms[only]] if only else macro.spec.alarms.values():
        with report:
            fields.check_keys(settings, keys, report, advice)
            cause = read_cause(settings, WireTypes(wires.is_constant, wires.type_of), macro.parameters, report)
            read_alarm(key.text, cause, settings, macro.parameters)
            feeds = {pin: wires.feed(term) for pin, term in cause.wires.items()}
            macro.alarms.append(CheckedAlarm(key, settings, cause, feeds))


class _Wires:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def _connection(self, term: Term) -> Connection:
        """An alarm may name an output, and then reads the wire that feeds it."""
        outputs = self._wiring.macro.spec.outputs
        if term.path and term.path[0] in outputs and self._wiring.is_literal(term, None):
            feeding = outputs[term.path[0]][1].get("from")
            if isinstance(feeding, Scalar) and (inner := read_term(feeding)).path:
                taken = inner.taken if term.taken == "now" else term.taken
                term = Term(term.node, inner.text, inner.path + term.path[1:], inner.inverted != term.inverted, taken)
        return Connection(term.node, [term])

    def is_constant(self, term: Term) -> bool:
        if not term.path:
            return True
        source = self._wiring.resolve(self._connection(term).terms[0], None)
        return not isinstance(source, Source) or (source.kind == "constant" and len(term.path) == 1)

    def type_of(self, term: Term) -> DataType:
        connection = self._connection(term)
        self._wiring.refuse_loose_text(connection.terms[0], None)
        return self._wiring.natural_type(connection)

    def feed(self, term: Term) -> Feed:
        connection = self._connection(term)
        return self._wiring.feed(connection, Port(term.text, self._wiring.natural_type(connection)), None)
