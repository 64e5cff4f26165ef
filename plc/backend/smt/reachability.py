"""Property-directed reachability (PDR, also called IC3).

Frame k holds cubes that no run reaches within k scans. The search takes a cube from which one scan reaches the goal,
and either blocks it in the last frame or traces it back to the start. Each blocked cube is widened as far as it will
go. When all of one frame's cubes are blocked in the next too, they are blocked for ever.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable
from typing import NamedTuple

from plc.backend.smt.cubes import Cube, Cubes
from plc.backend.smt.solver import Steps
from plc.backend.smt.terms import Term, variable
from plc.backend.smt.unrolling import Run, Scan
from plc.model.datatypes import BOOL

_MOST_DIGRESSIONS = 3


class _Threat(NamedTuple):
    cube: Cube
    onward: tuple[Scan, ...]  # the scans that lead from it to the goal


class Outcome(NamedTuple):
    lemmas: list[Term] | None = None  # an invariant that rules out the goal
    run: Run = ()  # or else, perhaps, a way to it. It may be no real one


class Reachability:
    def __init__(self, cubes: Cubes) -> None:
        self._cubes, self._solver, self._system = cubes, cubes.solver, cubes.system
        self._inputs = [
            term for term in cubes.abstraction.visible if term.is_variable and term not in cubes.system.next
        ]
        self._switches: list[Term] = [cubes.system.algebra.true]  # each turns on one frame's cubes
        self._frames: list[list[Cube]] = [[]]  # a cube is kept only in the last frame that blocks it
        self._lifts = True

    def search(self, on_depth: Callable[[int], None]) -> Steps[Outcome]:
        """`on_depth` is told within how many scans no run reaches the goal."""
        while True:
            level, unsafe = len(self._frames) - 1, self._system.unsafe
            while (yield from self._solver.decide([*self._frame(level), unsafe])):
                failure = yield from self._block(self._threat([unsafe], ()), level)
                if failure and not self._lifts:
                    return failure
                self._lifts = not failure  # the way back may have led through a cube that was too wide
            on_depth(level + 1)
            self._switches.append(variable(BOOL, "frame"))
            self._frames.append([])
            if (lemmas := (yield from self._propagate())) is not None:
                return Outcome(lemmas)

    def _frame(self, level: int) -> list[Term]:
        return (
            self._switches[level:] if level else [self._cubes.now[literal] for literal in sorted(self._cubes.initial)]
        )

    def _threat(self, outcomes: list[Term], onward: tuple[Scan, ...]) -> _Threat:
        return _Threat(
            self._cause_of(outcomes), (Scan({each: self._solver.value(each) for each in self._inputs}), *onward)
        )

    def _cause_of(self, outcomes: list[Term]) -> Cube:
        if self._lifts and not self._cubes.reached_in(cube := self._cubes.cause_of(outcomes)):
            return cube
        return self._cubes.state_before()

    def _block(self, first: _Threat, last_level: int) -> Steps[Outcome | None]:
        order = itertools.count(0, -1)  # the newest first
        waiting = [(last_level, next(order), first)]
        while waiting:
            level, _, threat = waiting[0]
            if reached := self._cubes.reached_in(threat.cube):
                return Outcome(run=threat.onward if reached & 1 else ())
            if not any(cube <= threat.cube for frame in self._frames[level:] for cube in frame):
                if (part := (yield from self._blocking_part(threat.cube, level))) is None:
                    earlier = self._threat(self._cubes.entering(threat.cube), threat.onward)
                    heapq.heappush(waiting, (level - 1, next(order), earlier))
                    continue
                level = yield from self._learn(part, level)
            heapq.heappop(waiting)
            if level < last_level:
                heapq.heappush(waiting, (level + 1, next(order), threat))
        return None

    def _blocking_part(self, cube: Cube, level: int) -> Steps[Cube | None]:
        """None if a scan leads into the cube from elsewhere in the frame before. Otherwise a cube to block for it."""
        outside = self._solver.for_one_question(self._cubes.outside(cube))
        is_entered = yield from self._solver.decide([*self._frame(level - 1), outside, *self._cubes.entering(cube)])
        return None if is_entered else self._cubes.needed_part(cube)

    def _learn(self, cube: Cube, level: int, may_digress: bool = True) -> Steps[int]:
        """Widens the cube, and blocks it in as late a frame as it can. Gives that frame."""
        # A literal that is seldom true blocks little, so it is the first to go.
        for literal in sorted(cube, key=lambda literal: (self._cubes.masks[literal].bit_count(), -literal)):
            if literal in cube and not self._cubes.reached_in(wider := cube - {literal}):
                cube = (yield from self._widened(wider, level, may_digress)) or cube
        while level + 1 < len(self._frames) and (later := (yield from self._blocking_part(cube, level + 1))):
            cube, level = later, level + 1
        self._add(cube, level)
        return level

    def _widened(self, cube: Cube, level: int, may_digress: bool) -> Steps[Cube | None]:
        """What keeps a wider cube from being blocked is often easily blocked itself."""
        for _ in range(_MOST_DIGRESSIONS):
            if (part := (yield from self._blocking_part(cube, level))) or not may_digress or level < 2:
                return part
            obstacle = self._cause_of(self._cubes.entering(cube))
            if self._cubes.reached_in(obstacle) or not (part := (yield from self._blocking_part(obstacle, level - 1))):
                return None
            yield from self._learn(part, level - 1, may_digress=False)
        return None

    def _add(self, cube: Cube, level: int) -> None:
        for frame in self._frames[1 : level + 1]:
            frame[:] = [each for each in frame if not cube <= each]
        self._frames[level].append(cube)
        self._solver.require_any([self._system.algebra.not_(self._switches[level]), *self._cubes.outside(cube)])

    def _propagate(self) -> Steps[list[Term] | None]:
        for level, frame in enumerate(self._frames[1:-1], 1):
            for cube in list(frame):
                if cube in frame and not (
                    yield from self._solver.decide([*self._frame(level), *self._cubes.entering(cube)])
                ):
                    self._add(cube, level + 1)
            if not frame:
                return list(map(self._cubes.lemma, itertools.chain.from_iterable(self._frames[level:])))
        return None
