"""Moves a program's memory on by many scans."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

from plc import ir
from plc.backend.idle.cells import Shapes
from plc.backend.idle.formulas import NotANumber
from plc.backend.idle.groups import Group, groups_of
from plc.backend.idle.periods import GroupRun
from plc.backend.idle.unrolling import TooMuchWork, Unrolling
from plc.model.datatypes import Buffer
from plc.support.stack import deep_stack

# Work is counted in the time that Python takes for one formula on plain numbers, which is about 0.15 microseconds.
_WORK_AN_EXPRESSION = 25  # to unroll it
_WORK_A_PLACE = 15  # in a plan, to make that
_EXPRESSIONS_A_WORK = 1500  # that the native code gets through
_LEARNING_SHARE, _MOST_LEARNING = 2, 3  # of the scans that were skipped, and of the allowance
_TURNS = 12  # the single scans that a group runs before another may go on


class Leap(NamedTuple):
    scans: int
    guarded_scan: int = 0  # the first that the formulas do not cover, if it has met one. The next scan is 1


class Jumper:
    """For one program, with one set of forced and of watched bytes. It serves any memory of that program."""

    REINVESTED = 0.5  # the share of the scans that were skipped which may be spent on skipping more

    def __init__(self, body: Sequence[ir.Statement], forced: Buffer, watched: Sequence[range]) -> None:
        self._body, self._forced, self._watched = body, forced, watched
        self._needs: dict[ir.Statement, int] = {}
        self._groups: list[Group] = []
        self._scans_a_work = 1.0
        self.is_ready = False
        self.cost = 0.0  # of all that it has done, as the number of scans that the native code runs in that time

    def prepare(self, memory: Buffer, allowance: float) -> None:
        """Makes formulas that cover the next scan, unless that would cost more than the allowance."""
        shapes: Shapes = {}
        work, self.is_ready = 0, False
        with deep_stack():
            while not self.is_ready:
                scan = Unrolling(memory, self._forced, shapes, self._needs)
                try:
                    scan.unroll(self._body, allowance / _EXPRESSIONS_A_WORK / _WORK_AN_EXPRESSION)
                    if scan.cells.is_settled():
                        self._groups, self.is_ready = groups_of(scan, chain(*self._watched)), True
                        work += _WORK_A_PLACE * sum(len(group.scan.places) for group in self._groups)
                except (TooMuchWork, RecursionError):
                    break
                finally:
                    work += _WORK_AN_EXPRESSION * scan.work
        self._scans_a_work = _EXPRESSIONS_A_WORK / scan.scan_size
        cost = work * self._scans_a_work
        self.cost += cost if self.is_ready else min(cost, allowance / 2)  # a part of a scan makes it seem too quick

    def leap(self, memory: bytearray | memoryview, most: int, allowance: float, patience: int) -> Leap:
        """Passes at most so many scans. It gives up on a group that runs `patience` scans with no jump.

        Only the cells that a later scan reads are set. So memory is whole only after one more real scan, which the
        formulas are sure to cover.
        """
        try:
            runs, leap = self._run_groups(memory, Leap(most), allowance, patience)
            ends = [run.ends(memory) for run in runs]
        except NotANumber:
            runs, ends = [], [None]
        self.cost += sum(run.work for run in runs) * self._scans_a_work
        if None in ends:
            self.cost += allowance / 2
            return Leap(0)
        for each in filter(None, ends):
            for cell, value in each.items():
                memory[cell.offset : cell.offset + cell.type.width] = cell.type.pack(value)
        return leap

    def _budget(self, allowance: float, scans: int) -> float:
        """The first events are the dearest, since they have no shortcuts yet. So the first jumps earn more."""
        return allowance + self.REINVESTED * scans + min(_LEARNING_SHARE * scans, _MOST_LEARNING * allowance)

    def _run_groups(self, memory: Buffer, leap: Leap, allowance: float, patience: int) -> tuple[list[GroupRun], Leap]:
        """Brings them all to one scan, which is as late as the slowest allows."""
        runs, spent = [GroupRun(group, memory) for group in self._groups], 0.0
        shares = [0.0] * len(runs)  # of what was spent
        waiting = [(0, place) for place in range(len(runs))]
        while waiting:
            place = heappop(waiting)[1]  # the one that is furthest behind, so that none runs far in vain
            run = runs[place]
            run.advance(leap.scans, _TURNS)
            cost, run.work = run.work * self._scans_a_work, 0
            spent, self.cost = spent + cost, self.cost + cost
            shares[place] += cost
            if run.guarded_scan:
                leap = Leap(run.scans, run.guarded_scan)
            elif run.has_ended:
                continue
            elif run.scans - run.last_jump > patience or spent > self._budget(allowance, run.scans):
                leap = min(leap, Leap(run.scans))
                allowance += 3 * spent  # for the others to stop there too
            else:
                heappush(waiting, (run.scans, place))
                continue
            if leap.scans < max(spent - shares[place], spent / 4):  # too few for the others to run again
                return [], leap._replace(scans=0)
            runs = [each if each.can_end_at(leap.scans) else GroupRun(each.group, memory) for each in runs]
            waiting = sorted((each.scans, at) for at, each in enumerate(runs) if not each.has_ended)
        return runs, leap
