"""Logic, latches and edges."""

from plc.library import operators
from plc.library.blocks.define import ANY_BIT, Block, Input, Output, State
from plc.library.blocks.standard_function import OperatorFunction, StandardFunction
from plc.library.types import Type
from plc.library.values import Typed, Value
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL


class _Gate(OperatorFunction):
    decided_early = True
    in_ = Input(ANY_BIT, "Any number of inputs", first=1)
    out = Output(ANY_BIT, "The result")


class AND(_Gate):
    """The output is true when all inputs are true. On integers, the block works bit by bit."""

    operator = "AND"


class OR(_Gate):
    """The output is true when any input is true. On integers, the block works bit by bit."""

    operator = "OR"


class XOR(_Gate):
    """The output is true when an odd number of inputs are true. On integers, the block works bit by bit."""

    operator = "XOR"


class NOT(StandardFunction):
    """Inverts its input. On a BOOL wire, writing `not x` does the same without a block."""

    takes_width = True
    in_ = Input(ANY_BIT, "The input")
    out = Output(ANY_BIT, "The inverted input")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        return operators.unary_type("NOT", operands[0])

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return operators.unary("NOT", values[0])


class RS(Block):
    """A reset-dominant latch: if both inputs are true, the output is false."""

    s = Input(BOOL, "Sets the latch", False)
    r1 = Input(BOOL, "Resets the latch", False)
    q1 = Output(BOOL, "The state of the latch")

    def step(self) -> None:
        self.q1 = not self.r1 and (self.s or self.q1)


class SR(Block):
    """A set-dominant latch: if both inputs are true, the output is true."""

    s1 = Input(BOOL, "Sets the latch", False)
    r = Input(BOOL, "Resets the latch", False)
    q1 = Output(BOOL, "The state of the latch")

    def step(self) -> None:
        self.q1 = self.s1 or (not self.r and self.q1)


class _Edge(Block):
    clk = Input(BOOL, "The signal to watch")
    q = Output(BOOL, "True for one scan")
    _last = State(BOOL)


class R_TRIG(_Edge):
    """Gives a pulse when the input rises. An input that is already true in the first scan also gives a pulse."""

    def step(self) -> None:
        self.q = self.clk and not self._last
        self._last = self.clk


class F_TRIG(_Edge):
    """Gives a pulse when the input falls. It never gives a pulse in the first scan."""

    def step(self) -> None:
        self.q = self._last and not self.clk
        self._last = self.clk
