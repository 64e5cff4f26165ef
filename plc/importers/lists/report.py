"""Tells what an import did: briefly on the terminal, and in full in the project's README."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from plc.importers.lists.findings import Findings, LeftOut, shown
from plc.importers.lists.headings import Role
from plc.importers.lists.register import Register
from plc.importers.quoting import markdown_text
from plc.model.program import Table

_MOST_ROWS_NAMED = 8
_LONGEST_ROW = 200
_NOUNS = {
    Table.COIL: "coils",
    Table.DISCRETE: "discrete inputs",
    Table.INPUT: "input registers",
    Table.HOLDING: "holding registers",
}
_COMMANDS = """\
| Command | What it does |
|---|---|
| `plc run .` | Runs the device, and prints the addresses of its Modbus, OPC UA and web servers |
| `plc tags .` | Lists the tags, with their addresses |
| `plc check .` | Reports all the errors in the project, after you have edited it |
| `pytest` | Checks each tag's address, encoding and access with a Modbus client |

Each register is an input in `project.yaml`. Tests, OPC UA clients and the web panel can set all of them, and a Modbus
client can write only those that the list makes writable. To make a value move by itself, give it a key such as
`simulate: {sine: [220, 240], period: 10s}`."""


def summary(registers: Sequence[Register], findings: Findings) -> list[str]:
    first = registers[0]
    counts = Counter(each.address.table for each in registers)
    tables = ", ".join(f"{counts[table]:,} in {_NOUNS[table]}" for table in Table if counts[table])
    lines = [
        *findings.remarks,
        f"Addresses: {shown(first.row[Role.ADDRESS])} in {first.place} is {first.address}, counted from 0.",
        f"Tags: {tables}. Modbus clients can write {sum(each.is_writable for each in registers):,}.",
    ]
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for each in _in_order(findings):
        by_reason[each.reason].append(each.place.reference)
    for reason, rows in by_reason.items():
        more = f" and {len(rows) - _MOST_ROWS_NAMED:,} more" if len(rows) > _MOST_ROWS_NAMED else ""
        lines.append(f"Left out ({reason}): row{'s' * (len(rows) > 1)} {', '.join(rows[:_MOST_ROWS_NAMED])}{more}.")
    return lines


def readme_text(registers: Sequence[Register], findings: Findings, name: str, command: str) -> str:
    parts = [
        f"# {markdown_text(name)}",
        f"This project imitates the Modbus device that {markdown_text(findings.file)} describes. Run these commands in "
        "this folder:",
        _COMMANDS,
        "## How the list was read",
        f"    {command}",
        _bullets(line for line in summary(registers, findings) if not line.startswith("Left out")),
    ]
    if findings.warnings:
        parts += ["## What to check against the device", _bullets(findings.warnings)]
    if findings.left_out:
        rows = (
            f"| {markdown_text(each.place.reference)} | {each.reason} | {markdown_text(each.text[:_LONGEST_ROW])} |"
            for each in _in_order(findings)
        )
        parts += ["## Rows that were left out", "\n".join(["| Row | Why | Its cells |", "|---|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(line)}" for line in lines)


def _in_order(findings: Findings) -> list[LeftOut]:
    return sorted(findings.left_out, key=lambda each: (each.place.sheet, each.place.row))
