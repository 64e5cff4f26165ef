"""The typed messages, over a real pair of sockets."""

import asyncio
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import pytest

from plc.backend.llvm.machine_code import compile_object
from plc.core.queue import Backlog
from plc.core.requests import Reason, Refused
from plc.frontend import loader
from plc.host import board, messages
from plc.host.caller import Caller
from plc.host.channel import TOKEN_SIZE, Channel, connect, encode
from plc.host.options import RunOptions
from plc.host.scan_process import run_scan
from tests.support import ROOT, wait_until

DIRECTIONS = [each for each in vars(messages).values() if isinstance(each, messages.Direction)]
CLASSES = [
    each
    for each in vars(messages).values()
    if isinstance(each, type) and issubclass(each, messages.Message)
    if each not in (messages.Message, messages.Question, messages.Answer)
]


@pytest.fixture
def ends():
    one, other = socket.socketpair()
    with one, other:
        yield one, other


def test_each_message_has_a_direction_and_a_code_of_its_own():
    assert {each for direction in DIRECTIONS for each in direction.classes.values()} == set(CLASSES)
    assert len({each.code for each in (*CLASSES, messages.Answer)}) == len(CLASSES) + 1


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_each_message_arrives_whole_however_it_is_cut(ends, kind):
    sent = kind(*(f"the {field.name}" for field in fields(kind)))
    if isinstance(sent, messages.Question):
        sent.numbered(2**40)
    channel = Channel(ends[1], next(each for each in DIRECTIONS if kind.code in each.classes))
    received = []
    for byte in encode(sent) * 2:
        ends[0].sendall(bytes([byte]))
        received += channel.receive()
    assert [(type(each), vars(each)) for each in received] == [(kind, vars(sent))] * 2


def test_a_message_of_another_direction_closes_the_channel_and_nothing_after_it_is_taken(ends):
    channel = Channel(ends[1], messages.SUPERVISOR_TO_SERVER)
    ends[0].sendall(b"".join(map(encode, [messages.StopServer(), messages.Quit(), messages.ClearReplyFaults()])))
    assert [type(each) for each in channel.receive()] == [messages.StopServer]
    assert (channel.closed, channel.error) == (True, f"an unknown message, with the code {messages.Quit.code:08x}")


def test_answers_find_their_questions_in_any_order_and_an_unknown_message_is_reported(ends):
    async def converse():
        closed = asyncio.get_running_loop().create_future()
        server = Caller(ends[0], messages.SCAN_TO_SERVER, pytest.fail, closed.set_result)
        scan = Channel(ends[1], messages.SERVER_TO_SCAN)
        step, room = server.ask(messages.Step(3)), server.ask(messages.GetRoom())
        first, second = scan.receive()
        scan.send(second.answer({"panel": 32}))
        scan.send(first.fail(Refused(Reason.STATE, "in STOP")))
        scan.send(messages.Quit())
        assert await room == {"panel": 32}
        with pytest.raises(Refused, match="in STOP"):
            await step
        assert "an unknown message" in await closed

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(converse())


def test_the_scan_drops_a_server_that_sends_what_it_must_not_and_serves_the_others(ends, counter, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)  # the scan loop runs in a thread of this process
    build, token = loader.load(counter), bytes(range(TOKEN_SIZE))
    program = messages.CompiledProgram(build.program.interface, build.program.memory, [compile_object(build)], [])
    supervisor = Channel(ends[0], messages.SCAN_TO_SUPERVISOR.with_answers())
    with ThreadPoolExecutor() as pool:
        scan = pool.submit(run_scan, ends[1], token, memoryview(bytearray(board.SIZE)).cast("q"))
        try:
            options = RunOptions(seed=0, token="", manual=True, priority=0)
            supervisor.send(messages.StartScan(program, Backlog([], []), options).numbered(1))
            address = wait_until(supervisor.receive)[0].result
            with connect(address, token) as one, connect(address, token) as other:
                wrong, right = (Channel(each, messages.SCAN_TO_SERVER.with_answers()) for each in (one, other))
                wrong.send(messages.Quit())
                assert "a server sent the scan process an unknown message" in wait_until(supervisor.receive)[0].text
                wait_until(lambda: wrong.receive() or wrong.closed)
                right.send(messages.Step(3).numbered(7))
                assert [vars(each) for each in wait_until(right.receive)] == [{"number": 7, "result": 3}]
        finally:
            supervisor.send(messages.Follow())  # no order of the supervisor's, so the scan ends with an error
        with pytest.raises(SystemExit, match="the supervisor sent the scan process an unknown message"):
            scan.result(timeout=30)


MISTAKES = """\
from typing import assert_never

from plc.host import messages
from plc.host.caller import Caller


async def mistakes(scan: Caller[messages.ScanToServer, messages.ServerToScan], got: messages.ScanToServer) -> None:
    scans: int = await scan.ask(messages.Step(1))
    scan.tell(messages.Folow())  # misspelt
    scan.tell(messages.Quit())  # only the supervisor may send it
    await scan.ask(messages.GetStatus())  # only the supervisor answers it
    await scan.ask(messages.Follow())  # no question
    await scan.ask(messages.Step("1"))  # a wrong field
    text: str = await scan.ask(messages.Step(1))  # the answer is an int
    messages.Step(1).answer("1")  # the same, at the other end
    match got:
        case messages.Frame() | messages.NewProgram() | messages.ProbesSet():
            pass
        case _:
            assert_never(got)  # one is not handled
"""


def test_mypy_finds_each_kind_of_mistake(tmp_path):
    (path := tmp_path / "mistakes.py").write_text(MISTAKES)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={tmp_path / 'cache'}", path]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    found = {int(line.partition("mistakes.py:")[2].split(":")[0]) for line in output.splitlines() if ": error" in line}
    assert found == {number for number, line in enumerate(MISTAKES.splitlines(), 1) if "  # " in line}, output
