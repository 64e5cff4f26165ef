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

from plc.backend.idle.formulas import Formula
from plc.backend.idle.groups import Group
from plc.backend.idle.plans import Plan
from plc.backend.idle.proof import Jump, Period, Proof
from plc.backend.idle.shortcuts import Calculation, Shortcuts
from plc.model.datatypes import Buffer, Value

_LONGEST_SCRIPT = 20_000
_MOST_KEPT_LOOKS, _PERIODS_A_LOOK = 5000, 3
_MOST_FAILURES = 2  # in a row, after which a period is no longer kept
_FEWEST_ROUNDS = 3
_LONG_SCRIPT, _WORTHY_ROUNDS = 100, 10  # to prove such a script takes as long as so many rounds with shortcuts
_HASTY_FAILURES = 2
_MOST_TURNS_FOR_A_TOTAL = 2000
_FREE_WASTE = 150
State = Sequence[Value]


class GroupRun:
    def __init__(self, group: Group, memory: Buffer) -> None:
        self.group = group
        self._fixed, self._proof_fixed = group.scan.fixed_values(memory), group.proof.fixed_values(memory)
        self._origins = (*group.scan.origins(self._fixed), *group.proof.origins(self._proof_fixed))
        self.state: State = group.read_cells(memory)
        self._before: State = self.state  # a scan earlier
        self.scans = 0  # that lead to `state`
        self.work = 100 + 5 * (len(self.state) + len(self._fixed))
        self.last_jump = 0  # the scan at which it ended
        self.has_ended, self._target = False, 0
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
        group, self._target = self.group, target
        for _ in range(turns):
            values = self._next_scan()
            if any(group.guards(values)):
                self.state, self.scans, self.guarded_scan = self._before, max(self.scans - 1, 0), self.scans + 1
            if self.guarded_scan or self.scans == target:
                self.has_ended = True
                return
            self._before, self.state, self.scans = self.state, group.results(values), self.scans + 1
            self._script.append(None)
            self._try_periods(self._look(values))

    def can_end_at(self, target: int) -> bool:
        return self.scans == target if self.has_ended else self.scans <= target

    def ends(self, memory: Buffer) -> dict[Formula, Value] | None:
        """The value of each cell in memory, with the additions made that were counted. None if those do not end."""
        ends = dict(zip(self.group.cells, self.state, strict=True))
        for at, total in self.group.totals.items():
            if count := ends.pop(self.group.cells[at]):
                adding = GroupRun(total, memory)
                adding.advance(count, _MOST_TURNS_FOR_A_TOTAL)
                self.work += adding.work
                if not adding.has_ended:
                    return None
                ends[total.cells[0]] = adding.state[0]
        return ends

    def _next_scan(self) -> list[Value]:
        steps = self.group.scan.steps
        self.work += 30 + steps.work
        return steps.run([*self.state, *self._fixed])

    # Finding periods

    def _look(self, values: list[Value]) -> object:
        """What the scan decided, how far it moved each cell, and which remainders began again, as at midnight."""
        group, earlier = self.group, self._remainders
        self._remainders = group.remainders(values)
        moves = map(sub, self.state[: group.active], self._before)
        return (*group.decisions(values), *moves, *map(lt, self._remainders, earlier or self._remainders))

    def _try_periods(self, look: object) -> None:
        """Those that once followed a scan with this look, and the one that has just passed. The longest comes first."""
        if len(self._script) > _LONGEST_SCRIPT:
            self._script, self._sightings, self._wasted = [], {}, 0
        kept, sighting = self.group.periods.get(look, []), self._sightings.get(look)
        scan, earlier_gap, place, state = sighting or (self.scans, 0, 0, ())
        gap = self.scans - scan
        self._sightings[look] = self.scans, gap, len(self._script), self.state
        is_regular = gap in (1, earlier_gap)
        is_first = bool(kept) and gap == earlier_gap > kept[0].scans  # or a quick task would hide a slow one's period
        if is_first and self._try_new(look, gap, place, state, is_regular):
            return
        for period in tuple(kept):
            if self._has_room(period.scans):
                if self._jump(period):
                    period.failures = 0
                    return
                period.failures += 1
                if period.failures >= _MOST_FAILURES:
                    kept.remove(period)
        if sighting and not is_first and (is_regular or (self._haste and self.last_jump > scan)):
            self._try_new(look, gap, place, state, is_regular)

    def _try_new(self, look: object, gap: int, place: int, state: State, is_regular: bool) -> bool:
        """Tries what has happened since the run had that `state`, at that `place` in the script."""
        if not self._has_room(gap):
            return False
        has_served = self._failures.get(gap) == 0
        if gap > 1 and not has_served and self._wasted > _FREE_WASTE + len(self._script) // 3:
            return False
        if passes := self._chances_to_pass.get(gap):
            self._chances_to_pass[gap] = passes - 1
            return False
        script, periods = self._script[place:], self.group.periods
        is_dear = len(script) > _LONG_SCRIPT and self.group.proofs.are_serving
        if is_dear and self._target - self.scans < _WORTHY_ROUNDS * gap:
            return False
        steps = tuple([(new - old) % size for new, old, size in zip(self.state, state, self.group.sizes, strict=False)])
        depth = 1 + max([item.period.depth for item in script if item], default=0)
        if found := self._jump(Period(script, steps, gap, depth)):
            self._failures[gap], self._haste = 0, _HASTY_FAILURES if depth > 1 else self._haste
            if look in periods or len(periods) < _MOST_KEPT_LOOKS:
                others = [each for each in periods.get(look, ()) if each.scans != gap][1 - _PERIODS_A_LOOK :]
                periods[look] = sorted([found, *others], key=lambda each: -each.scans)
        else:
            self._failures[gap], self._haste = self._failures.get(gap, 0) + 1, self._haste - (not is_regular)
            self._chances_to_pass[gap] = (len(script) << self._failures[gap]) // 4
        return bool(found)

    def _has_room(self, length: int) -> bool:
        return self.scans >= self._next_starts.get(length, 0) and self._target - self.scans >= _FEWEST_ROUNDS * length

    # Jumping

    def _jump(self, period: Period) -> Period | None:
        """Gives the period that served."""
        most = (self._target - self.scans) // period.scans
        rounds, uneven = self._prove(period, most)
        if rounds < most and any(period.steps[at] is not None for at in uneven):
            steps = tuple(None if at in uneven else step for at, step in enumerate(period.steps))
            loosened = Period(period.script, steps, period.scans, period.depth)
            if (more := self._prove(loosened, most)[0]) > rounds:
                period, rounds = loosened, more
        if not rounds:
            self._wasted += len(period.script) - 1
            return None
        self._land(period, rounds)
        self.last_jump = self.scans = self.scans + rounds * period.scans
        self._next_starts[period.scans], self._remainders = self.scans + period.scans, ()
        # A later proof knows nothing of a loose cell after a jump, and learns it again from one more round.
        self._script += [Jump(period, rounds - 1), *period.script] if None in period.steps else [Jump(period, rounds)]
        return period

    def _prove(self, period: Period, most: int) -> tuple[int, Sequence[int]]:
        """Gives the rounds, and the cells that were uneven."""

        def prove(numbers: State) -> State:
            proof = Proof(group, self._proof_fixed, period, numbers[-1], _FEWEST_ROUNDS)
            rounds = proof.rounds_from(numbers)
            self.work += 50 + proof.work
            return rounds, *proof.uneven

        group = self.group
        rounds, *uneven = self._recall(group.proofs, period, group.proof, prove, [*self.state[: group.active], most])
        return rounds, uneven

    def _land(self, period: Period, rounds: int) -> None:
        """Sets the state to that after the jump."""

        def land(numbers: State) -> State:
            self.state = self._before = numbers[:-1]
            self._take(Jump(period, numbers[-1]))
            return *self.state, *self._before

        count = len(self.state)
        both = self._recall(self.group.landings, period, self.group.scan, land, [*self.state, rounds])
        self.state, self._before = both[:count], both[count:]

    def _recall(self, known: Shortcuts, period: Period, plan: Plan, calculation: Calculation, numbers: State) -> State:
        if plan.reads_tables:  # which a shortcut would take for constants
            return calculation(numbers)
        key = period.outline, self._origins, *self.group.flags(numbers)
        result, work = known.run(key, calculation, numbers, (self._target - self.scans) / self.scans)
        self.work += work
        return result

    def _take(self, jump: Jump) -> None:
        """Its last rounds are run after all: one to set the loose cells, and the next to set the passive ones.

        At a guard the run goes back by a scan, and must find them set even there, which takes one round more.
        """
        period, group, state = jump.period, self.group, list(self.state)
        real_rounds = min((None in period.steps) + (len(state) > group.active) + group.has_guards, jump.rounds)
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
