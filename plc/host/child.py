"""The entry of each process that the supervisor starts: the scan, or one server."""

from __future__ import annotations

import ctypes
import pickle
import signal
import sys
from typing import NamedTuple

from plc.host import deadlines
from plc.host.board import open_board
from plc.host.channel import Channel, SocketAddress, listen
from plc.host.options import RunOptions
from plc.host.signals import leave_to_supervisor

_SET_PARENT_DEATH_SIGNAL = 1


class Orders(NamedTuple):
    """What a child reads from its standard input."""

    supervisor: SocketAddress
    token: bytes
    board: int | str


def main(role: str) -> None:
    # The scan has its last state to hand over, and the field process its safe outputs to write.
    leave_to_supervisor(may_be_terminated=role not in ("scan", "field"))
    if sys.platform == "linux":
        # Elsewhere, a child ends when it sees its channel close.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    try:
        orders = Orders(*pickle.load(sys.stdin.buffer))
        supervisor = Channel.connect(orders.supervisor, orders.token)
    except (EOFError, OSError):
        return
    if role == "scan":
        _run_scan(supervisor, orders)
    else:
        from plc.host.server_process import host_server

        host_server(role, supervisor, orders.token, open_board(orders.board))


def _run_scan(supervisor: Channel, orders: Orders) -> None:
    from plc.backend.llvm.machine_code import llvm
    from plc.host.publisher import Publisher
    from plc.host.scan_process import ScanLoop

    llvm()  # loads while the supervisor compiles
    while not (messages := supervisor.receive()):
        if supervisor.closed:
            return
        deadlines.wait([supervisor], [], 10**9)
    _, program, backlog, options = messages[0]
    assert isinstance(options, RunOptions)
    board = open_board(orders.board)
    publisher = Publisher(supervisor, listen(), orders.token, board, keeps_state=options.state is not None)
    ScanLoop(program, options, publisher, board).run(backlog)


if __name__ == "__main__":
    main(sys.argv[1])
