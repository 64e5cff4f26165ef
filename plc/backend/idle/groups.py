"""Finds the cells that carry something from scan to scan, and sorts them into groups that can run by themselves.

Of three timers that do not affect each other, each repeats itself within minutes, but all together might not in years.
A lamp that shows all three does not join them: no later scan reads it, so the real scan after a jump sets it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from plc.backend.idle.formulas import Formula, Formulas, function_for, reachable
from plc.backend.idle.plans import Plan, picker, reader
from plc.backend.idle.shortcuts import Shortcuts
from plc.backend.idle.totals import Totals, count_additions
from plc.backend.idle.unrolling import Unrolling
from plc.model.datatypes import BOOL, LINT, USINT
from plc.model.program import Header

_MOST_COPIES = 8  # groups repeat what they share, but no more often than this on average
_PROOFS_A_SHORTCUT, _LANDINGS_A_SHORTCUT = 10, 60  # that cost as much as making one
_GUARDED_PROOFS_A_SHORTCUT = 3


class Group:
    """Its `cells` are inputs, and the first `active` of them are those that decide what happens.

    The others are *passive*, as the elapsed time of most timers is. They are either kept or overwritten, and no cell
    depends on them, so a proof needs to know only in which scans they are overwritten.
    """

    def __init__(
        self,
        following: dict[Formula, Formula],
        overwrites: dict[Formula, Formula],
        guards: list[Formula],
        totals: Totals,
    ) -> None:
        self.cells = sorted(following, key=lambda cell: (cell in overwrites, cell.offset))
        self.active, self.has_guards = sum(cell not in overwrites for cell in self.cells), bool(guards)
        results = [following[cell] for cell in self.cells]
        self.scan = Plan(self.cells, results + guards)
        self.results, self.guards = self.scan.pick(results), self.scan.pick(guards)
        decisive, flags = results[: self.active], [overwrites[cell] for cell in self.cells[self.active :]]
        self.proof = Plan(self.cells[: self.active], decisive + guards + flags)
        self.proof_results, self.proof_guards, self.proof_flags = map(self.proof.pick, (decisive, guards, flags))
        self.decisions = self.scan.pick(
            each for each in self.proof.places if each.type is BOOL and each in self.scan.places
        )
        self.wraps = [function_for("convert", cell.type, LINT) for cell in self.cells[: self.active]]
        self.sizes = [1 << cell.type.bits for cell in self.cells[: self.active]]
        self.remainders = self.scan.pick(each for each in self.proof.places if each.name == "mod")
        # By the place of a cell that counts additions: the group that makes them, one in each scan.
        self.totals = {
            at: Group(dict([totals[cell]]), {}, [], {}) for at, cell in enumerate(self.cells) if cell in totals
        }
        self.read_cells = reader(self.cells)
        self.periods: dict[object, Any] = {}  # what earlier runs have found, to try first
        # What a guard interrupts never becomes one long period, so a proof that has come back will go on doing so.
        self.proofs = Shortcuts(min(_PROOFS_A_SHORTCUT, _GUARDED_PROOFS_A_SHORTCUT) if guards else _PROOFS_A_SHORTCUT)
        self.landings = Shortcuts(_LANDINGS_A_SHORTCUT)
        self.flags = picker([at for at, cell in enumerate(self.cells[: self.active]) if cell.type is BOOL])


def groups_of(scan: Unrolling, watched: Iterable[int]) -> list[Group]:
    """The bytes at the offsets `watched` must not change."""
    make, cells = scan.make, scan.cells
    starts = sorted({start for start, _ in cells.shapes.values()})
    following = {cells.before(start): cells.values.get(start) or cells.before(start) for start in starts}
    guards = list(dict.fromkeys(scan.guards + _changes_of(scan, watched)))
    read = reachable([*following.values(), *guards])
    following = {cell: formula for cell, formula in following.items() if cell in read}
    totals = count_additions(make, following, guards)
    sources = list(guards)
    overwrites = {cell: _overwriting(make, cell, formula, sources, {}) for cell, formula in following.items()}
    decisive = reachable(sources)
    overwrites = {cell: flag for cell, flag in overwrites.items() if cell not in decisive}
    guard_set = set(guards)
    groups = [
        Group({cell: following[cell] for cell in cone if cell in following}, overwrites, [*cone & guard_set], totals)
        for cone in _merged(_cones(following, guards, _MOST_COPIES * len(read)), following)
    ]
    return sorted(groups, key=lambda group: not group.has_guards)


def _changes_of(scan: Unrolling, watched: Iterable[int]) -> list[Formula]:
    make, cells = scan.make, scan.cells
    offsets, changes = {at for at in watched if at in cells.shapes}, []
    for start, form in dict.fromkeys(cells.shapes[at] for at in sorted(offsets)):
        own = offsets.intersection(range(start, start + form.width))
        for part, at in [(form, start)] if len(own) == form.width else [(USINT, at) for at in sorted(own)]:
            after = cells.load(part, at)
            mark = len(cells.trail)
            cells.set(start, cells.before(start))
            changes.append(make.op("ne", BOOL, after, cells.load(part, at)))
            cells.undo_to(mark)
    return changes


def _overwriting(
    make: Formulas, cell: Formula, formula: Formula, sources: list[Formula], known: dict[Formula, Formula]
) -> Formula:
    """Whether `formula` does more than keep the cell's value. Adds what it then depends on to `sources`."""
    if formula is cell:
        return make.false
    if formula.name != "select":
        sources.append(formula)
        return make.true
    if formula not in known:
        condition, if_true, if_false = formula.args
        sources.append(condition)
        first = _overwriting(make, cell, if_true, sources, known)
        known[formula] = make.select(condition, first, _overwriting(make, cell, if_false, sources, known))
    return known[formula]


def _cones(following: dict[Formula, Formula], guards: list[Formula], most: int) -> list[set[Formula]]:
    """For each guard, and each cell that no other cone has, all that can ever affect it."""
    cones, covered = [], set[Formula]()
    roots = guards + sorted(following, key=lambda cell: -following[cell].number)  # later code tends to read earlier
    for root in roots:
        if root not in covered:
            cones.append(reachable([root], following))
            covered |= cones[-1]
            most -= len(cones[-1])
            if most < 0:
                return [*cones, reachable([each for each in roots if each not in covered], following)]
    return cones


def _merged(cones: list[set[Formula]], following: dict[Formula, Formula]) -> list[set[Formula]]:
    """A cone joins a larger one that has half of its cells, or nearly all if it adds a timer of its own."""
    merged: list[set[Formula]] = []
    owners: dict[Formula, int] = {}
    clocks = {cell for cell in following if 0 <= cell.offset < Header.SIZE}
    own_cells = ([each for each in cone if each in following and each not in clocks] for cone in cones)
    for cells, cone in sorted(zip(own_cells, cones, strict=True), key=lambda pair: -len(pair[0])):
        shares = Counter(owners[cell] for cell in cells if cell in owners)
        owner = min(shares, key=lambda each: (-shares[each], each), default=len(merged))
        adds_timer = not shares or any(clocks.intersection(each.args) for each in cone - merged[owner])
        if not shares or shares[owner] < (0.9 if adds_timer else 0.5) * len(cells):
            owner = len(merged)
            merged.append(set())
        merged[owner] |= cone
        owners.update(dict.fromkeys(cells, owner))
    return merged
