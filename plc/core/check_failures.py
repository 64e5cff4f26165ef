"""Reads what the scans have noted about the checks that failed."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from plc.core.listing import listed
from plc.core.machine import Machine
from plc.model.datatypes import ULINT, Buffer, Quality
from plc.model.program.checks import Cell, Check, CheckKind, NotedValue, WatchedCheck
from plc.model.program.members import require_system
from plc.model.values import SECOND, format_value

_BURST = 10  # lines about one check
_TIME_A_LINE = 60 * SECOND
_LONGEST_TEXT = 300


class CheckFailure(NamedTuple):
    """A check, or an assumption, began to fail."""

    check: Check
    scan: int
    values: dict[str, str]  # in that scan
    signals: tuple[str, ...]  # the whole names of those values
    times: int  # how often it has begun to fail since the last look
    forced: tuple[str, ...]  # the signals that were forced
    follows_force: bool  # some signal has been forced in this run
    broken_assumption: str  # one that had failed by then

    def __str__(self) -> str:
        check, text = self.check, " ".join(self.check.text.split())
        text = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
        noun = "assumption" if check.kind is CheckKind.ASSUME else "check"
        parts = [f"the {noun} '{check.name}' failed in scan {self.scan} ({check.kind.value}: {text})"]
        parts += ["with " + ", ".join(f"{name} = {value}" for name, value in self.values.items())] * bool(self.values)
        if self.forced:
            parts.append(f"while {listed(self.forced)} {'were' if self.forced[1:] else 'was'} forced")
        if self.broken_assumption:
            parts.append(f"after the assumption '{self.broken_assumption}' had failed")
        if self.times > 1:
            parts.append(f"and it began to fail {self.times} times")
        return ", ".join(parts)


class CheckFailures:
    """Call `look` before anything changes the forces, the memory or a member's mode, and `follow` on new memory."""

    def __init__(self, machine: Machine) -> None:
        self._has_forced = False
        self.follow(machine)

    def follow(self, machine: Machine) -> None:
        """What its memory holds now is no news."""
        self.machine, watch = machine, machine.interface.watch
        self._checks = watch.checks
        self._assumptions = [each for each in watch.checks if each.check.kind is CheckKind.ASSUME]
        self.pick_totals = itemgetter(*(slice(at, at + ULINT.size) for at in watch.totals or (0,)))
        self.totals = self.pick_totals(machine.memory)
        self._starts = list(map(self._starts_of, watch.checks))

    @property
    def has_assumptions(self) -> bool:
        return bool(self._assumptions)

    def look(self) -> list[CheckFailure]:
        """At most one for each check that has begun to fail since the last look, in the order of their scans."""
        if not self._checks:
            return []
        if self.machine.forces:
            self._has_forced = True
        if (totals := self.pick_totals(self.machine.memory)) == self.totals:
            return []
        before, self._starts, self.totals = self._starts, list(map(self._starts_of, self._checks)), totals
        changed = (each for each in zip(self._checks, before, self._starts, strict=True) if each[1] != each[2])
        return sorted((self._failure(*each) for each in changed), key=lambda failure: failure.scan)

    def _starts_of(self, watched: WatchedCheck) -> int:
        return int(ULINT.unpack(self.machine.memory, watched.cell + Cell.STARTS))

    def _failure(self, watched: WatchedCheck, before: int, starts: int) -> CheckFailure:
        note = watched.cell + Cell.LAST_NOTE if before else _first_note(watched)
        check, scan, machine = watched.check, self._scan_of(watched, note), self.machine
        return CheckFailure(
            check,
            scan,
            {each.written: _shown(each, machine.memory, note) for each in watched.values},
            tuple(f"{check.member}.{each.signal}" if check.member else each.signal for each in watched.values),
            starts - before,
            tuple(machine.forces),
            self._has_forced,
            "" if check.kind is CheckKind.ASSUME else self._broken_assumption(check, scan),
        )

    def _broken_assumption(self, check: Check, scan: int) -> str:
        """One member's assumptions say nothing about another member."""
        for each in self._assumptions:
            is_related = not (check.member and each.check.member) or check.member == each.check.member
            if is_related and self._starts_of(each) and self._scan_of(each, _first_note(each)) <= scan:
                return each.check.name
        return ""

    def _scan_of(self, watched: WatchedCheck, note: int) -> int:
        """A member counts its own scans, and a recording those of the system."""
        machine = self.machine
        scan = int(ULINT.unpack(machine.memory, note))
        if not watched.check.member:
            return scan
        member = require_system(machine.interface).member(watched.check.member)
        return machine.scans - machine.scans % member.period - (member.scans(machine.memory) - scan) * member.period


def _first_note(watched: WatchedCheck) -> int:
    return watched.cell + Cell.LAST_NOTE + watched.note_size


def _shown(noted: NotedValue, memory: Buffer, note: int) -> str:
    datatype, at = noted.type, note + noted.offset
    value = datatype.unpack(memory, at)
    quality = Quality(max(memory[at + datatype.size : at + datatype.size + datatype.length]))
    text = next((label for number, label in noted.labels if number == value), None) or format_value(value, datatype)
    return text if quality is Quality.GOOD else f"{text} ({quality.label})"


class CheckLog:
    """The lines for a log. A check that chatters gets a few, and then one in each minute of logic time."""

    def __init__(self, machine: Machine) -> None:
        self._failures = CheckFailures(machine)
        self._busy_until: dict[str, int] = {}
        self._held_back: dict[str, CheckFailure] = {}

    def may_have_lines(self) -> bool:
        """A quicker question, for after every scan."""
        failures = self._failures
        machine = failures.machine
        return bool(self._held_back or machine.forces) or failures.pick_totals(machine.memory) != failures.totals

    def lines(self, is_last: bool = False) -> list[str]:
        """With `is_last`, nothing is held back."""
        for failure in self._failures.look():
            earlier = self._held_back.get(failure.check.name)
            self._held_back[failure.check.name] = failure._replace(
                times=failure.times + (earlier.times if earlier else 0)
            )
        return list(self._due(is_last)) if self._held_back else []

    def scans_until_due(self) -> int | None:
        """Before a line that is held back is let out."""
        if not self._held_back:
            return None
        machine = self._failures.machine
        due = min(self._busy_until[name] for name in self._held_back) - (_BURST - 1) * _TIME_A_LINE
        return -((machine.time - due) // machine.interface.cycle)

    def _due(self, is_last: bool) -> Iterator[str]:
        now = self._failures.machine.time
        for name in list(self._held_back):
            busy_until = max(self._busy_until.get(name, 0), now) + _TIME_A_LINE
            if is_last or busy_until - now <= _BURST * _TIME_A_LINE:
                self._busy_until[name] = busy_until
                yield f"warning: {self._held_back.pop(name)}"
