"""The problems that only the whole compiler finds, such as those of screens and of the memory's size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from plc.editing.problems import problems_of
from plc.editing.sketch.checking import CheckedDraft
from plc.frontend.loader import build
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro
from plc.frontend.yaml.nodes import Scalar
from plc.model.diagnostics import PlcError, Problem
from plc.model.sources import Sources


def compiler_problems(sources: Sources, parameters: Mapping[str, str], dialect: str | None) -> list[Problem]:
    try:
        return build(sources, parameters, dialect).program.warnings
    except PlcError as error:
        return problems_of(error, sources)


def with_culprit(problem: Problem, draft: CheckedDraft) -> Problem:
    """A lack of memory is nobody's alone, so it is shown on the box that takes the most."""
    if problem.code != "E105" or "memory" not in problem.message:
        return problem
    largest = max(_sizes(draft.top), key=lambda each: each[0], default=None)
    if largest is None:
        return problem
    hint = f"'{largest[1].text}' takes the most. {problem.suggestion}"
    return replace(problem, position=largest[1].position, suggestion=hint)


def _sizes(top: CheckedMacro) -> Iterator[tuple[int, Scalar]]:
    @cache
    def of_macro(macro: CheckedMacro) -> int:
        return sum(map(of_block, macro.blocks.values()))

    def of_block(block: CheckedBlock) -> int:
        kind, copies = block.kind, block.count or 1
        if isinstance(kind, CheckedMacro):
            return copies * of_macro(kind)
        return copies * (kind.frame_size or sum(port.type.size for port in (*kind.outputs, *kind.state)))

    for ports, written in ((top.inputs, top.spec.inputs), (top.outputs, top.spec.outputs)):
        yield from ((port.type.size, written[port.name.casefold()][0]) for port in ports)
    yield from ((of_block(block), block.spec.key) for block in top.blocks.values())
