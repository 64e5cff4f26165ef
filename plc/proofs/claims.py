"""What can be asked of the prover, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field
from enum import Enum
from typing import NamedTuple

from plc import ir
from plc.frontend.checks import conditions
from plc.frontend.checks.names import Names
from plc.model.diagnostics import PlcError, Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal
from plc.model.program.checks import Check, CheckKind
from plc.proofs.workspace import Workspace


class Shown(NamedTuple):
    """A signal whose value tells what went wrong."""

    label: str
    signal: Signal
    side: int = 0


class Condition(NamedTuple):
    code: Sequence[ir.Statement]  # it runs after a scan, and changes no signal
    value: ir.Expr
    shown: Sequence[Shown] = ()
    member: str = ""  # of a system: the one at the end of whose scans it is judged, if it is about just one
    members: Collection[str] = ()  # all that it reads. It is not judged before each of them has scanned


@dataclass(frozen=True, eq=False)
class Claim:
    name: str  # empty for one from the command line
    kind: CheckKind
    text: str  # what it claims, in the user's words
    condition: Callable[[Workspace], Condition]
    span: Span | None = None
    failure: str = ""  # what to say in place of the text if it is violated
    refutation: str = ""  # why it is plainly false, with no need for a run
    is_impossible: bool = field(default=False, kw_only=True)  # no run gets there, which is known without a search
    recorded_as: Mapping[str, object] = field(default_factory=dict)  # in the recording of a run that breaks it

    @property
    def title(self) -> str:
        return f"{self.name}: {self.text}" if self.name else self.text


def claim_of(check: Check) -> Claim:
    text = " ".join(check.text.split())

    def condition(workspace: Workspace) -> Condition:
        program = workspace.sides[0].program
        try:
            compiled = conditions.condition(Names(program, check.member), check.text, workspace.memory)
        except conditions.BadCondition as error:
            raise PlcError(f"{check.name or '--' + check.kind.value}: {error}") from None
        member = check.member or (min(compiled.members) if len(compiled.members) == 1 else "")
        shown = [Shown(name, signal) for name, signal in compiled.signals.items()]
        return Condition(compiled.code, compiled.value, shown, member, compiled.members)

    recorded = {check.kind.value: check.text, "check": check.name, "member": check.member}
    return Claim(check.name, check.kind, f"{check.kind.value} {text}", condition, check.span, recorded_as=recorded)


class Status(Enum):
    PROVED = "proved"
    VIOLATED = "violated"
    UNKNOWN = "unknown"


class Input(NamedTuple):
    """One thing that is done to the controller before a scan."""

    scan: int
    text: str


@dataclass
class Witness:
    """A run that the real engine has made."""

    scans: int
    seed: int
    has_draws: bool  # whether the seed matters
    inputs: list[Input]
    values: dict[str, str]  # at its end, of the signals that the claim reads
    recording: Callable[[], str] = field(repr=False)


@dataclass
class Verdict:
    claim: Claim
    status: Status
    seconds: float = 0.0
    reason: str = ""
    witness: Witness | None = None
    depth: int = 0  # no run of so many scans or fewer reaches what is looked for
    random_scans: int = 0
    advice: Sequence[str] = ()
