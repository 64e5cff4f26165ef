"""The syntax tree of Structured Text.

Every node has `at`, the offset of its first character in the text. Operator chains and ELSIF
chains are flat lists, so the depth of a tree is only the nesting that its author wrote.
"""

from __future__ import annotations

from dataclasses import dataclass, field

# Expressions


@dataclass(slots=True)
class Literal:
    """A number, truth value, duration, date or string. `type_name` is None for a bare number."""

    at: int
    value: int | float | bytes
    type_name: str | None
    is_pattern: bool = False  # written in base 2, 8 or 16, so it may set a sign bit


@dataclass(slots=True)
class EnumLiteral:
    at: int
    type_name: str
    name: str


@dataclass(slots=True)
class Member:
    at: int
    name: str


@dataclass(slots=True)
class Subscript:
    at: int
    indices: list[Expression]


@dataclass(slots=True)
class Bit:
    at: int
    number: int


Step = Member | Subscript | Bit


@dataclass(slots=True)
class Variable:
    """A name, or a location such as %IX0.0, and the steps that lead into it."""

    at: int
    name: str
    steps: tuple[Step, ...] = ()


@dataclass(slots=True)
class Unary:
    at: int
    operator: str
    operand: Expression


@dataclass(slots=True)
class Chain:
    """Operators of one precedence, applied from left to right: (operator, its offset, operand)."""

    at: int
    first: Expression
    rest: list[tuple[str, int, Expression]]


@dataclass(slots=True)
class Argument:
    at: int
    name: str | None
    value: Expression
    is_output: bool = False
    negated: bool = False


@dataclass(slots=True)
class Call:
    at: int
    callee: Variable
    arguments: list[Argument]


Expression = Literal | EnumLiteral | Variable | Unary | Chain | Call

# Statements


@dataclass(slots=True)
class Assign:
    """`target := value`; the operator may also be CODESYS's `S=` or `R=`."""

    at: int
    target: Variable
    value: Expression
    operator: str = ":="


@dataclass(slots=True)
class If:
    at: int
    branches: list[tuple[Expression, list[Statement]]]
    otherwise: list[Statement]


CaseLabel = tuple[Expression, Expression | None]


@dataclass(slots=True)
class Case:
    at: int
    selector: Expression
    branches: list[tuple[list[CaseLabel], list[Statement]]]
    otherwise: list[Statement]


@dataclass(slots=True)
class For:
    at: int
    counter: Variable
    start: Expression
    stop: Expression
    step: Expression | None
    body: list[Statement]


@dataclass(slots=True)
class While:
    at: int
    condition: Expression
    body: list[Statement]


@dataclass(slots=True)
class Repeat:
    at: int
    body: list[Statement]
    until: Expression


@dataclass(slots=True)
class Leave:
    """EXIT, CONTINUE or RETURN."""

    at: int
    keyword: str


@dataclass(slots=True)
class Label:
    at: int
    name: str


@dataclass(slots=True)
class Jump:
    at: int
    label: str


Statement = Assign | Call | If | Case | For | While | Repeat | Leave | Label | Jump

# Types and initial values


@dataclass(slots=True)
class NamedType:
    """A type by name, with the length of a STRING or the limits of a subrange."""

    at: int
    name: str
    length: Expression | None = None
    limits: tuple[Expression, Expression] | None = None


@dataclass(slots=True)
class ArrayOf:
    at: int
    ranges: list[tuple[Expression, Expression]]
    element: TypeSpec


@dataclass(slots=True)
class StructOf:
    at: int
    members: list[Declaration]


@dataclass(slots=True)
class EnumOf:
    at: int
    values: list[tuple[int, str, Expression | None]]
    base: str | None = None


TypeSpec = NamedType | ArrayOf | StructOf | EnumOf


@dataclass(slots=True)
class ArrayValue:
    """`[1, 2, 3(0), 4()]`: each item has an optional repeat count and an optional value."""

    at: int
    items: list[tuple[Expression | None, Initial | None]]


@dataclass(slots=True)
class StructValue:
    at: int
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


@dataclass(slots=True)
class Declaration:
    at: int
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


@dataclass(slots=True)
class AccessPath:
    """A line of VAR_ACCESS: another name under which clients reach a variable."""

    declaration: Declaration
    path: Variable
    writable: bool


@dataclass(slots=True)
class Pou:
    """A PROGRAM, FUNCTION_BLOCK or FUNCTION. `start` and `end` enclose its whole text."""

    at: int
    kind: str
    name: str
    start: int
    end: int = 0
    is_cut_short: bool = False  # the text ends before its last keyword
    returns: TypeSpec | None = None
    declarations: list[Declaration] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    # The methods, properties and actions that it declares, which are refused where they are used.
    extras: dict[str, str] = field(default_factory=dict)
    access_paths: list[AccessPath] = field(default_factory=list)


@dataclass(slots=True)
class Task:
    at: int
    name: str
    settings: dict[str, Expression]


@dataclass(slots=True)
class ProgramInstance:
    at: int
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


@dataclass(slots=True)
class Configuration:
    at: int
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
    faults: list[Fault] = field(default_factory=list)
