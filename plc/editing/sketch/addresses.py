"""Proposes Modbus addresses for a new tag."""

from __future__ import annotations

from contextlib import suppress

from plc.editing.sketch.checking import CheckedDraft
from plc.frontend.yaml.addresses import read_address
from plc.frontend.yaml.nodes import Mapping, Scalar, nodes_in
from plc.model.program import Table
from plc.model.report import Skip

_WIDEST = 4  # registers of one number


def free_addresses(draft: CheckedDraft) -> dict[Table, int]:
    """The first of each table past all that are in use."""
    free = {table: draft.book.first_past_all(table) for table in Table}
    top = draft.project.top
    typed = {port.name.casefold() for port in (*draft.top.inputs, *draft.top.outputs)}
    untyped = [(each, _WIDEST) for name, (_, each) in (*top.inputs.items(), *top.outputs.items()) if name not in typed]
    alarms = [(each, 1) for _, each in (*top.alarms.values(), *top.alarm_overrides.values())]
    for settings, registers in (*untyped, *alarms):  # which have claimed nothing yet
        for node in filter(None, map(settings.get, ("modbus", "status", "ack"))):
            written = node.get("at") or node if isinstance(node, Mapping) else node
            for each in nodes_in(written):
                with suppress(Skip):
                    if isinstance(each, Scalar):
                        address = read_address(each)
                        past = address.start + (1 if address.is_one_bit else registers)
                        free[address.table] = max(free[address.table], past)
    return free
