"""Verdicts as lines for people, as JSON, and as JUnit XML."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from plc.model.diagnostics import printable
from plc.model.program.checks import CheckKind
from plc.model.program.hazards import HazardKind
from plc.proofs.claims import Input, Status, Verdict, Witness

_MOST_LINES = 40  # of one run
_LONGEST_PATTERN = 8  # scans with inputs
_INDENT = " " * 10


def lines_of(verdict: Verdict) -> list[str]:
    """Only the first starts at the margin."""
    first = f"{verdict.status.value:<9} {headline(verdict)}"
    return [printable(line) for line in (first, *(_INDENT + line for line in details(verdict)))]


def headline(verdict: Verdict) -> str:
    claim, witness = verdict.claim, verdict.witness
    text = claim.failure if verdict.status is Status.VIOLATED and claim.failure else claim.text
    title = f"{claim.name}: {text}" if claim.name else text
    if verdict.reason:
        return f"{title} ({verdict.reason})"
    if witness:
        is_plain = claim.kind is not CheckKind.REACHABLE or bool(claim.failure)
        return f"{title} ({'' if is_plain else 'reached '}in scan {witness.scans:,})"
    if verdict.status is Status.VIOLATED and not claim.failure:
        return f"{title} (no run reaches it)"
    if verdict.status is Status.UNKNOWN:
        depth = f"{verdict.depth:,} scan{'s' * (verdict.depth != 1)}"
        searched = f"every run to a depth of {depth}, and {verdict.random_scans:,} scans at random"
        return f"{title} (searched {searched})"
    return title


def summary(verdicts: Sequence[Verdict]) -> str:
    counts = ", ".join(f"{sum(each.status is status for each in verdicts):,} {status.value}" for status in Status)
    return f"{len(verdicts):,} checks: {counts}"


def details(verdict: Verdict) -> Iterator[str]:
    if verdict.witness and verdict.status is Status.VIOLATED:
        yield from _story(verdict.witness)
    yield from _advice(verdict)


def _advice(verdict: Verdict) -> Iterator[str]:
    if verdict.advice and verdict.claim.recorded_as.get("hazard") == HazardKind.OVERFLOW.value:
        yield "If it is a wide counter, it may overflow only after more scans than can be run."
    yield from verdict.advice


def _story(witness: Witness) -> Iterator[str]:
    width = len(f"scan {witness.scans:,}")
    if witness.has_draws:
        yield f"with the seed {witness.seed}"
    lines = list(itertools.islice(_input_lines(witness.inputs, width), _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = ["… and more, which --counterexample writes in full"]
    yield from lines or ["no input changes"]
    if witness.values:
        values = ", ".join(f"{name} = {text}" for name, text in witness.values.items())
        yield f"after scan {witness.scans:,}: {values}"


def _input_lines(inputs: Sequence[Input], width: int) -> Iterator[str]:
    moments = [
        (scan, ", ".join(each.text for each in group))
        for scan, group in itertools.groupby(inputs, lambda each: each.scan)
    ]
    place = 0
    while place < len(moments):
        length, end = _pattern(moments, place)
        for scan, text in moments[place : place + length]:
            yield f"{f'scan {scan:,}':<{width}}  {text}"
        if end > place + length:
            period = moments[place + length][0] - moments[place][0]
            again = "this line repeats" if length == 1 else f"these {length} lines repeat"
            pace = f"{period:,} scans" if period > 1 else "scan"
            yield f"{'':<{width}}  {again} every {pace}, up to scan {moments[end - 1][0]:,}"
        place = end


def _pattern(moments: list[tuple[int, str]], start: int) -> tuple[int, int]:
    """How many moments from `start` on are repeated at a steady pace, and where that ends."""
    for length in range(1, min(_LONGEST_PATTERN, (len(moments) - start) // 3) + 1):
        period, end = moments[start + length][0] - moments[start][0], start + length
        while end < len(moments) and moments[end] == (moments[end - length][0] + period, moments[end - length][1]):
            end += 1
        if end - start >= max(3 * length, 6):
            return length, end
    return 1, start + 1


def as_json(project: str, verdicts: Sequence[Verdict], notes: Sequence[str]) -> dict[str, Any]:
    counts = {status.value: sum(each.status is status for each in verdicts) for status in Status}
    return {"format": 1, "project": project, **counts, "notes": list(notes), "checks": list(map(_entry, verdicts))}


def _entry(verdict: Verdict) -> dict[str, Any]:
    claim, witness = verdict.claim, verdict.witness
    entry: dict[str, Any] = {"name": claim.name or claim.text, "kind": claim.kind.value, "claim": claim.text}
    entry |= {"status": verdict.status.value, "message": headline(verdict), "seconds": round(verdict.seconds, 3)}
    if claim.span:
        entry |= {"file": claim.span.start.file, "line": claim.span.start.line}
    if witness:
        inputs = [each._asdict() for each in witness.inputs]
        entry["run"] = {"scans": witness.scans, "seed": witness.seed, "inputs": inputs, "values": witness.values}
    if verdict.status is Status.UNKNOWN:
        entry |= {"depth": verdict.depth, "advice": list(_advice(verdict))}
    return entry


def as_junit(project: str, verdicts: Sequence[Verdict], notes: Sequence[str] = ()) -> str:
    """A check that is unknown counts as an error, so that no report shows it as passed."""
    tags = {Status.VIOLATED: "failure", Status.UNKNOWN: "error"}
    counts = {f"{tag}s": str(sum(each.status is status for each in verdicts)) for status, tag in tags.items()}
    root, seconds = ElementTree.Element("testsuites"), f"{sum(each.seconds for each in verdicts):.3f}"
    suite = ElementTree.SubElement(
        root, "testsuite", counts, name=printable(project), tests=str(len(verdicts)), time=seconds
    )
    for verdict in verdicts:
        claim = verdict.claim
        name = claim.title if claim.failure or not claim.name else claim.name
        case = ElementTree.SubElement(
            suite, "testcase", classname=printable(project), name=printable(name), time=f"{verdict.seconds:.3f}"
        )
        if verdict.status in tags:
            problem = ElementTree.SubElement(
                case, tags[verdict.status], type=verdict.status.value, message=printable(headline(verdict))
            )
            problem.text = "\n".join(map(printable, details(verdict)))
    if notes:
        ElementTree.SubElement(suite, "system-err").text = "\n".join(printable(f"note: {note}") for note in notes)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=False) + "\n"
