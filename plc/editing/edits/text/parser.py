"""Cuts a YAML text into a tree at the marks of the parser's events, which count characters."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

import yaml

from plc.editing.edits.text.tree import Alias, Collection, Entry, Node, Scalar
from plc.frontend.yaml import nodes
from plc.frontend.yaml.yamlfile import MAX_NESTING, read_yaml
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Report

_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STARTS = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)

# The compiler reads these as spaces. Masking them keeps the text's length, and so its marks.
_MASKED = re.compile("[\xa0\u2007\u202f]")
_IDLE_INDENT = re.compile(r"^[ \t]++(?=#|$)", re.MULTILINE)
_ODD_LINE_END = re.compile("[\r\x85\u2028\u2029]")

_PROPERTY = r"[&!][^\s,\[\]{}]*"
_PROPERTIES = re.compile(rf"(?:{_PROPERTY}(?:\s|#.*)*+)*")
_IDLE = re.compile(r"(?:\s+|#.*)*+")
_BARE_COLON = re.compile(rf"(?:[ \t]*[:-])?(?:[ \t]+{_PROPERTY})*")
_LINE_END = re.compile(r"[ \t]*(?:#.*)?\n")
_BLANKS = re.compile(r"[ \t]*")
_BLANKS_IN_BRACES = re.compile(r" +(?=[,}])")
_COMMA = re.compile(r"(?:\s+|#.*)*+,")
_COMMENT_LINE = re.compile(r"((?: *\n)*)( *)#.*\n")
_HEADER = re.compile(r"(?s:.*)^(?:---.*| *)\n", re.MULTILINE)
_FRACTION = re.compile(r"(?:\w+#)?[+-]?[0-9]+,[0-9]")


@dataclass(slots=True)
class Parsed:
    top: Entry  # its lead and tail are what stands before and after the document
    has_aliases: bool


def read(text: str, file: str) -> nodes.Node:
    """As the compiler reads it."""
    try:
        return read_yaml(text, file, Report())
    except Mistake as mistake:
        problem = mistake.problem
        where = f"{file}, line {problem.position.line}"
        raise PlcError(f"{where}: {problem.message}. {problem.suggestion} Mend that in the text first.") from None


def parse(text: str, file: str) -> Parsed:
    """`text` is empty or ends with a line end."""
    masked = text if text.isascii() else _MASKED.sub(" ", text)
    if "\t" in masked:
        masked = _IDLE_INDENT.sub(lambda blanks: " " * len(blanks[0]), masked)
    if _ODD_LINE_END.search(text):
        read(text, file)
    try:
        return _Parser(text, masked, file).document()
    except yaml.YAMLError:
        read(text, file)
        raise PlcError(f"{file} is not valid YAML. Mend it in the text first.") from None


class _Parser:
    def __init__(self, text: str, masked: str, file: str) -> None:
        self.text, self.masked, self.file = text, masked, file
        self.events = _Loader(masked)
        self.next = self.events.get_event
        self.at = 0
        self.anchors: dict[str, Entry] = {}
        self.has_aliases = self.is_checked = False
        self.is_composed = text.isascii() or unicodedata.is_normalized("NFC", text)

    def check(self) -> None:
        """Leaves it to the compiler to refuse what is unusual, with its own limits and words."""
        if not self.is_checked:
            self.is_checked = True
            read(self.text, self.file)

    def upto(self, end: int) -> str:
        start, self.at = self.at, max(end, self.at)
        return self.text[start:end]

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.masked, self.at)
        return self.upto(found.end()) if found else ""

    def document(self) -> Parsed:
        top = Entry("", None, "", Scalar("", ""))
        while (event := self.next()) is not None:
            if type(event) is yaml.ScalarEvent and not event.value:
                continue
            if type(event) is yaml.MappingStartEvent and not self.at:
                self.root(top, event)
            elif isinstance(event, yaml.NodeEvent) and getattr(event, "value", "") not in ("~", "null"):
                raise self.unreadable(event, "expected keys and values")
        if not self.at:  # a new key goes after the comments, and before a mark that ends the document
            end = re.search(r"^\.\.\.|^(?:~|null)\b", self.masked, re.MULTILINE)
            top.lead = self.upto(end.start() if end else len(self.text))
        top.tail = self.upto(len(self.text))
        return Parsed(top, self.has_aliases)

    def root(self, top: Entry, event: Any) -> None:
        start = self.content_start(event)
        if not event.flow_style:
            start = self.masked.rfind("\n", 0, start) + 1
            if header := _HEADER.match(self.masked, 0, start):
                start = header.end()
        top.lead = self.upto(start)
        top.value = self.collection(event, 0, -1)

    def content_start(self, event: Any) -> int:
        start: int = event.start_mark.index
        if event.anchor or event.tag:
            self.check()
            found = _PROPERTIES.match(self.masked, start)
            return found.end() if found else start
        return start

    def collection(self, event: Any, depth: int, outer_indent: int) -> Collection:
        if depth >= MAX_NESTING:
            self.check()
        node = Collection(type(event) is yaml.MappingStartEvent, bool(event.flow_style))
        has_brackets = node.is_flow and self.masked[self.at] in "[{"  # `[a: b]` holds a mapping without them
        if has_brackets:
            node.opening = self.upto(self.at + 1) + (self.take(_LINE_END) or self.take(_BLANKS))
        indent = outer_indent
        while type(event := self.next()) not in _ENDS:
            if node.is_mapping and node.is_flow and self.joins_fraction(node, event):
                continue
            entry = Entry(self.take(_IDLE), None, "", node)
            if not node.is_flow and not node.entries:
                indent = self.at - self.masked.rfind("\n", 0, self.at) - 1
            if node.is_mapping:
                entry.key = self.key(event)
                node.by_key.setdefault(entry.key.text.casefold(), entry)
                event = self.next()
            self.value(entry, event, depth, indent)
            node.entries.append(entry)
            if has_brackets:
                self.flow_tail(entry)
            elif not (node.is_flow or entry.has_block):
                self.block_tail(entry, indent)
        if has_brackets:
            node.closing = self.upto(event.end_mark.index)
        elif not node.is_flow and depth and indent > outer_indent:
            node.closing = self.comment_lines(indent, after_blanks=True)
        return node

    def key(self, event: Any) -> Scalar:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            key = self.scalar(event, event.end_mark.index)
            if event.anchor:
                self.anchors[event.anchor] = Entry("", None, "", key)
            return key
        if kind is yaml.AliasEvent and isinstance(named := self.alias(event).target.value, Scalar):
            return Scalar("*" + event.anchor, named.text)
        raise self.unreadable(event, "a key must be a single word")

    def unreadable(self, event: Any, why: str) -> PlcError:
        self.check()
        return PlcError(f"{self.file}, line {event.start_mark.line + 1}: {why}. Mend that in the text first.")

    def value(self, entry: Entry, event: Any, depth: int, indent: int) -> None:
        kind, value = type(event), entry.value
        if kind is yaml.AliasEvent:
            entry.colon = self.upto(event.start_mark.index)
            entry.value = self.alias(event)
            return
        if kind in _STARTS and not event.flow_style:
            self.content_start(event)
            entry.colon = self.take(_BARE_COLON)
            entry.colon += self.line_end(entry) or self.take(_BLANKS)
            value = self.collection(event, depth + 1, indent)
        elif kind in _STARTS:
            entry.colon = self.upto(self.content_start(event))
            value = self.collection(event, depth + 1, indent)
        elif event.value or event.style:
            entry.colon = self.upto(self.content_start(event))
            value = self.scalar(event, event.end_mark.index)
        else:
            entry.colon, value = self.take(_BARE_COLON), Scalar("", "")
            entry.colon += self.take(_BLANKS_IN_BRACES)
        entry.value = value
        if event.anchor:
            entry.anchor, self.anchors[event.anchor] = event.anchor, entry

    def scalar(self, event: Any, end: int) -> Scalar:
        style = event.style or ""
        if style in ("|", ">"):  # its mark lies after the line end and the empty lines that follow
            source = self.masked[self.at : end].rstrip(" ")
            keeps_them = "+" in source[:3]
            end = self.at + len(source) - 1 if keeps_them else self.masked.index("\n", self.at + len(source.rstrip()))
        text = event.value if self.is_composed else unicodedata.normalize("NFC", event.value)
        return Scalar(self.upto(end), text, style)

    def alias(self, event: Any) -> Alias:
        self.check()
        self.has_aliases = True
        return Alias(self.upto(event.end_mark.index), self.anchors[event.anchor])

    def joins_fraction(self, mapping: Collection, key: Any) -> bool:
        """YAML reads `{max: 1,5}` as two keys, and the compiler as one number."""
        if key.start_mark.index != self.at or not mapping.entries or not hasattr(key, "value"):
            return False
        before = mapping.entries[-1]
        number: Node = before.value
        if not isinstance(number, Scalar) or number.style or before.comma + before.tail != ",":
            return False
        if not _FRACTION.match(f"{number.text},{key.value}") or getattr(self.events.peek_event(), "value", None) != "":
            return False
        self.next()
        number.text += "," + key.value
        number.source += "," + self.upto(key.end_mark.index)
        self.flow_tail(before)
        return True

    def line_end(self, entry: Entry) -> str:
        start, piece = self.at, self.take(_LINE_END)
        if "#" in piece:
            entry.comment_at = start + piece.index("#")
        return piece

    def flow_tail(self, entry: Entry) -> None:
        if self.masked.startswith(", ", self.at) and self.masked[self.at + 2].isalnum():  # the usual case, made quick
            entry.comma, self.at = ",", self.at + 1
        else:
            entry.comma = self.take(_COMMA)
            entry.tail = self.line_end(entry)

    def block_tail(self, entry: Entry, indent: int) -> None:
        entry.tail = self.line_end(entry) + self.comment_lines(indent + 1, after_blanks=False)

    def comment_lines(self, indent: int, after_blanks: bool) -> str:
        """The next ones, as long as they are indented so far."""
        end = self.at
        while (line := _COMMENT_LINE.match(self.masked, end)) and len(line[2]) >= indent:
            if line[1] and not after_blanks:
                break
            end = line.end()
        return self.upto(end)
