"""What a system is compiled to."""

from __future__ import annotations

from plc.ir.assembly import Build
from plc.model.lazy_dataclasses import dataclass


@dataclass
class SystemBuild(Build):
    """Each member runs one of the `parts` on its share of the memory. Its own body only watches its own checks."""

    parts: list[Build]
