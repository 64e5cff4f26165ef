import asyncio
import itertools

import pytest
from asyncua import ua

from plc import Controller
from plc.host.publisher import MAX_BACKLOG
from plc.protocols.opcua import limits
from tests.protocols.opcua.client import OVERFLOW, RIG, Probe, Stream, Type, eventually, item, names, target
from tests.support.projects import processes_of, write_project


@pytest.fixture(scope="module")
def rig(module_plc):
    return module_plc(RIG, "--clock=manual", servers="opcua")


def deadband(kind, size):
    return ua.DataChangeFilter(ua.DataChangeTrigger.StatusValue, kind.value, size)


async def test_every_scans_change_arrives_in_the_order_of_the_scans(rig):
    async with Probe(rig) as client:
        first = await client.step(2)
        stream = await client.subscribe("tick", "pulse", "$system.scans")
        assert await stream.values() == [first, False, first]
        await client.write(item("panel.start", True))
        await client.step(300)
        changes = await stream.changes()
        by_name = {name: [data for each, data in changes if each == name] for name in stream.labels}
        for name in ("tick", "$system.scans"):
            assert [data.Value.Value for data in by_name[name]] == list(range(first + 1, first + 301))
        scans = by_name["tick"]
        assert [(data.Value.Value, data.SourceTimestamp) for data in by_name["pulse"]] == [
            (True, scans[0].SourceTimestamp),
            (False, scans[1].SourceTimestamp),
        ]
        times = [data.SourceTimestamp for name, data in changes if name != "$system.scans"]
        assert times == sorted(times)
        assert {data.StatusCode.value for _, data in changes} == {0}


@pytest.mark.parametrize(
    ("queue", "discard_oldest", "kept", "flagged"),
    [(3, True, [8, 9, 10], [8]), (3, False, [1, 2, 10], [10]), (1, True, [10], [])],
)
async def test_a_full_queue_says_so_with_the_overflow_bit(rig, queue, discard_oldest, kept, flagged):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick", queue=queue, discard_oldest=discard_oldest)
        [first] = await stream.values()
        await client.step(10)
        changes = [(data.Value.Value - first, data.StatusCode.value) for _, data in await stream.changes()]
        assert changes == [(value, OVERFLOW if value in flagged else 0) for value in kept]


async def test_a_deadband_reports_a_slow_ramp(rig):
    async with Probe(rig) as client:
        await client.apply(item("speed", 0.0, Type.Float))
        stream = await client.subscribe("speed", data_filter=deadband(ua.DeadbandType.Absolute, 2.5))
        await stream.add(target("SPEED"), data_filter=deadband(ua.DeadbandType.Percent, 4))
        for value in range(1, 11):
            await client.apply(item("speed", float(value), Type.Float))
        changes = await stream.changes()
        assert [data.Value.Value for name, data in changes if name == "speed"] == [0, 3, 6, 9]
        assert [data.Value.Value for name, data in changes if name == "SPEED"] == [0, 5, 10]


async def test_quality_elements_and_index_ranges_are_reported_only_when_they_change(rig):
    async with Probe(rig) as client:
        await client.apply(item("divisors", [1, 1], Type.Int16))
        stream = await client.subscribe("share[0]", target("divisors", index_range="0"))
        await stream.add("share", data_filter=ua.DataChangeFilter(ua.DataChangeTrigger.Status))
        await stream.changes()
        for divisors in ([1, 2], [1, 0], [2, 0]):
            await client.apply(item("divisors", divisors, Type.Int16))
        changes = [(name, data.Value.Value, data.StatusCode.name) for name, data in await stream.changes()]
        assert changes[0] == ("share", [100, 0], "Bad")
        assert sorted(changes[1:]) == [("divisors", [2], "Good"), ("share[0]", 50, "Good")]


async def test_wrong_items_are_refused_one_by_one_and_wild_settings_are_revised(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe(interval=0, keep_alive=0)
        assert (stream.made.RevisedPublishingInterval, stream.made.RevisedMaxKeepAliveCount) == (10, 1)
        assert await stream.add("missing", "$project", target("table", index_range="x"), "i8", queue=2**31) == [
            *("BadNodeIdUnknown", "BadAttributeIdInvalid", "BadIndexRangeInvalid", "Good")
        ]
        assert stream.results[-1].RevisedQueueSize == limits.QUEUE_SIZE
        assert await stream.add("flag", "i8", data_filter=deadband(ua.DeadbandType.Percent, 1)) == [
            *("BadFilterNotAllowed", "BadDeadbandFilterInvalid")
        ]


async def test_an_item_can_be_disabled_modified_and_deleted(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick")
        [first] = await stream.values()
        number = stream.results[0].MonitoredItemId
        which = {"SubscriptionId": stream.id, "MonitoredItemIds": [number]}

        async def three_scans_in(mode):
            await client.ask("SetMonitoringMode", MonitoringMode=ua.MonitoringMode[mode], **which)
            await client.step(3)
            return [value - first for value in await stream.values()]

        assert await three_scans_in("Disabled") == []
        assert await three_scans_in("Sampling") == []
        assert await three_scans_in("Reporting") == list(range(3, 10))
        change = ua.MonitoredItemModifyRequest(number, ua.MonitoringParameters(0, 0, None, 1, True))
        await client.ask("ModifyMonitoredItems", SubscriptionId=stream.id, ItemsToModify=[change])
        assert await three_scans_in("Reporting") == [12]
        assert names((await client.ask("DeleteMonitoredItems", **which)).Results) == ["Good"]
        assert names((await client.ask("DeleteMonitoredItems", **which)).Results) == ["BadMonitoredItemIdInvalid"]
        assert await three_scans_in("Reporting") == []


async def test_changes_wait_while_publishing_is_off_and_come_in_messages_of_the_asked_size(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick", most=4)
        [first] = await stream.values()
        await client.ask("SetPublishingMode", PublishingEnabled=False, SubscriptionIds=[stream.id])
        await client.step(10)
        assert await stream.values() == []
        await client.ask("SetPublishingMode", PublishingEnabled=True, SubscriptionIds=[stream.id])
        assert await stream.values() == list(range(first + 1, first + 11))
        sizes = [(each.SequenceNumber, len(each.NotificationData[0].MonitoredItems)) for each in stream.messages]
        assert sizes == [(1, 1), (2, 4), (3, 4), (4, 2)]


async def test_a_message_can_be_fetched_again_until_it_is_acknowledged(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick")
        await stream.changes()
        again = {"SubscriptionId": stream.id, "RetransmitSequenceNumber": 1}
        assert (await client.ask("Republish", **again)).NotificationMessage == stream.messages[0]
        twice = [ua.SubscriptionAcknowledgement(stream.id, 1)] * 2
        answer = await client.ask("Publish", SubscriptionAcknowledgements=twice)
        assert names(answer.Results) == ["Good", "BadSequenceNumberUnknown"]
        with pytest.raises(ua.uaerrors.BadMessageNotAvailable):
            await client.ask("Republish", **again)


async def test_a_subscription_is_its_sessions_alone(rig):
    async with Probe(rig) as client, Probe(rig) as stranger:
        which = {"SubscriptionIds": [(await client.subscribe("tick")).id]}
        assert names((await stranger.ask("DeleteSubscriptions", **which)).Results) == ["BadSubscriptionIdInvalid"]
        assert names((await stranger.ask("TransferSubscriptions", **which)).Results) == ["BadUserAccessDenied"]
        with pytest.raises(ua.uaerrors.BadNoSubscription):
            await stranger.ask("Publish")


async def test_a_subscription_that_nobody_fetches_ends_and_says_so(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick", lifetime=1)

        async def has_ended():
            async with Probe(rig) as other:
                answer = await other.ask("TransferSubscriptions", SubscriptionIds=[stream.id])
                return names(answer.Results) == ["BadSubscriptionIdInvalid"] or await asyncio.sleep(0.2)

        await eventually(has_ended)
        assert (await client.ask("Publish")).NotificationMessage.NotificationData[0].Status.name == "BadTimeout"


async def test_a_client_that_connects_again_misses_nothing(rig):
    async with Probe(rig) as client:
        stream = await client.subscribe("tick")
        [first] = await stream.values()
        client.disconnect_socket()
        async with Probe(rig) as other:
            await other.step(5)
        await client.connect_socket()
        await client.send_hello()
        await client.open_secure_channel()
        client.uaclient.session.rebind_authentication_token()
        await client.activate_session()
        assert await stream.values() == list(range(first + 1, first + 6))


async def test_a_new_session_takes_over_the_subscription_of_a_closed_one(rig):
    async with Probe(rig) as old, Probe(rig) as new:
        stream = await old.subscribe("tick")
        [first] = await stream.values()
        await old.ask("CloseSession", DeleteSubscriptions=False)
        await new.step(2)
        moved = await new.ask("TransferSubscriptions", SubscriptionIds=[stream.id], SendInitialValues=True)
        assert (names(moved.Results), moved.Results[0].AvailableSequenceNumbers) == (["Good"], [1])
        taken = Stream(new, stream.made)
        taken.labels = stream.labels
        assert await taken.values() == [first + 1, first + 2]


async def test_a_server_that_cannot_keep_up_marks_every_gap(run_plc, tmp_path):
    counting = "blocks: {n: {type: ADD, in: [prev n.out, 1], with: {type: DINT}}}\noutputs: {tick: n.out}\n"
    project = write_project(tmp_path, counting + "inputs: {ballast: {type: LREAL, size: 5000}}\n")
    run = run_plc(project, "--clock=manual", servers="modbus opcua")
    server, scans = processes_of(run)["opcua"], 2 * MAX_BACKLOG // 40_000
    async with Probe(run) as client:
        stream = await client.subscribe("tick", queue=limits.QUEUE_SIZE)
        first = (await stream.values())[0]
        with Controller.connect(run.modbus_url, project) as modbus:
            server.suspend()
            modbus.step(scans)
            server.resume()
        ticks = []
        while not ticks or ticks[-1].Value.Value < first + scans:
            ticks += [data for name, data in await stream.changes() if name == "tick"]
        steps = itertools.pairwise([first, *(data.Value.Value for data in ticks)])
        gaps = [after - before > 1 for before, after in steps]
        assert any(gaps)
        assert gaps == [data.StatusCode.value == OVERFLOW for data in ticks]
