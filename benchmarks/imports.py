"""`plc import` and the first start of what it wrote: register lists and NodeSets, at a usual size and ten times that.

The cache holds none of these programs. A client then reads the last value of the file from the running device.
"""

from __future__ import annotations

import csv
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import openpyxl
from asyncua.sync import Client
from pymodbus.client import ModbusTcpClient

from benchmarks.caches import folder_with_own_cache
from benchmarks.rows import Options, Row, growth
from plc.testing.process import ServingProcess
from tests.workloads.crowd import cpu_seconds, proportional_megabytes

_USUAL = 1000  # rows, or variables
_LAST_VALUE = 4711
_HEADINGS = ("Name", "Address", "Type", "Scale", "Unit", "Access", "Value", "Description")
# A type, its registers, a scale, a unit, an access and a value.
_ROW_KINDS = (
    ("float32", 2, "", "kW", "R", 12.5),
    ("int16", 1, 0.1, "°C", "R", -3.5),
    ("uint32", 2, 0.01, "kWh", "R", 1234.56),
    ("string[8]", 4, "", "", "R", "EM-1"),
    ("uint16", 1, "", "s", "RW", _LAST_VALUE),
)
_VARIABLE_KINDS = (("Double", "1.5"), ("Boolean", "true"), ("String", "idle"), ("Float", "2.5"), ("Int32", _LAST_VALUE))
_VARIABLES_AN_OBJECT = 10


def _list_rows(count: int) -> Iterator[tuple[object, ...]]:
    yield _HEADINGS
    address = 400_001
    for number in range(count):
        kind, registers, *cells = _ROW_KINDS[number % len(_ROW_KINDS)]
        yield f"Feeder {number // 20} value {number % 20}", address, kind, *cells, f"Measured value number {number}"
        address += registers


def _write_csv(path: Path, count: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(_list_rows(count))


def _write_workbook(path: Path, count: int) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in _list_rows(count):
        sheet.append(row)
    workbook.save(path)


def _last_register(run: ServingProcess, count: int) -> object:
    address = count // len(_ROW_KINDS) * sum(kind[1] for kind in _ROW_KINDS) - 1
    with ModbusTcpClient(run.modbus[0], port=run.modbus[1]) as client:
        return client.read_holding_registers(address).registers[0]


def _node(kind: str, name: str, parent: str, reference: str, definition: int, more: str = "", value: str = "") -> str:
    return (
        f'<{kind} NodeId="ns=1;s={name}" BrowseName="1:{name.rpartition(".")[2]}" {more}>'
        f"<DisplayName>{name}</DisplayName><References>"
        f'<Reference ReferenceType="{reference}" IsForward="false">{parent}</Reference>'
        f'<Reference ReferenceType="HasTypeDefinition">i={definition}</Reference></References>{value}</{kind}>'
    )


def _write_nodeset(path: Path, count: int) -> None:
    nodes = [_node("UAObject", "Line", "i=85", "Organizes", 61)]
    for number in range(count):
        cell, place = f"Cell{number // _VARIABLES_AN_OBJECT}", number % _VARIABLES_AN_OBJECT
        if not place:
            nodes.append(_node("UAObject", cell, "ns=1;s=Line", "Organizes", 58))
        kind, value = _VARIABLE_KINDS[number % len(_VARIABLE_KINDS)]
        more, given = f'DataType="{kind}" AccessLevel="3"', f"<Value><{kind}>{value}</{kind}></Value>"
        nodes.append(_node("UAVariable", f"{cell}.Value{place}", f"ns=1;s={cell}", "HasComponent", 63, more, given))
    head = "<UANodeSet><NamespaceUris><Uri>urn:example:line</Uri></NamespaceUris>"
    path.write_text("\n".join([head, *nodes, "</UANodeSet>"]))


def _last_variable(run: ServingProcess, count: int) -> object:
    cell, place = divmod(count - 1, _VARIABLES_AN_OBJECT)
    with Client(run.opcua, timeout=60) as client:
        return client.get_node(f"ns=2;s=Cell{cell}.Value{place}").read_value()


class _Kind(NamedTuple):
    name: str
    items: str
    file: str
    write: Callable[[Path, int], None]
    read_last: Callable[[ServingProcess, int], object]


_KINDS = (
    _Kind("CSV list", "rows", "device.csv", _write_csv, _last_register),
    _Kind("Workbook", "rows", "device.xlsx", _write_workbook, _last_register),
    _Kind("NodeSet", "variables", "device.xml", _write_nodeset, _last_variable),
)


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _import_and_start(kind: _Kind, count: int) -> tuple[float, float, float]:
    """The CPU seconds of each, and the megabytes of the running device."""
    with folder_with_own_cache() as folder:
        file, project = folder / kind.file, folder / "device"
        kind.write(file, count)
        before = _cpu_of_children()
        subprocess.run([sys.executable, "-m", "plc", "import", file, "-o", project], check=True, capture_output=True)
        imported = _cpu_of_children() - before
        with ServingProcess.run(project) as run:
            started = cpu_seconds(run)
            if (value := kind.read_last(run, count)) != _LAST_VALUE:
                raise RuntimeError(f"the device from {kind.file} gives {value}, and not {_LAST_VALUE}")
            return imported, started, proportional_megabytes(run)


def measure(options: Options) -> Iterator[Row]:
    count = _USUAL // 10 if options.quick else _USUAL
    for kind in _KINDS:
        usual, large = (_import_and_start(kind, size) for size in (count, 10 * count))
        whats = (("CPU for the import", "s"), ("CPU for the first start", "s"), ("memory, all processes (PSS)", "MB"))
        for (what, unit), small, big in zip(whats, usual, large, strict=True):
            yield growth(f"{kind.name} of {10 * count:,} {kind.items}: {what}", unit, big, small)
