"""Finds all that is free in a program's scans. Two programs that are compared share what they name alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from plc.core.registers.points import points_of
from plc.model.datatypes import Kind, Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Program, Role, Signal, Tag
from plc.model.program.members import members_of
from plc.proofs.freedoms import (
    FreeAlarmOrder,
    FreeCalendar,
    FreeCommand,
    Freedom,
    FreeSeed,
    FreeValue,
    is_writable,
    limits_of,
)
from plc.proofs.workspace import Choices, Side

MOST_FREE_ELEMENTS = 4096  # of one array. A longer one is still free in a proof, but no counterexample changes it

Named = TypeVar("Named")


class Surroundings:
    def __init__(self, sides: Sequence[Side], also_free: Sequence[Signal]) -> None:
        """`also_free` are signals of the first side, or elements of them."""
        self._sides, self._also_free = sides, also_free
        self.choices = Choices()
        self.freedoms: list[Freedom] = []
        self.forced: list[FreeValue] = []  # which the program's own stores must not change
        self.too_long: list[range] = []  # in memory
        self._added: set[str] = set()
        self._covered: set[int] = set()  # where the elements start
        self._named = {self._whole(each).name for each in also_free}
        self._polled = {side.base: _polled_names(side.program) for side in sides}
        self._linked = {side.base: _written_by_links(side.program) for side in sides}
        self._add_values()
        for selectors in self._by_name(lambda program: ((each.name, each) for each in program.interface.selectors)):
            self.freedoms.append(FreeCommand(self.choices, selectors))
        for alarms in self._by_name(lambda program: ((each.name, each) for each in program.interface.alarms)):
            self.freedoms.append(FreeAlarmOrder(self.choices, alarms))
        if any(side.program.interface.calendar_offset is not None for side in sides):
            self.freedoms.append(FreeCalendar(self.choices))
        self.seeds = [FreeSeed(self.choices, seed) for seed in sides[0].program.seeds] if len(sides) == 1 else []
        self.freedoms += self.seeds

    def _by_name(self, listed: Callable[[Program], Iterable[tuple[str, Named]]]) -> list[dict[int, Named]]:
        found: dict[str, dict[int, Named]] = {}
        for side in self._sides:
            for name, each in listed(side.program):
                found.setdefault(name.casefold(), {})[side.base] = each
        return list(found.values())

    def _add_values(self) -> None:
        for tags in self._by_name(lambda program: ((tag.name, tag) for tag in program.interface.tags)):
            if any(self._is_free(base, tag) for base, tag in tags.items()):
                self._add({base: tag for base, tag in tags.items() if tag.writable or self._is_free(base, tag)}, None)
        for signal in self._also_free:
            whole = self._whole(signal)
            places = {side.base: side.program.signals.get(whole.name.casefold()) for side in self._sides}
            position = None if whole.type == signal.type else (signal.offset - whole.offset) // whole.type.width
            self._add({base: each for base, each in places.items() if each}, position)

    def _whole(self, signal: Signal) -> Signal:
        """The tag, if the name is another one for a tag."""
        program = self._sides[0].program
        whole = (
            program.signals.get(signal.name.casefold()) or program.signals[signal.name.casefold().rpartition("[")[0]]
        )
        same_place = (tag for tag in program.interface.tags if (tag.offset, tag.type) == (whole.offset, whole.type))
        return whole if is_writable(whole) else next(filter(is_writable, same_place), whole)

    def _is_free(self, base: int, tag: Tag) -> bool:
        is_input = tag.role in (Role.INPUT, Role.NEVER_WRITTEN) or tag.name in self._linked[base]
        return tag.name in self._polled[base] or (tag.writable and is_input)

    def _add(self, places: dict[int, Signal], only: int | None) -> None:
        base, signal = next(iter(places.items()))
        if other := next((each for each in places.values() if each.type != signal.type), None):
            raise PlcError(f"the input '{signal.name}' is {signal.type} in one program and {other.type} in the other")
        if only is None and _choices_needed(signal) > MOST_FREE_ELEMENTS:
            self._leave_unmodelled(places)
            return
        memory = next(side.program.memory for side in self._sides if side.base == base)
        for position, element in enumerate(signal.elements()):
            if only not in (None, position) or element.name in self._added:
                continue
            own = [side + each.offset + position * each.type.width for side, each in places.items()]
            is_shared = not self._covered.isdisjoint(own)
            self._added.add(element.name)
            self._covered.update(own)
            initial = element.read(memory), element.quality(memory)
            has_quality = self._has_free_quality(places)
            may_rest = is_shared or self._may_differ_unwritten(places, position, has_quality)
            is_forced = not is_writable(signal) and signal.name not in self._polled[base]
            freedom = FreeValue(self.choices, places, position, initial, has_quality, may_rest and not is_forced)
            self.freedoms.append(freedom)
            self.forced += [freedom] if is_forced else []

    def _leave_unmodelled(self, places: dict[int, Signal]) -> None:
        """All that a write would change."""
        for side in (side for side in self._sides if side.base in places):
            signal = places[side.base]
            parts = [(signal.offset, signal.type.size)]
            if isinstance(signal, Tag) and signal.written_flag is not None:
                parts.append((signal.written_flag, 1))
            stays_good = isinstance(signal, Tag) and not (signal.is_assigned or signal.quality(side.program.memory))
            if signal.quality_offset is not None and (self._has_free_quality(places) or not stays_good):
                parts.append((signal.quality_offset, signal.type.length))
            self.too_long += (range(side.base + start, side.base + start + size) for start, size in parts)

    def _has_free_quality(self, places: dict[int, Signal]) -> bool:
        return any(
            each.quality_offset is not None and (each.name in self._polled[base] or each.name in self._named)
            for base, each in places.items()
        )

    def _may_differ_unwritten(self, places: dict[int, Signal], position: int, has_quality: bool) -> bool:
        """Whether a scan with no write can differ from each scan with one."""
        starts = set()
        for side in (side for side in self._sides if side.base in places):
            tag, memory = places[side.base], side.program.memory
            if not isinstance(tag, Tag) or not self._is_free(side.base, tag):
                return True
            element, (low, high) = tag.element(position) if tag.type.count else tag, limits_of(tag)
            is_moved = tag.written_flag is not None or tag.is_assigned or tag.is_alarm_signal
            is_outside = tag.type.kind is not Kind.STRING and not low <= element.read(memory) <= high
            if is_moved or is_outside or (not has_quality and element.quality(memory) is not Quality.GOOD):
                return True
            starts.add((memory[element.offset : element.offset + element.type.size], low, high))
        return len(starts) > 1  # two programs start with different values


def _choices_needed(signal: Signal) -> int:
    return signal.type.size if signal.type.kind is Kind.STRING else signal.type.length


def _polled_names(program: Program) -> set[str]:
    """A system's own tags no longer say which of them a link supplies."""
    owners = [(f"{each.name}.", each.interface) for each in members_of(program.interface)] or [("", program.interface)]
    return {
        prefix + tag.name
        for prefix, interface in owners
        for tag in interface.tags
        if tag.is_device_signal or (tag.field and not tag.is_output)
    }


def _written_by_links(program: Program) -> set[str]:
    """A proof leaves the links out, so all that one member can write into another must be free."""
    members, names = members_of(program.interface), set[str]()
    for master, link in ((member, link) for member in members for link in member.links):
        target = members[link.target]
        extents = [point.extent for point in points_of(master.interface, link.device) if point.tag.is_output]
        for tag in target.interface.tags if extents else ():
            if first := tag.modbus:
                last = first.plus(tag.element_registers * tag.type.length - 1)
                if any(at.table is first.table and at.start <= last.start and first.start < at.end for at in extents):
                    names.add(f"{target.name}.{tag.name}")
    return names
