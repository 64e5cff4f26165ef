"""Checks the statements of one body. After a mistake it goes on with the next one, so that all are reported."""

from __future__ import annotations

from collections.abc import Sequence

from plc.frontend.iec import codes
from plc.frontend.iec.check.action_calls import action_call
from plc.frontend.iec.check.case_labels import question_label
from plc.frontend.iec.check.conversions import converted
from plc.frontend.iec.check.expressions import ExpressionChecker
from plc.frontend.iec.check.labels import label_of
from plc.frontend.iec.check.scope import Scope
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.library import operators, types
from plc.library.types import Scalar, Type
from plc.library.values import stand_in
from plc.model.diagnostics import did_you_mean


class StatementChecker:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.expressions = scope, ExpressionChecker(scope)
        self._parts: dict[str, int] = {}  # the number of the part that each label starts
        self._loops = 0  # around the current statement

    def body(self, statements: Sequence[ast.Statement]) -> list[list[tree.Statement]]:
        """Cut into parts at its labels."""
        parts: list[list[ast.Statement]] = [[]]
        for node in statements:
            if type(node) is not ast.Label:
                parts[-1].append(node)
            elif self._parts.setdefault(node.name.casefold(), len(parts)) == len(parts):
                parts.append([])
            else:
                message = f"the label '{node.name}' is there twice"
                self.scope.report.record(self.scope.mistake(codes.DUPLICATE, message, node.at, "Rename one.").problem)
        return list(map(self._statements, parts))

    def _statements(self, nodes: Sequence[ast.Statement]) -> list[tree.Statement]:
        checked = []
        for node in nodes:
            with self.scope.report:
                if isinstance(node, ast.InstructionList):
                    from plc.frontend.iec.check.il.lists import instruction_list

                    checked += instruction_list(self.scope, node, self._statements)
                elif statement := self._statement(node):
                    checked.append(statement)
        return checked

    def _statement(self, node: ast.Statement) -> tree.Statement | None:
        """None for one that does nothing, or has a mistake which has been reported."""
        match node:
            case ast.Assign():
                return self._assignment(node)
            case ast.Call():
                return action_call(self.expressions, node) or self.expressions.calls.call(node)
            case ast.Idle():
                self._idle(node)
                return None
            case ast.If():
                branches = [(self._condition(test), self._statements(body)) for test, body in node.branches]
                return tree.If(node, branches, self._statements(node.otherwise))
            case ast.Case():
                return self._case(node)
            case ast.For():
                return self._for(node)
            case ast.While():
                return tree.While(node, self._condition(node.condition), self._loop_body(node.body))
            case ast.Repeat():
                return tree.Repeat(node, self._loop_body(node.body), self._condition(node.until))
            case ast.Leave():
                if node.keyword != "RETURN" and not self._loops:
                    raise self.scope.mistake(
                        codes.MISPLACED, f"{node.keyword} is outside any loop", node.at, "Use RETURN."
                    )
                return tree.Leave(node, node.keyword)
            case ast.InstructionList():
                raise AssertionError("it stands for several statements")
            case ast.Jump():
                return self._jump(node)
            case ast.Chart():
                from plc.frontend.iec.check.charts.elements import check_chart

                return check_chart(self.expressions, node, lambda before: StatementChecker(self.scope).body(before))
        message = f"the label '{node.name}' is inside another statement"
        raise self.scope.mistake(codes.MISPLACED, message, node.at, "To assign, write ':='.")

    def _assignment(self, node: ast.Assign) -> tree.Assignment | None:
        target = None
        with self.scope.report:
            target = self.expressions.paths.writable(node.target)
        value = self.expressions.expression(node.value, target.type if target else None)
        if target is None:
            return None
        if node.operator != ":=":
            converted(self.scope, target, types.BOOL, node.at)
            value = converted(self.scope, value, types.BOOL, node.at)
        return tree.Assignment(node, target, converted(self.scope, value, target.type), node.operator)

    def _idle(self, node: ast.Idle) -> None:
        scope, hint = self.scope, "To call it, add (). To assign to it, add := and a value."
        if not scope.catalog.dialect.allows_idle_statements or any(type(each) is ast.Call for each in ast.walk(node)):
            raise scope.mistake(codes.SYNTAX, "expected ':=' or '(', found ';'", node.end, hint)
        self.expressions.paths.path(node.variable)
        scope.report.record(scope.mistake(codes.IDLE, "this statement does nothing", node.at, hint).problem)

    def _condition(self, node: ast.Expression) -> tree.Expression:
        with self.scope.report:
            return self.expressions.condition(node)
        return tree.Constant(node, types.BOOL, None)

    def _loop_body(self, nodes: Sequence[ast.Statement]) -> list[tree.Statement]:
        self._loops += 1
        body = self._statements(nodes)
        self._loops -= 1
        return body

    def _for(self, node: ast.For) -> tree.For | None:
        scope, expressions, loop = self.scope, self.expressions, None
        with scope.report:
            counter = expressions.paths.writable(node.counter)
            if not (isinstance(counter.type, Scalar) and counter.type.is_integer):
                message = f"a FOR counts in whole numbers, not {counter.type.name}"
                raise scope.mistake(codes.MISMATCH, message, node.counter.at, "Use WHILE.")
            start = expressions.typed(node.start, counter.type)
            step = expressions.typed(node.step or ast.Literal(node.at, 1, None), types.LINT)
            stop = expressions.expression(node.stop, counter.type)
            self._check_comparison(">=", counter.type, stop)
            loop = tree.For(node, counter, start, stop, step, [])
        body = self._loop_body(node.body)
        if loop is not None:
            loop.body = body
        return loop

    def _check_comparison(self, operator: str, left: Type, right: tree.Expression) -> None:
        with self.scope.blaming(right.source.at):
            operators.binary_type(operator, stand_in(left), right)

    def _case(self, node: ast.Case) -> tree.Case | None:
        selector = None
        with self.scope.report:
            value = self.expressions.expression(node.selector)
            if not (isinstance(value.type, types.Text) or (isinstance(value.type, Scalar) and not value.type.is_real)):
                message = f"CASE takes a whole number, an enumeration, a time or a string, not {value.type.name}"
                raise self.scope.mistake(codes.MISMATCH, message, node.selector.at, "Use IF and ELSIF.")
            selector = value
        branches = [
            (self._case_labels(selector.type, labels) if selector else [], self._statements(body))
            for labels, body in node.branches
        ]
        otherwise = self._statements(node.otherwise)
        return tree.Case(node, selector, branches, otherwise) if selector else None

    def _case_labels(self, selector: Type, labels: list[ast.CaseLabel]) -> list[tree.CaseLabel]:
        checked: list[tree.CaseLabel] = []
        for low, high in labels:
            with self.scope.report:
                first = self._case_value(">=" if high else "=", selector, low)
                checked.append((first, self._case_value("<=", selector, high) if high else None))
                question_label(self.scope, selector, *checked[-1])
        return checked

    def _case_value(self, operator: str, selector: Type, node: ast.Expression) -> tree.Expression:
        value = self.expressions.expression(node, selector)
        if value.known is None and type(node) is ast.Variable:  # a variable that has the name of a label
            value = label_of(node, selector, node.name) or value
        is_fixed_text = isinstance(value.type, types.Text) and (
            isinstance(value, tree.TextConstant)
            or (isinstance(value, tree.Path) and value.constant and not value.steps)
        )
        if value.known is None and not is_fixed_text:
            raise self.scope.mistake(
                codes.NOT_CONSTANT, "a case label must be a constant", node.at, "Use IF and ELSIF."
            )
        self._check_comparison(operator, selector, value)
        return value

    def _jump(self, node: ast.Jump) -> tree.Jump:
        if (part := self._parts.get(node.label.casefold())) is None:
            hint = did_you_mean(node.label, self._parts, f"Put '{node.label}:' before a line.")
            raise self.scope.mistake(codes.UNKNOWN_NAME, f"there is no label '{node.label}'", node.at, hint)
        return tree.Jump(node, part)
