"""Shows a core to the servers: its interface, a frame whenever something has changed, and probed parts of memory."""

from __future__ import annotations

import pickle
import time

from plc.core.calendar import CalendarClock
from plc.core.core import Core
from plc.core.requests import Mode
from plc.host.board import Board
from plc.host.channel import encode, encode_paged
from plc.host.messages import Frame, NewCalendar, NewProgram, ProbeSample, ProbesSet, SetProbes
from plc.host.paged_tags import PagedTags
from plc.host.peers import ServerChannel
from plc.model.paged import Image, PagedBytes
from plc.model.values import SECOND

MAX_BACKLOG = 8_000_000  # bytes; a server that is further behind misses frames, and sees the gap in their serials
_LONGEST_SILENCE = 2 * SECOND


class Publisher:
    _frame: Frame  # the newest

    def __init__(self, core: Core, servers: list[ServerChannel], board: memoryview) -> None:
        self._core, self._servers, self._board = core, servers, board
        self._program = b""  # the newest message, encoded once for all servers
        self._tags = b""  # those of the newest frame
        self._paged: PagedTags | None = None  # in their place, for a large memory
        self._serial = 0
        self._calendar: CalendarClock | None = None

    def follow(self, server: ServerChannel) -> None:
        server.follows = True
        if self._core.calendar:
            server.send(NewCalendar(self._core.machine.scans, self._core.calendar))
        server.unsent += self._program
        server.send_with(self._frame.image, self._frame)

    def publish_calendar(self) -> None:
        """Call it between two scans, whenever the calendar may have been set."""
        if (calendar := self._core.calendar) is not self._calendar and calendar:
            self._calendar = calendar
            for server in self._servers:
                if server.follows:
                    server.send(NewCalendar(self._core.machine.scans, calendar))

    def is_ahead_of_history(self) -> bool:
        """Whether more manual steps would soon cost the web server frames. Nobody waits for one that has hung."""
        is_behind = any(server.keeps_history and len(server.unsent) > MAX_BACKLOG // 2 for server in self._servers)
        return is_behind and time.perf_counter_ns() - self._board[Board.WEB_BEAT] < _LONGEST_SILENCE

    def announce(self) -> None:
        """A new program's interface goes out with its first frame, so that no server mixes two programs."""
        machine = self._core.machine
        self._program = encode(NewProgram(self._core.generation, pickle.dumps(machine.interface)))
        self._paged = PagedTags(machine.interface, machine.tracker) if machine.tracker else None
        for server in self._servers:
            server.probes = []
            if server.follows:
                server.unsent += self._program
        self.publish(urgent=True)

    def publish(self, urgent: bool = False) -> bool:
        """Sends a frame if a tag has changed, and says whether it did. An `urgent` one tells of a change in the mode,
        the forces or the program: it is always sent, even to a server that is far behind."""
        machine = self._core.machine
        if paged := self._paged:
            if has_changed := paged.follow() or urgent:
                self._send_frame(paged.image, urgent)
        elif has_changed := urgent or not machine.has_tag_bytes(self._tags):
            self._tags = machine.tag_bytes()
            self._send_frame(machine.image(), urgent)
        self._board[Board.SCANS] = machine.scans
        for server in self._servers:
            if server.probes:
                self._send_sample(server)
        return has_changed

    def _send_frame(self, image: Image, urgent: bool) -> None:
        core, machine = self._core, self._core.machine
        self._serial += 1
        if core.mode is not Mode.RUN:
            image = machine.interface.safe_image(image)
        status = (core.mode, core.fault, core.reason, core.paused, tuple(machine.forces))
        frame = self._frame = Frame(self._serial, machine.scans, time.time(), image, *status)
        encoded, since = b"", None  # once for all the servers that have had the same frames
        for server in self._servers:
            if not server.follows:
                continue
            if not urgent and len(server.unsent) > MAX_BACKLOG:
                server.missed_frame = frame
                continue
            if type(image) is PagedBytes:
                if server.pages_sent is not since:
                    since = server.pages_sent
                    encoded = encode_paged(frame, image, since)
                server.pages_sent = image
            elif not encoded:
                encoded = encode(frame)
            server.missed_frame = None
            server.unsent += encoded
            # The frames of a run of steps wait for the next flush or answer, which spares a wake-up of each server.
            if urgent or not core.paused:
                server.flush()
        self._board[Board.SERIAL] = self._serial

    def set_probes(self, server: ServerChannel, wanted: SetProbes) -> None:
        server.probes = wanted.parts if wanted.generation == self._core.generation else []
        server.send(ProbesSet(wanted.generation, server.probes))
        if server.probes:
            self._send_sample(server)

    def _send_sample(self, server: ServerChannel) -> None:
        if len(server.unsent) < MAX_BACKLOG:
            machine = self._core.machine
            server.send(ProbeSample(machine.scans, b"".join(map(machine.memory.__getitem__, server.probes))))
