"""Runs one server in its own process."""

from __future__ import annotations

import asyncio
import gc
import importlib
import sys
from types import ModuleType

from plc.host.caller import Caller
from plc.host.channel import Channel, Message
from plc.host.link import Link, leave
from plc.host.ports import cannot_listen
from plc.model.diagnostics import PlcError

_PACKAGES = {
    "modbus": "plc.protocols.modbus.server",
    "opcua": "plc.protocols.opcua",
    "web": "plc.protocols.web",
    "field": "plc.protocols.field",
}


def host_server(role: str, supervisor: Channel, token: bytes, board: memoryview) -> None:
    # Importing makes many objects and frees few, so collecting would only slow the start.
    gc.disable()
    package = importlib.import_module(_PACKAGES[role])
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(role, package, supervisor, token, board))


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.SelectorEventLoop()  # the default one cannot watch a socket
    import uvloop

    return uvloop.new_event_loop()


async def _serve(role: str, package: ModuleType, channel: Channel, token: bytes, board: memoryview) -> None:
    orders: asyncio.Queue[Message] = asyncio.Queue()
    supervisor = Caller(channel, orders.put_nowait, leave)
    _, number, scan_address, options = await orders.get()
    link = Link(role, options, Channel.connect(scan_address, token), supervisor, board)
    await link.started.wait()
    try:
        result = await package.start(link)
    except PlcError as error:
        result = PlcError(str(error))
    except OSError as error:
        result = cannot_listen(role, getattr(options, role, None), error)
    gc.collect()
    gc.freeze()
    gc.enable()
    supervisor.tell("answer", number, result)
    while True:
        kind, number, *args = await orders.get()
        if kind == "stop":
            await link.on_stop()
        elif kind == "fault":
            link.faults.add(*args)
        else:
            link.faults.active.clear()
        supervisor.tell("answer", number, None)
