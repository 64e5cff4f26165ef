"""Finds the list in a file's sheets, and tells the rows of registers from titles, headings and notes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from plc.importers.lists import words
from plc.importers.lists.address_cells import looks_hexadecimal, read_address
from plc.importers.lists.columns import Column, ColumnChooser, Columns, named_column
from plc.importers.lists.findings import Findings, Place, flag, shown
from plc.importers.lists.headings import Role, count_headings, folded, roles_of
from plc.importers.lists.numbers import is_blank, is_dash
from plc.importers.lists.options import Options, same
from plc.importers.lists.sheets import MAX_COLUMNS, Lost, Sheet
from plc.model.diagnostics import PlcError
from plc.model.program import Table

_NUMBERS = (Role.SCALE, Role.OFFSET, Role.MIN, Role.MAX, Role.VALUE)
_RESERVED = re.compile(
    r"(reserved?|reserviert|gereserveerd|spare|unused|notused|pad|padding|rsvd?|(за)?резерв(ировано?)?|保留|预留)"
    r"(registers?|forfutur.*|bits?)?[0-9]*"
)
_BIT_NAME = re.compile(r"bit ?([0-9]{1,2}(?: ?[-~–] ?[0-9]{1,2})?)\b[ :=–-]*(.*)", re.IGNORECASE | re.DOTALL)
_BIT_TYPE = re.compile(r"bit[ _]?(0?[0-9]|1[0-5])", re.IGNORECASE)
_STARTS_AS_A_SCALE = re.compile(r"0,0*[1-9]")
_MOST_HEADERS = 200
_MOST_ROWS_SEARCHED = 1000  # for headings, among those that hold no number
_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u202f\u3000"), " ") | dict.fromkeys(map(ord, "\u200b\ufeff"), "")
_WIDE = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}


@dataclass
class Row:
    place: Place
    columns: Columns
    cells: dict[Role, str]  # no cell is there that is empty, or only a dash
    text: str  # all of it, for the list of what was left out
    titles: list[str] = field(default_factory=list)  # the headings just above it
    titled_table: Table | None = None  # the table that its sheet or section is named for

    def __getitem__(self, role: Role) -> str:
        return self.cells.get(role, "")

    def column(self, role: Role) -> Column:
        return self.columns.get(role, [Column(0, "")])[0]


@dataclass
class _Header:
    rows: list[int]  # none, if the flags name the columns by letter
    columns: list[Column]
    body: list[int] = field(default_factory=list)


def read_rows(sheets: Sequence[Sheet], options: Options, findings: Findings) -> list[Row]:
    if len(sheets) == 1 and not _headers(sheets[0], options, findings.file):
        options = _with_unreadable_addresses(sheets[0], options)
    chosen = _chosen_sheets(sheets, options, findings)
    rows: list[Row] = []
    for sheet, headers in chosen:
        rows += _SheetReader(sheet, sheet.name * (len(chosen) > 1), options, findings).rows(headers)
    findings.stop_for_questions()
    places = [row.place for row in rows] + [each.place for each in findings.left_out]
    for where, role, _ in options.cells:
        if not any(map(where.holds, places)):
            raise PlcError(f"--cell names the {role} in row {where.first}, but {findings.file} has no such row")
    return rows


def _with_unreadable_addresses(sheet: Sheet, options: Options) -> Options:
    """Takes a column for the addresses by its heading alone, so that the message can name a row."""
    headings = (cell for cells in islice(sheet.rows.values(), 100) if _is_header(cells, options) for cell in cells)
    heading = next((each for each in headings if roles_of(each) == {Role.ADDRESS: 0}), None)
    return replace(options, columns={Role.ADDRESS: heading, **options.columns}) if heading else options


def _chosen_sheets(sheets: Sequence[Sheet], options: Options, findings: Findings) -> list[tuple[Sheet, list[_Header]]]:
    names = [same(sheet.name) for sheet in sheets]
    wanted = [same(name) for name in options.sheets if same(name) in names or same(name) != "all"]
    if unknown := [name for name in wanted if name not in names]:
        known = f"its sheets are {', '.join(shown(sheet.name) for sheet in sheets)}" if any(names) else "it is text"
        raise PlcError(f"{findings.file} has no sheet {shown(unknown[0])}; {known}")
    offered = [sheet for sheet in sheets if (same(sheet.name) in wanted if wanted else not sheet.is_hidden)]
    found = [(sheet, _headers(sheet, options, findings.file)) for sheet in offered]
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


def _headers(sheet: Sheet, options: Options, file: str) -> list[_Header]:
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
    headers: list[_Header] = []
    for at, end in zip(starts, [*starts[1:], len(numbers)], strict=False):
        cells, taken = sheet.rows[numbers[at]], 1
        if headers and numbers[at] in headers[-1].rows:
            headers[-1].body += numbers[at + 1 : end]
            continue
        if at + 1 < len(numbers) and (joined := _joined(cells, sheet.rows[numbers[at + 1]])):
            cells, taken = joined, 2
        header = _Header(numbers[at : at + taken], _columns(cells), numbers[at + taken : end])
        if headers and header.columns == headers[-1].columns:  # as at the top of each printed page
            headers[-1].rows += header.rows
            headers[-1].body += header.body
        elif taken == 2 or _chooser(sheet, header, options).has_addresses():
            headers.append(header)
        elif headers:
            headers[-1].body += numbers[at:end]
    if not headers and options.header is None:
        headers = [_Header([], _columns([]), numbers)]
    return [header for header in headers if header.body and _chooser(sheet, header, options).has_addresses()]


def _columns(headings: Sequence[str]) -> list[Column]:
    return [Column(at, "".join(headings[at : at + 1])) for at in range(MAX_COLUMNS)]


def _chooser(sheet: Sheet, header: _Header, options: Options) -> ColumnChooser:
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


class _SheetReader:
    def __init__(self, sheet: Sheet, name: str, options: Options, findings: Findings) -> None:
        self._sheet, self._name, self._options, self._findings = sheet, name, options, findings
        self._titles: list[str] = []
        self._table = words.table_in_title(sheet.name)

    def rows(self, headers: Sequence[_Header]) -> Iterator[Row]:
        owners = {number: header for header in headers for number in header.body}
        heading_rows = {number for header in headers for number in header.rows}
        chosen = {id(header): self._choose(header) for header in headers}
        before: Row | None = None
        for number, cells in self._sheet.rows.items():
            place = Place(number, self._name)
            if number in owners:
                row = self._row(place, cells, chosen[id(owners[number])], before)
                if before and self._continues(row):
                    before.cells[Role.DESCRIPTION] = f"{before[Role.DESCRIPTION]}\n{row[Role.DESCRIPTION]}".strip()
                    self._findings.leave_out(place, "continues the row above", row.text)
                    continue
                if reason := self._reason_to_leave_out(row, cells, owners[number]):
                    self._leave_out(place, cells, reason)
                else:
                    yield replace(row, titles=self._titles, titled_table=self._table)
                    self._titles = []
                before = row if row[Role.ADDRESS] else before
            elif number not in heading_rows:
                self._leave_out(place, cells, "above the headings")
                self._titles = self._titles[-1:]

    def _continues(self, row: Row) -> bool:
        """Whether it shares a merged address with the row above, and adds nothing but description."""
        own = {role for role in row.cells if (row.place.row, row.column(role).position) not in self._sheet.merged}
        return Role.ADDRESS in row.cells.keys() - own and not own & {Role.NAME, Role.TYPE, Role.BIT, Role.TABLE}

    def _choose(self, header: _Header) -> Columns:
        place = Place((header.rows or header.body)[0], self._name)
        chooser = _chooser(self._sheet, header, self._options)
        chosen = chooser.choose(place, self._findings)
        for name, _ in self._options.only:
            if not named_column(name, header.columns):
                self._findings.ask(name, place, f"--only names {shown(name)}, but there is no such column.")
        used = ", ".join(f"{role} {' and '.join(map(str, columns))}" for role, columns in chosen.items())
        taken = {column for columns in chosen.values() for column in columns}
        others = [each for each in header.columns if each.heading and each not in taken and chooser.has_cells(each)]
        remark = f"Columns: {used}." + f" Not used: {', '.join(map(str, others))}." * bool(others)
        if remark not in self._findings.remarks:
            self._findings.remarks.append(remark)
        return chosen

    def _row(self, place: Place, cells: list[str], columns: Columns, before: Row | None) -> Row:
        found = {}
        for role, own in columns.items():
            is_empty = is_dash if role in (Role.NAME, Role.DESCRIPTION) else is_blank
            if texts := [_tidy(text, role) for column in own if not is_empty(text := column.of(cells))]:
                found[role] = "\n".join(dict.fromkeys(texts)) if role is Role.DESCRIPTION else texts[0]
        found |= {role: text for where, role, text in self._options.cells if where.holds(place)}
        row = Row(place, columns, found, _text(cells))
        if not row[Role.BIT] and (named := _BIT_NAME.fullmatch(row[Role.NAME])):
            found[Role.BIT], found[Role.NAME] = named[1], named[2] or row[Role.DESCRIPTION]
        typed = _BIT_TYPE.fullmatch(row[Role.TYPE])
        if typed and not row[Role.BIT] and (typed[1] != "1" or (before and before[Role.BIT])):  # `bit1` may be a width
            found[Role.BIT], found[Role.TYPE] = typed[1], "bit"
        if before and row[Role.BIT] and not row[Role.ADDRESS]:  # a bit, under the row of its register
            row.cells = {role: before[role] for role in (Role.TABLE, Role.ACCESS)} | found
            row.cells[Role.ADDRESS] = before[Role.ADDRESS]
        return row

    def _reason_to_leave_out(self, row: Row, cells: list[str], header: _Header) -> str | None:
        if any(rows.holds(row.place) for rows in self._options.skip):
            return "skipped by --skip"
        if self._sheet.separator and not any(rows.holds(row.place) for rows, _, _ in self._options.cells):
            self._check_separators(row, cells, header)
        address, is_alone = row[Role.ADDRESS], len(set(filter(None, cells))) == 1
        is_readable = read_address(address, row.column(Role.ADDRESS).is_hex) or looks_hexadecimal(address)
        if not is_readable and (is_alone or (cells[0].startswith(("#", "//")) and cells[0] != "#REF!")):
            return "a heading or a note"
        is_damaged = isinstance(address, Lost) or re.search("[0-9#]", address) or words.read_type(row[Role.TYPE])
        if not address or not (is_readable or is_damaged):
            return "no address"
        for name in {name for name, _ in self._options.only}:
            column = named_column(name, header.columns)
            if column and same(column.of(cells)) not in {same(text) for at, text in self._options.only if at == name}:
                return "not chosen by --only"
        if _RESERVED.fullmatch(folded(row[Role.NAME] or row[Role.DESCRIPTION])) or folded(row[Role.TYPE]) == "pad":
            return "reserved"
        return None if row[Role.NAME] or row[Role.DESCRIPTION] or row[Role.TYPE] else "no name or type"

    def _leave_out(self, place: Place, cells: list[str], reason: str) -> None:
        self._findings.leave_out(place, reason, _text(cells))
        if len(set(filter(None, cells))) == 1 and not read_address(title := _text(cells)):
            self._titles.append(title)
            self._table = words.table_in_title(title) or self._table

    def _check_separators(self, row: Row, cells: list[str], header: _Header) -> None:
        """An open quote swallows rows, and a decimal comma without quotes pushes cells to the right."""
        separator, width = self._sheet.separator, len(self._sheet.rows[header.rows[0]] if header.rows else cells)
        lines = (line.split(separator) for cell in cells for line in cell.split("\n")[1:])
        if any(len(line) >= width and read_address(row.column(Role.ADDRESS).of(line)) for line in lines):
            self._findings.ask("quote", row.place, "a quote that is never closed swallows the rows below. Close it.")
        if len(cells) <= width:
            return
        starts = [row.column(role).position for role in _NUMBERS if role in row.columns and separator == ","]
        pairs = (",".join(cells[at : at + 2]) for at in starts)
        is_padded = all(len(self._sheet.rows[each]) > width for each in header.body[:20])
        split = next((pair for pair in pairs if re.fullmatch(r"-?[0-9]+,[0-9]+", pair)), None)
        is_split = split and (not is_padded or _STARTS_AS_A_SCALE.match(",".join(cells[starts[0] :])))
        ends_in_text = any(column.position == width - 1 for column in row.columns.get(Role.DESCRIPTION, ()))
        cause = f"the row has more cells than the headings, so a '{separator}' in one of them may lack its quotes"
        if is_split or (any(cells[width:]) and not ends_in_text and not is_padded):
            advice = f"Put that cell in quotes, or leave the row out with {flag('skip', row.place.reference)}."
            self._findings.ask("cells", row.place, f"{cause}{f', perhaps in {split}' if split else ''}. {advice}")
        elif any(cells[width:]):
            row.cells[Role.DESCRIPTION] = ", ".join(filter(None, (row[Role.DESCRIPTION], *cells[width:])))
        elif not is_padded:
            self._findings.warn("cells", row.place, f"{cause}.")


def _text(cells: Sequence[str]) -> str:
    return " | ".join(dict.fromkeys(filter(None, cells)))


def _tidy(cell: str, role: Role) -> str:
    """Word processors put in odd spaces, and East Asian keyboards wide digits."""
    if cell.isascii():
        return cell
    return type(cell)(cell.translate(_SPACES if role in (Role.NAME, Role.DESCRIPTION) else _SPACES | _WIDE))
