"""Reads YAML from the parser's events, so that no scalar is guessed at and no alias is ever expanded."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise
from typing import Any

import yaml

from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, is_empty
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Report

MAX_NESTING = 32
MAX_VALUES = 5_000_000
MAX_ALIASED_VALUES = 500_000
_CHARACTERS_A_VALUE = 64  # so that aliases of one long text count too

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# Web pages and word processors put these in place of a space.
_ODD_SPACES = re.compile("[\xa0\u2007\u202f]")
_IDLE_INDENT = re.compile(r"^[ \t]++(?=#|$)", re.MULTILINE)  # of an empty line or a comment
_WHOLE_NUMBER = re.compile(r"(?:\w+#)?[+-]?[0-9]+")
_TAB_INDENT = re.compile(r" *\t")
# Quoted texts are passed over, and a real comment ends the search.
_BARE_COLOR = re.compile(r"""(?:"[^"]*"|'[^']*'|[^#"']|(?<=\w)#)*+(#[0-9a-fA-F]{3,8})(?=\s*[:,}\]])""")
_QUOTE_IT = "If it is text, put it in quotes."


def read_yaml(text: str, file: str, report: Report) -> Node:
    """Raises a `Mistake` for a file that cannot be read on; lesser faults go to the report."""
    if found := _CONTROL_CHARACTER.search(text):
        before = text[: found.start()]
        where = Node(file, before.count("\n") + 1, len(before) - before.rfind("\n"))
        raise Mistake("E101", f"YAML does not allow the control character U+{ord(found[0]):04X}", where, "Delete it.")
    # macOS may save a letter such as й as two characters.
    text = unicodedata.normalize("NFC", _ODD_SPACES.sub(" ", text))
    if "\t" in text:
        text = _IDLE_INDENT.sub(lambda blanks: " " * len(blanks[0]), text)
    try:
        return _Composer(file, report).compose(_Parser(text))
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text.split("\n"), file) from None


@dataclass(slots=True)
class _Open:
    """A list or a mapping whose end has not come yet."""

    node: Sequence | Mapping
    children: list[Node]
    anchor: str | None
    values_before: int


class _Composer:
    def __init__(self, file: str, report: Report) -> None:
        self.file = file
        self.report = report
        self.anchors: dict[str, tuple[Node, int]] = {}  # each with the number of values in it
        self.values = 0
        self.aliased_values = 0

    def compose(self, parser: Any) -> Node:
        documents: list[Node] = []
        stack: list[_Open] = []
        siblings = documents
        while (event := parser.get_event()) is not None:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                mark = event.start_mark
                scalar = Scalar(self.file, mark.line + 1, mark.column + 1, event.value, bool(event.style))
                siblings.append(scalar)
                weight = 1 + len(scalar.text) // _CHARACTERS_A_VALUE
                self._count(scalar, event, weight)
                if event.anchor:
                    self.anchors[event.anchor] = (scalar, weight)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                stack.append(self._open(event, len(stack)))
                siblings.append(stack[-1].node)
                siblings = stack[-1].children
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close(stack.pop())
                siblings = stack[-1].children if stack else documents
            elif kind is yaml.AliasEvent:
                siblings.append(self._alias(event))
        documents = [document for document in documents if not is_empty(document)]
        if len(documents) > 1:
            raise Mistake("E101", "a second YAML document starts here", documents[1], "Delete the '---' above it.")
        return documents[0] if documents else Scalar(self.file, 1, 1, "")

    def _count(self, node: Node, event: Any, weight: int = 1) -> None:
        self.values += weight
        if self.values > MAX_VALUES:
            hint = "Use macros and 'each' for what repeats."
            raise Mistake("E105", f"the file is over the limit of {MAX_VALUES:,} values", node, hint)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            hint = f"To invert a wire, write 'not x'. {_QUOTE_IT}"
            raise Mistake("E101", f"'{event.tag}' is a YAML tag, which a project cannot hold", node, hint)

    def _open(self, event: Any, depth: int) -> _Open:
        place = (self.file, event.start_mark.line + 1, event.start_mark.column + 1)
        children: list[Node] = []
        node = Mapping(*place, {}) if type(event) is yaml.MappingStartEvent else Sequence(*place, children)
        if depth == MAX_NESTING:
            hint = "Look for brackets that are never closed."
            raise Mistake("E105", f"the YAML is nested deeper than the limit of {MAX_NESTING}", node, hint)
        self._count(node, event)
        return _Open(node, children, event.anchor, self.values - 1)

    def _close(self, closed: _Open) -> None:
        if isinstance(closed.node, Mapping):
            self._fill(closed.node, closed.children)
        elif len(closed.children) > 2:
            self._warn_of_decimal_comma(closed.children)
        if closed.anchor:
            self.anchors[closed.anchor] = (closed.node, self.values - closed.values_before)

    def _warn_of_decimal_comma(self, items: list[Node]) -> None:
        """As in `[x, 1,5]`, whose other commas have a space after them."""
        tight = [first for first, second in pairwise(items) if _is_split_number(first, second)]
        if tight and any(_gap(first, second) > 1 for first, second in pairwise(items)):
            hint = "For a fraction write a point, and for two values put a space after the comma."
            self.report.add("W101", "the comma after this number makes two values of it", tight[0], hint)

    def _fill(self, mapping: Mapping, children: list[Node]) -> None:
        entries = mapping.entries
        before: Node = mapping
        for key, value in zip(children[::2], children[1::2], strict=True):
            earlier, before = before, value
            if not isinstance(key, Scalar):
                self.report.add("E203", "a key must be a single word", key, _QUOTE_IT)
            elif isinstance(earlier, Scalar) and is_empty(value) and _is_split_number(earlier, key):
                earlier.text += "," + key.text  # YAML reads `{max: 1,5}` as two keys
            elif (folded := key.text.casefold()) in entries:
                hint = f"The first is on line {entries[folded][0].line}. Letter case does not tell names apart."
                self.report.add("E103", f"'{key.text}' is written twice", key, hint)
            else:
                entries[folded] = (key, value)
        if "<<" in entries:
            merged = entries.pop("<<")[1]
            for source in merged.items if isinstance(merged, Sequence) else [merged]:
                if not isinstance(source, Mapping):
                    raise Mistake("E101", "'<<' merges only mappings", source, "Write '<<: *name'.")
                entries.update({key: entry for key, entry in source.entries.items() if key not in entries})

    def _alias(self, event: Any) -> Node:
        where = Node(self.file, event.start_mark.line + 1, event.start_mark.column + 1)
        if event.anchor not in self.anchors:
            raise Mistake("E101", f"no anchor '&{event.anchor}' ends before this alias", where, _QUOTE_IT)
        node, values = self.anchors[event.anchor]
        self.values += values
        self.aliased_values += values
        if self.aliased_values > MAX_ALIASED_VALUES:
            message = f"the aliases expand to more than the limit of {MAX_ALIASED_VALUES:,} values"
            raise Mistake("E105", message, where, "Use macros and 'each' for what repeats.")
        return node


def _gap(first: Node, second: Node) -> int:
    """How many characters lie between two values on one line, or else 0."""
    on_one_line = first.line == second.line
    return second.column - first.column - len(first.text) if on_one_line and isinstance(first, Scalar) else 0


def _is_split_number(first: Node, second: Node) -> bool:
    if _gap(first, second) != 1 or not (isinstance(first, Scalar) and isinstance(second, Scalar)):
        return False
    return bool(_WHOLE_NUMBER.fullmatch(first.text)) and second.text[:1].isdigit()


def _bare_color(lines: list[str], opened: int, file: str) -> Mistake | None:
    """A colour without quotes makes a comment of the bracket after it, and the parser fails only further on."""
    for number, line in enumerate(lines, 1):
        if (color := _BARE_COLOR.match(line)) and (number >= opened or color[0].count("{") > color[0].count("}")):
            where, hint = Node(file, number, color.start(1) + 1), f'Put it in quotes, as in "{color[1]}".'
            return Mistake("E101", "YAML reads this '#' as the start of a comment", where, hint)
    return None


def _explain(error: yaml.MarkedYAMLError, lines: list[str], file: str) -> Mistake:
    mark = error.problem_mark or error.context_mark
    row, column = (min(mark.line, len(lines) - 1), mark.column) if mark else (0, 0)
    line, context, problem = lines[row], error.context or "", error.problem or "unreadable text"
    if merged := next((number for number, each in enumerate(lines[: row + 1], 1) if each.startswith("<<<<<<<")), 0):
        hint = "Keep the lines that you want, and delete the rest, with the lines of <<<<<<<, ======= and >>>>>>>."
        return Mistake("E101", "a merge has left two versions here", Node(file, merged, 1), hint)
    if _TAB_INDENT.match(line):
        where = Node(file, row + 1, line.index("\t") + 1)
        return Mistake("E102", "this line is indented with a tab", where, "YAML needs spaces: use two for each level.")
    title = next((number for number, each in enumerate(lines[:row]) if each.strip()[:1] not in ("", "#")), None)
    if title is not None and lines[title][0].isalnum() and ":" not in lines[title]:
        hint = "If it is a title or a comment, start it with '#'."
        return Mistake("E101", "this line is not 'key: value'", Node(file, title + 1, 1), hint)
    opened = error.context_mark.line + 1 if error.context_mark else row + 1
    if "flow" in context and (mistake := _bare_color(lines[: row + 1], opened, file)):
        return mistake
    if line[column : column + 1] == "[":
        hint = "Inside {…} write an element as 'levels.3', and an array as '{type: INT, size: 22}'."
    elif line.lstrip().startswith("```"):
        hint = "Delete the ``` lines, which belong to Markdown."
    elif "cannot start any token" in problem or line[column : column + 1] in ("%", "@", "`"):
        hint = _QUOTE_IT
    elif "flow" in context or "quoted" in context:
        hint = f"Look for a missing comma, or a bracket or quote on line {opened} that is never closed."
    elif "mapping values" in problem:
        hint = "Check the indentation and the colon of the line above. Text with ': ' in it needs quotes."
    else:
        hint = "Keys of one level must line up, each with a colon and a space after it."
    if "simple key" in context and error.context_mark:
        row, column = error.context_mark.line, error.context_mark.column
    return Mistake("E101", f"this is not valid YAML: {problem}", Node(file, row + 1, column + 1), hint)
