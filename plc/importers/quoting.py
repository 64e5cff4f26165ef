"""Puts other people's text into YAML and Markdown so that it stays text. For Python, `repr` does that."""

from __future__ import annotations

import re

_PLAIN = re.compile(r"[^\W\d_](?:[\w./()+-]| (?=[\w(]))*")
# A project reads these as text, but other YAML tools, such as an editor's, would not.
_YAML_WORDS = frozenset(("y", "n", "yes", "no", "on", "off", "true", "false", "null"))
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~#!$]|(?<![^\W_])_|_(?![^\W_])")


def yaml_text(text: str) -> str:
    """A scalar on one line, which may also stand inside `{…}` or be a key."""
    if _PLAIN.fullmatch(text) and text.isprintable() and text.casefold() not in _YAML_WORDS:
        return text
    return '"' + "".join(map(_escaped, text)) + '"'


def one_line(text: str) -> str:
    """For a comment or a table's cell, which a line end would leave."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text))


def _escaped(char: str) -> str:
    if char in _ESCAPES:
        return _ESCAPES[char]
    if char.isprintable():
        return char
    if "\ud800" <= char <= "\udfff":  # half of a character, which YAML cannot hold
        return "\ufffd"
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"
