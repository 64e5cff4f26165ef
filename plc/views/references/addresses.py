"""Which Modbus addresses a controller's tags and commands take, on its own server and on its field devices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from plc.model.program import Address, Interface, Selector, Table, Tag, register_count
from plc.model.program.modbus import REGISTER_BITS


class Claim(NamedTuple):
    """One element after another, from `address`."""

    name: str
    address: Address
    registers: int = 1  # or bits, for one element
    tag: Tag | None = None  # whose elements these are

    def at(self, position: int) -> Address:
        return self.address.plus(position * self.registers)

    def names_within(self, address: Address, count: int = 1) -> list[str]:
        """Of the signal, or of its elements, that lie in so many addresses."""
        if address.table is not self.address.table:
            return []
        own, (start, end) = _bits(self.address, self.registers), _bits(address, count)
        size, length = own[1] - own[0], self.tag.type.length if self.tag else 1
        positions = range(max(0, (start - own[0]) // size), min(length, -((own[0] - end) // size)))
        if self.tag and self.tag.type.count and len(positions) < length:
            return [self.tag.element(position).name for position in positions]
        return [self.name] if positions else []


def _bits(address: Address, count: int) -> tuple[int, int]:
    start = address.start * REGISTER_BITS + (address.bit or 0)
    return start, start + count * (REGISTER_BITS if address.bit is None else 1)


def served(tag: Tag) -> Claim | None:
    return Claim(tag.name, tag.modbus, tag.element_registers, tag) if tag.modbus else None


def polled(tag: Tag) -> Claim | None:
    return Claim(tag.name, tag.field.address, register_count(tag.field.type), tag) if tag.field else None


def command_claims(selector: Selector) -> Iterator[Claim]:
    if selector.register is not None:
        yield Claim(selector.name, Address(Table.HOLDING, selector.register))
    for at, output in enumerate(selector.outputs) if selector.coils is not None else ():
        yield Claim(f"{selector.name}.{output}", Address(Table.COIL, (selector.coils or 0) + at))


def served_claims(interface: Interface) -> Iterator[Claim]:
    yield from filter(None, map(served, interface.tags))
    yield from (claim for selector in interface.selectors for claim in command_claims(selector))
