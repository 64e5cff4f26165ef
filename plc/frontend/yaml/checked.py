"""A project whose every wire has a known source and type."""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from plc.frontend.yaml.alarm_settings import Cause
from plc.frontend.yaml.model import BlockSpec, MacroSpec, Parameters, Term
from plc.frontend.yaml.nodes import Mapping, Node, Scalar
from plc.library.blocks import Port, Specialization
from plc.model.datatypes import DataType, Value
from plc.model.lazy_dataclasses import dataclass


@dataclass(slots=True)
class Source:
    """One term, resolved. `type` is of the part that is taken, which begins at element `start` of `whole`."""

    term: Term
    kind: Literal["constant", "index", "input", "block", "alarm"]
    type: DataType
    name: str = ""  # case-folded, as is `output`
    output: str = ""
    whole: DataType | None = None
    start: int = 0
    value: Value = None
    date_type: DataType | None = None  # that a TIME from Structured Text fits too
    is_loose_text: bool = False  # it is a text only because it has quotes and names nothing
    as_wire: Term | None = None  # how a text reads if it is taken for a wire


@dataclass(slots=True)
class Feed:
    """All that goes to one pin. If `spread`, each instance of a repeated block gets its own part."""

    sources: list[Source]
    type: DataType
    spread: bool = False


@dataclass(slots=True)
class CheckedBlock:
    spec: BlockSpec
    type_name: str
    kind: Specialization | CheckedMacro
    count: int | None = None
    feeds: dict[str, Feed] = field(default_factory=dict)


@dataclass(slots=True)
class CheckedAlarm:
    key: Scalar
    settings: Mapping
    cause: Cause
    feeds: dict[str, Feed]  # by the key that takes the wire


@dataclass(eq=False)
class CheckedMacro:
    """A macro with one set of parameters. The project itself is the one whose `key` is empty."""

    spec: MacroSpec
    key: str
    parameters: Parameters
    inputs: list[Port] = field(default_factory=list)  # `initial` is None for one that must be connected
    outputs: list[Port] = field(default_factory=list)
    blocks: dict[str, CheckedBlock] = field(default_factory=dict)
    results: dict[str, Feed] = field(default_factory=dict)  # by output
    followed: dict[str, Feed] = field(default_factory=dict)  # by the input that has the key `follow`
    commands: dict[str, tuple[str, ...]] = field(default_factory=dict)
    device_signals: dict[str, Node] = field(default_factory=dict)  # those that wires read, and one such wire of each
    alarms: list[CheckedAlarm] = field(default_factory=list)
    inner_alarm_signals: set[str] = field(default_factory=set)  # those of its macros' alarms that wires read
    alarm_count: int = 0  # after expansion
    size: int = 0  # blocks after expansion
    connections: int = 0
    depth: int = 0
