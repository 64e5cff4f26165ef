"""Turns what a user asks for into a prover."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from plc.frontend import loader
from plc.frontend.checks import conditions
from plc.frontend.checks.names import Names
from plc.ir.assembly import Build
from plc.model.diagnostics import PlcError, did_you_mean, first_few
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Role, Signal, UnknownSignal
from plc.model.program.checks import Check, CheckKind
from plc.proofs.claims import claim_of
from plc.proofs.comparison import sameness_claims
from plc.proofs.lint import lint_claims
from plc.proofs.prover import Progress, Prover

DEFAULT_TIMEOUT = 60.0
_NAME = re.compile(r"[\w%$]+(\.[\w%$]+|\[[-\d, ]+\])*")
_LOCATION, _PART = re.compile("%[IQM]", re.IGNORECASE), re.compile(r"\.(%\w+|\d+)$")


@dataclass
class Task:
    build: Build
    checks: Sequence[Check] = ()  # besides the project's own
    only: Sequence[str] = ()  # the names of those of the project's checks that are wanted, if not all
    also_free: Sequence[str] = ()
    lint: bool = False
    other: tuple[str, Build] | None = None  # to compare with, and what to call it
    timeout: float = DEFAULT_TIMEOUT

    def prover(self, on_progress: Callable[[Progress], None] = lambda progress: None) -> Prover:
        build = self.build
        if self.lint:
            program = build.program
            build = loader.build(replace(program.sources, notes_hazards=True), program.parameters, program.dialect)
        claims = list(map(claim_of, (*self._own_checks(), *self.checks)))
        claims += lint_claims(build.program) if self.lint else ()
        claims += sameness_claims(build, self.other[1], self.other[0]) if self.other else ()
        builds = [build, *([self.other[1]] if self.other else [])]
        free = [signal_named(build.program, name) for name in self.also_free]
        return Prover(builds, claims, free, timeout=self.timeout, recorded=self.build, on_progress=on_progress)

    def _own_checks(self) -> list[Check]:
        """The assumptions always count. `lint` and `other` take the place of the rest."""
        checks, wanted = self.build.program.checks, {name.casefold(): name for name in self.only}
        for name in wanted.keys() - {check.name.casefold() for check in checks}:
            hint = did_you_mean(name, (check.name for check in checks))
            raise PlcError(f"the project has no check '{wanted[name]}'. {hint}".rstrip())
        takes_all = not (wanted or self.lint or self.other)
        return [each for each in checks if takes_all or each.kind is CheckKind.ASSUME or each.name.casefold() in wanted]

    def notes(self) -> Iterator[str]:
        """Where a proof may cover less than its reader thinks."""
        program = self.build.program
        freed = {signal_named(program, name).offset for name in self.also_free}
        reset = [
            tag.name
            for tag in program.interface.tags
            if tag.role is Role.ONLY_RESET and tag.writable and not tag.is_output and tag.offset not in freed
        ]
        if reset:
            listed = first_few(reset)
            yield f"the program only ever resets {listed}. If a client sets such a variable, name it with --free"


def signal_named(program: Program, name: str) -> Signal:
    """By any name that a check may use, such as `pump[0].motor`, a block's own name or `%IX0.0`."""
    with suppress(UnknownSignal):
        return program.signal(name.strip())
    try:  # GOOD takes a signal of any type
        named = conditions.condition(Names(program), f"GOOD({name})", bytearray(program.memory)).signals
    except conditions.BadCondition as error:
        raise PlcError(f"--free: {error.problem.message}. {error.problem.suggestion}".rstrip()) from None
    if len(named) != 1 or not _NAME.fullmatch(name.strip()):
        raise PlcError(f"--free: '{name}' is not the name of a signal")
    (signal,) = named.values()
    if _LOCATION.search(name):  # a check calls it by that address, which is no name of a signal
        alike = (each for each in program.signals.values() if (each.offset, each.type) == (signal.offset, signal.type))
        return next(alike, signal)
    if (part := _PART.search(name)) and not re.search(rf"[.\[]{part[1]}(\]|\.\w+)?$", signal.name):
        raise PlcError(f"--free: '{name}' is a part of a number. Name all of it: {signal.name}")
    return signal
