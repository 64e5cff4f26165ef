"""`plc run`: compiles, starts the scan and the servers, and keeps them going until it is told to stop."""

from __future__ import annotations

import asyncio
import gc
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plc.host import messages, ports
from plc.host.board import Board
from plc.host.console import Console
from plc.host.disk_worker import DiskWorker
from plc.host.hang_watch import allowance
from plc.host.heartbeats import BEAT_SECONDS, CALM_BEAT_SECONDS, DISK, have_all_beaten, parts_up
from plc.host.log_lines import format_own_output
from plc.host.member_ports import own_ports
from plc.host.options import ProjectChoice, Reloaded, RunOptions
from plc.host.processes import Launcher, ScanChild
from plc.host.roles import ProcessRole
from plc.host.safe_outputs import StandIn, ensure_safe_outputs
from plc.host.servers import Servers
from plc.host.signals import hold_stops, stopping_with
from plc.host.status import Status
from plc.host.systemd import ServiceManager
from plc.model.diagnostics import PlcError
from plc.model.values import format_duration
from plc.support.cache import private_folder
from plc.support.quick_imports import collector_paused

if TYPE_CHECKING:
    from plc.host.session import Session

Reread = Callable[[], Reloaded]


def run(project: ProjectChoice, options: RunOptions, reread: Reread | None = None) -> None:
    """With `reread`, SIGHUP loads the project that it gives."""
    format_own_output(options.log_format)
    ports.check_ports(options)
    # Only the compile tells whether there are devices to poll.
    expected = {ProcessRole.SCAN, *_server_roles(options), *([ProcessRole.FIELD] if options.field else [])}
    hold_stops()
    launcher = Launcher(options.log_format, expected)
    # A compile runs in a thread, and must not keep the retained state waiting for the interpreter.
    sys.setswitchinterval(0.001)

    async def supervise() -> None:
        await Supervisor(options, launcher, reread).run(project)

    # The collector is on again once the start is over.
    with collector_paused(), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(supervise())


def _server_roles(options: RunOptions) -> set[ProcessRole]:
    return {*ports.endpoints(options), *([ProcessRole.MODBUS] if options.rtu else [])}


class Supervisor:
    def __init__(self, options: RunOptions, launcher: Launcher, reread: Reread | None) -> None:
        self._options, self._reread = options, reread
        self._console, self._manager = Console(options.log_format), ServiceManager()
        self._status, self._launcher = Status(self._console), launcher
        self._board, self._disk = self._launcher.board, DiskWorker(self._finish)
        self._servers = Servers(options, self._launcher, self._status, self._console)
        self._stand_in = StandIn(self._board, options, self._console.say)
        self._loop = asyncio.get_running_loop()
        self._end: asyncio.Future[None] = self._loop.create_future()
        self._is_ready = asyncio.Event()
        self._scan: ScanChild | None = None
        self._started: Session | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._scan_address: messages.SocketAddress = b""
        self._token_file: Path | None = None
        self._is_calm = False  # at the last tick, all parts were on time
        self._down: set[str] = set()  # of the parts that nothing replaces

    @property
    def _session(self) -> Session:
        assert self._started
        return self._started

    async def run(self, project: ProjectChoice) -> None:
        soon = self._loop.call_soon_threadsafe
        on_hangup = (lambda: soon(lambda: self._spawn(self._reload()))) if self._reread else None
        try:
            with stopping_with(lambda: soon(self._finish), on_hangup):
                for role in sorted(_server_roles(self._options)):
                    self._servers.add(role)
                self._scan = scan = self._launcher.launch(ProcessRole.SCAN)
                self._spawn(self._watch_scan(scan))
                self._spawn(self._start(scan, project))
                self._tick()
                await self._end
        finally:
            await self._shut_down()

    def _finish(self, error: BaseException | None = None) -> None:
        self._servers.stop_replacing()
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

    # The start

    async def _start(self, scan: ScanChild, project: ProjectChoice) -> None:
        # Imported here, so that the children load meanwhile.
        from plc.host.file_watcher import Reloader
        from plc.host.project_files import ProjectFiles
        from plc.host.server_requests import ServerRequests
        from plc.host.session import Session

        session = self._started = Session(self._options, scan, self._disk, self._board, self._console)
        await session.compile(project)
        self._add_field_process()
        for role in {ProcessRole.MODBUS, ProcessRole.OPCUA}.difference(self._servers.roles):
            if own_ports(session.program.interface, role, self._options):
                self._servers.add(role)
        self._launcher.dismiss_forks()
        files = ProjectFiles(project, self._options)
        self._reloader = Reloader(session, files, self._console, self._spawn)
        drafts = None
        if self._options.edit:
            from plc.host.draft_loader import DraftLoader

            drafts = DraftLoader(session, files, self._console)
        self._requests = ServerRequests(
            session,
            self._status,
            self._console,
            self._servers.serving,
            self._spawn,
            self._options.faults,
            self._reloader,
            drafts,
        )
        await self._learn_target(scan)
        self._scan_address = await session.start()
        roles = self._servers.roles
        await asyncio.gather(
            *(self._servers.start(role, self._scan_address, self._requests.on_message) for role in roles)
        )
        for role in roles:
            self._keep_running(role)
        session.on_change = self._session_changed
        if self._options.reload:
            self._spawn(self._reloader.on_save())
        self._announce()
        self._session_changed()  # a client may have loaded a program while the other servers were starting
        gc.collect()
        gc.enable()

    async def _learn_target(self, scan: ScanChild) -> None:
        """If the machine code is in the cache, only the scan then loads LLVM, which takes 40 MB."""
        from plc.backend.llvm.machine_code import tell_target_key

        while not self._board[Board.TARGET_KEY] and scan.process.poll() is None:
            await asyncio.sleep(0.005)
        tell_target_key(self._board[Board.TARGET_KEY])

    def _keep_running(self, role: ProcessRole) -> None:
        self._spawn(self._servers.keep_running(role, self._scan_address, self._requests.on_message))

    def _add_field_process(self) -> bool:
        """Says whether it was needed, and not there yet."""
        is_needed = self._options.field and self._session.program.interface.devices
        if not is_needed or ProcessRole.FIELD in self._servers.roles:
            return False
        self._servers.add(ProcessRole.FIELD)
        return True

    def _session_changed(self) -> None:
        self._manager.status(self._session.summary)
        if not self._end.done() and self._add_field_process():
            self._keep_running(ProcessRole.FIELD)

    def _announce(self) -> None:
        options, interface = self._servers.options, self._session.program.interface
        priority = self._board[Board.PRIORITY]
        pace = (
            "on the manual clock" if options.manual else "at real-time priority" if priority else "at normal priority"
        )
        self._console.say(f"{interface.name}: a {format_duration(interface.cycle)} cycle {pace}, seed {options.seed}")
        if options.web:
            link = f"{ports.address(ProcessRole.WEB, options.web)}/engineering/"
            token = " (it asks for the token that you gave)" if options.token_is_given else f"#token={options.token}"
            self._console.say(f"engineering view: {link}{token}")
            with suppress(OSError):
                self._token_file = private_folder("tokens") / str(options.web[1])
                self._token_file.write_text(options.token, encoding="utf-8")
        self._console.flush()
        endpoints = ports.endpoints(options)
        print("ready", *(f"{role}={ports.address(role, endpoints.get(role))}" for role in ports.SCHEMES), flush=True)
        self._manager.ready(self._session.summary)
        self._is_ready.set()

    # While it runs

    def _tick(self) -> None:
        """It also wakes the event loop, without which Windows would not notice Ctrl-C."""
        now = self._board[Board.SUPERVISOR_BEAT] = time.perf_counter_ns()
        self._board[Board.DISK_BEAT] = self._disk.done_up_to(now)
        was_calm, self._is_calm = self._is_calm, self._is_ready.is_set() and have_all_beaten(self._board, now)
        self._loop.call_later(CALM_BEAT_SECONDS if self._is_calm else BEAT_SECONDS, self._tick)
        if was_calm and self._is_calm:
            self._manager.alive(now)
        elif self._scan_address and not self._end.done():
            self._servers.look(now, allowance(self._session.program))
            self._report_parts(now)
            has_stalled = now - self._board[Board.SCAN_BEAT] > self._options.watchdog
            self._stand_in.look(now, self._session.program.interface, has_stalled or not self._session.is_running)

    def _report_parts(self, now: int) -> None:
        """Only a new start mends a hung scan or disk, so systemd's watchdog is left to run out while they last."""
        up = parts_up(self._board)
        down = {part for part in (ProcessRole.SCAN.value, DISK) if not up.get(part, True)}
        for part in down ^ self._down:
            self._console.say_sparingly(
                f"warning: the {part} does not answer" if part in down else f"the {part} answers again"
            )
        self._down = down
        if ProcessRole.SCAN.value in down and self._board[Board.STALL_SEEN]:
            self._session.note_stall()
        if not down:
            self._manager.alive(now)

    async def _reload(self) -> None:
        await self._is_ready.wait()
        assert self._reread
        self._manager.reloading()
        await self._reloader.on_signal(self._reread)
        self._manager.ready(self._session.summary)

    async def _watch_scan(self, scan: ScanChild) -> None:
        await scan.ended.wait()
        raise PlcError(f"{scan.gone()}, so the controller has stopped")

    # The end

    async def _shut_down(self) -> None:
        self._servers.stop_replacing()
        self._manager.stopping()
        for task in self._tasks:
            task.cancel()
        try:
            if self._started:
                # Both at once, so that neither a hung scan nor a silent device holds up the other.
                _, problem = await asyncio.gather(self._leave_outputs_safe(), self._started.stop())
                if problem:
                    raise PlcError(problem)
        finally:
            self._launcher.dismiss_forks()
            self._servers.kill()
            if self._scan:
                self._scan.kill()
            if self._token_file:
                with suppress(OSError):
                    self._token_file.unlink()
            self._console.flush()

    async def _leave_outputs_safe(self) -> None:
        if not self._scan_address:  # no device has been written to
            return
        if field := self._servers.serving.get(ProcessRole.FIELD):
            field.caller.tell(messages.StopServer())
        await ensure_safe_outputs(
            self._board,
            self._session.program.interface,
            self._options,
            self._console.say,
            end_field=lambda: self._servers.kill(ProcessRole.FIELD),
        )
