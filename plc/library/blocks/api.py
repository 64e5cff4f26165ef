"""What a front end knows about a block.

It finds a `BlockType`, specializes it for the types on its inputs, gives each output and each piece of state a place in
memory, and has the `Specialization` emit the code of that instance. Pin and option names are in lower case.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from plc import ir
from plc.model.datatypes import DINT, DataType, Kind, Value
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import LibraryBlock
from plc.model.program.charts import ChartInstance

ANY_SIZE = "any"
CALENDAR_OFFSET = "$calendar"  # among the inputs of a step that `reads_calendar`
_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]{0,5})")

# Text as the user wrote it, with parameters already replaced by their values.
OptionValue = str | int | tuple[str, ...]


class BlockError(PlcError):
    """A block cannot be used this way. The front end points at `pin` or `option`, if there is one."""

    def __init__(self, message: str, *, pin: str | None = None, option: str | None = None, suggestion: str = ""):
        super().__init__(message)
        self.pin = pin
        self.option = option
        self.suggestion = suggestion


def unconnected(block: str, pins: Sequence[str]) -> BlockError:
    *first, last = (f"'{pin}'" for pin in pins)
    listed = f"{', '.join(first)} and {last}" if first else last
    message = f"the pins {listed} of {block} are" if pins[1:] else f"the pin {listed} of {block} is"
    return BlockError(f"{message} not connected", suggestion=f"Add '{pins[0]}: …'.")


@dataclass(frozen=True, slots=True, eq=False)
class Generic:
    """A class of types. The pins of a block that share one `Generic` object get the same type."""

    name: str
    kinds: frozenset[Kind]
    default: DataType = DINT  # when only literals decide

    def takes(self, datatype: DataType) -> bool:
        """A date is no magnitude, so only the class of all types has it."""
        return datatype.kind in self.kinds and (not datatype.is_date or self.kinds == frozenset(Kind))


@dataclass(frozen=True, slots=True)
class Untyped:
    """A number that takes its pin's type, or with `count` a list of them. `true`, `5s` and `INT#5` have a type."""

    real: bool = False  # written with a fraction or an exponent
    count: int | None = None


@dataclass(frozen=True, slots=True)
class Pin:
    """A pin as declared. The `type` of a library block's array is that of one element."""

    name: str
    type: DataType | Generic
    doc: str = ""
    default: Value = None  # an input without one must be connected; for the others it is the initial value
    size: str | int | None = None  # of an array: ANY_SIZE, a number, or the input or option that decides it
    first: int | None = None  # a variadic pin stands for `in1`, `in2` and so on, and this is the first number
    names_days: bool = False  # its bits are the days of the week, which YAML may list
    date_type: DataType | None = None  # as that of its `Port`

    @property
    def variadic(self) -> bool:
        return self.first is not None

    def numbered(self, index: int) -> str:
        """The name of a variadic pin's item, counted from 0 as in `in: [a, b]`."""
        return f"{self.name}{(self.first or 0) + index}"


@dataclass(frozen=True, slots=True)
class Option:
    """A setting under `with:`, fixed at compile time."""

    name: str
    kind: Literal["type", "number", "names"]
    doc: str = ""
    default: int | None = None


@dataclass(frozen=True, slots=True)
class Port:
    """An input, an output or a piece of state, with its type settled."""

    name: str
    type: DataType
    initial: Value = None  # None is all zero bytes; for an input, its value while unconnected
    seed: bool = False  # belongs in `Assembly.seeds`
    # The rest are for a port in a frame (see `Specialization.frame_size`), whose `initial` is bytes.
    frame_offset: int | None = None
    retain: bool = False
    first_index: int = 0
    frame_quality: int | None = None  # where in the frame its quality bytes are
    labels: tuple[tuple[int, str], ...] = ()  # of an enumeration
    date_type: DataType | None = None  # Structured Text's dates are TIMEs on a wire, and fit this type too


class Operand(NamedTuple):
    """A scalar input. It has the port's type, or one that widens to it. A string is given by its address."""

    value: ir.Expr
    quality: ir.Expr | None = None  # a `QUALITY`; None when always good


class Place(NamedTuple):
    """Where an output, a piece of state or an array input is. The DINT `base` is added to both offsets."""

    offset: int
    quality_offset: int | None = None  # of one byte an element; without it no quality is read or stored
    base: ir.Expr | None = None


class Specialization(ABC):
    """A block type with all its types settled. Many instances share one."""

    inputs: Sequence[Port]  # in order, variadic pins spelled out, unconnected ones included
    outputs: Sequence[Port]
    state: Sequence[Port]
    # If not 0, an instance needs this many bytes in one piece, aligned to 8, for the ports that have a `frame_offset`.
    # `emit` gets the frame's place under the name "".
    frame_size: int = 0
    diagram_key: str | None = None  # of what is inside it
    # The library's blocks within an instance, each by what it adds to the instance's name: "" or ".timer".
    instances: Sequence[tuple[str, LibraryBlock]] = ()
    charts: Sequence[ChartInstance] = ()  # named in the same way
    passed_on: Sequence[str] = ()  # the inputs from among which `out` takes its value, if it only chooses one
    reads_calendar: bool = False  # `emit` then needs the input `CALENDAR_OFFSET`
    mode_pin: str | None = None  # a BOOL input that is worth a branch around the whole step

    @abstractmethod
    def doubtful_outputs(self, doubtful: Collection[str], constants: Mapping[str, Value]) -> frozenset[str]:
        """The outputs that can ever be not good, given the inputs that can and the scalar inputs that are constant.

        Constants may be left out, at a price: a division by 13 is always good, and one by a wire is not.
        """

    @abstractmethod
    def emit(self, inputs: Mapping[str, Operand | Place], places: Mapping[str, Place]) -> list[ir.Statement]:
        """One step of one instance.

        `inputs` has the connected ones: an `Operand` for a scalar, and a `Place` holding exactly the port's type for an
        array. `places` has every output and piece of state. A block may read its outputs back in the next step.
        """


class BlockType(ABC):
    name: str
    doc: str
    inputs: Sequence[Pin]
    outputs: Sequence[Pin]  # a specialization may have more, as its options say
    options: Sequence[Option] = ()
    is_function: bool = False  # it remembers nothing from one step to the next
    is_built_in: bool = True

    @property
    def described(self) -> str:
        """For messages, whose reader may have meant a block of their own with this name."""
        return f"the built-in {self.name}" if self.is_built_in else self.name

    @abstractmethod
    def specialize(
        self,
        inputs: Mapping[str, DataType | Untyped],
        options: Mapping[str, OptionValue] | None = None,
        wanted: DataType | None = None,
    ) -> Specialization:
        """Raises `BlockError`. `inputs` has the connected ones, variadic pins by their numbered names.

        Generic inputs widen to their common type. If all are literals, they take the option `type`, else the type
        `wanted` of the output, else the default of their class. The caller reads each literal by its port's type.
        """

    def input_pin(self, name: str) -> Pin | None:
        """In any letter case. Both `in` and `in2` find a variadic pin `in`."""
        if name not in self._found_pins and (pin := self._find_pin(name.casefold())):
            self._found_pins[name] = pin
        return self._found_pins.get(name)

    @cached_property
    def _found_pins(self) -> dict[str, Pin]:
        return {}

    def _find_pin(self, name: str) -> Pin | None:
        numbered = _NUMBERED.fullmatch(name)
        for pin in self.inputs:
            if pin.name == name:
                return pin
            if numbered and pin.first is not None and numbered[1] == pin.name and int(numbered[2]) >= pin.first:
                return pin
        return None
