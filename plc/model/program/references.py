"""Where a program reads and writes its memory, and where it names its parameters, macros and POUs.

A compile collects these only if its `Sources` ask for them, since only the cross-reference needs them.
"""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.interface import Signal

BARE = "$"  # the path `$Scale` opens the diagram with the key `Scale`, in no instance and so without values


class Region(NamedTuple):
    """Bytes of memory. An index that is computed repeats them: `repeats` has a stride and a count for each."""

    offset: int
    size: int
    repeats: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def of(signal: Signal) -> Region:
        return Region(signal.offset, signal.type.size)

    @property
    def end(self) -> int:
        return self.offset + self.size + sum(stride * (passes - 1) for stride, passes in self.repeats)

    def meets(self, start: int, end: int) -> bool:
        if not (self.offset < end and start < self.end):
            return False
        if not self.repeats:
            return True
        (stride, passes), one = self.repeats[0], self._replace(repeats=self.repeats[1:])
        near = range(max(0, (start - one.end) // stride), min(passes, (end - self.offset) // stride + 1))
        return any(one.meets(start - at * stride, end - at * stride) for at in near)


class Spot(NamedTuple):
    """A box or a line of one diagram, which all its instances share. With neither, it lies outside the diagram."""

    key: str
    box: int | None = None
    line: int | None = None  # as the diagram numbers it
    position: Position | None = None
    text: str = ""  # such as `s: panel.start`, where the box or the line does not say enough


class Mention(NamedTuple):
    path: str  # of the instance
    spot: Spot


class Use(NamedTuple):
    region: Region
    is_write: bool
    path: str
    spot: Spot
    through: str = ""  # the VAR_IN_OUT by which the code knows it


class Passage(NamedTuple):
    """A port that gets a copy. Who reads the copy reads the source, and who writes the source decides the copy."""

    source: Region
    target: Region
    name: str = ""  # of the port, if users know of one
    leads_on: bool = True  # to the readers of the target
    leads_back: bool = True  # to the writers of the source


@dataclass
class Definition:
    """A name that is no signal."""

    kind: str  # such as "parameter", "macro" or "function"
    name: str
    key: str | None = None  # of the diagram that shows it
    value: str = ""
    doc: str = ""
    position: Position | None = None
    mentions: list[Mention] = field(default_factory=list)
    first_path: str | None = None  # of an instance


@dataclass
class References:
    uses: list[Use] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    definitions: dict[tuple[str, str], Definition] = field(default_factory=dict)
    locations: dict[Region, str] = field(default_factory=dict)  # such as `%QX0.0`

    def define(self, kind: str, name: str, scope: str = "") -> Definition:
        identity = (kind, f"{scope}.{name}".casefold())
        return self.definitions.get(identity) or self.definitions.setdefault(identity, Definition(kind, name))
