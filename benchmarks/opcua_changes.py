"""OPC UA changes delivered a second: 5,000 tags that all change all the time, and one subscriber."""

from __future__ import annotations

import asyncio
import struct
import tempfile
import time
from pathlib import Path

from asyncua import Client, ua
from asyncua.ua.ua_binary import nodeid_from_binary, struct_from_binary

from benchmarks.plain_asyncua import plain_server
from benchmarks.rows import Options, Row, compare, figure
from plc.testing.process import ServingProcess

_QUEUE = 100
_PUBLISH_REQUESTS = 10
_OVERFLOW = 0x480


def _project(tags: int) -> str:
    """As on the plain server, tag n holds n plus `tags` times the number of the round."""
    lines = ["blocks:", f"  round: {{type: ADD, in: [prev round, {tags}], with: {{type: DINT}}}}"]
    lines += [f"  sum{n}: {{type: ADD, in: [round, {n}]}}" for n in range(tags)]
    return "\n".join([*lines, "outputs:", *(f"  t{n}: sum{n}" for n in range(tags))])


class Subscriber:
    """Checks each change without asyncua's decoder, which is slower than either server."""

    def __init__(self, client: Client, tags: int) -> None:
        self._client, self._tags = client, tags
        self._last = [-1] * tags
        self._acknowledgements: list[ua.SubscriptionAcknowledgement] = []
        self.changes = 0

    async def _send(self, request: object) -> ua.utils.Buffer:
        return await self._client.uaclient.protocol.send_request(request, timeout=300)

    async def subscribe(self) -> None:
        cycle = ua.CreateSubscriptionParameters(50, 10_000, 100, 0, True)
        made = await self._send(ua.CreateSubscriptionRequest(Parameters=cycle))
        number = struct_from_binary(ua.CreateSubscriptionResponse, made).Parameters.SubscriptionId
        items = [
            ua.MonitoredItemCreateRequest(
                ua.ReadValueId(ua.NodeId(f"t{n}", 2), ua.AttributeIds.Value),
                ua.MonitoringMode.Reporting,
                ua.MonitoringParameters(n, 0, None, _QUEUE, True),
            )
            for n in range(self._tags)
        ]
        wanted = ua.CreateMonitoredItemsParameters(number, ua.TimestampsToReturn.Both, items)
        answer = await self._send(ua.CreateMonitoredItemsRequest(Parameters=wanted))
        for result in struct_from_binary(ua.CreateMonitoredItemsResponse, answer).Results:
            result.StatusCode.check()

    async def keep_fetching(self) -> None:
        while True:
            acknowledged, self._acknowledgements = self._acknowledgements, []
            self._take(await self._send(ua.PublishRequest(Parameters=ua.PublishParameters(acknowledged))))

    def _take(self, response: ua.utils.Buffer) -> None:
        nodeid_from_binary(response)
        struct_from_binary(ua.ResponseHeader, response)
        subscription, available = struct.unpack("<Ii", response.read(8))
        response.skip(4 * max(0, available))
        _, sequence_number, _, notifications = struct.unpack("<?Iqi", response.read(17))
        if notifications <= 0:
            return
        self._acknowledgements.append(ua.SubscriptionAcknowledgement(subscription, sequence_number))
        assert nodeid_from_binary(response).Identifier == ua.ObjectIds.DataChangeNotification_Encoding_DefaultBinary
        _, size, count = struct.unpack("<BII", response.read(9))
        # A handle, a mask, the type, the value, the status and two timestamps.
        records = list(struct.iter_unpack("<IBBiI16x", response.read(size - 8)))
        assert len(records) == count
        last, tags = self._last, self._tags
        for handle, _, _, value, status in records:
            if value % tags != handle or value < last[handle] or status not in (0, _OVERFLOW):
                raise AssertionError(f"t{handle} went from {last[handle]} to {value}, with the status {status:#x}")
            self.changes += value > last[handle]
            last[handle] = value


async def _rate(url: str, tags: int, seconds: float) -> tuple[float, float]:
    """Changes a second, and the share of a core that the subscriber took."""
    client = Client(url, timeout=300, watchdog_intervall=3600)
    client.session_timeout = 600_000
    async with client:
        subscriber = Subscriber(client, tags)
        await subscriber.subscribe()
        fetchers = [asyncio.create_task(subscriber.keep_fetching()) for _ in range(_PUBLISH_REQUESTS)]

        async def mark(after: float) -> tuple[int, float, float]:
            """Just after a message, so that the time between two marks holds whole messages."""
            await asyncio.sleep(after)
            before = subscriber.changes
            while subscriber.changes == before:
                for failed in (await asyncio.wait(fetchers, timeout=0.002))[0]:
                    failed.result()
            return subscriber.changes, time.perf_counter(), time.process_time()

        first, last = await mark(seconds / 3), await mark(seconds)
        for fetcher in fetchers:
            fetcher.cancel()
    changes, elapsed, busy = (after - before for before, after in zip(first, last, strict=True))
    return changes / elapsed, busy / elapsed


def measure(options: Options) -> list[Row]:
    tags, seconds = (200, 0.5) if options.quick else (5000, 10.0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "changes.yaml"
        path.write_text(_project(tags))
        with ServingProcess.run(path, servers=["opcua"]) as run:
            ours, our_load = asyncio.run(_rate(run.opcua, tags, seconds))
    with plain_server(tags) as url:
        theirs, their_load = asyncio.run(_rate(url, tags, seconds))
    what = f"OPC UA changes delivered, {tags:,} tags, one subscriber"
    return [
        compare(what, "a second", ours, "asyncua", theirs, at_least=3, more_is_better=True),
        Row(
            "That subscriber's share of a core",
            figure(100 * our_load, "%"),
            f"asyncua: {figure(100 * their_load, '%')}",
        ),
    ]
