"""A project as written: names are checked, but not yet types."""

from __future__ import annotations

from dataclasses import field
from typing import Literal, NamedTuple

from plc.frontend.yaml.nodes import Entry, Mapping, Node, Scalar
from plc.model.datatypes import DataType, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.checks import CheckKind


class Constant(NamedTuple):
    type: DataType
    value: Value


# By case-folded name; None for one whose mistake has been reported. An enum adds `phase#betting` for each of its names,
# and `phase#`, whose value is its labels.
Parameters = dict[str, Constant | None]


@dataclass(slots=True, eq=False)
class Term:
    """One value on a pin: a literal, or a name with the path into it, such as `tanks.levels.3`."""

    node: Scalar
    text: str  # without `not`, `prev` and `left`
    path: tuple[str, ...] = ()  # case-folded; empty for a literal
    inverted: bool = False
    taken: Literal["now", "prev", "left"] = "now"
    element: int | None = None  # of an array that has been spread over numbered pins


@dataclass(slots=True)
class Connection:
    """What is on a pin: one term, or a list of them."""

    key: Scalar
    terms: list[Term]
    is_list: bool = False


@dataclass(slots=True)
class BlockSpec:
    key: Scalar
    type: Scalar
    pins: dict[str, Connection]
    options: dict[str, Entry]
    each: Scalar | None = None
    retain: bool | None = None
    doc: str = ""
    is_whole: bool = True  # False if a pin could not be read


@dataclass(slots=True, eq=False)
class CheckSpec:
    key: Scalar
    kind: CheckKind
    expression: Scalar
    doc: str = ""


@dataclass(slots=True)
class MacroSpec:
    """A block that could not be read is None, so that wires from it make no more messages."""

    key: Scalar
    body: Mapping
    doc: str = ""
    parameters: dict[str, Entry] = field(default_factory=dict)
    inputs: dict[str, tuple[Scalar, Mapping]] = field(default_factory=dict)
    blocks: dict[str, BlockSpec | None] = field(default_factory=dict)
    outputs: dict[str, tuple[Scalar, Mapping]] = field(default_factory=dict)
    commands: dict[str, tuple[Scalar, Mapping]] = field(default_factory=dict)
    alarms: dict[str, tuple[Scalar, Mapping]] = field(default_factory=dict)
    alarm_overrides: dict[str, tuple[Scalar, Mapping]] = field(default_factory=dict)  # by the path of a macro's alarm
    checks: list[CheckSpec] = field(default_factory=list)


@dataclass(slots=True)
class ProjectSpec:
    """A project is a macro with addresses."""

    top: MacroSpec
    settings: Mapping
    macros: dict[str, MacroSpec] = field(default_factory=dict)
    enums: Parameters = field(default_factory=dict)
    enum_spellings: dict[str, str] = field(default_factory=dict)  # as written, by the keys of `enums`
    is_whole: bool = True  # False if a file or a macro could not be read
    inserts: list[tuple[str, Node]] = field(default_factory=list)  # the Structured Text files, and who asked for each
    libraries: list[str] = field(default_factory=list)
