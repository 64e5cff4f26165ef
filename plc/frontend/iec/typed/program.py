"""A checked program: what runs, how often, and the variables that lie outside any instance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.dialects import Dialect
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address


@dataclass(eq=False)
class Spot:
    """A location as one type sees it. The variables that have the same spot share their memory."""

    modbus: Address | None


@dataclass
class Run:
    """One program instance in the scan."""

    call: tree.InstanceCall
    site: Site
    interval: int  # 0 is every scan
    trigger: tree.Expression | None  # it also runs when this rises
    priority: int = 0  # of its task


@dataclass
class AccessPath:
    """A line of VAR_ACCESS. The path starts inside the program instance `owner`, if there is one."""

    declaration: ast.Declaration
    site: Site
    path: tree.Path
    writable: bool
    owner: Variable | None


@dataclass
class TypedProgram:
    dialect: Dialect
    bodies: dict[Record, tree.Body] = field(default_factory=dict)  # of the POUs that can run
    globals: dict[str, Variable] = field(default_factory=dict)  # by the name that each is published under
    instances: list[Variable] = field(default_factory=list)  # of programs, whose variables are the top-level ones
    # By instance and member, the variables that live outside their instance: located ones, and VAR_IN_OUTs left open.
    relocated: dict[tuple[Variable, Variable], Variable] = field(default_factory=dict)
    # Those outside an instance that VAR_CONFIG names, in its order. They come first where a location is shared.
    configured: list[Variable] = field(default_factory=list)
    undeclared: list[Variable] = field(default_factory=list)  # for the locations that are used without a name
    spots: dict[Variable, Spot] = field(default_factory=dict)  # of the located variables
    cycle: int = 0
    runs: list[Run] = field(default_factory=list)
    access_paths: list[AccessPath] = field(default_factory=list)
    actions: dict[Record, dict[ast.Action, tree.Action]] = field(default_factory=dict)  # those that can run

    def actions_of(self, record: Record) -> dict[ast.Action, tree.Action]:
        return self.actions.setdefault(record, {})

    def code(self) -> Iterator[tuple[Record, list[list[tree.Statement]]]]:
        """The statements of every body and every action that can run."""
        yield from ((record, body.parts) for record, body in self.bodies.items())
        yield from ((record, each.parts) for record, own in self.actions.items() for each in own.values())

    def instance(self, folded: str) -> Variable | None:
        return next((each for each in self.instances if each.name.casefold() == folded), None)

    def variables_of(self, instance: Variable) -> list[Variable]:
        """Its members, with those that live elsewhere in their place."""
        assert isinstance(instance.type, Record)
        return [self.relocated.get((instance, member), member) for member in instance.type.members.values()]
