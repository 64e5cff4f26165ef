"""Expands a project as `Flattener` does, and adds the code that sets the flags of its hazards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from plc import ir
from plc.frontend.yaml.alarm_tags import AlarmTags
from plc.frontend.yaml.checked import CheckedBlock, Feed, Source
from plc.frontend.yaml.flatten import Flattener, Instance, Outputs, Piece
from plc.ir.assembly import Assembly
from plc.ir.hazard_table import HazardTable, quoted
from plc.library.blocks import Operand, Place, Specialization
from plc.library.blocks.standard_function import OperatorFunction
from plc.library.dialects import NATIVE
from plc.library.hazards.blocks import Step, of_step, pins_in_use, step_of
from plc.library.hazards.operations import Risk
from plc.library.hazards.taints import Taints, in_memory, joined, only_if, raise_flags, taints_of, through_gate
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal, Tag
from plc.model.program.diagram import PREVIOUS
from plc.model.program.hazards import HazardKind


@dataclass(eq=False)
class _Origin:
    """A block or a copy whose results may be spoilt."""

    taints: dict[int, Taints]  # by the offset of each result
    is_read: bool = False


class WatchingFlattener(Flattener):
    def __init__(self, assembly: Assembly, alarms: AlarmTags, table: HazardTable) -> None:
        super().__init__(assembly, alarms)
        self._table = table
        self._origins: dict[int, _Origin] = {}  # by the offset of a result
        self._last_step: tuple[int, Step | None] = (0, None)  # and where its code starts

    def finish(self) -> None:
        """A result that nothing reads is there to be looked at."""
        for origin in dict.fromkeys(self._origins.values()):
            if not origin.is_read:
                with self._adding() as work:
                    raise_flags(work, joined(work, *origin.taints.values()))

    @contextmanager
    def _adding(self, at: int | None = None) -> Iterator[Workspace]:
        work, body = Workspace(NATIVE), self.assembly.body
        yield work
        if code := ir.without_dead_code(work.code):
            body.insert(len(body) if at is None else at, ir.Scope(ir.Label(), code))

    def _read(self, piece: Piece) -> dict[int, Taints]:
        """By the position of the element."""
        found, signal = dict[int, Taints](), piece.value
        if isinstance(signal, Signal) and self._origins:
            for position in range(signal.type.length):
                if origin := self._origins.get(offset := signal.offset + position * signal.type.width):
                    found[position], origin.is_read = origin.taints[offset], True
        return found

    def _taints(self, work: Workspace, pieces: Iterable[Piece]) -> Taints:
        return joined(work, *(taints for piece in pieces for taints in self._read(piece).values()))

    def _use(self, pieces: Iterable[Piece]) -> None:
        with self._adding() as work:
            raise_flags(work, self._taints(work, pieces))

    def _note(self, taints: dict[int, Taints]) -> None:
        if any(taints.values()):
            self._origins |= dict.fromkeys(taints, _Origin(taints))

    def library_block(
        self, block: Specialization, path: str, operands: dict[str, Operand | Place], retain: bool
    ) -> Outputs:
        start, signals = len(self.assembly.body), super().library_block(block, path, operands, retain)
        places = {name: Place(signal.offset) for name, signal in signals.items()}
        self._last_step = start, step_of(block, operands, places)
        return signals

    def _one(self, block: CheckedBlock, path: str, given: dict[str, list[Piece]], retain: bool) -> Outputs:
        signals = super()._one(block, path, given, retain)
        if isinstance(block.kind, Specialization):
            start, step = self._last_step
            if step is None:
                self._use(piece for pieces in given.values() for piece in pieces)
            else:
                with self._adding(start) as work:
                    self._watch(work, block, path, step, self._of_inputs(work, step, given), signals)
        return signals

    def _of_inputs(self, work: Workspace, step: Step, given: dict[str, list[Piece]]) -> Taints:
        taints = {pin: self._taints(work, pieces) for pin, pieces in given.items()}
        if not any(taints.values()):
            return {}
        if step.block.name in ("AND", "OR") and step.block.outputs[0].type is BOOL:
            return through_gate(work, step.block.name, [(each, taints[pin]) for pin, each in step.values.items()])
        used = pins_in_use(work, step)
        return joined(work, *(only_if(work, own, used[pin]) if pin in used else own for pin, own in taints.items()))

    def _watch(
        self, work: Workspace, block: CheckedBlock, path: str, step: Step, inputs: Taints, signals: Outputs
    ) -> None:
        def flag_for(risk: Risk) -> int:
            return self._table.flag(risk.kind, block.spec.key.span, path, _subject(block, step, risk), risk.complaint)

        def kept(taints: Taints) -> Taints:
            return in_memory(work, taints, lambda: self.assembly.allocate(BOOL))

        outputs = {port.name: signals[port.name.casefold()] for port in step.block.outputs}
        own = {name: taints_of(work, of_step(work, step, name), flag_for) for name in outputs}
        if step.remembers or any(each.type.count for each in outputs.values()):
            raise_flags(work, joined(work, inputs, *own.values()))
        else:
            inputs = kept(inputs)
            self._note({each.offset: kept(joined(work, inputs, own[name])) for name, each in outputs.items()})

    def _copy(self, target: Signal, pieces: list[Piece]) -> None:
        super()._copy(target, pieces)
        if isinstance(target, Tag) or target.name.endswith(PREVIOUS):
            self._use(pieces)
            return
        start = 0
        for piece in pieces:
            for position, taints in self._read(piece).items():
                self._note({target.offset + (start + position) * target.type.width: taints})
            start += piece.value.type.length

    def _work_out_alarms(self, instance: Instance, first: int) -> None:
        super()._work_out_alarms(instance, first)
        for alarm in instance.macro.alarms:
            self._use([piece for feed in alarm.feeds.values() for piece in self._pieces(instance, feed)])

    def value_of(self, instance: Instance, feed: Feed) -> Signal:
        signal = super().value_of(instance, feed)
        self._use([Piece(signal)])
        return signal


def _subject(block: CheckedBlock, step: Step, risk: Risk) -> str:
    wires = {port.name: _wire(block.feeds[port.name]) for port in step.block.inputs if port.name in block.feeds}
    if risk.kind is HazardKind.INDEX:
        pin = next(each for each in ("index", "start", "k") if each in step.values)
        return f"the {pin} {quoted(wires.get(pin, '0'))} of {step.block.name}"
    if step.remembers:
        return f"the total of {step.block.name}"
    if issubclass(function := step.block.definition, OperatorFunction):
        return quoted(f" {function.operator} ".join(wires.values()))
    return quoted(f"{step.block.name}({', '.join(wires.values())})")


def _wire(feed: Feed) -> str:
    terms = ", ".join(map(_term, feed.sources))
    return f"[{terms}]" if feed.sources[1:] else terms


def _term(source: Source) -> str:
    term = source.term
    text = term.text if term.element is None else f"{term.text}.{term.element}"
    return f"{'not ' * term.inverted}{'' if term.taken == 'now' else term.taken + ' '}{text}"
