"""Tells the rows of registers from titles, headings and notes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import field, replace

from plc.importers.lists import words
from plc.importers.lists.address_cells import looks_hexadecimal, read_address
from plc.importers.lists.columns import Column, Columns, named_column
from plc.importers.lists.findings import Findings, Place, flag, shown
from plc.importers.lists.header_rows import (
    Header,
    chosen_sheets,
    column_chooser,
    find_headers,
    with_unreadable_addresses,
)
from plc.importers.lists.headings import Role, folded
from plc.importers.lists.numbers import is_blank, is_dash
from plc.importers.lists.options import Options, same
from plc.importers.lists.sheets import Lost, Sheet
from plc.model.datatypes import Kind
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Table

_NUMBERS = (Role.SCALE, Role.OFFSET, Role.MIN, Role.MAX, Role.VALUE)
_RESERVED = re.compile(
    r"(reserved?|reserviert|gereserveerd|spare|unused|notused|pad|padding|rsvd?|(за)?резерв(ировано?)?|保留|预留)"
    r"(registers?|forfutur.*|bits?)?[0-9]*"
)
_FILLER = re.compile(
    r".*(future|do(not|nt)(use|write|read|access|change)|not(in)?used?|unused|notimplemented|internaluse|alignment).*"
    r"|reserved(for|by).*|(always|reads?|returns?)+(as)?(0|zero)|internal|empty"
)
_BIT_NAME = re.compile(r"bit ?([0-9]{1,2}(?: ?[-~–] ?[0-9]{1,2})?)\b[ :=–-]*(.*)", re.IGNORECASE | re.DOTALL)
_BIT_TYPE = re.compile(r"bit[ _]?(0?[0-9]|1[0-5])", re.IGNORECASE)
_STARTS_AS_A_SCALE = re.compile(r"0,0*[1-9]")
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


def read_rows(sheets: Sequence[Sheet], options: Options, findings: Findings) -> list[Row]:
    if len(sheets) == 1 and not find_headers(sheets[0], options, findings.file):
        options = with_unreadable_addresses(sheets[0], options)
    chosen = chosen_sheets(sheets, options, findings)
    rows: list[Row] = []
    for sheet, headers in chosen:
        rows += _SheetReader(sheet, sheet.name * (len(chosen) > 1), options, findings).rows(headers)
    findings.stop_for_questions()
    places = [row.place for row in rows] + [each.place for each in findings.left_out]
    for where, role, _ in options.cells:
        if not any(map(where.holds, places)):
            raise PlcError(f"--cell names the {role} in row {where.first}, but {findings.file} has no such row")
    return rows


class _SheetReader:
    def __init__(self, sheet: Sheet, name: str, options: Options, findings: Findings) -> None:
        self._sheet, self._name, self._options, self._findings = sheet, name, options, findings
        self._titles: list[str] = []
        self._addresses: Counter[str] = Counter()
        self._table = words.table_in_title(sheet.name)

    def rows(self, headers: Sequence[Header]) -> Iterator[Row]:
        owners = {number: header for header in headers for number in header.body}
        heading_rows = {number for header in headers for number in header.rows}
        chosen = {id(header): self._choose(header) for header in headers}
        for header in headers:
            for column in chosen[id(header)].get(Role.ADDRESS, ()):
                self._addresses.update(column.of(self._sheet.rows[number]) for number in header.body)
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

    def _choose(self, header: Header) -> Columns:
        place = Place((header.rows or header.body)[0], self._name)
        chooser = column_chooser(self._sheet, header, self._options)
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
        if not row[Role.BIT] and (named := _BIT_NAME.fullmatch(row[Role.NAME])) and not self._is_whole(row):
            found[Role.BIT], found[Role.NAME] = named[1], named[2] or row[Role.DESCRIPTION]
        typed = _BIT_TYPE.fullmatch(row[Role.TYPE])
        if typed and not row[Role.BIT] and (typed[1] != "1" or (before and before[Role.BIT])):  # `bit1` may be a width
            found[Role.BIT], found[Role.TYPE] = typed[1], "bit"
        if before and row[Role.BIT] and not row[Role.ADDRESS]:  # a bit, under the row of its register
            row.cells = {role: before[role] for role in (Role.TABLE, Role.ACCESS)} | found
            row.cells[Role.ADDRESS] = before[Role.ADDRESS]
        return row

    def _is_whole(self, row: Row) -> bool:
        """Whether it is a number with an address of its own, though it has a name such as `Bit 3 counter`."""
        listed = words.read_type(row[Role.TYPE])
        is_number = listed is not None and listed.kind not in (Kind.BOOL, Kind.BITS)
        is_alone = bool(row[Role.ADDRESS]) and self._addresses[row[Role.ADDRESS]] == 1
        return is_number and is_alone and bool(re.match(r"(?i)bit ?[0-9]+ +\w", row[Role.NAME]))

    def _reason_to_leave_out(self, row: Row, cells: list[str], header: Header) -> str | None:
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
        if _is_reserved(row):
            return "reserved"
        return None if row[Role.NAME] or row[Role.DESCRIPTION] or row[Role.TYPE] else "no name or type"

    def _leave_out(self, place: Place, cells: list[str], reason: str) -> None:
        self._findings.leave_out(place, reason, _text(cells))
        if len(set(filter(None, cells))) == 1 and not read_address(title := _text(cells)):
            self._titles.append(title)
            self._table = words.table_in_title(title) or self._table

    def _check_separators(self, row: Row, cells: list[str], header: Header) -> None:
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


def _is_reserved(row: Row) -> bool:
    """A row that is called `Reserve` or `Spare` is a real register if it says what it holds."""
    name = folded(row[Role.NAME] or row[Role.DESCRIPTION])
    if folded(row[Role.TYPE]) == "pad":
        return True
    if not _RESERVED.fullmatch(name):
        return False
    notes = [folded(line) for line in row[Role.DESCRIPTION][:200].split("\n") if not is_blank(line)]
    if notes and row[Role.NAME]:
        return any(_RESERVED.fullmatch(each) or _FILLER.fullmatch(each) for each in notes)
    has_scale = same(row[Role.SCALE]) not in ("", "0", "1")
    return not (row[Role.UNIT] or has_scale or (name == "reserve" and row[Role.TYPE]))


def _text(cells: Sequence[str]) -> str:
    return " | ".join(dict.fromkeys(filter(None, cells)))


def _tidy(cell: str, role: Role) -> str:
    """Word processors put in odd spaces, and East Asian keyboards wide digits."""
    if cell.isascii():
        return cell
    return type(cell)(cell.translate(_SPACES if role in (Role.NAME, Role.DESCRIPTION) else _SPACES | _WIDE))
