"""Arrays. Elements count from 0, and each has a quality of its own."""

from typing import Any

from plc.library.blocks.api import ANY_SIZE
from plc.library.blocks.define import (
    ANY,
    ANY_BIT,
    ANY_INDEX,
    ANY_MAGNITUDE,
    BAD,
    GOOD,
    Block,
    Function,
    Input,
    Output,
    Setting,
    convert,
    operate,
    quality,
    set_quality,
)
from plc.model.datatypes import BOOL, LINT, UINT


def _index_quality(index: Any, array: Any) -> Any:
    return GOOD if 0 <= convert(index, LINT) < len(array) else BAD


class ARRAY_READ(Function):
    """One element."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    index = Input(ANY_INDEX, "Which; one out of range gives 0 with bad quality")
    out = Output(ANY, "The element")

    def step(self) -> None:
        element = self.in_[self.index]
        self.out = element
        set_quality(self.out, quality(element) | quality(self.index) | _index_quality(self.index, self.in_))


class ARRAY_WRITE(Function):
    """The array with one element replaced."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    index = Input(ANY_INDEX, "Which; one out of range changes no value and makes the quality bad")
    value = Input(ANY, "The new element")
    write = Input(BOOL, "Whether to replace it", True)
    out = Output(ANY, "The new array", size="in")

    def step(self) -> None:
        doubt = quality(self.index) | _index_quality(self.index, self.in_) if self.write else GOOD
        for position in range(len(self.in_)):
            element = self.value if self.write and convert(self.index, LINT) == position else self.in_[position]
            self.out[position] = element
            set_quality(self.out[position], quality(element) | quality(self.write) | doubt)


class ARRAY_MEMORY(Block):
    """An array of memory cells, at first all 0. A reset wins over a write."""

    size = Setting("number", "How many cells")
    index = Input(ANY_INDEX, "Which to write; one out of range changes no value and makes the quality bad")
    value = Input(ANY, "The value to store")
    write = Input(BOOL, "Stores it, in each scan that this is true")
    reset = Input(BOOL, "Sets every cell to 0", False)
    out = Output(ANY, "The cells", size="size")

    def step(self) -> None:
        doubt = quality(self.index) | _index_quality(self.index, self.out) if self.write else GOOD
        for position in range(len(self.out)):
            if self.reset:
                self.out[position] = 0
            set_quality(self.out[position], doubt | quality(self.write) | quality(self.reset))
        if self.write and not self.reset:
            self.out[self.index] = self.value
            set_quality(self.out[self.index], doubt | quality(self.write) | quality(self.reset) | quality(self.value))


class ARRAY_SLICE(Function):
    """A run of elements."""

    size = Setting("number", "How many")
    in_ = Input(ANY, "The array", size=ANY_SIZE)
    start = Input(ANY_INDEX, "The first; elements past the end are 0 with bad quality", 0)
    out = Output(ANY, "The run", size="size")

    def step(self) -> None:
        for position in range(len(self.out)):
            index = convert(self.start, LINT) + position
            element = self.in_[index]
            self.out[position] = element
            set_quality(self.out[position], quality(element) | quality(self.start) | _index_quality(index, self.in_))


class ARRAY_COUNT(Function):
    """Counts the elements that equal a value."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    value = Input(ANY, "The value")
    out = Output(UINT, "How many elements equal it")

    def step(self) -> None:
        self.out = 0
        for element in self.in_:
            self.out += element == self.value


class ARRAY_FIND(Function):
    """Finds the first element that equals a value."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    value = Input(ANY, "The value")
    out = Output(UINT, "Its index, or the array's size if there is none")
    found = Output(BOOL, "There is one")

    def step(self) -> None:
        self.out = 0
        self.found = False
        for element in self.in_:
            self.found = self.found or element == self.value
            self.out += not self.found


class _Reduction(Function):
    operation: str
    in_: Any
    out: Any

    def step(self) -> None:
        self.out = 0 if self.operation == "add" else self.in_[0]
        for element in self.in_:
            self.out = operate(self.operation, self.out, element)


GENERATED = [
    type(
        name,
        (_Reduction,),
        {
            "operation": operation,
            "__doc__": doc,
            "in_": Input(generic, "The array", size=ANY_SIZE),
            "out": Output(generic, "The result"),
        },
    )
    for name, operation, generic, doc in (
        ("ARRAY_SUM", "add", ANY_MAGNITUDE, "The sum of the elements."),
        ("ARRAY_MIN", "min", ANY, "The least element."),
        ("ARRAY_MAX", "max", ANY, "The greatest element."),
        ("ARRAY_AND", "and", ANY_BIT, "True when all elements are."),
        ("ARRAY_OR", "or", ANY_BIT, "True when any element is."),
    )
]
