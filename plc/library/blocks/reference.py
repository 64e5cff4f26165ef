"""The block reference, from the blocks' definitions: `python -m plc.library.blocks.reference > docs/blocks.md`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator

from plc.library.blocks.api import BlockType, Generic, Pin
from plc.library.blocks.library import FAMILIES, family_blocks, find_block
from plc.model.datatypes import BOOL

_INTRODUCTION = """\
# Blocks

<!-- Written by `python -m plc.library.blocks.reference > docs/blocks.md` from the blocks' definitions. -->

The [project format](project-format.md) says how blocks are wired. An input with no default must be connected. `in1…`
stands for numbered pins, which a list fills: `in: [a, b, c]`. Options go under `with`.

Unless a block says otherwise, its outputs take the worst quality of its inputs. What it remembers carries no quality.

The pins of a block that name one class of types all get the same type, but for an index or a count of bits. That is the
narrowest type that holds their wires; `with: {type: UINT}` settles it.

| Class | Types |
|---|---|
| ANY | All |
| ANY_BIT | BOOL, integers and bit strings |
| ANY_INT | Integers and bit strings |
| ANY_REAL | REAL and LREAL; an integer wire widens to one of them |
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
    rows = [f"| `{_label(pin)}` | input | {_type(pin)} | {_default(pin)} | {pin.doc} |" for pin in block.inputs]
    for pin in block.outputs:
        rows.append(f"| {'by name' if pin.variadic else f'`{pin.name}`'} | output | {_type(pin)} | | {pin.doc} |")
    for option in block.options:
        if option.kind != "type":
            rows.append(f"| `{option.name}` | option | {option.kind} | {option.default or ''} | {option.doc} |")
    yield "\n".join(["| Name | | Type | Default | Meaning |", "|---|---|---|---|---|", *rows])


def _label(pin: Pin) -> str:
    return f"{pin.numbered(0)}…" if pin.variadic else pin.name


def _type(pin: Pin) -> str:
    name = pin.type.name if isinstance(pin.type, Generic) else str(pin.type)
    return f"array of {name}" if pin.size and not pin.variadic else name


def _default(pin: Pin) -> str:
    if pin.default is None:
        return ""
    return str(bool(pin.default)).lower() if pin.type == BOOL else f"{pin.default:g}"


if __name__ == "__main__":
    print(reference_page(), end="")
