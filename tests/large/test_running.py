"""`plc run` with a large memory, through real clients."""

import asyncio
import json
from contextlib import suppress

import aiohttp
from playwright.sync_api import expect
from pymodbus.client import ModbusTcpClient

from plc import Controller
from plc.client.http_client import WebClient
from tests.large.logger import LOGGER, write_logger
from tests.protocols.opcua.client import Probe
from tests.support import plc_command, wait_until
from tests.support.projects import health, processes_of


def place(scan):
    return scan * 7919 % 100_000


def is_serving(run):
    with suppress(OSError):
        return health(run)


def lamp_and_level(run):
    with ModbusTcpClient(run.modbus[0], port=run.modbus[1]) as client:
        return client.read_coils(0).bits[0], client.read_holding_registers(0).registers[0]


def test_every_server_shows_what_a_controller_in_process_has(run_plc, tmp_path):
    asyncio.run(compare_all_servers(run_plc, tmp_path))


async def compare_all_servers(run_plc, tmp_path):
    project, recording = write_logger(tmp_path / "logger"), tmp_path / "run.jsonl"
    run, twin = run_plc(project, "--clock=manual", "--record", recording), Controller.load(project)
    async with (
        Probe(run) as client,
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{run.web}/api/live?arrays=changes") as live,
    ):
        stream, shown, sizes = await client.subscribe(f"log[{place(3)}]", "n"), {}, []

        async def follow(scan, mode="RUN"):
            while (shown.get("scan"), shown.get("mode")) != (scan, mode):
                if (message := json.loads(text := await live.receive_str(timeout=60)))["type"] == "state":
                    shown.update(message["values"], scan=message["scan"], mode=message["mode"])
                    sizes.append(len(text))
                    for name, runs in message.get("elements", {}).items():
                        for first, values in runs:
                            shown[name][first : first + len(values)] = values

        await follow(0)
        with WebClient(run.web, run.token) as web:
            for way in range(10):
                web.write(values := {"way": way, "at": 1111 * way, "passes": 20})
                twin.write(values)
                twin.step(24)
                await follow(web.step(25))
            everything = web.read()["values"]
            assert everything == {name: twin[name] for name in everything} == {name: shown[name] for name in everything}
            assert await client.values("log", "rows[4]") == [twin["log"], twin["rows[4]"]]
            assert max(sizes[1:]) < sizes[0] / 5
            changes = [(name, data.Value.Value) for name, data in await stream.changes()]
            assert [value for name, value in changes if name == "n"] == list(range(251))
            assert [value for name, value in changes if name != "n"] == [0, 3]
            history = await client.node("log[70000]").read_raw_history(numvalues=1)
            assert [each.Value.Value for each in history] == [225]

            assert lamp_and_level(run) == (True, 999)
            web.mode("stop")
            await follow(250, "STOP")
            assert (lamp_and_level(run), shown["lamp"], await client.value("lamp")) == ((False, 999), False, False)
            web.mode("run")
            web.force("log[1021]", 7)
            web.step(1)
            assert await client.values("log[1021]", "log[2042]") == [7, 251]
            web.release()

            (source := project / LOGGER.name).write_text(source.read_text().replace("n, at,", "added, n, at,"))
            done = await asyncio.to_thread(plc_command, "load", project, "--url", run.web, "--token", run.token)
            assert done.returncode == 0, done.stderr
            web.step(60)
            assert await client.values(f"log[{place(3)}]", "log[2042]") == [3, 311]
            async with session.get(f"{run.web}/api/live?arrays=some") as refused:
                assert (refused.status, "whole, changes or start" in await refused.text()) == (400, True)
    run.stop()
    done = plc_command("replay", recording)
    assert done.returncode == 0 and "to scan 311: 10 inputs, 4 checksums match" in done.stdout, (
        done.stdout + done.stderr
    )


def test_a_new_server_gets_the_whole_image_and_a_kill_leaves_a_whole_scan(run_plc, tmp_path):
    run = run_plc(LOGGER, "--state", tmp_path, servers="web")
    old = processes_of(run)["web"]
    old.kill()
    wait_until(lambda: processes_of(run).get("web", old) != old and is_serving(run))
    with WebClient(run.web, run.token) as web:
        seen = web.read("n", "log")["values"]
        assert {at: n for at, n in enumerate(seen["log"]) if n} == {place(n): n for n in range(1, seen["n"] + 1)}
        scan = web.write({"flags[19999]": 5})
        run.process.kill()
    run.stop()
    run = run_plc(LOGGER, "--state", tmp_path, "--clock=manual", servers="web")
    with WebClient(run.web, run.token) as web:
        kept = web.read("n", "log", "flags[19999]")["values"]
    assert kept["n"] >= scan and kept["flags[19999]"] == 5
    assert {at: n for at, n in enumerate(kept["log"]) if n} == {place(n): n for n in range(1, kept["n"] + 1)}


def test_the_panel_and_a_screen_follow_long_arrays(run_plc, page):
    run = run_plc(LOGGER, "--clock=manual", servers="web")
    page.goto(run.web)
    expect(page.locator("[data-name=log] .cells")).to_contain_text("of 100000")
    page.evaluate("async () => { window.screen_plc = (await import('/hmi/client.js')).connect(); }")
    page.wait_for_function("() => screen_plc.state.connected")
    with WebClient(run.web, run.token) as web:
        web.write({"log[5]": 55, "flags[19999]": 9})
        web.step(2)
    expect(page.locator("[title='log[5]']")).to_have_text("55")
    page.wait_for_function(
        f"() => screen_plc.state.values.log[{place(2)}] === 2 && screen_plc.state.values.flags[19999] === 9"
    )
