"""`plc run`: compiles, starts the scan and the servers, and keeps them going until it is told to stop."""

from __future__ import annotations

import asyncio
import gc
import secrets
import sys
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plc.host import messages, ports
from plc.host.background import in_background
from plc.host.board import Board, new_board, open_board
from plc.host.channel import TOKEN_SIZE
from plc.host.console import Console
from plc.host.options import RunOptions
from plc.host.processes import Child, ScanChild, ServerChild
from plc.host.roles import ProcessRole
from plc.host.signals import stopping_with
from plc.host.status import Status
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from plc.model.values import format_duration
from plc.support.cache import private_folder

if TYPE_CHECKING:
    from plc.host.session import Session


_LONGEST_PAUSE = 5.0  # between two tries to restart a server
_SIGNAL_SECONDS = 0.25  # on Windows, Ctrl-C is not noticed until the event loop wakes
_SAFE_OUTPUTS_SECONDS = 2.0  # for the field devices to get them at a clean stop


def run(sources: Sources, parameters: Mapping[str, str], dialect: str | None, options: RunOptions) -> None:
    ports.check_ports(options)
    # A compile runs in a thread, and must not keep the retained state waiting for the interpreter.
    sys.setswitchinterval(0.001)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(Supervisor(options).run(sources, parameters, dialect))


class Supervisor:
    def __init__(self, options: RunOptions) -> None:
        self._options, self._console = options, Console()
        self._status = Status(self._console)
        self._token, self._board = secrets.token_bytes(TOKEN_SIZE), new_board()
        self._scan: ScanChild | None = None
        self._servers: dict[ProcessRole, ServerChild] = {}
        self._serving: dict[ProcessRole, ServerChild] = {}  # those of them that have finished starting
        self._tasks: set[asyncio.Task[None]] = set()
        self._started: Session | None = None
        self._scan_address: messages.SocketAddress = b""
        self._token_file: Path | None = None

    @property
    def _session(self) -> Session:
        assert self._started
        return self._started

    async def run(self, sources: Sources, parameters: Mapping[str, str], dialect: str | None) -> None:
        loop = asyncio.get_running_loop()
        self._end: asyncio.Future[None] = loop.create_future()
        try:
            with stopping_with(lambda: loop.call_soon_threadsafe(self._finish)):
                roles = {*ports.endpoints(self._options), *([ProcessRole.MODBUS] if self._options.rtu else [])}
                self._servers = {role: Child(role, self._token, self._board) for role in sorted(roles)}
                self._scan = Child(ProcessRole.SCAN, self._token, self._board)
                self._spawn(self._watch_scan(self._scan))
                self._spawn(self._start(self._scan, sources, parameters, dialect))
                while not self._end.done():
                    await asyncio.wait([self._end], timeout=_SIGNAL_SECONDS)
            self._end.result()
        finally:
            await self._shut_down()

    def _finish(self, error: BaseException | None = None) -> None:
        if not self._end.done():
            self._end.set_exception(error) if error else self._end.set_result(None)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """A task that fails ends the run."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_done)

    def _task_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._finish(error)

    async def _start(
        self, scan: ScanChild, sources: Sources, parameters: Mapping[str, str], dialect: str | None
    ) -> None:
        # Imported here, so that the children load meanwhile.
        from plc.frontend import loader
        from plc.host.file_watcher import reload_on_save
        from plc.host.server_requests import ServerRequests
        from plc.host.session import Session

        build = await in_background(loader.build, sources, parameters, dialect)
        for line in (line for warning in build.program.warnings for line in str(warning).split("\n")):
            self._console.say(line)
        if self._options.devices and not build.program.interface.devices:
            raise PlcError(f"--device names '{self._options.devices[0][0]}', but the project has no devices")
        self._started = Session(build, self._options, scan, self._console)
        self._requests = ServerRequests(
            self._session, self._status, self._console, self._serving, self._spawn, self._options.faults
        )
        self._scan_address = await self._session.start()
        self._add_field_process()
        servers = list(self._servers)
        await asyncio.gather(*map(self._start_server, servers))
        for role in servers:
            self._spawn(self._keep_running(role))
        if self._options.reload:
            self._spawn(reload_on_save(self._session, self._console))
        self._session.on_loaded = self._program_changed
        self._announce()
        gc.collect()

    def _add_field_process(self) -> bool:
        """Says whether it was needed, and not there yet."""
        if ProcessRole.FIELD in self._servers or not (self._options.field and self._session.program.interface.devices):
            return False
        self._servers[ProcessRole.FIELD] = Child(ProcessRole.FIELD, self._token, self._board)
        return True

    def _program_changed(self) -> None:
        if self._add_field_process():
            self._spawn(self._keep_running(ProcessRole.FIELD))

    def _announce(self) -> None:
        options, interface = self._options, self._session.program.interface
        priority = open_board(self._board)[Board.PRIORITY]
        pace = (
            "on the manual clock" if options.manual else "at real-time priority" if priority else "at normal priority"
        )
        self._console.say(f"{interface.name}: a {format_duration(interface.cycle)} cycle {pace}, seed {options.seed}")
        if options.web:
            self._console.say(
                f"engineering view: {ports.address(ProcessRole.WEB, options.web)}/engineering/#token={options.token}"
            )
            with suppress(OSError):
                self._token_file = private_folder("tokens") / str(options.web[1])
                self._token_file.write_text(options.token, encoding="utf-8")
        self._console.flush()
        endpoints = ports.endpoints(options)
        print("ready", *(f"{role}={ports.address(role, endpoints.get(role))}" for role in ports.SCHEMES), flush=True)

    async def _start_server(self, role: ProcessRole) -> None:
        child = self._servers[role]
        await child.join(messages.SERVER_TO_SUPERVISOR, partial(self._requests.on_message, child))
        port = await child.caller.ask(messages.StartServer(self._scan_address, self._options))
        self._serving[role] = child
        self._options = ports.with_port(self._options, role, port)

    async def _keep_running(self, role: ProcessRole) -> None:
        pause = 0.0
        while True:
            child = self._servers[role]
            try:
                if role not in self._serving:
                    await self._start_server(role)
                    self._console.say(f"the {role} process is running")
                pause = 0.0
                await child.ended.wait()
                raise child.gone()
            except PlcError as error:
                if self._end.done():  # the signal that ends the run has ended this server too
                    return
                self._console.say(f"{error}; starting it again")
            child.kill()
            self._serving.pop(role, None)
            self._status.note_restart(role)
            if role is ProcessRole.FIELD:
                self._session.lose_field_inputs()
            await asyncio.sleep(pause)
            pause = min(2 * pause + 0.2, _LONGEST_PAUSE)
            self._servers[role] = Child(role, self._token, self._board)

    async def _watch_scan(self, scan: ScanChild) -> None:
        await scan.ended.wait()
        raise PlcError(f"{scan.gone()}, so the controller has stopped")

    async def _shut_down(self) -> None:
        for task in self._tasks:
            task.cancel()
        try:
            if field := self._serving.get(ProcessRole.FIELD):
                with suppress(TimeoutError, PlcError):
                    await asyncio.wait_for(field.caller.ask(messages.StopServer()), _SAFE_OUTPUTS_SECONDS)
            if self._started:
                await self._started.stop()
        finally:
            for child in self._servers.values():
                child.kill()
            if self._scan:
                self._scan.kill()
            if self._token_file:
                with suppress(OSError):
                    self._token_file.unlink()
            self._console.flush()
