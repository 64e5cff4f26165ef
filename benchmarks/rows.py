"""What a benchmark is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    matiec: str | None = None  # the command that runs iec2c, with its -I flag
    quick: bool = False  # a short run, which shows only that the benchmark works
    plots: Path | None = None  # the folder for any plot
    beremiz: Path | None = None  # the folder with NAME.st, which Beremiz generated, for each public XML program
    baseline: str | None = None  # the Python of an environment in which another release is installed


@dataclass(frozen=True)
class Row:
    """One line of the table. A row with no figure for the peer says why in `result`."""

    what: str
    ours: str
    peer: str = ""  # its name and its figure
    result: str = ""
    goal: str = ""
    met: bool | None = None  # None when it could not be measured


def percentile(samples: Sequence[float], percent: int) -> float:
    return sorted(samples)[len(samples) * percent // 100]


def figure(value: float, unit: str = "") -> str:
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{digits}f} {unit}".strip()


def compare(
    what: str, unit: str, ours: float, peer: str, theirs: float, *, at_least: float, more_is_better: bool = False
) -> Row:
    """Ours must be `at_least` so many times as good as the peer's."""
    ratio = ours / theirs if more_is_better else theirs / ours
    result = f"{figure(ratio)}× as {'many' if more_is_better else 'fast'}"
    return Row(
        what, figure(ours, unit), f"{peer}: {figure(theirs, unit)}", result, f"≥ {at_least:g}×", ratio >= at_least
    )


def bounded_ratio(what: str, unit: str, ours: float, peer: str, theirs: float, *, at_most: float | None) -> Row:
    """Ours must be `at_most` so many times the peer's figure. With None there is no goal."""
    ratio = ours / theirs
    return Row(
        what,
        figure(ours, unit),
        f"{peer}: {figure(theirs, unit)}",
        f"{figure(ratio)}×",
        "" if at_most is None else f"≤ {at_most:g}×",
        None if at_most is None else ratio <= at_most,
    )


def growth(what: str, unit: str, large: float, usual: float) -> Row:
    """Ten times the size may cost little more than ten times as much."""
    return bounded_ratio(what, unit, large, "a tenth of the size", usual, at_most=12)


def bounded(what: str, unit: str, ours: float, *, at_most: float) -> Row:
    return Row(what, figure(ours, unit), goal=f"≤ {at_most:g} {unit}".strip(), met=ours <= at_most)


def skipped(what: str, reason: str) -> Row:
    return Row(what, "", result=f"not measured: {reason}")
