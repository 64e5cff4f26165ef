"""The elements of an FBD, ladder, CFC or SFC body, and the wires between them."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from plc.frontend.iec.plcopen.tree import Element
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.diagram import Point, Rectangle


class Kind(Enum):
    BLOCK = auto()
    INPUT = auto()
    OUTPUT = auto()
    IN_OUT = auto()
    CONTACT = auto()
    COIL = auto()
    LEFT_RAIL = auto()
    RIGHT_RAIL = auto()
    CONNECTOR = auto()
    CONTINUATION = auto()
    JUMP = auto()
    LABEL = auto()
    RETURN = auto()
    COMMENT = auto()
    STEP = auto()
    TRANSITION = auto()
    JUMP_STEP = auto()
    ACTION_BLOCK = auto()
    SELECTION_DIVERGENCE = auto()
    SELECTION_CONVERGENCE = auto()
    SIMULTANEOUS_DIVERGENCE = auto()
    SIMULTANEOUS_CONVERGENCE = auto()


# By their tags.
CHART_KINDS = {
    "step": Kind.STEP,
    "transition": Kind.TRANSITION,
    "jumpStep": Kind.JUMP_STEP,
    "actionBlock": Kind.ACTION_BLOCK,
    "selectionDivergence": Kind.SELECTION_DIVERGENCE,
    "selectionConvergence": Kind.SELECTION_CONVERGENCE,
    "simultaneousDivergence": Kind.SIMULTANEOUS_DIVERGENCE,
    "simultaneousConvergence": Kind.SIMULTANEOUS_CONVERGENCE,
}
_KIND_WORDS = {Kind.OUTPUT: "output", Kind.IN_OUT: "variable", Kind.JUMP_STEP: "jump to"}


class Modifiers(NamedTuple):
    negated: bool = False
    edge: Literal["rising", "falling"] | None = None
    storage: Literal["set", "reset"] | None = None


@dataclass(eq=False)
class Port:
    node: Node = field(repr=False)
    name: str
    element: Element
    modifiers: Modifiers
    at: Point | None  # from its node's corner
    links: list[Link] = field(default_factory=list)  # into an input

    @property
    def is_in_out(self) -> bool:
        return bool(self.name and self.node.input(self.name) and self.node.output(self.name))


@dataclass(eq=False)
class Link:
    source: Port
    points: tuple[Point, ...] = ()  # from the source on


@dataclass(eq=False)
class Node:
    kind: Kind
    element: Element
    key: str  # unique in its body, and fit to end a name
    label: str  # its variable, expression, instance, name or comment
    place: Rectangle
    order: int | None = None  # its executionOrderId
    expression: Element | None = None  # holds the label of a variable, a contact or a coil
    modifiers: Modifiers = field(default_factory=Modifiers)  # of a contact, or of how a variable is written
    inputs: list[Port] = field(default_factory=list)
    outputs: list[Port] = field(default_factory=list)
    connector: Node | None = None  # of a continuation
    instance: str = ""  # of a function block or a program, which holds its outputs
    result: Port | None = None  # of a function

    @property
    def type_name(self) -> str:
        return self.element.get("typeName")[:200]

    @cached_property
    def operands(self) -> list[Port]:
        return [port for port in self.inputs if port.name.upper() != "EN"]

    @cached_property
    def _named(self) -> list[dict[str, Port]]:
        return [{port.name.upper(): port for port in ports} for ports in (self.inputs, self.outputs)]

    def input(self, name: str) -> Port | None:
        return self._named[0].get(name.upper())

    def output(self, name: str) -> Port | None:
        return self._named[1].get(name.upper())

    def __str__(self) -> str:
        kind = self.type_name or _KIND_WORDS.get(self.kind, self.kind.name.lower().replace("_", " "))
        return f"the {kind} {self.label[:60]}".rstrip()


@dataclass
class Network:
    language: str  # FBD, LD, CFC or SFC
    nodes: list[Node]  # in the order of the file

    @cached_property
    def has_layout(self) -> bool:
        """CODESYS exports FBD, ladder and SFC with every element at 0, 0."""
        return len({node.place[:2] for node in self.nodes}) > 1
