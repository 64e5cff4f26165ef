"""Clients that read back to back get what the event loop would have given them."""

import asyncio
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from plc.protocols.modbus import native_turn, rush
from plc.protocols.modbus.quick_reads import QuickReads, Route, Tally
from plc.protocols.modbus.service import Service
from plc.protocols.modbus.tcp import Admission, TcpServer
from tests.protocols.modbus.wire import Client, pdu, refusal, registers, tcp_frame
from tests.support import wait_until

pytestmark = pytest.mark.skipif(not rush.is_possible(), reason="only Linux on x86-64 has a rush")


class Cells(Service):
    """A read repeats the value at its address. A write takes a moment, as one that waits for a scan does."""

    def __init__(self):
        self.cells, self.notes = {}, []

    def serves(self, unit):
        return True

    def log(self, text):
        self.notes.append(text)

    def read(self, start, count):
        return bytes([3, 2 * count]) + self.cells.get(start, b"\0\0") * count if count else None

    def short_cut(self):
        frame, faults = SimpleNamespace(serial=0, image=b""), SimpleNamespace(active=[])
        link = SimpleNamespace(frame=lambda: frame, faults=faults, board=memoryview(bytearray(8)), generation=0)
        windows = SimpleNamespace(reply=self.read, snapshot=lambda *_, **__: None)
        return QuickReads(link, lambda unit, function: Route(windows, Tally()) if function == 3 else None)

    def answer(self, unit, request, client):
        async def write():
            await asyncio.sleep(0.001)
            self.cells[start] = request[3:]
            return request

        start = int.from_bytes(request[1:3])
        if request[0] == 6:
            return asyncio.ensure_future(write())
        return self.read(start, int.from_bytes(request[3:])) or refusal(request, 3)


@pytest.fixture
def served(monkeypatch):
    """The first read begins a rush, however slow this machine is. `rushed` has the requests that it took."""
    import uvloop

    for name, value in (("_READS", 1), ("_SECONDS", float("inf")), ("_FEWEST_A_TURN", 1)):
        monkeypatch.setattr(rush, name, value)
    rushed, answer, loop = [], native_turn.NativeTurn._answer, uvloop.new_event_loop()
    monkeypatch.setattr(native_turn.NativeTurn, "_answer", lambda *given: rushed.append(given) or answer(*given))
    failures = []
    loop.set_exception_handler(lambda _, context: failures.append(context))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def call(work):
        return asyncio.run_coroutine_threadsafe(work, loop).result()

    async def close():
        server._server.close()
        for connection in list(server.connections):
            connection._transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    server = TcpServer(Cells(), Admission(), rush=rush.Rush(failures.append))
    yield SimpleNamespace(at=("127.0.0.1", call(server.listen("127.0.0.1", 0))), server=server, rushed=rushed)
    call(close())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
    assert not failures


@contextmanager
def rushing(served):
    with Client(served.at) as client:
        before = len(served.rushed)
        wait_until(lambda: all(client.words(3, 99) for _ in range(20)) and len(served.rushed) > before)
        yield client


@pytest.mark.parametrize("clients", [1, 4])
def test_writes_refusals_and_pipelined_or_split_frames_keep_their_order(served, clients):
    def converse(address):
        chance, value = random.Random(address), 0
        with rushing(served) as client:
            for _ in range(300):
                requests, expected = [], []
                for _ in range(chance.choice([1, 1, 1, 1, 2, 30])):
                    if chance.random() < 0.03:
                        value += 1
                        requests.append(pdu(6, address, value))
                        expected.append(requests[-1])
                    else:
                        count = chance.randrange(20)
                        requests.append(pdu(3, address, count))
                        expected.append(bytes([3, 2 * count]) + registers(value) * count if count else b"\x83\3")
                frames = [tcp_frame(each, number) for number, each in enumerate(requests, 1)]
                if chance.random() < 0.1:
                    frames[:1] = frames[0][:5], frames[0][5:]
                for piece in frames if chance.random() < 0.5 else [b"".join(frames)]:
                    client.socket.sendall(piece)
                assert client.replies(len(requests)) == expected

    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(converse, range(clients)))


def test_a_reply_that_the_socket_takes_only_in_part_is_sent_whole(served, monkeypatch):
    chance, os = random.Random(0), native_turn.os

    def write(descriptor, data):
        if not (taken := chance.choice([0, 5, len(data)])):
            raise BlockingIOError
        return os.write(descriptor, data[:taken])

    monkeypatch.setattr(native_turn, "os", SimpleNamespace(write=write))
    with rushing(served) as client:
        client.write(pdu(6, 1, 7))
        replies, before = [], len(served.rushed)
        wait_until(
            lambda: replies.extend(client.words(3, 1, 50) for _ in range(100)) or len(served.rushed) > before + 30
        )
        assert replies == [[7] * 50] * len(replies)


@pytest.mark.parametrize("is_reset", [False, True])
def test_a_client_may_leave_in_the_middle_of_it(served, is_reset, monkeypatch):
    monkeypatch.setattr(native_turn, "_WAIT_MS", 200)
    with rushing(served) as client:
        client.send(pdu(3, 1, 1))
        if is_reset:
            client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
        else:
            client.socket.shutdown(socket.SHUT_WR)
            assert client.replies(1) == [b"\3\2\0\0"] and client.is_closed()
    wait_until(lambda: not served.server.connections and not served.server.rush._task)
    assert not served.server.rush._readers


def test_a_client_is_served_after_it_and_beside_it(served):
    with rushing(served) as first:
        with rushing(served):
            assert first.words(3, 1) == [0]
        wait_until(lambda: not served.server.rush._task)
        assert first.words(3, 1) == [0]


def test_spinning_in_vain_becomes_rare_and_success_brings_it_back():
    spinning = rush._Spinning()

    def spun_turns(is_in_vain):
        return len([spinning.note(is_in_vain) for _ in range(300) if spinning.is_due()])

    assert spun_turns(is_in_vain=True) < 15
    assert spun_turns(is_in_vain=False) > 230


def test_without_native_code_it_warns_once_and_goes_on(served, monkeypatch):
    monkeypatch.setattr(native_turn.turn_code, "__file__", "no such file")
    served.server.rush._log = (warnings := []).append
    with Client(served.at) as client:
        wait_until(lambda: client.words(3, 1) and warnings)
        assert all(client.words(3, 1) == [0] for _ in range(20))
    assert len(warnings) == 1 and "no such file" in warnings[0] and not served.rushed
