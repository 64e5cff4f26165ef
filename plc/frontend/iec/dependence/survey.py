"""What a checked program holds, gathered in one walk: its code, its variables, and what each variable is given."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar, cast

from plc import ir
from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.dependence.order import Order
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.symbols import walk
from plc.library import types
from plc.library.types import Array, Type
from plc.model.allowance import Allowance
from plc.model.lazy_dataclasses import dataclass

_PINS = ("VAR_INPUT", "VAR_IN_OUT", "VAR_OUTPUT")
_FUNCTION_CALLS = (tree.StandardCall, tree.LibraryCall, tree.UserCall)
_Node = TypeVar("_Node", bound=tree.Node)


class Holder(NamedTuple):
    """A variable in all the instances of its POU, with all its elements. A library block's pins go by instance."""

    variable: Variable
    instance: Variable | None = None


@dataclass(frozen=True)
class Leftover:
    """What a variable holds where no store is sure to have come first. That may be the zero it starts with."""

    holder: Holder
    is_tag: bool  # so that a client may have written it


@dataclass(frozen=True)
class Count:
    """The values of a FOR's counter."""

    loop: tree.For
    has_ended: bool  # it has then gone one step past its end


Source = tree.Expression | Holder | Leftover | Count | None  # None is anything at all


class Place(NamedTuple):
    """Where a result depends on the dialect."""

    site: Site
    at: int
    example: Callable[[], str] = str  # worked out only for the place that is shown


class Code(NamedTuple):
    site: Site
    record: Record | None
    parts: list[list[tree.Statement]]


def last_variable(path: tree.Path) -> Variable:
    return next((step.variable for step in reversed(path.steps) if isinstance(step, tree.Member)), path.root)


def member_of(owner: Variable, member: Variable) -> Holder:
    record = types.innermost(owner.type)
    return Holder(member, owner if isinstance(record, Record) and record.block else None)


def holder_of(path: tree.Path) -> Holder:
    holder = Holder(path.root)
    for step in path.steps:
        holder = member_of(holder.variable, step.variable) if isinstance(step, tree.Member) else holder
    return holder


def is_wire(variable: Variable) -> bool:
    return variable.name.startswith("__")


def written_paths(node: tree.Node) -> list[tree.Path]:
    """Those that this very node stores to."""
    if isinstance(node, tree.Path | tree.Constant | tree.Chain):  # most nodes are
        return []
    match node:
        case tree.Assignment():
            return [node.target]
        case tree.For():
            return [node.counter]
        case tree.Association():
            return [node.action] if isinstance(node.action, tree.Path) else []
    arguments = node.arguments if isinstance(node, tree.InstanceCall | tree.UserCall) else []
    deliveries = [each.delivery for each in arguments if isinstance(each, tree.Delivered)]
    if isinstance(node, tree.FunctionCall):
        deliveries += filter(None, [node.enable_out, node.out if isinstance(node, tree.StandardCall) else None])
        deliveries += node.outputs.values() if isinstance(node, tree.LibraryCall) else ()
    shared = (each.variable for each in arguments if isinstance(each, tree.Shared))
    return [*(each.target for each in deliveries), *shared]


def _is_tag(path: tree.Path, inside: Record | None) -> bool:
    """Of an instance only the pins are tags, and any instance of a block may be one that has them."""
    root, owner = path.root, types.innermost(path.root.type)
    if path.constant or is_wire(root) or root.section == "VAR_TEMP":
        return False
    for member in (step.variable for step in path.steps if isinstance(step, tree.Member)):
        if isinstance(owner, Record) and owner.kind == "FUNCTION_BLOCK" and member.section not in _PINS:
            return False
        owner = types.innermost(member.type)
    if inside is None or inside.kind == "PROGRAM" or not path.is_own or root.by_reference:
        return True
    # A structure that is passed in is not followed back to the caller's, which may be a tag.
    return root.section in _PINS and (inside.kind == "FUNCTION_BLOCK" or bool(path.steps))


class Survey:
    def __init__(self, environment: Environment, allowance: Allowance) -> None:
        self.catalog, self.program, self.allowance = environment.catalog, environment.program, allowance
        self.dialect = self.program.dialect
        self.code = [Code(record.site, record, parts) for record, parts in self.program.code() if record.site]
        self.code += [Code(run.site, None, [[run.call]]) for run in self.program.runs]
        self.sources: dict[Holder, list[Source]] = defaultdict(list)
        self.initials: dict[Holder, dict[bytes, None]] = defaultdict(dict)  # those that are not all zeros by default
        self.zeroed: set[Holder] = set()  # some instance of these starts as all zeros
        self.variables: dict[Variable, Record | None] = {}  # each that the user has declared, and where
        self.order = Order(allowance)
        self._by_kind: dict[type, list[tuple[Site, tree.Node]]] = defaultdict(list)
        self._inside: dict[tree.Path, Record | None] = {}
        self._left_out: set[Variable] = set()  # the inputs that some call does not give
        self._replaced: set[Record] = set()  # one is stored as a whole, which undoes the stores to its members
        self._seen: set[tuple[Holder, bytes]] = set()
        self._spot_users = Counter(self.program.spots.values())
        self._note_code()
        for _, node in self.stores():
            self._note_stores(node)
        for variable in (*self.program.globals.values(), *self.program.instances):
            self._note_initial(Holder(variable), variable.type, variable.initial or b"", None)
        for record in (each for each in self.program.bodies if each.kind == "FUNCTION"):
            for member in record.members.values():
                self._note_initial(Holder(member), member.type, member.initial or b"", record)

    def every(self, *kinds: type[_Node]) -> Iterator[tuple[Site, _Node]]:
        for kind in kinds:
            for number, found in enumerate(self._by_kind.get(kind, ())):
                if number % 16 == 0:
                    self.allowance.check()
                yield cast("tuple[Site, _Node]", found)

    def stores(self) -> Iterator[tuple[Site, tree.Node]]:
        """The nodes that can have `written_paths`."""
        return self.every(tree.Assignment, tree.For, tree.Association, tree.InstanceCall, *_FUNCTION_CALLS)

    def _note_code(self) -> None:
        for site, record, parts in self.code:
            body = self.program.bodies.get(record) if record else None
            self.order.follow(parts, record if body and body.parts is parts else None)
            self._note_nodes(site, record, self.order.take_nodes())
        for site, expression in self.catalog.worked_out:
            self._note_nodes(site, None, walk(expression))
        for run in self.program.runs:
            self._note_nodes(run.site, None, walk(run.trigger))
        self._note_replaced([path.type for _, node in self.stores() for path in written_paths(node)])
        for _, call in self.every(tree.InstanceCall, tree.UserCall):
            if isinstance(call, tree.UserCall) or (isinstance(call, tree.InstanceCall) and not call.is_own_action):
                self._left_out.update(self.left_out(call))

    def _note_nodes(self, site: Site, record: Record | None, nodes: Iterable[tree.Node]) -> None:
        self.allowance.check()
        for node in nodes:
            self._by_kind[type(node)].append((site, node))
            if type(node) is tree.Path:
                self._inside[node] = record

    def _note_replaced(self, waiting: list[Type]) -> None:
        while waiting:
            if isinstance(record := types.innermost(waiting.pop()), Record) and record not in self._replaced:
                self._replaced.add(record)
                waiting += (member.type for member in record.stored)

    def _is_settled(self, path: tree.Path) -> bool:
        owners = [path.root, *(step.variable for step in path.steps if isinstance(step, tree.Member))][:-1]
        return path in self.order.settled and not any(types.innermost(each.type) in self._replaced for each in owners)

    def is_always_given(self, pin: Variable) -> bool:
        return pin not in self._left_out and bool(self.sources.get(Holder(pin)))

    def left_out(self, call: tree.InstanceCall | tree.UserCall) -> list[Variable]:
        if call in self.order.left_out and call.record not in self._replaced:
            return self.order.left_out[call]
        given = {each.member for each in call.arguments}
        return [pin for pin in call.record.inputs if pin not in given]

    def seen_by(self, path: tree.Path) -> Holder | Leftover | Count:
        """What a read can give."""
        root, holder, inside = path.root, holder_of(path), self._inside.get(path)
        if (loop := self.order.counting.get(path)) and all(isinstance(each, Count) for each in self.sources[holder]):
            return Count(loop, has_ended=False)
        is_input = path.is_own and not path.steps and root.section in ("VAR_INPUT", "VAR_IN_OUT")
        is_given = is_input and root not in self._left_out and not isinstance(root.type, Array | Record)
        if is_given or self._is_settled(path) or root.section == tree.CURRENT_RESULT:
            return holder
        return Leftover(holder, _is_tag(path, inside))

    def pin_at(self, call: tree.InstanceCall, pin: Variable) -> Holder | Leftover:
        """What an input holds while this call runs."""
        holder = member_of(last_variable(call.instance), pin)
        if pin in self.left_out(call):
            return Leftover(holder, _is_tag(call.instance, self._inside.get(call.instance)))
        return holder

    def result(self, pin: Holder, record: Record) -> Holder | Leftover:
        """What an output holds after a call."""
        is_stored = pin.variable in self.order.results and not record.uses_enable
        return pin if is_stored else Leftover(pin, record.kind != "FUNCTION")

    def value_of(self, call: tree.UserCall) -> Holder | Leftover:
        result = next(Holder(each) for each in call.record.stored if each.section == "RESULT")
        return self.result(result, call.record)

    def _note_stores(self, node: tree.Node) -> None:
        known: dict[tree.Path, list[Source]] = {}
        if isinstance(node, tree.Assignment) and node.operator == ":=":
            known[node.target] = [node.value]
        elif isinstance(node, tree.For):
            known[node.counter] = [Count(node, has_ended=False), Count(node, has_ended=True)]
        elif isinstance(node, tree.FunctionCall) and node.enable_out and not node.enable_out.negated:
            known[node.enable_out.target] = [node.enable or tree.Constant(node.source, types.BOOL, ir.TRUE)]
        for argument in node.arguments if isinstance(node, tree.InstanceCall | tree.UserCall) else ():
            pin = Holder(argument.member)
            if isinstance(node, tree.InstanceCall):
                pin = member_of(last_variable(node.instance), argument.member)
            if isinstance(argument, tree.Passed):
                self.sources[pin].append(argument.value)
            elif isinstance(argument, tree.Shared):
                self.sources[pin].append(argument.variable)
                known[argument.variable] = [pin]
            elif not argument.delivery.negated:
                assert isinstance(node, tree.InstanceCall | tree.UserCall)
                known[argument.delivery.target] = [self.result(pin, node.record)]
        for path in written_paths(node):
            is_whole = types.innermost(last_variable(path).type) is types.innermost(path.type)
            self.sources[holder_of(path)] += known.get(path, [None]) if is_whole else [None]

    def _note_initial(self, holder: Holder, datatype: Type, image: bytes, inside: Record | None) -> None:
        variable = holder.variable
        if variable.declaration:
            self.variables.setdefault(variable, inside)
        if isinstance(datatype, Array):
            size = datatype.element.size
            count = min(datatype.count, len(image.rstrip(b"\0")) // max(size, 1) + 2)  # the rest are all zeros
            for element in dict.fromkeys(self._elements(image, size, count)):
                self._note_initial(holder, datatype.element, element, inside)
        elif not isinstance(datatype, Record):
            if any(image[: datatype.size]) or (variable.declaration and variable.declaration.initial):
                self.initials[holder][image[: datatype.size].ljust(datatype.size, b"\0")] = None
            else:
                self.zeroed.add(holder)
        elif (holder, image) not in self._seen:
            self._seen.add((holder, image))
            for member in datatype.members.values():
                is_inside = member.offset >= 0 and not member.by_reference
                own = image[member.offset : member.offset + member.type.size] if is_inside else member.initial or b""
                self._note_initial(member_of(variable, member), member.type, own, datatype)

    def _elements(self, image: bytes, size: int, count: int) -> Iterator[bytes]:
        for at in range(count):
            if at % 1024 == 0:
                self.allowance.check()
            yield image[at * size : (at + 1) * size]

    def comes_from_outside(self, holder: Holder) -> bool:
        """It is an input or lies in shared memory, or else the program neither writes it nor gives it a value."""
        variable = holder.variable
        owner = self.variables.get(variable)
        is_input = variable.section == "VAR_INPUT" and owner is not None and owner.kind == "PROGRAM"
        is_unset = not (self.sources.get(holder) or self.initials.get(holder))
        is_output = holder.instance is not None and variable.section == "VAR_OUTPUT"
        is_shared = variable in self.program.spots and self._spot_users[self.program.spots[variable]] > 1
        return (
            is_input or is_unset or is_output or is_shared or (variable.location or "").upper().startswith(("%I", "%M"))
        )
