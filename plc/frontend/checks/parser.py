"""Parses a check. It is an expression of Structured Text whose names may be those of any signal."""

from __future__ import annotations

import re

from plc.frontend.iec import codes
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.lexer import KEYWORDS
from plc.frontend.iec.syntax.parser.cursor import NestingError, ParseError
from plc.frontend.iec.syntax.parser.expressions import ExpressionParser
from plc.support.stack import deep_stack

LONGEST_CHECK = 20_000  # characters
_IMPLIES = "write >= to compare, or NOT a OR b for 'if a then b'"
_BINARY_WORDS = frozenset({"AND", "OR", "XOR", "MOD", "AND_THEN", "OR_ELSE"})
_VALUE_ENDS = frozenset({"name", "number", "typed", "string", "location", "TRUE", "FALSE", ")", "]"})
_PAIRS = {"==": "=", "!=": "<>", "&&": "AND", "||": "OR"}
_POSITIONS = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")


class CheckParser(ExpressionParser):
    """`whole` raises `ParseError` or `NestingError`."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        tokens, self.kinds, self.texts, self.offsets = (
            zip(self.kinds, self.texts, self.offsets, strict=True),
            [],
            [],
            [],
        )
        for kind, word, at in tokens:
            if not self._joins_last(kind, word, at):
                self.kinds.append("name" if self._is_name(kind, word) else kind)
                self.texts.append(word)
                self.offsets.append(at)

    def _joins_last(self, kind: str, word: str, at: int) -> bool:
        """As in `==`, and in `north.$mode`."""
        if not self.kinds or kind == "end" or self.offsets[-1] + len(self.texts[-1]) != at:
            return False
        last = self.texts[-1]
        if last + word in _PAIRS:
            self.kinds[-1] = _PAIRS[last + word]
        elif not (self.kinds[-1] == "name" and (word == "$" or (last[-1] == "$" and word.isidentifier()))):
            return False
        self.texts[-1] += word
        return True

    def _is_name(self, kind: str, word: str) -> bool:
        """A signal may be called `by` or `mod`, so a keyword counts only where an expression can have it."""
        last = self.kinds[-1] if self.kinds else ""
        if word == "$" or (kind in KEYWORDS and last == "."):
            return True
        if kind in _BINARY_WORDS:
            return last not in _VALUE_ENDS
        return kind in KEYWORDS and kind not in ("NOT", "TRUE", "FALSE")

    def whole(self) -> ast.Expression:
        expression = self.expression()
        self.accept(";")
        if self.kind == "=>":
            raise ParseError(ast.Fault(self.at, codes.SYNTAX, "there is no operator =>", _IMPLIES))
        if self.kind == "," and self.kinds[self.index - 1] == self.kinds[self.index + 1] == "number":
            raise ParseError(ast.Fault(self.at, codes.SYNTAX, "a number cannot have a comma", "write a decimal point"))
        if self.kind != "end":
            raise self.unexpected("an operator or the end of the check")
        return expression

    def _part(self) -> list[ast.Step]:
        """A number after a dot may be a copy or an element too, and the `0.1` of `pump.0.1` is one token."""
        at, text = self.at, self.texts[self.index]
        if self.kind != "number" or not _POSITIONS.fullmatch(text):
            return super()._part()
        self.index += 1
        return [ast.Bit(at + each.start(), int(each[0]), end=at + each.end()) for each in re.finditer("[0-9]+", text)]


def names_in(text: str) -> list[ast.Variable]:
    """In the order written, without those of functions. Text that cannot be parsed has none."""
    try:
        with deep_stack():
            nodes = list(ast.walk(CheckParser(text).whole())) if len(text) <= LONGEST_CHECK else []
    except (ParseError, NestingError):
        return []
    called = {node.callee for node in nodes if isinstance(node, ast.Call)}
    return [node for node in nodes if isinstance(node, ast.Variable) and node not in called]
