"""Framing, order, limits and hostile bytes on the TCP port."""

import asyncio
import ipaddress
import socket
import struct
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.protocols.field.plant_device import PlantDevices
from plc.protocols.modbus import tcp
from plc.protocols.modbus.tcp import Admission
from tests.protocols.modbus.wire import BENCH, Client, pdu, refusal, registers, tcp_frame, write_coils, write_registers
from tests.support import wait_until
from tests.support.strategies import byte_strings, long_lists, one_in

PATTERN = pdu(4, 9012, 2)
PATTERN_REPLY = b"\4\4\1\2\3\4"


def test_a_pipelined_read_waits_for_the_write_before_it(client):
    requests = [each for level in range(10) for each in (pdu(6, 4, level), pdu(4, 2, 1))]
    client.send(*requests)
    assert client.replies(20)[1::2] == [b"\4\2" + registers(level) for level in range(10)]


def test_pipelined_writes_take_effect_and_are_answered_in_order(client):
    (started,) = client.words(4, 0)
    requests = [pdu(6, 0, 1), pdu(6, 0, 1), pdu(6, 1, 1), *(pdu(6, 5, value) for value in range(200))]
    client.send(*requests)
    assert client.replies(len(requests)) == [*requests[:2], refusal(requests[2], 2), *requests[3:]]
    assert (client.words(4, 0), client.words(3, 5)) == ([started + 2], [199])


def test_every_press_is_either_busy_or_one_pulse(client):
    (started,) = client.words(4, 0)
    press = pdu(5, 0, 0xFF00)
    client.send(*[press] * 60)
    replies = client.replies(60)
    assert set(replies) <= {press, refusal(press, 6)}
    assert replies[:32] == [press] * 32
    assert client.words(4, 0) == [started + replies.count(press)]


def test_a_write_followed_by_a_half_close_is_answered(client):
    client.send(pdu(6, 4, 17), pdu(4, 2, 1))
    client.socket.shutdown(socket.SHUT_WR)
    assert client.replies(2) == [pdu(6, 4, 17), b"\4\2" + registers(17)]
    assert client.is_closed()


def test_a_frame_may_come_a_byte_at_a_time(bench, client):
    with Client(bench.modbus) as other:
        for byte in tcp_frame(PATTERN, 0xBEEF):
            client.socket.send(bytes([byte]))
            assert other.is_served()
    assert client.receive() == (0xBEEF, 1, PATTERN_REPLY)


def test_a_bad_protocol_id_costs_only_its_own_frame(client):
    (started,) = client.words(4, 0)
    client.socket.sendall(tcp_frame(PATTERN, 1) + tcp_frame(pdu(6, 0, 1), 9, protocol=7) + tcp_frame(PATTERN, 2))
    assert client.replies(2) == [PATTERN_REPLY] * 2
    client.write(pdu(6, 30, 1))
    assert client.words(4, 0) == [started]


@pytest.mark.parametrize(
    "garbage", [bytes.fromhex("00010000ffff01"), bytes.fromhex("00010000000101"), bytes(12), b"GET / HTTP/1.1\r\n\r\n"]
)
def test_garbage_closes_the_connection_after_the_requests_before_it(client, garbage):
    client.socket.sendall(tcp_frame(pdu(6, 4, 3)) + garbage + tcp_frame(PATTERN))
    assert client.replies(1) == [pdu(6, 4, 3)]
    assert client.is_closed()


def test_a_client_that_does_not_read_is_held_back_and_loses_nothing(bench, client):
    for option in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        client.socket.setsockopt(socket.SOL_SOCKET, option, 65_536)
    frame, sent = tcp_frame(pdu(3, 0, 32)), 0
    client.socket.settimeout(0.5)
    with pytest.raises(TimeoutError):
        while sent < 100_000_000:
            sent += client.socket.send((frame * 1000)[sent % len(frame) :])
    with Client(bench.modbus) as other:
        reply = tcp_frame(other.ask(pdu(3, 0, 32)))
    client.socket.settimeout(30)
    count = sent // len(frame)
    with client.socket.makefile("rb") as stream:
        assert stream.read(count * len(reply)) == reply * count


def test_a_frame_that_breaks_off_closes_the_connection(monkeypatch, capsys):
    async def send_half():
        port = await tcp.TcpServer(PlantDevices([]), Admission()).listen("127.0.0.1", 0)
        with Client(("127.0.0.1", port)) as client:
            client.socket.send(tcp_frame(PATTERN)[:8])
            return await asyncio.to_thread(client.is_closed)

    monkeypatch.setattr(tcp, "_PARTIAL_FRAME_SECONDS", 0)
    assert asyncio.run(send_half())
    assert "the rest of a frame did not come" in capsys.readouterr().err


def test_an_open_port_with_no_allow_list_gets_a_warning(run_plc, bench):
    plc = run_plc(BENCH, "--modbus=0.0.0.0:0", "--modbus-read-only", servers="")
    wait_until(lambda: "warning: Modbus is open to the network with no allow-list" in plc.log())
    assert "warning: Modbus" not in bench.log()


def _below(limit):
    return st.integers(0, limit - 1)


_WORD_LISTS = st.lists(_below(65536), min_size=1, max_size=5)
_SOUND_REQUESTS = st.one_of(
    *(st.builds(pdu, st.just(function), _below(40), _below(40)) for function in (1, 2, 3, 4, 6)),
    st.builds(pdu, st.just(5), _below(25), st.just(0xFF00)),
    st.builds(write_coils, _below(25), st.lists(_below(2), min_size=1, max_size=11)),
    st.builds(write_registers, _below(32), _WORD_LISTS.map(lambda words: registers(*words))),
    st.builds(pdu, st.just(22), _below(32), _below(65536), _below(65536)),
    st.builds(pdu, st.just(23), _below(32), st.just(2), _below(32), st.just(2), data=byte_strings(4, 4)),
    st.tuples(st.just(43), st.just(14), _below(6), _below(8)).map(bytes),
)


@st.composite
def _requests(draw):
    request = bytearray(draw(byte_strings(1, 253) if draw(one_in(12)) else _SOUND_REQUESTS))
    for _ in range(draw(_below(3))):
        at = draw(_below(len(request)))
        request[at : at + draw(_below(2))] = draw(byte_strings(0, 1))
        request = request or bytearray(1)
    return bytes(request[:253])


@settings(max_examples=80)
@given(requests=long_lists(_requests(), 1, 100))
def test_every_fuzzed_request_gets_one_well_formed_reply(bench, requests):
    with Client(bench.modbus) as client:
        client.send(*requests)
        for request, reply in zip(requests, client.replies(len(requests)), strict=True):
            refusals = [refusal(request, code) for code in (1, 2, 3, 4, 6)]
            assert reply in refusals or reply[0] == request[0] < 0x80, (request.hex(), reply.hex())
        client.write(pdu(6, 30, 1))


@st.composite
def _broken_streams(draw):
    stream = bytearray(b"".join(tcp_frame(draw(_requests())) for _ in range(4)))
    stream[draw(_below(len(stream)))] = draw(_below(256))
    return bytes(stream[: draw(_below(len(stream) + 1))])


def test_fuzzed_streams_and_resets_disturb_nobody(bench, client):
    @settings(max_examples=300)
    @given(_broken_streams(), st.booleans())
    def check(stream, resets):
        with Client(bench.modbus) as rough:
            with suppress(ConnectionError):
                rough.socket.sendall(stream)
                if resets:
                    rough.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            assert client.is_served()

    check()
    assert "starting it again" not in bench.log()


@pytest.fixture(scope="module")
def guarded(module_plc):
    flags = (
        "--modbus-allow=127.0.0.1,127.0.1.0/24",
        "--modbus-read-only",
        "--modbus-connections=3",
        "--modbus-idle=2s",
    )
    return module_plc(BENCH, "--watchdog=1m", *flags, servers="modbus")


def is_served(endpoint, source=None):
    with suppress(ConnectionError), Client(endpoint, source) as client:
        return client.is_served()
    return False


def test_the_allow_list(guarded):
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("this system has only one loopback address")
    assert [is_served(guarded.modbus, source) for source in ("127.0.0.1", "127.0.1.9", "127.0.0.2")] == [
        True,
        True,
        False,
    ]
    wait_until(lambda: "not on the allow-list" in guarded.log())


def test_an_ipv4_client_of_an_ipv6_port_is_judged_by_its_ipv4_address():
    admission = Admission((ipaddress.ip_network("10.0.0.0/8"), ipaddress.ip_network("fe80::/64")))
    assert [admission.allows(host) for host in ("::ffff:10.1.2.3", "fe80::1%eth0", "::ffff:11.0.0.1")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "write", [pdu(5, 0, 0xFF00), pdu(6, 4, 1), pdu(22, 5, 0, 1), pdu(23, 0, 1, 4, 1, data=b"\0\1")]
)
def test_read_only(guarded, write):
    with Client(guarded.modbus) as client:
        assert client.ask(write) == refusal(write, 1)
        assert client.words(3, 4, 2) + client.words(4, 0) == [0, 0, 0]


def test_the_cap_on_connections_and_the_idle_limit(guarded):
    with ExitStack() as stack:
        busy, silent, dribbling = (stack.enter_context(Client(guarded.modbus)) for _ in range(3))
        assert silent.is_served() and dribbling.is_served()
        assert not is_served(guarded.modbus)
        dribbling.socket.send(tcp_frame(bytes(250))[:10])
        wait_until(lambda: busy.is_served() and guarded.log().count("it was idle for 2s") == 2)
        assert silent.is_closed() and dribbling.is_closed()
        assert busy.is_served() and is_served(guarded.modbus)
    assert "all 3 connections are in use" in guarded.log()


def test_many_reads_of_a_controller_are_counted_and_follow_its_writes(client):
    client.write(pdu(8, 10, 0))
    for level in range(5):
        client.write(pdu(6, 4, level))
        assert all(client.words(4, 2) == [level] for _ in range(400))
    assert client.ask(pdu(11)) == pdu(11, 0, 2005)
    assert client.ask(pdu(8, 14, 0)) == pdu(8, 14, 2007)
