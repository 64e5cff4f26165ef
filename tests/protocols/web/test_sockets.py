"""The WebSockets, and clients that stop reading."""

import asyncio
import base64
import json
import socket
from contextlib import ExitStack, asynccontextmanager
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest

from plc.client.http_client import WebClient
from tests.protocols.web.support import bearer
from tests.support import wait_until

NOISY = """
format: 1
cycle: 2ms
inputs:
  knob: INT
  zeros: {type: LINT, size: 1000}
blocks:
  count: {type: ADD, in: [prev count.out, 1000000007], with: {type: LINT}}
  spread: {type: ADD, each: zeros, in: [zeros, count.out]}
outputs:
  noise: {from: spread.out}
"""


@asynccontextmanager
async def opened(controller, path="/api/live", **options):
    async with aiohttp.ClientSession() as session, session.ws_connect(controller.web + path, **options) as live:
        yield live


async def until(live, kind, condition=lambda message: True):
    """All messages up to the first of this type that meets the condition."""
    messages = [await live.receive_json(timeout=60)]
    while messages[-1]["type"] != kind or not condition(messages[-1]):
        messages.append(await live.receive_json(timeout=60))
    return messages


def test_a_screen_gets_everything_and_then_changes_before_their_answers(conveyor, client):
    async def scenario():
        async with opened(conveyor) as live:
            session, project, state = await until(live, "state")
            assert (session["role"], project["name"], state["mode"]) == ("operator", "conveyor", "RUN")
            assert state["values"].keys() == {tag["name"] for tag in project["tags"]}
            await live.send_json({"type": "write", "id": 7, "values": {"gear": 4}})
            *before, answer = await until(live, "answer")
            assert answer["id"] == 7
            assert [each["values"] for each in before if each["values"]] == [{"gear": 4, "ratio": 25, "engaged": 4}]
            for text in ("{", '{"type": "force"}', '{"type": "write", "values": {"speed": -1}}'):
                await live.send_str(text)
                assert (await until(live, "answer"))[-1]["error"]

    asyncio.run(scenario())


def test_one_connections_presses_are_taken_in_order_and_none_is_lost(conveyor, client):
    async def scenario():
        async with opened(conveyor) as live:
            for number in range(20):
                await live.send_json({"type": "write", "id": number, "values": {"panel.start": True}})
            answers = await until(live, "answer", lambda answer: answer["id"] == 19)
            return [answer["scan"] for answer in answers if answer["type"] == "answer"]

    scans = asyncio.run(scenario())
    assert len(scans) == 20
    assert scans == sorted(set(scans))


@pytest.mark.parametrize("path", ["/api/live", "/api/engineering/live"])
def test_a_foreign_page_gets_no_socket(conveyor, path):
    async def scenario():
        async with opened(conveyor, path, origin="http://other.example"):
            pass

    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        asyncio.run(scenario())


def test_the_engineers_socket_tells_nothing_without_the_token(conveyor):
    async def scenario():
        async with opened(conveyor, "/api/engineering/live") as live:
            await live.send_json({"type": "token", "token": "wrong"})
            await live.send_json({"type": "watch", "id": 2, "names": ["secret.out"]})
            return await until(live, "answer", lambda answer: answer["id"] == 2)

    messages = asyncio.run(scenario())
    assert {message["type"] for message in messages} == {"session", "heartbeat", "answer"}
    assert [message["reason"] for message in messages if message["type"] == "answer"] == ["unauthorized"] * 2


def test_the_engineer_sees_a_pulse_and_a_scan_exact_trend(conveyor, client):
    async def scenario():
        start = client.pause()
        async with opened(conveyor, "/api/engineering/live") as live:
            await live.send_json({"type": "token", "token": conveyor.token})
            await live.send_json({"type": "watch", "names": ["panel.start", "gone"]})
            await live.send_json({"type": "trend", "names": ["panel.start", "secret.out"]})
            await until(live, "trend")
            client.write({"panel.start": True})
            client.step(50)
            return start, await until(live, "trend", lambda trend: trend["scan"] == start + 50)

    start, messages = asyncio.run(scenario())
    points = [tuple(point[:3]) for message in messages for point in message.get("points", ())]
    assert [point[1:] for point in points if point[0] == "panel.start"] == [(start + 1, True), (start + 2, False)]
    assert [point[1:] for point in points if point[0] == "secret.out"] == [(n, n) for n in range(start + 1, start + 51)]
    states = [message for message in messages if message["type"] == "state"]
    assert any("panel.start" in state["pulses"] or state["values"].get("panel.start") for state in states)


def test_looking_elsewhere_costs_the_trend_no_scan(conveyor, client):
    async def scenario():
        async with opened(conveyor, "/api/engineering/live", headers=bearer(conveyor.token)) as live:
            messages = []
            for other in ("gear", "speed", "ratio", "delay", "running"):
                await live.send_json({"type": "watch", "names": [other]})
                await live.send_json({"type": "trend", "names": ["secret.out", other]})
                messages += await until(live, "state", lambda state, other=other: other in state["values"])
            return messages

    scans = [
        point[1] for each in asyncio.run(scenario()) for point in each.get("points", ()) if point[0] == "secret.out"
    ]
    assert sorted(set(scans)) == list(range(scans[0], scans[-1] + 1))


def _stalled(controller, path, upgrade):
    """A client that asks for a stream and never reads."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", urlsplit(controller.web).port))
    key = base64.b64encode(bytes(16)).decode()
    more = f"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n"
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{more * upgrade}\r\n".encode())
    return connection


def test_stalled_clients_cost_bounded_memory_and_delay_nobody(fresh_plc, tmp_path):
    (tmp_path / "noisy.yaml").write_text(NOISY)
    controller = fresh_plc(tmp_path / "noisy.yaml", "--clock=manual", servers="web")
    port = urlsplit(controller.web).port
    children = psutil.Process(controller.process.pid).children(recursive=True)
    server = next(child for child in children if any(each.laddr.port == port for each in child.net_connections()))
    with ExitStack() as stack, WebClient(controller.web, controller.token, timeout=60) as client:
        stack.enter_context(_stalled(controller, "/api/live", upgrade=True))
        watcher = stack.enter_context(_stalled(controller, "/api/watch", upgrade=False))
        wait_until(lambda: len(client.status()["clients"]["web"]) == 2)

        def memory_after(rounds):
            for knob in range(rounds):
                client.write({"knob": knob})
                client.step(25)
                assert client.read("knob")["values"] == {"knob": knob}
            return server.memory_info().rss

        before = memory_after(10)
        assert memory_after(40) - before < 6_000_000  # the watcher alone was due 14 MB of text meanwhile

        watcher.settimeout(60)
        rows = (json.loads(line) for line in watcher.makefile("rb") if line.startswith(b"{"))
        missed = 0
        for row in rows:
            missed += row.get("missed", 0)
            if row["scan"] == 50 * 25:
                break
        assert missed > 0
