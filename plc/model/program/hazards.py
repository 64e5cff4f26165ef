"""Operations that can go wrong in a scan without ending it. Only a compile with `Sources.notes_hazards` lists them."""

from __future__ import annotations

from enum import Enum

from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass


class HazardKind(Enum):
    DIVISION = "division by zero"
    INDEX = "index out of range"
    OVERFLOW = "overflow"


@dataclass(frozen=True, slots=True)
class Hazard:
    kind: HazardKind
    span: Span
    where: str  # the POU, or the path of the YAML block
    description: str  # such as "'total / count' divides by zero"
    flag: int  # the offset of a nameless BOOL, which is true at the end of a scan in which this happened
