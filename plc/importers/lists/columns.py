"""Decides which column holds what, from the headings and the cells under them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice, pairwise

from plc.importers.lists import words
from plc.importers.lists.address_cells import ListedAddress, looks_hexadecimal, read_address
from plc.importers.lists.findings import Findings, Place, flag, shown
from plc.importers.lists.headings import Role, roles_of
from plc.importers.lists.numbers import is_blank, whole_number
from plc.importers.lists.options import Options, same
from plc.importers.lists.sheets import Lost
from plc.model.lazy_dataclasses import dataclass

_CELLS_THAT_TELL = 300
_STEPS_OF_NO_CHANCE = 4  # so many rows do not climb with their addresses by chance
_TEXTS = (Role.NAME, Role.DESCRIPTION)  # these may have several columns
_TELLING_CELLS: dict[Role, Callable[[str], bool]] = {
    Role.TABLE: lambda cell: bool(re.search("(?i)reg|coil|hold|discrete", cell) and words.read_table(cell)),
    Role.TYPE: lambda cell: words.read_type(cell) is not None,
    Role.ACCESS: lambda cell: "r" in cell.casefold() and words.read_access(cell) is not None,
}


@dataclass(frozen=True)
class Column:
    position: int
    heading: str

    @property
    def letter(self) -> str:
        high, low = divmod(self.position, 26)
        return chr(64 + high) * bool(high) + chr(65 + low)

    def __str__(self) -> str:
        return shown(self.heading) if self.heading else self.letter

    def of(self, cells: Sequence[str]) -> str:
        return cells[self.position] if self.position < len(cells) else ""

    @property
    def is_hex(self) -> bool:
        heading = self.heading.casefold()
        return "hex" in heading and not re.search("de[cz](?<!hexadec)(?<!hexadez)", heading)

    @property
    def base(self) -> int | None:
        """Where the heading says that its addresses start."""
        found = re.search(
            r"(0|1|zero|one)[- _]?(?:based|indexed)|(?:base|origin|from)[- _]?([01])\b", same(self.heading)
        )
        return int((found[1] or found[2]) in ("1", "one")) if found else None


Columns = dict[Role, list[Column]]


def named_column(name: str, columns: Sequence[Column]) -> Column | None:
    """By its heading, or else by its letter."""
    by_heading = (column for column in columns if same(column.heading) == same(name))
    return next(by_heading, None) or next((column for column in columns if column.letter == name.upper()), None)


class ColumnChooser:
    def __init__(self, columns: Sequence[Column], rows: Sequence[list[str]], options: Options) -> None:
        self._all, self._options = columns, options
        self._rows = [row for row in rows if sum(map(bool, row)) > 1]  # the others are headings
        self._samples: dict[Column, list[str]] = {}
        self._headed = [column for column in columns if column.heading]

    def has_addresses(self) -> bool:
        if name := self._options.columns.get(Role.ADDRESS):
            return named_column(name, self._all) is not None
        return bool(self._candidates(Role.ADDRESS, self._all))

    def has_cells(self, column: Column) -> bool:
        return bool(self._cells(column))

    def choose(self, place: Place, findings: Findings) -> Columns:
        chosen: Columns = {}
        for role, name in self._options.columns.items():
            column = named_column(name, self._all) if name else None
            chosen[role] = [column] if column else []
            if name and not column:
                headings = ", ".join(str(each) for each in self._all if each.heading)
                findings.ask(name, place, f"--column names {shown(name)}, but the columns are {headings}.")
        for role in Role:
            free = [column for column in self._all if not any(column in each for each in chosen.values())]
            if role in chosen or not (candidates := self._candidates(role, free)):
                continue
            if role is Role.OFFSET:
                candidates = [each for each in candidates if self._is_value_offset(each, chosen, place, findings)]
            best = [each for each in candidates if self._rank(role, each) == self._rank(role, candidates[0])]
            if role is Role.ADDRESS:
                best = self._distinct_addresses(best)
            elif role is Role.TABLE and self._name_the_same_tables(best):
                best = [max(best, key=lambda each: any(map(words.function_codes, self._cells(each))))]
            if role in _TEXTS:
                best = best if role is Role.NAME and self._is_full(best[0]) else candidates
            elif len(best := self._distinct(best)) > 1:
                names = " and ".join(map(str, best))
                choice = flag("column", f"{role}={best[0].heading}")
                findings.ask(role, place, f"{names} could each be the {role}. Choose one, as in {choice}.")
            chosen[role] = best
            if role is Role.ADDRESS:  # the register's number from 1 is no length, though it is headed `Registers`
                self._all = [each for each in self._all if each not in candidates or each in best or _is_offset(each)]
        for role in _TELLING_CELLS:
            if role not in chosen:
                chosen[role] = self._by_cells_alone(role, chosen)
        return {role: columns for role, columns in chosen.items() if columns}

    def _by_cells_alone(self, role: Role, chosen: Columns) -> list[Column]:
        """A column that is full of words such as `uint16` holds the types, whatever its heading is."""
        free = [column for column in self._headed if not any(column in each for each in chosen.values())]
        cells = {column: self._cells(column) for column in free}
        test = _TELLING_CELLS[role]
        found = [each for each in free if 10 * sum(map(test, cells[each])) > 9 * len(cells[each])]
        return found if len(found) == 1 else []

    def _candidates(self, role: Role, columns: Sequence[Column]) -> list[Column]:
        fitting = [each for each in columns if role in roles_of(each.heading) and self._fits(role, each)]
        return sorted(fitting, key=lambda each: self._rank(role, each))

    def _rank(self, role: Role, column: Column) -> tuple[bool, int]:
        return role is Role.TYPE and not self._mostly(column, words.read_type), roles_of(column.heading)[role]

    def _fits(self, role: Role, column: Column) -> bool:
        """A heading such as `Type` or `Register` can mean several things, and the cells tell which."""
        rank, options = roles_of(column.heading)[role], self._options
        if not self._cells(column):
            return False
        match role:
            case Role.ADDRESS:
                is_length = Role.LENGTH in roles_of(column.heading) and self._repeats(column)
                return not is_length and self._mostly(column, _is_address)
            case Role.TABLE:
                if rank == 0:
                    return self._mostly(column, lambda cell: len(cell) < 12 or words.read_table(cell))
                return self._mostly(column, lambda cell: options.table.of(cell) or _is_table_word(cell))
            case Role.TYPE:
                is_access = self._mostly(column, words.read_access)
                return self._mostly(column, words.read_type) or (rank < 2 and not is_access)
            case Role.ACCESS:
                return rank < 2 or self._mostly(column, words.read_access)
            case Role.LENGTH | Role.END:
                return self._mostly(column, lambda cell: re.match("[0-9=]", cell) or looks_hexadecimal(cell))
            case Role.ORDER:  # it may be the order of the rows
                return not self._mostly(column, lambda cell: whole_number(cell) and not words.read_order(cell))
            case Role.NAME:
                return not self._mostly(column, lambda cell: whole_number(cell) is not None) or rank == 0
        return True

    def _cells(self, column: Column) -> list[str]:
        if column not in self._samples:
            cells = (cell for cell in map(column.of, self._rows) if not is_blank(cell) and cell != column.heading)
            self._samples[column] = list(islice(cells, _CELLS_THAT_TELL))
        return self._samples[column]

    def _mostly(self, column: Column, test: Callable[[str], object]) -> bool:
        cells = self._cells(column)
        return 2 * sum(1 for cell in cells if test(cell)) >= len(cells)

    def _repeats(self, column: Column) -> bool:
        cells = self._cells(column)
        return len(set(cells)) < len(cells) and all((whole_number(cell) or 0) in range(1, 126) for cell in cells)

    def _is_full(self, column: Column) -> bool:
        return not any(is_blank(column.of(row)) for row in self._rows)

    def _distinct(self, columns: list[Column]) -> list[Column]:
        return list({tuple(map(column.of, self._rows)): column for column in reversed(columns)}.values())[::-1]

    def _addresses(self, *columns: Column) -> list[list[ListedAddress]]:
        rows = ([read_address(column.of(row), column.is_hex) for column in columns] for row in self._rows)
        return [[each for each in row if each] for row in rows if all(row)]

    def _distinct_addresses(self, columns: list[Column]) -> list[Column]:
        """Of two columns that say the same, keeps the one that says it more fully, as 40001 does beside 0."""

        def says_all_of(one: Column, other: Column) -> bool:
            pairs = self._addresses(one, other)
            if one.base is not None or all(a.number == b.number for a, b in pairs):
                steps = {a.number - b.number for a, b in pairs}
                return steps in ({0}, {1}, {-1}) and (one.base is not None or other.base is None)
            return {b.number - a.prefixed[1] if a.prefixed else None for a, b in pairs} in ({0}, {1})

        fullest = (one for one in columns if all(says_all_of(one, other) for other in columns if other != one))
        return [best] if len(columns) > 1 and (best := next(fullest, None)) else columns

    def _name_the_same_tables(self, columns: Sequence[Column]) -> bool:
        """As a table column and a function column do."""
        return len(columns) > 1 and all(
            len({words.read_table(column.of(row)) for column in columns}) == 1 for row in self._rows
        )

    def _is_value_offset(self, column: Column, chosen: Columns, place: Place, findings: Findings) -> bool:
        """An `Offset` that climbs with the address may be a register's place in its block instead."""
        steps = [
            (after[0].number - before[0].number, after[1].number - before[1].number)
            for before, after in pairwise(self._addresses(*chosen[Role.ADDRESS][:1], column))
        ]
        climbs = sum(1 for one, other in steps if one == other != 0)
        if 2 * climbs <= len(steps) or Role.ADDRESS not in roles_of(column.heading):
            return True
        doubt, use = f"the column {column} climbs with the addresses", flag("column", f"offset={column.heading}")
        if not chosen.get(Role.SCALE) and not any(Role.SCALE in roles_of(each.heading) for each in self._headed):
            findings.warn("offset", place, f"{doubt}, so it is not used. If it is added to the values, give {use}.")
            return False
        drop = "If it is a part of the address, give --column offset=."
        if climbs < _STEPS_OF_NO_CHANCE:
            findings.warn("offset", place, f"{doubt}, but is added to the values. {drop}")
        else:
            findings.ask("offset", place, f"{doubt}. If it is added to the values, give {use}. {drop}")
        return True


def _is_offset(column: Column) -> bool:
    return Role.OFFSET in roles_of(column.heading)


def _is_address(cell: str) -> bool:
    return isinstance(cell, Lost) or read_address(cell) is not None or looks_hexadecimal(cell)


def _is_table_word(cell: str) -> bool:
    return words.read_table(cell) is not None and whole_number(cell) is None
