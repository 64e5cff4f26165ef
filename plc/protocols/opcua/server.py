"""Listens, serves each connection, and ends the connections and sessions that are no longer used."""

from __future__ import annotations

import asyncio
import logging
import time
from functools import partial

from plc.host.link import Link
from plc.host.listener import open_listener
from plc.host.messages import Frame
from plc.protocols.opcua import limits, services
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.channel import Channel
from plc.protocols.opcua.conditions import Conditions
from plc.protocols.opcua.context import Shared
from plc.protocols.opcua.diagnostics import summary_values
from plc.protocols.opcua.feed import Feed
from plc.protocols.opcua.kept_reads import KeptReads
from plc.protocols.opcua.quick_reads import answer_at_once
from plc.protocols.opcua.security import Security
from plc.protocols.opcua.server_object import server_values
from plc.protocols.opcua.sessions import Sessions
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.standard import standard_nodes
from plc.protocols.opcua.subscription import Registry
from plc.protocols.opcua.totals import Totals
from plc.protocols.opcua.wire import Bad, Code, bound_the_decoder, let_unknown_operators_through

_SWEEP_SECONDS = 1.0


class Server:
    def __init__(self, link: Link, kept_reads: KeptReads, whole: Link | None = None) -> None:
        """`whole` is the system, if `link` shows one of its members."""
        assert link.options.opcua
        logging.getLogger("asyncua").setLevel(logging.CRITICAL)  # refusals go to the controller's own log
        bound_the_decoder()
        let_unknown_operators_through()
        self._link, self._endpoint = link, link.options.opcua
        self._channels: set[Channel] = set()
        self._serving: set[asyncio.Task[None]] = set()
        self._is_sweeping = False
        security, standard = Security(link, self._endpoint[0]), standard_nodes()
        totals = Totals()
        registry = Registry(totals, link.options.opcua_every_change)
        sessions = Sessions(link, registry, totals)
        values = server_values(link, security.application_uri) | summary_values(totals, sessions, registry)
        frame = link.frame()
        conditions = Conditions(link, whole or link, registry.events)
        space = Space(link, standard, values, ChangeTimes(link.interface, frame), conditions)
        conditions.take_frame(frame, space.alarm_names)
        shared = self._shared = Shared(link, security, sessions, registry, totals, kept_reads, space)

        def take_frame(frame: Frame) -> None:
            shared.frames += 1
            times = shared.space.change_times
            if link.interface is shared.space.model.interface:
                times.take(frame)
            else:
                times = ChangeTimes(link.interface, frame, times)
                shared.space = Space(link, standard, values, times, conditions, shared.space)
                kept_reads.clear()
            conditions.take_frame(frame, shared.space.alarm_names)
            registry.feed.push(frame, shared.space)

        registry.feed = Feed(link, space, frame, registry.publish_the_fullest)
        conditions.on_change = registry.feed.sample_alarms
        link.on_frame = take_frame

    async def listen(self) -> int:
        await self._shared.space.conditions.follow()
        listener = open_listener(*self._endpoint)
        at_once = partial(answer_at_once, self._shared)
        self._listener = await asyncio.get_running_loop().create_server(
            lambda: Channel(self._shared.security, self._start_serving, at_once),
            sock=listener,
            backlog=limits.CONNECTIONS,
        )
        return int(listener.getsockname()[1])

    def _start_serving(self, channel: Channel) -> None:
        self._serving.add(task := asyncio.create_task(self._serve(channel)))
        task.add_done_callback(self._serving.discard)

    async def _serve(self, channel: Channel) -> None:
        why = None
        open_requests: dict[asyncio.Task[None], int] = {}  # each with its size
        try:
            self._admit(channel)
            await self._take_requests(channel, open_requests)
        except OSError:
            pass
        except Bad as bad:
            why = bad
        except Exception as error:  # asyncua raises errors of many kinds for a wrong message
            why = Bad(Code.BadSecurityChecksFailed, f"a message failed the channel's checks ({type(error).__name__})")
        for task in open_requests:
            task.cancel()
        self._end(channel, why)

    def _admit(self, channel: Channel) -> None:
        if len(self._channels) >= limits.CONNECTIONS:
            unused = self._channels - {session.channel for session in self._shared.sessions if session.is_active}
            if not unused:
                raise Bad(Code.BadTcpServerTooBusy, f"all {limits.CONNECTIONS} connections are in use")
            oldest = min(unused, key=lambda each: each.idle_since)
            self._end(oldest, Bad(Code.BadTcpServerTooBusy, "it had no session, and another client needed its place"))
        self._channels.add(channel)
        self._sweep_later()

    async def _take_requests(self, channel: Channel, open_requests: dict[asyncio.Task[None], int]) -> None:
        while request := await channel.next_request():
            request_id, body = request
            size, decoded = len(body), await services.decode(body)
            task = asyncio.create_task(services.answer(self._shared, channel, request_id, decoded))
            open_requests[task] = size
            task.add_done_callback(open_requests.pop)
            await asyncio.sleep(0)  # it starts before the next request is read, and other clients get their turn
            while len(open_requests) >= limits.OPEN_REQUESTS or sum(open_requests.values()) > limits.REQUEST_BYTES:
                await asyncio.wait(open_requests, return_when=asyncio.FIRST_COMPLETED)

    def _end(self, channel: Channel, why: Bad | None = None) -> None:
        if why and why.reason:
            self._link.note_refusal(f"opcua {channel.peer}", why.reason)
        channel.close(why)
        self._channels.discard(channel)
        for session in self._shared.sessions:
            if session.channel is channel:
                self._shared.sessions.detach(session)

    def _sweep_later(self) -> None:
        if not self._is_sweeping and (self._channels or len(self._shared.sessions)):
            self._is_sweeping = True
            asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)

    def _sweep(self) -> None:
        self._is_sweeping = False
        sessions, now = self._shared.sessions, time.monotonic()
        for session in sessions:
            if session.publisher.can_send():  # its client waits for us
                session.last_used = now
            is_let_in = not session.is_active or self._shared.security.role(session.account) is not None
            if not is_let_in:
                sessions.abort(session)
            elif now - session.last_used > session.timeout:
                sessions.time_out(session)
            elif session.is_active and session.channel:
                session.channel.idle_since = now
        for channel in list(self._channels):
            if now - channel.idle_since > limits.SECONDS_WITHOUT_SESSION:
                self._end(channel, Bad(Code.BadTimeout))
            elif channel.tokens.have_expired():
                self._end(channel, Bad(Code.BadSecureChannelClosed, "it did not renew its security token in time"))
        self._sweep_later()
