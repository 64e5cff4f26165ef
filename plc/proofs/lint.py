"""The claims that hold of any sound program, so that they need no checks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from plc import ir
from plc.model.datatypes import BOOL
from plc.model.program import Program, Role, Tag
from plc.model.program.checks import CheckKind
from plc.model.program.hazards import Hazard
from plc.proofs.claims import Claim, Condition
from plc.proofs.differences import differ
from plc.proofs.workspace import Workspace


def lint_claims(program: Program) -> Iterator[Claim]:
    """For a compile that notes hazards."""
    for hazard in program.hazards:
        text = f"no {hazard.kind.value} at {hazard.span.start}"
        failure = f"{hazard.kind.value} at {hazard.span.start}: {hazard.description}"
        yield Claim(hazard.where, CheckKind.NEVER, text, partial(_happens, hazard), span=hazard.span, failure=failure)
    for tag in program.interface.tags:
        if tag.is_output:
            refutation = "the program never writes it" if tag.role is Role.NEVER_WRITTEN else ""
            failure = "this output can never change"
            yield Claim(
                tag.name,
                CheckKind.REACHABLE,
                "this output can change",
                partial(_changes, tag),
                failure=failure,
                refutation=refutation,
            )
    for instance in program.charts:
        for step in (step for step in instance.chart.steps if not step.is_initial):
            name, offset = instance.signal(step.name), program.signal(instance.signal(step.active)).offset
            is_active = partial(_is_true, offset)
            failure = f"this step is unreachable, at {step.span.start}"
            yield Claim(
                name, CheckKind.REACHABLE, "this step can be reached", is_active, span=step.span, failure=failure
            )


def _happens(hazard: Hazard, workspace: Workspace) -> Condition:
    return _is_true(hazard.flag, workspace)


def _is_true(offset: int, workspace: Workspace) -> Condition:
    return Condition([], ir.Load(BOOL, offset))


def _changes(tag: Tag, workspace: Workspace) -> Condition:
    """From one scan to the next. The first scan does not count, or an output that is always true would pass."""
    earlier, has_earlier, has_run = (
        workspace.allocate_bytes(bytes(tag.type.size)),
        workspace.allocate(BOOL),
        workspace.allocate(BOOL),
    )
    workspace.before_scan += [
        ir.Copy(ir.address(earlier), ir.address(tag.offset), tag.type.size),
        ir.Store(has_earlier, has_run),
        ir.Store(has_run, ir.TRUE),
    ]
    code: list[ir.Statement] = []
    return Condition(code, ir.op("and", has_earlier, differ(code, tag.type, tag.offset, tag.type, earlier)))
