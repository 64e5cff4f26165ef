"""The entry of each process that the supervisor starts."""

from __future__ import annotations

import gc
import pickle
import sys

from plc.host.board import open_board
from plc.host.channel import connect
from plc.host.log_lines import format_own_output
from plc.host.messages import Orders
from plc.host.roles import ProcessRole
from plc.host.signals import end_with_supervisor, leave_to_supervisor


def main(role: ProcessRole) -> None:
    # The scan has its last state to hand over, and both have safe outputs to see to.
    has_last_duty = role in (ProcessRole.SCAN, ProcessRole.FIELD)
    leave_to_supervisor(may_be_terminated=not has_last_duty)
    end_with_supervisor(has_last_duty)
    try:
        orders: Orders = pickle.load(sys.stdin.buffer)
        supervisor = connect(orders.supervisor, orders.token)
    except (EOFError, OSError):
        return
    format_own_output(orders.log_format)
    if role is ProcessRole.SCAN:
        gc.disable()  # importing makes many objects and frees few
        from plc.host.scan_process import run_scan

        gc.freeze()
        gc.enable()
        run_scan(supervisor, orders.token, open_board(orders.board))
    else:
        from plc.host.server_process import run_server

        run_server(role, supervisor, orders.token, open_board(orders.board))


if __name__ == "__main__":
    main(ProcessRole(sys.argv[1]))
