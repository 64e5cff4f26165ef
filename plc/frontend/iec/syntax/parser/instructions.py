"""Parses Instruction List. It has the tokens and operands of Structured Text, but an instruction ends with its line."""

from __future__ import annotations

from plc.frontend.iec import codes
from plc.frontend.iec.syntax import il_operators as il
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.lexer import KEYWORDS
from plc.frontend.iec.syntax.parser.cursor import UNIT_EDGES, ParseError
from plc.frontend.iec.syntax.parser.fragments import parse_fragment
from plc.frontend.iec.syntax.parser.statements import StatementParser
from plc.model.lazy_dataclasses import dataclass

_LITERALS = frozenset({"number", "typed", "string", "TRUE", "FALSE"})
_OPERANDS = _LITERALS | {"name", "location"}
_OPERATOR_KEYWORDS = frozenset({"AND", "OR", "XOR", "NOT", "MOD", "&"})
_LABELS = KEYWORDS - UNIT_EDGES | {"name"}  # people call them EXIT and RETURN too
_END_WORDS = frozenset({"END_ACTION", "END_TRANSITION", "END_METHOD", "END_PROPERTY"})
_ONLY_IN_ST = frozenset(
    {";", "ELSE", "ELSIF", "UNTIL"}
    | {end + opener for end in ("", "END_") for opener in ("IF", "CASE", "FOR", "WHILE", "REPEAT")}
)
_AFTER_A_NAME_IN_ST = frozenset({":=", "(", ".", "[", "^", "="})
_TELLTALES = frozenset({*il.LOADS, "ST", "STN", *il.CALLS, "JMPC", "JMPCN"})


def parse_instructions(
    text: str, start: int, faults: list[ast.Fault], result: ast.Variable | None = None
) -> list[ast.Statement]:
    """A text that is all IL. `start` is the offset of its first character in its unit."""
    return parse_fragment(lambda parser: instruction_list(parser, result), text, start, faults) or []


def instruction_list(parser: StatementParser, result: ast.Variable | None = None) -> list[ast.Statement]:
    """Reads up to the end of the POU, action or transition. A condition leaves its current result in `result`."""
    at, lines = parser.at, _Lines(parser).body()
    if result is not None:
        for line in lines:
            if isinstance(line, ast.Instruction) and line.operator in il.RETURNS:
                parser.note(ast.Fault(line.at, codes.MISPLACED, "a condition cannot return", "jump to its end"))
        last = lines[-1] if lines else result
        lines.append(ast.Instruction(last.at, "ST", [result], end=last.end))
    return [ast.InstructionList(at, lines, end=max(at, parser.end))] if lines else []


def at_instructions(parser: StatementParser) -> bool:
    """Whether the body at the cursor is IL. No valid Structured Text passes for it.

    Every statement of Structured Text holds one of `_ONLY_IN_ST`. The body is IL if a line such as `LD x` comes before
    the first of those, or if there is none and the body starts with an operator, or with any word and an operand.
    """
    kinds, start = parser.kinds, parser.index
    try:
        while _at_label(parser):
            parser.index += 2
        first = parser.index
        starts_so = _operator_at(parser) in il.ALL and kinds[first + 1] not in _AFTER_A_NAME_IN_ST
        if parser.kind == "name" and kinds[first + 1] in _OPERANDS and not parser.starts_line(1):
            starts_so = not (_at_end(parser) or parser.at_extra() or kinds[first + 2] in ("=", ":"))
        while parser.kind not in _ONLY_IN_ST:
            index = parser.index
            starts_line = index == first or kinds[index - 1] == ":" or parser.starts_line()
            if _at_end(parser) or (starts_line and parser.at_extra()):
                return starts_so
            is_telltale = starts_line and parser.word() in _TELLTALES and kinds[index + 1] in _OPERANDS
            if is_telltale and kinds[index + 2] != "=" and not parser.starts_line(1):  # `LD S= x` sets LD
                return True
            parser.index += 1
        return False
    finally:
        parser.index = start


def _at_label(parser: StatementParser) -> bool:
    return parser.kind in _LABELS and parser.kinds[parser.index + 1] == ":"


def _at_end(parser: StatementParser) -> bool:
    return parser.kind in UNIT_EDGES or parser.word() in _END_WORDS


def _operator_at(parser: StatementParser) -> str:
    if parser.kind in _OPERATOR_KEYWORDS:
        return "AND" if parser.kind == "&" else parser.kind
    return il.OTHER_SPELLINGS.get(parser.word(), parser.word())


def _negating(operator: str) -> str:
    """Advice for one who wrote NOT after this operator."""
    if f"{operator}N" in il.NEGATING:
        return f"write {operator}N in place of {operator} NOT"
    return "load it with LDN, or write NOT on a line of its own"


@dataclass
class _Lines:
    parser: StatementParser

    def body(self) -> list[ast.Instruction | ast.Label]:
        parser, lines = self.parser, list[ast.Instruction | ast.Label]()
        while not self._is_over():
            if _at_label(parser):
                lines.append(self._label())
                parser.index += 1
            elif not parser.accept(";"):
                lines.append(self._line(is_nested=False))
        return lines

    def _label(self) -> ast.Label:
        parser = self.parser
        if parser.kind not in _LABELS:
            raise parser.unexpected("a label")
        parser.index += 1
        return ast.Label(parser.offsets[parser.index - 1], parser.texts[parser.index - 1], end=parser.end)

    def _is_over(self) -> bool:
        return _at_end(self.parser) or self.parser.at_extra()

    def _has_more(self) -> bool:
        """On this line."""
        return not self.parser.starts_line() and not _at_end(self.parser)

    def _line(self, is_nested: bool) -> ast.Instruction:
        """After a mistake it goes on with the next line, so that all are reported."""
        parser = self.parser
        start, at, depth = parser.index, parser.at, parser.depth
        try:
            instruction = parser.ended(self._instruction())
            if is_nested and instruction.operator in (*il.JUMPS, *il.RETURNS):
                message = f"{instruction.operator} cannot stand inside brackets"
                raise ParseError(ast.Fault(at, codes.MISPLACED, message, "close them with ')' first"))
            if self._has_more() and not (is_nested and parser.kind == ")"):
                hints = {";": "Instruction List has no semicolons", ":=": "Instruction List assigns with LD and ST"}
                raise parser.unexpected("the end of the line", hints.get(parser.kind, "write one instruction a line"))
        except ParseError as error:
            parser.note(error.fault)
            parser.depth, parser.index = depth, max(parser.index, start + 1)
            while self._has_more():
                parser.index += 1
            return ast.Instruction(at, il.MISTAKE, end=parser.end)
        return instruction

    def _instruction(self) -> ast.Instruction:
        parser, node = self.parser, ast.Instruction(self.parser.at, _operator_at(self.parser))
        if parser.kind == ")":
            raise ParseError(ast.Fault(node.at, codes.SYNTAX, "this ')' closes no bracket", "remove it"))
        if not node.operator:
            raise parser.unexpected("an operator of Instruction List, such as LD or ST")
        if parser.kinds[parser.index + 1] == ":=":
            message = "this is Structured Text, in a body that is Instruction List"
            raise ParseError(ast.Fault(node.at, codes.SYNTAX, message, "assign with LD and ST"))
        if node.operator not in il.ALL:
            return self._function(node)
        parser.index += 1
        if parser.texts[parser.index - 1] == "&" and parser.word() == "N" and parser.at == parser.end:
            node.operator = "ANDN"
            parser.index += 1
        if node.operator in il.COMBINING and self._at_formal_list():
            callee = ast.Variable(node.at, node.operator, end=parser.end)
            return self._formal_call(node, callee)
        if node.operator == "NOT" and self._at_formal_list():
            return self._formal_call(node, ast.Variable(node.at, "NOT", end=parser.end))
        if node.operator in ("NOT", *il.RETURNS):
            if self._has_more() and parser.kind in _OPERANDS:
                hint = "write LDN to load the opposite of a value" if node.operator == "NOT" else "remove it"
                raise ParseError(ast.Fault(parser.at, codes.SYNTAX, f"{node.operator} takes no operand", hint))
        else:
            self._operands_of(node)
        return node

    def _operands_of(self, node: ast.Instruction) -> None:
        parser, operator = self.parser, node.operator
        if not self._has_more():
            wanted = "a label" if operator in il.JUMPS else "an operand"
            raise ParseError(ast.Fault(node.at, codes.SYNTAX, f"{operator} needs {wanted}", "write it on this line"))
        if parser.kind == "NOT" and operator not in il.JUMPS:
            raise ParseError(
                ast.Fault(parser.at, codes.SYNTAX, "an operand cannot start with NOT", _negating(operator))
            )
        if operator in il.JUMPS:
            node.label = self._label()
        elif operator in il.CALLS:
            node.callee = parser.variable()
            if self._has_more() and parser.kind == "(":
                self._arguments(node)
        elif operator in il.COMBINING and parser.kind == "(":
            node.operands = [self._bracket(node.at)]
        elif operator in il.COMBINING:
            node.operands = [*self._operands()]
        else:
            node.operands = [self._operand() if operator in il.LOADS else parser.variable()]

    def _function(self, node: ast.Instruction) -> ast.Instruction:
        parser = self.parser
        callee = parser.variable()
        if self._has_more() and parser.kind == "(":
            if not self._at_formal_list() and parser.kinds[parser.index + 1] != ")":
                at = parser.at
                self._arguments(node)
                hint = f"name each input, or load the first and write the others after {callee.name} without brackets"
                raise ParseError(ast.Fault(at, codes.SYNTAX, "the inputs in these brackets have no names", hint))
            return self._formal_call(node, callee)
        node.operator, node.callee = il.FUNCTION, callee
        node.operands = [*self._operands()] if self._has_more() and parser.kind not in (")", ";") else []
        return node

    def _formal_call(self, node: ast.Instruction, callee: ast.Variable) -> ast.Instruction:
        node.operator, node.callee = il.FUNCTION, callee
        self._arguments(node)
        return node

    def _at_formal_list(self) -> bool:
        kinds, index = self.parser.kinds, self.parser.index
        if kinds[index] != "(":
            return False
        index += kinds[index + 1] == "NOT"
        return kinds[index + 1] == "name" and kinds[index + 2] in (":=", "=>")

    def _operands(self) -> list[ast.Expression]:
        """After a comma the list may go on in the next line, as CODESYS writes it."""
        operands = [self._operand()]
        while self.parser.accept(","):
            operands.append(self._operand())
        return operands

    def _operand(self) -> ast.Expression:
        parser = self.parser
        if parser.kind in ("name", "location"):
            return parser.variable()
        is_signed = parser.kind in ("-", "+") and parser.kinds[parser.index + 1] in ("number", "typed")
        if not (is_signed or parser.kind in _LITERALS):
            raise parser.unexpected("a variable or a literal")
        return parser.operand()

    def _bracket(self, at: int) -> ast.Bracket:
        """`at` is where its operator is. `OR( a` is short for `OR(` and then `LD a`."""
        parser = self.parser
        bracket = ast.Bracket(parser.at, [])
        parser.descend()
        parser.index += 1
        if self._has_more():
            bracket.instructions.append(self._first_in_bracket())
        while not parser.accept(")"):
            if self._is_over() or _at_label(parser):
                hint = "add a line with ')'" + ("" if self._is_over() else " before the next label")
                parser.note(ast.Fault(at, codes.SYNTAX, "this bracket is never closed", hint))
                bracket.instructions = [ast.Instruction(at, il.MISTAKE, end=at)]
                break
            bracket.instructions.append(self._line(is_nested=True))
        parser.depth -= 1
        return parser.ended(bracket)

    def _first_in_bracket(self) -> ast.Instruction:
        parser = self.parser
        at, depth = parser.at, parser.depth
        if parser.word() in il.LOADS and parser.kinds[parser.index + 1] in _OPERANDS and not parser.starts_line(1):
            return self._line(is_nested=True)
        try:
            load = ast.Instruction(at, "LD", [self._operand()], end=parser.end)
            if self._has_more() and parser.kind != ")":
                raise parser.unexpected("the end of the line", "write one instruction a line")
        except ParseError as error:
            parser.note(error.fault)
            parser.depth = depth
            while self._has_more() and parser.kind != ")":
                parser.index += 1
            return ast.Instruction(at, il.MISTAKE, end=parser.end)
        return load

    def _arguments(self, node: ast.Instruction) -> None:
        """The list of a call in brackets, on one line or several."""
        parser, opened = self.parser, self.parser.index
        parser.descend()
        parser.index += 1
        node.arguments = []
        try:
            while not parser.accept(")"):
                self._argument(node, node.arguments)
                if not parser.accept(",") and parser.kind != ")":
                    raise parser.unexpected("',' or ')'")
        except ParseError:
            if self._skip_list(opened):
                raise
            fault = ast.Fault(parser.offsets[opened], codes.SYNTAX, "this bracket is never closed", "add ')'")
            raise ParseError(fault) from None
        parser.depth -= 1

    def _argument(self, node: ast.Instruction, arguments: list[ast.Argument]) -> None:
        parser = self.parser
        if parser.kinds[parser.index : parser.index + 3] == ["name", ":=", "("] and parser.starts_line(3):
            at, name = parser.at, parser.name()
            parser.index += 1
            node.computed.append((len(arguments), self._bracket(at)))
            arguments.append(ast.Argument(at, name, ast.Variable(at, ""), end=parser.end))
        elif argument := parser.argument():
            arguments.append(parser.ended(argument))

    def _skip_list(self, opened: int) -> bool:
        """Goes past the bracket that closes a list with a mistake. Without one, goes to the next instruction."""
        parser, depth = self.parser, 1
        parser.index = opened + 1
        while depth and not _at_end(parser):
            is_instruction = parser.word() in _TELLTALES and parser.kinds[parser.index + 1] in _OPERANDS
            if depth == 1 and is_instruction and parser.starts_line():
                break
            depth += {"(": 1, ")": -1}.get(parser.kind, 0)
            parser.index += 1
        return not depth
