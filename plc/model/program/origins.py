"""Whose code stands behind each name that a program uses."""

from __future__ import annotations

from dataclasses import field

from plc.model.lazy_dataclasses import dataclass


@dataclass
class Origins:
    """A user's own name hides a built-in one, so a file that goes missing may change the logic without an error."""

    own: set[str] = field(default_factory=set)
    built_in: set[str] = field(default_factory=set)

    def note(self, kind: str, name: str, is_own: bool) -> None:
        (self.own if is_own else self.built_in).add(f"{kind} {name.upper()}")

    def add(self, other: Origins, suffix: str = "") -> None:
        self.own.update(name + suffix for name in other.own)
        self.built_in.update(name + suffix for name in other.built_in)

    def replaced_in(self, successor: Origins) -> list[str]:
        """The user's own that give way to built-in ones there."""
        return sorted((self.own - successor.own) & successor.built_in)
