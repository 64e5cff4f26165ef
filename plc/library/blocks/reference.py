"""The block reference, from the blocks' definitions: `python -m plc.library.blocks.reference > docs/blocks.md`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator

from plc.library.blocks.api import BlockType, Generic, Pin
from plc.library.blocks.library import FAMILIES, family_blocks, find_block
from plc.model.datatypes import BOOL, DT
from plc.model.values import format_value

_INTRODUCTION = """\
# Blocks

<!-- Written by `python -m plc.library.blocks.reference > docs/blocks.md` from the blocks' definitions. -->

This page lists every block of the library, with its inputs and outputs, which are called *pins*. The
[project format](project-format.md) explains how to wire blocks together.

- An input that has no default must be connected.
- `in1…` stands for the numbered pins `in1`, `in2` and so on. You can connect them all with a list: `in: [a, b, c]`.
- An *option* is fixed when the project is compiled. Write it under `with`, as in `with: {size: 8}`.

Every value has a *quality*, which is good, uncertain or bad. Unless a block's description says otherwise, its outputs
take the worst quality among its inputs. A value that a block remembers from an earlier scan counts as good.

Many pins accept a whole class of types. For example, an `ADD` of an INT and a DINT works in DINT. The pins of one block
that have the same class all get the same type, which is the narrowest type that can hold every value wired to them. An
index or a number of bits is an exception, and keeps its own type. To choose the type yourself, write
`with: {type: UINT}`.

| Class | Types |
|---|---|
| ANY | All types. The `ARRAY_` blocks and the conversions take no STRING |
| ANY_BIT | BOOL, integers and bit strings |
| ANY_INT | Integers and bit strings |
| ANY_REAL | REAL and LREAL; an integer is converted to one of them |
| ANY_NUM | ANY_INT and ANY_REAL |
| ANY_MAGNITUDE | ANY_NUM and TIME |
"""
_ALL_CONVERSIONS = "TO_INT"  # stands for the others too


def reference_page() -> str:
    contents, sections = ["| Family | Blocks |", "|---|---|"], []
    for family in FAMILIES:
        title, _, remark = (inspect.getdoc(family) or "").partition(".")
        names = [*([_ALL_CONVERSIONS] if title == "Conversions" else []), *family_blocks(family)]
        contents.append(f"| {title} | {', '.join(f'[{name}](#{name.lower()})' for name in names)} |")
        sections += [f"## {title}", *([remark.strip()] if remark else [])]
        sections += [part for name in names if (block := find_block(name)) for part in _section(block)]
    return "\n\n".join([_INTRODUCTION.rstrip(), "\n".join(contents), *sections]) + "\n"


def _section(block: BlockType) -> Iterator[str]:
    yield f"### {block.name}"
    yield block.doc
    rows = [f"| `{_label(pin)}` | input | {type_text(pin)} | {default_text(pin)} | {pin.doc} |" for pin in block.inputs]
    for pin in block.outputs:
        rows.append(f"| {'by name' if pin.variadic else f'`{pin.name}`'} | output | {type_text(pin)} | | {pin.doc} |")
    for option in block.options:
        if option.kind != "type":
            rows.append(f"| `{option.name}` | option | {option.kind} | {option.default or ''} | {option.doc} |")
    yield "\n".join(["| Name | Kind | Type | Default | Meaning |", "|---|---|---|---|---|", *rows])


def _label(pin: Pin) -> str:
    return f"{pin.numbered(0)}…" if pin.variadic else pin.name


def type_text(pin: Pin) -> str:
    name = pin.type.name if isinstance(pin.type, Generic) else str(pin.type)
    return f"array of {name}" if pin.size and not pin.variadic else name


def default_text(pin: Pin) -> str:
    if pin.default is None:
        return ""
    if pin.names_days:
        return "all"
    if pin.type == DT:
        return format_value(pin.default, DT)
    return str(bool(pin.default)).lower() if pin.type == BOOL else f"{pin.default:g}"


if __name__ == "__main__":
    print(reference_page(), end="")
