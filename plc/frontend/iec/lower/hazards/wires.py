"""Finds what each wire of a drawing carries, and the wires along which a hazard can travel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Variable
from plc.frontend.iec.typed.symbols import walk


def _wires_in(code: object) -> Counter[Variable]:
    return Counter(each.root for each in walk(code) if isinstance(each, tree.Path) and each.root.name[:2] == "__")


class Wires:
    def __init__(self, program: TypedProgram) -> None:
        parts = [part for _, own in program.code() for part in own]
        runs: list[Sequence[tree.Node]] = [*parts]
        mentions = _wires_in(parts)
        self.values: dict[Variable, tree.Expression] = {}
        for node in walk(parts):
            if isinstance(node, tree.Assignment) and node.target.root.name[:2] == "__":
                self.values.setdefault(node.target.root, node.value)
            elif isinstance(node, tree.Transition) and len(node.before) == 1:
                runs.append([*node.before[0], node.condition])
            elif isinstance(node, tree.InstanceCall | tree.UserCall):
                for shared in (each for each in node.arguments if isinstance(each, tree.Shared)):
                    del mentions[shared.variable.root]  # the callee reads it, where no hazard follows it
        # Each of these sets a wire that is read only after it, and before the next label.
        self.passing = {statement for run in runs for statement in _passing(run, mentions)}


def _passing(run: Sequence[tree.Node], mentions: Counter[Variable]) -> Iterator[tree.Assignment]:
    later = Counter[Variable]()
    for node in reversed(run):
        wire = node.target.root if isinstance(node, tree.Assignment) and not node.target.steps else None
        if isinstance(node, tree.Assignment) and wire and 0 < later[wire] == mentions[wire] - 1:
            yield node
        later.update(_wires_in(node))
