"""Splits Structured Text into tokens."""

from __future__ import annotations

import re
from dataclasses import field

from plc.model.lazy_dataclasses import dataclass

# Only words that shape the grammar are reserved. Others (STEP, ON, TASK, RETAIN...) are told by
# their place, because people use them as names.
KEYWORDS = frozenset(
    """
    PROGRAM END_PROGRAM FUNCTION END_FUNCTION FUNCTION_BLOCK END_FUNCTION_BLOCK TYPE END_TYPE
    STRUCT END_STRUCT ARRAY OF CONFIGURATION END_CONFIGURATION END_RESOURCE
    VAR VAR_INPUT VAR_OUTPUT VAR_IN_OUT VAR_TEMP VAR_EXTERNAL VAR_GLOBAL VAR_STAT VAR_CONFIG
    VAR_ACCESS END_VAR IF THEN ELSIF ELSE END_IF CASE END_CASE FOR TO BY DO END_FOR WHILE END_WHILE
    REPEAT UNTIL END_REPEAT EXIT RETURN AND OR XOR NOT MOD AND_THEN OR_ELSE TRUE FALSE
    """.split()  # noqa: SIM905
)
_WORDS = {word: word for word in KEYWORDS} | {
    "FUNCTIONBLOCK": "FUNCTION_BLOCK",  # as CODESYS 2 may write it
    "END_FUNCTIONBLOCK": "END_FUNCTION_BLOCK",
    "VAR_INST": "VAR",
}
# These are not the standard's, so a program may also use them as names.
_ONLY_AFTER_A_VALUE = ("AND_THEN", "OR_ELSE")
_VENDORS_OPENERS = frozenset({"VAR_STAT", "VAR_INST", "FUNCTIONBLOCK"})
_BEFORE_A_NAME = frozenset({":", "OF", "PROGRAM", "FUNCTION", "FUNCTION_BLOCK"})
_VALUE_ENDS = frozenset({"name", "number", "typed", "string", "location", "TRUE", "FALSE", ")", "]", "^"})
# Between these two, Multiprog and PC Worx export a POU's description as plain text.
_DESCRIPTION, _END_DESCRIPTION = "(*@KEY@:DESCRIPTION*)", "(*@KEY@:END_DESCRIPTION*)"

_TOKEN = re.compile(
    r"""[\s\ufeff\x1a]*(?:
      (?P<name>[^\W\d]\w*+(?!\#))
    | (?P<comment>\(\*DBG:[^\n]*|\(\*|/\*|//[^\n]*)
    | (?P<symbol>:=|=>|<=|>=|<>|\*\*|\.\.|[-+*/()\[\],;:.=<>&^])
    | (?P<number>\d[\d_]*(?:\#\w+|(?:\.\d[\d_]*|\.(?![.\w]))?(?:[eE][-+]?\d+)?)\w*)
    | (?P<typed>(?i:L?T|L?TIME)\#[-+]?\w+(?:\.\d\w*)*
        | (?i:L?D|L?DATE)\#\d+(?:-\d+)*
        | (?i:L?DT|L?DATE_AND_TIME|L?TOD|L?TIME_OF_DAY)\#[\d-]*\d(?::\d+){0,2}(?:\.\d+)?
        | \w+\#(?:'(?:\$.|[^'$\n]|'')*' | "(?:\$.|[^"$\n])*"
            | [-+]?\d[\d_]*(?:\#\w+|(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?)\w*
            | \w*))
    | (?P<string>'(?:\$.|[^'$\n]|'')*+'|"(?:\$.|[^"$\n])*+")
    | (?P<location>%[A-Za-z]+(?:\*|\d+(?:\.\d+)*))
    | (?P<pragma>\{)
    | (?P<end>\Z)
    | (?P<stray>.)
    )""",
    re.VERBOSE,
)
_KINDS = {group: kind for kind, group in _TOKEN.groupindex.items()}
_COMMENT_MARK = re.compile(r"\(\*|\*\)")
_LIST_PRAGMA = re.compile(r"\{\s*list\s+(\w+)\s*\}")
_CONDITIONAL_PRAGMA = re.compile(r"\{\s*(?:IF|ELSIF|ELSE|END_IF)\b", re.IGNORECASE)
_NOTE_PRAGMA = re.compile(r"\{\s*(?:attribute|region|endregion|warning|info|text|library|S7_\w+)\b", re.IGNORECASE)
_LOOKS_LIKE_C = re.compile(r"[;(#]|^\{\{")


@dataclass(slots=True)
class Tokens:
    """Parallel lists, which are several times faster to build than an object a token.

    The kind of a keyword or symbol is its own text in capitals. Other kinds are in lower case.
    """

    kinds: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    # The comment that follows a token on its line, by the token's index.
    remarks: dict[int, str] = field(default_factory=dict)


def tokenize(text: str) -> Tokens:
    """Never fails: what cannot be read becomes a token that the parser complains about."""
    tokens = Tokens()
    kinds, texts, offsets = tokens.kinds, tokens.texts, tokens.offsets
    closer = _Closer(text)
    openers: list[int] = []
    names: dict[str, str] = {}  # those seen so far, so that the tree holds each text once
    resume: int | None = 0
    while resume is not None:
        matches, resume = _TOKEN.finditer(text, resume), None
        for match in matches:
            group = match.lastindex or 0
            kind, word, at = _KINDS[group], match[group], match.start(group)
            if word in names and kind == "name":
                word = names[word]
            elif kind == "name":
                kind = _WORDS.get(word.upper(), kind)
                if kind in _ONLY_AFTER_A_VALUE and not (kinds and kinds[-1] in _VALUE_ENDS):
                    kind = "name"
                elif kind == "name":
                    names[word] = word
                elif word.upper() in _VENDORS_OPENERS:
                    openers.append(len(kinds))
            elif kind == "symbol":
                kind = word
            elif kind in ("comment", "pragma"):
                resume = _skip(text, at, word, closer, tokens)
                break
            kinds.append(kind)
            texts.append(word)
            offsets.append(at)
    for _ in range(4):  # room to look ahead
        kinds.append("end")
        texts.append("")
        offsets.append(len(text))
    for index in openers:
        is_before_a_name = kinds[index + 1] in ("name", "END_VAR", "list") and texts[index + 1].upper() != "AT"
        starts_section = kinds[index - 1] == "END_VAR" or kinds[index - 2] in _BEFORE_A_NAME
        if starts_section and kinds[index + 1] in ("name", ";") and kinds[index - 1] not in _BEFORE_A_NAME:
            continue
        if not is_before_a_name or (index and kinds[index - 1] in _BEFORE_A_NAME):
            kinds[index] = "name"
    return tokens


def _skip(text: str, at: int, opener: str, closer: _Closer, tokens: Tokens) -> int:
    """Passes a comment or pragma, adds a token where it matters, and gives the offset after it."""
    end = closer.find(at, opener)
    if end < 0:
        kind, word, end = "unclosed", opener, at + len(opener)
    elif opener == "{":
        kind, word = _pragma_kind(text[at:end]), text[at:end]
        if listed := _LIST_PRAGMA.fullmatch(word):
            kind, word = "list", listed[1]
    else:
        last = len(tokens.kinds) - 1
        if last >= 0 and last not in tokens.remarks:
            same_line = text.find("\n", tokens.offsets[last], at) < 0
            remark = opener[2:] if opener[:2] == "//" else text[at + 2 : end - 2]
            tokens.remarks[last] = " ".join(remark.split()) if same_line else ""
        return end
    if kind:
        tokens.kinds.append(kind)
        tokens.texts.append(word)
        tokens.offsets.append(at)
    return end


def _pragma_kind(pragma: str) -> str:
    if _CONDITIONAL_PRAGMA.match(pragma):
        return "conditional"
    if _NOTE_PRAGMA.match(pragma) or not _LOOKS_LIKE_C.search(pragma):
        return ""
    return "embedded"


class _Closer:
    """Finds where comments and pragmas end, and never searches twice for what is not there."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nesting = True
        self.missing: set[str] = set()

    def find(self, at: int, opener: str) -> int:
        if opener.startswith(("//", "(*DBG:")):  # OpenPLC Editor appends lines of C that are marked so
            return at + len(opener)
        if self.text.startswith(_DESCRIPTION, at) and (end := self._after(_END_DESCRIPTION, at)) >= 0:
            return end
        if opener == "(*" and self.nesting:
            depth = 0
            for mark in _COMMENT_MARK.finditer(self.text, at):
                depth += 1 if mark[0] == "(*" else -1
                if depth == 0:
                    return mark.end()
            # Comments nest in CODESYS and not in matiec. These do not balance, so they don't nest.
            self.nesting = False
        if self.text.startswith("{{", at):
            opener = "{{"
        closer = {"(*": "*)", "/*": "*/", "{": "}", "{{": "}}"}[opener]
        return self._after(closer, at + len(opener))

    def _after(self, closer: str, start: int) -> int:
        found = -1 if closer in self.missing else self.text.find(closer, start)
        if found < 0:
            self.missing.add(closer)
            return -1
        return found + len(closer)
