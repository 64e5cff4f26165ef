"""The signals that a screen's faceplates show and that are no tags. Viewers may read these, and no others."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from plc.core.requests import Mode
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.datatypes import Quality, Value
from plc.model.program import Signal
from plc.model.program.members import members_of, require_system
from plc.protocols.web.messages import json_value
from plc.protocols.web.probes import Listener, Probes, known_signals


class ScreenSignals:
    """They are probed for as long as the program has such a screen, so that trends have their history."""

    def __init__(self, link: Link, probes: Probes) -> None:
        self._link, self._probes = link, probes
        self.signals: dict[str, Signal] = {}  # empty from an online change until the first scan has been heard of
        self.memory = bytearray()
        self.listeners: set[Listener] = set()  # called after every scan
        self.change_listeners: set[Callable[[], None]] = set()
        self._wanted: dict[str, Signal] = {}
        self._places: list[slice] = []
        self._bytes: bytes | None = None
        self._fetching: asyncio.Task[None] | None = None
        self.follow_program()

    def follow_program(self) -> None:
        """Call it after `Probes.forget_program`."""
        self.signals, self._bytes = {}, None
        if self._link.interface.screen_plan.probed and (self._fetching is None or self._fetching.done()):
            self._fetching = asyncio.create_task(self._listen())

    def reading(self, frame: Frame) -> dict[str, tuple[Value, str]]:
        """Each one's value and quality. Where no scan runs, a signal has no safe value, and its own is out of date."""
        self._probes.catch_up()
        interface, readings = self._link.interface, {}
        memory = self._link.as_shown(self.memory, frame) if self.signals else b""
        for name, signal in self.signals.items():
            mode = frame.mode
            if mode is Mode.RUN and members_of(interface):
                mode = (Mode.STOP, Mode.RUN, Mode.FAULT)[require_system(interface).owner(name).shown_mode(frame.image)]
            at_best = Quality.GOOD if mode is Mode.RUN else Quality.UNCERTAIN if mode is Mode.STOP else Quality.BAD
            readings[name] = json_value(signal.read(memory), signal.type), max(signal.quality(memory), at_best).label
        return readings

    async def _listen(self) -> None:
        program = await self._probes.program()
        self._wanted = known_signals(program, list(self._link.interface.screen_plan.probed))
        self._places = [slice(*span) for signal in self._wanted.values() for span in signal.spans]
        if self._wanted:
            self._probes.listen(self._take, self._wanted.values())

    def _take(self, scan: int, memory: bytearray) -> None:
        self.signals, self.memory = self._wanted, memory
        for listener in self.listeners:
            listener(scan, memory)
        if (data := b"".join(map(memory.__getitem__, self._places))) != self._bytes:
            self._bytes = data
            for notify in self.change_listeners:
                notify()
