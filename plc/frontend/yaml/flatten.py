"""Expands macros and repeats: gives every signal its place and emits each block's step."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import field, replace
from itertools import chain

from plc import ir
from plc.frontend.yaml.alarm_tags import AlarmTags
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Feed, Source
from plc.ir.alarm_table import Reading
from plc.ir.assembly import Assembly
from plc.library import text_routines
from plc.library.blocks import CALENDAR_OFFSET, QUALITY, Operand, Place, Port, Specialization
from plc.model.datatypes import DINT, DataType, Kind, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal
from plc.model.program.diagram import PREVIOUS
from plc.model.program.program import LabelledWire

_LONGEST_COMPARED = 256

Labels = tuple[tuple[int, str], ...]
Outputs = dict[str, Signal]  # by case-folded name


@dataclass
class Instance:
    """The signals of one macro instance so far."""

    macro: CheckedMacro
    prefix: str
    retain: bool
    kept: set[str] = field(default_factory=set)  # the blocks that feed a retained output
    inputs: dict[str, Signal] = field(default_factory=dict)
    blocks: dict[str, Outputs] = field(default_factory=dict)
    repeated: dict[str, list[Outputs]] = field(default_factory=dict)
    previous: dict[tuple[str, str], tuple[Source, Signal]] = field(default_factory=dict)


@dataclass(slots=True)
class Piece:
    """A part of what a pin gets."""

    value: Signal | ir.Const
    inverted: bool = False

    @property
    def quality_offset(self) -> int | None:
        return self.value.quality_offset if isinstance(self.value, Signal) else None

    @property
    def labels(self) -> Labels:
        return self.value.labels if isinstance(self.value, LabelledWire) else ()

    @property
    def reading(self) -> Reading:
        return Reading(self.at(_FIRST), self.value if isinstance(self.value, Signal) else None)

    def at(self, index: ir.Expr) -> ir.Expr:
        """A string is given by its address."""
        value = self.value
        if isinstance(value, Signal) and value.type.kind is Kind.STRING:
            return _address(value.type, value.offset, index)
        expr = value if isinstance(value, ir.Const) else _cell(value.type.element, value.offset, index)
        return ir.op("not", expr) if self.inverted else expr


_FIRST = ir.address(0)


def _cell(datatype: DataType, offset: int, index: ir.Expr = _FIRST) -> ir.Load:
    return ir.Load(datatype, offset) if index is _FIRST else ir.element(datatype, ir.address(offset), index)


def _address(datatype: DataType, offset: int, index: ir.Expr) -> ir.Expr:
    return ir.address(offset, ir.op("mul", index, ir.Const(DINT, datatype.width)))


def _assignment(element: DataType, offset: int, piece: Piece, index: ir.Expr = _FIRST) -> ir.Statement:
    if element.kind is Kind.STRING:
        return text_routines.assign(_address(element, offset, index), element, piece.at(index))
    return ir.Store(_cell(element, offset, index), ir.convert(piece.at(index), element))


def _part(signal: Signal, start: int, datatype: DataType) -> Signal:
    if datatype is signal.type:
        return signal
    quality_offset = None if signal.quality_offset is None else signal.quality_offset + start
    part = Signal(signal.name, datatype, signal.offset + start * datatype.width, quality_offset, signal.retain)
    return _labelled(part, Piece(signal).labels)


def _labelled(signal: Signal, labels: Labels) -> Signal:
    if not (labels and signal.type.is_integer):
        return signal
    place = (signal.offset, signal.quality_offset, signal.retain, signal.first_index)
    return LabelledWire(signal.name, signal.type, *place, labels=labels)


def _shared_labels(pieces: Iterable[Piece]) -> Labels:
    """Those of the enumeration that all these hold, apart from constants and feedback."""
    names = ((each.labels, each.value.name) for each in pieces if isinstance(each.value, Signal))
    found = {labels for labels, name in names if labels or (name and not name.endswith(PREVIOUS))}
    return found.pop() if len(found) == 1 else ()


class Flattener:
    def __init__(self, assembly: Assembly, alarms: AlarmTags) -> None:
        self.assembly, self._alarms = assembly, alarms
        self.with_checks: list[Instance] = []  # of macros
        self._constants: dict[object, tuple[Signal, Value]] = {}  # holding the value keeps its id its own

    def expand(
        self, instance: Instance, tags: Outputs | None = None, last: Callable[[], None] | None = None
    ) -> Outputs:
        """Runs a macro's blocks and its alarms, and gives its outputs. The project's outputs are copied to `tags`.

        `last` adds what comes after the outputs, and may still read feedback wires."""
        made_for, first_alarm = self.assembly.made_for, len(self._alarms.table.alarms)
        for alarm in instance.macro.alarms:
            self._alarms.add(instance.prefix, alarm.key, alarm.cause, alarm.settings, instance.macro.parameters)
        for name, block in instance.macro.blocks.items():
            with made_for(block.spec.key.span):
                self._block(instance, name, block)
        if instance.macro.alarms:
            self._work_out_alarms(instance, first_alarm)
        outputs = {}
        for name, feed in instance.macro.results.items():
            with made_for(instance.macro.spec.outputs[name.casefold()][0].span):
                pieces = self._pieces(instance, feed)
                if tags is None:
                    outputs[name.casefold()] = self._named(instance.prefix + name, pieces, feed.type, instance.retain)
                else:
                    self._copy(tags[name.casefold()], pieces)
                    self._label_tag(tags[name.casefold()], _shared_labels(pieces))
        if last:
            last()
        for source, copy in instance.previous.values():
            with made_for(source.term.node.span):
                signal = self._whole(instance, source)
                self._copy(copy, [Piece(signal)])
            self.assembly.add(_labelled(replace(copy, retain=copy.retain or signal.retain), Piece(signal).labels))
        return outputs

    def finish(self) -> None:
        """Call it once the whole project has been expanded."""

    def _work_out_alarms(self, instance: Instance, first: int) -> None:
        table, alarms = self._alarms.table, instance.macro.alarms
        for number, alarm in enumerate(alarms, first):
            with self.assembly.made_for(alarm.key.span):
                pieces = {pin: self._pieces(instance, feed)[0] for pin, feed in alarm.feeds.items()}
                table.feed(number, {pin: piece.reading for pin, piece in pieces.items()})
        with self.assembly.made_for(alarms[0].key.span):
            table.work_out(range(first, first + len(alarms)))

    def value_of(self, instance: Instance, feed: Feed) -> Signal:
        return self._joined(self._pieces(instance, feed), feed.type)

    def _label_tag(self, tag: Signal, labels: Labels) -> None:
        if labels and not tag.labels and tag.type.is_integer:
            self.assembly.revise(replace(self.assembly.tag(tag.name), labels=labels))

    def _relabel(self, signal: Signal, labels: Labels) -> Signal:
        labelled = _labelled(signal, labels)
        if labelled is not signal and signal.name:
            self.assembly.add(labelled)
        return labelled

    def new_signal(self, name: str, datatype: DataType, doubtful: bool, retain: bool, initial: Value = None) -> Signal:
        offset = self.assembly.allocate(datatype, initial)
        signal = Signal(name, datatype, offset, self.assembly.reserve(datatype.length) if doubtful else None, retain)
        if name:
            self.assembly.add(signal)
        return signal

    def _block(self, instance: Instance, name: str, block: CheckedBlock) -> None:
        retain = instance.retain or name in instance.kept if block.spec.retain is None else block.spec.retain
        path = instance.prefix + block.spec.key.text
        outputs = [port.name.casefold() for port in block.kind.outputs]
        if outputs and "out" not in outputs:
            for each in (path, *(f"{path}.{index}" for index in range(block.count or 0))):
                self.assembly.vocabulary.first_outputs[each.casefold()] = outputs[0]
        if block.count is None:
            given = {pin: self._pieces(instance, feed) for pin, feed in block.feeds.items()}
            instance.blocks[name] = self._one(block, path, given, retain)
            return
        shared = {
            pin: self._joined(self._pieces(instance, feed), feed.type.element.array(block.count * feed.type.length))
            for pin, feed in block.feeds.items()
            if feed.spread
        }
        copies = instance.repeated[name] = []
        for index in range(block.count):
            given = {
                pin: [Piece(_part(shared[pin], index * feed.type.length, feed.type))]
                if feed.spread
                else self._pieces(instance, feed, index)
                for pin, feed in block.feeds.items()
            }
            copies.append(self._one(block, f"{path}.{index}", given, retain))

    def _one(self, block: CheckedBlock, path: str, given: dict[str, list[Piece]], retain: bool) -> Outputs:
        if isinstance(block.kind, Specialization):
            self.assembly.block_counts[block.type_name] += 1
            signals = self.library_block(block.kind, path, self._operands(block, given), retain)
            self._pass_polled_quality(chain.from_iterable(given.values()), signals.values())
            if passed := block.kind.passed_on:
                labels = _shared_labels(piece for pin in passed for piece in given.get(pin, ()))
                signals["out"] = self._relabel(signals["out"], labels)
            return signals
        inner = Instance(block.kind, path + ".", retain)
        if block.kind.spec.checks:
            self.with_checks.append(inner)
        for port in block.kind.inputs:
            pieces = given.get(port.name) or [Piece(self._constant(port.type, port.initial))]
            inner.inputs[port.name.casefold()] = self._named(inner.prefix + port.name, pieces, port.type, retain)
        return self.expand(inner)

    def _pass_polled_quality(self, pieces: Iterable[Piece], results: Iterable[Signal]) -> None:
        polled = self.assembly.polled_qualities
        if polled and any(polled.reach(piece.value) for piece in pieces):
            for signal in results:
                polled.add(signal)

    def _operands(self, block: CheckedBlock, given: dict[str, list[Piece]]) -> dict[str, Operand | Place]:
        operands: dict[str, Operand | Place] = {}
        for pin, pieces in given.items():
            if block.feeds[pin].type.count:
                array = self._joined(pieces, block.feeds[pin].type)
                operands[pin] = Place(array.offset, array.quality_offset)
            else:
                quality = pieces[0].quality_offset
                operands[pin] = Operand(pieces[0].at(_FIRST), None if quality is None else ir.Load(QUALITY, quality))
        return operands

    def library_block(
        self, block: Specialization, path: str, operands: dict[str, Operand | Place], retain: bool
    ) -> Outputs:
        constants = {
            pin: operand.value.value
            for pin, operand in operands.items()
            if isinstance(operand, Operand) and isinstance(operand.value, ir.Const)
        }
        doubtful = block.doubtful_outputs([pin for pin, each in operands.items() if each[1] is not None], constants)
        frame = self.assembly.reserve(block.frame_size, 8) if block.frame_size else 0
        for inner, kind in block.instances:
            self.assembly.instances[path + inner] = kind
        self.assembly.charts += [each._replace(name=path + each.name) for each in block.charts]
        signals, places = {}, {}
        for at, port in enumerate((*block.outputs, *block.state)):
            name = f"{path}.{port.name}"
            if port.frame_offset is None:
                signal = self.new_signal(name, port.type, port.name in doubtful, retain, port.initial)
            else:
                signal = self._in_frame(name, port, frame, port.name in doubtful or at >= len(block.outputs), retain)
            if port.seed:
                self.assembly.seeds.append(signal)
            signals[port.name.casefold()] = signal
            places[port.name] = Place(signal.offset, signal.quality_offset)
        if block.frame_size:
            places[""] = Place(frame)
        if block.reads_calendar:
            operands[CALENDAR_OFFSET] = Operand(self.assembly.calendar_offset())
        self.assembly.body += block.emit(operands, places)
        return signals

    def _in_frame(self, name: str, port: Port, frame: int, doubtful: bool, retain: bool) -> Signal:
        offset = frame + (port.frame_offset or 0)
        quality_offset = frame + port.frame_quality if doubtful and port.frame_quality is not None else None
        signal = Signal(name, port.type, offset, quality_offset, retain or port.retain, port.first_index)
        signal = _labelled(signal, port.labels)
        self.assembly.add(signal)
        if port.initial is not None:
            self.assembly.memory[offset : offset + port.type.size] = port.initial
        return signal

    def _pieces(self, instance: Instance, feed: Feed, index: int = 0) -> list[Piece]:
        return [Piece(self._value(instance, source, index), source.term.inverted) for source in feed.sources]

    def _value(self, instance: Instance, source: Source, index: int) -> Signal | ir.Const:
        if source.kind == "constant":
            return self._constant(source.type, source.value)
        if source.kind == "index":
            return ir.const(source.type, index)
        assert source.whole is not None
        if source.term.taken == "now":
            whole = self._whole(instance, source)
        elif source.term.taken == "prev":
            whole = self._previous(instance, source, source.whole)
        elif index:
            whole = instance.repeated[source.name][index - 1][source.output]
        else:
            whole = self.new_signal("", source.whole, False, False)
        return _part(whole, source.start, source.type)

    def _constant(self, datatype: DataType, value: Value) -> Signal | ir.Const:
        """An array or a string lies in memory. It has no name, so no older program's state can replace it."""
        if datatype.count is None and datatype.kind is not Kind.STRING:
            return ir.Const(datatype, value)
        # A long table is one list that many read, and too long to compare each time.
        key = (datatype, id(value) if datatype.length > _LONGEST_COMPARED else datatype.pack(value))
        if key not in self._constants:
            self._constants[key] = (self.new_signal("", datatype, False, False, value), value)
        return self._constants[key][0]

    def _previous(self, instance: Instance, source: Source, datatype: DataType) -> Signal:
        key = (source.name, source.output)
        if key not in instance.previous:
            name = instance.prefix + ".".join(filter(None, key)) + PREVIOUS
            copy, block = (
                self.new_signal(name, datatype, False, instance.retain),
                instance.macro.blocks.get(source.name),
            )
            ports = block.kind.outputs if block else ()
            labels = next((port.labels for port in ports if port.name.casefold() == source.output), ())
            instance.previous[key] = (source, _labelled(copy, labels))
        return instance.previous[key][1]

    def _whole(self, instance: Instance, source: Source) -> Signal:
        if source.kind == "input":
            return instance.inputs[source.name]
        if source.kind == "alarm":
            return self.assembly.signals[instance.prefix.casefold() + source.name]
        outputs = instance.blocks.setdefault(source.name, {})
        if source.output not in outputs:
            assert source.whole is not None
            pieces = [Piece(copy[source.output]) for copy in instance.repeated[source.name]]
            name = f"{instance.prefix}{instance.macro.blocks[source.name].spec.key.text}.{source.output}"
            retain = instance.repeated[source.name][0][source.output].retain
            outputs[source.output] = self._named(name, pieces, source.whole, retain)
        return outputs[source.output]

    def _joined(self, pieces: list[Piece], datatype: DataType) -> Signal:
        return self._named("", pieces, datatype, False)

    def _named(self, name: str, pieces: list[Piece], datatype: DataType, retain: bool) -> Signal:
        """One signal of this type: another name for the piece itself where that will do, and else a copy."""
        constants = [piece.at(_FIRST) for piece in pieces if isinstance(piece.value, ir.Const)]
        if len(constants) == len(pieces) == datatype.count:
            values = [datatype.element.wrap(each.value) for each in constants if isinstance(each, ir.Const)]
            pieces = [Piece(self._constant(datatype, values))]
        first = pieces[0].value
        as_it_is = len(pieces) == 1 and not pieces[0].inverted and first.type == datatype
        # A feedback copy changes when its macro ends, which may be before this name is read.
        # And a name on a constant would let a force or an older state change it for all its readers.
        if isinstance(first, Signal) and as_it_is and not (name and (first.name.endswith(PREVIOUS) or not first.name)):
            signal = Signal(name or first.name, datatype, first.offset, first.quality_offset, first.retain)
            signal = _labelled(signal, pieces[0].labels)
            if name:
                self.assembly.add(signal)
            return signal
        retain = retain or any(isinstance(piece.value, Signal) and piece.value.retain for piece in pieces)
        signal = self.new_signal(name, datatype, any(piece.quality_offset is not None for piece in pieces), retain)
        self._copy(signal, pieces)
        return self._relabel(signal, _shared_labels(pieces))

    def _copy(self, target: Signal, pieces: list[Piece]) -> None:
        start, element, body = 0, target.type.element, self.assembly.body
        self._pass_polled_quality(pieces, [target])
        # Padding is written too, or it would keep what a longer array left there before an online change.
        if padding := target.type.length - sum(piece.value.type.length for piece in pieces):
            pieces = [*pieces, Piece(self._constant(element.array(padding), [element.zero] * padding))]
        for piece in pieces:
            source, offset, count = piece.value, target.offset + start * element.width, piece.value.type.length
            if count == 1 and not (element.kind is Kind.STRING and source.type.element == element):
                body.append(_assignment(element, offset, piece))
            elif isinstance(source, Signal) and source.type.element == element and not piece.inverted:
                body.append(ir.Copy(ir.address(offset), ir.address(source.offset), source.type.size))
            else:
                body += _converted(piece, element, offset)
            if target.quality_offset is not None and piece.quality_offset is not None:
                to, origin = target.quality_offset + start, piece.quality_offset
                whole = ir.Copy(ir.address(to), ir.address(origin), count)
                body.append(whole if count > 1 else ir.Store(_cell(QUALITY, to), _cell(QUALITY, origin)))
            start += count


def _converted(piece: Piece, element: DataType, offset: int) -> list[ir.Statement]:
    return ir.for_each(piece.value.type.length, lambda at: [_assignment(element, offset, piece, at)])
