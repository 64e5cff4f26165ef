"""Reads the inputs of `plc sim` from a CSV file, as a spreadsheet in any locale saves it."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path

from plc.core.admission import check_request
from plc.core.names import request_for
from plc.core.requests import Request
from plc.model.datatypes import Kind
from plc.model.diagnostics import PlcError, printable
from plc.model.program import Interface
from plc.model.sources import decode, read_bytes

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 100
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_WHOLE_WITH_POINT = re.compile(r"[01][.,]0+")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_DIGIT_SPACE = re.compile(r"(?<=[0-9])[ \xa0\u202f](?=[0-9]{3}(?![0-9]))")
_TRUTHS = {"истина": "1", "ложь": "0", "wahr": "1", "falsch": "0"}


def read_inputs(path: Path, interface: Interface) -> list[tuple[int, Request]]:
    """Each row's scan and what it writes, in order. An empty cell writes nothing."""
    lines = io.StringIO(decode(read_bytes(path), str(path))).readlines()
    skipped, delimiter = _find_header(lines, path)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[int, Request]] = []
    try:
        names = [name.strip() for name in next(reader)]
        _check_names(names, interface)
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(_row(names, [cell.strip() for cell in cells], delimiter, interface))
                if len(rows) > 1 and rows[-1][0] < rows[-2][0]:
                    raise PlcError(f"scan {rows[-1][0]} comes after scan {rows[-2][0]}; sort the rows")
    except (PlcError, csv.Error) as error:
        raise PlcError(printable(f"{path}:{skipped + reader.line_num}: {error}")) from None
    return rows


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """Its line, from 0, and its separator. A title may be the word alone, so a line with more columns wins."""
    found = []
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for separator in _SEPARATORS:
            names = [name for cell in line.split(separator) if (name := cell.strip().strip('"').strip().casefold())]
            if "scan" in names:
                found.append((len(names) == 1, number, separator))
    if not found:
        raise PlcError(f"{path} has no header: one column must be called 'scan'")
    return min(found, key=lambda each: each[:2])[1:]


def _is_command(name: str, interface: Interface) -> bool:
    folded = name.casefold()
    return folded in interface.commands or any(each.name.casefold() == folded for each in interface.selectors)


def _check_names(names: list[str], interface: Interface) -> None:
    folded = [name.casefold() for name in names if name]
    if "scan" not in folded:
        raise PlcError("the header's quotes do not match")
    if len(set(folded)) < len(folded):
        twice = next(name for name in folded if folded.count(name) > 1)
        raise PlcError(f"the column '{twice}' is there twice")
    for name in folded:
        if name != "scan" and not _is_command(name, interface) and not interface.tag(name).writable:
            raise PlcError(f"'{name}' is an output, and cannot be written")


def _row(names: list[str], cells: list[str], delimiter: str, interface: Interface) -> tuple[int, Request]:
    values = {}
    for position, cell in enumerate(cells):
        if cell and (position >= len(names) or not names[position]):
            hint = "; a decimal comma needs quotes, or semicolons between columns" if delimiter == "," else ""
            raise PlcError(f"'{cell}' is in a column with no name{hint}")
        if cell:
            values[names[position]] = cell
    scan = _DIGIT_SPACE.sub("", values.pop(next(name for name in names if name.casefold() == "scan"), ""))
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}([.,]0{1,2})?", scan):
        raise PlcError(f"'{scan}' is not a scan number; scans count from 1")
    plain = {name: _plain(name, cell, delimiter, interface) for name, cell in values.items()}
    request = request_for(interface, plain, "inputs")
    check_request(interface, request)
    return int(re.split("[.,]", scan)[0]), request


def _plain(name: str, cell: str, delimiter: str, interface: Interface) -> str:
    """A number with a decimal point, however the spreadsheet wrote it."""
    datatype = None if _is_command(name, interface) else interface.tag(name).type
    if datatype and datatype.kind is Kind.STRING:
        return cell
    if not (datatype and datatype.count):
        cell = _DIGIT_SPACE.sub("", cell)
    elif delimiter == ",":
        return cell
    is_whole = datatype is None or datatype.is_integer
    if _GROUPED.fullmatch(cell) and ((delimiter == "," and "," in cell) or is_whole):
        raise PlcError(f"'{cell}' is ambiguous: its separator may mark thousands or decimals")
    if (datatype is None or datatype.kind is Kind.BOOL) and _WHOLE_WITH_POINT.fullmatch(cell):
        return cell[0]
    return _TRUTHS.get(cell.casefold()) or _DECIMAL_COMMA.sub(".", cell).replace("\u2212", "-")
