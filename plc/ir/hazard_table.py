"""Gives each hazard of a program a flag in memory."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from plc import ir
from plc.model.datatypes import BOOL, DataType
from plc.model.diagnostics import Span
from plc.model.program.hazards import Hazard, HazardKind

_LONGEST_QUOTE = 70


class HazardTable:
    def __init__(self, allocate: Callable[[DataType], int]) -> None:
        self._allocate = allocate
        self._hazards: dict[tuple[HazardKind, Span, str, str], Hazard] = {}

    def flag(self, kind: HazardKind, span: Span, where: str, subject: str, complaint: str) -> int:
        """One operation has one flag of a kind, however often it is lowered.

        The last complaint stays, since a result that overflows twice meets its narrowest type last.
        """
        key, description = (kind, span, where, subject), f"{subject} {complaint}"
        known = self._hazards.get(key) or Hazard(kind, span, where, description, self._allocate(BOOL))
        self._hazards[key] = replace(known, description=description)
        return known.flag

    def listed(self) -> list[Hazard]:
        return sorted(self._hazards.values(), key=lambda each: each.span.start)

    def clearings(self) -> list[ir.Statement]:
        """They start each scan."""
        return [ir.Store(ir.Load(BOOL, each.flag), ir.FALSE) for each in self._hazards.values()]


def quoted(operation: str) -> str:
    """The end of a long one tells it from the operations that it contains."""
    return f"'{operation}'" if len(operation) <= _LONGEST_QUOTE else f"'{operation[:30]}…{operation[-30:]}'"
