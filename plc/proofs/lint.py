"""The claims that hold of any sound program, so that they need no checks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from plc import ir
from plc.frontend import loader
from plc.ir.system_build import SystemBuild
from plc.model.datatypes import BOOL
from plc.model.diagnostics import Position, Span
from plc.model.program import Program, Role, Tag
from plc.model.program.checks import CheckKind
from plc.model.program.hazards import Hazard
from plc.model.program.members import members_of
from plc.proofs.claims import Claim, Condition
from plc.proofs.differences import differ
from plc.proofs.workspace import Workspace


def lint_claims(program: Program) -> Iterator[Claim]:
    """For a compile that notes hazards. Those come last, since they are the slowest to decide."""
    yield from _output_claims(program)
    for instance in program.charts:
        for step in (step for step in instance.chart.steps if not step.is_initial):
            name, offset = instance.signal(step.name), program.signal(instance.signal(step.active)).offset
            text, failure = "this step can be reached", f"an unreachable step at {step.span.start}"
            yield Claim(name, CheckKind.REACHABLE, text, partial(_is_true, offset), step.span, failure)
    for hazard in program.hazards:
        what = f"{hazard.kind.value} at {hazard.span.start}"
        yield Claim(
            hazard.where,
            CheckKind.NEVER,
            f"no {what}",
            partial(_happens, hazard),
            hazard.span,
            f"{what}: {hazard.description}",
            recorded_as={"hazard": hazard.kind.value, "where": hazard.where},
        )


def _output_claims(program: Program) -> Iterator[Claim]:
    outputs = [tag for tag in program.interface.tags if tag.is_output]
    places = _places_of_outputs(program) if outputs else {}
    for tag in outputs:
        place = places.get(tag.name)
        where = f"at {place}" if place else f"in {program.sources.path(program.sources.entry)}"
        yield Claim(
            tag.name,
            CheckKind.REACHABLE,
            "this output can change",
            partial(_changes, tag),
            Span(place, place) if place else None,
            f"an output that can never change {where}",
            "the program never writes it" if tag.role is Role.NEVER_WRITTEN else "",
        )


def _places_of_outputs(program: Program) -> dict[str, Position]:
    """Where each is first written. Only a compile for the cross-reference knows that."""
    sources = replace(program.sources, notes_hazards=False, notes_references=True)
    build = loader.build(sources, program.parameters, program.dialect)
    owners = [("", build.program)]
    if isinstance(build, SystemBuild):
        owners = [(f"{each.name}.", build.parts[each.code].program) for each in members_of(build.program.interface)]
    places: dict[str, Position] = {}
    for prefix, own in owners:
        uses = (use for use in reversed(own.references.uses) if use.is_write)
        written = {use.region.offset: use.spot.position for use in uses if use.spot.position}
        places |= {prefix + tag.name: written[tag.offset] for tag in own.interface.tags if tag.offset in written}
    return places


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
