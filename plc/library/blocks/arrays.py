"""Arrays. The first element of an array has the index 0. Each element has a quality of its own."""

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
    """Reads one element of an array."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    index = Input(ANY_INDEX, "The index to read. An index out of range gives 0 with bad quality")
    out = Output(ANY, "The element")

    def step(self) -> None:
        element = self.in_[self.index]
        self.out = element
        set_quality(self.out, quality(element) | quality(self.index) | _index_quality(self.index, self.in_))


class ARRAY_WRITE(Function):
    """Gives a copy of an array with one element replaced. It remembers nothing; `ARRAY_MEMORY` does."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    index = Input(ANY_INDEX, "The index to replace. If it is out of range, no value changes and `out` is bad")
    value = Input(ANY, "The new element")
    write = Input(BOOL, "The element is replaced only while this is true", True)
    out = Output(ANY, "The new array", size="in")

    def step(self) -> None:
        doubt = quality(self.index) | _index_quality(self.index, self.in_) if self.write else GOOD
        for position in range(len(self.in_)):
            element = self.value if self.write and convert(self.index, LINT) == position else self.in_[position]
            self.out[position] = element
            set_quality(self.out[position], quality(element) | quality(self.write) | doubt)


class ARRAY_MEMORY(Block):
    """Stores an array of values, which are all 0 at the start. While `reset` is true, nothing is written."""

    size = Setting("number", "The number of cells")
    index = Input(ANY_INDEX, "The cell to write. If it is out of range, no value changes and `out` is bad")
    value = Input(ANY, "The value to store")
    write = Input(BOOL, "Stores `value` in each scan in which this is true")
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
    """Gives `size` consecutive elements of an array."""

    size = Setting("number", "The number of elements to take")
    in_ = Input(ANY, "The array", size=ANY_SIZE)
    start = Input(ANY_INDEX, "The first index to take. Elements outside the array are 0 with bad quality", 0)
    out = Output(ANY, "The elements taken", size="size")

    def step(self) -> None:
        for position in range(len(self.out)):
            index = convert(self.start, LINT) + position
            element = self.in_[index]
            self.out[position] = element
            set_quality(self.out[position], quality(element) | quality(self.start) | _index_quality(index, self.in_))


class ARRAY_COUNT(Function):
    """Counts the elements that equal a value."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    value = Input(ANY, "The value to look for")
    out = Output(UINT, "The number of elements that equal `value`")

    def step(self) -> None:
        self.out = 0
        for element in self.in_:
            self.out += element == self.value


class ARRAY_FIND(Function):
    """Finds the first element that equals a value."""

    in_ = Input(ANY, "The array", size=ANY_SIZE)
    value = Input(ANY, "The value to look for")
    out = Output(UINT, "The element's index, or the array's size if no element equals `value`")
    found = Output(BOOL, "True if an element equals `value`")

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
        ("ARRAY_MIN", "min", ANY, "The smallest element."),
        ("ARRAY_MAX", "max", ANY, "The largest element."),
        ("ARRAY_AND", "and", ANY_BIT, "The output is true when all elements are true."),
        ("ARRAY_OR", "or", ANY_BIT, "The output is true when any element is true."),
    )
]
