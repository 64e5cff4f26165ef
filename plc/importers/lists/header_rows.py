"""Finds the sheets that hold a list, and the rows of headings in them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import field, replace
from itertools import islice

from plc.importers.lists import words
from plc.importers.lists.address_cells import read_address
from plc.importers.lists.columns import Column, ColumnChooser
from plc.importers.lists.findings import Findings, Place, flag, shown
from plc.importers.lists.headings import Role, count_headings, roles_of
from plc.importers.lists.options import Options, same
from plc.importers.lists.sheets import MAX_COLUMNS, Sheet
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass

_MOST_HEADERS = 200
_MOST_ROWS_SEARCHED = 1000  # for headings, among those that hold no number


@dataclass
class Header:
    rows: list[int]  # none, if the flags name the columns by letter
    columns: list[Column]
    body: list[int] = field(default_factory=list)


def with_unreadable_addresses(sheet: Sheet, options: Options) -> Options:
    """Takes a column for the addresses by its heading alone, so that the message can name a row."""
    headings = (cell for cells in islice(sheet.rows.values(), 100) if _is_header(cells, options) for cell in cells)
    heading = next((each for each in headings if roles_of(each) == {Role.ADDRESS: 0}), None)
    return replace(options, columns={Role.ADDRESS: heading, **options.columns}) if heading else options


def chosen_sheets(sheets: Sequence[Sheet], options: Options, findings: Findings) -> list[tuple[Sheet, list[Header]]]:
    names = [same(sheet.name) for sheet in sheets]
    wanted = [same(name) for name in options.sheets if same(name) in names or same(name) != "all"]
    if unknown := [name for name in wanted if name not in names]:
        known = f"its sheets are {', '.join(shown(sheet.name) for sheet in sheets)}" if any(names) else "it is text"
        raise PlcError(f"{findings.file} has no sheet {shown(unknown[0])}; {known}")
    offered = [sheet for sheet in sheets if (same(sheet.name) in wanted if wanted else not sheet.is_hidden)]
    found = [(sheet, find_headers(sheet, options, findings.file)) for sheet in offered]
    lists = [(sheet, headers) for sheet, headers in found if headers]
    if not lists or (wanted and len(lists) < len(found)):
        raise _no_list(findings.file, [sheet for sheet, headers in found if not headers])
    if len(lists) > 1 and not options.sheets and not all(words.table_in_title(sheet.name) for sheet, _ in lists):
        choices = ", ".join(flag("sheet", sheet.name) for sheet, _ in lists)
        raise PlcError(f"{findings.file} has a list on several sheets. Give --sheet all, or one or more of {choices}.")
    if others := [shown(each.name) for each in sheets if each.rows and not any(each is read for read, _ in lists)]:
        findings.remarks.append(f"Sheets that were not read: {', '.join(others)}.")
    return lists


def _no_list(file: str, sheets: Sequence[Sheet]) -> PlcError:
    rows = [(sheet, number, cells) for sheet in sheets for number, cells in list(sheet.rows.items())[:100]]
    if not rows:
        return PlcError(f"{file} is empty")
    if count_headings(rows[-1][2]) > 1 and len(rows) < 100:
        return PlcError(f"{file} has no rows under its headings")
    sheet, number, cells = max(rows, key=lambda row: (count_headings(row[2]), min(3, sum(map(bool, row[2])))))
    listed = ", ".join(f"{Column(at, '').letter} {shown(cell)}" for at, cell in enumerate(cells[:12]) if cell)
    return PlcError(
        f"{file} has no headings that are known, with addresses under them. In {Place(number, sheet.name)}, the "
        f"cells are {listed}. Name the columns by heading or by letter, as in --column address=A --column name=B."
    )


def find_headers(sheet: Sheet, options: Options, file: str) -> list[Header]:
    """A sheet may hold several tables, one under the other, each with its own headings."""
    numbers = list(sheet.rows)
    if options.header is None:
        wordy = (at for at, number in enumerate(numbers) if not _has_number(sheet.rows[number]))
        starts = [at for at in islice(wordy, _MOST_ROWS_SEARCHED) if _is_header(sheet.rows[numbers[at]], options)]
    else:
        starts = [numbers.index(options.header)] if options.header in numbers else []
    if len({tuple(sheet.rows[numbers[at]]) for at in starts}) > _MOST_HEADERS:
        raise PlcError(
            f"{file} is over the limit of {_MOST_HEADERS} different rows of headings. Name one with --header."
        )
    headers: list[Header] = []
    for at, end in zip(starts, [*starts[1:], len(numbers)], strict=False):
        cells, taken = sheet.rows[numbers[at]], 1
        if headers and numbers[at] in headers[-1].rows:
            headers[-1].body += numbers[at + 1 : end]
            continue
        if at + 1 < len(numbers) and (joined := _joined(cells, sheet.rows[numbers[at + 1]])):
            cells, taken = joined, 2
        header = Header(numbers[at : at + taken], _columns(cells), numbers[at + taken : end])
        if headers and header.columns == headers[-1].columns:  # as at the top of each printed page
            headers[-1].rows += header.rows
            headers[-1].body += header.body
        elif taken == 2 or column_chooser(sheet, header, options).has_addresses():
            headers.append(header)
        elif headers:
            headers[-1].body += numbers[at:end]
    if not headers and options.header is None:
        headers = [Header([], _columns([]), numbers)]
    return [header for header in headers if header.body and column_chooser(sheet, header, options).has_addresses()]


def _columns(headings: Sequence[str]) -> list[Column]:
    return [Column(at, "".join(headings[at : at + 1])) for at in range(MAX_COLUMNS)]


def column_chooser(sheet: Sheet, header: Header, options: Options) -> ColumnChooser:
    return ColumnChooser(header.columns, [sheet.rows[number] for number in header.body], options)


def _has_number(cells: Sequence[str]) -> bool:
    return any(cell[:1].isdigit() and read_address(cell) for cell in cells)


def _is_header(cells: Sequence[str], options: Options) -> bool:
    named = {same(name) for name in options.columns.values() if len(name) > 2}
    known = [cell for cell in cells if cell and (roles_of(cell) or same(cell) in named)]
    has_address = Role.ADDRESS in options.columns or any(Role.ADDRESS in roles_of(cell) for cell in known)
    is_named = any(same(cell) in named for cell in known)
    return has_address and (is_named or (len(set(known)) > 1 and 4 * len(known) >= sum(map(bool, cells))))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """Headings on two rows, as where `Dec` and `Hex` stand under `Address`, and `Min` and `Max` under `Range`."""
    news = [cell for column in _columns(upper) if (cell := column.of(lower)) and cell != column.heading]
    if len(news) < 2 or count_headings(news) < len(news) or any(re.search("[0-9]", cell) for cell in news):
        return None
    headings, above = [], ""
    for column in _columns(upper):
        above, below = column.heading or above, column.of(lower)
        if not below or below == column.heading:
            headings.append(column.heading)
        else:
            headings.append(f"{above} {below}" if roles_of(f"{above} {below}") else below)
    return headings
