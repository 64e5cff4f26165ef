"""Sees that the field devices get their safe values, whichever way the controller ends or fails.

The field process writes them as soon as it is told to stop, or loses the scan or the supervisor. If it is dead or hung
just then, the supervisor writes them, and if the supervisor is dead too, the scan process does.
"""

from __future__ import annotations

import importlib
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any

from plc.host.board import Board
from plc.host.heartbeats import Silence
from plc.host.options import RunOptions
from plc.host.safe_values_time import patience
from plc.model.program import Interface
from plc.model.values import SECOND

_FIELD_SILENCE = SECOND // 2
_FIELD_ABSENCE = 3 * SECOND  # by when a hung field process has a successor, if it can have one


async def ensure_safe_outputs(
    board: memoryview,
    interface: Interface,
    options: RunOptions,
    say: Callable[[str], None],
    end_field: Callable[[], None] = lambda: None,
) -> None:
    """Call it once the field process has reason to finish. `end_field` keeps a hung one from writing later."""
    if not (options.field and interface.devices):
        return
    import asyncio

    give_up_at = time.monotonic() + patience(interface) + _FIELD_SILENCE / SECOND
    while time.monotonic() < give_up_at and time.perf_counter_ns() - board[Board.FIELD_BEAT] < _FIELD_SILENCE:
        if board[Board.OUTPUTS_SAFE]:
            return
        await asyncio.sleep(0.01)
    if not board[Board.OUTPUTS_SAFE]:
        end_field()
        await _write(interface, options, say)


def run_without_a_loop(work: Coroutine[Any, Any, None]) -> None:
    import asyncio  # here, since the scan process has no other use for it

    asyncio.run(work)


async def _write(interface: Interface, options: RunOptions, say: Callable[[str], None]) -> None:
    # By name, because that package imports this one.
    await importlib.import_module("plc.protocols.field").write_safe_outputs(interface, options.devices, say)


class StandIn:
    """Writes the safe values once, while the controller lives on with no field process and no logic running.

    A field process cannot be replaced while the supervisor hangs, and cannot start while the scan hangs.
    """

    def __init__(self, board: memoryview, options: RunOptions, say: Callable[[str], None]) -> None:
        self._absence, self._options, self._say = Silence(board, Board.FIELD_BEAT), options, say
        self._has_written = False

    def look(self, now: int, interface: Interface, is_halted: bool) -> None:
        is_needed = self._absence.measure(now) > _FIELD_ABSENCE and is_halted
        if is_needed and not self._has_written:
            self._say("warning: there is no field process, so the outputs' safe values are written without it")
            work = _write(interface, self._options, self._say)
            threading.Thread(target=run_without_a_loop, args=(work,), daemon=True).start()
        self._has_written = is_needed
