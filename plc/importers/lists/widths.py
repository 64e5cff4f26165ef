"""Gives each row its type on the wire, from its type's word and its length."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from plc.importers.lists import words
from plc.importers.lists.findings import Findings, flag, mend_or_skip, shown
from plc.importers.lists.headings import IN_REGISTERS, LENGTH, Role, says
from plc.importers.lists.numbers import whole_number
from plc.importers.lists.options import Options
from plc.importers.lists.register import Register
from plc.model.datatypes import BOOL, UINT, WORD, Kind, string
from plc.model.program import Table, register_count
from plc.model.program.modbus import ADDRESSES

_PER_REGISTER = {"registers": 1, "bytes": 2, "bits": 16}
_MOST_REGISTERS = 2000  # in one row
_LONGEST_GAP_OF_TEXT = 32  # registers
_LENGTH = re.compile(r"([0-9]{1,5}) ?(?:(words?|reg(?:ister)?s?)|(bytes?|char(?:acter)?s?)|(bits?))", re.IGNORECASE)


def read_types(registers: Sequence[Register], options: Options, findings: Findings) -> None:
    for register in registers:
        text = register.row[Role.TYPE]
        register.listed_type = options.type.of(text) or (words.read_type(text) if text else options.type.default)
        if text and register.listed_type is None:
            message = f"the type {shown(text)} is not known. Say what it is, as in {flag('type', f'{text}=uint16')}."
            findings.ask(f"type {text}", register.place, message)


class Widths:
    def __init__(self, registers: Sequence[Register], options: Options, findings: Findings) -> None:
        self._registers, self._options, self._findings = registers, options, findings
        self._starts = {
            table: sorted({each.address.start for each in registers if each.address.table is table}) for table in Table
        }
        sizes = [(each, own.size) for each in registers if (own := each.listed_type) and own.kind is Kind.STRING]
        self._column_unit = self._unit_by_numbers() or self._unit_by_gaps(
            [(each, whole_number(each.row[Role.LENGTH])) for each in registers if not each.address.table.is_bits]
        )
        self._size_unit = self._unit_by_gaps(sizes)

    def settle(self) -> None:
        for register in self._registers:
            self._settle(register)
            if register.count > _MOST_REGISTERS or register.address.start + register.count > ADDRESSES:
                limit = f"the limit of {_MOST_REGISTERS:,}" if register.count > _MOST_REGISTERS else "the last address"
                message = f"its {register.count:,} registers run past {limit}. {mend_or_skip(register.place, 'length')}"
                self._findings.ask("too long", register.place, message)

    def _settle(self, register: Register) -> None:
        listed, place = register.listed_type, register.place
        if register.address.table.is_bits:
            if listed and (listed.kind in (Kind.REAL, Kind.STRING) or (listed.bits or 0) > 16):
                message = f"{shown(register.row[Role.TYPE])} does not fit in {register.address}, which is one bit."
                self._findings.ask("bit type", place, f"{message} {mend_or_skip(place, 'type')}")
            count = register.span or self._count_of_bits(register)
            register.wire = BOOL.array(count) if count > 1 else BOOL
        elif register.address.bit is not None:
            register.wire = BOOL
        elif listed is None:
            self._settle_untyped(register)
        elif listed.kind is Kind.STRING:
            self._settle_text(register, listed.size)
        else:
            self._settle_number(register, listed)

    def _count_of_bits(self, register: Register) -> int:
        count, listed = whole_number(register.row[Role.LENGTH]) or 1, register.listed_type
        unit = self._stated_unit(register) or self._column_unit
        if count == 1 or unit == "bytes" or (listed and listed.kind is not Kind.BOOL) or count > self._room(register):
            return (listed.size or 1) if listed and listed.kind is Kind.BOOL else 1
        return count

    def _settle_untyped(self, register: Register) -> None:
        count = 1 if register.bits else self._length(register) or 1
        register.wire = WORD if register.bits else UINT.array(count) if count > 1 else UINT
        if not register.bits:
            result = "a UINT" if count == 1 else f"an array of {count} UINT"
            message = f"the row has no type, so it is {result}. --type names the type of such rows."
            self._findings.warn(f"no type {count > 1}", register.place, message)

    def _settle_number(self, register: Register, listed: words.ListedType) -> None:
        if count := self._count_of_values(register, listed):
            wire = listed.datatype(None)
            register.wire = wire.array(count) if count > 1 else wire
            if count > 1 and not listed.size:
                message = f"the length {count} makes it an array of {count} {wire}."
                if register_count(wire) > 1 or count == 2:
                    self._findings.warn("values", register.place, f"{message} --lengths says what else it counts.")
            return
        length = self._length(register, is_known=listed.bits is not None)
        wire = listed.datatype(length)
        own = register_count(wire)
        count = listed.size or 1
        if listed.size and wire.width == 1:  # bytes lie two in a register
            wire, count = WORD, (listed.size + 1) // 2
        elif length and length > own * count and length % own == 0:
            count = length // own
            message = f"its {length} registers hold {count} values of the type {wire}, so it is an array."
            self._findings.warn("array", register.place, f"{message} {mend_or_skip(register.place, 'type')}")
        elif length and length != own * count and (self._column_unit != "values" or register.span):
            message = f"its length is {length}, but {shown(register.row[Role.TYPE])} takes {own * count} registers."
            self._findings.ask("length", register.place, f"{message} {mend_or_skip(register.place, 'length')}")
        register.wire = wire.array(count) if count > 1 else wire
        if listed.is_field and not register.bits:
            register.bits = register.row[Role.TYPE]

    def _count_of_values(self, register: Register, listed: words.ListedType) -> int | None:
        """Its length, if that counts the values of an array, and not registers or bytes."""
        count, own = whole_number(register.row[Role.LENGTH]), register_count(listed.datatype(None))
        if not count or self._stated_unit(register) or register.span or listed.is_field or listed.bits == 8:
            return None
        if count == 1 or listed.size:
            return count if count == (listed.size or 1) else None
        room = self._room(register)
        if count == own or count * own > room or (listed.bits is None and count in (2, 4) and count * own != room):
            return None  # the last is as for `int` in two registers
        if self._column_unit in ("bytes", "bits"):
            return None
        is_in_doubt = self._column_unit is None and says(register.row.column(Role.LENGTH).heading, LENGTH)
        return count if is_in_doubt or count % own or (count * own == room and own > 1) else None

    def _settle_text(self, register: Register, size: int | None) -> None:
        if characters := self._count_of_characters(register, size):
            register.wire = string(characters)
            return
        length = self._length(register) if not size or self._column_unit or register.span else None
        if not length and not size:
            length = self._room_for_text(register)
        elif not length and size:
            unit = self._options.lengths or self._size_unit
            if not unit and "char" not in (text := register.row[Role.TYPE]).casefold():
                message = (
                    f"{shown(text)} is read as {size} characters. If it counts registers, give --lengths registers."
                )
                self._findings.warn("string size", register.place, message)
            register.wire = string(2 * size if unit == "registers" else size)
            return
        register.wire = string(2 * (length or 1))

    def _count_of_characters(self, register: Register, size: int | None) -> int | None:
        """Its length, if that counts characters, as in a project. It may do so where a number's counts registers."""
        row = register.row
        count = whole_number(row[Role.LENGTH])
        if not count or size or register.span or self._stated_unit(register) or self._column_unit == "bits":
            return None
        if self._column_unit == "bytes" or (count + 1) // 2 == self._room(register) < count:
            return count
        is_open = self._column_unit in (None, "values") and says(row.column(Role.LENGTH).heading, LENGTH)
        is_open = is_open and count != self._room(register) and len(row[Role.VALUE].encode()) <= count
        if not is_open and not (count + 1) // 2 <= self._room(register) < count:
            return None
        message = f"the length {count} is read as characters. If it counts registers, give --lengths registers."
        self._findings.warn("characters", register.place, message)
        return count

    def _room_for_text(self, register: Register) -> int | None:
        """The registers of a string that has no length: up to the next row, or else enough for its value."""
        room, needed = self._room(register), (len(register.row[Role.VALUE].encode()) + 1) // 2
        count, why = (room, "up to the next row") if room <= _LONGEST_GAP_OF_TEXT else (needed, "for its value")
        advice = mend_or_skip(register.place, "length")
        if count:
            message = f"the string has no length, so it takes {count} registers, {why}. {advice}"
            self._findings.warn(f"string {why}", register.place, message)
        else:
            self._findings.ask("string", register.place, f"the string has no length. {advice}")
        return count

    def _room(self, register: Register) -> int:
        """How far it is to the next row's address."""
        starts = self._starts[register.address.table]
        after = bisect_right(starts, register.address.start)
        return starts[after] - register.address.start if after < len(starts) else ADDRESSES

    def _stated_unit(self, register: Register) -> str | None:
        return self._options.lengths or _unit_in(register.row.column(Role.LENGTH).heading)

    def _length(self, register: Register, is_known: bool = False) -> int | None:
        """In registers. `is_known` says that the type has a width of its own."""
        if not (text := register.row[Role.LENGTH]):
            return register.span
        number, unit = whole_number(text), self._stated_unit(register) or self._column_unit
        if found := _LENGTH.fullmatch(text):
            number, unit = int(found[1]), "registers" if found[2] else "bytes" if found[3] else "bits"
        if number is None:
            message = f"the length {shown(text)} cannot be read. {mend_or_skip(register.place, 'length')}"
            self._findings.ask("unreadable length", register.place, message)
            return None
        if register.span:
            return register.span
        if unit == "values" and is_known and register.listed_type:
            return number * register_count(register.listed_type.datatype(None))
        if unit not in _PER_REGISTER and number > 1:
            message = f"the length {number} is read as registers. If it counts bytes, give --lengths bytes."
            self._findings.warn("length unit", register.place, message)
        return -(-number // _PER_REGISTER.get(unit or "", 1))

    def _unit_by_numbers(self) -> str | None:
        """A float32 whose length is 4 shows that the column counts bytes."""
        votes: Counter[str] = Counter()
        for each in self._registers:
            listed, length = each.listed_type, whole_number(each.row[Role.LENGTH])
            if not listed or not length or each.address.table.is_bits:
                continue
            bits = listed.bits or (32 if listed.kind is Kind.REAL and length <= 2 else 0)
            units = {"registers": bits // 16, "bytes": bits // 8, "bits": bits, "values": 1} if bits >= 16 else {}
            room = self._room(each)
            if length * bits // 16 == room or (length == 2 and room > 1):  # it may as well be an array
                units.pop("bytes", None)
            votes.update(unit for unit, expected in units.items() if expected == length)
        return max(votes, key=lambda unit: (votes[unit], unit == "registers"), default=None)

    def _unit_by_gaps(self, lengths: Sequence[tuple[Register, int | None]]) -> str | None:
        """A string[8] with the next row 4 registers on shows that the list counts bytes."""
        units = set()
        for register, length in lengths:
            if length and length > 1:
                gap = self._room(register)
                units |= {unit for unit, each in _PER_REGISTER.items() if gap * each in (length, length + each - 1)}
        units -= {"bits"}
        return units.pop() if len(units) == 1 else None


def _unit_in(heading: str) -> str | None:
    if says(heading, IN_REGISTERS) or re.search("(?i)register|word|регистр|寄存器", heading):
        return "registers"
    return "bytes" if re.search("(?i)byte|байт|字节", heading) else "bits" if "bits" in heading.casefold() else None
