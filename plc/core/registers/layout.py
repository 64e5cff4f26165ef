"""What lies at each address of a program's four tables."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from plc.core.registers import codec
from plc.core.registers.conversion import Conversion, conversion
from plc.core.registers.pdus import Extent
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, ByteOrder, Encoding, Interface, Selector, Table, Tag
from plc.model.program.modbus import SYSTEM_BLOCK_REGISTERS

_FIRST_REFERENCE = {Table.DISCRETE: 10_001, Table.INPUT: 30_001, Table.HOLDING: 40_001}


class Use(Enum):
    VALUE = auto()
    STATUS = auto()
    COMMAND = auto()
    SYSTEM = auto()
    BITS = auto()  # one register, whose bits have owners of their own


class Bit(NamedTuple):
    tag: Tag
    position: int  # of the element
    mask: int  # among the register's 16 bits as they are sent
    is_status: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """A run of addresses with one owner."""

    use: Use
    extent: Extent
    tag: Tag | None = None
    selector: Selector | None = None
    bits: tuple[Bit, ...] = ()

    def __str__(self) -> str:
        if self.bits:
            owner = f"the bits of '{self.bits[0].tag.name}'"
            owner += " and others" if any(bit.tag is not self.bits[0].tag for bit in self.bits) else ""
        elif self.tag:
            owner = f"the status of '{self.tag.name}'" if self.use is Use.STATUS else f"'{self.tag.name}'"
        else:
            owner = f"the command '{self.selector.name}'" if self.selector else "the system block"
        return f"{owner} at {self.extent}"


class Layout:
    def __init__(self, interface: Interface, polls_field: bool = False) -> None:
        """With `polls_field`, a write to a register of bits passes over those that come from a field device."""
        self.settings, self._polls_field = interface.modbus, polls_field
        self.order = ByteOrder(self.settings.low_word_first, self.settings.low_byte_first)
        self._conversions: dict[str, Conversion] = {}
        self.entries: dict[Table, list[Entry]] = {table: [] for table in Table}
        self.owners: dict[Table, dict[int, Entry]] = {table: {} for table in Table}
        self.ends = dict.fromkeys(Table, 0)  # past each table's last tag
        for entry in (*_entries(interface), *self._bit_entries(interface)):
            table, start, _ = entry.extent
            if start not in self.owners[table]:  # two variables at one location are one variable
                self.entries[table].append(entry)
                self.owners[table].update(dict.fromkeys(range(start, entry.extent.end), entry))
                if entry.use is not Use.SYSTEM:
                    self.ends[table] = max(self.ends[table], entry.extent.end)
        for entries in self.entries.values():
            entries.sort(key=_start)

    def order_of(self, tag: Tag) -> ByteOrder:
        return (tag.encoding and tag.encoding.order) or self.order

    def conversion(self, tag: Tag) -> Conversion:
        if (found := self._conversions.get(tag.name)) is None:
            element = tag.type.element
            found = self._conversions[tag.name] = conversion(element, tag.encoding or Encoding(element), self.order)
        return found

    def is_writable(self, bit: Bit) -> bool:
        return not bit.is_status and bit.tag.takes_writes(self._polls_field) and not is_read_only(bit.tag)

    def parts(self, extent: Extent) -> Iterator[tuple[Entry, Extent]]:
        """Each entry that has addresses in the extent, with those addresses."""
        owners, address = self.owners[extent.table], extent.start
        while address < extent.end:
            entry = owners.get(address)
            end = min(extent.end, entry.extent.end) if entry else address + 1
            if entry:
                yield entry, Extent(extent.table, address, end - address)
            address = end

    def _bit_entries(self, interface: Interface) -> Iterator[Entry]:
        registers: dict[Extent, list[Bit]] = {}
        for tag in interface.tags:
            for first, is_status in ((tag.modbus, False), (tag.status, True)):
                if first is None or first.bit is None:
                    continue
                for position in range(1 if is_status else tag.type.length):
                    place = first.plus(position)
                    mask = codec.bit_mask(place.bit or 0, self.order if is_status else self.order_of(tag))
                    bits = registers.setdefault(Extent(place.table, place.start, 1), [])
                    bits.append(Bit(tag, position, mask, is_status))
        return (Entry(Use.BITS, extent, bits=tuple(bits)) for extent, bits in registers.items())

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


def is_read_only(tag: Tag) -> bool:
    return not tag.writable or bool(tag.encoding and tag.encoding.read_only)


def _start(entry: Entry) -> int:
    return entry.extent.start


def _distance(extent: Extent, address: int) -> int:
    return max(extent.start - address, address - extent.end + 1, 0)


def _entries(interface: Interface) -> Iterator[Entry]:
    def at(address: Address, length: int) -> Extent:
        return Extent(address.table, address.start, length)

    if (system := interface.modbus.system) is not None:
        yield Entry(Use.SYSTEM, Extent(Table.INPUT, system, SYSTEM_BLOCK_REGISTERS))
        yield Entry(Use.SYSTEM, Extent(Table.HOLDING, system, 1))
    for tag in interface.tags:
        if tag.modbus and tag.modbus.bit is None:
            yield Entry(Use.VALUE, at(tag.modbus, tag.element_registers * tag.type.length), tag)
        if tag.status and tag.status.bit is None:
            yield Entry(Use.STATUS, at(tag.status, 1), tag)
    for selector in interface.selectors:
        if selector.register is not None:
            yield Entry(Use.COMMAND, Extent(Table.HOLDING, selector.register, 1), selector=selector)
        if selector.coils is not None:
            yield Entry(Use.COMMAND, Extent(Table.COIL, selector.coils, len(selector.outputs)), selector=selector)
