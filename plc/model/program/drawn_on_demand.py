"""A program's diagrams, each drawn when something first asks for it. A test or a simulation seldom does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping

from plc.model.program.diagram import Diagram


class DrawnOnDemand(MutableMapping[str, Diagram]):
    """It is pickled and copied as a plain dict, so a server gets finished diagrams."""

    def __init__(self) -> None:
        self._entries: dict[str, Diagram | Callable[[], Diagram]] = {}

    def promise(self, key: str, draw: Callable[[], Diagram]) -> None:
        """`draw` must not fail, since nobody would be there to report it."""
        self._entries[key] = draw

    def __getitem__(self, key: str) -> Diagram:
        entry = self._entries[key]
        if not isinstance(entry, Diagram):
            entry = self._entries[key] = entry()
        return entry

    def __setitem__(self, key: str, diagram: Diagram) -> None:
        self._entries[key] = diagram

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Diagram]]]:
        return dict, (dict(self),)
