"""Puts entries into a collection and takes them out, with their commas, empty lines and comments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from plc.editing.edits.text.tree import Collection, Entry, Node, Scalar, comments, entry_comments

_RULE = re.compile(r"#.*([-=#*~_─═])\1\1")  # as in `# --- Pumps ---`
_SWITCHED_OFF = re.compile(r"#+\s*\w+:(?:\s*[{\[]|\s*$)|#+\s{2,}\w+: \S+$")
_EMPTY_LINE = re.compile(r"^[ \t]*\n", re.MULTILINE)
_FIRST_EMPTY_LINES = re.compile(r"\A(?:[ \t]*\n)+")
_SIGN = re.compile(r"[^#\n]*")


def own_start(collection: Collection, index: int) -> int:
    """Where in an entry's lead its own comment begins. What comes before that stays when the entry goes.

    A comment right above an entry is its own, unless it heads a paragraph whose other entries have none, or has a rule
    of dashes, or is an entry that has been switched off.
    """
    entries = collection.entries
    *lines, indent = entries[index].lead.split("\n")
    bare = len(entries[index].lead) - len(indent)
    first = len(lines)
    while first and lines[first - 1].startswith(indent + "#") and not _SWITCHED_OFF.match(lines[first - 1].strip()):
        first -= 1
    if first == len(lines) or any(_RULE.match(line.strip()) for line in lines[first:]):
        return bare
    opens_paragraph = not lines[first - 1].strip() if first else not index
    if opens_paragraph and _heads_others(entries, index):
        return bare
    return sum(len(line) + 1 for line in lines[:first])


def _heads_others(entries: list[Entry], index: int) -> bool:
    for number in range(index + 1, len(entries)):
        if _EMPTY_LINE.search(entries[number].lead):
            break
        above = entries[number].lead.strip().rpartition("\n")[2].strip()
        if not above or _SWITCHED_OFF.match(above):
            return True
    return len(entries) == 1


def is_airy(collection: Collection) -> bool:
    """Whether an empty line stands between every two entries."""
    entries = collection.entries
    return len(entries) > 1 and all(_EMPTY_LINE.search(entries[index].lead) for index in range(1, len(entries)))


def take(collection: Collection, indices: Sequence[int], keeps_comments: bool) -> list[Entry]:
    """Gives the entries in order. With `keeps_comments` even their own comments stay behind."""
    entries, chosen = collection.entries, sorted(indices)
    taken, last_comma = [entries[index] for index in chosen], "," if entries[-1].comma else ""
    if collection.is_spread:
        _take_lines(collection, chosen, keeps_comments)
    else:
        for index in reversed(chosen):
            _take_within_line(collection, index, keeps_comments)
    if collection.is_flow and collection.entries and not last_comma:
        _drop_comma(collection.entries[-1])
    for entry in taken:
        _drop_comma(entry)
        collection.by_key.pop(entry.name.casefold(), None)
    if collection.is_mapping and len(collection.by_key) < len(collection.entries):  # a key is written twice
        index_keys(collection)
    return taken


def index_keys(collection: Collection) -> None:
    collection.by_key = {}
    for entry in collection.entries:
        collection.by_key.setdefault(entry.name.casefold(), entry)


def _drop_comma(entry: Entry) -> None:
    entry.tail, entry.comma = (entry.comma[:-1] if "#" in entry.comma else "") + entry.tail, ""


def _take_lines(collection: Collection, chosen: list[int], keeps_comments: bool) -> None:
    starts = {index: own_start(collection, index) for index in chosen}
    kept: list[Entry] = []
    left = ""
    for index, entry in enumerate(collection.entries):
        if index in starts:
            stays, entry.lead = entry.lead[: starts[index]], entry.lead[starts[index] :]
            if keeps_comments:
                stays += "".join(f"{entry.indent}{comment}\n" for comment in entry_comments(entry))
            left = _joined(left, stays, is_first=bool(index) and not kept)
        else:
            entry.lead, left = _joined(left, entry.lead, is_first=bool(index) and not kept), ""
            kept.append(entry)
    collection.entries = kept
    if "#" in left:
        collection.closing = left.rstrip() + "\n" + collection.closing


def _joined(left: str, lead: str, is_first: bool) -> str:
    """Two empty lines do not meet, and none comes to the top."""
    if (is_first and not left) or (left and not left.splitlines()[-1].strip()):
        lead = _FIRST_EMPTY_LINES.sub("", lead)
    return left + lead


def _take_within_line(collection: Collection, index: int, keeps_comments: bool) -> None:
    entries, starts_line = collection.entries, collection.starts_line(index)
    entry = entries.pop(index)
    inner = [*re.findall("#.*", entry.colon), *comments(entry.value)] if keeps_comments else []
    remarks = [*inner, *re.findall("#.*", entry.comma + entry.tail)]
    before, after = entries[index - 1] if index else None, entries[index] if index < len(entries) else None
    above, indent = entry.lead[: len(entry.lead) - len(entry.indent)], entry.indent
    if starts_line:
        left = above + "".join(f"{indent}{remark}\n" for remark in remarks)
        if after:
            after.lead = left + (after.lead if entry.tail else indent)
        elif entry.tail or left or (before and "#" in before.tail):
            collection.closing = left + ("" if entry.tail else indent) + collection.closing
        elif before:
            before.tail = ""
    elif remarks or (entry.tail and before):
        tail = "".join(f"  {remark}\n" for remark in remarks) if inner or "#" in entry.comma else entry.tail
        if before:
            before.tail = tail
        else:
            collection.opening += tail
    elif after:
        after.lead = entry.lead + after.lead.lstrip() if entry.tail or not before else after.lead
    entry.lead = entry.tail = entry.comma = ""


def put(collection: Collection, index: int, new: Sequence[Entry], joins_next: bool, airy: bool, space: str) -> None:
    """Where the entries have lines of their own, so must the `new` ones. `space` follows a comma within a line.

    With `joins_next` they come below the heading or the empty line that stands above the entry at `index`.
    """
    entries = collection.entries
    last_comma = entries[-1].comma[-1:] if entries else ""
    if collection.is_spread or not entries:
        for entry in new[not index or joins_next :] if airy else ():
            entry.lead = "\n" + _FIRST_EMPTY_LINES.sub("", entry.lead)
        if index < len(entries) and (joins_next or not index):
            start, lead = own_start(collection, index), entries[index].lead
            new[0].lead, entries[index].lead = lead[:start] + new[0].lead, "\n" * airy + lead[start:]
    else:
        _put_within_line(collection, index, new, space)
    entries[index:index] = new
    if collection.is_flow:
        for entry in entries[max(index - 1, 0) : index + len(new)]:
            entry.comma = last_comma if entry is entries[-1] else entry.comma or ","
    if collection.is_mapping:
        index_keys(collection)


def _put_within_line(collection: Collection, index: int, new: Sequence[Entry], space: str) -> None:
    entries = collection.entries
    starts = [collection.starts_line(number) for number in range(1, len(entries))]
    if starts and all(starts):  # a line for each, though the brackets have none
        lead, tail = entries[-1].indent, "\n"
    else:
        lead, tail = entries[starts.index(False) + 1].lead if starts else space, ""
    for entry in new:
        entry.lead, entry.tail = lead, tail
    if not index:
        new[0].lead, entries[0].lead = entries[0].lead, lead
    elif not tail:
        before = entries[index - 1]
        new[-1].tail, before.tail, new[-1].comment_at = before.tail, "", before.comment_at
    elif not entries[index - 1].tail:
        entries[index - 1].tail, new[-1].tail = tail, ""


def replace_value(entry: Entry, node: Node, has_own_line: bool) -> None:
    """The comments inside the old value stay."""
    old, had_block = entry.value, entry.has_block
    found = _SIGN.match(entry.colon)
    sign = found[0].rstrip() if found else ""
    rest, kept = entry.colon[len(sign) :], comments(old)
    indent = entry.indent if has_own_line else ""
    entry.value = node
    is_empty = isinstance(node, Scalar) and not node.source
    if isinstance(node, Collection) and not node.is_flow:
        line, _, below = (rest.rstrip() + entry.tail if not had_block else rest).partition("\n")
        first = node.entries[0]
        first.lead = below + "".join(f"{first.indent}{comment}\n" for comment in kept) + first.lead
        entry.colon, entry.tail = f"{sign}{line.rstrip()}\n", ""
        return
    if had_block:
        entry.colon, entry.tail = sign + " " * (not is_empty), rest
        if is_empty and isinstance(old, Collection) and not old.entries:
            entry.tail += old.closing
            return
    elif isinstance(old, Scalar) and not old.source and (entry.key or sign):
        entry.colon = (sign or ":") + " "
    if has_own_line:
        entry.lead += "".join(f"{comment}\n{indent}" for comment in kept)
    else:
        entry.colon += "".join(f" {comment}\n  " for comment in kept)


def value_column(collection: Collection, index: int) -> int | None:
    """The column at which the values around this place are lined up, if they are."""
    near = [each for each in collection.entries[max(index - 2, 0) : index + 3] if each.key and not each.has_block]
    for pair in pairwise(near):
        columns = {len(each.key.source + each.colon) for each in pair if each.key}
        if len(columns) == 1 and any(each.colon.endswith("  ") for each in pair):
            return columns.pop()
    return None


def line_up(entry: Entry, column: int | None) -> None:
    if column and entry.key and entry.colon.strip() == ":" and entry.colon.endswith(" ") and "\n" not in entry.colon:
        entry.colon = ": ".ljust(column - len(entry.key.source))
