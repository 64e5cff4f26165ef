"""Reads the sheets of an xlsx workbook."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from plc.importers.lists.sheets import (
    MAX_CELL,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Lost,
    Number,
    Sheet,
    Uncalculated,
    too_many_rows,
)
from plc.model.diagnostics import PlcError

_LAST_ROW = 1_048_576
_MOST_PARTS = 2000
_MOST_MERGED_CELLS = MAX_ROWS * MAX_COLUMNS


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    try:
        _check_size(data, file)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            with closing(book):
                sheets: list[Sheet] = []
                for each in book.worksheets:
                    rows = _rows(each, file, room=MAX_ROWS - sum(len(sheet.rows) for sheet in sheets))
                    merged = _add_what_openpyxl_leaves_out(each, rows, file)
                    sheets.append(Sheet(each.title, rows, is_hidden=each.sheet_state != "visible", merged=merged))
                return sheets
    except PlcError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise PlcError(f"cannot read {file} as an xlsx workbook ({error}). Save it again as xlsx or CSV.") from None


def _check_size(data: bytes, file: str) -> None:
    """zipfile unpacks no more of a part than the size that it declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            limits = f"{MAX_UNPACKED_BYTES // 10**6} MB and {_MOST_PARTS:,} parts"
            raise PlcError(f"{file} unpacks to more than the limit of {limits}. Save the sheet that you need as CSV.")
        sheets = (archive.read(part) for part in parts if "worksheets/" in part.filename)
        if sum(b"</v>" in row for xml in sheets for row in xml.split(b"</row>")) > MAX_ROWS:  # long before a parser
            raise too_many_rows(file)


def _rows(sheet: Any, file: str, room: int) -> dict[int, list[str]]:
    sheet.reset_dimensions()  # many programs write a wrong size
    rows: dict[int, list[str]] = {}
    empty = None
    for number, cells in enumerate(sheet.iter_rows(max_row=_LAST_ROW, max_col=MAX_COLUMNS), 1):
        if cells is empty:  # openpyxl fills a gap with one row, again and again
            continue
        texts = {at: text for at, cell in enumerate(cells) if cell.value is not None and (text := _text(cell))}
        if not texts:
            empty = cells
        elif len(rows) == room:
            raise too_many_rows(file)
        else:
            rows[number] = [texts.get(at, "") for at in range(max(texts) + 1)]
    return rows


def _text(cell: Any) -> str:
    value, style = cell.value, cell.number_format or ""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Lost(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)[:MAX_CELL].strip()
    number = Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}")  # 0.1 * 3 is shown as 0.3
    if style.endswith("%") and not style.endswith(r"\%"):
        return Number(f"{(number * 100).normalize():f}%")
    if "E+" in style:  # it may have been typed as a hexadecimal address, such as 1E02
        return Number(f"{number.normalize():E}")
    if re.fullmatch("0{2,6}", style) and number == int(number):  # as for the coil 00001
        return Number(f"{int(number):0{len(style)}}")
    text = Number(f"{number:f}" if abs(number.adjusted()) < 30 else f"{number:E}")
    if zeros := re.search(r"[0#]\.(0+)", style):  # as for the bit 40010.10
        text.decimals = len(zeros[1])
    return text


def _add_what_openpyxl_leaves_out(sheet: Any, rows: dict[int, list[str]], file: str) -> frozenset[tuple[int, int]]:
    """Merged cells, and formulas with no result. openpyxl shows those only in a mode whose memory has no limit."""
    spent, merged = 0, set()
    for element in _elements(sheet):
        if element.tag.endswith("}c") and element.find("{*}f") is not None and element.get("r"):
            if not element.findtext("{*}v") and element.get("t") != "str":
                row, column = coordinate_to_tuple(element.get("r"))
                _put(rows.get(row, []), column, Uncalculated(f"={element.findtext('{*}f')}"))
        elif element.tag.endswith("}mergeCell"):
            corners = element.get("ref").split(":")
            (top, column), (bottom, _) = coordinate_to_tuple(corners[0]), coordinate_to_tuple(corners[-1])
            cells = rows.get(top, [])
            below = range(top + 1, min(bottom, top + MAX_ROWS) + 1) if column <= len(cells) else range(0)
            if (spent := spent + len(below)) > _MOST_MERGED_CELLS:
                raise PlcError(f"{file} is over the limit of {_MOST_MERGED_CELLS:,} merged cells")
            for row in filter(rows.__contains__, below):  # a cell that spans rows speaks for each of them
                _put(rows[row], column, cells[column - 1])
                merged.add((row, column - 1))
    return frozenset(merged)


def _elements(sheet: Any) -> Iterator[Any]:
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            yield element
            if element.tag.endswith("}row"):
                element.clear()


def _put(cells: list[str], column: int, text: str) -> None:
    if column <= MAX_COLUMNS:
        cells += [""] * (column - len(cells))
        cells[column - 1] = text
