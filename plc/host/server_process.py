"""Runs one server in its own process."""

from __future__ import annotations

import asyncio
import gc
import importlib
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import assert_never

from plc.host import messages
from plc.host.caller import Caller
from plc.host.channel import connect
from plc.host.link import Link, SupervisorCaller, leave
from plc.host.ports import cannot_listen, endpoints
from plc.host.roles import ProcessRole
from plc.model.diagnostics import PlcError

Start = Callable[[Link], Awaitable[int]]  # starts a server, and gives its port

# By name, because these packages import this one. Each has a function `start`.
_PACKAGES = {
    ProcessRole.MODBUS: "plc.protocols.modbus.server",
    ProcessRole.OPCUA: "plc.protocols.opcua",
    ProcessRole.WEB: "plc.protocols.web",
    ProcessRole.FIELD: "plc.protocols.field",
}


def run_server(role: ProcessRole, connection: socket.socket, token: bytes, board: memoryview) -> None:
    if role is ProcessRole.OPCUA:
        _prepare_opcua()
    start: Start = importlib.import_module(_PACKAGES[role]).start
    gc.collect()  # while the supervisor compiles, so that little is left to look at once the server has started
    gc.freeze()
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(role, start, connection, token, board))


def _prepare_opcua() -> None:
    """With an empty cache the standard nodes take longer than a compile, and they need not wait for it."""
    with suppress(PlcError):  # the server's start tries again, and tells the supervisor
        importlib.import_module("plc.protocols.opcua.standard").standard_nodes()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.SelectorEventLoop()  # the default one cannot watch a socket
    import uvloop

    return uvloop.new_event_loop()


async def _serve(role: ProcessRole, start: Start, connection: socket.socket, token: bytes, board: memoryview) -> None:
    orders: asyncio.Queue[messages.SupervisorToServer] = asyncio.Queue()
    link: Link | None = None

    def receive(message: messages.SupervisorToServer) -> None:
        """A server that is starting waits for its first alarms, so they cannot wait for the start."""
        if link and isinstance(message, messages.AlarmNews):
            _obey(message, link)
        else:
            orders.put_nowait(message)

    supervisor: SupervisorCaller = Caller(
        connection,
        messages.SUPERVISOR_TO_SERVER,
        receive,
        lambda error: link.end(error) if link else leave(error),
    )
    first = await orders.get()
    assert isinstance(first, messages.StartServer)
    try:
        scan = connect(first.scan_address, token)
    except OSError:  # the scan has just ended, which the supervisor reports
        return
    link = Link(role, first.options, scan, supervisor, board)
    await link.started.wait()
    answer = await _start(first, role, start, link)
    gc.collect()
    gc.freeze()
    gc.enable()
    link.begin_beating()
    supervisor.tell(answer)
    while True:
        _obey(await orders.get(), link)


async def _start(order: messages.StartServer, role: ProcessRole, start: Start, link: Link) -> messages.Answer:
    try:
        return order.answer(await start(link))
    except PlcError as error:
        return order.fail(PlcError(str(error)))  # the supervisor would have to import the server to unpickle a subclass
    except OSError as error:
        return order.fail(cannot_listen(role, endpoints(link.options).get(role), error))


def _obey(order: messages.SupervisorToServer, link: Link) -> None:
    match order:
        case messages.StopServer():
            link.end()
        case messages.InjectReplyFault():
            link.faults.add(order.fault)
            link.supervisor.tell(order.answer(None))
        case messages.ClearReplyFaults():
            link.faults.active.clear()
            link.supervisor.tell(order.answer(None))
        case messages.AlarmNews():
            link.alarms.take(order)
        case messages.StartServer():
            link.supervisor.tell(order.fail(PlcError("the server has started already")))
        case _:
            assert_never(order)
