"""What a user calls each place in memory."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from plc.model.datatypes import BOOL, USINT, Buffer, DataType, Kind, Value
from plc.model.diagnostics import first_few
from plc.model.program import Program, Selector, Signal, Tag, UnknownSignal
from plc.model.program.alarms import Alarm
from plc.model.program.charts import Part
from plc.model.program.diagram import PREVIOUS
from plc.model.program.members import Member, members_of

_BIT = re.compile(r"(.+)\.(?:%X)?([0-9]{1,2})", re.IGNORECASE)
_ALARM_PARTS = ("$alarm", "$cause", "$times", "$patience")


class Aspect(Enum):
    VALUE = "value"
    QUALITY = "quality"


class Cell(NamedTuple):
    """One value: a scalar, a string, an element of an array or a bit of a word, or else the quality of one."""

    whole: Signal
    position: int = 0
    aspect: Aspect = Aspect.VALUE
    bit: int | None = None

    @property
    def signal(self) -> Signal:
        return self.whole if self.whole.type.count is None else self.whole.element(self.position)

    @property
    def name(self) -> str:
        return self.signal.name + ("" if self.bit is None else f".{self.bit}")

    @property
    def offset(self) -> int:
        if self.aspect is Aspect.QUALITY:
            return (self.whole.quality_offset or 0) + self.position
        return self.whole.offset + self.position * self.whole.type.width

    @property
    def stored_type(self) -> DataType:
        return USINT if self.aspect is Aspect.QUALITY else self.whole.type.element

    @property
    def type(self) -> DataType:
        return self.stored_type if self.bit is None else BOOL

    @property
    def size(self) -> int:
        return self.stored_type.width

    @property
    def identity(self) -> tuple[str, int, Aspect, int | None]:
        """The same in every version of the program."""
        return self.whole.name.casefold(), self.position, self.aspect, self.bit

    def read(self, memory: Buffer) -> Value:
        value = self.stored_type.unpack(memory, self.offset)
        return value if self.bit is None else bool(value >> self.bit & 1)

    def data(self, memory: Buffer) -> bytes:
        """For comparing, since NaN equals nothing."""
        data = bytes(memory[self.offset : self.offset + self.size])
        if self.bit is not None:
            return bytes([data[self.bit // 8] >> self.bit % 8 & 1])
        return data.partition(b"\0")[0] if self.stored_type.kind is Kind.STRING else data

    def covers(self, offset: int, bit: int | None) -> bool:
        return 0 <= offset - self.offset < self.size and (self.bit is None or bit in (None, self.bit))


class _Span(NamedTuple):
    start: int
    end: int
    rank: int
    signal: Signal
    aspect: Aspect


class Names:
    """Of several names for one place, it takes a tag's, and else the one that lies least deep in the project."""

    def __init__(self, program: Program) -> None:
        self.program, self.interface = program, program.interface
        self._cells: dict[int, Cell | None] = {}
        self._hidden: dict[str, bool] = {}
        self.seeds = {signal.offset for signal in program.seeds}
        self.instances = {path.casefold(): block.name for path, block in program.instances.items()}

    @cached_property
    def _spans(self) -> tuple[list[_Span], list[int], list[int]]:
        """In the order of their starts, with those starts, and with the furthest end so far."""
        spans = []
        for order, signal in enumerate(self.program.signals.values()):
            doubts = 2 * self.is_hidden(signal) + (not isinstance(signal, Tag))
            rank = (doubts << 50) + (signal.name.count(".") << 30) + order
            spans.append(_Span(signal.offset, signal.offset + signal.type.size, rank, signal, Aspect.VALUE))
            if (start := signal.quality_offset) is not None:
                spans.append(_Span(start, start + signal.type.length, rank, signal, Aspect.QUALITY))
        spans.sort(key=lambda each: each.start)
        return spans, [each.start for each in spans], list(accumulate((each.end for each in spans), max))

    def _covering(self, offset: int) -> list[_Span]:
        (spans, starts, ends), found = self._spans, []
        at = bisect_right(starts, offset) - 1
        while at >= 0 and ends[at] > offset:
            found += [spans[at]] if spans[at].end > offset else []
            at -= 1
        return sorted(found, key=lambda each: each.rank)

    def at(self, offset: int, bit: int | None = None) -> Cell | None:
        if offset not in self._cells:
            self._cells[offset] = None
            for start, _, _, signal, aspect in self._covering(offset)[:1]:
                width = 1 if aspect is Aspect.QUALITY else signal.type.width
                self._cells[offset] = Cell(signal, (offset - start) // width, aspect)
        cell = self._cells[offset]
        if cell and bit is not None and cell.aspect is Aspect.VALUE and cell.type.is_integer:
            return cell._replace(bit=bit + 8 * (offset - cell.offset))
        return cell

    def usual(self, cell: Cell) -> Cell:
        """The same place by the name that explanations use."""
        return self.at(cell.offset, cell.bit) or cell

    def original(self, cell: Cell) -> Cell:
        """The wire that a feedback copy is made of, or else the cell itself."""
        signal = self.program.signals.get(cell.whole.name.casefold().removesuffix(PREVIOUS))
        return self.usual(cell._replace(whole=signal)) if signal else cell

    def aliases(self, cell: Cell) -> list[Signal]:
        return [each.signal for each in self._covering(cell.offset)]

    def again(self, cell: Cell) -> Cell | None:
        """A cell of another version of the program, in this one."""
        signal = self.program.signals.get(cell.whole.name.casefold())
        if signal is None or cell.position >= signal.type.length:
            return None
        lacks_quality = cell.aspect is Aspect.QUALITY and signal.quality_offset is None
        lacks_bit = cell.bit is not None and not (signal.type.is_integer and cell.bit < signal.type.bits)
        return None if lacks_quality or lacks_bit else cell._replace(whole=signal)

    def find(self, name: str) -> tuple[Signal, int | None]:
        """A signal or an element as users name it, and a bit of it. A block with one output stands for that output."""
        signals, folded = self.program.signals, name.casefold()
        try:
            return self.program.signal(name), None
        except UnknownSignal as unknown:
            error = unknown
        if bit := _BIT.fullmatch(name):
            with suppress(UnknownSignal):
                word = self.program.signal(bit[1])
                if word.type.is_integer and word.type.count is None and int(bit[2]) < word.type.bits:
                    return word, int(bit[2])
        if f"{folded}.$alarm" in signals:
            return signals[f"{folded}.active"], None
        if self.is_step(folded):
            return signals[f"{folded}.x"], None
        inside = [each for key, each in signals.items() if key.rpartition(".")[0] == folded]
        if len(inside := [each for each in inside if not self.is_hidden(each)]) == 1:
            return inside[0], None
        if inside:
            listed = first_few([each.name for each in inside])
            raise UnknownSignal(f"'{name}' has several signals. Ask about one of them: {listed}")
        raise error

    # What a signal is

    def is_hidden(self, signal: Signal) -> bool:
        """Whether it is the compiler's own, or a block's inner state. Users' names may begin with `_` too."""
        if (found := self._hidden.get(name := signal.name)) is None:
            owner, _, last = name.casefold().rpartition(".")
            is_state = last[:1] == "_" and (signal.offset in self._block_offsets or last == Part.NEXT.casefold())
            is_action = owner.rpartition(".")[2][:1] == "_" and f"{owner}._x" in self.program.signals
            is_own = ("$" in name and last != "$mode") or name[:2] == "__" or ".__" in name
            found = self._hidden[name] = is_state or is_action or is_own
        return found

    @cached_property
    def _block_offsets(self) -> set[int]:
        """Of the library blocks' hidden fields, which have as many names as their instances."""
        fields = (each for owner in self.instances for each in self._fields.get(owner, ()))
        return {each.offset for each in fields if each.name.rpartition(".")[2][:1] == "_"}

    def is_step_flag(self, cell: Cell) -> bool:
        owner, _, last = cell.whole.name.casefold().rpartition(".")
        return last == "x" and self.is_step(owner)

    def is_step(self, folded: str) -> bool:
        return f"{folded}.x" in self.program.signals and folded in self._steps

    @cached_property
    def _steps(self) -> set[str]:
        """A program's own steps also go by their bare names."""
        found = (
            self.program.signal(each.signal(step.active)) for each in self.program.charts for step in each.chart.steps
        )
        return {alias.name.casefold().removesuffix(".x") for signal in found for alias in self.aliases(Cell(signal))}

    def instance(self, cell: Cell) -> tuple[str, str]:
        """The case-folded name and the type of the library block whose pin or state it is; else two empty texts."""
        for signal in self.aliases(cell):
            owner = signal.name.casefold().rpartition(".")[0]
            if owner in self.instances and not signal.name.endswith(PREVIOUS):
                return owner, self.instances[owner]
        return "", ""

    @cached_property
    def _fields(self) -> dict[str, list[Signal]]:
        found = defaultdict(list)
        for folded, signal in self.program.signals.items():
            owner, _, last = folded.rpartition(".")
            if (owner in self.instances and not last.endswith(PREVIOUS)) or last in _ALARM_PARTS:
                found[owner].append(signal)
        return found

    def state_of(self, owner: str) -> list[Signal]:
        """The hidden fields of a library block or an alarm."""
        return [each for each in self._fields.get(owner, ()) if self.is_hidden(each)]

    def pins_of(self, owner: str) -> list[Signal]:
        return [each for each in self._fields.get(owner, ()) if not self.is_hidden(each)]

    def alarm(self, cell: Cell) -> Alarm | None:
        is_part = isinstance(cell.whole, Tag) and cell.whole.is_alarm_signal
        return self.interface.alarms_as_written.get(cell.whole.name.rpartition(".")[0]) if is_part else None

    def command(self, cell: Cell) -> tuple[Selector, int] | None:
        """The selector and the number, of a command's output. The selector's own signal has the number 0."""
        folded = cell.whole.name.casefold()
        selector = None if isinstance(cell.whole, Tag) else self.interface.selectors_by_name.get(folded)
        return (selector, 0) if selector else self.interface.commands.get(folded)

    def member(self, offset: int) -> Member | None:
        return next((each for each in members_of(self.interface) if 0 <= offset - each.base < each.size), None)

    def nesting(self, cell: Cell) -> int:
        """0 at the top of a project, which the pins of its blocks, its macros and its instances belong to."""
        parts = [each for each in cell.whole.name.split(".") if not each.isdecimal()]
        return max(
            0, len(parts) - 2 - bool(self.member(cell.offset)) - self.is_step(cell.name.casefold().rpartition(".")[0])
        )

    def is_simulated(self, cell: Cell) -> bool:
        return f"{cell.whole.name.casefold()}$written" in self.program.signals
