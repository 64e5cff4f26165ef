"""The supervisor's side of the scan process: the program that runs, and all that is written about it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from plc.core import events
from plc.core.alarm_reports import stamp_of_start
from plc.core.alarms.events import AlarmEvent
from plc.core.changes import Plan, plan_change
from plc.core.conversion import adjustment_lines
from plc.core.engine import object_files
from plc.core.faults import SignalFault, Stall
from plc.core.listing import listed
from plc.core.past.archive import Archive, Known, News
from plc.core.requests import FaultCode, Mode
from plc.core.state import initial_memory
from plc.core.system.plants import plant_files
from plc.core.warm_start import Start, cold_start, retains
from plc.core.wording import describe_force
from plc.frontend import loader
from plc.host import messages, resume
from plc.host.alarm_desk import AlarmDesk, Mark
from plc.host.background import in_background
from plc.host.backup import state_as_file
from plc.host.board import Board
from plc.host.console import Console
from plc.host.disk_worker import DiskWorker
from plc.host.heartbeats import DISK, STALL_REASON, parts_up
from plc.host.journal import CATCH_UP_SECONDS, Journal
from plc.host.log_lines import Level
from plc.host.options import MissingSources, ProjectChoice, RunOptions
from plc.host.processes import ScanChild
from plc.host.retention import Retention
from plc.host.state_file import StateLayout
from plc.ir.assembly import Build
from plc.model.diagnostics import PlcError
from plc.model.program import Program
from plc.model.program.members import ELSEWHERE
from plc.model.sources import Sources
from plc.model.values import SECOND

_QUIT_SECONDS = 5
_NOTES_SECONDS = 2


class Session:
    """The journal and the retention are used on the disk's thread alone."""

    build: Build
    past: Archive
    _named: ProjectChoice  # by the command line

    def __init__(
        self, options: RunOptions, scan: ScanChild, disk: DiskWorker, board: memoryview, console: Console
    ) -> None:
        self.generation = 0
        self._options, self._scan, self._disk, self._board, self._console = options, scan, disk, board, console
        self._loop = asyncio.get_running_loop()
        self.alarms = AlarmDesk(board, console, keeps_state=options.state is not None)
        self._retention: Retention | None = None
        self._journal: Journal | None = None
        self._condition = resume.start_condition(None, options)
        self._was_loaded = False  # an online change brought the program, in this run or in the one that it resumes
        self._is_scanning = False
        self.loading = asyncio.Lock()  # held from a plan until its change is made
        self._force_changed = asyncio.Event()
        self._next_build: Build | None = None  # on its way to the scan
        self._forcing: dict[int, asyncio.Task[None]] = {}  # the compile of the forcing code, by generation
        self.on_change: Callable[[], None] = lambda: None  # of the program or the mode

    @property
    def program(self) -> Program:
        return self.build.program

    @property
    def scans(self) -> int:
        return self._board[Board.SCANS]

    @property
    def is_running(self) -> bool:
        return self._condition.mode is Mode.RUN

    @property
    def summary(self) -> str:
        mode, _, reason, *_ = self._condition
        return f"{self.program.interface.name} in {mode.name}" + (f": {reason}" if reason else "")

    @property
    def journal(self) -> Journal:
        assert self._journal
        return self._journal

    # The start and the end

    async def compile(self, named: ProjectChoice) -> None:
        """Without `--resume` the state is opened only afterwards, so that a wrong project touches no file."""
        options = self._options
        if options.resume:
            await self._disk.result_of(self._open_state, named)
        if self._retention and (last := self._retention.last_run):
            self.build, self._was_loaded = await in_background(resume.build_last, last, named), last.project["loaded"]
        else:
            self.build = await in_background(loader.build, *named)
        for warning in self.program.warnings:
            self._console.say_lines(Level.WARNING, *str(warning).split("\n"))
        if options.devices and not self.program.interface.devices:
            raise PlcError(f"--device names '{options.devices[0][0]}', but the project has no devices")
        relocated = {name.casefold() for name, _ in options.devices}
        for device in self.program.interface.devices if options.field else ():
            if device.tcp == ELSEWHERE and device.name.casefold() not in relocated:
                raise PlcError(f"say where the member behind '{device.name}' runs: --device {device.name}=HOST:PORT")
        self._named = named

    def _open_state(self, named: ProjectChoice) -> None:
        options, say = self._options, self._console.say
        assert options.state
        self._retention = retention = Retention(options.state, options.cold, self._console)
        missing = named.sources.error if isinstance(named.sources, MissingSources) else None
        if not (last := retention.last_run):
            if missing:
                raise missing
            if options.resume:
                say(f"nothing to resume: {options.state} holds no program yet")
            return
        unlike = ", ".join(resume.differences(last, named))
        if missing:
            say(f"warning: resuming the last program from the state alone, since {missing}")
        elif unlike and options.resume:
            say(f"warning: resuming the last program, with {unlike}. 'plc load' brings in the project as it is on disk")
        elif unlike and last.project["loaded"]:
            advice = f"--resume would keep it. The old state, with that program, is in {retention.keep_old_state()}"
            say(f"warning: not resumed: an online change had brought {unlike}; {advice}")
        self._condition = resume.start_condition(last, options)
        for line in resume.left_behind(last.condition, self._condition, options):
            say(f"warning: {line}")

    def _open_files(self, is_paged: bool) -> Start:
        options, program = self._options, self.program
        if options.state and not self._retention:
            self._open_state(self._named)
        if self._retention:
            start = self._retention.start(program, self._was_loaded, options.seed, self._condition)
        else:
            start = cold_start(program, options.seed)
            if retains(program):
                self._console.say("warning: the project retains values, but nothing is kept without --state DIR")
        self._journal = Journal(options, program, start.memory, self._console)
        self._journal.get_ready(start.memory, is_paged)
        return start

    async def start(self) -> messages.SocketAddress:
        """Gives the address at which servers reach the scan."""
        program, (objects, page_plan) = self.program, await in_background(object_files, self.build)
        start = await self._disk.result_of(self._open_files, page_plan is not None)
        stored = self._retention.stored_alarms if self._retention else ()
        if stored or program.interface.alarms:
            stamp = stamp_of_start(start.scans, start.time, self._options.start_time, time.time_ns())
            self.alarms.start(program.interface.alarms, stored, start.memory, stamp)
        self.past = Archive(program, self._options.seed, lambda: self.alarms.journal.latest.values())
        self.alarms.on_events = self.past.marks.add_alarms
        if self._options.record or self._options.audit or self._options.timing:
            self._loop.call_later(CATCH_UP_SECONDS, self._catch_up_journal)
        await self._scan.join(messages.SCAN_TO_SUPERVISOR, self._on_message)
        compiled = messages.CompiledProgram(program.interface, start.memory, objects, program.loops, page_plan)
        address = await self._scan.caller.ask(
            messages.StartScan(
                compiled, start.backlog, self._options, self._condition, plant_files(program, self._named.sources)
            )
        )
        self._is_scanning = True
        return address

    def _catch_up_journal(self) -> None:
        self._disk.do(self.journal.catch_up)
        self._loop.call_later(CATCH_UP_SECONDS, self._catch_up_journal)

    async def stop(self) -> str:
        """Lets the scan hand over its last state. Gives what kept the end from being clean."""
        problem = ""
        try:
            if self._is_scanning:
                self._scan.caller.tell(messages.Quit())
                await asyncio.wait_for(self._scan.ended.wait(), _QUIT_SECONDS)
        except TimeoutError:
            problem = "the scan did not answer, and was ended by force"
        try:
            await asyncio.wait_for(self._disk.result_of(self._close_files), self._options.hang_timeout / SECOND)
        except TimeoutError:
            problem = "the disk does not answer, so the run ends without its last save"
        return problem

    def _close_files(self) -> None:
        for opened in (self._journal, self._retention):
            if opened:
                opened.close()

    def note_stall(self) -> None:
        """The servers have told clients of a FAULT that the scan, being hung, can neither report nor save."""
        if self._condition.mode is Mode.FAULT:
            return
        self._condition = self._condition._replace(mode=Mode.FAULT, fault=FaultCode.STALLED, reason=STALL_REASON)
        scans = self._board[Board.SCANS]
        self._disk.do(self.journal.note_stall, events.ModeChanged(scans + 1, Mode.FAULT, STALL_REASON, ""), time.time())
        if self._retention:
            self._disk.do(self._retention.save_condition, self._condition)
        # The usual line of a FAULT follows when the scan wakes, and so tells scripts that a reset will be heard.
        advice = "The outputs get their safe values. If the scan does not wake, restart the controller"
        self._console.say(f"error: fault {FaultCode.STALLED.value} after scan {scans}: {STALL_REASON}. {advice}")
        self.on_change()

    # What clients ask for

    async def load(
        self,
        sources: Sources,
        parameters: Mapping[str, str],
        dialect: str | None,
        *,
        apply: bool,
        move_addresses: bool,
        client: str,
        unset: Iterable[str] = (),
    ) -> messages.LoadReport:
        async with self.loading:
            plan = await self.plan(sources, parameters, dialect, unset)
            if not apply:
                return messages.LoadReport(plan.changes, plan.moved, applied=False, scan=0)
            if plan.replaced and not move_addresses:
                advice = "Bring back the file or the --library; 'plc load --move-addresses' loads it all the same"
                raise PlcError(f"built-in code would take the place of your own {listed(plan.replaced)}. {advice}")
            if plan.moved and not move_addresses:
                advice = "Clients rely on these; 'plc load --move-addresses' changes them all the same"
                raise PlcError(f"the new program moves what is published: {listed(plan.moved)}. {advice}")
            change = await self.prepare(plan)
            return messages.LoadReport(plan.changes, plan.moved, applied=True, scan=await change(client))

    async def plan(
        self, sources: Sources, parameters: Mapping[str, str], dialect: str | None, unset: Iterable[str] = ()
    ) -> Plan:
        """The running program's parameters carry over, but for those in `unset`."""
        old, dropped = self.program, set(map(str.casefold, unset))
        kept = {name: value for name, value in old.parameters.items() if name.casefold() not in dropped}
        field = self._options.devices, self._options.field
        return await in_background(plan_change, replace(old, parameters=kept), sources, parameters, dialect, *field)

    async def prepare(self, plan: Plan) -> Callable[[str], Awaitable[int]]:
        """Compiles the plan's code. Gives what makes the change, which returns the old program's last scan."""
        program, (objects, page_plan) = plan.build.program, await in_background(object_files, plan.build)
        memory = bytes(initial_memory(program, self._options.seed))
        compiled = messages.CompiledProgram(program.interface, memory, objects, program.loops, page_plan)

        async def change(client: str) -> int:
            self._next_build = plan.build
            scan = await self._scan.caller.ask(messages.SwapProgram(compiled, plan.moves, client, plan.conversions))
            for line in (*plan.changes, *plan.moved):
                self._disk.do(self._console.say, f"  {line}")  # after the line of the event
            return scan

        return change

    async def forced(self) -> tuple[str, ...]:
        return (await self._scan.caller.ask(messages.GetState()))[1].condition.forced

    async def all_released(self) -> None:
        while True:
            self._force_changed.clear()
            if not await self.forced():
                return
            await self._force_changed.wait()

    async def backup(self) -> bytes:
        if not self._options.state:
            raise PlcError("the controller keeps no state to back up; start it with --state DIR")
        while True:
            generation, state = await self._scan.caller.ask(messages.GetState())
            if generation == self.generation:
                break
        program, was_loaded, alarm_events = self.program, self._was_loaded, self.alarms.journal.everything()
        return await in_background(lambda: state_as_file(StateLayout(program, was_loaded), state, alarm_events))

    async def record_checksum(self) -> int:
        scans = await self._scan.caller.ask(messages.MakeCheckpoint())
        await self._disk.result_of(self.journal.catch_up)  # the disk takes its jobs in order
        return scans

    async def past_news(self, known: Known | None, is_fresh: bool) -> News:
        if is_fresh:
            with suppress(TimeoutError):  # the past of a stalled scan is wanted most of all
                await asyncio.wait_for(self._scan.caller.ask(messages.SendPastNotes()), _NOTES_SECONDS)
        return self.past.news(known)

    def note_action(self, action: str, client: str) -> None:
        self._scan.caller.tell(messages.NoteAction(action, client))

    async def stall(self, fault: Stall) -> None:
        await self._scan.caller.ask(messages.StallScan(fault.delay))

    async def inject(self, fault: SignalFault, client: str) -> None:
        signal = fault.find(self.program)
        await self._scan.caller.ask(messages.InjectSignalFault(self.generation, fault, signal, client))

    async def clear_faults(self, client: str) -> None:
        await self._scan.caller.ask(messages.ClearSignalFaults(client))

    # What the scan tells

    def _on_message(self, message: messages.ScanToSupervisor) -> None:
        match message:
            case messages.Happened():
                self._on_event(message.event)
            case messages.Noted():
                self.past.take(message.note)
            case messages.AlarmsLost():
                self.alarms.catch_up(message)
            case messages.SaveState():
                self._disk.do(self._save, message, *self.alarms.take_unsaved())
            case messages.Timings():
                self._disk.do(self.journal.note_timings, message.rows)
            case messages.ForcingCodeWanted():
                if self.generation not in self._forcing:
                    self._forcing = {self.generation: asyncio.create_task(self._send_forcing_code())}
            case messages.Log():
                self._console.say_sparingly(message.text)
            case _:
                assert_never(message)

    def _save(self, state: messages.SaveState, alarm_events: list[AlarmEvent], mark: Mark) -> None:
        assert self._retention
        saved = self._retention.save(state, alarm_events)
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.alarms.saved, mark)
            self._loop.call_soon_threadsafe(self._scan.caller.tell, saved)

    def _on_event(self, event: events.CoreEvent) -> None:
        if isinstance(event, events.AlarmsChanged):
            self.alarms.take(event)
            return
        if isinstance(event, events.Loaded):
            assert self._next_build
            self.build, self.generation, self._was_loaded = self._next_build, event.generation, True
            self.alarms.follow(self.program.interface.alarms, event.at)
            self.past.follow(self.program)
            self._disk.do(self.journal.follow, self.program)
            if self._retention:
                self._disk.do(self._retention.follow, self.program)
        self.past.mark(event)
        self._disk.do(self.journal.note, event, time.time())
        match event:
            case events.Taken() | events.Checkpoint() | events.Restored() | events.Acted() | events.CalendarSet():
                pass
            case events.ModeChanged(scan, mode, reason, client, member):
                self._condition = self._condition if member else self._condition._replace(mode=mode, reason=reason)
                who, which = (f"{member} is in ", f" --member {member}") if member else ("", "")
                cause = f"{reason}. 'plc mode reset{which}' leaves FAULT" if mode is Mode.FAULT else f"set by {client}"
                level = "error: " if mode is Mode.FAULT else ""
                self._once_written(self._console.say, f"{level}{who}{mode.name} after scan {scan - 1}: {cause}")
                self.on_change()
            case events.Forced(_, force, client):
                self._force_changed.set()
                self._once_written(self._console.say_sparingly, f"{client}: {describe_force(force)}")
            case events.Loaded(scan, _, client):
                name = self.program.interface.name
                self._once_written(self._console.say, f"loaded {name} after scan {scan - 1}, from {client}")
                for line in adjustment_lines(event.adjustments):
                    self._once_written(self._console.say, line)
                if event.dropped:
                    self._once_written(
                        self._console.say, f"warning: waiting requests were dropped: {listed(event.dropped)}"
                    )
                self.on_change()
            case _:
                assert_never(event)

    def _once_written(self, say: Callable[[str], None], text: str) -> None:
        """Whoever sees the line then finds the event in the files. A disk that hangs must not silence the log."""
        if parts_up(self._board).get(DISK, True) and self._condition.mode is not Mode.FAULT:
            self._disk.do(say, text)
        else:
            say(text)

    async def _send_forcing_code(self) -> None:
        generation = self.generation
        objects, _ = await in_background(object_files, self.build, True)
        self._scan.caller.tell(messages.ForcingCode(generation, objects))
