"""The scan process's side of its links: frames and answers out, and nothing that could block."""

from __future__ import annotations

import pickle
import socket
import time
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from plc.core.machine import Machine
from plc.core.requests import FaultCode, Mode, Request
from plc.host.board import Board, Frame
from plc.host.channel import Channel, encode
from plc.model.program import Header

MAX_BACKLOG = 8_000_000  # bytes; a server that is further behind misses frames, and sees the gap in their serials
MAX_LINKS = 32
_SAVE_EVERY = 40_000_000


@dataclass(eq=False)
class Peer:
    channel: Channel
    follows: bool = False  # it gets frames
    missed: bool = False
    probes: list[slice] = field(default_factory=list)  # the parts of memory that it gets after each scan

    def fileno(self) -> int:
        return self.channel.fileno()


Asker = tuple[Peer, int]  # who waits for an answer, and the number of the question


class Publisher:
    def __init__(
        self, supervisor: Channel, listener: socket.socket, token: bytes, board: memoryview, keeps_state: bool
    ):
        self.supervisor = Peer(supervisor)
        self.peers = [self.supervisor]
        self.listener, self._token, self._board, self._keeps_state = listener, token, board, keeps_state
        self.mode, self.fault, self.reason, self.manual = Mode.RUN, FaultCode.NONE, "", False
        self._interface = self._frame = self._shown = b""
        self._serial = self._saved_scans = self._saved_at = 0
        self._unsaved: list[tuple[Asker, Any]] = []
        self._saving: list[tuple[Asker, Any]] | None = None

    def accept(self) -> None:
        try:
            connection = self.listener.accept()[0]
        except OSError:
            return
        if len(self.peers) >= MAX_LINKS:
            connection.close()
        else:
            self.peers.append(Peer(Channel(connection, self._token)))

    def follow(self, peer: Peer) -> None:
        peer.follows = True
        peer.channel.send_encoded(self._interface + self._frame)

    def announce(self, machine: Machine, generation: int) -> None:
        """A new program's interface and first frame go in one message, so that no server mixes two programs."""
        self._interface = encode("interface", generation, pickle.dumps(machine.interface))
        for peer in self.peers:
            peer.probes = []
            if peer.follows:
                peer.channel.backlog += self._interface
        self.publish(machine, changed=True)

    def publish(self, machine: Machine, changed: bool = False, batched: bool = False) -> None:
        """A `batched` frame waits for the next flush or answer, which spares a wake-up of each server."""
        memory = machine.memory
        if changed or not memory.startswith(self._shown, Header.SIZE):
            image = machine.image()
            self._shown, self._serial = image[Header.SIZE :], self._serial + 1
            if self.mode is not Mode.RUN:
                image = machine.interface.safe_image(image)
            status = (self.mode, self.fault, self.reason, self.manual, tuple(machine.forces))
            self._frame = encode("frame", *Frame(self._serial, machine.scans, time.time(), image, *status))
            for peer in self.peers:
                peer.missed = peer.follows and not changed and len(peer.channel.backlog) > MAX_BACKLOG
                if peer.follows and not peer.missed:
                    peer.channel.backlog += self._frame
                    if not batched:
                        peer.channel.flush()
            self._board[Board.SERIAL] = self._serial
        self._board[Board.SCANS] = machine.scans
        for peer in self.peers:
            if peer.probes:
                self.probe(peer, machine)

    def probe(self, peer: Peer, machine: Machine) -> None:
        if len(peer.channel.backlog) < MAX_BACKLOG:
            peer.channel.send("probe", machine.scans, b"".join(map(machine.memory.__getitem__, peer.probes)))

    def flush(self, peer: Peer) -> None:
        peer.channel.flush()
        if peer.missed and not peer.channel.backlog:
            peer.missed = False
            peer.channel.send_encoded(self._frame)

    def tell(self, *message: Any) -> None:
        self.supervisor.channel.send(*message)

    def answer(self, asker: Asker, result: Any) -> None:
        peer, number = asker
        if peer.missed:
            peer.missed = False
            peer.channel.send_encoded(self._frame)
        peer.channel.send("answer", number, result)

    def acknowledge(self, asker: Asker, result: Any) -> None:
        """Answers a write, which with retained state must be on disk first."""
        if self._keeps_state:
            self._unsaved.append((asker, result))
        else:
            self.answer(asker, result)

    def queue_changed(self) -> None:
        self._saved_scans = -1

    def save(self, machine: Machine, unanswered: Container[Request], now: int, last: bool = False) -> None:
        """Hands the state to the supervisor, one save at a time."""
        if not self._keeps_state:
            return
        is_due = self._unsaved or (now - self._saved_at >= _SAVE_EVERY and machine.scans != self._saved_scans)
        if last or (is_due and self._saving is None):
            self._saving, self._unsaved = [*(self._saving or ()), *self._unsaved], []
            self._saved_at, self._saved_scans = now, machine.scans
            # A client that got no answer will try again, so keeping its request would repeat it.
            backlog = machine.queue.backlog(machine.scans, unless=unanswered)
            self.tell("state", machine.unforced_memory(), backlog, bool(self._saving) or last)

    def saved(self, error: Exception | None) -> None:
        answers, self._saving = self._saving or [], None
        for asker, result in answers:
            self.answer(asker, error or result)
