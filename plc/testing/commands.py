"""The commands that a failing test prints, with which its recording is looked into."""

from __future__ import annotations

import json
import re
import shlex
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

_OVER_THE_WIRE = ("modbus ", "opcua ", "web ")


def command_line(words: Iterable[str], is_windows: bool = sys.platform == "win32") -> str:
    """For a POSIX shell, or for both cmd and PowerShell, which have only double quotes in common."""
    if not is_windows:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in words)


def commands_for(recording: Path, signal: str | None, scan: int | None = None) -> str:
    at_scan = [] if scan is None else ["--scan", str(scan)]
    lines = [
        "to open it in the engineering view:",
        command_line(["plc", "replay", str(recording), "--web", "127.0.0.1:0", *at_scan]),
    ]
    if signal:
        lines += ["to ask why a signal has its value:", command_line(["plc", "why", str(recording), signal, *at_scan])]
    return "\n".join(f"  {line}" if at % 2 else line for at, line in enumerate(lines))


def signal_at_fault(statements: Iterable[str], used: Collection[str]) -> str | None:
    """The first that the innermost failing statement names, or else the last that the test began to use."""
    for statement in reversed(list(statements)):
        if named := [name for name in re.findall(r"""["']([^"'\n]+)["']""", statement) if name in used]:
            return str(named[0])
    return next(reversed(list(used)), None)


def signed_by_test(recording: bytes) -> bytes:
    """A controller that was started for one test knows that test only by the addresses of its connections."""
    lines = recording.splitlines(keepends=True)
    for at, line in enumerate(lines[1:], 1):
        if b'"source"' in line and str((event := json.loads(line)).get("source")).startswith(_OVER_THE_WIRE):
            lines[at] = json.dumps(event | {"source": f"test ({event['source']})"}).encode() + b"\n"
    return b"".join(lines)
