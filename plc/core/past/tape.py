"""A run's events in numbered blocks, so that a replay can begin anywhere, and the programs that they speak of."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from plc.core.recording.file import Event
from plc.core.recording.recorded_program import RecordedProgram

T = TypeVar("T")

_KEPT_BLOCKS = 64
_KEPT_PROGRAMS = 6


class _Recent(Generic[T]):
    def __init__(self, most: int) -> None:
        self._most, self.kept = most, dict[int, T]()

    def get(self, number: int, make: Callable[[int], T]) -> T:
        kept = self.kept
        found = kept[number] = kept.pop(number) if number in kept else make(number)
        if len(kept) > self._most:
            del kept[next(iter(kept))]
        return found


class Tape(ABC):
    header: Event

    def __init__(self) -> None:
        self.last_scan = 0  # up to which the run went on after its last event
        self._end: tuple[int, int] | None = None
        self._blocks, self._programs = _Recent[list[Event]](_KEPT_BLOCKS), _Recent[RecordedProgram](_KEPT_PROGRAMS)

    def block(self, number: int) -> list[Event] | None:
        """None past the end."""
        if (self._end and number > self._end[0]) or not self._has_block(number):
            return None
        events = self._blocks.get(number, self._read_block)
        return events[: self._end[1]] if self._end and number == self._end[0] else events

    def end_at(self, position: tuple[int, int], last_scan: int) -> None:
        """Leaves out that event and all later ones."""
        self._end, self.last_scan = position, last_scan

    def program(self, generation: int) -> RecordedProgram:
        return self._programs.get(generation, self._compile)

    def _compile(self, generation: int) -> RecordedProgram:
        """An engineer often loads a program that has run before, which then needs no second compile."""
        event = self._program_event(generation)
        sources = event["project"], event.get("counts_characters")
        same = (each for each in self._programs.kept.values() if each.event["project"] == sources[0])
        engine = next((each.engine for each in same if each.event.get("counts_characters") == sources[1]), None)
        return RecordedProgram(self.header, event, engine)

    @abstractmethod
    def _has_block(self, number: int) -> bool: ...

    @abstractmethod
    def _read_block(self, number: int) -> list[Event]: ...

    @abstractmethod
    def _program_event(self, generation: int) -> Event:
        """The header, or a `load`."""
