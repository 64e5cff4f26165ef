"""A momentary button's input never sticks, whatever ends while it is held."""

import asyncio
import sqlite3
from contextlib import closing

import aiohttp
import pytest

from plc import Controller
from plc.core.engine import Engine
from plc.core.requests import ModeCommand
from plc.frontend.loader import load
from plc.host.backup import folder_as_file
from plc.host.held_inputs import HeldInputs
from plc.host.state_file import read_saved
from tests.core.rig import Rig
from tests.support import wait_until
from tests.support.projects import processes_of, write_project

JOG = """
inputs:
  jog: {type: BOOL, retain: true, modbus: coil 0}
  auto: {type: BOOL, retain: true, modbus: coil 1}
"""


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "jog", JOG)


def stored(folder):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(folder_as_file(folder))
        return {name: value for name, (_, value) in read_saved(database).state.values.items()}


def test_a_held_input_is_stored_as_false_and_is_released_when_the_web_server_dies(run_plc, project, tmp_path):
    run = run_plc(project, "--state", tmp_path / "state", "--watchdog=60s", servers="modbus web")
    web = processes_of(run)["web"]

    async def hold_until_killed():
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{run.web}/api/live") as live:
            await live.send_json({"type": "hold", "id": 1, "name": "jog", "state": "pressed"})
            while (answer := await live.receive_json(timeout=30)).get("id") != 1:
                pass
            assert "scan" in answer  # so the scan that took the press is on disk
            values = stored(tmp_path / "state")
            assert (values["jog"], values["auto"]) == (b"\0", b"\1")
            web.kill()

    with Controller.connect(run.modbus_url, project) as plc:
        plc["auto"] = True
        asyncio.run(hold_until_killed())
        wait_until(lambda: plc["jog"] is False)


def test_a_release_outlasts_every_stop_and_is_written_once(project):
    rig = Rig(Engine(load(project)))
    core, held = rig.core, HeldInputs(rig.core)
    held.hold("web", "jog", "ann")
    rig.send({"jog": True}, "ann")
    core.scan()
    held.lose("modbus")
    assert not held.owed
    held.lose("web")
    for command in (ModeCommand.STOP, ModeCommand.RUN) * 2:
        core.command(command, "bob")
        held.queue_releases()
    assert rig["jog"] is True
    held.completed(core.scan())
    assert (rig["jog"], held.owed, core.machine.queue.waiting) == (False, {}, [])


def test_a_press_that_waits_on_the_manual_clock_is_not_retained(project):
    rig = Rig(Engine(load(project)), paused=True)
    held = HeldInputs(rig.core)
    held.hold("web", "jog", "ann")
    rig.send({"jog": True}, "ann")
    rig.send({"auto": True}, "ann")
    _, backlog = held.released(*rig.core.retained())
    assert [each.names() for each in backlog.requests] == [["auto"]]
