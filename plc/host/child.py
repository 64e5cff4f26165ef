"""The entry of each process that the supervisor starts."""

from __future__ import annotations

import gc
import pickle
import sys

from plc.host.roles import ProcessRole
from plc.support.quick_imports import methods_deferred


def main(role: ProcessRole) -> None:
    gc.disable()  # until the start is over, since importing makes many objects and frees few
    with methods_deferred():
        _run(role)


def _run(role: ProcessRole) -> None:
    from plc.host.board import Board, open_board
    from plc.host.channel import connect
    from plc.host.log_lines import format_own_output
    from plc.host.messages import Orders
    from plc.host.signals import end_with_supervisor, leave_to_supervisor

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
    board = open_board(orders.board)
    if role is ProcessRole.SCAN:
        from plc.backend.llvm.machine_code import target_key

        board[Board.TARGET_KEY] = target_key()
        from plc.host.scan_process import run_scan
        from plc.model.lazy_dataclasses import stop_deferring

        stop_deferring()
        gc.freeze()
        gc.enable()
        run_scan(supervisor, orders.token, board)
    else:
        from plc.host.server_process import run_server

        run_server(role, supervisor, orders.token, board)


if __name__ == "__main__":
    main(ProcessRole(sys.argv[1]))
