"""What a project claims about its own signals, and where its scan notes the claims that fail."""

from __future__ import annotations

from enum import Enum
from typing import Final, NamedTuple

from plc.model.datatypes import DataType
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass


class CheckKind(Enum):
    ALWAYS = "always"
    NEVER = "never"
    REACHABLE = "reachable"
    ASSUME = "assume"


@dataclass(frozen=True)
class Check:
    """`text` is an expression of Structured Text, which is judged at the end of each scan."""

    name: str
    kind: CheckKind
    text: str
    member: str = ""  # of a system: the one whose plain names the text uses
    span: Span | None = None
    doc: str = ""


class Cell:
    """Offsets within the memory of one watched check. A note is the number of a scan, as a ULINT, and some values."""

    IS_FAILING: Final = 0  # BOOL
    STARTS: Final = 8  # ULINT: how often it has begun to fail
    LAST_NOTE: Final = 16  # of the last such time. That of the first time follows it.


class NotedValue(NamedTuple):
    """Its quality bytes follow it."""

    written: str  # as the check names it
    signal: str
    type: DataType
    offset: int  # within a note
    labels: tuple[tuple[int, str], ...]


class WatchedCheck(NamedTuple):
    check: Check
    cell: int
    note_size: int
    values: tuple[NotedValue, ...]


class CheckWatch(NamedTuple):
    """None of this memory has a name, so it is no part of a checksum or of retained state."""

    checks: tuple[WatchedCheck, ...] = ()
    totals: tuple[int, ...] = ()  # a ULINT for each controller, which counts the starts of all its checks
