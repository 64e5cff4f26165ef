"""What the prover must be able to decide: claims about our own programs, and about other people's."""

import csv
import itertools
from pathlib import Path
from typing import NamedTuple

from plc.frontend import loader
from plc.model.program.checks import Check, CheckKind
from plc.proofs.claims import Status
from plc.proofs.task import Task

FOLDER = Path(__file__).with_name("proofs")


class Target(NamedTuple):
    what: str
    project: str | Path
    check: str  # the name of one of the project's checks, or an expression that is never to be true
    shortest_run: int | None = None  # in scans, if it is violated

    def verdict(self, timeout=60):
        build = loader.load(self.project)
        if any(check.name == self.check for check in build.program.checks):
            task = Task(build, only=[self.check], timeout=timeout)
        else:
            task = Task(build, [Check("", CheckKind.NEVER, self.check)], timeout=timeout)
        (verdict,) = task.prover().verdicts()
        return verdict


INVARIANTS = [
    Target("Blackjack's chips always sum to 2000", "blackjack", "chips_add_up"),
    Target("The hole card is face down in the player's turn", "blackjack", "hole_card_hidden"),
    Target("The dealer never draws after the player's bust", "blackjack", "no_draw_after_bust"),
    Target("The boiler's burner is never on while tripped", "boiler", "off_while_tripped"),
    Target("The waterworks never runs a pump dry", "waterworks", "north.no_dry_run"),
    Target("A traffic light in SFC never shows two greens", FOLDER / "crossing.st", "main_green AND side_green"),
]
DEEP_FAULTS = [
    Target("A counter wraps", FOLDER / "deep_faults.st", "parts < 0", 32_768),
    Target("A timer of ten minutes runs out", FOLDER / "deep_faults.st", "overheated", 60_001),
    Target("Three exact 16-bit values come in a row", FOLDER / "deep_faults.st", "unlocked", 3),
]


class TracedProgram:
    """A folder with a program, and the `expected.csv` that another compiler made of it."""

    def __init__(self, folder):
        self.name = folder.name
        self.build = loader.load(next(path for name in ("plc.xml", "program.st") if (path := folder / name).exists()))
        with (folder / "expected.csv").open(newline="") as file:
            self.rows = [{name.casefold(): value for name, value in row.items()} for row in csv.DictReader(file)]
        bools = [tag for tag in self.build.program.interface.tags if str(tag.type) == "BOOL"]
        # Where a program marks no outputs, those that its trace shows count as such.
        outputs = [tag for tag in bools if tag.is_output] or [tag for tag in bools if self._is_traced(tag.name)]
        self.pairs = list(itertools.combinations([tag.name for tag in outputs], 2))

    def _is_traced(self, *names):
        return all(name.casefold() in self.rows[0] for name in names)

    def pair_verdicts(self, timeout):
        """On whether the two are never true together, in the order of `pairs`."""
        checks = [Check("", CheckKind.NEVER, " AND ".join(pair)) for pair in self.pairs]
        return list(Task(self.build, checks, timeout=timeout).prover().verdicts()) if checks else []

    def lint_verdicts(self, timeout):
        return list(Task(self.build, lint=True, timeout=timeout).prover().verdicts())

    def against_trace(self, pair_verdicts, lint_verdicts):
        """For each proof about signals that the trace shows: its title, and whether the trace agrees with it."""
        agrees = {}
        for pair, verdict in zip(self.pairs, pair_verdicts, strict=True):
            if verdict.status is Status.PROVED and self._is_traced(*pair):
                agrees[verdict.claim.title] = not any(
                    all(row[name.casefold()] == "1" for name in pair) for row in self.rows
                )
        for verdict in lint_verdicts:
            claim = verdict.claim
            if verdict.status is Status.VIOLATED and claim.kind is CheckKind.REACHABLE and self._is_traced(claim.name):
                agrees[claim.title] = len({row[claim.name.casefold()] for row in self.rows}) == 1
        return agrees


def traced_folders(*collections):
    return [trace.parent for folder in collections for trace in sorted(folder.glob("*/expected.csv"))]
