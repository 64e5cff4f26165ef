"""What the names in one body or one configuration stand for."""

from __future__ import annotations

from dataclasses import field
from types import TracebackType
from typing import Protocol

from plc.frontend.iec import codes
from plc.frontend.iec.check.catalog import Catalog
from plc.frontend.iec.check.library_records import PIN_SPELLINGS
from plc.frontend.iec.check.locations import Locations, parse_location
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Entry, Failure, Findings, Site
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.library import types
from plc.library.type_rules import Mismatch, OutOfRange
from plc.library.types import Type
from plc.model.diagnostics import Problem, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Skip


class BodyCheck(Protocol):
    def __call__(self, record: Record, site: Site, at: int, action: ast.Action | None = None, /) -> None:
        """Checks the body of a POU that is called, or one of its actions. `site` and `at` say where the call is."""


@dataclass
class Environment:
    """What all scopes of one program share. `program` grows as the passes go."""

    catalog: Catalog
    report: Findings = field(default_factory=Findings)
    # A body is checked once, but its mistake counts against each POU that calls it.
    first_errors: dict[Record, Problem] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.program = TypedProgram(self.catalog.dialect)
        self.locations = Locations(self.program.spots, self.report)
        self.moved: set[Variable] = set()  # the members that some instance keeps elsewhere
        self.written_steps: set[Variable] = set()

    def need(self, datatype: Type) -> None:
        """The running program uses it, so the mistakes in its declarations count."""
        if isinstance(record := types.innermost(datatype), Record):
            for problem in record.problems:
                self.report.record(problem)

    def syntax_problems(self, record: Record) -> list[Problem]:
        return self.catalog.index.pous[record.name.casefold()].problems if record.pou else []

    def add_instance(self, instance: Variable) -> None:
        self.need(instance.type)
        self.program.instances.append(instance)

    def relocate(self, instance: Variable, member: Variable, moved: Variable) -> None:
        self.program.relocated[instance, member] = moved
        self.moved.add(member)


class Scope:
    def __init__(
        self, environment: Environment, site: Site, record: Record | None, check_body: BodyCheck | None = None
    ) -> None:
        """`record` is the POU. Without `check_body` no POU can be called, as in a constant."""
        self.environment, self.site, self.record, self.check_body = environment, site, record, check_body
        self.catalog, self.index, self.report = environment.catalog, environment.catalog.index, environment.report
        self.names: dict[
            str, tuple[Variable, bool]
        ] = {}  # those that were looked up, and whether each is the POU's own
        self.globals_used: dict[str, Variable] = {}
        self.call_depth = 0  # of the longest chain of actions that it calls
        self.enumeration: types.Scalar | None = None  # the one whose next value is being worked out

    def mistake(self, code: str, message: str, at: int, suggestion: str = "") -> Mistake:
        return self.site.mistake(code, message, at, suggestion)

    def blaming(self, at: int) -> _Blame:
        """`with scope.blaming(at):` gives a position to a `Mismatch` from the library's rules."""
        return _Blame(self.site, at)

    def find(self, name: str, at: int) -> tuple[Variable, bool] | None:
        """The variable, and whether it is the POU's own."""
        folded = name.casefold()
        if folded not in self.names:
            if not folded:  # the parser has complained
                raise Skip
            own = self._own(folded, at)
            if (variable := own or self._outside(name, at)) is None:
                return None
            self.touch(variable)
            self.names[folded] = variable, own is not None
        return self.names[folded]

    def touch(self, variable: Variable) -> None:
        if variable.location and variable not in self.environment.moved:
            self.environment.locations.claim(variable)

    def _own(self, folded: str, at: int) -> Variable | None:
        if (record := self.record) is None:
            return None
        member = record.members.get(folded + "$edge") or record.members.get(folded)
        if member and not self._yields_to_global(member, record):
            record.uses_enable |= member.section in ("EN", "ENO")
            return member
        if folded in record.broken:
            raise Failure(record.problems)
        entry = record.constants.get(folded)  # it is declared further down
        return self.catalog.local_constant(entry, record, at) if entry else None

    def _yields_to_global(self, member: Variable, record: Record) -> bool:
        """A global that is called `en` goes before an EN that the POU does not declare."""
        folded = member.name.casefold()
        if member.section not in ("EN", "ENO") or folded not in self.index.globals or record.pou is None:
            return False
        return all(each.name.casefold() != folded for each in record.pou.declarations)

    def _outside(self, name: str, at: int) -> Variable | None:
        folded = name.casefold()
        if folded[0] == "%":
            return self._at_location(name, at)
        if folded in self.index.globals:
            return self.find_global(folded, at)
        if self.record is None and (instance := self.environment.program.instance(folded)):
            return instance  # a configuration connects its instances by name
        entry = self.index.pous.get(folded)
        return self._program_instance(entry, at) if entry and entry.node.kind == "PROGRAM" else None

    def find_global(self, folded: str, at: int) -> Variable | None:
        entry = self.catalog.find_global(folded, self.site, at)
        if entry is None:
            return None
        variable = self.globals_used[folded] = self.catalog.global_variable(entry, self.site, at)
        self.environment.need(variable.type)
        self.touch(variable)
        return variable

    def _program_instance(self, entry: Entry[ast.Pou], at: int) -> Variable:
        """CODESYS calls and reads a program by its name."""
        record = self.catalog.record(entry, self.site, at)
        instance = next((each for each in self.environment.program.instances if each.type is record), None)
        if instance is None:
            self.environment.add_instance(instance := Variable(record.name, record, "PROGRAM", record.initial))
        return instance

    def _at_location(self, name: str, at: int) -> Variable:
        location, locations = parse_location(name), self.environment.locations
        if location is None or not location.numbers:
            raise self.mistake(codes.BAD_LOCATION, f"{name} is not a location", at, "Write it like %IX0.0.")
        if location not in locations.first_at:
            declaration = ast.Declaration(at, str(location), "VAR", ast.NamedType(at, ""))
            variable = Variable(str(location), location.natural_type, "VAR", None, declaration, self.site, False, name)
            locations.claim(variable)
            self.environment.program.undeclared.append(variable)
        return locations.first_at[location]

    def member(self, owner: Type, name: str, at: int) -> Variable:
        """As `owner.name` reaches it, from outside."""
        if not isinstance(owner, Record):
            raise self.mistake(codes.MISMATCH, f"{owner.name} has no members", at, f"Remove '.{name}'.")
        member = self.pin(owner, name, at)
        if member.by_reference:
            message = f"the VAR_IN_OUT '{member.name}' can be reached only from inside {owner.name}"
            raise self.mistake(codes.MISPLACED, message, at, "Use the variable that you pass to it.")
        return member

    def pin(self, owner: Record, name: str, at: int) -> Variable:
        folded = name.casefold()
        member = owner.members.get(folded) or (owner.block and owner.members.get(PIN_SPELLINGS.get(folded, "")))
        if member:
            owner.uses_enable |= member.section in ("EN", "ENO")
            return member
        self.refuse_extra(owner, name, at)
        if folded in owner.broken or (owner.pou and owner.pou.faults):
            raise Failure([*owner.problems, *self.environment.syntax_problems(owner)])
        names = [each.name for each in owner.members.values() if each.name[0] != "_" and "$" not in each.name]
        names += [found[0].name for found in owner.actions.values() if not found[0].is_inline]
        hint = did_you_mean(name, names, f"It has: {', '.join(names[:20]) or 'nothing'}.")
        raise self.mistake(codes.UNKNOWN_NAME, f"{owner.described} has no '{name}'", at, hint)

    def refuse_extra(self, owner: Record | None, name: str, at: int) -> None:
        if owner and owner.pou and (kind := owner.pou.extras.get(name.upper())):
            message = f"the {kind} {owner.name}.{name} is not supported"
            raise self.mistake(codes.UNSUPPORTED, message, at, "Make it a function or a function block.")
        if owner and name.casefold() in owner.actions:
            message = f"{owner.name}.{name} is an action, and has no value"
            raise self.mistake(codes.BAD_CALL, message, at, f"Call it in a statement of its own, as in '{name}();'.")

    def own_names(self) -> list[str]:
        return [member.name for member in self.record.members.values()] if self.record else []

    def unknown(self, node: ast.Variable) -> Mistake:
        self.refuse_extra(self.record, node.name, node.at)
        name = node.name
        if name.upper() in ("THIS", "SUPER", "NULL"):
            message = f"{name.upper()}, a reference, is not supported"
            return self.mistake(codes.UNSUPPORTED, message, node.at, "Name the variable itself.")
        if name.casefold() in self.index.lists and node.steps and isinstance(node.steps[0], ast.Member):
            name = node.steps[0].name
        known = (each for each in (*self.own_names(), *self.index.all_globals) if each[:2] != "__" and "$" not in each)
        library = " If it is from a vendor's library, that is not supported." if node.steps else ""
        hint = did_you_mean(name, known, "Declare it between VAR and END_VAR." + library)
        return self.mistake(codes.UNKNOWN_NAME, f"unknown name '{name}' (in {self.site.owner})", node.at, hint)

    def not_constant(self, node: ast.Node, hint: str = "") -> Mistake:
        hint = hint or "Use literals, and variables declared under VAR CONSTANT."
        return self.mistake(codes.NOT_CONSTANT, "this must be known before the program runs", node.at, hint)


@dataclass(slots=True)
class _Blame:
    site: Site
    at: int

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, Mismatch):
            code = codes.OUT_OF_RANGE if isinstance(error, OutOfRange) else codes.MISMATCH
            raise self.site.mistake(code, error.message, self.at, error.suggestion) from None
