"""Momentary buttons: a Boolean input is true while a client holds it, and the server sees to its release.

A client says "held" again and again. Its hold ends when it says so, when its connection closes, and when it has been
silent for `LEASE` seconds, which is all that a pulled cable shows. The release is an ordinary write in its name.
Where this server cannot write it, in STOP or because it has ended, the scan process does (`plc.host.held_inputs`).
"""

from __future__ import annotations

import asyncio
from dataclasses import field

from plc.core.names import request_for
from plc.core.requests import Mode, Reason, Refused
from plc.host import messages
from plc.host.board import Board
from plc.host.link import Link
from plc.model.datatypes import BOOL
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Tag
from plc.model.values import SECOND
from plc.protocols.web.messages import ApiError

LEASE = 2.0
_MOST_HELD = 64
_MOST_WAITING = 16  # taps of one input that the logic has yet to see
_LOOK_SECONDS = 0.01
_SLOWEST_TASK = 5 * SECOND  # a tap does not last until a slower one has run


@dataclass
class _Hold:
    """From the first client's press until the last one lets go."""

    client: str
    leases: dict[object, asyncio.TimerHandle] = field(default_factory=dict)  # by connection
    is_over: asyncio.Event = field(default_factory=asyncio.Event)
    pressed: asyncio.Future[int] = field(default_factory=asyncio.Future)


class Holds:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: dict[str, _Hold] = {}
        self._runs: dict[str, list[asyncio.Task[None]]] = {}  # one after another, so that every tap is seen

    def press(self, owner: object, name: str, client: str) -> asyncio.Future[int]:
        """Gives the scan that takes it."""
        tag = self._link.interface.tag(name)
        if tag.type != BOOL:
            raise ApiError("invalid", f"only a BOOL can be held, and '{tag.name}' is {tag.type}")
        request_for(self._link.interface, {tag.name: True})  # refuses what is read-only
        if tag.name not in self._held:
            runs = self._runs[tag.name] = [each for each in self._runs.get(tag.name, ()) if not each.done()]
            if len(runs) >= _MOST_WAITING or len(self._held) >= _MOST_HELD:
                raise Refused(Reason.BUSY, f"'{tag.name}' is busy: too many presses wait for the program")
            hold = self._held[tag.name] = _Hold(client)
            runs.append(asyncio.create_task(self._run(tag, hold, runs[-1:])))
        self._lease(owner, tag.name)
        return self._held[tag.name].pressed

    def renew(self, owner: object, name: str) -> None:
        """It never presses, so a message that was long on its way starts nothing."""
        name = self._link.interface.tag(name).name
        if name not in self._held or owner not in self._held[name].leases:
            raise ApiError(
                "state", f"'{name}' was released, because the connection was too slow or the program stopped"
            )
        self._lease(owner, name)

    def release(self, owner: object, name: str | None = None) -> None:
        """Without a name, all that this connection holds."""
        for held, hold in list(self._held.items()):
            if (name is None or name.casefold() == held.casefold()) and owner in hold.leases:
                hold.leases.pop(owner).cancel()
                if not hold.leases:
                    self._end(held, hold)

    def _lease(self, owner: object, name: str) -> None:
        leases = self._held[name].leases
        if owner in leases:
            leases[owner].cancel()
        leases[owner] = asyncio.get_running_loop().call_later(LEASE, self.release, owner, name)

    def _end(self, name: str, hold: _Hold) -> None:
        for lease in hold.leases.values():
            lease.cancel()
        hold.is_over.set()
        if self._held.get(name) is hold:
            del self._held[name]

    async def _run(self, tag: Tag, hold: _Hold, earlier: list[asyncio.Task[None]]) -> None:
        link = self._link
        if earlier:
            await asyncio.wait(earlier)
        was_running = self._runs_now(tag)
        link.scan.tell(messages.Hold(tag.name, hold.client))
        try:
            scan = await link.submit(request_for(link.interface, {tag.name: True}, hold.client))
        except PlcError as refusal:
            hold.pressed.set_exception(refusal)
            self._end(tag.name, hold)
            may_be_taken = was_running and not self._runs_now(tag)  # by a scan that has stalled
            link.scan.tell(messages.LetGo(tag.name, may_be_taken))
            return
        hold.pressed.set_result(scan)
        await self._until_seen(tag, scan)
        while self._runs_now(tag) and not hold.is_over.is_set():
            await asyncio.sleep(_LOOK_SECONDS)
        self._end(tag.name, hold)
        is_released = await self._write_release(tag, hold.client)
        link.scan.tell(messages.LetGo(tag.name, not is_released))

    def _runs_now(self, tag: Tag) -> bool:
        link = self._link
        frame, mode = link.frame(), f"{tag.name.partition('.')[0]}.$mode"
        has_stopped = link.interface.has_tag(mode) and link.interface.tag(mode).read(frame.image) != Mode.RUN
        return frame.mode is Mode.RUN and not has_stopped

    async def _until_seen(self, tag: Tag, scan: int) -> None:
        """On the manual clock a write is answered before its scan, and the next one would replace it unseen."""
        interface = self._link.interface
        tasks = (each for each in interface.slow_tasks if each.period * interface.cycle <= _SLOWEST_TASK)
        seen = max((each.has_run_by(scan) for each in tasks if each.uses(tag)), default=scan)
        while self._link.board[Board.SCANS] < seen and self._runs_now(tag):
            await asyncio.sleep(_LOOK_SECONDS)

    async def _write_release(self, tag: Tag, client: str) -> bool:
        """Says whether the logic has seen it."""
        link = self._link
        try:
            await self._until_seen(tag, await link.submit(request_for(link.interface, {tag.name: False}, client)))
        except PlcError:
            return False
        return self._runs_now(tag)
