"""The native code of a rush replies as the server's usual way does, and leaves to it whatever is unusual."""

import asyncio
import pickle
import random
import select
import socket
from contextlib import ExitStack

import pytest

from plc.core.faults import FaultKind, ReplyFault
from plc.core.requests import FaultCode, Mode
from plc.frontend.loader import load
from plc.host import messages
from plc.host.board import SIZE, Board
from plc.host.caller import Caller
from plc.host.channel import encode
from plc.host.link import Link
from plc.host.options import RunOptions
from plc.host.roles import ProcessRole
from plc.model.paged import PagedBytes
from plc.protocols.modbus import native_turn, rush, server, turn_code
from tests.project.building import build
from tests.protocols.modbus.random_maps import random_frame, random_map, random_read
from tests.protocols.modbus.wire import pdu, tcp_frame

pytestmark = pytest.mark.skipif(not rush.is_possible(), reason="only Linux on x86-64 has a rush")

COPIED = """
modbus: {unmapped: keep}
inputs:
  words: {type: UINT, size: 200, modbus: holding %d}
  reals: {type: REAL, size: 150, modbus: {at: input 900, order: CDAB}}
  bits: {type: BOOL, size: 2500, modbus: coil 3}
  contact: {type: BOOL, modbus: discrete 1030}
"""


class Bench:
    """A server's link, to a scan that the test plays, and one client in a rush."""

    def __init__(self, stack, interface):
        self.chance, self.serial, self.generation, self.in_python = random.Random(0), 0, -1, 0
        pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(3)]
        (self.scan, to_scan), (_, to_supervisor), (self.client, self.served) = pairs
        self.served.setblocking(False)
        self.epoll, self.board = stack.enter_context(select.epoll()), memoryview(bytearray(SIZE)).cast("q")
        self.epoll.register(self.served, select.EPOLLIN)
        self.publish(interface)

        async def join():
            caller = Caller(to_supervisor, messages.SUPERVISOR_TO_SERVER, print, print)
            self.link = Link(ProcessRole.MODBUS, RunOptions(0, ""), to_scan, caller, self.board)
            await self.link.started.wait()

        stack.enter_context(asyncio.Runner()).run(join())
        services = server._services(self.link)
        self.port, self.twin = services(None, ""), services(None, "")
        self.reads, self.turn = self.port.short_cut(), native_turn.NativeTurn(turn_code.machine_code())
        reply = self.reads.reply

        def counted(request):
            self.in_python += 1
            return reply(request)

        self.reads.reply = counted

    def publish(self, interface=None):
        if interface:
            self.interface, self.generation = interface, self.generation + 1
            self.scan.sendall(encode(messages.NewProgram(self.generation, pickle.dumps(interface))))
        self.serial += 1
        image = bytearray(random_frame(self.chance, self.interface).image)
        for member in getattr(self.interface, "members", ()):
            image[member.mode] = Mode.RUN
        self.scan.sendall(
            encode(messages.Frame(self.serial, 1, 0.0, bytes(image), Mode.RUN, FaultCode.NONE, "", False, ()))
        )
        self.board[Board.SERIAL] = self.serial

    def send(self, frame):
        """Gives the reply, or None if the turn has left the request to the connection."""
        self.client.sendall(frame)
        while not (outcome := self.turn.take(self.epoll.fileno(), self.reads, 0)).taken:
            pass
        if outcome.leftover:
            assert outcome.leftover == (self.served.fileno(), frame, b"")
            return None
        return self.client.recv(300)

    def compare(self, reads, units=(1,)):
        """Gives the number of reads that were answered."""
        answered = 0
        for number in range(reads):
            unit, request = self.chance.choice(units), pdu(*random_read(self.chance))
            reply, expected = self.send(tcp_frame(request, number, unit)), self.twin.answer(unit, request, "test")
            assert reply == (None if expected[0] & 0x80 else tcp_frame(expected, number, unit)), request.hex()
            answered += reply is not None
        return answered


@pytest.fixture
def bench_of(monkeypatch):
    monkeypatch.setattr(native_turn, "_WAIT_MS", 0)
    monkeypatch.setattr(native_turn, "_TURN_NS", 10**12)
    with ExitStack() as stack:
        yield lambda interface: Bench(stack, interface)


def copied(first=900):
    return build(COPIED % first).program.interface


@pytest.mark.parametrize("unmapped", [None, "", ", unmapped: refuse"])
def test_it_replies_as_python_does_and_counts_its_reads(bench_of, unmapped):
    bench, answered = bench_of(copied() if unmapped is None else random_map(random.Random(0), unmapped)), 0
    for _ in range(3):
        answered += bench.compare(500)
        bench.publish()
    assert 1500 - bench.in_python > answered / 3 > 50
    assert bench.port.answer(1, pdu(11), "test") == pdu(11, 0, answered)


def test_each_member_behind_a_gateway_gives_its_own_values(bench_of, tmp_path):
    (tmp_path / "device.yaml").write_text(COPIED % 900)
    (tmp_path / "system.yaml").write_text("controllers: {device: {project: device.yaml, count: 3, unit: 1}}")
    bench = bench_of(load(tmp_path).program.interface)
    for _ in range(2):
        assert bench.compare(600, units=(1, 2, 3, 4, 255)) > 150
        bench.publish()


def test_it_follows_an_online_change_a_spare_address_and_a_paged_image(bench_of, monkeypatch):
    bench = bench_of(copied())
    bench.compare(200)
    bench.publish(copied(first=1000))
    bench.compare(200)
    read, write = tcp_frame(pdu(3, 950, 1)), pdu(6, 950, 7)
    assert bench.send(read) == bench.send(read) == tcp_frame(b"\3\2\0\0")
    assert bench.port.answer(1, write, "test") == write
    assert bench.send(read) == bench.send(read) == tcp_frame(b"\3\2\0\7")
    for largest in (10**6, 0):
        monkeypatch.setattr(native_turn, "_LARGEST_JOINED", largest)
        for _ in range(2):
            image = PagedBytes.of(random_frame(bench.chance, bench.interface).image)
            bench.link._receive(messages.Frame(bench.serial, 1, 0.0, image, Mode.RUN, FaultCode.NONE, "", False, ()))
            bench.compare(100)


def test_a_frame_that_comes_during_a_turn_is_not_missed(bench_of):
    bench, read = bench_of(copied()), pdu(3, 900, 50)
    before, serve = bench.send(tcp_frame(read)), bench.turn._serve

    def serve_after_a_frame(turn):
        bench.turn._serve = serve
        bench.publish()
        return serve(turn)

    bench.turn._serve = serve_after_a_frame
    assert before != bench.send(tcp_frame(read)) == tcp_frame(bench.twin.answer(1, read, "test"))


def test_it_leaves_other_frames_and_injected_faults_to_the_connection(bench_of):
    bench, read = bench_of(copied()), tcp_frame(pdu(3, 900, 1))
    assert bench.send(read)
    for frame in (read[:11], read + read, read[:3] + b"\1" + read[4:], read[:5] + b"\7" + read[6:]):
        assert bench.send(frame) is None
    bench.link.faults.add(ReplyFault(FaultKind.DROP, seed=0))
    assert bench.send(read) is None
    bench.link.faults.active.clear()
    assert bench.send(read)


def test_a_reply_that_the_client_cannot_take_is_left_to_the_connection(bench_of):
    bench, read = bench_of(copied()), tcp_frame(pdu(3, 900, 125))
    reply, leftover = bench.send(read), None
    while not leftover:
        bench.client.sendall(read)
        leftover = bench.turn.take(bench.epoll.fileno(), bench.reads, 0).leftover
    assert (leftover.received, leftover.unsent, bench.in_python) == (b"", reply, 1)
