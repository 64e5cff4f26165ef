"""Leaves each address with one owner: a value, or the bits of a register."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from plc.importers.lists.findings import Findings, flag, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.options import Options
from plc.importers.lists.register import Register
from plc.importers.lists.words import Access
from plc.model.datatypes import WORD, Kind
from plc.model.diagnostics import PlcError
from plc.model.program import Address, Table
from plc.model.program.modbus import ADDRESSES, REGISTER_BITS

_MOST_ADDRESSES = len(Table) * ADDRESSES


def without_overlaps(registers: Sequence[Register], options: Options, findings: Findings) -> list[Register]:
    if sum(each.count for each in registers) > _MOST_ADDRESSES:
        raise PlcError(f"the rows of {findings.file} cover more than the limit of {_MOST_ADDRESSES:,} addresses")
    sharers: defaultdict[Address, list[Register]] = defaultdict(list)
    for register in registers:
        sharers[_word(register)].append(register)
    kept = {id(each) for group in sharers.values() for each in _bits_or_word(group, options, findings)}
    registers = [each for each in registers if id(each) in kept]
    owners = _Owners(options, findings)
    kept = {id(each) for each in (registers[::-1] if options.overlaps == "last" else registers) if owners.claim(each)}
    return [each for each in registers if id(each) in kept]


def _word(register: Register) -> Address:
    return replace(register.address, bit=None)


def _bits_or_word(group: list[Register], options: Options, findings: Findings) -> list[Register]:
    """Of the rows at one address, the bits become tags if they can. Otherwise they describe the whole register."""
    are_bytes = len(group) == 2 and all(each.is_number and each.wire.width == 1 for each in group)
    if are_bytes and group[0].label != group[1].label and not options.overlaps:
        for each in group:
            each.bits = each.bits or "one byte"
    parts = [each for each in group if each.bits or each.address.bit is not None]
    wholes = [each for each in group if not each.bits and each.address.bit is None]
    if not parts or any(each.wire.kind in (Kind.REAL, Kind.STRING) for each in wholes):
        return group
    if not options.whole_words and not any(each.bits or each.count > 1 for each in group):
        for whole in wholes:
            findings.leave_out(whole.place, "served bit by bit", whole.row.text)
            message = f"{shown(whole.label)} is served as its listed bits. --whole-words keeps it one tag instead."
            findings.warn("bits", whole.place, message)
            parts[0].row.titles[:0] = [*whole.row.titles, whole.label]
            _share_value(whole, parts)
        return parts
    holder = wholes[0] if wholes else parts[0]
    for part in parts:
        _check_bit_exists(part, holder, findings)
    notes = [f"{each.label} ({each.bits or f'bit {each.address.bit}'})" for each in parts]
    if not wholes:
        holder.access = Access.READ_WRITE if any(each.is_writable for each in parts) else Access.READ
        holder.notes = []
    if not wholes or holder.wire.width == 1:  # so its unit and limits are those of a part
        holder.address, holder.wire = _word(holder), holder.wire if holder.wire.width > 2 else WORD
        holder.scale, holder.offset, holder.unit, holder.labels = Fraction(1), Fraction(0), "", {}
        holder.value = holder.minimum = holder.maximum = None
    holder.notes += notes
    for part in parts:
        if part is not holder:
            findings.leave_out(part.place, "part of a register that is one tag", part.row.text)
    return wholes or [holder]


def _share_value(whole: Register, bits: Sequence[Register]) -> None:
    for each in bits:
        if each.value is None and isinstance(whole.value, Fraction):
            each.value = Fraction(round(whole.raw(whole.value)) >> (each.address.bit or 0) & 1)


def _check_bit_exists(part: Register, holder: Register, findings: Findings) -> None:
    first = part.bits.removeprefix("from bit ")
    if first.isdecimal() and int(first) >= REGISTER_BITS * holder.count:
        message = f"a register has no bit {first}. Give --first-bit 1 if the list counts bits from 1, or else "
        findings.ask("high bit", part.place, message + f"{flag('cell', f'{holder.place.reference}:type=uint32')}.")


class _Owners:
    def __init__(self, options: Options, findings: Findings) -> None:
        self._options, self._findings = options, findings
        self._owners: defaultdict[tuple[Table, int], dict[int | None, Register]] = defaultdict(dict)  # and by bit

    def claim(self, register: Register) -> bool:
        table, start, bit = register.address.table, register.address.start, register.address.bit
        places = [self._owners[table, start + step] for step in range(register.count)]
        rivals = (each for place in places for at, each in place.items() if bit is None or at in (None, bit))
        if (rival := next(rivals, None)) is None:
            for place in places:
                place[bit] = register
            return True
        if _repeats(register, rival):
            if register.access is not rival.access:  # one row is for reading it, and one for writing it
                rival.access = Access.READ_WRITE
            rival.notes += register.notes
            self._findings.leave_out(register.place, "the same register again", register.row.text)
        elif self._options.overlaps:
            self._findings.leave_out(register.place, "overlapped by another row", register.row.text)
        else:
            extent = f"is at {rival.address}" if rival.count == 1 else f"takes {rival.count} from {rival.address}"
            message = (
                f"{shown(register.label)} at {register.address} overlaps {shown(rival.label)} in {rival.place}, which "
                f"{extent}. Give --overlaps first or --overlaps last to say which stays, or leave rows out with --skip."
            )
            if rival.wire.count and rival.row[Role.LENGTH]:
                message += " If the list's lengths are wrong, --column length= passes over them."
            self._findings.ask("overlap", register.place, message)
        return False


def _repeats(register: Register, rival: Register) -> bool:
    """A list may repeat a row, or give each register of a long value a row of its own."""
    if register.address != rival.address and not register.row[Role.TYPE] and register.label == rival.label:
        return True
    must_agree = ["label", "wire", "scale", "offset", "order"]
    must_agree += [each for each in ("value", "minimum", "maximum") if getattr(register, each) is not None]
    return all(getattr(register, each) == getattr(rival, each) for each in must_agree)
