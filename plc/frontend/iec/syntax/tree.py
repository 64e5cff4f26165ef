"""The syntax tree. The parser builds it from text, and the reader of PLCopen XML from drawings.

Operator chains and ELSIF chains are flat lists, so the depth of a tree is only the nesting that its author wrote.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field, fields

from plc.model.lazy_dataclasses import dataclass
from plc.model.program.diagram import Diagram


@dataclass(slots=True, eq=False)
class Node:
    """It spans the offsets from `at` up to `end`, which its unit turns into places in a file."""

    at: int
    end: int = field(default=0, kw_only=True)


def walk(root: object) -> Iterator[Node]:
    """The nodes in a node or a list, each before those inside it."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += reversed([getattr(item, each.name) for each in fields(item)])
        elif isinstance(item, list | tuple):
            waiting += reversed(item)


# Expressions


@dataclass(slots=True, eq=False)
class Literal(Node):
    """A number, truth value, duration, date or string. `type_name` is None for a bare number."""

    value: int | float | bytes
    type_name: str | None
    is_pattern: bool = False  # written in base 2, 8 or 16, so it may set a sign bit


@dataclass(slots=True, eq=False)
class EnumLiteral(Node):
    type_name: str
    name: str


@dataclass(slots=True, eq=False)
class Member(Node):
    name: str


@dataclass(slots=True, eq=False)
class Subscript(Node):
    indices: list[Expression]


@dataclass(slots=True, eq=False)
class Bit(Node):
    """`.3` or `.%X3`. In `.%B1` and its like, the number counts parts of that type."""

    number: int
    type_name: str = "BOOL"


Step = Member | Subscript | Bit


@dataclass(slots=True, eq=False)
class Variable(Node):
    """A name, or a location such as %IX0.0, and the steps that lead into it."""

    name: str
    steps: tuple[Step, ...] = ()


@dataclass(slots=True, eq=False)
class Unary(Node):
    operator: str
    operand: Expression


@dataclass(slots=True, eq=False)
class Chain(Node):
    """Operators of one precedence, applied from left to right: (operator, its offset, operand)."""

    first: Expression
    rest: list[tuple[str, int, Expression]]


@dataclass(slots=True, eq=False)
class Argument(Node):
    name: str | None
    value: Expression
    is_output: bool = False
    negated: bool = False


@dataclass(slots=True, eq=False)
class Call(Node):
    callee: Variable
    arguments: list[Argument]


Expression = Literal | EnumLiteral | Variable | Unary | Chain | Call

# Statements


@dataclass(slots=True, eq=False)
class Assign(Node):
    """`target := value`; the operator may also be CODESYS's `S=` or `R=`."""

    target: Variable
    value: Expression
    operator: str = ":="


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
    counter: Variable
    start: Expression
    stop: Expression
    step: Expression | None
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
    """EXIT, CONTINUE or RETURN."""

    keyword: str


@dataclass(slots=True, eq=False)
class Label(Node):
    name: str


@dataclass(slots=True, eq=False)
class Jump(Node):
    label: str


@dataclass(slots=True, eq=False)
class Idle(Node):
    """A variable that stands alone as a statement, and does nothing."""

    variable: Variable


# Instruction List


@dataclass(slots=True, eq=False)
class Bracket(Node):
    """An operand that instructions work out, with a current result of their own."""

    instructions: list[Instruction]


@dataclass(slots=True, eq=False)
class Instruction(Node):
    operator: str  # one of those in il_operators.py
    operands: list[Expression | Bracket] = field(default_factory=list)
    label: Label | None = None  # that it jumps to
    callee: Variable | None = None
    arguments: list[Argument] | None = None  # of a call that has a list in brackets
    computed: list[tuple[int, Bracket]] = field(default_factory=list)  # by position, in place of an argument's value


@dataclass(slots=True, eq=False)
class InstructionList(Node):
    """The whole of a body or a condition. Its labels are its own."""

    lines: list[Instruction | Label]


# Sequential Function Charts


@dataclass(slots=True, eq=False)
class Association(Node):
    """`heater(L, T#5s, done)`: an action or a BOOL variable, its qualifier, its time and its indicator variables."""

    action: Variable
    qualifier: str = ""  # in capitals, or empty. CODESYS's actions of the step itself have "entry", "step" or "exit".
    time: Expression | None = None
    indicators: list[Variable] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class ChartStep(Node):
    """`at` is at its name."""

    name: str
    is_initial: bool = False
    associations: list[Association] = field(default_factory=list)
    shortest: Expression | None = None  # CODESYS's minimum and maximum active time
    longest: Expression | None = None


@dataclass(slots=True, eq=False)
class StepName(Node):
    name: str


@dataclass(slots=True, eq=False)
class Transition(Node):
    """`before` runs each time that the condition is tested. It may have labels, and RETURN ends it."""

    sources: list[StepName]
    targets: list[StepName]
    condition: Expression
    before: list[Statement] = field(default_factory=list)
    name: str = ""
    priority: int | None = None
    text: str | None = None  # of the condition, to show. None is the text that the condition spans.
    diagram: Diagram | None = None


@dataclass(slots=True, eq=False)
class Chart(Node):
    """The whole body of a POU or an action. The order of its steps and transitions is their order of work."""

    steps: list[ChartStep]
    transitions: list[Transition]


@dataclass(slots=True, eq=False)
class Action(Node):
    """`at` is at its name. The variables of its wires are among its POU's declarations."""

    name: str
    body: list[Statement]
    text: str | None = None  # to show. None is the text that its statements span.
    is_inline: bool = False
    diagram: Diagram | None = None
    faults: list[Fault] = field(default_factory=list)  # these count only if something runs it


Statement = Assign | Call | Idle | If | Case | For | While | Repeat | Leave | Label | Jump | InstructionList | Chart

# Types and initial values


@dataclass(slots=True, eq=False)
class NamedType(Node):
    """A type by name, with the length of a STRING or the limits of a subrange."""

    name: str
    length: Expression | None = None
    limits: tuple[Expression, Expression] | None = None


@dataclass(slots=True, eq=False)
class ArrayOf(Node):
    ranges: list[tuple[Expression, Expression]]
    element: TypeSpec
    open_dimensions: int = 0  # the stars of an ARRAY[*, *], which has no ranges


@dataclass(slots=True, eq=False)
class StructOf(Node):
    members: list[Declaration]


@dataclass(slots=True, eq=False)
class EnumOf(Node):
    values: list[tuple[int, str, Expression | None]]
    base: str | None = None


@dataclass(slots=True, eq=False)
class WireType(Node):
    """The type of a variable that a drawing needs for a wire. The checker works it out from what is assigned to it."""


TypeSpec = NamedType | ArrayOf | StructOf | EnumOf | WireType


@dataclass(slots=True, eq=False)
class ArrayValue(Node):
    """`[1, 2, 3(0), 4()]`: each item has an optional repeat count and an optional value."""

    items: list[tuple[Expression | None, Initial | None]]


@dataclass(slots=True, eq=False)
class StructValue(Node):
    members: list[tuple[int, str, Initial]]


Initial = Expression | ArrayValue | StructValue

# Declarations


@dataclass(slots=True)
class Fault:
    """A mistake, or something unsupported, kept until it is known whether its unit runs."""

    at: int
    code: str
    message: str
    suggestion: str = ""


@dataclass(slots=True, eq=False)
class Declaration(Node):
    name: str
    section: str
    spec: TypeSpec
    initial: Initial | None = None
    location: str | None = None
    constant: bool = False
    retain: bool | None = None
    edge: str | None = None
    doc: str = ""
    list_name: str = ""
    faults: tuple[Fault, ...] = ()
    takes_values: bool = False  # a VAR_IN_OUT CONSTANT, which may be given a literal or a constant


@dataclass(slots=True)
class AccessPath:
    """A line of VAR_ACCESS: another name under which clients reach a variable."""

    declaration: Declaration
    path: Variable
    writable: bool


@dataclass(slots=True, eq=False)
class Pou(Node):
    """A PROGRAM, FUNCTION_BLOCK or FUNCTION. `at` is at its name, and its whole text begins at `start`."""

    kind: str
    name: str
    start: int
    is_cut_short: bool = False  # the text ends before its last keyword
    returns: TypeSpec | None = None
    declarations: list[Declaration] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list, kw_only=True)
    # The methods and properties that it declares, which are refused where they are used.
    extras: dict[str, str] = field(default_factory=dict)
    access_paths: list[AccessPath] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Task(Node):
    name: str
    settings: dict[str, Expression]


@dataclass(slots=True, eq=False)
class ProgramInstance(Node):
    name: str
    type_name: str
    task: str | None
    retain: bool | None
    arguments: list[Argument]


@dataclass(slots=True)
class Resource:
    name: str
    tasks: list[Task] = field(default_factory=list)
    programs: list[ProgramInstance] = field(default_factory=list)


@dataclass(slots=True)
class Setting:
    """A line of VAR_CONFIG: the location or initial value of one variable of one instance."""

    path: list[str]
    declaration: Declaration


@dataclass(slots=True, eq=False)
class Configuration(Node):
    name: str
    resources: list[Resource] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    access_paths: list[AccessPath] = field(default_factory=list)


@dataclass(slots=True)
class Library:
    """Everything that one text declares."""

    types: list[Declaration] = field(default_factory=list)
    pous: list[Pou] = field(default_factory=list)
    globals: list[Declaration] = field(default_factory=list)
    configurations: list[Configuration] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)  # of a VAR_CONFIG outside any configuration
    faults: list[Fault] = field(default_factory=list)
