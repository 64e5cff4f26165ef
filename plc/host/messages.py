"""Every message between the processes of one controller.

    server ──ServerToScan──► scan ──ScanToSupervisor──► supervisor ──SupervisorToServer──► server
    server ◄─ScanToServer─── scan ◄─SupervisorToScan─── supervisor ◄─ServerToSupervisor─── server

Each arrow is a union of types below. To add a message, write its class and put it in a union: mypy then fails until
the receiver's `match` handles it. A `Question[int]` is a message that is answered with an int, or with an error:

    scan = await link.ask(Step(5))        # in a server; mypy knows that `scan` is an int
    channel.send(question.answer(12))     # in the scan process; mypy refuses any other type

A `generation` counts the online changes. It names the program for which a message was made.
"""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, Self, TypeVar, dataclass_transform, get_args

from plc.core.requests import FaultCode, Mode
from plc.model.lazy_dataclasses import dataclass

if TYPE_CHECKING:
    from collections.abc import Sequence

    from plc.core.alarms.events import AlarmEvent, Stamp
    from plc.core.alarms.journal import HistoryQuery
    from plc.core.calendar import CalendarClock, TimeSetting
    from plc.core.conversion import Carry
    from plc.core.events import CoreEvent
    from plc.core.faults import Fault, ReplyFault, SignalFault
    from plc.core.page_tracker import PagePlan
    from plc.core.past.archive import Known, News  # noqa: F401 (answers name their types as text)
    from plc.core.past.marks import Mark, Outline  # noqa: F401
    from plc.core.past.notes import Note
    from plc.core.queue import Backlog
    from plc.core.requests import Force, ModeCommand, Request
    from plc.core.state import Move
    from plc.core.system.plants import PlantFiles
    from plc.editing.draft import Draft
    from plc.editing.folder import ProjectFolder
    from plc.editing.review import FileDiff
    from plc.host.device_report import DeviceReport
    from plc.host.log_lines import LogFormat
    from plc.host.options import RunOptions
    from plc.model.diagnostics import PlcError
    from plc.model.paged import Image
    from plc.model.program import Interface, Program, Signal

SocketAddress = bytes | tuple[str, int]

Result = TypeVar("Result")
Result_contra = TypeVar("Result_contra", contravariant=True)
Message_co = TypeVar("Message_co", covariant=True)


@dataclass_transform(eq_default=False, frozen_default=True)
class Message:
    """Its subclasses are dataclasses. Only mypy treats them as frozen, since a frozen one is slow to build."""

    code: int  # stands for the class on the wire

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls, eq=False, repr=False)
        # From the names, so that a process from another release finds a changed message unknown, and misreads none.
        cls.code = zlib.crc32(repr((cls.__name__, *cls.__annotations__)).encode())


class Answer(Message):
    """To the question with this number. An error is raised where the question was asked."""

    number: int
    result: object


class Question(Message, Generic[Result]):
    """A message that gets exactly one answer, though not always before later questions get theirs."""

    number = 0

    def numbered(self, number: int) -> Self:
        self.number = number
        return self

    def answer(self, result: Result) -> Answer:
        return Answer(self.number, result)

    def fail(self, error: PlcError) -> Answer:
        return Answer(self.number, error)


class Askable(Protocol[Message_co, Result_contra]):
    """Lets mypy check two things about one argument: that it is in a union of messages, and what answers it."""

    def numbered(self, number: int) -> Message_co: ...

    def answer(self, result: Result_contra) -> Answer: ...


class Direction(Generic[Message_co]):
    """A union of messages at run time: the classes that one end of a channel accepts, by their codes."""

    def __init__(self, union: object) -> None:
        self.classes: dict[int, Any] = {each.code: each for each in get_args(union)}

    def with_answers(self) -> Direction[Message_co | Answer]:
        both: Direction[Message_co | Answer] = Direction(None)
        both.classes = {**self.classes, Answer.code: Answer}
        return both


# What messages carry, beside the core's own types


class Orders(NamedTuple):
    """What a child reads from its standard input, before it has a channel."""

    supervisor: SocketAddress
    token: bytes
    board: int | str
    log_format: LogFormat


class CompiledProgram(NamedTuple):
    """A program as the scan process gets it: with no sources and no names but the published ones."""

    interface: Interface
    memory: bytes
    object_files: Sequence[bytes]  # a system has one for each of its projects
    loops: Sequence[str]
    page_plan: PagePlan | None = None


class Condition(NamedTuple):
    """How a controller stands, beside its program and its values."""

    mode: Mode = Mode.RUN
    fault: FaultCode = FaultCode.NONE
    reason: str = ""
    paused: bool = False
    forced: tuple[str, ...] = ()


class RefusalNote(NamedTuple):
    time: float
    client: str
    reason: str


class StatusReport(NamedTuple):
    """The three dictionaries are by the server's role."""

    clients: dict[str, list[str]]
    refused: dict[str, int]
    restarts: dict[str, int]
    latest_refusals: list[RefusalNote]
    devices: Sequence[DeviceReport] = ()


class LoadReport(NamedTuple):
    changes: list[str]
    moved: list[str]  # what would break a client of the running program
    applied: bool
    scan: int  # the old program's last, or 0 if the change was not applied


class ReloadNotice(NamedTuple):
    """Why the project on disk has not been loaded."""

    time: float
    error: str
    is_waiting: bool  # for the release of the forced signals


class EditedProject(NamedTuple):
    home: ProjectFolder
    parameters: dict[str, str]  # those of the running program, which a Load keeps
    dialect: str | None
    is_running: bool  # the running program was made from the files as they are on disk
    former: list[str]  # the identity of the bundled project that it was copied from


class DraftPreview(NamedTuple):
    ticket: str
    changes: list[str]
    moved: list[str]
    notes: list[str]
    diffs: list[FileDiff]
    forced: tuple[str, ...]
    obstacle: str  # why only a new start can run it


class DraftOutcome(NamedTuple):
    saved: dict[str, str]  # the hash of each file that was written
    is_loaded: bool
    scan: int  # the old program's last
    warning: str


# From a server to the scan


class Submit(Question[int]):
    """Answered with the scan that took the request, or on the manual clock with the one that will."""

    request: Request
    generation: int


class FieldInputs(Message):
    """One device's newest readings. They replace those that no scan has taken yet."""

    readings: Request
    sent_at: int  # on the monotonic clock


class Hold(Message):
    """Comes before a momentary button's press. If the server ends before `LetGo`, the scan releases the input."""

    tag: str
    client: str


class LetGo(Message):
    """Ends a `Hold`. With `needs_release` the server could not write the release, so the scan does."""

    tag: str
    needs_release: bool


class Step(Question[int]):
    """Answered with the scan count, once the scans have run."""

    scans: int
    client: str = ""


class GetRoom(Question[dict[str, int]]):
    """Answered with how many more presses each selector can hold."""


class Follow(Message):
    """Asks for the present program and frame, and for all later ones."""

    keeps_history: bool = False  # manual steps then wait for it, so that it misses no frame


class SetProbes(Message):
    """Asks for these parts of memory after every scan, in place of those asked for before."""

    generation: int
    parts: list[slice]


class SetPaused(Question[int]):
    """Changes to the manual clock, or back. Answered with the scan count."""

    paused: bool
    client: str = ""


class SetMode(Question[Mode]):
    """Answered with the mode afterwards."""

    command: ModeCommand
    client: str
    member: str = ""  # of a system, to change only that one's


class SetTime(Question[int]):
    """Sets the calendar. Answered with the scan count."""

    setting: TimeSetting
    client: str


class SetForce(Question[int]):
    """Forces or releases a signal. Answered with the scan count."""

    generation: int
    force: Force
    client: str


ServerToScan = (
    Submit | FieldInputs | Hold | LetGo | Step | GetRoom | Follow | SetProbes | SetPaused | SetMode | SetTime | SetForce
)
SERVER_TO_SCAN: Direction[ServerToScan] = Direction(ServerToScan)


# From the scan to a server


class Frame(Message):
    """One whole scan, sent when something in it changed. In STOP and FAULT the image holds the outputs' safe values."""

    serial: int
    scan: int
    time: float  # the wall clock, for timestamps alone
    image: Image
    mode: Mode
    fault: FaultCode
    reason: str
    manual: bool  # the controller is on the manual clock
    forced: tuple[str, ...]


class NewProgram(Message):
    """It takes effect with the next frame. The interface stays pickled until then, since that takes long to undo."""

    generation: int
    pickled_interface: bytes


class NewCalendar(Message):
    """It gives the calendar time of every scan after `scan`."""

    scan: int
    calendar: CalendarClock


class ProbesSet(Message):
    """Confirms one `SetProbes`, and says what the samples hold from here on: nothing, if the program has changed."""

    generation: int
    parts: list[slice]


class ProbeSample(Message):
    """The probed parts of memory after a scan, joined."""

    scan: int
    data: bytes


ScanToServer = Frame | NewProgram | NewCalendar | ProbesSet | ProbeSample
SCAN_TO_SERVER: Direction[ScanToServer] = Direction(ScanToServer)


# From the supervisor to the scan


class StartScan(Question[SocketAddress]):
    """The first message. Answered with the address at which servers reach the scan."""

    program: CompiledProgram
    backlog: Backlog
    options: RunOptions
    condition: Condition = Condition()  # it takes the mode from this
    plants: PlantFiles | None = None


class StateSaved(Message):
    """Follows each `SaveState`. The error is empty if the state is on disk."""

    error: str


class SwapProgram(Question[int]):
    """Makes an online change. Answered with the old program's last scan."""

    program: CompiledProgram
    moves: list[Move]
    client: str
    conversions: list[Carry]


class ForcingCode(Message):
    """Follows `ForcingCodeWanted`."""

    generation: int
    object_files: Sequence[bytes]


class GetState(Question[tuple[int, "SaveState"]]):
    """For a backup. Answered with the generation, and the state as it is now."""


class MakeCheckpoint(Question[int]):
    """Answered with the scan count, after the checkpoint of that scan has been sent."""


class SendPastNotes(Question[None]):
    """Answered once the notes up to the present scan have been sent."""


class InjectSignalFault(Question[None]):
    """Answered once the fault is in force."""

    generation: int
    fault: SignalFault
    signal: Signal
    client: str


class ClearSignalFaults(Question[None]):
    """Answered once the signals are released."""

    client: str


class StallScan(Question[None]):
    """Answered before the scan process goes to sleep."""

    nanoseconds: int


class NoteAction(Message):
    """For the audit log. It goes by way of the scan, which gives it its scan number and its place among the events."""

    action: str
    client: str


class Quit(Message):
    """The scan process hands over its last state, and ends."""


SupervisorToScan = (
    StartScan
    | StateSaved
    | SwapProgram
    | ForcingCode
    | GetState
    | MakeCheckpoint
    | SendPastNotes
    | InjectSignalFault
    | ClearSignalFaults
    | StallScan
    | NoteAction
    | Quit
)
SUPERVISOR_TO_SCAN: Direction[SupervisorToScan] = Direction(SupervisorToScan)


# From the scan to the supervisor


class Happened(Message):
    """An event of the core, for the recording, the audit log and the console."""

    event: CoreEvent


class Noted(Message):
    """For the past that the engineering view can go back to."""

    note: Note


class AlarmsLost(Message):
    """In place of the changes that were left out while the supervisor was behind."""

    lost: int
    reports: int  # how many the scan has made so far
    at: Stamp
    memory: bytes


class SaveState(Message):
    """Answers to clients wait for a `durable` save, so it must survive a power cut."""

    memory: Image
    backlog: Backlog
    condition: Condition
    durable: bool
    has_news: bool  # more has happened since the last one than that time has passed


class Timings(Message):
    """For `--timing`. The rows are plain tuples, since there is one for every scan."""

    rows: list[tuple[int, int, int]]  # the scan, how late it started and how long it took, in nanoseconds


class ForcingCodeWanted(Message):
    """A force is waiting for the second compile of the program, in which each store passes through a mask."""


class Log(Message):
    """A line for the console. Servers send it too."""

    text: str


ScanToSupervisor = Happened | Noted | AlarmsLost | SaveState | Timings | ForcingCodeWanted | Log
SCAN_TO_SUPERVISOR: Direction[ScanToSupervisor] = Direction(ScanToSupervisor)


# From the supervisor to a server


class StartServer(Question[int]):
    """The first message. Answered with the port on which the server listens, or 0 if it has none."""

    scan_address: SocketAddress
    options: RunOptions


class StopServer(Message):
    """The server ends. The field process first writes the outputs' safe values."""


class InjectReplyFault(Question[None]):
    """Answered once the fault is active."""

    fault: ReplyFault


class ClearReplyFaults(Question[None]):
    """Answered once the server replies normally."""


class AlarmNews(Message):
    """Follows `FollowAlarms`. One that `is_whole` has each alarm's last event, in place of all that came before."""

    reports: int  # how many of the scan's it covers, with the earlier news
    events: list[AlarmEvent]
    is_whole: bool


SupervisorToServer = StartServer | StopServer | InjectReplyFault | ClearReplyFaults | AlarmNews
SUPERVISOR_TO_SERVER: Direction[SupervisorToServer] = Direction(SupervisorToServer)


# From a server to the supervisor


class ClientsChanged(Message):
    """Describes each client that is connected now."""

    clients: list[str]


class RequestsRefused(Message):
    """How many requests the server has refused since the last such message."""

    count: int
    examples: list[tuple[str, str]]  # the client and the reason, of the first few


class DevicesChanged(Message):
    """How each device that the field process polls is faring."""

    devices: list[DeviceReport]


class FollowAlarms(Message):
    """Asks how the alarms stand, and for all their later events."""


class GetAlarmHistory(Question[list["AlarmEvent"]]):
    """Answered with events of the journal, the oldest first."""

    query: HistoryQuery


class GetProgram(Question[tuple[int, "Program"]]):
    """Answered with the generation, and the whole program with its unpublished signals."""


class GetPastOutline(Question["Outline"]):
    """Answered with the extent of the past, and at most so many marks of each kind."""

    most_marks: int


class GetPastMark(Question["Mark | None"]):
    """Answered with the nearest mark after this moment, or with a negative `direction` before it."""

    kinds: list[str]
    place: int
    after: int
    direction: int


class GetPastNews(Question["News"]):
    """Answered with the next portion of the archive. With `is_fresh` that reaches to the present scan."""

    known: Known | None
    is_fresh: bool


class GetStatus(Question[StatusReport]):
    """Answered with what all servers have told about their clients."""


class GetBackup(Question[bytes]):
    """Answered with a state file that holds the controller as it is now."""


class RecordChecksum(Question[int]):
    """Answered with the scan count, once the recording holds that scan's checksum and all that went before it."""


class LoadProject(Question[LoadReport]):
    """Compiles a project, and with `apply` makes an online change to it."""

    project: dict[str, Any]  # as `plc load` sends it
    apply: bool
    move_addresses: bool
    client: str


class GetReloadNotice(Question["ReloadNotice | None"]):
    """Answered with None while no reload has failed."""


class GetEditedProject(Question[EditedProject]):
    """Answered with the project on disk, as it is now."""


class PreviewDraft(Question[DraftPreview]):
    """Compiles a draft of the project with this identity, and changes nothing."""

    project: str
    draft: Draft


class LoadDraft(Question[DraftOutcome]):
    """Saves a draft and makes the online change, if the preview would still give this ticket."""

    project: str
    draft: Draft
    ticket: str
    only_save: bool
    move_addresses: bool
    client: str


class CopyProject(Question[None]):
    """Copies the bundled project to the folder that was proposed, and goes on with the copy."""

    project: str
    folder: str
    client: str


class InjectFault(Question[None]):
    """The supervisor passes the fault on to the processes that it concerns, and answers when they have it."""

    fault: Fault
    client: str


class ClearFaults(Question[None]):
    """Answered once all faults on demand have ended."""

    client: str


ServerToSupervisor = (
    Log
    | ClientsChanged
    | RequestsRefused
    | DevicesChanged
    | FollowAlarms
    | GetAlarmHistory
    | GetProgram
    | GetPastOutline
    | GetPastMark
    | GetPastNews
    | GetStatus
    | GetBackup
    | RecordChecksum
    | LoadProject
    | GetReloadNotice
    | GetEditedProject
    | PreviewDraft
    | LoadDraft
    | CopyProject
    | InjectFault
    | ClearFaults
)
SERVER_TO_SUPERVISOR: Direction[ServerToSupervisor] = Direction(ServerToSupervisor)
