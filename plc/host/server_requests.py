"""The supervisor's side of the servers: it keeps their notes, and answers what the scan process cannot."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, assert_never

from plc.core.faults import Fault, ReplyFault, SignalFault, Stall, describe_fault
from plc.host import messages
from plc.host.console import Console
from plc.host.file_watcher import Reloader
from plc.host.messages import Result
from plc.host.processes import ServerChild
from plc.host.roles import ProcessRole
from plc.host.sent_project import sent_project
from plc.host.session import Session
from plc.host.status import Status
from plc.model.diagnostics import PlcError
from plc.model.program import Program

if TYPE_CHECKING:
    from plc.host.draft_loader import DraftLoader


class ServerRequests:
    def __init__(
        self,
        session: Session,
        status: Status,
        console: Console,
        serving: Mapping[ProcessRole, ServerChild],
        spawn: Callable[[Coroutine[Any, Any, None]], None],
        allows_faults: bool,
        reloader: Reloader,
        drafts: DraftLoader | None,
    ) -> None:
        """The supervisor keeps `serving` up to date as servers end and start again."""
        self._session, self._status, self._console = session, status, console
        self._serving, self._spawn, self._allows_faults = serving, spawn, allows_faults
        self._reloader, self._draft_loader = reloader, drafts

    def on_message(self, child: ServerChild, message: messages.ServerToSupervisor) -> None:
        match message:
            case messages.Log():
                self._console.say_sparingly(message.text)
            case messages.ClientsChanged():
                self._status.note_clients(child.role, message.clients)
            case messages.RequestsRefused():
                self._status.note_refusals(child.role, message)
            case messages.DevicesChanged():
                self._status.note_devices(message.devices)
            case messages.FollowAlarms():
                self._session.alarms.add_follower(child)
            case messages.GetAlarmHistory():
                child.caller.tell(message.answer(self._session.alarms.journal.history(message.query)))
            case messages.GetProgram():
                self._spawn(self._answer(child, message, self._program))
            case messages.GetPastOutline(most_marks):
                child.caller.tell(message.answer(self._session.past.outline(self._session.scans, most_marks)))
            case messages.GetPastMark(kinds, place, after, direction):
                child.caller.tell(message.answer(self._session.past.marks.next_to(kinds, place, after, direction)))
            case messages.GetPastNews(known, is_fresh):
                self._spawn(self._answer(child, message, partial(self._session.past_news, known, is_fresh)))
            case messages.GetStatus():
                self._spawn(self._answer(child, message, self._report))
            case messages.GetBackup():
                self._spawn(self._answer(child, message, self._session.backup))
            case messages.RecordChecksum():
                self._spawn(self._answer(child, message, self._session.record_checksum))
            case messages.LoadProject():
                self._spawn(self._answer(child, message, partial(self._load, message)))
            case messages.GetReloadNotice():
                self._spawn(self._answer(child, message, self._reloader.notice))
            case messages.GetEditedProject():
                self._spawn(self._answer(child, message, lambda: self._drafts().project()))
            case messages.PreviewDraft():
                self._spawn(self._answer(child, message, lambda: self._drafts().preview(message)))
            case messages.LoadDraft():
                self._spawn(self._answer(child, message, lambda: self._drafts().load(message)))
            case messages.CopyProject():
                self._spawn(self._answer(child, message, lambda: self._drafts().copy(message)))
            case messages.InjectFault():
                self._spawn(self._answer(child, message, partial(self._inject, message.fault, message.client)))
            case messages.ClearFaults():
                self._spawn(self._answer(child, message, partial(self._clear_faults, message.client)))
            case _:
                assert_never(message)

    async def _answer(
        self, child: ServerChild, question: messages.Question[Result], work: Callable[[], Awaitable[Result]]
    ) -> None:
        """Runs as a task, so that a long compile holds up no other message."""
        try:
            answer = question.answer(await work())
        except PlcError as error:
            answer = question.fail(error)
        except Exception as error:  # such as a compiler's fault, which must leave the old program running
            failure = PlcError(f"internal error in {type(question).__name__}: {error!r}")
            self._console.say(f"error: {failure}")
            answer = question.fail(failure)
        child.caller.tell(answer)

    async def _program(self) -> tuple[int, Program]:
        return self._session.generation, self._session.program

    async def _report(self) -> messages.StatusReport:
        return self._status.report()

    async def _load(self, wanted: messages.LoadProject) -> messages.LoadReport:
        sources, parameters, dialect = sent_project(wanted.project, self._session.program)
        report = await self._session.load(
            sources,
            parameters,
            dialect,
            apply=wanted.apply,
            move_addresses=wanted.move_addresses,
            client=wanted.client,
        )
        if not sources.refusal:
            return report
        if report.applied:
            self._console.say(f"  {sources.refusal}")
        return report._replace(changes=[*report.changes, sources.refusal])

    async def _inject(self, fault: Fault, client: str) -> None:
        self._require_faults()
        note = partial(self._session.note_action, f"inject {describe_fault(fault)}", client)
        match fault:
            case ReplyFault():
                for server in self._replying_servers(fault.protocol):
                    await server.caller.ask(messages.InjectReplyFault(fault))
                note()
            case SignalFault():
                await self._session.inject(fault, client)
                note()
            case Stall():
                note()  # first, since the scan may not wake for a long time
                await self._session.stall(fault)
            case _:
                assert_never(fault)
        self._console.say_sparingly(f"{client}: inject the fault '{fault.kind.value}'")

    async def _clear_faults(self, client: str) -> None:
        self._require_faults()
        for server in self._replying_servers():
            await server.caller.ask(messages.ClearReplyFaults())
        self._session.note_action("clear faults", client)
        await self._session.clear_faults(client)

    def _drafts(self) -> DraftLoader:
        if not self._draft_loader:
            raise PlcError("editing is off; start the controller with --edit")
        return self._draft_loader

    def _require_faults(self) -> None:
        if not self._allows_faults:
            raise PlcError("faults on demand are off; start the controller with --faults")

    def _replying_servers(self, only: str = "") -> list[ServerChild]:
        """Those whose replies a fault can spoil."""
        roles = [ProcessRole(only)] if only else [ProcessRole.MODBUS, ProcessRole.OPCUA]
        return [self._serving[role] for role in roles if role in self._serving]
