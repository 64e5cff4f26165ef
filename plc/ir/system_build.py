"""What a system is compiled to."""

from __future__ import annotations

from dataclasses import dataclass

from plc.ir.assembly import Build


@dataclass
class SystemBuild(Build):
    """Its own body is empty. Each member runs one of the `parts` on its share of the memory."""

    parts: list[Build]
