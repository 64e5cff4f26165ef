"""Logic, latches and edges."""

from plc.library.blocks.define import ANY_BIT, Block, Function, Input, Output, State, operate
from plc.model.datatypes import BOOL


class _Gate(Function):
    operation: str
    in_ = Input(ANY_BIT, "Any number of inputs", first=1)
    out = Output(ANY_BIT, "The result")

    def step(self) -> None:
        self.out = self.in_[0]
        for index in range(1, len(self.in_)):
            self.out = operate(self.operation, self.out, self.in_[index])


class AND(_Gate):
    """The output is true when all inputs are true. On integers, the block works bit by bit."""

    operation = "and"


class OR(_Gate):
    """The output is true when any input is true. On integers, the block works bit by bit."""

    operation = "or"


class XOR(_Gate):
    """The output is true when an odd number of inputs are true. On integers, the block works bit by bit."""

    operation = "xor"


class NOT(Function):
    """Inverts its input. On a BOOL wire, writing `not x` does the same without a block."""

    in_ = Input(ANY_BIT, "The input")
    out = Output(ANY_BIT, "The inverted input")

    def step(self) -> None:
        self.out = ~self.in_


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
