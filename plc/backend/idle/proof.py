"""Proves that a period repeats, by running it once on values that stand for all its rounds."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from plc.backend.idle.groups import Group
from plc.backend.idle.horizon import Horizon
from plc.backend.idle.motion import as_line
from plc.backend.idle.moving import MOVING, UNKNOWN, Bits, Brief, Curve, Line, Stairs, line_of
from plc.backend.idle.shortcuts import lesser
from plc.model.datatypes import BOOL, DataType, Value


@lru_cache(maxsize=2000)
def _token(*parts: object) -> object:
    """Stands for those parts, and is quicker to compare."""
    return object()


class Period:
    """So many scans, after which each active cell has grown by its step. In the script, None stands for one scan.

    A cell whose step is None is *loose*: it moves unevenly, but each round sets it without reading it.
    """

    def __init__(self, script: Sequence[Jump | None], steps: tuple[int | None, ...], scans: int, depth: int) -> None:
        self.script, self.steps, self.scans = script, steps, scans
        self.depth = depth  # 1 if the script has no jump
        self.failures = 0  # of its last proofs
        # Periods that share it do the same, and so may share their shortcuts.
        self.outline: object = _token(steps, *[item and (item.rounds, item.period.outline) for item in script])


class Jump:
    def __init__(self, period: Period, rounds: int) -> None:
        self.period, self.rounds = period, rounds


class _Refuted(Exception):
    pass


class Proof:
    """It is an induction: if round k starts with each cell at `start + k * step`, then so does round k + 1.

    It also shows that no guard turns true, and that all rounds overwrite the passive cells in the same scans.
    """

    def __init__(self, group: Group, fixed: list[Value], period: Period, most: int, fewest: int) -> None:
        self._group, self._fixed, self._period, self._fewest = group, fixed, period, fewest
        self._horizon = Horizon(most, period.depth)
        self._forms = [cell.type for cell in group.cells[: group.active]]
        self.uneven: list[int] = []  # the cells that might allow more rounds if they were loose

    @property
    def work(self) -> int:
        return self._horizon.work

    def rounds_from(self, state: Sequence[Value]) -> int:
        """For how many rounds the period is sure to repeat. Gives 0 if they are fewer than `fewest`."""
        try:
            self._repeat(self._period, state[: self._group.active], 0)
        except _Refuted:
            return 0
        return self._horizon.rounds

    def _throughout(self, value: Value) -> Value:
        """Gives up the rounds in which the value does not hold."""
        if type(value) is not Brief:
            return value
        if value.until < self._fewest:
            raise _Refuted
        self._horizon.rounds = lesser(self._horizon.rounds, value.until)
        return value.value

    def _repeat(self, period: Period, state: Sequence[Value], depth: int) -> list[Value]:
        """Gives the cells as they are at the start of any round."""
        horizon, forms = self._horizon, self._forms
        horizon.work += 4 * len(forms)
        starts = [
            value if step == 0 and type(value) not in MOVING else self._set_moving(value, step, form, depth)
            for value, step, form in zip(state, period.steps, forms, strict=True)
        ]
        state = starts
        for item in period.script:
            state = self._scan(state) if item is None else self._jump(item, state, depth + 1)
        if not depth:
            inner = (end.value if type(end) is Brief else end for end in state)
            self.uneven = [at for at, end in enumerate(inner) if type(end) in (Stairs, Curve, Bits)]
        for start, step, end, form in zip(starts, period.steps, state, forms, strict=True):
            if step == 0 and end is start:
                continue
            if step is None:
                if not depth:  # a loose cell that read itself would be unknown here
                    self._throughout(end)
                continue
            end = self._throughout(as_line(horizon, end, form))
            if step or type(start) is Line:
                (first, slopes), (last, end_slopes) = self._parts(start), self._parts(end)
                if (last - first - step) % (1 << 8 * form.width) or slopes != end_slopes:
                    raise _Refuted
            elif end != start:
                raise _Refuted
        return starts

    def _parts(self, value: Value) -> tuple[int, tuple[int, ...]]:
        return (value.start, value.slopes) if type(value) is Line else (value, self._horizon.still)

    def _set_moving(self, value: Value, step: int | None, form: DataType, depth: int) -> Value:
        if step is None:
            return UNKNOWN
        value = self._throughout(as_line(self._horizon, value, form))
        if not step:
            return value
        if form is BOOL:
            raise _Refuted
        start, slopes = self._parts(value)
        return line_of(start, (*slopes[:depth], step, *slopes[depth + 1 :]), form)

    def _jump(self, jump: Jump, state: Sequence[Value], depth: int) -> list[Value]:
        self._horizon.waits.append((depth, jump.rounds - 1))
        state = self._repeat(jump.period, state, depth)
        self._horizon.waits.pop()
        for at, value in enumerate(state):
            if type(value) is Line and (slope := value.slopes[depth]):
                slopes = (*value.slopes[:depth], 0, *value.slopes[depth + 1 :])
                state[at] = line_of(value.start + slope * jump.rounds, slopes, self._forms[at])
        return state

    def _scan(self, state: Sequence[Value]) -> Sequence[Value]:
        group, horizon = self._group, self._horizon
        values = group.proof.steps.run([*state, *self._fixed], horizon)
        horizon.work += 20 + 2 * group.proof.steps.work
        for flag in group.proof_flags(values):
            self._throughout(flag)
        if any(map(self._throughout, group.proof_guards(values))):
            raise _Refuted
        return group.proof_results(values)  # type: ignore[no-any-return]
