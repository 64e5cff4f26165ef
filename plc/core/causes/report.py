"""An explanation as lines of text."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.causes.explanation import Json
from plc.model.diagnostics import printable

_MOST_ROOTS = 10
_REMARKS = {
    "without_insides": "The chain is long, so the insides of macros and instances are left out.",
    "at_limit": "The search met its limit, so there may be root causes that it has not found.",
    "has_earlier_program": "The chain crosses an online change. Links before it give the earlier program's lines.",
}
_GO_ON = "A line that ends in ... has more causes. Ask about its signal at its scan, or give --depth."
_UNTOUCHED = ("initial", "constant", "not_pressed")


def report_lines(explanation: Json) -> list[str]:
    words = worded(explanation)
    lines = [words["question"], "", *_tree(words["chain"], 0), ""]
    for title, roots in words["summary"].items():
        lines += [f"{title}:", *(f"  {root}" for root in roots)]
    remarks = words["remarks"] + [_GO_ON] * _is_cut(words["chain"])
    return [printable(line) for line in (*lines, *[""] * bool(remarks and words["summary"]), *remarks)]


def worded(explanation: Json) -> Json:
    """With the sentences that the command and the engineering view both show."""
    top, summary = explanation["chain"], {}
    for title, keeps in (("Root causes", False), ("What keeps it so", True)):
        if roots := [root for root in explanation["roots"] if root["keeps"] is keeps]:
            summary[title] = list(_summary(roots))
    question = f"Why is {top['signal']} {top['text']} after scan {explanation['scan']}?"
    remarks = [text for key, text in _REMARKS.items() if explanation[key]]
    return explanation | {"question": question, "remarks": remarks, "chain": _worded(top), "summary": summary}


def _worded(link: Json) -> Json:
    notes = [_ending(link, link["end"])] if link["end"] else []
    notes += link["notes"] + ["replaced in the same scan"] * link["passing"]
    where = ", ".join(filter(None, (link["block"], link["file"] and f"{link['file']}:{link['line']}")))
    words = {"statement": _statement(link), "when": _when(link), "notes": "; ".join(notes), "where": where}
    return link | {"words": words, "causes": list(map(_worded, link["causes"]))}


def _is_cut(link: Json) -> bool:
    return bool(link["more"]) or any(map(_is_cut, link["causes"]))


def _statement(link: Json) -> str:
    if link["of"] == "quality":
        return f"{link['signal']} has {link['text']} quality"
    return f"{link['signal']} = {link['text']}" + ("" if link["quality"] == "good" else f" ({link['quality']})")


def _when(link: Json) -> str:
    return "from the outset" if link["when"] == "start" else f"{link['when']} scan {link['scan']}"


def _ending(link: Json, end: Json) -> str:
    is_elsewhere = end["entered"] is not None and (end["entered"] != link["scan"] or link["when"] == "start")
    if is_elsewhere and end["entered"] > link["scan"]:
        return f"{end['says']} after scan {end['entered'] - 1}"
    return str(end["says"]) + (f" in scan {end['entered']}" if is_elsewhere else "")


def _tree(link: Json, level: int) -> Iterator[str]:
    words = link["words"]
    line = "  " * level + "kept so by " * link["keeps"] + f"{words['statement']} {words['when']}"
    if link["repeats"]:
        yield f"{line} (see above)"
        return
    yield (
        line
        + (words["notes"] and f": {words['notes']}")
        + (words["where"] and f"  [{words['where']}]")
        + " ..." * link["more"]
    )
    for cause in link["causes"]:
        yield from _tree(cause, level + 1)


def _summary(roots: list[Json]) -> Iterator[str]:
    """What nobody has touched is named only where there is little else."""
    telling = [root for root in roots if root["kind"] not in _UNTOUCHED]
    listed = roots if len(roots) <= _MOST_ROOTS // 2 or not telling else telling

    for root in sorted(listed[:_MOST_ROOTS], key=lambda each: (each["kind"] in _UNTOUCHED, -each["place"])):
        scan = root["entered"] or (None if root["when"] == "start" else root["scan"])
        in_vain = "; it already had that value" * (root["when"] == "start" and root["kind"] == "write")
        yield f"{'' if scan is None else f'scan {scan}: '}{_statement(root)}, {root['says']}{in_vain}"
    if more := len(roots) - len(listed[:_MOST_ROOTS]):
        is_dull = 0 < len(telling) <= _MOST_ROOTS
        yield f"and {more} more" + (" that nobody has changed" if is_dull else "")
