"""One scan of a proof, as IR: carry out the choices, run the program, and judge the claims.

The solver's model and the native search are both made from this one body, so they cannot disagree about what is free.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial, reduce

from plc import ir
from plc.backend.smt.cells import Cell
from plc.backend.smt.memory import MemoryPlan
from plc.backend.smt.scan_model import ScanModel
from plc.core.state import initial_memory
from plc.ir.assembly import Build
from plc.ir.system_build import SystemBuild
from plc.model.datatypes import BOOL, TIME, ULINT, USINT, Kind
from plc.model.program import Header, Interface, Signal
from plc.model.program.alarms import CHANGE
from plc.model.program.checks import CheckKind
from plc.model.program.members import REASON, Member, field_outputs, members_of, outbox_size
from plc.proofs.claims import Claim, Condition
from plc.proofs.freedoms import YEAR
from plc.proofs.placement import Placement
from plc.proofs.surroundings import Surroundings
from plc.proofs.workspace import Choice, Side, Workspace
from plc.support.stack import deep_stack

HORIZON = 100 * YEAR  # a proof covers so much of a run. Logic time wraps after 292 years


class Rig:
    def __init__(self, builds: list[Build], claims: Sequence[Claim], also_free: Sequence[Signal] = ()) -> None:
        """The second build, if there is one, is for comparison. Assumptions are among the claims."""
        self.workspace = workspace = Workspace(builds)
        self.sides, self.surroundings = workspace.sides, Surroundings(workspace.sides, also_free)
        self.choices = self.surroundings.choices
        self.slots = workspace.place_slots(self.choices)
        self.assumptions = [claim for claim in claims if claim.kind is CheckKind.ASSUME]
        self.goals = [claim for claim in claims if claim.kind is not CheckKind.ASSUME]
        # A flag is true after a scan that reaches a goal, or that breaks an assumption.
        self.goal_flags = workspace.allocate_bytes(bytes(whole_words(len(self.goals))))
        self.assumption_flags = workspace.allocate_bytes(bytes(whole_words(len(self.assumptions))))
        self.flags = {claim: self.goal_flags + at for at, claim in enumerate(self.goals)}
        self.flags |= {claim: self.assumption_flags + at for at, claim in enumerate(self.assumptions)}
        self._clocks: list[ir.Statement] = []
        self._due: dict[int, ir.Expr] = {1: ir.TRUE}  # by period
        self._has_run: dict[int, ir.Expr] = {1: ir.TRUE}
        self._unmodelled = list(self.surroundings.too_long)
        self._shared_seeds: dict[str, ir.Load] = {}
        with deep_stack():
            self.conditions = {claim: claim.condition(workspace) for claim in claims}
            self.judging = {claim: self._judging(claim, condition) for claim, condition in self.conditions.items()}
            inputs = [code for each in self.surroundings.freedoms for code in each.code(workspace, self._is_due)]
            programs = [code for side in self.sides for code in self._program(side)]
        ends = [ir.Store(workspace.slot(each), ir.const(each.type, 0)) for each in self.choices if each.is_momentary]
        inputs = [*self._clocks, *workspace.before_scan, *self._share_seeds(), *inputs, *ends]
        self.body = [*inputs, *programs, *self.judging.values()]

    def memory(self, seed: int) -> bytearray:
        """Before the first scan of a run with that seed."""
        memory = bytearray(self.workspace.memory)
        for side in self.sides:
            own = initial_memory(side.program, seed)
            memory[side.base : side.base + len(own)] = own
            for signal in side.program.seeds if self._shared_seeds else ():
                at = self._shared_seeds[signal.name.casefold()].offset
                memory[at : at + ULINT.size] = own[signal.offset : signal.offset + ULINT.size]
        return memory

    def cell(self, choice: Choice) -> Cell:
        return Cell(self.workspace.slot(choice).offset, choice.type)

    def model(self, patience: float = math.inf) -> ScanModel:
        """Raises `TooLarge`."""
        plan = MemoryPlan(
            bytes(self.workspace.memory), dict(self.workspace.bounds), bytearray(len(self.workspace.memory))
        )
        for span in self._unmodelled:
            plan.unmodelled[span.start : span.stop] = b"\1" * len(span)
        for choice in self.choices:
            plan.bounds[self.cell(choice)] = None if choice.type.kind in (Kind.REAL, Kind.BOOL) else choice.limits
        free = [*map(self.cell, self.choices), *(Cell(each.offset, ULINT) for each in self._shared_seeds.values())]
        seeds = [Cell(each.seed.offset, ULINT) for each in self.surroundings.seeds]
        signals = (
            replace(each, offset=side.base + each.offset) if side.base else each
            for side in self.sides
            for each in side.program.signals.values()
        )
        return ScanModel(self.body, plan, free, seeds, signals, patience)

    def _share_seeds(self) -> list[ir.Statement]:
        """Two programs draw the same numbers only if their generators stay in step, so there the state is modelled."""
        if len(self.sides) == 1:
            return []
        stores, has_started = list[ir.Statement](), self.workspace.allocate(BOOL)
        for side in self.sides:
            for seed in side.program.seeds:
                if seed.name.casefold() not in self._shared_seeds:
                    self._shared_seeds[seed.name.casefold()] = self.workspace.allocate(ULINT)
                stores.append(
                    ir.Store(ir.Load(ULINT, side.base + seed.offset), self._shared_seeds[seed.name.casefold()])
                )
        return [ir.If(has_started, [], stores), ir.Store(has_started, ir.TRUE)]

    # The programs

    def _program(self, side: Side) -> Iterator[ir.Statement]:
        interface = side.program.interface
        if not isinstance(side.build, SystemBuild):
            yield from self._placed(side, side.build.logic, interface, side.base)
            return
        self._bound_header(side.base)
        for place, step in (
            (ir.Load(ULINT, side.base + Header.SCAN), 1),
            (ir.Load(TIME, side.base + Header.TIME), interface.cycle),
        ):
            yield ir.Store(place, ir.op("add", place, ir.Const(place.type, step)))
        for member in members_of(interface):
            self._unmodelled += (range(side.base + start, side.base + start + size) for start, size in _outside(member))
            code = self._placed(side, side.build.parts[member.code].logic, member.interface, side.base + member.base)
            yield from code if member.period == 1 else [ir.If(self._runs(member), code)]

    def _placed(self, side: Side, body: Sequence[ir.Statement], interface: Interface, base: int) -> list[ir.Statement]:
        self._bound_header(base)
        if interface.alarms:  # the list of their changes is only for the journal
            first = base + interface.alarm_table.changes + 8
            self._unmodelled.append(range(first, first + CHANGE.size * len(interface.alarms)))
        counting: list[ir.Statement] = []

        @cache
        def phase(period: int) -> ir.Expr:
            count, step = self.workspace.counter(period, 0)
            counting.append(step)
            return count

        pinning = [store for each in self.surroundings.forced for store in each.stores(self.workspace, side.base)]
        code = Placement(base, pinning, phase).code(body)
        return [*counting, *code]

    def _bound_header(self, base: int) -> None:
        self.workspace.bounds[Cell(base + Header.SCAN, ULINT)] = (0, HORIZON)
        self.workspace.bounds[Cell(base + Header.TIME, TIME)] = (0, HORIZON)

    def _runs(self, member: Member) -> ir.Expr:
        if member.period not in self._due:
            count, step = self.workspace.counter(member.period, 1)
            self._clocks.append(step)
            self._due[member.period] = ir.op("eq", count, ir.Const(count.type, 0))
        return self._due[member.period]

    def _has_scanned(self, member: Member) -> ir.Expr:
        if member.period not in self._has_run:
            flag = self._has_run[member.period] = self.workspace.allocate(BOOL)
            is_due = self._runs(member)
            self._clocks.append(ir.Store(flag, ir.op("or", flag, is_due)))
        return self._has_run[member.period]

    def _is_due(self, side: Side, name: str) -> ir.Expr:
        owner = name.partition(".")[0]
        return next((self._runs(each) for each in members_of(side.program.interface) if each.name == owner), ir.TRUE)

    # The claims

    def _judging(self, claim: Claim, condition: Condition) -> ir.Statement:
        is_denied = claim.kind in (CheckKind.ALWAYS, CheckKind.ASSUME)
        value = ir.op("not", condition.value) if is_denied else condition.value
        is_judged = self._is_due(self.sides[0], condition.member)
        read = {
            each.period: each for each in members_of(self.sides[0].program.interface) if each.name in condition.members
        }
        for member in () if condition.member else read.values():
            is_judged = ir.op("and", is_judged, self._has_scanned(member))
        if claim.kind is not CheckKind.ASSUME:
            value = reduce(partial(ir.op, "or"), self._stalled_clocks(condition), value)
        flag = ir.Store(ir.Load(BOOL, self.flags[claim]), ir.op("and", is_judged, value))
        return ir.Scope(ir.Label(), [*condition.code, flag])

    def _stalled_clocks(self, condition: Condition) -> Iterator[ir.Expr]:
        """A check that reads a member's clock goes on while that member is in FAULT, and then anything may be."""
        read = {each.signal.offset for each in condition.shown if not each.side}
        for member in members_of(self.sides[0].program.interface):
            if member.fault is not None and read & {member.base + Header.SCAN, member.base + Header.TIME}:
                yield ir.op("ne", ir.Load(USINT, member.fault), ir.Const(USINT, 0))


def _outside(member: Member) -> Iterator[tuple[int, int]]:
    """The offset and size of what the core, and no program, changes for a member. A check can name it all the same."""
    if member.fault is not None:
        yield from ((member.mode, 1), (member.fault, 1 + REASON.size))
    if member.started is not None:
        yield member.started, ULINT.size
    for link in member.links:
        yield from ((link.cut, 1), (link.up, 1), (link.next_poll, TIME.size), (link.failed_until, TIME.size))
        if outputs := field_outputs(member.interface, link.device):
            yield link.outbox, outbox_size(outputs)


def whole_words(size: int) -> int:
    return -(-size // 8) * 8
