"""The tag list, with both ways of writing a Modbus address."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

from plc.model.diagnostics import printable
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, Encoding, Interface, OpcUaSettings, Selector, Table, Tag
from plc.model.program.members import SystemInterface
from plc.model.program.modbus import REFERENCE_TABLES
from plc.model.values import format_value, spreadsheet_text, to_public

_REFERENCE_DIGITS = {table: digit for digit, table in REFERENCE_TABLES.items()}


@dataclass
class Entry:
    name: str
    type: str
    access: str  # read, write (a value that also reads back) or command
    table: str | None = None
    address: int | None = None  # from 0, as on the wire
    reference: str | None = None  # from 1, after the table's digit
    count: int | None = None  # of registers or bits
    node_id: str | None = None
    unit: str = ""
    min: float | str | None = None
    max: float | str | None = None
    doc: str = ""
    # The rest is empty unless the tag's `modbus` says it.
    bit: int | None = None  # of the register, from the least significant
    wire_type: str | None = None
    scale: float | None = None
    offset: float | None = None
    order: str | None = None
    read_only: bool | None = None  # to Modbus clients

    def at(self, address: Address | None, count: int = 1) -> Entry:
        if address:
            self.table, self.address, self.count, self.bit = address.table.value, address.start, count, address.bit
            self.reference = f"{_REFERENCE_DIGITS[address.table]}{address.start + 1:04}"
            self.reference += "" if address.bit is None else f".{address.bit}"
        return self

    def encoded(self, encoding: Encoding | None) -> Entry:
        if encoding:
            self.wire_type, self.order, self.read_only = str(encoding.type), encoding.letters, encoding.read_only
            self.scale, self.offset = encoding.scale, encoding.offset
        return self

    @property
    def span(self) -> str:
        """Such as `holding 2-3` or `holding 16.3`."""
        if self.address is None or not self.count:
            return ""
        first = Address(Table(self.table), self.address, self.bit)
        return str(first) + ("-" + str(first.plus(self.count - 1)).split()[1] if self.count > 1 else "")


def entries(interface: Interface) -> list[Entry]:
    commands = (entry for selector in interface.selectors for entry in _command_entries(selector, interface.opcua))
    return [*commands, *(entry for tag in interface.tags for entry in _tag_entries(tag, interface.opcua))]


def _command_entries(selector: Selector, opcua: OpcUaSettings) -> Iterator[Entry]:
    numbers = ", ".join(f"{number} {output}" for number, output in enumerate(selector.outputs, 1))
    doc = f"{selector.doc}: {numbers}" if selector.doc else numbers
    entry = Entry(selector.name, "UINT", "command", node_id=opcua.node_id(selector.name), doc=doc)
    entry.min, entry.max = 0, len(selector.outputs)
    yield entry.at(None if selector.register is None else Address(Table.HOLDING, selector.register))
    for position, output in enumerate(selector.outputs):
        name = f"{selector.name}.{output}"
        coil = None if selector.coils is None else Address(Table.COIL, selector.coils + position)
        yield Entry(name, "BOOL", "command", node_id=opcua.node_id(name)).at(coil)


def _tag_entries(tag: Tag, opcua: OpcUaSettings) -> Iterator[Entry]:
    low, high = (
        (format_value if tag.type.is_date else to_public)(end, tag.type.element)
        if end is not None and math.isfinite(end)
        else None
        for end in (tag.minimum, tag.maximum)
    )
    labels = ", ".join(f"{number} {label}" for number, label in tag.labels)
    doc, access = ": ".join(filter(None, (tag.doc, labels))), "write" if tag.takes_writes() else "read"
    if (binding := opcua.binding(tag.name)) and not (binding.is_writable or tag.modbus):
        access = "read"
    entry = Entry(tag.name, str(tag.type), access, node_id=opcua.node_id(tag.name), unit=tag.unit, min=low, max=high)
    entry.doc, entry.type = doc, entry.type.replace(tag.type.name, tag.type.public_name)
    if tag.calendar and opcua.is_date(tag):
        entry.type = entry.type.replace("TIME", tag.calendar.value)
    yield entry.at(tag.modbus, tag.element_registers * tag.type.length).encoded(tag.encoding)
    if tag.status:
        kind, meaning = ("BOOL", "1 good") if tag.status.is_one_bit else ("UINT", "0 good, 1 uncertain, 2 bad")
        yield Entry(f"{tag.name}$status", kind, "read", doc=f"The quality of {tag.name}: {meaning}").at(tag.status)


def _records(interface: Interface) -> list[dict[str, Any]]:
    """In a system, each also has the unit of its member."""
    records = [asdict(entry) for entry in entries(interface)]
    if isinstance(interface, SystemInterface):
        return [record | {"modbus_unit": interface.owner(record["name"]).unit} for record in records]
    return records


def as_json(interface: Interface) -> str:
    return json.dumps(_records(interface), indent=2, ensure_ascii=False) + "\n"


def as_csv(interface: Interface) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    records = _records(interface)
    writer.writerow(records[0] if records else (field.name for field in fields(Entry)))
    for record in records:
        # A lone carriage return is not quoted, and would start a new row.
        cells = (cell.replace("\r", " ") if isinstance(cell, str) else cell for cell in record.values())
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()


def as_table(interface: Interface) -> str:
    rows = [("Tag", "Type", "Access", "Modbus, from 0", "From 1", "OPC UA", "Unit", "On the wire", "Description")]
    encodings = {tag.name: tag.encoding.words for tag in interface.tags if tag.encoding}
    for entry in entries(interface):
        reference, node_id, doc = entry.reference or "", entry.node_id or "", " ".join(entry.doc.split())
        encoding = encodings.get(entry.name, "")
        span = entry.span
        if span and isinstance(interface, SystemInterface):
            span = f"unit {unit}, {span}" if (unit := interface.owner(entry.name).unit) else f"no unit, {span}"
        rows.append((entry.name, entry.type, entry.access, span, reference, node_id, entry.unit, encoding, doc))
    cells = [list(map(printable, row if encodings else (*row[:-2], row[-1]))) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)
