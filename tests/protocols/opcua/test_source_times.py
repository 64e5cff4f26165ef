"""A tag's source timestamp is the time of its own last change."""

import random
from dataclasses import replace

import pytest
from asyncua import ua

from plc.core.requests import FaultCode, Mode
from plc.host.messages import Frame
from plc.model.datatypes import DINT, string
from plc.model.program import Header, Interface, Tag
from plc.protocols.opcua import limits
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.values import InImage
from plc.protocols.opcua.wire import ticks
from tests.protocols.opcua.client import RIG, Probe, Type, item
from tests.support import plc_command


async def times(client, *names):
    return [each.SourceTimestamp for each in await client.data(*names)]


def frame(second, image, mode=Mode.RUN):
    return Frame(second, second, second, bytes(image), mode, FaultCode.NONE, "", False, ())


@pytest.mark.parametrize("depth", [0, 10])
async def test_reads_subscriptions_and_history_agree_on_the_time(run_plc, depth):
    async with Probe(run_plc(RIG, "--clock=manual", f"--opcua-history={depth}", servers="opcua")) as client:
        early = await client.subscribe("table[1]", "i8")
        [start] = await times(client, "u8")
        await client.apply(item("i8", 1, Type.SByte), item("table", [1, 1, 0, 0], Type.Int16))
        [first] = await times(client, "tick")
        await client.apply(item("i8", 1, Type.SByte), item("table[0]", 2, Type.Int16))
        [second] = await times(client, "tick")
        await client.step(600)
        expected = {"u8": start, "i8": first, "table[0]": second, "table[1]": first, "table[2]": start, "table": second}
        assert start < first < second
        assert await times(client, *expected) == [*expected.values()]
        assert [data.SourceTimestamp for _, data in await early.changes()] == [start, start, first, first]
        initial = await (await client.subscribe(*expected)).changes()
        assert {name: data.SourceTimestamp for name, data in initial} == expected
        assert all(data.ServerTimestamp > second for _, data in initial)
        for name, time in expected.items() if depth else ():
            assert (await client.node(name).read_raw_history())[0].SourceTimestamp == time


@pytest.mark.parametrize("wanted", ["Source", "Server", "Neither"])
async def test_a_notification_has_the_timestamps_that_were_asked_for(run_plc, wanted):
    async with Probe(run_plc(RIG, "--clock=manual", servers="opcua")) as client:
        [start] = await times(client, "u8")
        [(_, data)] = await (await client.subscribe("u8", timestamps=ua.TimestampsToReturn[wanted])).changes()
        assert data.SourceTimestamp == (start if wanted == "Source" else None)
        assert data.ServerTimestamp > start if wanted == "Server" else data.ServerTimestamp is None


async def test_quality_and_safe_values_are_changes_and_an_online_change_is_not(run_plc, tmp_path):
    controller = run_plc(RIG, "--clock=manual", servers="opcua web")
    edited = tmp_path / "rig.yaml"
    edited.write_text(RIG.read_text("utf-8").replace("  i8: SINT\n", "  fresh: LREAL\n  i8: INT\n"), "utf-8")
    async with Probe(controller) as client:
        await client.apply(item("divisors", [1000, 1000], Type.Int16), item("flag", True))
        await client.apply(item("divisors", [1000, 0], Type.Int16))
        good, bad = await client.data("share[0]", "share[1]")
        assert good.Value == bad.Value
        assert good.SourceTimestamp < bad.SourceTimestamp

        kept = ("flag", "share[0]", "divisors[1]", "lamp", "u64")
        before = await times(client, *kept)
        done = plc_command("load", edited, "--url", controller.web, "--token", controller.token, "--move-addresses")
        assert done.returncode == 0, done.stderr
        assert await times(client, *kept) == before
        assert min(await times(client, "fresh", "i8")) > max(before)

        await client.call("$system.stop()")
        flag, lamp = await times(client, "flag", "lamp")
        assert flag == before[0] < lamp


@pytest.mark.parametrize("many", [0, 1000])
def test_the_times_are_those_that_comparing_every_tag_in_every_scan_would_give(monkeypatch, many):
    monkeypatch.setattr(limits, "MANY_TAGS", many)
    chance, array = random.Random(1), Tag("a", DINT.array(700), Header.SIZE + 2, Header.SIZE + 2802)
    sources = [InImage(tag) for tag in (array, *array.elements())]
    image = bytearray(array.quality_offset + 700)
    last = frame(0, image)
    found, expected = ChangeTimes(Interface("t", 1, len(image), (array,)), last), [ticks(0)] * len(sources)
    for second in range(1, 800):
        for _ in range(chance.choice((0, 1, 5))):
            image[chance.randrange(len(image))] ^= 1
        now = frame(second, image, Mode.FAULT if 20 <= second < 22 else Mode.RUN)
        for place, source in enumerate(sources):
            spans = source.span, source.quality_span
            if now.mode is not last.mode or any(now.image[span] != last.image[span] for span in spans):
                expected[place] = ticks(second)
        found.take(last := now)
        if second % 17 == 0:
            assert [found.of(source) for source in sources] == expected


def test_what_lies_behind_the_end_of_a_string_is_no_change():
    text, head = Tag("text", string(4), Header.SIZE), bytes(Header.SIZE)
    interface = Interface("t", 1, Header.SIZE + 5, (text,))
    found = ChangeTimes(interface, frame(1, head + b"abc\0\0"))
    found.take(frame(2, head + b"a\0c\0\0"))
    found.take(frame(3, head + b"a\0xy\0"))
    assert found.of(InImage(text)) == ticks(2)
    moved = replace(text, offset=Header.SIZE + 1, quality_offset=Header.SIZE)
    carried = ChangeTimes(replace(interface, tags=(moved,)), frame(4, head + b"\0a\0\0\0\0"), found)
    assert carried.of(InImage(moved)) == ticks(2)
