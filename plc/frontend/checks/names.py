"""Finds the signal that a name stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plc.frontend.iec.check.locations import parse_location
from plc.model.datatypes import DataType, Value
from plc.model.diagnostics import did_you_mean
from plc.model.program import Program, Signal
from plc.model.program.members import members_of, require_system
from plc.model.program.vocabulary import Vocabulary

# A name in pieces: `pump[0].motor` is ("pump", 0, "motor"). Words are case-folded.
Pieces = Sequence[str | int]
Constant = tuple[DataType, Value]


class Names:
    """Those of a whole program, or of one member of a system."""

    def __init__(self, program: Program, member: str = "") -> None:
        self.program = program
        self._member = require_system(program.interface).member(member).name.casefold() if member else ""
        self.vocabulary = program.vocabularies.get(self._member) or Vocabulary()

    def _whole(self, pieces: Pieces) -> list[str | int]:
        return [self._member, *pieces] if self._member else list(pieces)

    def _owner(self, pieces: Pieces) -> tuple[Pieces, Vocabulary, Pieces]:
        """The member's name if there is one, its vocabulary, and the rest of the name."""
        whole, vocabularies = self._whole(pieces), self.program.vocabularies
        if len(whole) > 1 and whole[0] in vocabularies:
            return whole[:1], vocabularies[str(whole[0])], whole[1:]
        return (), self.vocabulary, whole

    def signal(self, pieces: Pieces) -> Signal | None:
        member, vocabulary, own = self._owner(pieces)
        if len(own) == 1 and str(own[0]).startswith("%"):
            return self._located(member, vocabulary, str(own[0]))
        found = self._spelt([*member, *own])
        if found is None and (instance := vocabulary.instances.get(str(own[0]))):
            return self._spelt([*member, instance, *own[1:]])
        return found

    def _spelt(self, whole: Pieces) -> Signal | None:
        return next(filter(None, map(self.program.signals.get, _spellings(whole))), None)

    def _located(self, member: Pieces, vocabulary: Vocabulary, written: str) -> Signal | None:
        location = parse_location(written)
        signal = location and vocabulary.locations.get(str(location._replace(size=location.size or "X")).casefold())
        if not (signal and member):
            return signal or None
        owner = require_system(self.program.interface).member(str(member[0]))
        quality = None if signal.quality_offset is None else owner.base + signal.quality_offset
        name = f"{owner.name}.{signal.name}"
        return replace(signal, name=name, offset=owner.base + signal.offset, quality_offset=quality)

    def main_output(self, pieces: Pieces) -> Signal | None:
        """Of the block that has this name: `out`, or else its first."""
        _, vocabulary, own = self._owner(pieces)
        return self.signal([*pieces, vocabulary.first_outputs.get(".".join(map(str, own)), "out")])

    def constant(self, pieces: Pieces) -> Constant | None:
        _, vocabulary, own = self._owner(pieces)
        return vocabulary.constants.get(".".join(map(str, own)))

    def member_of(self, signal: Signal) -> str:
        """In a system's own check, the member that must run for the signal to be fresh."""
        member, _, own = signal.name.partition(".")
        return "" if self._member or own.startswith("$") or not members_of(self.program.interface) else member

    def enumerated(self, label: str, enumeration: str = "") -> list[Constant]:
        """The values that have this label. A system's own checks see those of all its members."""
        vocabularies = [self.vocabulary] if self._member else self.program.vocabularies.values()
        distinct, name = {id(each): each.constants for each in vocabularies}.values(), f"{enumeration}#{label}"
        keys = ((each, key) for each in distinct for key in ([name] if enumeration else each))
        return list(dict.fromkeys(each[key] for each, key in keys if key.endswith(name) and key in each))

    def positions(self, pieces: Pieces) -> list[int]:
        """The numbers that can follow a repeated block, or an array of structures, instances or arrays."""
        member, vocabulary, own = self._owner(pieces)
        aliases = [[*member, instance, *own[1:]]] if (instance := vocabulary.instances.get(str(own[0]))) else []
        starts = tuple(
            name + mark for whole in ([*member, *own], *aliases) for name in _spellings(whole) for mark in ".["
        )
        numbered = re.compile(f"(?:{'|'.join(map(re.escape, starts))})(-?[0-9]+)")
        found = (numbered.match(name) for name in self.program.signals if name.startswith(starts))
        return sorted({int(each[1]) for each in found if each})

    def suggestion(self, pieces: Pieces) -> str:
        for at, piece in enumerate(pieces):
            if isinstance(piece, int) and (numbers := self.positions(pieces[:at])) and piece not in numbers:
                return f"{next(_spellings(pieces[:at]))} has the numbers {numbers[0]} to {numbers[-1]}."
        prefix, written = self._member and self._member + ".", next(_spellings(pieces))
        names = [
            signal.name[len(prefix) :].removesuffix(".out")
            for name, signal in self.program.signals.items()
            if name.startswith(prefix) and signal.is_wire
        ]
        folded = [name.casefold() for name in names]
        inside = [
            name for name, own in zip(names, folded, strict=True) if own.startswith((written + ".", written + "["))
        ]
        if inside:
            return f"Name a part of it, such as '{inside[0]}'."
        if longer := [name for name, own in zip(names, folded, strict=True) if own.endswith("." + written)]:
            return "Did you mean " + " or ".join(f"'{name}'" for name in list(dict.fromkeys(longer))[:3]) + "?"
        owners = tuple(each + "." for each in _spellings(pieces[:-1]))
        siblings = [name for name, own in zip(names, folded, strict=True) if own.startswith(owners)]
        # Only so many are compared, so those that start or end alike come first.
        names.sort(key=lambda name: not (name.casefold().startswith(written[:-3]) or name.endswith(written[3:])))
        return did_you_mean(written, siblings or [*self.vocabulary.constants, *names])


def _spellings(pieces: Pieces) -> Iterator[str]:
    """Copies of blocks have dots, and inside them the arrays of Structured Text have brackets."""
    numbers = [at for at, piece in enumerate(pieces) if isinstance(piece, int)]
    for dotted in (len(pieces), *numbers):
        parts = (
            f"[{each}]" if at >= dotted and isinstance(each, int) else f".{each}" for at, each in enumerate(pieces)
        )
        yield "".join(parts)[1:]
