"""Gives each row its table, its address from 0, and its bit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from plc.importers.lists import words
from plc.importers.lists.address_cells import ListedAddress, looks_hexadecimal, read_address
from plc.importers.lists.findings import Findings, flag, mend_or_skip, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import whole_number
from plc.importers.lists.numeric_bits import restore_zeros
from plc.importers.lists.options import Options
from plc.importers.lists.register import Register
from plc.importers.lists.sheets import Lost
from plc.model.datatypes import Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, Table
from plc.model.program.modbus import ADDRESSES, REGISTER_BITS

_ONE_BIT = re.compile(r"(?:bit|b)? ?([0-9]{1,2})(?:[.,]0+)?:?", re.IGNORECASE)
_SEVERAL_BITS = re.compile(r"(?:bits?|b)? ?([0-9]{1,2} ?(?:[-–~:,…]|\.\.+|to) ?(?:bit|b)? ?[0-9]{1,2})", re.IGNORECASE)
_SHORT = 10_000


@dataclass
class _Entry:
    register: Register
    listed: ListedAddress
    table: Table | None  # as a cell of its row names it

    @property
    def is_bool(self) -> bool:
        return self.register.listed_type is not None and self.register.listed_type.kind is Kind.BOOL

    @property
    def is_wide(self) -> bool:
        """Whether its type is too wide for a coil or a discrete input."""
        listed = self.register.listed_type
        return listed is not None and listed.kind is not Kind.BOOL and listed.bits != 8

    @property
    def denies_prefixes(self) -> bool:
        """Whether it shows that the list's first digits are not tables, as a holding register at 32655 does."""
        if self.listed.is_marked or not (prefixed := self.listed.prefixed):
            return bool(self.listed.digits) and not self.listed.is_marked and self.listed.number >= _SHORT
        return prefixed[0] is not self.table if self.table else prefixed[0].is_bits and self.is_wide


def place(registers: Sequence[Register], options: Options, findings: Findings) -> None:
    restore_zeros([each.row for each in registers], findings)
    entries = [entry for register in registers if (entry := _entry(register, options, findings))]
    has_prefixes = _has_prefixes(entries, options, findings)
    with_bits = {entry.listed.number for entry in entries if entry.listed.bit}
    with_bit_0 = {entry.listed.number for entry in entries if entry.listed.has_zero_fraction or entry.listed.bit == 0}
    for entry in entries:
        if has_prefixes and (prefixed := entry.listed.prefixed):
            entry.register.address = Address(*prefixed)
        elif address := _plain_address(entry, entries, options, findings):
            entry.register.address = address
        else:
            continue
        has_lost_its_zero = entry.is_bool and entry.listed.bit is None and entry.listed.number not in with_bit_0
        if (
            (entry.listed.has_zero_fraction or has_lost_its_zero)
            and entry.listed.number in with_bits
            and not entry.is_wide
        ):
            entry.listed = replace(entry.listed, bit=0)
        _read_bit(entry, options, findings)


def _entry(register: Register, options: Options, findings: Findings) -> _Entry | None:
    row, text = register.row, register.row[Role.ADDRESS]
    is_hex = options.addresses == "hex" or (row.column(Role.ADDRESS).is_hex and options.addresses is None)
    is_bool = register.listed_type is not None and register.listed_type.kind is Kind.BOOL
    if not (listed := read_address(text, is_hex, is_bool)):
        if looks_hexadecimal(text):
            message = f"the address {shown(text)} is not decimal. If they are all hexadecimal, give --addresses hex."
            findings.ask("hexadecimal", row.place, message)
        else:
            cause = f", since {text.cause}" if isinstance(text, Lost) else ""
            message = f"the address {shown(text)} cannot be read{cause}. {mend_or_skip(row.place, 'address')}"
            findings.ask("address", row.place, message)
        return None
    last = read_address(row[Role.END], is_hex or row.column(Role.END).is_hex)
    register.span = last.number - listed.number + 1 if last and last.number >= listed.number else listed.count
    return _Entry(register, listed, _named_table(register, options, findings))


def _named_table(register: Register, options: Options, findings: Findings) -> Table | None:
    text, type_text = register.row[Role.TABLE], register.row[Role.TYPE]
    if not text:  # `Coil` is both a type and a table
        by_type = words.read_table(type_text) if words.read_type(type_text) else None
        return options.table.of(type_text) or by_type
    if table := options.table.of(text) or words.read_table(text):
        return table
    if options.table.default in words.tables_of(words.function_codes(text)):  # as for a device that answers 3 and 4
        return options.table.default
    if (
        not (listed := read_address(register.row[Role.ADDRESS]))
        or not listed.prefixed
        or not words.function_codes(text)
    ):
        answer = flag("table", f"{text}=holding")
        message = f"{shown(text)} does not name one table. Say which it is, as in {answer}."
        findings.ask(f"table {text}", register.place, message)
    return None


def _has_prefixes(entries: Sequence[_Entry], options: Options, findings: Findings) -> bool:
    """Whether 40001 is the first holding register, and not the address 40001."""
    prefixed = [entry for entry in entries if entry.listed.prefixed]
    if options.addresses or not prefixed:
        return options.addresses == "prefixed"
    if any(entry.denies_prefixes for entry in entries):
        return False
    first, others = prefixed[0], [entry for entry in entries if not entry.listed.prefixed]
    text, table = shown(first.register.row[Role.ADDRESS]), options.table.default
    meaning = Address(*first.listed.prefixed) if first.listed.prefixed else None
    is_other_table = table and any(each.listed.prefixed and each.listed.prefixed[0] is not table for each in prefixed)
    is_from_zero = 0 in (options.base, first.register.row.column(Role.ADDRESS).base)
    if not others and (is_from_zero or is_other_table):
        message = (
            f"{text} has the form of {meaning}, which does not agree with {'--table' if is_other_table else 'base 0'}. "
            "Give --addresses decimal if the whole number is the address, or else --addresses prefixed."
        )
        findings.ask("prefixes", first.register.place, message)
    elif any(entry.table is not Table.COIL for entry in others) or (options.base is not None and not others):
        message = f"{text} is read as {meaning}. If the whole number is the address, give --addresses decimal."
        findings.warn("prefixes", first.register.place, message)
    return True


def _plain_address(entry: _Entry, entries: Sequence[_Entry], options: Options, findings: Findings) -> Address | None:
    row = entry.register.row
    text, column = shown(row[Role.ADDRESS]), row.column(Role.ADDRESS)
    table = entry.table or options.table.default or row.titled_table
    base = column.base if options.base is None else options.base
    if table is None and not row[Role.TABLE]:
        message = f"the address {text} does not name its table. Give --table holding, input, coil or discrete."
        findings.ask("table", row.place, message)
    elif table and not (entry.table or options.table.default):
        message = f"{text} is put in the table '{table.value}', which its heading or sheet names. --table overrides it."
        findings.warn(f"titled {table}", row.place, message)
    if base is None:
        findings.ask("base", row.place, lambda: _base_question(entry, entries, options))
    elif not 0 <= entry.listed.number - base < ADDRESSES:
        hint = "Give --base 0." if entry.listed.number == 0 else mend_or_skip(row.place, "address")
        message = (
            f"counted from {base}, addresses run from {base} to {base + ADDRESSES - 1}, and this is {text}. {hint}"
        )
        findings.ask("range", row.place, message)
    elif table:
        return Address(table, entry.listed.number - base)
    return None


def _base_question(entry: _Entry, entries: Sequence[_Entry], options: Options) -> str:
    number = entry.listed.number
    question = (
        f"the list does not say where its addresses start. Give --base 0 if a request for this row holds {number}"
    )
    question += f", or --base 1 if it holds {number - 1}." if number else "."
    denier = next((each for each in entries if each.denies_prefixes), None)
    if denier and not options.addresses and any(each.listed.prefixed for each in entries):
        text = shown(denier.register.row[Role.ADDRESS])
        question += (
            f" The first digits are not taken for tables, because of {text} in {denier.register.place}; "
            "--addresses prefixed overrides that."
        )
    elif entry.table is Table.COIL and number and any(each.listed.prefixed for each in entries):
        question += f" If a spreadsheet has dropped the zeros of {number:05}, the base is 1."
    return question


def _read_bit(entry: _Entry, options: Options, findings: Findings) -> None:
    register, text, bit = entry.register, entry.register.row[Role.BIT], entry.listed.bit
    if register.address.table.is_bits:
        if bit:
            message = f"a {register.address.table.value} has no bit {bit}. {mend_or_skip(register.place, 'address')}"
            findings.ask("bit of a bit", register.place, message)
        return
    if one := _ONE_BIT.fullmatch(text):
        bit = whole_number(one[1])
    elif several := _SEVERAL_BITS.fullmatch(text):
        register.bits = f"bits {several[1]}"
    elif text:
        cause = f", since {text.cause}" if isinstance(text, Lost) else ""
        message = f"the bit {shown(text)} cannot be read{cause}. {mend_or_skip(register.place, 'bit')}"
        findings.ask("bit", register.place, message)
    if bit is None:
        return
    bit, listed = bit - options.first_bit, register.listed_type
    if bit < 0:
        findings.ask(
            "bit 0", register.place, "the list has a bit 0, so it does not count them from 1. Drop --first-bit."
        )
    elif bit >= REGISTER_BITS or (listed and (listed.is_field or listed.bits == 8)):
        register.bits = f"from bit {bit}"
    else:
        register.address = replace(register.address, bit=bit)
