"""Restores the zeros that a workbook drops from a bit's address: as a number, 40010.10 is 40010.1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from plc.importers.lists.findings import Findings, flag, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.rows import Row
from plc.importers.lists.sheets import Number


def restore_zeros(rows: Sequence[Row], findings: Findings) -> None:
    registers: defaultdict[tuple[str, str, str], list[tuple[Row, str]]] = defaultdict(list)
    for row in rows:
        register, _, fraction = row[Role.ADDRESS].partition(".")
        if fraction.isdecimal() and len(fraction) <= 2:
            registers[row.place.sheet, row[Role.TABLE], register].append((row, fraction))
    numbers = {fraction for bits in registers.values() for row, fraction in bits if _is_number(row)}
    has_short_bits = any(len(each) == 1 and each > "1" for each in numbers)  # bit 3 is .3, whatever the format shows
    has_long_bits = any(each.startswith("0") for each in numbers)  # bit 3 is .03
    for (_, _, register), bits in registers.items():
        for at, (row, fraction) in enumerate(bits):
            if fraction != "1" or not _is_number(row):
                continue
            if not has_short_bits and (has_long_bits or _shows_two_decimals(row)):
                row.cells[Role.ADDRESS] = f"{register}.10"
            else:
                _tell_doubt(row, register, [int(each) for _, each in bits[max(0, at - 1) : at + 2]], at > 0, findings)
    for row in rows:
        if _shows_two_decimals(row) and (row.place.sheet, row[Role.TABLE], row[Role.ADDRESS]) in registers:
            row.cells[Role.ADDRESS] += ".00"


def _tell_doubt(row: Row, register: str, near: list[int], follows: bool, findings: Findings) -> None:
    """`near` is its bit, with those of the rows before and after it in the same register."""
    before, after = near[0] if follows else 0, near[-1]
    could_be_one = near == sorted(set(near)) or near == sorted(set(near), reverse=True)
    is_beside_a_low_bit = 1 < after < 10 or (1 < before < 10 and after == 0)
    if could_be_one and is_beside_a_low_bit:
        return
    one, ten = (flag("cell", f"{row.place.reference}:address={register}.{bit}") for bit in (1, 10))
    doubt = f"the workbook holds {shown(row[Role.ADDRESS])} as a number, which may be bit 1 or bit 10"
    if max(near) > 1 or near.count(1) > 1 or _shows_two_decimals(row):
        findings.ask(f"bit 1 or 10 in {row.place}", row.place, f"{doubt}. Give {one} or {ten}.")
    else:
        findings.warn("bit 1 or 10", row.place, f"{doubt}. It is read as bit 1, and {ten} changes that.")


def _is_number(row: Row) -> bool:
    return isinstance(row[Role.ADDRESS], Number)


def _shows_two_decimals(row: Row) -> bool:
    cell = row[Role.ADDRESS]
    return isinstance(cell, Number) and cell.decimals == 2
