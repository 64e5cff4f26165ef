"""Reads the CSV file whose values an input replays."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction
from typing import NamedTuple

from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.nodes import Node, Scalar
from plc.model.cells import MOST_TITLE_LINES, SEPARATORS, plain_cell
from plc.model.datatypes import LINT, LREAL, TOD, DataType, Kind, Value
from plc.model.date_values import DAY, written_type
from plc.model.moments import from_datetime
from plc.model.program import Tag
from plc.model.report import Mistake
from plc.model.values import MILLISECOND, SECOND, BadValue, format_value, from_public, parse_duration, parse_number

MAX_ROWS = 200_000
_HEADING = re.compile(r"(.*?)[\s,]*(?:[(\[]([^()\[\]]*[^\d()\[\]][^()\[\]]*)[)\]])?", re.DOTALL)  # and its unit
_TIME_HEADING = re.compile(r"(?:t|time|time ?stamp|date|date[ _/]?time|elapsed|datum|zeit|дата|время)(?:[ _,]+(\w+))?")
_DATE_HEADINGS = ("date", "datum", "дата")
_UNIT_WORDS = {"seconds": "s", "milliseconds": "ms", "minutes": "m", "hours": "h", "ms": "ms"}
_DAY_FIRST = re.compile(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})")
_YEAR_FIRST = re.compile(r"^([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
_SHORT_HOUR = re.compile(r"(?<=[ T])(?=[0-9]:)")


class Rows(NamedTuple):
    values: list[Value]
    starts: list[int] | None  # ascending, if the file says when each value begins
    counts_scans: bool  # `starts` are scans from 0, and not nanoseconds


class ReplayFile:
    def __init__(self, text: str, file: str) -> None:
        self._file, self._lines = file, text.split("\n")
        if len(self._lines) > MAX_ROWS + MOST_TITLE_LINES:
            message = f"a file to replay is over the limit of {MAX_ROWS:,} rows"
            raise Mistake("E105", message, self._at(MAX_ROWS), "Keep only the rows in which the value changes.")

    def _at(self, line: int) -> Node:
        return Node(self._file, line, 1)

    def rows(self, tag: Tag, column: Scalar | None) -> Rows:
        line, delimiter, headings = self._header(tag, column.text.strip() if column else tag.name)
        timed = _time_columns(headings, column.text.strip() if column else tag.name)
        columns = self._columns(tag, column, headings, timed, line)
        clock = _Clock(headings[timed[-1]], delimiter) if timed else None
        rows = Rows([], None if clock is None else [], bool(clock and clock.counts_scans))
        for position, (number, cells) in enumerate(self._records(line, delimiter)):
            try:
                if any(cells[len(headings) :]):
                    hint = "; a decimal comma needs quotes, or semicolons between columns" * (delimiter == ",")
                    raise BadValue(f"the row has more cells than the header{hint}")
                cells += [""] * (len(headings) - len(cells))
                values, when = [cells[at] for at in columns], " ".join(cells[at] for at in timed).strip()
                may_be_units = position == 0 and not _begins_with_value(values[0], tag.type.element)
                if not (may_be_units and clock and clock.takes_unit(when)):
                    _add_row(rows, tag, values, delimiter, clock, when)
            except BadValue as error:
                raise Mistake("E205", f"for '{tag.name}': {error}", self._at(number), "Mend this row.") from None
        if not rows.values:
            raise Mistake("E202", f"the file has no values for '{tag.name}'", self._at(max(line, 1)), "Add some rows.")
        return rows

    def _records(self, skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        """Those that are neither empty nor comments, each with its line."""
        lines = (line + "\n" for line in self._lines[skipped:])
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=False)
        try:
            for record in reader:
                cells = [cell.strip() for cell in record]
                if any(cells) and not cells[0].startswith(("# ", "//")):
                    yield skipped + reader.line_num, cells
        except csv.Error as error:
            raise Mistake("E205", str(error), self._at(skipped + reader.line_num), "Look for an open quote.") from None

    def _header(self, tag: Tag, wanted: str) -> tuple[int, str, list[str]]:
        """Its line, from 1, its separator and its headings. One column of bare values has the line 0."""
        lines, found = self._lines[:MOST_TITLE_LINES], []
        for number, line in enumerate(lines, 1):
            for delimiter in SEPARATORS:
                cells = _cells(line, delimiter)
                known = sum(_is_named(cell, wanted) or _time_unit(cell) is not None for cell in cells)
                if known and (len(cells) > 1 or not any(each in line for each in SEPARATORS)):
                    found.append((len(cells) == 1, -min(known, 2), number, delimiter if cells[1:] else ";", cells))
        if found:
            return min(found, key=lambda each: each[:3])[2:]
        first = next((at for at, line in enumerate(lines) if _begins_with_value(line, tag.type.element)), 0)
        number = max((at + 1 for at in range(first) if lines[at].strip(SEPARATORS + " ")), default=0)
        if number:
            delimiter = max(";" + SEPARATORS, key=lambda each: len(_cells(lines[number - 1], each)))
            return number, delimiter, _cells(lines[number - 1], delimiter)
        if any(each in line.strip().strip('"') for line in lines for each in SEPARATORS):
            hint = f"Name the columns in a first line, as in 'time,{tag.name}'."
            raise Mistake("E202", "the file has no header", self._at(1), hint)
        return 0, ";", [wanted]

    def _columns(self, tag: Tag, column: Scalar | None, headings: list[str], timed: list[int], line: int) -> list[int]:
        """One, or one for each element of an array."""
        wanted = column.text.strip() if column else tag.name
        others = {at: each for at, each in enumerate(headings) if each and not each.startswith("#") and at not in timed}
        names = [f"{wanted}[{tag.first_index + position}]" for position in range(tag.type.count or 0)]
        for group in ([wanted], names if len(names) <= len(others) else [], [] if column else ["value"]):
            found = [[at for at, each in others.items() if _is_named(each, name)] for name in group]
            if any(len(each) > 1 for each in found):
                raise Mistake("E103", f"the column '{group[0]}' is there twice", self._at(line), "Rename one.")
            if found and all(found):
                return [each[0] for each in found]
        if len(others) == 1 and not column:
            return list(others)
        hint = suggest(wanted, list(others.values()), "Its columns") + " Choose one with 'column'."
        raise Mistake("E202", f"{self._file} has no column '{wanted}'", column or self._at(line), hint)


class _Clock:
    """Reads the column that says when each row begins."""

    def __init__(self, heading: str, delimiter: str) -> None:
        self.counts_scans = heading.casefold() == "scan"
        self._heading, self._delimiter = heading, delimiter
        self._unit = _time_unit(heading)
        self._origin: int | None = None
        self._midnight = self._time_of_day = 0  # of the last row that had only a time of day

    def takes_unit(self, cell: str) -> bool:
        """From a row of units under the header."""
        if any(map(str.isdigit, cell)):
            return False
        self._unit = _time_unit(f"time ({cell.strip('()[]')})") or self._unit
        return True

    def start(self, cell: str) -> int:
        """A time of day or a date counts from the first row's. So do numbers that start beyond the first day."""
        if self.counts_scans:
            number = parse_number(plain_cell(cell, LINT, self._delimiter))
            if not isinstance(number, Fraction) or number.denominator != 1 or not 1 <= number < 2**60:
                raise BadValue(f"'{cell}' is not a scan number; scans count from 1")
            return int(number) - 1
        is_moment = bool(":" in cell or _DAY_FIRST.match(cell) or _YEAR_FIRST.match(cell))
        time = _moment(cell) if is_moment else self._duration(cell)
        if written_type(cell) == TOD:
            time = self._on_its_day(time, cell)
        if self._origin is None:
            self._origin = time if is_moment or not 0 <= time <= DAY else 0
        if time - self._origin >= 2**61:
            raise BadValue(f"'{cell}' is more than 70 years after the first row")
        return time - self._origin

    def _on_its_day(self, time_of_day: int, cell: str) -> int:
        """A short step back is more likely a row out of order than the next day."""
        step_back, self._time_of_day = self._time_of_day - time_of_day, time_of_day
        if step_back >= DAY // 2:
            self._midnight += DAY
        elif step_back > 0:
            raise BadValue(f"'{cell}' is earlier than the row before; sort the rows, or add the dates")
        return self._midnight + time_of_day

    def _duration(self, cell: str) -> int:
        plain = plain_cell(cell, LREAL, self._delimiter)
        number = parse_number(plain)
        if not isinstance(number, Fraction):
            return parse_duration(plain)
        if self._unit == DAY:  # a spreadsheet's date, whose fraction is too short for whole seconds
            return round(number * DAY / MILLISECOND) * MILLISECOND
        if self._origin is None and not self._unit and (20_000 < number < 80_000 or number > 10**11):
            other = "days, as a spreadsheet counts them" if number < 80_000 else "milliseconds"
            units = f"'{self._heading} (s)' or '{self._heading} ({'d' if number < 80_000 else 'ms'})'"
            raise BadValue(f"the time {cell} may be seconds or {other}; call the column {units}")
        return round(number * (self._unit or SECOND))


def _add_row(rows: Rows, tag: Tag, cells: list[str], delimiter: str, clock: _Clock | None, when: str) -> None:
    """An empty cell keeps the value of the row before."""
    start = clock.start(when) if clock else 0
    if not any(cells) and not rows.values:
        return
    datatype = tag.type if len(cells) == 1 else tag.type.element
    before = rows.values[-1:] if len(cells) == 1 else rows.values[-1] if rows.values else [datatype.zero] * len(cells)
    read = [
        from_public(plain_cell(cell, datatype, delimiter), datatype) if cell else before[at]
        for at, cell in enumerate(cells)
    ]
    value = read[0] if len(cells) == 1 else read
    for item in value if tag.type.count else [value]:
        if not tag.allows(item):
            raise BadValue(f"{format_value(item, tag.type.element)} is outside 'min' and 'max'")
    if rows.starts is not None:
        if start < (rows.starts[-1] if rows.starts else 0):
            raise BadValue(f"'{when}' is earlier than the row before; sort the rows")
        rows.starts.append(start)
    rows.values.append(value)


def _moment(cell: str) -> int:
    if written_type(cell) == TOD:
        return int(from_public(cell, TOD))
    iso = _DAY_FIRST.sub(lambda date: f"{date[3]}-{date[2]:0>2}-{date[1]:0>2}", cell)
    iso = _YEAR_FIRST.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}", iso)
    try:
        moment = datetime.fromisoformat(_SHORT_HOUR.sub("0", iso))
    except ValueError:
        raise BadValue(f"'{cell}' is not a time such as 90s, 14:30:00 or 2026-03-29 14:30:00") from None
    if not 1970 <= moment.year <= 2200:
        raise BadValue(f"'{cell}' is not in the years 1970 to 2200")
    return from_datetime(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    return []


def _name_and_unit(heading: str) -> tuple[str, str]:
    found = _HEADING.fullmatch(heading[:200].casefold())
    return (found[1], found[2] or "") if found else (heading, "")


def _is_named(heading: str, name: str) -> bool:
    """`Flow rate (m³/h)` is the column of `flow_rate`."""
    spellings = (heading.casefold(), _name_and_unit(heading)[0])
    return "_".join(name.casefold().split()) in ("_".join(each.split()) for each in spellings)


def _time_columns(headings: list[str], wanted: str) -> list[int]:
    """One, or a date's and then a time of day's. A column that has the input's name holds its values."""
    names = {at: _name_and_unit(each)[0] for at, each in enumerate(headings) if not _is_named(each, wanted)}
    found = [at for at in names if _time_unit(headings[at]) is not None and len(headings) > 1]
    dates = [at for at in found if names[at] in _DATE_HEADINGS]
    times = [at for at in found if at not in dates]
    return dates[:1] + times[:1]


def _time_unit(heading: str) -> int | None:
    """The nanoseconds that a bare 1 stands for, if this is the heading of times, and 0 if it names no unit."""
    name, unit = _name_and_unit(heading)
    if name == "scan":
        return 1
    if found := _TIME_HEADING.fullmatch(name):
        if not (unit or found[1]):
            return 0
    elif name not in _UNIT_WORDS:
        return None
    unit = unit or (found[1] if found else name)
    try:
        return parse_duration("1" + _UNIT_WORDS.get(unit, unit))
    except BadValue:
        return 0 if unit in ("utc", "local") else None


def _begins_with_value(line: str, element: DataType) -> bool:
    cell = re.split(f"[{SEPARATORS}]", line)[0].strip().strip('"')
    with suppress(BadValue):
        from_public(cell, element)
        return bool(cell) and element.kind is not Kind.STRING
    return cell.lstrip("+-\u2212")[:1].isdigit()
