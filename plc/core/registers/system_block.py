"""What a controller says about itself."""

from __future__ import annotations

from typing import NamedTuple


class System(NamedTuple):
    """The system block."""

    mode: int
    fault_code: int
    scans: int
    late_scans: int
    scan_time_us: int
    worst_lateness_us: int
