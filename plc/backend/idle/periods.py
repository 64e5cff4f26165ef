"""Runs one group through many scans, and jumps wherever it can prove that the group repeats itself.

Take a lamp that a timer of one second switches over, with a cycle of 10 ms:

1. Two scans in a row look alike, so the period of one scan is tried. It holds for 98 rounds, and becomes a jump.
2. The timer runs out and starts again, which takes a few single scans. Then the same period serves again.
3. The scan that switches the lamp on comes again after 204 scans. So all that has happened since is tried as a period,
   with its jumps inside it. That holds for ever.

Looking alike only suggests what to try. Each jump rests on its `Proof` alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import lt, sub

from plc.backend.idle.groups import Group
from plc.backend.idle.proof import Jump, Period, Proof
from plc.model.datatypes import Buffer, Value

_LONGEST_SCRIPT = 20_000
_MOST_KEPT_PERIODS = 5000
_FEWEST_ROUNDS = 3
_HASTY_FAILURES = 2
_FREE_WASTE = 150
State = Sequence[Value]


class GroupRun:
    def __init__(self, group: Group, memory: Buffer) -> None:
        self.group = group
        self._fixed, self._proof_fixed = group.scan.fixed_values(memory), group.proof.fixed_values(memory)
        self.state: State = [cell.type.unpack(memory, cell.offset) for cell in group.cells]
        self._before: State = self.state  # a scan earlier
        self.scans = 0  # that lead to `state`
        self.work = 100 + 5 * (len(self.state) + len(self._fixed))
        self.last_jump = 0  # the scan at which it ended
        self.has_ended = False
        self.guarded_scan = 0  # in which a guard is true
        self._script: list[Jump | None] = []
        self._remainders: Sequence[Value] = ()
        # For each look, the last scan that had it: its number, the gap to the one before, its place and its state.
        self._sightings: dict[object, tuple[int, int, int, State]] = {}
        # By the length of a period: the scan before which it cannot start again, and how it has fared.
        self._next_starts: dict[int, int] = {}
        self._failures: dict[int, int] = {}
        self._chances_to_pass: dict[int, int] = {}
        self._wasted = 0  # the items of all the scripts that have failed their proofs
        self._haste = _HASTY_FAILURES  # how many more periods may fail that have been seen only once

    def advance(self, target: int, turns: int) -> None:
        """It ends at the target, or short of a guard. Either way, no guard is true in the scan after its last."""
        group = self.group
        for _ in range(turns):
            values = self._next_scan()
            if any(group.guards(values)):
                self.state, self.scans, self.guarded_scan = self._before, max(self.scans - 1, 0), self.scans + 1
            if self.guarded_scan or self.scans == target:
                self.has_ended = True
                return
            self._before, self.state, self.scans = self.state, group.results(values), self.scans + 1
            self._script.append(None)
            self._try_periods(self._look(values), target)

    def can_end_at(self, target: int) -> bool:
        return self.scans == target if self.has_ended else self.scans <= target

    def store(self, memory: bytearray | memoryview) -> None:
        for cell, value in zip(self.group.cells, self.state, strict=True):
            memory[cell.offset : cell.offset + cell.type.width] = cell.type.pack(value)

    def _next_scan(self) -> list[Value]:
        values = [*self.state, *self._fixed]
        for function, pick, _ in self.group.scan.steps:
            values.append(function(*pick(values)))
        self.work += 30 + len(values)
        return values

    # Finding periods

    def _look(self, values: list[Value]) -> object:
        """What the scan decided, how far it moved each cell, and which remainders began again, as at midnight."""
        group, earlier = self.group, self._remainders
        self._remainders = group.remainders(values)
        moves = map(sub, self.state[: group.active], self._before)
        return (*group.decisions(values), *moves, *map(lt, self._remainders, earlier or self._remainders))

    def _try_periods(self, look: object, target: int) -> None:
        """First the one that once followed a scan with this look, and then the one that has just passed."""
        if len(self._script) > _LONGEST_SCRIPT:
            self._script, self._sightings, self._wasted = [], {}, 0
        periods, sighting = self.group.periods, self._sightings.get(look)
        scan, earlier_gap, place, state = sighting or (self.scans, 0, 0, ())
        gap = self.scans - scan
        self._sightings[look] = self.scans, gap, len(self._script), self.state
        if (kept := periods.get(look)) and self._has_room(kept.scans, target):
            if self._jump(kept, target):
                return
            del periods[look]
        is_regular = gap in (1, earlier_gap)
        if not (sighting and (is_regular or (self._haste and self.last_jump > scan)) and self._has_room(gap, target)):
            return
        if gap > 1 and self._wasted > _FREE_WASTE + len(self._script) // 3:
            return
        if passes := self._chances_to_pass.get(gap):
            self._chances_to_pass[gap] = passes - 1
            return
        script = self._script[place:]
        steps = tuple([(new - old) % size for new, old, size in zip(self.state, state, self.group.sizes, strict=False)])
        depth = 1 + max([item.period.depth for item in script if item], default=0)
        if found := self._jump(Period(script, steps, gap, depth), target):
            self._failures[gap], self._haste = 0, _HASTY_FAILURES if depth > 1 else self._haste
            if len(periods) < _MOST_KEPT_PERIODS:
                periods[look] = found
        else:
            self._failures[gap], self._haste = self._failures.get(gap, 0) + 1, self._haste - (not is_regular)
            self._chances_to_pass[gap] = (len(script) << self._failures[gap]) // 4

    def _has_room(self, length: int, target: int) -> bool:
        return self.scans >= self._next_starts.get(length, 0) and target - self.scans >= _FEWEST_ROUNDS * length

    # Jumping

    def _jump(self, period: Period, target: int) -> Period | None:
        """Gives the period that served."""
        most = (target - self.scans) // period.scans
        rounds, uneven = self._prove(period, most)
        if rounds < most and any(period.steps[at] is not None for at in uneven):
            steps = tuple(None if at in uneven else step for at, step in enumerate(period.steps))
            loosened = Period(period.script, steps, period.scans, period.depth)
            if (more := self._prove(loosened, most)[0]) > rounds:
                period, rounds = loosened, more
        if not rounds:
            self._wasted += len(period.script) - 1
            return None
        self._take(Jump(period, rounds))
        self.last_jump = self.scans = self.scans + rounds * period.scans
        self._next_starts[period.scans], self._remainders = self.scans + period.scans, ()
        # A later proof knows nothing of a loose cell after a jump, and learns it again from one more round.
        self._script += [Jump(period, rounds - 1), *period.script] if None in period.steps else [Jump(period, rounds)]
        return period

    def _prove(self, period: Period, most: int) -> tuple[int, list[int]]:
        proof = Proof(self.group, self._proof_fixed, period, most, _FEWEST_ROUNDS)
        rounds = proof.rounds_from(self.state)
        self.work += 50 + proof.work
        return rounds, proof.uneven

    def _take(self, jump: Jump) -> None:
        """Its last rounds are run after all: one to set the loose cells, and the next to set the passive ones.

        At a guard the run goes back by a scan, and must find them set even there, which takes one round more.
        """
        period, group, state = jump.period, self.group, list(self.state)
        real_rounds = min(jump.rounds, (None in period.steps) + (len(state) > group.active) + group.has_guards)
        for at, step in enumerate(period.steps):
            if step:
                state[at] = group.wraps[at](state[at] + step * (jump.rounds - real_rounds))
        self.state = state
        for _ in range(real_rounds):
            for item in period.script:
                if item:
                    self._take(item)
                else:
                    self._before, self.state = self.state, group.results(self._next_scan())
