"""Where OpenPLC's Modbus server has the located variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.program.modbus import Table


class Area(NamedTuple):
    table: Table
    stride: int  # the addresses that one slot takes
    most: int  # slots: bits, words, double words or long words


# Those of one table follow each other in this order.
AREAS = {
    "IX": Area(Table.DISCRETE, 1, 8192),
    "QX": Area(Table.COIL, 1, 8192),
    "MX": Area(Table.COIL, 1, 8192),
    "IW": Area(Table.INPUT, 1, 1024),
    "QW": Area(Table.HOLDING, 1, 1024),
    "MW": Area(Table.HOLDING, 1, 1024),
    "MD": Area(Table.HOLDING, 2, 1024),
    "ML": Area(Table.HOLDING, 4, 1024),
}


@dataclass(frozen=True)
class LocatedMap:
    """A project of OpenPLC Editor may make an area smaller, which moves those after it."""

    sizes: Mapping[str, int] = field(default_factory=dict)

    def slots(self, name: str) -> int:
        return self.sizes.get(name, AREAS[name].most)

    def start(self, name: str) -> int:
        return self._length(list(AREAS)[: list(AREAS).index(name)], AREAS[name].table)

    def tables(self) -> tuple[tuple[Table, int], ...]:
        """How many addresses each table has."""
        return tuple((table, self._length(list(AREAS), table)) for table in Table)

    def _length(self, names: list[str], table: Table) -> int:
        return sum(self.slots(name) * AREAS[name].stride for name in names if AREAS[name].table is table)
