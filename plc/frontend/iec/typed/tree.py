"""The typed tree: a body in which every name is resolved, every expression has a type and every conversion is a node.

Each node keeps the syntax node that it was made from, for its span. Only a program without errors is lowered.
"""

from __future__ import annotations

import builtins
from dataclasses import field

from plc import ir
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed.records import ChartState, Record, Variable
from plc.library.blocks import Specialization, StandardFunction
from plc.library.types import ANY_INT, Array, Scalar, Type
from plc.model.lazy_dataclasses import dataclass

NO_VALUE = Record("nothing", "STRUCT")  # the type of a call of a function that has no result
THIS = "this"  # the section of the variable that stands for the instance whose body is running
CURRENT_RESULT = "current result"  # the section of the nameless variables in which Instruction List keeps it


@dataclass(slots=True, eq=False)
class Node:
    source: ast.Node


@dataclass(slots=True, eq=False)
class _Typed(Node):
    type: Type
    known: ir.Const | None  # its value, if it is a scalar that is known before the program runs


# Expressions


@dataclass(slots=True, eq=False)
class Constant(_Typed):
    """A literal or a label. One that is not `known` is all zeros, and stands for an input that a call leaves out."""


@dataclass(slots=True, eq=False)
class TextConstant(_Typed):
    data: bytes


@dataclass(slots=True, eq=False)
class Member(Node):
    variable: Variable


@dataclass(slots=True, eq=False)
class Element(Node):
    array: Array  # a string counts as an array of bytes, and a WSTRING as one of whole numbers
    index: Expression

    @property
    def is_character(self) -> bool:
        return self.array.element is ANY_INT


@dataclass(slots=True, eq=False)
class Bit(Node):
    """A part of an integer that starts at this bit. It is always the last step."""

    number: int
    type: Scalar
    named_by: Path | None = None  # the constant in `status.READY`


@dataclass(slots=True, eq=False)
class Path(_Typed):
    """A variable, or a part of one."""

    root: Variable
    is_own: bool  # the root is declared in the POU that the path stands in
    steps: tuple[Member | Element | Bit, ...] = ()
    constant: bool = False

    @property
    def is_character(self) -> bool:
        """Of a WSTRING."""
        return self.type is ANY_INT and bool(self.steps)


@dataclass(slots=True, eq=False)
class WireValue(_Typed):
    """What a wire carries, where it is stored in a wider type than it has."""

    operand: Path


@dataclass(slots=True, eq=False)
class Conversion(_Typed):
    operand: Expression


@dataclass(slots=True, eq=False)
class Unary(_Typed):
    operator: str
    operand: Expression


@dataclass(slots=True, eq=False)
class Link:
    """One operator of a chain and its right operand. `type` is that of the chain up to here."""

    operator: str
    operand: Expression
    type: Scalar


@dataclass(slots=True, eq=False)
class Chain(_Typed):
    first: Expression
    links: list[Link]


@dataclass(slots=True, eq=False)
class Delivery:
    """`output => target`"""

    target: Path
    negated: bool


@dataclass(slots=True, eq=False)
class Passed:
    """An input and its value."""

    member: Variable
    value: Expression


@dataclass(slots=True, eq=False)
class Shared:
    """A VAR_IN_OUT and its variable."""

    member: Variable
    variable: Path


@dataclass(slots=True, eq=False)
class Delivered:
    """An output and where it goes."""

    member: Variable
    delivery: Delivery


Argument = Passed | Shared | Delivered


@dataclass(slots=True, eq=False)
class _FunctionCall(_Typed):
    """Where EN is false the function does not run, and its result is zero."""

    enable: Expression | None = field(default=None, kw_only=True)
    enable_out: Delivery | None = field(default=None, kw_only=True)


@dataclass(slots=True, eq=False)
class StandardCall(_FunctionCall):
    function: builtins.type[StandardFunction]
    operands: list[Expression]  # one for each pin, in order
    out: Delivery | None = None


@dataclass(slots=True, eq=False)
class LibraryCall(_FunctionCall):
    """Of a library block that remembers nothing, such as QUALITY."""

    block: Specialization
    inputs: dict[str, Expression]
    outputs: dict[str, Delivery]
    result: str  # the output that is the call's value


@dataclass(slots=True, eq=False)
class UserCall(_FunctionCall):
    record: Record
    arguments: list[Argument]


FunctionCall = StandardCall | LibraryCall | UserCall
Expression = Constant | TextConstant | Path | WireValue | Conversion | Unary | Chain | FunctionCall


# Statements


@dataclass(slots=True, eq=False)
class Assignment(Node):
    target: Path
    value: Expression
    operator: str


@dataclass(eq=False)
class Action:
    """The checked body of an ACTION. It is no node, since all its calls share it, also those in other POUs."""

    source: ast.Action
    number: int = 0  # among those of its POU
    parts: list[list[Statement]] = field(default_factory=list)
    # What it and the actions of the same instance that it calls have looked up, as in their scope.
    names: dict[str, tuple[Variable, bool]] = field(default_factory=dict)
    globals_used: dict[str, Variable] = field(default_factory=dict)
    depth: int = 1  # of the longest chain of actions that starts with it


@dataclass(slots=True, eq=False)
class InstanceCall(Node):
    """Of a function block or a program: of its body, or of one of its actions."""

    instance: Path
    record: Record
    arguments: list[Argument]
    action: Action | None = None

    @property
    def is_own_action(self) -> bool:
        return self.instance.root.section == THIS


@dataclass(slots=True, eq=False)
class If(Node):
    branches: list[tuple[Expression, list[Statement]]]
    otherwise: list[Statement]


CaseLabel = tuple[Expression, Expression | None]


@dataclass(slots=True, eq=False)
class Case(Node):
    selector: Expression
    branches: list[tuple[list[CaseLabel], list[Statement]]]
    otherwise: list[Statement]


@dataclass(slots=True, eq=False)
class For(Node):
    counter: Path
    start: Expression
    stop: Expression
    step: Expression  # a LINT
    body: list[Statement]


@dataclass(slots=True, eq=False)
class While(Node):
    condition: Expression
    body: list[Statement]


@dataclass(slots=True, eq=False)
class Repeat(Node):
    body: list[Statement]
    until: Expression


@dataclass(slots=True, eq=False)
class Leave(Node):
    keyword: str  # EXIT, CONTINUE or RETURN


@dataclass(slots=True, eq=False)
class Jump(Node):
    part: int  # of the body


@dataclass(slots=True, eq=False)
class Branch(Node):
    condition: Expression | None
    block: int  # of its flow. One more than the last is the end.


@dataclass(slots=True, eq=False)
class Block:
    statements: list[Statement]
    branch: Branch | None


@dataclass(slots=True, eq=False)
class Flow(Node):
    """Blocks that run one after another, unless a branch is taken. No branch enters or leaves the flow."""

    blocks: list[Block]


@dataclass(slots=True, eq=False)
class Association(Node):
    qualifier: str
    action: InstanceCall | Path  # of an action, or a BOOL
    control: Variable | None  # the action's state. CODESYS's actions of the step itself have none.
    time: Expression | None
    indicators: list[Path]


@dataclass(slots=True, eq=False)
class ChartStep(Node):
    variable: Variable
    associations: list[Association]
    shortest: Expression | None = None
    longest: Expression | None = None


@dataclass(slots=True, eq=False)
class Transition(Node):
    variable: Variable
    sources: list[Path]
    targets: list[Path]
    before: list[list[Statement]]  # cut at its labels
    condition: Expression
    priority: int | None


@dataclass(slots=True, eq=False)
class Chart(Node):
    record: Record
    state: ChartState
    steps: list[ChartStep]
    transitions: list[Transition]
    flags: dict[str, Path]  # those of CODESYS that the program declares, such as SFCInit


Statement = Assignment | InstanceCall | FunctionCall | If | Case | For | While | Repeat | Leave | Jump | Flow | Chart


@dataclass(eq=False)
class Body:
    """The statements of a POU."""

    parts: list[list[Statement]]  # each label starts a new one
    globals_used: list[Variable]
    uses_enable_out: bool  # it names its own ENO
    actions: dict[ast.Action, Action] = field(default_factory=dict)  # those that something runs
