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
    """True when all inputs are. On integers it works bit by bit."""

    operation = "and"


class OR(_Gate):
    """True when any input is. On integers it works bit by bit."""

    operation = "or"


class XOR(_Gate):
    """True when an odd number of inputs are. On integers it works bit by bit."""

    operation = "xor"


class NOT(Function):
    """Inverts. On a BOOL wire, `not x` does the same without a block."""

    in_ = Input(ANY_BIT, "The input")
    out = Output(ANY_BIT, "Its inverse")

    def step(self) -> None:
        self.out = ~self.in_


class RS(Block):
    """A latch in which reset wins."""

    s = Input(BOOL, "Set", False)
    r1 = Input(BOOL, "Reset", False)
    q1 = Output(BOOL, "The latch")

    def step(self) -> None:
        self.q1 = not self.r1 and (self.s or self.q1)


class SR(Block):
    """A latch in which set wins."""

    s1 = Input(BOOL, "Set", False)
    r = Input(BOOL, "Reset", False)
    q1 = Output(BOOL, "The latch")

    def step(self) -> None:
        self.q1 = self.s1 or (not self.r and self.q1)


class _Edge(Block):
    clk = Input(BOOL, "The signal to watch")
    q = Output(BOOL, "True for one scan")
    _last = State(BOOL)


class R_TRIG(_Edge):
    """Pulses when the input rises, and in the first scan if it is true then."""

    def step(self) -> None:
        self.q = self.clk and not self._last
        self._last = self.clk


class F_TRIG(_Edge):
    """Pulses when the input falls, and never in the first scan."""

    def step(self) -> None:
        self.q = self._last and not self.clk
        self._last = self.clk
