"""What a system is compiled to."""

from __future__ import annotations

from dataclasses import dataclass

from plc.ir.assembly import Build


@dataclass
class SystemBuild(Build):
    """Each member runs one of the `parts` on its share of the memory. Its own body only watches its own checks."""

    parts: list[Build]
