"""Reads as bytes, and a server in the test's own process whose frames the test makes up."""

import asyncio
import itertools
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import AsyncMock, patch

from asyncua import ua
from asyncua.ua.ua_binary import struct_to_binary

from plc.core.faults import ReplyFaults
from plc.core.registers.system_block import System
from plc.core.requests import FaultCode, Mode
from plc.host.messages import Frame
from plc.host.options import RunOptions
from plc.protocols.opcua import server
from plc.protocols.opcua.kept_reads import KeptReads

RESULT = slice(16, 20)  # of a response
BODY = slice(28, None)


def parameters(targets, timestamps="Both", max_age=0):
    return struct_to_binary(ua.ReadParameters(max_age, ua.TimestampsToReturn[timestamps], list(targets)))


def read_request(client, encoded, **header):
    """Its chunks, and the future response."""
    protocol = client.uaclient.protocol
    protocol._request_id += 1
    fields = {"AuthenticationToken": protocol.authentication_token, "RequestHandle": protocol._request_id} | header
    kind = ua.FourByteNodeId(ua.ObjectIds.ReadRequest_Encoding_DefaultBinary)
    body = kind.to_binary() + struct_to_binary(ua.RequestHeader(**fields)) + encoded
    response = protocol._callbackmap[protocol._request_id] = asyncio.get_running_loop().create_future()
    return protocol._connection.message_to_binary(body, request_id=protocol._request_id), response


async def read_bytes(client, encoded, **header):
    chunks, response = read_request(client, encoded, **header)
    client.uaclient.protocol.transport.write(chunks)
    return bytes(await asyncio.wait_for(response, 60))


def result_of(response):
    return ua.StatusCode(int.from_bytes(response[RESULT], "little")).name


class MadeUpLink:
    has_overdue_inputs = False

    def __init__(self, interface):
        self.options = RunOptions(0, "", opcua=("127.0.0.1", 0))
        self.faults, self.alarms = ReplyFaults(), SimpleNamespace(follow=AsyncMock(), listeners=[], listed=list)
        self.refusals, self.on_frame, self._serials = [], lambda frame: None, itertools.count()
        self.show(bytes(interface.image_size), 1e9, interface=interface)

    def show(self, image, time, mode=Mode.RUN, interface=None):
        self.interface, serial = interface or self.interface, next(self._serials)
        self._frame = Frame(serial, serial, time, image, mode, FaultCode.NONE, "", False, ())
        self.on_frame(self._frame)

    def frame(self):
        return self._frame

    def system(self, frame):
        return System(frame.mode, frame.fault, frame.scan, 0, 0, 0)

    def note_refusal(self, client, reason):
        self.refusals.append(reason)

    def note_client(self, owner, description):
        pass

    def log(self, text):
        raise AssertionError(text)


@asynccontextmanager
async def served(interface):
    link = MadeUpLink(interface)
    with patch.object(server, "bound_the_decoder"), patch.object(server, "let_unknown_operators_through"):
        made = server.Server(link, KeptReads())  # those two would change asyncua for the other tests' clients
    port = await made.listen()
    try:
        yield SimpleNamespace(link=link, shared=made._shared, opcua=f"opc.tcp://127.0.0.1:{port}")
    finally:
        made._listener.close()
