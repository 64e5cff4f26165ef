"""Bit packing and shifts."""

from plc.library.blocks.api import BlockError
from plc.library.blocks.define import (
    ANY_INDEX,
    ANY_WORD,
    Function,
    Input,
    Output,
    Setting,
    Shape,
    convert,
    operate,
    type_of,
)
from plc.model.datatypes import BOOL


class PACK(Function):
    """Packs bits into a word."""

    in_ = Input(BOOL, "The bits, the lowest first", first=0)
    out = Output(ANY_WORD, "A WORD unless `type` says otherwise")

    @staticmethod
    def fit(shape: Shape) -> None:
        if shape.counts["in"] > shape.types["out"].bits:
            message = f"{shape.counts['in']} bits do not fit in {shape.types['out']}"
            raise BlockError(message, suggestion="Name a wider type, as in 'with: {type: LWORD}'.")

    def step(self) -> None:
        self.out = 0
        for position in range(len(self.in_)):
            self.out |= convert(self.in_[position], type_of(self.out)) << position


class UNPACK(Function):
    """Takes a word apart."""

    size = Setting("number", "How many bits; all of them unless it is given", 0)
    in_ = Input(ANY_WORD, "The word")
    out = Output(BOOL, "The bits, the lowest first", size="size")

    @staticmethod
    def fit(shape: Shape) -> None:
        shape.settings["size"] = shape.settings["size"] or shape.types["in"].bits

    def step(self) -> None:
        for position in range(len(self.out)):
            self.out[position] = (self.in_ >> position) & 1


class _Shift(Function):
    operation: str
    in_ = Input(ANY_WORD, "The word")
    n = Input(ANY_INDEX, "By how many bits")
    out = Output(ANY_WORD, "The result")

    def step(self) -> None:
        self.out = operate(self.operation, self.in_, self.n)


GENERATED = [
    type(name, (_Shift,), {"operation": name.lower(), "__doc__": doc})
    for name, doc in (
        ("SHL", "Shifts left. A count past the width, or below 0, gives 0."),
        ("SHR", "Shifts right, filling with zeros. A count past the width, or below 0, gives 0."),
        ("ROL", "Rotates left."),
        ("ROR", "Rotates right."),
    )
]
