"""A row of the list on its way to being a tag. Each stage of the import fills in some of its fields."""

from __future__ import annotations

from dataclasses import field
from fractions import Fraction

from plc.importers.lists.findings import Place
from plc.importers.lists.headings import Role
from plc.importers.lists.rows import Row
from plc.importers.lists.words import Access, ListedType
from plc.model.datatypes import LREAL, REAL, UINT, DataType, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, Table, register_count

_LARGEST_REAL = Fraction(3 * 10**38)


@dataclass
class Register:
    row: Row
    listed_type: ListedType | None = None
    address: Address = Address(Table.HOLDING, 0)
    span: int | None = None  # the registers that its address covers, as in 1001-1002
    bits: str = ""  # as listed, if it is a part of a register that can be no tag of its own
    wire: DataType = UINT
    access: Access = Access.READ
    order: str = "ABCD"
    scale: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)
    unit: str = ""
    value: Fraction | str | None = None
    minimum: Fraction | None = None
    maximum: Fraction | None = None
    labels: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # these make its `doc`
    name: str = ""

    @property
    def place(self) -> Place:
        return self.row.place

    @property
    def label(self) -> str:
        """What the list calls it."""
        return self.row[Role.NAME] or self.row[Role.DESCRIPTION].partition("\n")[0]

    @property
    def count(self) -> int:
        """How many addresses it takes."""
        return self.wire.width // 2 if self.wire.kind is Kind.STRING else register_count(self.wire)

    @property
    def is_number(self) -> bool:
        return self.wire.kind not in (Kind.BOOL, Kind.STRING)

    @property
    def has_word_order(self) -> bool:
        return self.is_number and self.wire.width > 2

    @property
    def is_scaled(self) -> bool:
        return self.scale != 1 or self.offset != 0

    @property
    def is_writable(self) -> bool:
        return self.address.table.is_writable and self.access is not Access.READ

    @property
    def type(self) -> DataType:
        """The tag's. A scaled one must be fine enough to tell each raw value from the next."""
        if not self.is_scaled:
            return self.wire
        is_small = self.wire.width <= 2 and abs(self.offset / self.scale) < 2**20 and 1e-20 < abs(self.scale) < 1e20
        real = REAL if is_small else LREAL
        return real.array(self.wire.count) if self.wire.count else real

    def scaled(self, raw: Fraction) -> Fraction:
        return raw * self.scale + self.offset

    def raw(self, value: Fraction) -> Fraction:
        return (value - self.offset) / self.scale

    @property
    def reach(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest value that its registers can show."""
        wire = self.wire
        ends = (-_LARGEST_REAL, _LARGEST_REAL) if wire.kind is Kind.REAL else (wire.minimum, wire.maximum)
        low, high = sorted(self.scaled(Fraction(end)) for end in ends)
        return low, high
