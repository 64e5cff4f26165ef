"""Wrong bytes, stalled clients and clients that keep reconnecting."""

import asyncio
import socket
import struct
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
from asyncua import ua
from asyncua.ua import uaerrors
from asyncua.ua.ua_binary import struct_to_binary
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.protocols.opcua import limits
from tests.protocols.opcua.client import OVERFLOW, RIG, Probe, Type, eventually, item, names, nid, target
from tests.support.strategies import one_in

HELLO = b"HELF" + struct.pack("<7I", 32, 0, 65535, 65535, 0, 0, 0)
WIDE = """
blocks:
  tick: {type: ADD, in: [prev tick, 1], with: {type: LINT}}
  copies: {type: MOVE, each: 1000, in: tick}
outputs: {tick: tick, wide: copies.out}
"""


@pytest.fixture(scope="module")
def rig(module_plc):
    return module_plc(RIG, "--clock=manual", servers="opcua")


def connect(controller):
    address = urlsplit(controller.opcua)
    return socket.create_connection((address.hostname, address.port), timeout=30)


def error_for(controller, data):
    with connect(controller) as connection, connection.makefile("rb") as answers:
        connection.sendall(data)
        while (head := answers.read(8)).startswith(b"ACK"):
            answers.read(20)
        assert head.startswith(b"ERRF")
        return ua.StatusCode(int.from_bytes(answers.read(4), "little")).name


def server_megabytes(controller):
    [server] = [each for each in psutil.Process(controller.process.pid).children() if "opcua" in each.cmdline()]
    return server.memory_info().rss / 2**20


async def send_raw(client, request, edit):
    """Sends a request whose parameters `edit` has changed, and gives the service's result."""
    protocol = client.uaclient.protocol
    request.RequestHeader.AuthenticationToken = protocol.authentication_token
    head = len(struct_to_binary(request)) - len(struct_to_binary(request.Parameters))
    body = struct_to_binary(request)[:head] + edit(struct_to_binary(request.Parameters))
    protocol._request_id += 1
    answer = protocol._callbackmap[protocol._request_id] = asyncio.get_running_loop().create_future()
    protocol.transport.write(protocol._connection.message_to_binary(body, request_id=protocol._request_id))
    return ua.StatusCode(struct.unpack_from("<I", bytes(await answer), 16)[0]).name


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "BadTcpMessageTypeInvalid"),
        (b"HELF" + bytes(4), "BadTcpMessageTypeInvalid"),
        (b"HELF" + struct.pack("<I", 100_000_000), "BadTcpMessageTooLarge"),
        (b"HELF" + struct.pack("<7I", 32, 0, 1, 1, 0, 0, 0), "BadInvalidArgument"),
        (HELLO + HELLO, "BadTcpMessageTypeInvalid"),
        (HELLO + b"MSGF" + struct.pack("<5I", 24, 0, 0, 1, 1), "BadTcpMessageTypeInvalid"),
        (HELLO + b"OPNF" + struct.pack("<5I", 24, 0, 99, 1, 1), "BadSecurityChecksFailed"),
    ],
)
def test_what_is_not_opc_ua_gets_an_error_and_the_end_of_the_connection(rig, data, status):
    assert error_for(rig, data) == status


async def test_requests_are_limited_in_size_and_in_items(rig):
    async with Probe(rig) as client:
        with pytest.raises(uaerrors.BadTooManyOperations):
            await client.data(*[ua.ObjectIds.Server] * (limits.OPERATIONS + 1))
        with pytest.raises(uaerrors.BadNothingToDo):
            await client.write()
        with pytest.raises((uaerrors.BadRequestTooLarge, ConnectionError)):
            await client.write(item("octets", bytes(limits.REQUEST_BYTES)))


async def test_an_answer_that_the_client_cannot_take_is_refused(rig):
    client = Probe(rig)
    client.max_messagesize = 20_000
    async with client:
        with pytest.raises(uaerrors.BadResponseTooLarge):
            await client.data(*["speed#EngineeringUnits"] * 300)
        assert await client.value("$system.mode") == 1


async def test_a_few_bytes_that_announce_a_huge_array_cost_nothing(rig):
    request = ua.WriteRequest(Parameters=ua.WriteParameters([item("table", [1], Type.Int16)]))
    one_element = b"\x84\x01\0\0\0\x01\0"
    nulls, matrix = b"\x80\xff\xff\xff\x7f", b"\xc4\0\0\0\0" + struct.pack("<3i", 2, 1_000_000, 1)
    async with Probe(rig) as client:
        for announced in (nulls, matrix):
            assert await send_raw(client, request, lambda data, new=announced: data.replace(one_element, new)) == "Good"
        assert await client.value("table") == [0] * 4


@st.composite
def damaged(draw, data):
    changed = bytearray(data)
    for _ in range(draw(st.sampled_from((1, 1, 2, 4)))):
        new = st.integers(0, 255) if draw(one_in(8)) else st.sampled_from((0, 1, 2, 3, 0x7F, 0x80, 0xFF))
        changed[draw(st.integers(0, len(data) - 1))] = draw(new)
    return bytes(changed[: draw(st.integers(0, len(data) - 1))] if draw(one_in(4)) else changed)


async def test_damaged_requests_get_answers_and_no_internal_error(rig):
    loop, seen = asyncio.get_running_loop(), set()

    @settings(max_examples=150)
    @given(data=st.data())
    def check(client, request, data):
        """Hypothesis cannot await, so this runs in a thread beside the client's loop."""
        body = data.draw(damaged(struct_to_binary(request.Parameters)))
        result = asyncio.run_coroutine_threadsafe(send_raw(client, request, lambda _: body), loop).result()
        assert result != "BadInternalError", rig.log()
        seen.add(result)

    async with Probe(rig) as client:
        number = (await client.subscribe("table")).id
        watching = ua.MonitoringParameters(1, 0, ua.DataChangeFilter(ua.DataChangeTrigger.StatusValue, 1, 1.0), 5, True)
        part = target("table", index_range="1:2")
        path = ua.RelativePath([ua.RelativePathElement(nid(47), False, True, ua.QualifiedName("table", 2))])
        parameters = {
            "Read": (0, 2, [part, target(2256)]),
            "Write": ([item("table", [1, 2], Type.Int16, "1:2"), item("delay", 1.0), item("octets", b"ab")],),
            "Call": ([ua.CallMethodRequest(nid("panel"), nid("panel.stop()"), [ua.Variant(1)])],),
            "Browse": (ua.ViewDescription(), 1, [ua.BrowseDescription(nid("table"), 0, nid(33))]),
            "BrowseNext": (False, [bytes(8) + struct_to_binary(ua.BrowseDescription(nid("table")))]),
            "TranslateBrowsePathsToNodeIds": ([ua.BrowsePath(nid("$project"), path)],),
            "HistoryRead": (ua.ReadRawModifiedDetails(), 2, False, [ua.HistoryReadValueId(nid("table"), "1")]),
            "CreateMonitoredItems": (number, 2, [ua.MonitoredItemCreateRequest(part, 2, watching)]),
            "ModifySubscription": (number, 1000.0, 10_000, 10, 0, 0),
            "GetEndpoints": ("opc.tcp://[::1]:1", ["en"], ["profile"]),
            "CreateSession": (ua.ApplicationDescription(), "", "opc.tcp://a", "name", bytes(32), None, 1000.0, 0),
        }
        for service, fields in parameters.items():
            request = getattr(ua, f"{service}Request")(Parameters=getattr(ua, f"{service}Parameters")(*fields))
            await asyncio.to_thread(check, client, request)
        assert {"Good", "BadDecodingError"} <= seen
        await client.apply(item("table", [5, 6, 7, 8], Type.Int16))


async def test_connections_with_no_session_give_way_to_a_client(rig):
    idle = [connect(rig) for _ in range(limits.CONNECTIONS + 1)]
    try:
        assert idle[0].recv(3) == b"ERR"
        async with Probe(rig) as client:
            assert await client.value("$system.mode") == 1
    finally:
        for connection in idle:
            connection.close()


async def test_clients_that_vanish_leave_only_their_latest_sessions(rig):
    numbers = []
    for _ in range(limits.DETACHED_SESSIONS + 5):
        client = Probe(rig)
        await client.connect()
        numbers.append((await client.subscribe("tick")).id)
        client.disconnect_socket()
        with suppress(ConnectionError):
            await client.disconnect()
    async with Probe(rig) as client:
        taken = await client.ask("TransferSubscriptions", SubscriptionIds=numbers)
    assert names(taken.Results) == ["BadSubscriptionIdInvalid"] * 5 + ["Good"] * limits.DETACHED_SESSIONS


async def test_a_session_that_is_not_used_ends_with_its_subscriptions(rig):
    silent = Probe(rig)
    silent.session_timeout = 1
    async with silent, Probe(rig) as client:
        number = (await silent.subscribe("tick")).id

        async def has_ended():
            answer = await client.ask("TransferSubscriptions", SubscriptionIds=[number])
            return names(answer.Results) == ["BadSubscriptionIdInvalid"] or await asyncio.sleep(0.2)

        await eventually(has_ended)
        with pytest.raises(uaerrors.BadSessionIdInvalid):
            await silent.value("tick")


async def test_a_stalled_client_costs_bounded_memory_and_delays_nobody(fresh_plc, tmp_path):
    (tmp_path / "wide.yaml").write_text(WIDE)
    controller = fresh_plc(tmp_path / "wide.yaml", "--clock=manual", "--opcua-history=0", servers="opcua")
    async with Probe(controller) as stalled, Probe(controller) as client:
        behind = await stalled.subscribe("wide", queue=10_000, lifetime=10**6)
        stream = await client.subscribe("tick", queue=10_000)
        before = server_megabytes(controller)
        stalled.uaclient.protocol.transport.pause_reading()
        unread = [stalled.ask("Publish") for _ in range(50)] + [stalled.data(*["wide"] * 100) for _ in range(15)]
        unread = asyncio.gather(*unread)
        ticks = []
        for _ in range(20):  # 80 MB of changes
            await client.step(500)
            ticks += await stream.values()
        assert ticks == list(range(10_001))
        assert server_megabytes(controller) - before < 50
        stalled.uaclient.protocol.transport.resume_reading()
        messages = [data for answer in (await unread)[:50] for data in answer.NotificationMessage.NotificationData]
        late = [each.Value for message in messages for each in message.MonitoredItems]
        late += [data for _, data in await behind.changes()]
        assert late[-1].Value.Value[0] == 10_000
        assert OVERFLOW in {data.StatusCode.value for data in late}
