"""What a service gets with each request."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any

from asyncua import ua

from plc.host.link import Link
from plc.model.lazy_dataclasses import dataclass
from plc.protocols.access import Role
from plc.protocols.opcua.channel import Channel
from plc.protocols.opcua.kept_reads import KeptReads
from plc.protocols.opcua.security import Security
from plc.protocols.opcua.sessions import Session, Sessions
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.subscription import Registry
from plc.protocols.opcua.totals import Totals
from plc.protocols.opcua.wire import Bad, Code, check_response_size, operations, results

_SLICE_SECONDS = 0.01


@dataclass
class Shared:
    link: Link
    security: Security
    sessions: Sessions
    registry: Registry
    totals: Totals
    kept_reads: KeptReads
    space: Space  # of the newest program
    frames: int = 0  # how many the link has shown


class Context:
    session: Session  # for the services that need one
    role: Role

    def __init__(self, shared: Shared, channel: Channel, header: ua.RequestHeader) -> None:
        self.shared, self.channel, self.header = shared, channel, header
        self.link, self.security = shared.link, shared.security
        self.sessions, self.registry = shared.sessions, shared.registry
        self.client = f"opcua {channel.peer}"
        self._pause_at = time.monotonic() + _SLICE_SECONDS

    @property
    def space(self) -> Space:
        return self.shared.space

    def find_session(self) -> Session:
        session = self.sessions.find(self.header.AuthenticationToken.Identifier)
        if session.channel is not self.channel:
            raise Bad(Code.BadSecureChannelIdInvalid)
        return session

    def enter_session(self) -> None:
        session = self.session = self.find_session()
        if not session.is_active:
            raise Bad(Code.BadSessionNotActivated)
        self.client, role = session.client, self.security.role(session.account)
        if role is None:
            self.sessions.abort(session)
            raise Bad(Code.BadSessionIdInvalid, "its user has been changed or removed")
        self.role, session.last_used = role, time.monotonic()

    def catch_up(self) -> None:
        """Brings subscriptions and history up to the newest image."""
        self.link.frame()
        self.registry.feed.catch_up()

    def note(self, bad: Bad, node: ua.NodeId | None = None) -> None:
        """Lists a refusal that a user would want explained."""
        if reason := bad.explanation(node):
            self.link.note_refusal(self.client, reason)

    def has_had_its_turn(self) -> bool:
        return time.monotonic() > self._pause_at

    async def let_others_in(self) -> None:
        """A long request calls this between its operations."""
        if self.has_had_its_turn():
            await asyncio.sleep(0)
            self._pause_at = time.monotonic() + _SLICE_SECONDS

    async def each(self, items: Sequence[Any], answer: Callable[[Any], bytes]) -> bytes:
        """Answers each operation, and lets other clients in between."""
        answers, size = [], 0
        for item in operations(items):
            answers.append(answer(item))
            check_response_size(size := size + len(answers[-1]))
            await self.let_others_in()
        return results(answers)
