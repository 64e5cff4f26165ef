"""Writes the project.yaml of an imported list."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import number_text
from plc.importers.lists.register import Register
from plc.importers.lists.words import Access
from plc.importers.quoting import one_line, yaml_text
from plc.model.datatypes import Kind
from plc.model.program import ModbusSettings
from plc.model.program.modbus import ADDRESSES, SYSTEM_BLOCK_REGISTERS

_WIDTH = 120
_LONGEST_DOC = 1000
_LONGEST_READ = 125  # registers


def project_text(registers: Sequence[Register], name: str, file: str) -> str:
    orders = Counter(each.order for each in registers if each.has_word_order)
    usual = "CDAB" if orders["CDAB"] > orders["ABCD"] else "ABCD"
    system = system_block(registers)
    lines = [
        "format: 1",
        f"name: {yaml_text(name)}",
        f"doc: {yaml_text(f'Imitates the device that {one_line(file)} describes.')}",
        "",
        "modbus:",
        _commented("  unit: 1", "the device's slave address"),
        _commented(
            f"  word_order: {'low' if usual == 'CDAB' else 'high'}-first", "of values with no order of their own"
        ),
        _commented(f"  system: {'off' if system is None else system}", "the controller's own status registers"),
        "opcua: {dates: true}",
        "",
        "# Addresses count from 0 here, as they do in a request. A comment gives the row and the address in the list.",
        "inputs:",
    ]
    for register in registers:
        titles = [
            f"  # {textwrap.shorten(one_line(title), _WIDTH - 4, placeholder='…')}" for title in register.row.titles
        ]
        lines += [""] * bool(titles and lines[-1] != "inputs:") + titles + list(_tag_lines(register, usual))
    return "\n".join(lines) + "\n"


def system_block(registers: Sequence[Register]) -> int | None:
    """A place that no read of the device's own registers can reach."""
    spans = [(each.address.start, each.count) for each in registers if not each.address.table.is_bits]
    for start in (ModbusSettings().system or 0, *range(ADDRESSES // 1000 * 1000, 0, -1000)):
        low, high = start - _LONGEST_READ, start + SYSTEM_BLOCK_REGISTERS + _LONGEST_READ
        if not any(first < high and low < first + count for first, count in spans):
            return start
    return None


def _commented(text: str, comment: str) -> str:
    return f"{text:<32}  # {comment}"


def _tag_lines(register: Register, usual_order: str) -> Iterator[str]:
    settings, key = _settings(register, usual_order), f"  {yaml_text(register.name)}:"
    source = f"{register.place}: {one_line(register.row[Role.ADDRESS])}"
    line = _commented(f"{key} {_mapping(settings)}", source)
    if len(line) <= _WIDTH:
        yield line
    else:
        yield _commented(key, source)
        yield from (f"    {name}: {value}" for name, value in settings.items())


def _mapping(settings: dict[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in settings.items()) + "}"


def _settings(register: Register, usual_order: str) -> dict[str, str]:
    datatype, is_text = register.type, register.wire.kind is Kind.STRING
    labels = {str(number): yaml_text(text) for number, text in register.labels.items()}
    settings = {
        "type": "STRING" if is_text else datatype.name,
        "length": str(datatype.width - 1) if is_text else "",
        "size": str(datatype.count or ""),
        "unit": yaml_text(one_line(register.unit)) if one_line(register.unit) else "",
        "default": _value(register, register.value),
        "min": _value(register, register.minimum),
        "max": _value(register, register.maximum),
        "modbus": _place(register, usual_order),
        "labels": _mapping(labels) if labels else "",
        "doc": yaml_text(doc) if (doc := _doc(register)) else "",
    }
    return {key: text for key, text in settings.items() if text}


def _value(register: Register, value: Fraction | str | None) -> str:
    if isinstance(value, str):  # a project reads STRING#x as x
        return yaml_text(
            f"STRING#'{value}'" if value.upper().startswith("STRING#") or value in ("~", "null") else value
        )
    if value is None:
        return ""
    return str(bool(value)).lower() if register.wire.kind is Kind.BOOL else number_text(value)


def _place(register: Register, usual_order: str) -> str:
    is_usual = register.order == (usual_order if register.has_word_order else "ABCD")
    settings = {
        "type": register.wire.name if register.wire != register.type else "",
        "scale": number_text(register.scale) if register.scale != 1 else "",
        "offset": number_text(register.offset) if register.offset else "",
        "order": "" if is_usual else register.order if register.has_word_order else "BA",
        "read_only": "true" if register.address.table.is_writable and not register.is_writable else "",
    }
    given = {key: text for key, text in settings.items() if text}
    return _mapping({"at": str(register.address)} | given) if given else str(register.address)


def _doc(register: Register) -> str:
    """It keeps the list's own name where the tag's has lost some of it."""
    label = register.label if register.label.replace(" ", "_") != register.name else ""
    notes = [label, *register.notes, "The device takes only writes here" * (register.access is Access.WRITE)]
    lines = [line for note in notes for line in note.split("\n") if line != register.label or note is label]
    doc = "; ".join(dict.fromkeys(filter(None, map(one_line, lines))))
    return doc if len(doc) <= _LONGEST_DOC else f"{doc[: _LONGEST_DOC - 1]}…"
