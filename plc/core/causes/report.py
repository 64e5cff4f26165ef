"""An explanation as lines of text."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.causes.explanation import Json
from plc.model.diagnostics import printable

_MOST_ROOTS = 10
_UNTOUCHED = ("initial", "constant", "not_pressed")


def report_lines(explanation: Json) -> list[str]:
    top = explanation["chain"]
    lines = [f"Why is {top['signal']} {top['text']} after scan {explanation['scan']}?", "", *_tree(top, 0), ""]
    for title, keeps in (("Root causes", False), ("What keeps it so", True)):
        lines += _summary(title, [root for root in explanation["roots"] if root["keeps"] is keeps])
    return [printable(line) for line in lines]


def is_cut(link: Json) -> bool:
    return bool(link["more"]) or any(map(is_cut, link["causes"]))


def _statement(link: Json) -> str:
    if link["of"] == "quality":
        return f"{link['signal']} has {link['text']} quality"
    return f"{link['signal']} = {link['text']}" + ("" if link["quality"] == "good" else f" ({link['quality']})")


def _when(link: Json) -> str:
    return "from the start" if link["when"] == "start" else f"{link['when']} scan {link['scan']}"


def _ending(link: Json, end: Json) -> str:
    is_elsewhere = end["entered"] is not None and (end["entered"] != link["scan"] or link["when"] == "start")
    if is_elsewhere and end["entered"] > link["scan"]:
        return f"{end['says']} after scan {end['entered'] - 1}"
    return str(end["says"]) + (f" in scan {end['entered']}" if is_elsewhere else "")


def _tree(link: Json, level: int) -> Iterator[str]:
    line = "  " * level + "kept so by " * link["keeps"] + f"{_statement(link)} {_when(link)}"
    if link["repeats"]:
        yield f"{line} (see above)"
        return
    notes = [_ending(link, link["end"])] if link["end"] else []
    notes += link["notes"] + ["replaced in the same scan"] * link["passing"]
    where = [link["block"], link["file"] and f"{link['file']}:{link['line']}"]
    line += f": {'; '.join(notes)}" if notes else ""
    line += f"  [{', '.join(filter(None, where))}]" if any(where) else ""
    yield line + " ..." * link["more"]
    for cause in link["causes"]:
        yield from _tree(cause, level + 1)


def _summary(title: str, roots: list[Json]) -> Iterator[str]:
    """What nobody has touched is named only where there is little else."""
    telling = [root for root in roots if root["kind"] not in _UNTOUCHED]
    listed = roots if len(roots) <= _MOST_ROOTS // 2 or not telling else telling
    yield from [f"{title}:"] if roots else []
    for root in sorted(listed[:_MOST_ROOTS], key=lambda each: (each["kind"] in _UNTOUCHED, -each["place"])):
        scan = root["entered"] or (None if root["when"] == "start" else root["scan"])
        yield f"  {'' if scan is None else f'scan {scan}: '}{_statement(root)}, {root['says']}"
    if more := len(roots) - len(listed[:_MOST_ROOTS]):
        is_dull = len(telling) <= _MOST_ROOTS
        yield f"  and {more} more" + (" that nothing has changed" if is_dull else ", which --json lists")
