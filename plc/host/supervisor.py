"""`plc run`: compiles, starts the scan and the servers, and keeps them going until it is told to stop."""

from __future__ import annotations

import asyncio
import gc
import secrets
import sys
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plc.core.faults import REPLY_FAULTS, Fault
from plc.host import ports
from plc.host.board import Board, new_board, open_board
from plc.host.channel import TOKEN_SIZE, Message, SocketAddress
from plc.host.console import Console
from plc.host.options import RunOptions
from plc.host.processes import Child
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
        self._status = Status(self._console, options.seed)
        self._token, self._board = secrets.token_bytes(TOKEN_SIZE), new_board()
        self._children: dict[str, Child] = {}
        self._serving: dict[str, Child] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._started: Session | None = None
        self._scan_address: SocketAddress = b""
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
                roles = {*ports.endpoints(self._options), *(["modbus"] if self._options.rtu else [])}
                self._children = {role: Child(role, self._token, self._board) for role in (*sorted(roles), "scan")}
                self._spawn(self._watch_scan())
                self._spawn(self._start(sources, parameters, dialect))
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

    async def _start(self, sources: Sources, parameters: Mapping[str, str], dialect: str | None) -> None:
        # Imported here, so that the children load meanwhile.
        from plc.frontend import loader
        from plc.host.file_watcher import reload_on_save
        from plc.host.session import Session, in_background

        build = await in_background(loader.build, sources, parameters, dialect)
        for line in (line for warning in build.program.warnings for line in str(warning).split("\n")):
            self._console.say(line)
        if self._options.devices and not build.program.interface.devices:
            raise PlcError(f"--device names '{self._options.devices[0][0]}', but the project has no devices")
        self._started = Session(build, self._options, self._children["scan"], self._console)
        self._scan_address = await self._session.start()
        self._add_field_process()
        servers = [role for role in self._children if role != "scan"]
        await asyncio.gather(*map(self._start_server, servers))
        for role in servers:
            self._spawn(self._keep_running(role))
        if self._options.reload:
            self._spawn(reload_on_save(self._session, self._console))
        self._session.on_loaded = self._program_changed
        self._announce()
        gc.collect()

    def _add_field_process(self) -> bool:
        is_needed = self._options.field and self._session.program.interface.devices and "field" not in self._children
        if is_needed:
            self._children["field"] = Child("field", self._token, self._board)
        return bool(is_needed)

    def _program_changed(self) -> None:
        if self._add_field_process():
            self._spawn(self._keep_running("field"))

    def _announce(self) -> None:
        options, interface = self._options, self._session.program.interface
        priority = open_board(self._board)[Board.PRIORITY]
        pace = (
            "on the manual clock" if options.manual else "at real-time priority" if priority else "at normal priority"
        )
        self._console.say(f"{interface.name}: a {format_duration(interface.cycle)} cycle {pace}, seed {options.seed}")
        if options.web:
            self._console.say(
                f"engineering view: {ports.address('web', options.web)}/engineering/#token={options.token}"
            )
            with suppress(OSError):
                self._token_file = private_folder("tokens") / str(options.web[1])
                self._token_file.write_text(options.token, encoding="utf-8")
        self._console.flush()
        print("ready", *(f"{role}={ports.address(role, getattr(options, role))}" for role in ports.SCHEMES), flush=True)

    async def _start_server(self, role: str) -> None:
        child = self._children[role]
        await child.join(partial(self._on_message, child))
        port = await child.caller.ask("start", self._scan_address, self._options)
        self._serving[role] = child
        if endpoint := ports.endpoints(self._options).get(role):
            same_port: dict[str, Any] = {role: (endpoint[0], port)}
            self._options = replace(self._options, **same_port)

    async def _keep_running(self, role: str) -> None:
        pause = 0.0
        while True:
            child = self._children[role]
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
            if role == "field":
                self._session.lose_field_inputs()
            await asyncio.sleep(pause)
            pause = min(2 * pause + 0.2, _LONGEST_PAUSE)
            self._children[role] = Child(role, self._token, self._board)

    async def _watch_scan(self) -> None:
        scan = self._children["scan"]
        await scan.ended.wait()
        raise PlcError(f"{scan.gone()}, so the controller has stopped")

    def _on_message(self, child: Child, message: Message) -> None:
        if message[0] in ("log", "clients", "refused"):
            self._status.note(child.role, message)
        else:
            self._spawn(self._answer(child, *message))

    async def _answer(self, child: Child, kind: str, number: int, *args: Any) -> None:
        try:
            result = await self._result(kind, *args)
        except PlcError as error:
            result = error
        except Exception as error:  # such as a compiler's fault, which must leave the old program running
            result = PlcError(f"internal error in '{kind}': {error!r}")
            self._console.say(str(result))
        child.caller.tell("answer", number, result)

    async def _result(self, kind: str, *args: Any) -> Any:
        from plc.host.changes import sent_project

        session = self._session
        if kind == "program":
            return session.generation, session.program
        if kind == "status":
            return self._status.report()
        if kind == "load":
            project, apply, move, client = args
            return await session.load(*sent_project(project), apply=apply, move_addresses=move, client=client)
        if not self._options.faults:
            raise PlcError("faults on demand are off; start the controller with --faults")
        if kind == "inject":
            return await self._inject(*args)
        await self._tell_protocols(None)
        return await session.clear_faults(*args)

    async def _inject(self, kind: str, settings: Mapping[str, Any], client: str) -> None:
        fault = Fault.read(kind, settings, self._options.seed)
        await (self._tell_protocols(fault) if kind in REPLY_FAULTS else self._session.inject(fault, client))
        self._console.say_sparingly(f"{client}: inject the fault '{kind}'")

    async def _tell_protocols(self, fault: Fault | None) -> None:
        for role in [fault.protocol] if fault and fault.protocol else ["modbus", "opcua"]:
            if role in self._serving:
                await self._serving[role].caller.ask(*(("fault", fault) if fault else ("clear_faults",)))

    async def _shut_down(self) -> None:
        for task in self._tasks:
            task.cancel()
        try:
            if field := self._serving.get("field"):
                with suppress(TimeoutError, PlcError):
                    await asyncio.wait_for(field.caller.ask("stop"), _SAFE_OUTPUTS_SECONDS)
            if self._started:
                await self._started.stop()
        finally:
            for child in self._children.values():
                child.kill()
            if self._token_file:
                with suppress(OSError):
                    self._token_file.unlink()
            self._console.flush()
