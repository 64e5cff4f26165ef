"""On the real clock: order, faults, online change and what the engineering view is told."""

import asyncio
import itertools
import time

import pytest
from asyncua import ua

from plc.client.http_client import WebClient
from tests.protocols.opcua.client import RIG, Probe, Type, eventually, item, names
from tests.support import plc_command, wait_until
from tests.support.projects import write_project


@pytest.fixture(scope="module")
def rig(module_plc):
    return module_plc(RIG, "--faults", "--watchdog=10m", servers="opcua web")


@pytest.fixture
def web(rig):
    with WebClient(rig.web, token=rig.token) as client:
        yield client
        client.clear_faults()


async def test_a_write_is_answered_once_its_scan_is_published(rig):
    async with Probe(rig) as writer, Probe(rig) as reader:
        for value in range(1, 20):
            await writer.write(item("i32", value, Type.Int32), item("i16", value, Type.Int16))
            assert await reader.value("sum") == 2 * value


async def test_requests_of_one_connection_take_effect_in_order(rig):
    async with Probe(rig) as client:
        requests = [
            each for n in range(10) for each in (client.write(item("u16", n, Type.UInt16)), client.value("u16"))
        ]
        assert (await asyncio.gather(*requests))[1::2] == list(range(10))


async def test_no_read_mixes_two_scans(rig):
    async with Probe(rig) as client:
        seen = set()
        while len(seen) < 5:
            values = set(await client.values(*["tick", "tock"] * 500))
            assert len(values) == 1
            seen |= values


async def test_a_read_has_one_scan_count_and_it_never_goes_back(run_plc, tmp_path):
    blinker = "cycle: 1ms\nblocks: {t: {type: TON, in: not prev t.q, pt: 5ms}}\noutputs: {q: t.q}\n"
    async with Probe(run_plc(write_project(tmp_path, blinker), "--watchdog=10m", servers="opcua")) as client:
        counts = [set(await client.values(*["$system.scans"] * 300)) for _ in range(15)]
    assert all(len(each) == 1 for each in counts)
    assert all(min(before) <= min(after) for before, after in itertools.pairwise(counts))


async def test_presses_from_many_clients_give_one_pulse_each_in_the_scan_that_they_name(rig):
    class Handler(list):
        def datachange_notification(self, node, value, data):
            self.append(value)

    async def press():
        async with Probe(rig) as client:
            return [(await client.call("panel.start()")).OutputArguments[0].Value for _ in range(10)]

    async with Probe(rig) as client:
        subscription = await client.create_subscription(50, pulses := Handler())
        await subscription.subscribe_data_change(client.node("pulse"))
        scans = sorted(itertools.chain(*await asyncio.gather(*(press() for _ in range(4)))))
        assert min(after - before for before, after in itertools.pairwise(scans)) >= 2
        await eventually(lambda: asyncio.sleep(0, len(pulses) >= 81))
        assert pulses == [False, *[True, False] * 40]


async def test_stepping_needs_the_manual_clock(rig):
    async with Probe(rig) as client:
        assert names([await client.call("$system.step()")]) == ["BadInvalidState"]


async def test_uncertain_quality_is_an_uncertain_status(rig, web):
    web.write({"i32": 1}, quality={"i32": "uncertain"})
    async with Probe(rig) as client:
        assert names(await client.data("i32", "sum", "i16")) == ["Uncertain", "Uncertain", "Good"]
        await client.write(item("i32", 1, Type.Int32))
        assert names(await client.data("sum")) == ["Good"]


async def test_clients_and_refusals_are_listed(rig, web):
    async with Probe(rig) as client:
        port = client.uaclient.protocol.transport.get_extra_info("sockname")[1]
        name = f"opcua 127.0.0.1:{port}"
        await client.write(item("speed", 101.0, Type.Float))
        refusal = wait_until(lambda: [each for each in web.status()["refusals"] if each["client"] == name])[0]
        assert "'speed' takes 0.0 to 100.0" in refusal["reason"]
        wait_until(lambda: name in web.status()["clients"]["opcua"])
    wait_until(lambda: name not in web.status()["clients"]["opcua"])


async def test_injected_faults_hit_the_replies(rig, web):
    async with Probe(rig) as client, Probe(rig) as witness:
        await client.write(item("u8", 0, Type.Byte))
        web.inject("exception", count=1, protocol="opcua")
        assert await client.value(ua.ObjectIds.Server_ServerStatus_State) == 0
        with pytest.raises(ua.uaerrors.BadDeviceFailure):
            await client.write(item("u8", 1, Type.Byte))

        web.inject("late", count=1, delay="200ms")
        started = time.monotonic()
        assert await client.value("u8") == 0
        assert time.monotonic() - started >= 0.19

        web.inject("drop", count=1)
        dropped = asyncio.ensure_future(client.write(item("u8", 2, Type.Byte)))
        await asyncio.sleep(0)
        assert await client.value("u8") == 2
        assert not dropped.done()
        dropped.cancel()

        web.inject("disconnect", count=1)
        with pytest.raises(ConnectionError):
            await client.write(item("u8", 3, Type.Byte))
        assert await witness.value("u8") == 2


async def test_a_fault_gives_bad_quality_safe_values_and_its_reason(run_plc, tmp_path):
    (tmp_path / "spin.st").write_text(
        "PROGRAM spin VAR_INPUT hang : BOOL; note : STRING; END_VAR VAR_OUTPUT n : DINT; END_VAR\n"
        "WHILE hang DO n := n + 1; END_WHILE; END_PROGRAM"
    )
    async with Probe(run_plc(tmp_path / "spin.st", servers="opcua")) as client:
        assert await client.write(item("note", "Привет"), item("note", "x" * 999)) == ["Good", "BadOutOfRange"]
        stream = await client.subscribe("note", "$system.mode")
        assert await stream.values() == ["Привет", 1]
        assert await client.write(item("hang", True)) == ["BadInvalidState"]
        changes = [(data.Value.Value, data.StatusCode.name) for _, data in await stream.changes()]
        assert changes == [("Привет", "BadDeviceFailure"), (2, "Good")]
        assert "loop budget" in await client.value("$system.fault_reason")
        assert names([*await client.data("n"), await client.call("$system.run()")]) == [
            *("BadDeviceFailure", "BadInvalidState")
        ]
        assert (await client.call("$system.reset()")).OutputArguments[0].Value == 0
        assert names(await client.data("n")) == ["Good"]


async def test_an_online_change_keeps_sessions_subscriptions_and_history(run_plc, tmp_path):
    controller = run_plc(RIG, "--clock=manual", servers="opcua web")
    changed = tmp_path / "rig.yaml"
    edits = RIG.read_text("utf-8").replace("  i8: SINT\n", "  fresh: {type: LREAL, size: 9}\n")
    changed.write_text(edits.replace("max: 100,", "max: 90,").replace("u8: USINT", "u8: REAL"), "utf-8")

    def load(project):
        done = plc_command("load", project, "--url", controller.web, "--token", controller.token, "--move-addresses")
        assert done.returncode == 0, done.stderr

    async with Probe(controller) as client:
        await client.step(2)
        stream = await client.subscribe("tick", "i8", "u8", "speed#EURange", "i16")
        await stream.changes()
        load(changed)
        await client.step(2)
        changes = [(name, data.Value.Value, data.StatusCode.name) for name, data in await stream.changes()]
        assert changes == [
            ("i8", None, "BadNodeIdUnknown"),
            ("speed#EURange", ua.Range(0, 90), "Good"),
            ("u8", 0.0, "Good"),
            ("tick", 3, "Good"),
            ("tick", 4, "Good"),
        ]
        assert [each.Value.Value for each in await client.node("tick").read_raw_history()] == [4, 3, 2, 1, 0]
        assert await client.write(item("fresh[8]", 1.0), item("i8", 1, Type.SByte)) == ["Good", "BadNodeIdUnknown"]
        load(RIG)
        assert ("i8", "Good") in [(name, data.StatusCode.name) for name, data in await stream.changes()]
