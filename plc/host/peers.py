"""The scan process's connections: one to the supervisor, and one to each server."""

from __future__ import annotations

import socket
from operator import attrgetter

from plc.host import deadlines
from plc.host.channel import Channel, listen
from plc.host.messages import (
    SERVER_TO_SCAN,
    Answer,
    Frame,
    Log,
    ScanToServer,
    ScanToSupervisor,
    ServerToScan,
    SupervisorToScan,
)

MAX_SERVERS = 32
_UNSENT = attrgetter("unsent")

SupervisorChannel = Channel[SupervisorToScan, ScanToSupervisor]


class ServerChannel(Channel[ServerToScan, ScanToServer]):
    def __init__(self, connection: socket.socket, token: bytes) -> None:
        super().__init__(connection, SERVER_TO_SCAN, token)
        self.follows = False  # it gets frames
        self.keeps_history = False
        self.missed_frame: Frame | None = None  # the newest, if the server was too far behind to be sent it
        self.probes: list[slice] = []  # the parts of memory that it gets after each scan

    def answer(self, answer: Answer) -> None:
        """The frame goes first, so that a client that has its answer can read what it wrote."""
        if self.missed_frame:
            self.catch_up()
        self.send(answer)

    def catch_up(self) -> None:
        if frame := self.missed_frame:
            self.missed_frame = None
            self.send_with(frame.image, frame)


class Peers:
    def __init__(self, supervisor: SupervisorChannel, token: bytes) -> None:
        self.supervisor, self._token = supervisor, token
        self.servers: list[ServerChannel] = []
        self.listener = listen()
        # By number, since `select` would call each channel to ask for that, in every cycle.
        self._channels: dict[int, SupervisorChannel | ServerChannel] = {supervisor.fileno(): supervisor}
        self._numbers = [self.listener.fileno(), *self._channels]

    def wait(self, nanoseconds: int) -> list[SupervisorChannel | ServerChannel]:
        """Sends what can be sent and accepts new servers. Gives the channels that have something to read."""
        channels = self._channels
        writers = list(filter(_UNSENT, channels.values()))
        readable, writable = deadlines.wait(self._numbers, writers, nanoseconds)
        if not (readable or writable):
            return []
        for channel in writable:
            channel.flush()
            if channel is not self.supervisor and channel.missed_frame and not channel.unsent:
                channel.catch_up()
        found = [channels[number] for number in readable if number in channels]
        if len(found) < len(readable):
            self._accept()
        return found

    def _accept(self) -> None:
        try:
            connection = self.listener.accept()[0]
        except OSError:
            return
        if len(self.servers) >= MAX_SERVERS:
            connection.close()
        else:
            self.servers.append(server := ServerChannel(connection, self._token))
            self._channels[server.fileno()] = server
            self._numbers.append(server.fileno())

    def drop(self, server: ServerChannel) -> None:
        """A server that still lives ends when it sees this, and the supervisor starts it again."""
        if server.error:
            self.supervisor.send(Log(f"error: a server sent the scan process {server.error}"))
        self.servers.remove(server)
        del self._channels[server.fileno()]
        self._numbers.remove(server.fileno())
        server.socket.close()

    def close_servers(self) -> None:
        self.listener.close()
        while self.servers:
            self.servers.pop().socket.close()

    def flush_supervisor(self, patience: int) -> None:
        """Waits for as long as the supervisor takes something within every `patience` nanoseconds."""
        channel = self.supervisor
        while channel.unsent and not channel.closed and deadlines.wait([], [channel], patience)[1]:
            channel.flush()
