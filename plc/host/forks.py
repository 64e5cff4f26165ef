"""On Linux, the first servers of a run are forks of the supervisor, so they need not load what it has loaded already.

They are forked before the supervisor has a thread, an event loop or a socket. Each waits for its orders on its standard
input, and from there on it is the same as a process that was started afresh.
"""

from __future__ import annotations

import ctypes
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from plc.host import child
from plc.host.roles import ProcessRole
from plc.host.signals import shielding_children

# Not the scan: a fork copies each page when it first writes to it, and a scan must not wait for that.
FORKED_ROLES = {ProcessRole.MODBUS, ProcessRole.OPCUA, ProcessRole.WEB, ProcessRole.FIELD}
_USUAL_THRESHOLD = 700  # of the collector, which the `plc` command has raised for itself


def fork_children(roles: set[ProcessRole], board: int | str) -> dict[ProcessRole, ForkedProcess]:
    """Gives none where forking is not safe, or where a fork could not show its role to `ps`."""
    if sys.platform != "linux" or threading.active_count() > 1 or not isinstance(board, int):
        return {}
    command_line = _command_line()
    if len(command_line) < max(len(_titles(role)[-1]) for role in ProcessRole):
        return {}
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    gc.freeze()  # a collection would write to every page that holds an object
    forks = {}
    with suppress(OSError):  # the rest start afresh
        for role in sorted(roles & FORKED_ROLES):
            forks[role] = ForkedProcess(role, board, command_line)
    return forks


class ForkedProcess:
    """Has as much of `subprocess.Popen` as the supervisor uses."""

    def __init__(self, role: ProcessRole, board: int, command_line: range) -> None:
        self.returncode: int | None = None
        orders, writing = os.pipe()
        self.stdin = open(writing, "wb")  # noqa: SIM115 (it is closed once the orders are written)
        with shielding_children(), open(orders, "rb"):
            self.pid = os.fork()
            if not self.pid:
                _live_as(role, orders, board, command_line)

    def poll(self) -> int | None:
        if self.returncode is None:
            try:
                ended, status = os.waitpid(self.pid, os.WNOHANG)
            except ChildProcessError:  # whoever started us ignores SIGCHLD, so the system has dropped the status
                ended, status = self.pid, 0
            self.returncode = os.waitstatus_to_exitcode(status) if ended else None
        return self.returncode

    def wait(self, timeout: float) -> int:
        deadline = time.monotonic() + timeout
        while (status := self.poll()) is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(child.__name__, timeout)
            time.sleep(0.001)
        return status

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


def _live_as(role: ProcessRole, orders: int, board: int, command_line: range) -> NoReturn:
    """It must not return or raise, since the frames above it are the supervisor's."""
    status = 1
    try:
        os.dup2(orders, 0)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.closerange(3, board)
        os.closerange(board + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        if not sys.flags.safe_path:
            del sys.path[0]  # the user's folder, where a csv.py would hide the library's
        gc.set_threshold(_USUAL_THRESHOLD)
        _show_role(role, command_line)
        child.main(role)
        status = 0
    except SystemExit as leaving:
        if isinstance(leaving.code, str):
            print(leaving.code, file=sys.stderr, flush=True)
        else:
            status = int(leaving.code or 0)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(status)


def _command_line() -> range:
    """The addresses from which `ps` reads it."""
    with suppress(OSError, ValueError):
        start, end = map(int, Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[45:47])
        return range(start, end)
    return range(0)


def _titles(role: ProcessRole) -> list[bytes]:
    """That of a process which starts afresh, and a short one. If the last byte is not 0, Linux stops at the first 0."""
    short = f"{child.__name__} {role}\0."
    return [os.fsencode(f"{sys.executable} -P -m {short}"), short.encode()]


def _show_role(role: ProcessRole, command_line: range) -> None:
    title = next(each for each in _titles(role) if len(each) <= len(command_line))
    ctypes.memmove(command_line.start, title.ljust(len(command_line), b"."), len(command_line))
    with suppress(OSError):  # so that `pgrep -x plc` finds the supervisor alone
        Path("/proc/self/comm").write_bytes(os.fsencode(os.path.basename(sys.executable)))
