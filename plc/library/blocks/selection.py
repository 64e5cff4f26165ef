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
    """Passes its input on unchanged. Use it to give a name to a wire or a constant."""

    in_ = Input(ANY, "The value")
    out = Output(ANY, "The same value")

    def step(self) -> None:
        self.out = self.in_


class SEL(Function):
    """Chooses one of two inputs. The input that is not chosen has no effect on the output's quality."""

    g = Input(BOOL, "Selects the input")
    in0 = Input(ANY, "Chosen while `g` is false")
    in1 = Input(ANY, "Chosen while `g` is true")
    out = Output(ANY, "The chosen input")

    def step(self) -> None:
        chosen = self.in1 if self.g else self.in0
        self.out = chosen
        set_quality(self.out, quality(self.g) | quality(chosen))


class MUX(Function):
    """Chooses one of many inputs. The inputs that are not chosen have no effect on the output's quality."""

    k = Input(ANY_INDEX, "The number of the input, from 0. A number out of range gives 0 with bad quality")
    in_ = Input(ANY, "Any number of inputs", first=0)
    out = Output(ANY, "The chosen input")

    def step(self) -> None:
        chosen = self.in_[self.k]
        self.out = chosen
        in_range = 0 <= convert(self.k, LINT) < len(self.in_)
        set_quality(self.out, quality(self.k) | quality(chosen) if in_range else BAD)


class CHOOSE(Function):
    """Works like an if-else chain. With `when: [a, b]` and `then: [1, 2]`, the output is 1 if `a` is true, otherwise 2
    if `b` is true, and otherwise the value of `else`. A block named `state` with `else: prev state` keeps its value
    while no condition is true, which makes it a state machine.

    The output takes the worst quality among the chosen value and the conditions up to the first true one."""

    when = Input(BOOL, "Any number of conditions", first=1)
    then = Input(ANY, "One value for each condition", first=1)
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
    """Gives the number of the first input that is true."""

    in_ = Input(BOOL, "Any number of conditions", first=1)
    out = Output(UINT, "The input's number, counted from 1, or 0 if no input is true")

    def step(self) -> None:
        self.out = 0
        for number in range(len(self.in_), 0, -1):
            self.out = number if self.in_[number - 1] else self.out


class LIMIT(Function):
    """Keeps a value between two limits."""

    mn = Input(ANY, "The lower limit")
    in_ = Input(ANY, "The value")
    mx = Input(ANY, "The upper limit. If it is below `mn`, the output is `mx`")
    out = Output(ANY, "The limited value")

    def step(self) -> None:
        self.out = min(max(self.in_, self.mn), self.mx)


class MIN(Function):
    """Gives the smallest of its inputs."""

    in_ = Input(ANY, "Any number of values", first=1)
    out = Output(ANY, "The smallest value")

    def step(self) -> None:
        self.out = self.in_[0]
        for value in self.in_:
            self.out = min(self.out, value)


class MAX(Function):
    """Gives the largest of its inputs."""

    in_ = Input(ANY, "Any number of values", first=1)
    out = Output(ANY, "The largest value")

    def step(self) -> None:
        self.out = self.in_[0]
        for value in self.in_:
            self.out = max(self.out, value)


class MEMORY(Block):
    """Stores one value. The output is `initial` until the first write, and again after a reset. While `reset` is true,
    nothing is written."""

    in_ = Input(ANY, "The value to store")
    write = Input(BOOL, "Stores `in` in each scan in which this is true")
    reset = Input(BOOL, "Sets the output back to `initial`", False)
    initial = Input(ANY, "The output before the first write and after a reset", 0)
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
    """The manual selector, which turns a number into one true output. With `select: [start, stop]`, the number 2 makes
    the output `stop` true. Each entry under a project's `commands` is such a block, and the controller feeds it one
    operator's press at a time."""

    select = Setting("names", "The names of the outputs")
    in_ = Input(UINT, "The number of the output to make true, counted from 1, or 0 for none")
    outputs = Output(BOOL, "One output for each name in `select`", size="select", first=1)

    def step(self) -> None:
        for index in range(len(self.outputs)):
            self.outputs[index] = self.in_ == index + 1
