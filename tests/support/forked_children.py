"""Gives a forked `plc run` children that are forks too, and so have nothing left to import.

They are forked before the supervisor has a thread or an event loop, and each waits until it is asked for.
"""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
import traceback
from pathlib import Path

from plc.host import child, processes
from plc.host.roles import ProcessRole
from plc.host.servers import Servers
from plc.host.signals import shielding_children


def fork_children(command):
    """Those that the start does not ask for are gone before the controller is ready."""
    waiting = {role: _ForkedChild(role) for role in ProcessRole if f"--{role}=off" not in command}
    start_afresh, start_server = processes.start_process, Servers.start

    def start_process(role, board):
        return waiting.pop(role).given(board) if role in waiting else start_afresh(role, board)

    def dismiss_and_start(*arguments):
        while waiting:
            waiting.popitem()[1].dismiss()
        return start_server(*arguments)

    processes.start_process, Servers.start = start_process, dismiss_and_start


class _ForkedChild:
    """Has as much of `subprocess.Popen` as the supervisor uses."""

    returncode = None

    def __init__(self, role):
        self._orders, theirs = socket.socketpair()
        with shielding_children(), theirs:
            self.pid = os.fork()
            if not self.pid:
                _live_as(role, theirs)

    def given(self, board):
        socket.send_fds(self._orders, [board.to_bytes(4)], [board])
        self.stdin = open(self._orders.detach(), "wb")  # noqa: SIM115 (the supervisor closes it)
        return self

    def dismiss(self):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self._orders.close()

    def poll(self):
        if self.returncode is None:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if ended else None
        return self.returncode

    def wait(self, timeout):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("plc.host.child", timeout)
            time.sleep(0.002)
        return self.returncode

    def kill(self):
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


def _live_as(role, orders):
    """Never returns, since the frames above it are the supervisor's."""
    status = 1
    try:
        os.dup2(orders.fileno(), 0)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        _show_in_command_line(role)
        standard_input = socket.socket(fileno=0)
        number, received, *_ = socket.recv_fds(standard_input, 4, 1)
        if received:  # or else the supervisor has ended
            if received[0] != (board := int.from_bytes(number)):
                os.dup2(received[0], board)
                os.close(received[0])
            sys.stdin = open(standard_input.detach(), closefd=False)  # noqa: SIM115
            child.main(role)
        status = 0
    except SystemExit as leaving:
        status = leaving.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _show_in_command_line(role):
    """Tests tell the children apart by their last argument."""
    start, end = map(int, Path("/proc/self/stat").read_text().rpartition(")")[2].split()[45:47])
    ctypes.memmove(start, f"plc.host.child\0{role}\0".encode().rjust(end - start), end - start)
