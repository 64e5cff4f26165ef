"""Turns an edited text back into a file's bytes, so that the lines which were not edited keep theirs."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher

from plc.model.diagnostics import PlcError, Position, Problem, ProjectError
from plc.model.encodings import codec_of, decoded

_LINE_END = re.compile(r"\r\n|\r|\n")
_END_OF_FILE = "\x1a"  # as DOS editors write it
_MOST_COMPARED = 20_000  # lines


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def encoded_like(old: bytes, text: str, file: str) -> bytes:
    """`text` in the encoding of `old`, with its byte order mark and its line ends."""
    old_text, codec = decoded(old, file)[0], codec_of(old)
    if text == old_text:
        return old
    raw = old.decode(codec)
    body = raw.lstrip("\ufeff")
    marks, ending = raw[: len(raw) - len(body)], _END_OF_FILE * body.endswith(_END_OF_FILE)
    try:
        text.encode(codec)
    except UnicodeEncodeError as error:
        message = f"the file is saved as {codec}, which cannot hold {text[error.start]!r}"
        raise _refusal(message, text, error.start, file, codec) from None
    data = (marks + _with_line_ends(text, old_text, _LINE_END.findall(body)) + ending).encode(codec)
    _require_same_reading(data, text, file, codec)
    return data


def _with_line_ends(text: str, old_text: str, old_ends: list[str]) -> str:
    """Where the old file mixes them, an old line keeps its own, and a new line gets the most usual one."""
    counts = Counter(old_ends)
    usual = counts.most_common(1)[0][0] if counts else "\n"
    if len(counts) < 2:
        return text.replace("\n", usual)
    *lines, last = text.split("\n")
    ends = [usual] * len(lines)
    for old_start, start, length in same_lines(old_text.split("\n")[:-1], lines):
        ends[start : start + length] = old_ends[old_start : old_start + length]
    for at in range(1, len(lines)):
        if ends[at - 1] == "\r" and not lines[at] and ends[at] == "\n":  # the two would read as one
            ends[at] = "\r"
    return "".join(line + end for line, end in zip(lines, ends, strict=True)) + last


def same_lines(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """The runs that both have, in order: where each starts in `old` and in `new`, and its length."""
    most = min(len(old), len(new))
    head = next((at for at in range(most) if old[at] != new[at]), most)
    tail = next((at for at in range(most - head) if old[-1 - at] != new[-1 - at]), most - head)
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    inner = []
    if len(before) + len(after) <= _MOST_COMPARED:  # past that it is one large change, since difflib is quadratic
        inner = SequenceMatcher(None, before, after).get_matching_blocks()
    runs = [
        (0, 0, head),
        *((head + a, head + b, size) for a, b, size in inner),
        (len(old) - tail, len(new) - tail, tail),
    ]
    return [run for run in runs if run[2]]


def _require_same_reading(data: bytes, text: str, file: str, codec: str) -> None:
    """A code page is guessed from the letters in the file, so an edit may change the guess."""
    if "\0" in text:
        raise _refusal("a text file cannot hold a zero byte", text, text.index("\0"), file, "utf-8")
    read = ""
    with suppress(PlcError):
        read = decoded(data, file)[0]
    if read != text:
        at = next((at for at, pair in enumerate(zip(read, text, strict=False)) if len(set(pair)) > 1), len(read))
        message = f"the file is saved as {codec}, and {text[at : at + 1]!r} would be read back as something else"
        raise _refusal(message, text, at, file, codec)


def _refusal(message: str, text: str, at: int, file: str, codec: str) -> ProjectError:
    where = Position(file, 1 + text.count("\n", 0, at), at - text.rfind("\n", 0, at))
    other_way = "" if codec.startswith("utf") else ", or first save the file as UTF-8 with another editor"
    return ProjectError([Problem("E106", message, where, f"Take the character out{other_way}.")])
