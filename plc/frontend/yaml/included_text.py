"""What a diagram gets from the Structured Text that it includes: block types and enums."""

from __future__ import annotations

import re

from plc.frontend.yaml.fields import TYPE_PREFIXES
from plc.frontend.yaml.model import Constant, Parameters, ProjectSpec
from plc.ir.assembly import Assembly
from plc.library.blocks import BlockType, find_block
from plc.library.dialects import Dialect
from plc.model.diagnostics import ProjectError
from plc.model.report import Report
from plc.model.sources import Sources

_POU = re.compile(r"\bFUNCTION(?:_BLOCK)?\s+(\w+)", re.IGNORECASE)
_ENUMERATION = re.compile(r"\b(\w{1,128})\s*:\s*(?:\w+\s*)?\(")


def wanted_types(project: ProjectSpec, dialect: Dialect) -> list[str]:
    """The block types that only Structured Text can give."""
    used = (block for macro in (project.top, *project.macros.values()) for block in macro.blocks.values())
    types = {block.type.text.strip().casefold() for block in used if block} - project.macros.keys()
    return [name for name in types if not find_block(name, dialect)]


def include_text(
    sources: Sources, project: ProjectSpec, assembly: Assembly, dialect: Dialect, parameters: Parameters, report: Report
) -> dict[str, BlockType | None]:
    """By name in capitals. It adds the enumerations to `parameters`, unless the project has its own of that name.

    If the text has errors, what it seems to declare is None. The rest of the diagram can then still be checked.
    """
    libraries = [*sources.libraries, *project.libraries]
    if not (project.inserts or libraries):
        return {}
    from plc.frontend.iec.inserts import insert_blocks

    names = [name for name, _ in project.inserts]
    wanted = wanted_types(project, dialect)
    try:
        blocks, enumerations = insert_blocks(sources, names, assembly, dialect, libraries, wanted)
    except ProjectError as error:
        report.take(error)
        project.is_whole, text = False, "\n".join(map(sources.text, names))
        for name in _ENUMERATION.findall(text):
            if name.upper() not in TYPE_PREFIXES:
                parameters.setdefault(name.casefold() + "#", None)
        return dict.fromkeys(map(str.upper, _POU.findall(text)))
    for name, enumeration in enumerations.items():
        if name + "#" not in parameters and name.upper() not in TYPE_PREFIXES:
            numbers, datatype = enumeration.labels, enumeration.data
            parameters[name + "#"] = Constant(datatype, tuple((number, label) for label, number in numbers.items()))
            parameters |= {f"{name}#{label.casefold()}": Constant(datatype, numbers[label]) for label in numbers}
    return dict(blocks)
