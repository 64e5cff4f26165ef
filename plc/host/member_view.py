"""One member of a system, as a server would see it if it were a controller of its own."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import Any, cast

from plc.core.registers.system_block import System
from plc.core.requests import FaultCode, Mode, Reason, Refused, Request
from plc.host import messages
from plc.host.alarm_feed import MemberAlarms
from plc.host.link import Link
from plc.host.messages import Askable, Frame, Result
from plc.host.options import RunOptions
from plc.model.paged import part_of
from plc.model.program import Interface
from plc.model.program.members import Member, members_of


class LinkView(Link):
    """Shows a part of another link. It follows that link when it is asked for a frame, so an unused one costs nothing.

    This one has no tags, only the system's own clock and mode."""

    def __init__(self, whole: Link, options: RunOptions | None = None) -> None:
        self._whole, self.options, self.board, self.faults = whole, options or whole.options, whole.board, whole.faults
        self.on_frame, self.on_program = lambda frame: None, lambda: None
        self._source: Frame | None = None
        self.generation = -1
        whole.frame()
        self.follow()

    def _own_interface(self) -> Interface | None:
        return Interface(self._whole.interface.name, self._whole.interface.cycle, 0)

    def _own_frame(self, frame: Frame) -> Frame:
        return replace(frame, image=b"")

    def frame(self) -> Frame:
        self._whole.frame()
        self.follow()
        return self._frame

    def follow(self) -> None:
        """Takes up the frame that the whole link has now."""
        whole = self._whole
        if (source := whole._frame) is self._source:
            return
        if is_new := self.generation != whole.generation:
            if (interface := self._own_interface()) is None:  # an online change has removed the member
                return
            self.generation, self.interface = whole.generation, interface
        self._source, self._frame = source, self._own_frame(source)
        if is_new:
            self.on_program()
        self.on_frame(self._frame)

    def system(self, frame: Frame) -> System:
        return self._whole.system(frame)

    def ask(self, question: Askable[messages.ServerToScan, Result]) -> asyncio.Future[Result]:
        return self._whole.ask(question)

    def note_refusal(self, client: str, reason: str) -> None:
        self._whole.note_refusal(client, reason)

    def note_client(self, owner: object, description: str | None) -> None:
        self._whole.note_client(owner, description)

    def log(self, text: str) -> None:
        self._whole.log(text)


class MemberView(LinkView):
    """Names lose the member's prefix, and scans are its own."""

    _member: Member

    def __init__(self, whole: Link, name: str, options: RunOptions | None = None) -> None:
        self._name, self._prefix = name, name + "."
        super().__init__(whole, options)
        self.alarms = MemberAlarms(self, whole.alarms, self._prefix)

    def _own_interface(self) -> Interface | None:
        for member in members_of(self._whole.interface):
            if member.name == self._name:
                self._member = member
                return member.interface
        return None

    @property
    def base(self) -> int:
        """Where its image starts in the system's."""
        return self._member.base

    def _own_frame(self, frame: Frame) -> Frame:
        member, image = self._member, frame.image
        own = replace(
            frame,
            scan=member.scans(image),
            image=part_of(image, member.base, member.base + member.interface.image_size),
            forced=tuple(name.removeprefix(self._prefix) for name in frame.forced if name.startswith(self._prefix)),
        )
        if member.is_running(image) or frame.mode is Mode.FAULT:
            return own
        return replace(
            own,
            mode=Mode(member.shown_mode(image)),
            fault=FaultCode(member.fault_code(image)),
            reason=member.reason(image),
        )

    def system(self, frame: Frame) -> System:
        """Scans that change no tag bring no frame, so they are counted from the system's."""
        assert self._source
        whole, period, scans = self._whole.system(self._source), self._member.period, frame.scan
        if frame.serial == self._source.serial and frame.mode is Mode.RUN:
            scans += whole.scans // period - self._source.scan // period
        return whole._replace(mode=frame.mode, fault_code=frame.fault, scans=scans)

    def submit(self, request: Request) -> asyncio.Future[int]:
        prefix, system = self._prefix, self._whole.interface
        writes = tuple(write._replace(tag=prefix + write.tag) for write in request.writes)
        presses = tuple(press._replace(selector=prefix + press.selector) for press in request.presses)
        for write in writes:
            if system.has_tag(write.tag) and not system.tag(write.tag).writable:
                refused = asyncio.get_running_loop().create_future()
                refused.set_exception(Refused(Reason.READ_ONLY, f"'{write.tag}' comes from another member"))
                return refused
        return self._whole.ask(messages.Submit(Request(writes, presses, request.client), self.generation))

    def ask(self, question: Askable[messages.ServerToScan, Result]) -> asyncio.Future[Result]:
        return asyncio.ensure_future(self._own_answer(question, self._whole.ask(self._for_the_system(question))))

    def _for_the_system(self, question: Askable[messages.ServerToScan, Result]) -> Askable[messages.ServerToScan, Any]:
        if isinstance(question, messages.Step):
            return messages.Step(question.scans * self._member.period, question.client)
        if isinstance(question, messages.SetMode):
            return messages.SetMode(question.command, question.client, self._name)
        return question

    async def _own_answer(self, question: Askable[messages.ServerToScan, Result], asked: asyncio.Future[Any]) -> Result:
        answer, prefix = await asked, self._prefix
        if isinstance(question, messages.Step):
            answer = self.system(self.frame()).scans
        elif isinstance(question, messages.GetRoom):
            answer = {name.removeprefix(prefix): room for name, room in answer.items() if name.startswith(prefix)}
        return cast(Result, answer)

    def note_refusal(self, client: str, reason: str) -> None:
        self._whole.note_refusal(client, f"{self._name}: {reason}")
