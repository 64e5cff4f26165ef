"""Selection and memory."""

from plc.library.blocks.api import BlockError
from plc.library.blocks.define import (
    ANY,
    ANY_INDEX,
    BAD,
    Block,
    Function,
    Input,
    Output,
    Setting,
    Shape,
    State,
    convert,
    quality,
    set_quality,
)
from plc.model.datatypes import BOOL, LINT, UINT


class MOVE(Function):
    """Passes a value on, which gives a wire or a constant a name."""

    in_ = Input(ANY, "The value")
    out = Output(ANY, "The same")

    def step(self) -> None:
        self.out = self.in_


class SEL(Function):
    """Chooses one of two. The input that is not chosen has no effect on quality."""

    g = Input(BOOL, "The choice")
    in0 = Input(ANY, "Chosen while `g` is false")
    in1 = Input(ANY, "Chosen while `g` is true")
    out = Output(ANY, "The chosen input")

    def step(self) -> None:
        chosen = self.in1 if self.g else self.in0
        self.out = chosen
        set_quality(self.out, quality(self.g) | quality(chosen))


class MUX(Function):
    """Chooses one of many. The inputs that are not chosen have no effect on quality."""

    k = Input(ANY_INDEX, "The choice, from 0; one out of range gives 0 with bad quality")
    in_ = Input(ANY, "Any number of inputs", first=0)
    out = Output(ANY, "The chosen input")

    def step(self) -> None:
        chosen = self.in_[self.k]
        self.out = chosen
        in_range = 0 <= convert(self.k, LINT) < len(self.in_)
        set_quality(self.out, quality(self.k) | quality(chosen) if in_range else BAD)


class CHOOSE(Function):
    """The `then` of the first `when` that is true, or else `else`. With `else: prev NAME` it is a state machine. Its
    quality comes from the conditions up to that one, and from the chosen value."""

    when = Input(BOOL, "Any number of conditions", first=1)
    then = Input(ANY, "A value for each", first=1)
    else_ = Input(ANY, "The value while no condition is true", 0)
    out = Output(ANY, "The chosen value")

    @staticmethod
    def fit(shape: Shape) -> None:
        if shape.counts["when"] != shape.counts["then"]:
            message = f"'when' lists {shape.counts['when']} and 'then' lists {shape.counts['then']}"
            raise BlockError(message, suggestion="Give one value for each condition.")

    def step(self) -> None:
        self.out = self.else_
        doubt = quality(self.else_)
        for index in range(len(self.when) - 1, -1, -1):
            self.out = self.then[index] if self.when[index] else self.out
            doubt = quality(self.when[index]) | (quality(self.then[index]) if self.when[index] else doubt)
        set_quality(self.out, doubt)


class PRIORITY(Function):
    """The number of the first input that is true."""

    in_ = Input(BOOL, "Any number of conditions", first=1)
    out = Output(UINT, "From 1, or 0 if none is true")

    def step(self) -> None:
        self.out = 0
        for number in range(len(self.in_), 0, -1):
            self.out = number if self.in_[number - 1] else self.out


class LIMIT(Function):
    """Keeps a value between two limits."""

    mn = Input(ANY, "The lower limit")
    in_ = Input(ANY, "The value")
    mx = Input(ANY, "The upper limit, which wins if the limits cross")
    out = Output(ANY, "The limited value")

    def step(self) -> None:
        self.out = min(max(self.in_, self.mn), self.mx)


class MIN(Function):
    """The least input."""

    in_ = Input(ANY, "Any number of values", first=1)
    out = Output(ANY, "The least")

    def step(self) -> None:
        self.out = self.in_[0]
        for value in self.in_:
            self.out = min(self.out, value)


class MAX(Function):
    """The greatest input."""

    in_ = Input(ANY, "Any number of values", first=1)
    out = Output(ANY, "The greatest")

    def step(self) -> None:
        self.out = self.in_[0]
        for value in self.in_:
            self.out = max(self.out, value)


class MEMORY(Block):
    """A memory cell. It holds `initial` at first and after a reset, which wins over a write."""

    in_ = Input(ANY, "The value to store")
    write = Input(BOOL, "Stores it, in each scan that this is true")
    reset = Input(BOOL, "Goes back to `initial`", False)
    initial = Input(ANY, "The value at first", 0)
    out = Output(ANY, "The stored value")
    _written = State(BOOL)

    def step(self) -> None:
        self._written = not self.reset and (self._written or self.write)
        if not self._written:
            self.out = self.initial
        elif self.write:
            self.out = self.in_
        taken = self.in_ if self.write else self.out
        used = taken if self._written else self.initial
        set_quality(self.out, quality(self.write) | quality(self.reset) | quality(used))


class SELECTOR(Function):
    """The manual selector: a number becomes one true output. Each entry under `commands` is one, fed with one press
    at a time."""

    select = Setting("names", "The names of the outputs")
    in_ = Input(UINT, "The number of an output, from 1; 0 is none")
    outputs = Output(BOOL, "One for each name", size="select", first=1)

    def step(self) -> None:
        for index in range(len(self.outputs)):
            self.outputs[index] = self.in_ == index + 1
