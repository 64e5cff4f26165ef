"""Tells the text of an IEC program from a YAML file, before either front end is imported."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from plc.model.sources import Sources

TEXT_SUFFIXES = (".st", ".iecst", ".scl", ".il", ".sfc", ".txt")
PROJECT_KEYS = (
    *("format", "name", "doc", "cycle", "retain", "include", "enums", "parameters", "commands", "inputs", "macros"),
    *("blocks", "outputs", "alarms", "modbus", "opcua", "devices", "screen", "program", "libraries", "dialect"),
    *("loop_budget", "checks"),
)
_YAML_START = re.compile(rf"""(?:\s|#.*|---)*+\{{?\s*+"?(?:{"|".join(PROJECT_KEYS)})"?\s*:""")


def is_program_text(sources: Sources, name: str) -> bool:
    """Release 0.1.0 read an .il or .sfc file as YAML, and no IEC program starts as YAML does."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix in TEXT_SUFFIXES and not (suffix in (".il", ".sfc") and _YAML_START.match(sources.text(name)))
