"""A client that polls a running controller sees everything that happens to it."""

import asyncio
import random
import re
from types import SimpleNamespace

import pytest
from asyncua import ua

from plc.client.http_client import WebClient
from plc.protocols.access import Account, Role, hash_password, write_accounts
from plc.protocols.opcua.wire import results
from tests.protocols.opcua.client import RIG, Probe, Type, eventually, item, names, target
from tests.protocols.opcua.raw import BODY, parameters, read_bytes, result_of
from tests.support import wait_until
from tests.support.projects import hung, processes_of
from tests.systems.examples import STATION, write_system

TAGS = ("flag", "lamp", "i16", "sum", "delay", "share", "share[1]", "tick", "state#ValueAsText", "table", "starts")


@pytest.fixture(scope="module")
def rig(module_plc, tmp_path_factory):
    folder, hashed = tmp_path_factory.mktemp("polled"), hash_password("secret")
    accounts = {role.label: Account(role.label, role, hashed) for role in Role}
    write_accounts(folder / "users.json", accounts)
    flags = ("--faults", "--allow-anonymous-writes", "--users", folder / "users.json", "--pki", folder / "pki")
    return module_plc(RIG, "--clock=manual", *flags, servers="opcua web")


@pytest.fixture
def web(rig):
    with WebClient(rig.web, rig.token) as client:
        yield client


async def polled(client, tags):
    """The reply to a repeated Read. It must hold what Reads of single tags get, which have no rows."""
    kept = await read_bytes(client, parameters(map(target, tags), "Source"))
    singles = [await read_bytes(client, parameters([target(tag)], "Source")) for tag in tags]
    assert (result_of(kept), kept[BODY]) == ("Good", results(each[BODY][4:-4] for each in singles))
    return kept[BODY]


async def test_each_poll_shows_what_another_server_has_just_acknowledged(rig, web):
    chance, replies = random.Random(1), set()
    actions = [
        lambda: web.write({"flag": chance.random() < 0.5, "divisors": [1, chance.randrange(2)]}),
        lambda: web.write({"state": chance.choice([0, 5]), "delay": f"{chance.randrange(2000)}ms"}),
        lambda: web.write({"i32": 1}, {"i32": chance.choice(["good", "uncertain", "bad"])}),
        lambda: web.force("sum", chance.randrange(9), chance.choice(["good", "bad"])),
        web.release,
        lambda: web.step(300),
    ]
    async with Probe(rig) as client:
        for number in range(40):
            chance.choice(actions)()
            web.write({"i16": number})
            web.step()
            assert (await client.values(*TAGS))[2] == number
            replies.add(await polled(client, TAGS))
        assert len(replies) == 40
        web.write({"flag": True})
        web.step()
        for mode, lamp in (("stop", False), ("run", True)):
            web.mode(mode)
            await polled(client, TAGS)
            assert (await client.values(*TAGS))[1] is lamp


async def test_a_kept_read_is_hit_by_injected_faults(rig, web):
    async with Probe(rig) as client:
        before = await polled(client, TAGS)
        web.inject("exception", count=1, protocol="opcua")
        assert result_of(await read_bytes(client, parameters(map(target, TAGS), "Source"))) == "BadDeviceFailure"
        web.clear_faults()
        assert await polled(client, TAGS) == before


async def test_a_kept_read_follows_a_change_of_user(rig):
    wanted = [target("flag", ua.AttributeIds.UserAccessLevel), *TAGS]
    async with Probe(rig) as client:
        for user, level in (("operator", 7), ("viewer", 5), ("engineer", 7)):
            await client.activate_session(user, "secret")
            assert [(await client.values(*wanted))[0] for _ in range(3)] == [level] * 3


async def test_a_kept_read_waits_for_the_writes_of_its_connection_and_follows_a_member(run_plc, tmp_path):
    system = 'controllers:\n  south: {project: station}\n  north: {project: station, opcua: "127.0.0.1:0"}\n'
    run, tags = run_plc(write_system(tmp_path, system, STATION), "--watchdog=1m"), ["setpoint", "level"] * 5
    port = wait_until(lambda: re.search(r"north: opcua=\S+:(\d+)", run.log()))[1]
    async with Probe(run) as whole, Probe(SimpleNamespace(opcua=f"opc.tcp://127.0.0.1:{port}")) as north:
        for number in range(1, 6):
            _, values = await asyncio.gather(north.write(item("setpoint", number, Type.Int16)), north.values(*tags))
            assert values[0] == number
            await whole.write(item("north.setpoint", -number, Type.Int16))
            assert (await north.values(*tags))[0] == -number
            assert names(await whole.data(*tags)) == ["BadNodeIdUnknown"] * 10  # the same bytes, on another port
            await polled(north, tags)


async def test_a_kept_read_shows_inputs_that_have_gone_stale(run_plc, tmp_path):
    (tmp_path / "rack.yaml").write_text("inputs: {level: {type: INT, modbus: holding 1}}\n")
    _, port = run_plc(tmp_path / "rack.yaml", servers="modbus").modbus
    project = tmp_path / "project.yaml"
    project.write_text(
        f'devices: {{rack: {{tcp: "127.0.0.1:{port}", timeout: 500ms}}}}\n'
        "inputs: {level: {type: INT, field: {device: rack, modbus: holding 1}}}\n"
    )
    run = run_plc(project, "--watchdog=1m", "--hang-timeout=1m", servers="opcua")
    async with Probe(run) as client:

        async def shows(status):
            return names(await client.data(*["level"] * 10)) == [status] * 10

        await eventually(lambda: shows("Good"))
        with hung(processes_of(run)["scan"]):
            await eventually(lambda: shows("Bad"))
            await polled(client, ["level"] * 10)
        await eventually(lambda: shows("Good"))
