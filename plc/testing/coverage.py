"""`--plc-coverage`: the Boolean wires that no test saw in both states."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, TypedDict

import pytest

from plc.model.datatypes import Kind

if TYPE_CHECKING:
    from plc.core.recording.replay import Replay


class Seen(TypedDict):
    project: str
    true: list[str]
    false: list[str]


def seen_states(replay: Replay) -> Seen:
    """From a replay, so that the test itself runs at full speed and any target with a recording counts."""
    memory, program = replay.machine.memory, replay.program
    ever = always = int.from_bytes(memory, "little")
    for count, _ in enumerate(replay.play()):
        now = int.from_bytes(memory, "little")
        # Before the first scan every wire is false, which says nothing about the logic.
        ever, always = (ever | now, always & now) if count else (now, now)
    was_true, was_never_false = (number.to_bytes(len(memory), "little") for number in (ever, always))
    wires: dict[int, str] = {}
    for signal in program.signals.values():
        if signal.type.kind is Kind.BOOL and signal.is_wire:
            for wire in signal.elements():
                wires.setdefault(wire.offset, wire.name)
    return {
        "project": program.interface.name,
        "true": [name for offset, name in wires.items() if was_true[offset]],
        "false": [name for offset, name in wires.items() if not was_never_false[offset]],
    }


class CoverageSummary:
    def __init__(self) -> None:
        self._projects: defaultdict[str, defaultdict[str, set[bool]]] = defaultdict(lambda: defaultdict(set))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        seen: Seen | None = getattr(report, "plc_coverage", None)
        if seen:
            for state, names in ((True, seen["true"]), (False, seen["false"])):
                for name in names:
                    self._projects[seen["project"]][name].add(state)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("plc coverage")
        if not self._projects:
            terminalreporter.line("nothing measured: no test ran on a target that keeps a recording")
        for project, wires in sorted(self._projects.items()):
            stuck = sorted((name, states) for name, states in wires.items() if len(states) == 1)
            terminalreporter.line(
                f"{project}: {len(wires) - len(stuck)} of {len(wires)} Boolean wires seen in both states"
            )
            for name, states in stuck:
                terminalreporter.line(f"  {name}: never {'false' if True in states else 'true'}")
