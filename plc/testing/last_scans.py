"""The table that a failing test prints."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence

from plc.client.target import Target
from plc.core.recording.replay import Replay
from plc.model.datatypes import Buffer, Quality
from plc.model.diagnostics import PlcError, printable
from plc.model.program import Signal
from plc.model.values import format_value

_ROWS = 12
_SCANS_SEARCHED = 5000
_WIDEST_CELL = 60


def last_scans(replay: Replay, signals: Mapping[str, Signal], until: int | None = None) -> str:
    """The last scans in which one of the signals changed, and the very last one, which may be `until`."""
    rows: deque[list[str]] = deque(maxlen=_ROWS)
    for _ in replay.play(each_scan_from=(until or replay.last_scan()) - _SCANS_SEARCHED):
        cells = [_cell(signal, replay.machine.memory) for signal in signals.values()]
        if not rows or cells != rows[-1][1:]:
            rows.append([str(replay.machine.scans), *cells])
        if replay.machine.scans == until:
            break
    last = [str(replay.machine.scans), *(_cell(signal, replay.machine.memory) for signal in signals.values())]
    if not rows or rows[-1] != last:
        rows.append(last)
    return _table([["scan", *signals], *rows])


def present_values(target: Target, signals: Mapping[str, Signal]) -> str:
    """All that a device with no recording can show."""
    rows = []
    for name, signal in signals.items():
        try:
            rows.append([name, format_value(target.read(signal), signal.type)])
        except PlcError:
            continue
    return _table(rows)


def _cell(signal: Signal, memory: Buffer) -> str:
    text, quality = format_value(signal.read(memory), signal.type), signal.quality(memory)
    text = text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"
    return printable(text) + ("" if quality is Quality.GOOD else f" ({quality.label})")


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)
