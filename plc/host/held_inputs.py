"""The inputs that momentary buttons hold. The scan process knows them, so that one never sticks when a server ends.

A release is an ordinary write in the holder's name. Unlike one, it is queued again until a scan has taken it.
"""

from __future__ import annotations

from contextlib import suppress

from plc.core.core import Core
from plc.core.names import request_for
from plc.core.queue import Backlog
from plc.core.requests import Mode, Refused, Request
from plc.model.datatypes import BOOL
from plc.model.diagnostics import PlcError
from plc.model.paged import Image, patched


class HeldInputs:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._held: dict[tuple[object, str], str] = {}  # the client, by the server and the tag
        self.owed: dict[str, Request] = {}  # the releases that no scan has taken, by tag

    def hold(self, server: object, tag: str, client: str) -> None:
        self._held[server, tag] = client

    def let_go(self, server: object, tag: str, needs_release: bool) -> None:
        client = self._held.pop((server, tag), None)
        if client is not None and needs_release and (release := self._release(tag, client)):
            self.owed.setdefault(tag, release)
            self.queue_releases()

    def lose(self, server: object) -> None:
        for tag in [tag for holder, tag in self._held if holder is server]:
            self.let_go(server, tag, needs_release=True)

    def queue_releases(self) -> None:
        """Call it after anything that may have dropped requests. A stopped member takes its releases too."""
        machine = self._core.machine
        for tag, release in list(self.owed.items()) if self._core.mode is Mode.RUN else ():
            if not self._release(tag):
                del self.owed[tag]
            elif all(item.request is not release for item in machine.queue.waiting):
                with suppress(Refused):  # the queue is full, so a scan will soon complete something
                    machine.submit(release)

    def completed(self, requests: list[Request]) -> None:
        self.owed = {tag: release for tag, release in self.owed.items() if release not in requests}
        self.queue_releases()

    def released(self, memory: Image, backlog: Backlog) -> tuple[Image, Backlog]:
        """The state to retain, in which every button is up, since no hold outlasts the controller."""
        names = [name for name in (*(tag for _, tag in self._held), *self.owed) if self._release(name)]
        if not names:
            return memory, backlog
        changed = patched(memory, [(self._core.machine.interface.tag(name).offset, b"\0") for name in names])
        requests = [each for each in backlog.requests if each.names() not in ([name] for name in names)]
        return changed, backlog._replace(requests=requests)

    def _release(self, tag: str, client: str = "") -> Request | None:
        """None if an online change has left no such Boolean to write."""
        interface = self._core.machine.interface
        try:
            return request_for(interface, {tag: False}, client) if interface.tag(tag).type == BOOL else None
        except PlcError:
            return None
