"""The loads and stores of a program's IR, found without running it, to check the cross-reference against."""

from plc import ir
from plc.ir.operations import evaluate


class Accesses:
    """Each is a start, an end and the statement's source. Those whose address depends on the run are only counted."""

    def __init__(self, body):
        self.loads, self.stores, self.computed = set(), set(), 0
        self._walk(body, {}, None)

    def _walk(self, code, known, source):
        for each in code:
            at = each.source or source
            match each:
                case ir.Assign():
                    value = self._value(each.value, known, at)
                    known[each.target] = None if each.target.mutable else value
                case ir.Store():
                    self._value(each.value, known, at)
                    self._note(self.stores, self._address(each.target, known, at), each.target.type.size, at)
                case ir.Copy():
                    self._note(self.loads, self._value(each.origin, known, at), each.size, at)
                    self._note(self.stores, self._value(each.target, known, at), each.size, at)
                case ir.If():
                    self._value(each.condition, known, at)
                    self._walk([*each.then, *each.otherwise], known, at)
                case ir.Scope() | ir.Loop():
                    self._walk(each.body, known, at)
                case ir.Call():
                    values = [self._value(argument, known, at) for argument in each.args]
                    self._walk(each.routine.body, dict(zip(each.routine.parameters, values, strict=True)), at)

    def _note(self, found, start, size, source):
        if start is None:
            self.computed += 1
        else:
            found.add((start, start + size, source))

    def _address(self, load, known, source):
        base = 0 if load.base is None else self._value(load.base, known, source)
        return None if base is None else base + load.offset

    def _value(self, node, known, source):
        match node:
            case ir.Const():
                return node.value
            case ir.Var():
                return known.get(node)
            case ir.Load():
                self._note(self.loads, self._address(node, known, source), node.type.size, source)
                return None
        values = [self._value(each, known, source) for each in node.args]
        return None if None in values else evaluate(node.name, node.type, node.args[0].type, values)
