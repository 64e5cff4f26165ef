"""The supervisor's side of the scan process: the program that runs, and all that is written about it."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Container, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

from plc.backend.llvm.machine_code import compile_object
from plc.core.faults import Fault
from plc.core.queue import Backlog
from plc.core.requests import Force, Mode, Request, Write
from plc.core.state import initial_memory
from plc.core.store import Store
from plc.host.changes import plan_change
from plc.host.channel import Message, SocketAddress
from plc.host.console import Console
from plc.host.journal import Journal, describe_force
from plc.host.options import RunOptions
from plc.host.processes import Child
from plc.host.retention import listed, resume, retains
from plc.host.scan_process import Loadable
from plc.ir.assembly import Build
from plc.model.datatypes import Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Interface, Program, Signal
from plc.model.sources import Sources

Result = TypeVar("Result")


def in_background(work: Callable[..., Result], *args: Any) -> asyncio.Future[Result]:
    """Like `asyncio.to_thread`, but Ctrl-C does not wait for a long compile."""
    future: Future[Result] = Future()

    def run() -> None:
        future.set_running_or_notify_cancel()
        try:
            future.set_result(work(*args))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


def lost_field_inputs(interface: Interface, but_for: Container[str] = ()) -> Request:
    """Marks the field inputs bad, for while no process polls them."""
    writes = []
    for tag in interface.tags:
        if tag.field and not tag.is_output and tag.name not in but_for:
            substitutes = () if tag.field.substitute is None else (tag.field.substitute,) * tag.type.length
            writes.append(Write(tag.name, substitutes, quality=Quality.BAD))
    return Request(tuple(writes), client="field (not polled)")


class Session:
    def __init__(self, build: Build, options: RunOptions, scan: Child, console: Console) -> None:
        self.build, self.generation = build, 0
        self._options, self._scan, self._console = options, scan, console
        self._store: Store | None = None
        self._journal: Journal | None = None
        self._address: asyncio.Future[SocketAddress] = asyncio.get_running_loop().create_future()
        self._loading = asyncio.Lock()
        self._next: tuple[Build, str] | None = None  # on its way to the scan, and who sent it
        self._forcing: dict[int, asyncio.Task[None]] = {}  # the compile of the forcing code, by generation
        self._faulty: dict[Signal, Force] = {}
        self._save_error = ""
        self.on_loaded: Callable[[], None] = lambda: None

    @property
    def program(self) -> Program:
        return self.build.program

    @property
    def journal(self) -> Journal:
        assert self._journal
        return self._journal

    async def start(self) -> SocketAddress:
        """Gives the address at which servers reach the scan."""
        options, program = self._options, self.program
        object_file = await in_background(compile_object, self.build)
        memory, backlog = initial_memory(program, options.seed), Backlog([], [])
        if options.state:
            self._store = Store(options.state)
            backlog = resume(self._store, options.cold, program, memory, self._console)
            self._store.save(program, bytes(memory), backlog, durable=True)
        elif retains(program):
            self._console.say("the project retains values, but nothing is kept without --state DIR")
        if options.field and (lost := lost_field_inputs(program.interface)).writes:
            backlog.requests.append(lost)
        self._journal = Journal(options, program, bytes(memory), self._console)
        await self._scan.join(self._on_message)
        loadable = Loadable(0, program.interface, bytes(memory), object_file, program.loops)
        self._scan.caller.tell("start", loadable, backlog, options)
        return await self._address

    async def stop(self) -> None:
        """Lets the scan hand over its last state."""
        try:
            if self._address.done() and not self._address.cancelled():
                self._scan.caller.tell("quit", 0)
                await asyncio.wait_for(self._scan.ended.wait(), 5)
        except TimeoutError:
            self._console.say("the scan did not answer, and is ended by force")
        finally:
            for opened in (self._journal, self._store):
                if opened:
                    opened.close()

    def lose_field_inputs(self) -> None:
        self._scan.caller.tell("inputs_lost", 0, lost_field_inputs(self.program.interface))

    async def load(
        self,
        sources: Sources,
        parameters: Mapping[str, str],
        dialect: str | None,
        *,
        apply: bool,
        move_addresses: bool,
        client: str,
    ) -> dict[str, Any]:
        async with self._loading:
            plan = await in_background(plan_change, self.program, sources, parameters, dialect)
            report = {"changes": plan.changes, "moved": plan.moved, "applied": apply, "scan": 0}
            if not apply:
                return report
            if plan.moved and not move_addresses:
                advice = "Clients rely on these; 'plc load --move-addresses' changes them all the same"
                raise PlcError(f"the new program moves what is published: {listed(plan.moved)}. {advice}")
            program, object_file = plan.build.program, await in_background(compile_object, plan.build)
            memory = bytes(initial_memory(program, self._options.seed))
            self._next = (plan.build, client)
            loadable = Loadable(self.generation + 1, program.interface, memory, object_file, program.loops)
            polled = {tag.name for tag in self.program.interface.tags if tag.field}
            new_inputs = lost_field_inputs(program.interface, polled) if self._options.field else Request()
            report["scan"] = await self._scan.caller.ask("load", loadable, plan.moves, new_inputs)
            for line in (*plan.changes, *plan.moved):
                self._console.say(f"  {line}")
            return report

    async def inject(self, fault: Fault, client: str) -> None:
        if fault.kind == "stall":
            await self._scan.caller.ask("stall", fault.delay)
            return
        generation, signal = self.generation, self.program.signal(fault.signal)
        force = fault.as_force(signal, await self._scan.caller.ask("memory"), self._faulty.get(signal))
        await self._scan.caller.ask("force", generation, force, client)
        self._faulty[signal] = force

    async def clear_faults(self, client: str) -> None:
        while self._faulty:
            await self._scan.caller.ask("force", self.generation, Force(self._faulty.popitem()[0]), client)

    def _on_message(self, message: Message) -> None:
        match message:
            case ("taken", scan, parts):
                self.journal.taken(scan, parts)
            case ("state", memory, backlog, durable):
                self._save(memory, backlog, durable)
            case ("checkpoint", scan, memory):
                self.journal.checkpoint(scan, memory)
            case ("timings", rows):
                self.journal.timings(rows)
            case ("mode", scan, mode, reason, client):
                self.journal.mode_changed(scan + 1, mode, reason, client)
                cause = f"{reason}. 'plc mode reset' leaves FAULT" if mode is Mode.FAULT else f"set by {client}"
                self._console.say(f"{mode.name} after scan {scan}: {cause}")
            case ("forced", scan, force, client):
                self.journal.forced(scan + 1, force, client)
                self._console.say_sparingly(f"{client}: {describe_force(force)}")
            case ("loaded", scan, generation):
                assert self._next
                (self.build, client), self.generation, self._faulty = self._next, generation, {}
                self.journal.loaded(scan + 1, self.program, client)
                self._console.say(f"loaded {self.program.interface.name} after scan {scan}, from {client}")
                self.on_loaded()
            case ("forcing_wanted",) if self.generation not in self._forcing:
                self._forcing = {self.generation: asyncio.create_task(self._send_forcing_code())}
            case ("ready", address) if not self._address.done():
                self._address.set_result(address)

    async def _send_forcing_code(self) -> None:
        generation = self.generation
        self._scan.caller.tell("forcing_code", 0, generation, await in_background(compile_object, self.build, True))

    def _save(self, memory: bytes, backlog: Backlog, durable: bool) -> None:
        assert self._store
        error = ""
        try:
            self._store.save(self.program, memory, backlog, durable)
        except PlcError as failure:
            error = str(failure)
        if error != self._save_error:
            self._console.say_sparingly(f"error: {error}" if error else "the state is being saved again")
        self._save_error = error
        self._scan.caller.tell("saved", 0, error)
