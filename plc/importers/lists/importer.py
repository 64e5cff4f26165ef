"""The stages that turn a register list into a project's files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from plc.editing.new_project import PROJECT_FILE
from plc.importers.lists import access, addresses, report
from plc.importers.lists.csv_file import read_csv
from plc.importers.lists.findings import Findings, shown
from plc.importers.lists.options import Options
from plc.importers.lists.overlaps import without_overlaps
from plc.importers.lists.project_file import project_text
from plc.importers.lists.pytest_file import pytest_text
from plc.importers.lists.quantities import Quantities
from plc.importers.lists.register import Register
from plc.importers.lists.rows import read_rows
from plc.importers.lists.scales import Scales
from plc.importers.lists.sheets import MAX_FILE_BYTES, Sheet
from plc.importers.lists.values import Values
from plc.importers.lists.widths import Widths, read_types
from plc.importers.quoting import one_line
from plc.importers.tag_names import distinct, tag_name
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import read_bytes

_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or a password-protected Excel file. Save it as xlsx or CSV, with no password",
    b"%PDF": "a PDF. Copy its table into a spreadsheet, and save that as xlsx or CSV",
}


@dataclass(frozen=True)
class ImportedList:
    files: dict[str, str]
    summary: list[str]
    warnings: list[str]


def import_list(path: Path, name: str, options: Options, command: str = "") -> ImportedList:
    """`command` is for the README, so that its reader can import a newer list in the same way."""
    findings = Findings(one_line(path.name))
    registers = _registers(_sheets(read_bytes(path), options, findings), options, findings)
    files = {
        PROJECT_FILE: project_text(registers, name, findings.file),
        "README.md": report.readme_text(registers, findings, name, one_line(command)),
        f"test_{name}.py": pytest_text(registers),  # pytest refuses two files of one name
    }
    warnings = [f"{findings.file}, {each}" for each in findings.warnings]
    return ImportedList(files, report.summary(registers, findings), warnings)


def _sheets(data: bytes, options: Options, findings: Findings) -> list[Sheet]:
    if len(data) > MAX_FILE_BYTES:
        raise PlcError(f"{findings.file} is over the limit of {MAX_FILE_BYTES // 10**6} MB for a register list")
    if kind := _OTHER_FILES.get(data[:4]):
        raise PlcError(f"{findings.file} is {kind}.")
    if data.startswith(b"PK\x03\x04"):
        from plc.importers.lists.workbook import read_workbook

        return read_workbook(data, findings.file)
    return [read_csv(data, options.encoding, findings)]


def _registers(sheets: Sequence[Sheet], options: Options, findings: Findings) -> list[Register]:
    registers = [Register(row) for row in read_rows(sheets, options, findings)]
    if not registers:
        first = findings.left_out[-1]
        raise PlcError(f"{findings.file} holds no registers. The last, {first.place}, was left out: {first.reason}.")
    read_types(registers, options, findings)
    addresses.place(registers, options, findings)
    Widths(registers, options, findings).settle()
    access.read_access(registers, options, findings)
    access.read_orders(registers, options, findings)
    numbers = Quantities(registers, sheets[0].separator, options, findings)
    Scales(registers, numbers, options, findings).settle()
    Values(numbers, options, findings).settle(registers)
    findings.stop_for_questions()  # since a wrong address or type would make false overlaps
    registers = without_overlaps(registers, options, findings)
    findings.stop_for_questions()
    _name(registers, findings)
    return registers


def _name(registers: Sequence[Register], findings: Findings) -> None:
    wanted = [tag_name(each.label) or tag_name(str(each.address)) for each in registers]
    for register, first, name in zip(registers, wanted, distinct(wanted), strict=True):
        register.name = name
        if name != first:
            findings.warn("names", register.place, f"the name {shown(first)} is taken, so this tag is {shown(name)}.")
