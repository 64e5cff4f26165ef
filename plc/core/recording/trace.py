"""Tables of signals by scan: the CSV of `plc sim` and `plc replay`, and VCD for waveform viewers."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from plc.core.recording.replay import Replay
from plc.model.datatypes import TIME, DataType, Kind, Value
from plc.model.diagnostics import PlcError
from plc.model.program import Header, Program, Signal, UnknownSignal
from plc.model.values import format_value, spreadsheet_text


def watched(program: Program, names: str | None) -> list[tuple[str, Signal]]:
    """Each column's heading and signal. With no names, the outputs."""
    if names is None:
        return [(tag.name, tag) for tag in program.outputs()]
    listed = [name.strip() for name in re.split(r",(?![^\[]*\])", names) if name.strip()]
    return [(name, program.signal(name)) for name in listed]


class CsvTrace:
    """Writes the first scan, and each in which a value changed."""

    def __init__(self, file: TextIO, columns: Sequence[tuple[str, Signal]]) -> None:
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(["scan", *(spreadsheet_text(heading) for heading, _ in columns)])
        self._last: list[bytearray] | None = None
        self.follow([signal for _, signal in columns])

    def follow(self, signals: Sequence[Signal]) -> None:
        self._signals = signals
        self._slices = [slice(signal.offset, signal.offset + signal.type.size) for signal in signals]
        # Most scans change nothing, and one look at all that lies between the signals tells so.
        starts, stops = [each.start for each in self._slices], [each.stop for each in self._slices]
        self._span = slice(min(starts, default=0), max(stops, default=0))
        self._last_span: bytearray | None = None

    def add(self, scan: int, _time: int, memory: bytearray) -> bool:
        """Says whether it has written a row."""
        if (span := memory[self._span]) == self._last_span:
            return False
        self._last_span = span
        values = list(map(memory.__getitem__, self._slices))
        if values == self._last:
            return False
        self._last = values
        self._writer.writerow([scan, *(cell_text(each.type, each.read(memory)) for each in self._signals)])
        return True


def cell_text(datatype: DataType, value: Value) -> str:
    text = format_value(value, datatype)
    return spreadsheet_text(text) if datatype.kind is Kind.STRING else text


class VcdTrace:
    """Time is logic time. An array is a variable for each element."""

    def __init__(self, file: TextIO, columns: Sequence[tuple[str, Signal]], module: str) -> None:
        self._file = file
        self.follow([signal for _, signal in columns])
        self._last: dict[int, str] = {}
        file.write(f"$timescale 1us $end\n$scope module {_identifier(module)} $end\n")
        for number, signal in enumerate(self._signals):
            kind = {Kind.REAL: "real 64", Kind.TIME: "real 64", Kind.STRING: "string 1"}.get(signal.type.kind)
            file.write(f"$var {kind or f'wire {signal.type.bits}'} v{number} {_identifier(signal.name)} $end\n")
        file.write("$upscope $end\n$enddefinitions $end\n")

    def follow(self, signals: Sequence[Signal]) -> None:
        self._signals = [part for signal in signals for part in signal.elements()]

    def add(self, _scan: int, time: int, memory: bytearray) -> None:
        texts = {number: _vcd_value(signal, signal.read(memory)) for number, signal in enumerate(self._signals)}
        if changes := [f"{text}v{number}\n" for number, text in texts.items() if self._last.get(number) != text]:
            self._file.write(f"#{time // 1000}\n{''.join(changes)}")
        self._last = texts


def export(replay: Replay, names: str | None, csv_file: TextIO | None, vcd_file: TextIO | None) -> None:
    """With no names, every selector and tag that the project declares."""
    program = replay.program
    published = [each.name for each in program.interface.selectors]
    published += [tag.name for tag in program.interface.tags if not (tag.is_device_signal or tag.is_alarm_signal)]
    columns = watched(program, ",".join(published) if names is None else names)
    traces: list[CsvTrace | VcdTrace] = [CsvTrace(csv_file, columns)] if csv_file else []
    traces += [VcdTrace(vcd_file, columns, program.interface.name)] if vcd_file else []
    time = TIME.unpack(replay.machine.memory, Header.TIME)  # counted here, since a restored snapshot turns it back
    for _ in replay.play():
        if replay.program is not program:
            program = replay.program
            signals = [_after_change(program, signal) for _, signal in columns]
            for trace in traces:
                trace.follow(signals)
        time += program.interface.cycle
        for trace in traces:
            trace.add(replay.machine.scans, time, replay.machine.memory)
    if vcd_file:
        vcd_file.write(f"#{(time + program.interface.cycle) // 1000}\n")  # else a viewer ends at the last change


def _after_change(program: Program, signal: Signal) -> Signal:
    with suppress(UnknownSignal):
        if (found := program.signal(signal.name)).type == signal.type:
            return found
    raise PlcError(f"an online change removed '{signal.name}' or changed its type; choose others with --watch")


def _identifier(name: str) -> str:
    return re.sub(r"[^\w.]", "_", name.removesuffix("]"))


def _vcd_value(signal: Signal, value: Value) -> str:
    datatype = signal.type
    if datatype.kind is Kind.BOOL:
        return str(int(value))
    if datatype.kind is Kind.STRING:
        return f"s{_identifier(value)} "
    datatype = TIME if datatype.is_date else datatype
    return f"b{value % (1 << datatype.bits):b} " if datatype.is_integer else f"r{format_value(value, datatype)} "
