"""Reads the inputs of `plc sim` from a CSV file, as a spreadsheet in any locale saves it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from plc.core.admission import check_request
from plc.core.names import request_for
from plc.core.recording import remarks
from plc.core.recording.input_columns import columns_of, plain_scans, read_column
from plc.core.recording.input_rows import CLIENT, Column, InputRows
from plc.core.requests import Request
from plc.model.cells import DIGIT_SPACE, MOST_TITLE_LINES, SEPARATORS, plain_cell
from plc.model.diagnostics import PlcError, printable
from plc.model.encodings import decoded
from plc.model.program import Interface, UnknownSignal
from plc.model.sources import read_bytes

if TYPE_CHECKING:
    from _csv import Reader

_ROWS_THAT_TELL = 1000  # whether a column holds remarks
_SCAN = re.compile(r"\+?[0-9]{1,18}(?:[.,]0{1,2})?|(?P<digits>[0-9](?:[.,][0-9]{1,20})?)[eE]\+?[0-9]{1,2}")
_MARK_REMARKS = "(If the column holds remarks, start its name with #.)"


def read_inputs(path: Path, interface: Interface, warn: Callable[[str], None] = lambda text: None) -> InputRows:
    """An empty cell writes nothing."""
    text, doubt = decoded(read_bytes(path), str(path))
    if doubt:
        warn(str(doubt))
    return _Table(text, path, interface, warn).read()


class _Table:
    def __init__(self, text: str, path: Path, interface: Interface, warn: Callable[[str], None]) -> None:
        self._text, self._path, self._interface, self._warn = text, path, interface, warn
        self._skipped, self._delimiter = _find_header(list(islice(self._lines(), MOST_TITLE_LINES)), path)
        self._line = 0
        self._names: list[str] = []
        self._remarks: set[int] = set()  # by position
        self._warned: set[str] = set()

    def read(self) -> InputRows:
        rows: list[tuple[int, Request]] = []
        try:
            records = self._records()
            self._names = next(records)
            self._check_names()
            if plain := self._plain_rows():
                return plain
            for cells in records:
                if values := self._values(cells):
                    rows.append(self._row(values))
                    if len(rows) > 1 and rows[-1][0] < rows[-2][0]:
                        raise PlcError(f"scan {rows[-1][0]} comes after scan {rows[-2][0]}; sort the rows")
        except PlcError as error:
            raise PlcError(printable(f"{self._path}:{self._line}: {error}")) from None
        requests = [request for _, request in rows]
        return InputRows(
            self._interface, [scan for scan, _ in rows], [Column(requests, {each: each for each in requests})]
        )

    def _plain_rows(self) -> InputRows | None:
        """Reads by column, which is many times as quick. It gives up on all that may deserve a word about its line."""
        scans, columns = None, []
        try:
            for position, cells in enumerate(columns_of(islice(self._reader(), 1, None))):
                name = "".join(self._names[position : position + 1])
                if name.casefold() == "scan":
                    scans = plain_scans(cells)
                elif name and position not in self._remarks:
                    datatype = None if _is_command(name, self._interface) else self._interface.tag(name).type
                    columns.append(read_column(cells, datatype, self._delimiter, partial(self._cell_request, name)))
                elif not all(self._is_plain_remark(cell.strip(), name) for cell in set(cells)):
                    return None
        except (PlcError, csv.Error):
            return None
        return InputRows(self._interface, scans, columns) if scans and columns else None

    def _is_plain_remark(self, cell: str, name: str) -> bool:
        if not (cell and name) or "\n" in cell:
            return not cell
        return name.startswith(("#", "//")) or self._delimiter != "," or not remarks.is_value(cell, self._interface)

    def _cell_request(self, name: str, cell: str) -> Request:
        return self._request({name: cell} if cell else {})

    def _lines(self) -> Iterator[str]:
        return io.StringIO(self._text, newline="\n")

    def _reader(self) -> Reader:
        return csv.reader(islice(self._lines(), self._skipped, None), delimiter=self._delimiter, skipinitialspace=True)

    def _records(self) -> Iterator[list[str]]:
        """From the header on."""
        reader = self._reader()
        try:
            for cells in reader:
                self._line = self._skipped + reader.line_num
                yield [cell.strip() for cell in cells]
        except csv.Error as error:
            self._line = self._skipped + reader.line_num
            raise PlcError(str(error)) from None

    def _warn_once(self, topic: str, message: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            self._warn(printable(f"{self._path}:{self._line}: warning: {message}"))

    def _check_names(self) -> None:
        seen: set[str] = set()
        if "scan" not in map(str.casefold, self._names):
            raise PlcError("the header's quotes do not match")
        for position, name in enumerate(self._names):
            if (folded := name.casefold()) in seen:
                raise PlcError(f"the column '{folded}' is there twice")
            try:
                is_read = folded in ("", "scan") or _is_command(name, self._interface)
                if not is_read and not self._interface.tag(name).writable:
                    raise PlcError(f"'{folded}' is an output, and cannot be written")
                seen.update([folded] if name else [])
            except UnknownSignal as unknown:
                self._check_remarks(position, name, unknown)
                self._remarks.add(position)

    def _check_remarks(self, position: int, name: str, unknown: UnknownSignal) -> None:
        """Only a heading that says so is passed over in silence."""
        if name.startswith(("#", "//")):
            return
        interface, header_line = self._interface, self._line
        cells = ["".join(row[position : position + 1]) for row in islice(self._records(), 1, _ROWS_THAT_TELL)]
        self._line = header_line
        has_values, is_similar = remarks.holds_values(cells, interface), remarks.similar_name(name, interface)
        if remarks.is_remarks_heading(name) and not (has_values and is_similar):
            if hint := remarks.similar_name(name, interface, only_texts=True):
                self._warn_once(name, f"the column '{name}' is taken for remarks. {hint}")
        elif has_values or is_similar:
            raise PlcError(f"{unknown} {_MARK_REMARKS}")
        else:
            self._warn_once(name, f"there is no tag '{name}', so its column is left out. {_MARK_REMARKS}")

    def _values(self, cells: list[str]) -> dict[str, str]:
        values = {}
        for position, cell in enumerate(cells):
            name = "".join(self._names[position : position + 1])
            if cell and name and position not in self._remarks:
                values[name] = cell
            elif cell:
                self._pass_over(cell, name, is_row_too_long=any(cells[len(self._names) :]))
        return values

    def _pass_over(self, cell: str, name: str, is_row_too_long: bool) -> None:
        """A decimal comma pushes the cells after it to the right, and an open quote swallows rows."""
        if any(map(self._looks_like_a_row, cell.split("\n")[1:])):
            raise PlcError("a remark runs on over other rows; close its quote")
        hint = "; a decimal comma needs quotes, or semicolons between columns" if self._delimiter == "," else ""
        is_value = remarks.is_value(cell, self._interface)
        if not name and is_value:
            raise PlcError(f"'{cell}' is in a column with no name{hint}")
        if not name:
            self._warn_once("", f"'{cell}' is in a column with no name, and is taken for a remark")
        elif hint and is_value and is_row_too_long:
            raise PlcError(f"the row has more cells than the header{hint}")
        elif hint and is_value and not name.startswith(("#", "//")):
            self._warn_once(name, f"'{cell}' is taken for a remark{hint}")

    def _looks_like_a_row(self, line: str) -> bool:
        cells = dict(zip(map(str.casefold, self._names), line.split(self._delimiter), strict=False))
        return len(cells) > 1 and bool(_SCAN.fullmatch(cells.get("scan", "").strip()))

    def _row(self, values: dict[str, str]) -> tuple[int, Request]:
        scan = self._scan(values.pop(next(name for name in self._names if name.casefold() == "scan"), ""))
        return scan, self._request(values)

    def _request(self, values: dict[str, str]) -> Request:
        plain = {name: _plain(name, cell, self._delimiter, self._interface) for name, cell in values.items()}
        request = request_for(self._interface, plain, CLIENT)
        check_request(self._interface, request)
        return request

    def _scan(self, cell: str) -> int:
        found = _SCAN.fullmatch(DIGIT_SPACE.sub("", cell).lstrip("0"))
        number = Decimal(found[0].replace(",", ".")) if found else Decimal()
        if not found or not 1 <= number < 10**18 or number != int(number):
            raise PlcError(f"'{cell}' is not a scan number; scans count from 1")
        if found["digits"] and len(re.sub(r"\D", "", found["digits"])) < len(str(int(number))):
            self._warn_once("scan", f"'{cell}' is read as scan {int(number)}, but a spreadsheet may have rounded it")
        return int(number)


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """Its line, from 0, and its separator. A title may be the word alone, so a line with more columns wins."""
    found = []
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            names = [name for cell in line.split(separator) if (name := cell.strip().strip('"').strip().casefold())]
            if "scan" in names:
                found.append((len(names) == 1, number, separator))
    if not found:
        raise PlcError(f"{path} has no header: one column must be called 'scan'")
    return min(found, key=lambda each: each[:2])[1:]


def _is_command(name: str, interface: Interface) -> bool:
    folded = name.casefold()
    return folded in interface.commands or any(each.name.casefold() == folded for each in interface.selectors)


def _plain(name: str, cell: str, delimiter: str, interface: Interface) -> str:
    return plain_cell(cell, None if _is_command(name, interface) else interface.tag(name).type, delimiter)
