"""Turns many rows of a change log into the lines that `CsvTrace` would write for them one by one."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from plc.backend.llvm.number_cells import Cells, Form, NumberLines
from plc.core.change_log import ChangeLog
from plc.core.recording.trace import cell_text
from plc.model.datatypes import REAL, ULINT, DataType, Kind
from plc.model.program import Header, Signal

_FORMS = {
    Kind.BOOL: Form.BOOL,
    Kind.UNSIGNED: Form.UNSIGNED,
    Kind.BITS: Form.UNSIGNED,
    Kind.SIGNED: Form.SIGNED,
    Kind.TIME: Form.TIME,
}
_CELLS_BEFORE_COMPILING = 2000  # Python writes so many in the time that the native code may take to compile
_REMEMBERED_VALUES = 4  # of each column, since most keep their value while another changes


def _form(datatype: DataType) -> Form:
    if datatype.is_date:
        return Form.OTHER
    return Form.REAL if datatype.element == REAL else _FORMS.get(datatype.kind, Form.OTHER)


def _quoted_cell(datatype: DataType, data: bytes) -> str:
    text = cell_text(datatype, datatype.unpack(data))
    if datatype.kind is not Kind.STRING:
        return text
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(["", text])
    return line.getvalue()[1:-1]


class CsvLines:
    """The signals are those of the log's spans."""

    def __init__(self, log: ChangeLog, signals: Sequence[Signal]) -> None:
        self._row_size, self._cells_written = log.row_size, 0
        self._table: list[Cells] = []
        self._texts: list[Callable[[bytes], str]] = []  # for each entry of the table
        columns = [
            (Header.SCAN, ULINT),
            *zip(map(log.position, log.spans), (each.type for each in signals), strict=True),
        ]
        for count, (position, datatype) in enumerate(columns, 1):
            # An array of strings is quoted as a whole.
            part, length = (datatype, 1) if datatype.kind is Kind.STRING else (datatype.element, datatype.length)
            ending = ord("\n" if count == len(columns) else ",")
            self._table.append(Cells(position, length, part.size, _form(part), ending))
            self._texts.append(lru_cache(_REMEMBERED_VALUES * length)(partial(_quoted_cell, part)))
        self._numbers = NumberLines(self._table, log.row_size)

    def text(self, rows: bytes) -> str:
        self._cells_written += len(rows) // self._row_size * self._numbers.cells
        if self._cells_written <= _CELLS_BEFORE_COMPILING or not rows:
            return "".join(self._line(rows, start) for start in range(0, len(rows), self._row_size))
        text, gaps = self._numbers.text(rows)
        table, texts = self._table, self._texts
        others = tuple([texts[entry](rows[at : at + table[entry].width]) for at, entry in gaps])
        return text % others if others else text

    def _line(self, rows: bytes, start: int) -> str:
        pieces = []
        for (position, length, width, _, ending), text in zip(self._table, self._texts, strict=True):
            places = range(start + position, start + position + length * width, width)
            pieces += [" ".join([text(rows[at : at + width]) for at in places]), chr(ending)]
        return "".join(pieces)
