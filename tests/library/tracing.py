"""Reads and runs the traces in `traces/`.

A trace starts with a block as a project would write it, after an optional `every 1s:` for the cycle. Then each line is
a signal and each column a scan. `pin:TYPE` is an input, wired to the pin of that name, and `> pin` an output.
A value ends in `?` if it is uncertain and in `!` if it is bad. Commas join an array. TIME is in milliseconds.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from plc.core.engine import Engine
from plc.core.requests import Request, Write
from plc.frontend import loader
from plc.model.datatypes import Quality
from plc.model.sources import Sources
from plc.model.values import from_public, to_public

MARKS = {"": Quality.GOOD, "?": Quality.UNCERTAIN, "!": Quality.BAD}


@dataclass
class Row:
    pin: str
    type: str
    cells: list[str]


@dataclass
class Trace:
    where: str
    cycle: str
    block: str
    settings: str
    inputs: list[Row]
    outputs: list[Row]

    def project(self):
        inputs, pins = [], []
        for row in self.inputs:
            size = f", size: {row.cells[0].count(',') + 1}" if "," in row.cells[0] else ""
            inputs.append(f"x_{row.pin}: {{type: {row.type}{size}}}")
            pins.append(f", {row.pin}: x_{row.pin}")
        block = f"type: {self.block}{self.settings}{''.join(pins)}"
        return f"cycle: {self.cycle}\ninputs: {{{', '.join(inputs)}}}\nblocks: {{it: {{{block}}}}}"


def read_traces():
    traces = []
    for path in sorted(Path(__file__).with_name("traces").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith(" "):
                label, *cells = line.replace(">", "").split()
                pin, _, datatype = label.partition(":")
                (traces[-1].outputs if ">" in line else traces[-1].inputs).append(Row(pin, datatype, cells))
            elif line and not line.startswith("#"):
                cycle, block, settings = re.fullmatch(r"(?:every (\w+): )?(\w+)(.*)", line).groups()
                traces.append(Trace(f"{path.stem}:{number}", cycle or "10ms", block, settings, [], []))
    return traces


def read_cell(cell, element):
    """The value and the quality of each element."""
    items = [(item.rstrip("?!"), item[len(item.rstrip("?!")) :]) for item in cell.split(",")]
    return [(from_public(text, element), MARKS[mark]) for text, mark in items]


def run(trace, interpreted):
    """Yields the scan, the pin, what the block gave and what the trace says."""
    build = loader.build(Sources("trace.yaml", files={"trace.yaml": trace.project().encode()}))
    machine, program = Engine(build, interpreted).machine(seed=1), build.program
    [scans] = {len(row.cells) for row in (*trace.inputs, *trace.outputs)}
    for scan in range(scans):
        writes = []
        for row in trace.inputs:
            tag = program.signal("x_" + row.pin)
            items = read_cell(row.cells[scan], tag.type.element)
            writes += [Write(tag.name, (value,), at, quality) for at, (value, quality) in enumerate(items)]
        machine.run(1, [Request(tuple(writes))])
        for row in trace.outputs:
            signal = program.signal("it." + row.pin)
            element = signal.type.element
            assert row.type in ("", element.name), f"{row.pin} is {element}"
            got = [(each.read(machine.memory), each.quality(machine.memory)) for each in signal.elements()]
            expected = read_cell(row.cells[scan], element)
            yield scan + 1, row.pin, *([(to_public(v, element), q) for v, q in items] for items in (got, expected))
