"""The entry of each process that the supervisor starts: the scan, or one server."""

from __future__ import annotations

import ctypes
import pickle
import signal
import sys

from plc.host.board import open_board
from plc.host.channel import connect
from plc.host.messages import Orders
from plc.host.roles import ProcessRole
from plc.host.signals import leave_to_supervisor

_SET_PARENT_DEATH_SIGNAL = 1


def main(role: ProcessRole) -> None:
    # The scan has its last state to hand over, and the field process its safe outputs to write.
    leave_to_supervisor(may_be_terminated=role not in (ProcessRole.SCAN, ProcessRole.FIELD))
    if sys.platform == "linux":
        # Elsewhere, a child ends when it sees its channel close.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    try:
        orders: Orders = pickle.load(sys.stdin.buffer)
        supervisor = connect(orders.supervisor, orders.token)
    except (EOFError, OSError):
        return
    if role is ProcessRole.SCAN:
        from plc.host.scan_process import run_scan

        run_scan(supervisor, orders.token, open_board(orders.board))
    else:
        from plc.host.server_process import run_server

        run_server(role, supervisor, orders.token, open_board(orders.board))


if __name__ == "__main__":
    main(ProcessRole(sys.argv[1]))
