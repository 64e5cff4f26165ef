"""Lowers expressions as `ExpressionLowering` does, and keeps track of the hazards that may have spoilt each value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from plc import ir
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.expressions import ExpressionLowering
from plc.frontend.iec.lower.hazards.wires import Wires
from plc.frontend.iec.lower.hazards.wording import Wording
from plc.frontend.iec.lower.mentions import mentions
from plc.frontend.iec.lower.places import Place
from plc.frontend.iec.lower.variables import Variables
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.ir.hazard_table import HazardTable, quoted
from plc.ir.ranges import Ranges
from plc.library import blocks, operators, types
from plc.library.blocks.logic import AND, OR
from plc.library.blocks.selection import MUX, SEL
from plc.library.hazards import operations
from plc.library.hazards.blocks import chosen, of_step, step_of
from plc.library.hazards.operations import Risk
from plc.library.hazards.taints import Taints, in_memory, joined, only_if, raise_flags, taints_of, through_gate
from plc.library.types import Array, OpenArray, Type
from plc.library.values import Value, converted, number_of
from plc.library.workspace import Workspace
from plc.model.program.hazards import HazardKind
from plc.model.program.references import Spot


class WatchingExpressions(ExpressionLowering):
    """`operand` leaves the taints of a node for the operation that takes it. `value` raises their flags."""

    def __init__(self, emitter: Emitter, frame: Place | None, table: HazardTable, wires: Wires) -> None:
        super().__init__(emitter, frame)
        self.variables = _WatchingVariables(self, frame)
        self._table, self._passing, self._wording = table, wires.passing, Wording(wires.values)
        self._taints: dict[tree.Node, Taints] = {}
        self._of_wires: dict[Variable, Taints] = {}
        self._reading: tree.Path | None = None

    @property
    def _work(self) -> Workspace:
        """It adds to the emitter's code and not to its steps, from which the price of a loop's pass comes."""
        work = Workspace(self.emitter.dialect)
        work.code = self.emitter.code
        return work

    def _found(
        self, node: tree.Node, risks: Iterable[Risk], subject: Callable[[], str] | None = None, end: int | None = None
    ) -> Taints:
        while isinstance(node, tree.Conversion):
            node = node.operand

        def flag_for(risk: Risk) -> int:
            site, words = self.emitter.site, subject() if subject else quoted(self._wording.text(node))
            span = site.span(node.source.at, end or node.source.end)
            return self._table.flag(risk.kind, span, site.owner.rpartition(" ")[2], words, risk.complaint)

        return taints_of(self._work, risks, flag_for)

    def _take(self, node: tree.Node) -> Taints:
        return self._taints.pop(node, {})

    def _leave(self, node: tree.Node, *parts: Taints) -> None:
        self._taints[node] = joined(self._work, self._take(node), *parts)

    def value(self, node: tree.Expression) -> Value:
        value = self.operand(node)
        raise_flags(self._work, self._take(node))
        return value

    def operand(self, node: tree.Expression) -> Value:
        self._take(node)  # Instruction List may use one node twice
        outer, self._reading = self._reading, node if isinstance(node, tree.Path) else None
        if isinstance(node, tree.Conversion):
            given = self._narrowed(node.operand, node.type)
            value = converted(given, node.type)
        else:
            value = super().value(node)
        self._reading = outer
        match node:
            case tree.Path():
                self._leave(node, self._of_wires.get(node.root, {}))
            case tree.Conversion() | tree.WireValue() | tree.Unary():
                self._leave(node, self._take(node.operand))
            case tree.Chain():
                self._leave(node, self._take(node.first))
        return value

    def _narrowed(self, node: tree.Expression, target: Type) -> Value:
        value = self.operand(node)
        if not (node.known and node.type is types.ANY_INT):  # the checker has judged a bare number
            self._leave(node, self._found(node, operations.narrowed(self._work, value, target)))
        return value

    def stored(self, node: tree.Expression, target: Type) -> Value:
        value = self._narrowed(node, target)
        raise_flags(self._work, self._take(node))
        return value

    def assigned(self, node: tree.Assignment) -> Value:
        if node not in self._passing:
            return self.stored(node.value, node.target.type)
        value, new_cell = self._narrowed(node.value, node.target.type), partial(self.emitter.reserve, types.BOOL)
        self._of_wires[node.target.root] = in_memory(self._work, self._take(node.value), new_cell)
        return value

    def delivered(self, target: tree.Path, value: Value) -> None:
        def subject() -> str:
            return f"the value for {quoted(self._wording.text(target))}"

        raise_flags(self._work, self._found(target, operations.narrowed(self._work, value, target.type), subject))

    def unary(self, node: tree.Unary, operand: Value) -> Value:
        result = super().unary(node, operand)
        if node.operator == "-" and not (node.known and node.type is types.ANY_INT):
            self._leave(node, self._found(node, operations.of_negation(self._work, operand, result)))
        return result

    def binary(self, node: tree.Chain, count: int, left: Value, right: Value) -> Value:
        result, link, work = super().binary(node, count, left, right), node.links[count - 1], self._work
        taken = self._take(link.operand)
        earlier = joined(work, self._take(node), self._take(node.first))
        if link.operator in ("AND", "OR") and link.type is types.BOOL and (earlier or taken):
            self._leave(node, through_gate(work, link.operator, [(_truth(left), earlier), (_truth(right), taken)]))
        elif link.operator in operators.ARITHMETIC:
            end = link.operand.source.end if count < len(node.links) else None
            risks = operations.of_binary(work, link.operator, left, right, result)
            own = self._found(node, risks, lambda: quoted(self._wording.chain(node, count)), end)
            self._leave(node, earlier, taken, own)
        else:
            self._leave(node, earlier, taken)
        return result

    def applied(self, node: tree.StandardCall, values: Sequence[Value]) -> Value:
        work, function, taints = self._work, node.function, [self._take(each) for each in node.operands]
        if function in (SEL, MUX) and any(taints[1:]):
            choices = zip(taints[1:], chosen(work, function.__name__, values[0].expr, len(values) - 1), strict=True)
            taints[1:] = [only_if(work, own, is_chosen) for own, is_chosen in choices]
        elif function in (AND, OR) and node.type is types.BOOL and any(taints):
            taints = [through_gate(work, function.__name__, list(zip(map(_truth, values), taints, strict=True)))]
        selector = partial(self._index_in, node.operands[0], node) if function is MUX else None
        self._leave(node, *taints, self._found(node, operations.of_function(work, function, values), selector))
        if node.enable or node.enable_out or node.out:
            raise_flags(work, self._take(node))
        return super().applied(node, values)

    def _index_in(self, index: tree.Expression, whole: tree.Node) -> str:
        return f"{quoted(self._wording.text(index))} in {quoted(self._wording.text(whole))}"

    def before_step(
        self,
        node: tree.Node,
        block: blocks.Specialization,
        inputs: Mapping[str, blocks.Operand],
        places: Mapping[str, blocks.Place],
    ) -> None:
        if step := step_of(block, inputs, places):
            for port in block.outputs:
                raise_flags(self._work, self._found(node, of_step(self._work, step, port.name)))

    def advancing(self, node: tree.For, count: Value, step: Value) -> None:
        datatype, stop, stride = count.expr.type, number_of(node.stop), number_of(node.step)
        is_short = stop is not None and stride is not None and datatype.minimum <= stop + stride <= datatype.maximum
        if not is_short or _may_set_counter(node):
            wraps = Ranges(self.emitter.code).overflows("add", count.expr, step.expr, datatype)
            subject = f"the FOR counter {quoted(self._wording.text(node.counter))}"
            raise_flags(self._work, self._found(node.counter, [operations.overflow(datatype, wraps)], lambda: subject))

    def indexed(self, path: tree.Path, index: tree.Expression, value: Value, array: Array) -> None:
        steps = [step for step in path.steps if isinstance(step, tree.Element)]
        risk = operations.bad_index(self._work, value.expr, array.low, array.high)
        if any(step.index is index and isinstance(step.array, OpenArray) for step in steps):
            risk = Risk(HazardKind.INDEX, "is outside the array that is given", risk.condition)
        own = self._found(path, [risk], partial(self._index_in, index, path) if steps[1:] else None)
        if self._reading is path:
            self._leave(path, self._take(index), own)
        else:
            raise_flags(self._work, joined(self._work, self._take(index), own))


class _WatchingVariables(Variables):
    def __init__(self, expressions: WatchingExpressions, frame: Place | None) -> None:
        super().__init__(expressions.emitter, frame, self._index)
        self._expressions = expressions
        self._paths: list[tree.Path] = []
        self._indices: dict[tree.Expression, Value] = {}

    def _index(self, node: tree.Expression) -> Value:
        self._indices[node] = self._expressions.operand(node)
        return self._indices[node]

    def place(self, path: tree.Path) -> Place:
        self._paths.append(path)
        place = super().place(path)
        self._paths.pop()
        return place

    def _element(self, place: Place, array: Array, node: tree.Expression) -> Place:
        element = super()._element(place, array, node)
        self._expressions.indexed(self._paths[-1], node, self._indices.pop(node), array)
        return element


def _truth(value: Value) -> ir.Expr:
    return converted(value, types.BOOL).expr


def _may_set_counter(loop: tree.For) -> bool:
    """An action can set any variable of its POU, and whatever is called can set a global."""
    counter = loop.counter.root
    is_private = loop.counter.is_own and counter.offset >= 0 and not counter.by_reference
    for node, way, _ in mentions(loop.body, Spot("")):
        if isinstance(node, tree.Path) and way == "write" and node.root is counter:
            return True
        if isinstance(node, tree.InstanceCall | tree.UserCall) and not is_private:
            return True
        if isinstance(node, tree.InstanceCall) and node.is_own_action:
            return True
    return False
