"""A block of a YAML diagram that works on strings.

Such a block only compares strings or chooses among them. So it runs on their addresses, as if those were DINTs, and
the string at the address that it gives is then copied to its output. The address 0 stands for the empty string.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from plc import ir
from plc.library import text_routines
from plc.library.blocks.api import Operand, Place, Port, Specialization
from plc.model.datatypes import DINT, Kind, Value


def by_address(ports: Sequence[Port]) -> list[Port]:
    return [replace(port, type=DINT) if port.type.kind is Kind.STRING else port for port in ports]


class TextBlock(Specialization):
    def __init__(self, inner: Specialization, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
        """The ports of `inner` are these, `by_address`. A string input is an `Operand` that holds its address."""
        self.inner, self.inputs, self.outputs = inner, inputs, outputs
        self.state, self.instances = inner.state, inner.instances
        self._texts = [port for port in outputs if port.type.kind is Kind.STRING]
        self.frame_size = DINT.size * len(self._texts)

    def doubtful_outputs(self, doubtful: Collection[str], constants: Mapping[str, Value]) -> frozenset[str]:
        return self.inner.doubtful_outputs(doubtful, constants)

    def emit(self, inputs: Mapping[str, Operand | Place], places: Mapping[str, Place]) -> list[ir.Statement]:
        before, after, inner_places = list[ir.Statement](), list[ir.Statement](), dict(places)
        for number, port in enumerate(self._texts):
            own, chosen = places[port.name], ir.Load(DINT, places[""].offset + number * DINT.size)
            inner_places[port.name] = Place(chosen.offset, own.quality_offset)
            before.append(ir.Store(chosen, ir.address(own.offset)))  # a step may leave its output as it is
            after.append(text_routines.assign(ir.address(own.offset), port.type, chosen))
        return [*before, *self.inner.emit(inputs, inner_places), *after]
