"""For a benchmark that times scans, and so must not let idle ones be skipped."""

from __future__ import annotations

from plc import Controller


def every_scan(c: Controller) -> Controller:
    c._target._machine.skipping_code = None
    return c
