"""The claims that two programs give the same outputs for the same inputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from plc import ir
from plc.backend.llvm.module import llvm_text
from plc.core.recording.file import location_of
from plc.ir.assembly import Build
from plc.ir.system_build import SystemBuild
from plc.model.datatypes import USINT, Kind
from plc.model.diagnostics import PlcError
from plc.model.program import Program, Role, Signal, Tag
from plc.model.program.checks import CheckKind
from plc.model.values import format_duration
from plc.proofs.claims import Claim, Condition, Shown
from plc.proofs.differences import are_comparable, differ
from plc.proofs.workspace import Workspace
from plc.support.stack import deep_stack

if TYPE_CHECKING:
    from plc.backend.smt.terms import Term
    from plc.proofs.formal_view import FormalView
    from plc.proofs.rig import Rig

_LONGEST_TWIN = 64  # elements


def sameness_claims(build: Build, other_build: Build, other_name: str) -> Iterator[Claim]:
    program, other = build.program, other_build.program
    cycles = [format_duration(each.interface.cycle) for each in (program, other)]
    if cycles[0] != cycles[1]:
        raise PlcError(f"the programs cannot be compared scan by scan: their cycles are {cycles[0]} and {cycles[1]}")
    text, failure = f"the same as in {other_name}", f"it differs from {other_name}"
    libraries = [str(other.sources.path(each).resolve()) for each in other.sources.libraries]
    recorded = {"same_as": location_of(other.sources), "parameters": other.parameters, "libraries": libraries}
    are_alike = _are_alike(build, other_build)
    for name in _output_names(program, other):
        tags = [each.interface.tag(name) for each in (program, other) if each.interface.has_tag(name)]
        refutation = ""
        if len(tags) < 2:
            refutation = f"there is no such output {'there' if program.interface.has_tag(name) else 'here'}"
        elif not are_comparable(tags[0].type, tags[1].type):
            refutation = f"it is {tags[0].type} here and {tags[1].type} there"
        condition = (
            (lambda _: Condition([], ir.FALSE)) if refutation else partial(_differs, tags[0], tags[-1], other_name)
        )
        yield Claim(
            name,
            CheckKind.NEVER,
            text,
            condition,
            failure=failure,
            refutation=refutation,
            is_impossible=are_alike,
            recorded_as=recorded | {"output": name},
        )


def _are_alike(*builds: Build) -> bool:
    """The same code on the same memory with the same names gives the same outputs, however hard it is to follow."""
    if any(isinstance(each, SystemBuild) for each in builds):
        return False
    first, second = (_all_but_code(each.program) for each in builds)
    with deep_stack():
        return first == second and len({llvm_text(each.logic) for each in builds}) == 1


def _all_but_code(program: Program) -> tuple[object, ...]:
    interface = replace(program.interface, name="", doc="", screen=None)
    roles = [(tag.role, tag.is_assigned) for tag in interface.tags]  # which the equality of tags leaves out
    return program.memory, program.seeds, program.signals, interface, roles


def _output_names(*programs: Program) -> list[str]:
    """Where nothing is marked as an output, all the variables count that both programs have and one works out."""
    names = {tag.name.casefold(): tag.name for each in programs[::-1] for tag in each.interface.tags if tag.is_output}
    if names:
        own = [tag.name for tag in programs[0].interface.tags if tag.name.casefold() in names]
        return [*own, *(name for name in names.values() if not programs[0].interface.has_tag(name))]
    computed = (tag for each in programs for tag in each.outputs() if tag.role is not Role.INPUT and not tag.block)
    shared = (
        tag
        for tag in computed
        if tag.role is not Role.NEVER_WRITTEN and all(each.interface.has_tag(tag.name) for each in programs)
    )
    return list(dict.fromkeys(programs[0].interface.tag(tag.name).name for tag in shared))


def _differs(tag: Tag, other: Tag, other_name: str, workspace: Workspace) -> Condition:
    code, base = list[ir.Statement](), workspace.sides[1].base
    in_value = differ(code, tag.type, tag.offset, other.type, base + other.offset)
    good, qualities = workspace.allocate_bytes(bytes(tag.type.length)), USINT.array(tag.type.length)
    places = [
        good if each.quality_offset is None else at + each.quality_offset for each, at in ((tag, 0), (other, base))
    ]
    in_quality = differ(code, qualities, places[0], qualities, places[1])
    shown = [Shown(tag.name, tag), Shown(f"{other.name} in {other_name}", other, 1)]
    return Condition(code, ir.op("or", in_value, in_quality), shown)


def twin_terms(rig: Rig, view: FormalView) -> dict[Term, Term]:
    """By what each of the second program's signals holds after a scan: what the first's of that name holds."""
    first, second = rig.sides
    twins: dict[Term, Term] = {}
    for name, signal in second.program.signals.items():
        own = first.program.signals.get(name)
        if own and own.type == signal.type and own.type.kind is not Kind.STRING and own.type.length <= _LONGEST_TWIN:
            for later, earlier in zip(_terms(view, signal, second.base), _terms(view, own, 0), strict=False):
                twins.setdefault(later, earlier)
    return twins


def _terms(view: FormalView, signal: Signal, base: int) -> Iterator[Term]:
    elements = signal.elements()
    yield from (view.model.at_end(base + each.offset, each.type) for each in elements)
    yield from (view.model.at_end(base + each.quality_offset, USINT) for each in elements if each.quality_offset)
