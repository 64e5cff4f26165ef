"""What lies at each address of a program's four tables."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from plc.core.registers.pdus import Extent
from plc.model.program import Address, Interface, Selector, Table, Tag, register_count
from plc.model.program.modbus import SYSTEM_BLOCK_REGISTERS

_FIRST_REFERENCE = {Table.DISCRETE: 10_001, Table.INPUT: 30_001, Table.HOLDING: 40_001}


class Use(Enum):
    VALUE = auto()
    STATUS = auto()
    COMMAND = auto()
    SYSTEM = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    """A run of addresses with one owner."""

    use: Use
    extent: Extent
    tag: Tag | None = None
    selector: Selector | None = None

    def __str__(self) -> str:
        if self.tag:
            owner = f"the status of '{self.tag.name}'" if self.use is Use.STATUS else f"'{self.tag.name}'"
        else:
            owner = f"the command '{self.selector.name}'" if self.selector else "the system block"
        return f"{owner} at {self.extent}"


class Layout:
    def __init__(self, interface: Interface) -> None:
        self.order = interface.modbus
        self.entries: dict[Table, list[Entry]] = {table: [] for table in Table}
        self.owners: dict[Table, dict[int, Entry]] = {table: {} for table in Table}
        self.ends = dict.fromkeys(Table, 0)  # past each table's last tag
        for entry in _entries(interface):
            table, start, _ = entry.extent
            if start not in self.owners[table]:  # two variables at one location are one variable
                self.entries[table].append(entry)
                self.owners[table].update(dict.fromkeys(range(start, entry.extent.end), entry))
                if entry.use is not Use.SYSTEM:
                    self.ends[table] = max(self.ends[table], entry.extent.end)
        for entries in self.entries.values():
            entries.sort(key=_start)

    def hint(self, table: Table, address: int) -> str:
        """What a client that asked for an unmapped address may have meant."""
        hints = []
        if entries := self.entries[table]:
            after = bisect_right(entries, address, key=_start)
            neighbours = entries[max(after - 1, 0) : after + 1]
            distance = min(_distance(entry.extent, address) for entry in neighbours)
            nearest = " or ".join(str(entry) for entry in neighbours if _distance(entry.extent, address) == distance)
            hints.append(f"the nearest is {nearest}" + (" (addresses count from 0)" if distance == 1 else ""))
        if not self.ends[table]:
            hints.append(f"the {table.value} table has no tags")
        twins = (self.owners[other].get(address) for other in Table if other.is_bits == table.is_bits)
        hints += [f"another table has {twin}" for twin in twins if twin]
        if table in _FIRST_REFERENCE and (meant := address - _FIRST_REFERENCE[table]) in self.owners[table]:
            hints.append(f"{address} in the 1-based convention is {table.value} {meant}")
        return "; ".join(hints)


def _start(entry: Entry) -> int:
    return entry.extent.start


def _distance(extent: Extent, address: int) -> int:
    return max(extent.start - address, address - extent.end + 1, 0)


def _entries(interface: Interface) -> Iterator[Entry]:
    def at(address: Address, length: int) -> Extent:
        return Extent(address.table, address.start, length)

    yield Entry(Use.SYSTEM, Extent(Table.INPUT, interface.modbus.system, SYSTEM_BLOCK_REGISTERS))
    yield Entry(Use.SYSTEM, Extent(Table.HOLDING, interface.modbus.system, 1))
    for tag in interface.tags:
        if tag.modbus:
            yield Entry(Use.VALUE, at(tag.modbus, register_count(tag.type)), tag)
        if tag.status:
            yield Entry(Use.STATUS, at(tag.status, 1), tag)
    for selector in interface.selectors:
        if selector.register is not None:
            yield Entry(Use.COMMAND, Extent(Table.HOLDING, selector.register, 1), selector=selector)
        if selector.coils is not None:
            yield Entry(Use.COMMAND, Extent(Table.COIL, selector.coils, len(selector.outputs)), selector=selector)
