"""`plc prove`."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plc.cli.arguments import Dialect, Libraries, Project, Settings, assignments, load_project, output_file, value_of
from plc.cli.progress import ProgressLine
from plc.cli.streams import abandon_output, print_error
from plc.model.diagnostics import PlcError, printable, without_controls
from plc.model.values import SECOND, parse_duration, parse_number

if TYPE_CHECKING:
    from plc.proofs.claims import Verdict
    from plc.proofs.premises import Premises
    from plc.proofs.prover import Progress
    from plc.proofs.task import Task
    from plc.proofs.timekeeper import Timekeeper

commands = typer.Typer()
_VIOLATED, _NOT_TRIED, _UNKNOWN, _INTERRUPTED, _CLOSED_PIPE = 1, 2, 3, 130, 141  # as the exit status
_FEW = 8  # checks, past which a last line counts the verdicts


@commands.command()
def prove(
    project: Project,
    always: Annotated[list[str] | None, typer.Option(metavar="EXPR", help="It is true after every scan.")] = None,
    never: Annotated[list[str] | None, typer.Option(metavar="EXPR", help="It is true after no scan.")] = None,
    reachable: Annotated[list[str] | None, typer.Option(metavar="EXPR", help="Some run makes it true.")] = None,
    assume: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="Consider only runs in which this stays true.")
    ] = None,
    free: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Let this signal take any value in each scan too.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--check", metavar="NAME", help="Of the project's checks, take only this.")
    ] = None,
    lint: Annotated[
        bool,
        typer.Option("--lint", help="Look for zero divisors, bad indexes, overflow, stuck outputs and dead steps."),
    ] = False,
    same_as: Annotated[
        str | None, typer.Option(metavar="OTHER", help="Prove that this other project gives the same outputs.")
    ] = None,
    timeout: Annotated[str, typer.Option(metavar="TIME", help="How long to work on each check.")] = "60s",
    counterexample: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the first violation as a recording.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdicts as JSON.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write them as JUnit XML.")] = None,
    settings: Settings = None,
    dialect: Dialect = None,
    libraries: Libraries = None,
) -> None:
    """Prove a project's checks for every input, or show a run that breaks one.

    The exit status is 0 if all are proved, 1 if any is violated, 3 if any is unknown, and 2 after an error.
    """
    seconds = _seconds(timeout)
    try:
        if not importlib.util.find_spec("z3"):
            raise PlcError("'plc prove' needs the solver z3. Install it with: pip install 'kvint-plc[prove]'")
        from plc.model.program.checks import Check, CheckKind
        from plc.proofs.task import Task

        given = zip(CheckKind, (always, never, reachable, assume), strict=True)
        checks = [Check("", kind, text) for kind, texts in given for text in texts or ()]
        own, others = (
            _settings_of_each((project, same_as), settings, libraries or [])
            if same_as and settings
            else (settings, None)
        )
        task = Task(load_project(project, own, dialect, libraries), checks, only or (), free or (), lint)
        task.timeout = seconds
        if same_as is not None:
            task.other = same_as, load_project(same_as, others, dialect, libraries)
        _check_outputs(task, {"--counterexample": counterexample, "--junit": junit}, as_json)
        status = _run(task, counterexample, as_json, junit)
    except PlcError as error:
        status = _refuse(error)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    raise typer.Exit(status)


def _refuse(error: PlcError) -> int:
    """Any other command ends with 1 after an error, which here means a violation."""
    print_error(error)
    return _NOT_TRIED


def _seconds(text: str) -> float:
    with value_of("--timeout"):
        number = parse_number(text.strip())
        if not 0 < (seconds := parse_duration(text) / SECOND if number is None else number) < 10**9:
            raise ValueError("give a time above 0, such as 90s or 10m")
    return float(seconds)


def _check_outputs(task: Task, outputs: dict[str, Path | None], as_json: bool) -> None:
    """Before the work, which may be long."""
    builds = [task.build, *([task.other[1]] if task.other else [])]
    taken = {
        path.resolve(): "a file of the project" for each in builds for path in each.program.sources.paths().values()
    }
    taken |= {Path("-").resolve(): "where --json goes"} if as_json else {}
    for flag, path in outputs.items():
        if path and (owner := taken.get(path.resolve())):
            raise typer.BadParameter(f"that is {owner}", param_hint=flag)
        if path and (path.is_dir() or not path.parent.is_dir()):
            problem = "that is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise typer.BadParameter(problem, param_hint=flag)
        taken |= {path.resolve(): f"where {flag} goes"} if path else {}


def _settings_of_each(projects: tuple[str, str], settings: list[str] | None, libraries: list[str]) -> list[list[str]]:
    """A parameter that only one of two projects has is set in that one. If neither has it, their compile says so."""
    from plc.frontend.successor import still_declared
    from plc.model.sources import Sources

    given = assignments(settings)
    declared = [still_declared(given, Sources.locate(each, libraries)) for each in projects]
    return [
        [f"{name}={value}" for name, value in given.items() if name in own or name not in other]
        for own, other in (declared, declared[::-1])
    ]


def _run(task: Task, counterexample: Path | None, as_json: bool, junit: Path | None) -> int:
    from plc.proofs.premises import Premises
    from plc.proofs.timekeeper import Timekeeper

    keeper, premises = Timekeeper(task), Premises(task)
    if not keeper.prover.goals and not task.lint:
        advice = "Give it 'checks', or use --always, --never, --reachable, --lint or --same-as"
        lack = "nothing to prove. " + advice if not task.other else f"no outputs to compare with {task.other[0]}"
        raise PlcError(f"{task.build.program.interface.name} has {lack}")
    try:
        status = _report(task, keeper, premises, counterexample, as_json, junit)
    except PlcError as error:
        status = _refuse(error)
    except BrokenPipeError:
        abandon_output()
        status = _CLOSED_PIPE
    if keeper.is_working or premises.is_working:  # an orderly exit would take the solver apart under its feet
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)
    return status


def _report(
    task: Task, keeper: Timekeeper, premises: Premises, counterexample: Path | None, as_json: bool, junit: Path | None
) -> int:
    from plc.proofs import report
    from plc.proofs.claims import Status

    line, name = ProgressLine(sys.stderr), task.build.program.interface.name
    screen = None if as_json else sys.stderr if Path("-") in (counterexample, junit) else sys.stdout
    verdicts: list[Verdict] = []
    is_interrupted, notes = False, list(task.notes())

    def tell(verdict: Verdict) -> None:
        verdicts.append(verdict)
        line.clear()
        if screen:
            print(*report.lines_of(verdict), sep="\n", file=screen, flush=True)

    def show(progress: Progress) -> None:
        line.show(lambda: _progress_text(progress, len(verdicts) + 1, len(keeper.prover.goals)))

    try:
        for verdict in keeper.verdicts(show):
            tell(verdict)
            if counterexample and verdict.witness and verdict.status is Status.VIOLATED:
                _save(verdict, counterexample)
                counterexample = None
        notes += premises.notes(verdicts)
    except KeyboardInterrupt:
        is_interrupted = True
        for claim in keeper.prover.goals[len(verdicts) :]:
            tell(keeper.given_up(claim, "interrupted"))
    notes += filter(None, [keeper.prover.doubt.text])
    notes += ["the program has nothing that --lint looks at"] if not verdicts else []
    if counterexample:
        stale = ". The file of that name is from before" if counterexample.is_file() else ""
        notes.append(f"no run was found that breaks a check, so {counterexample} was not written{stale}")
    for note in (*notes, *([report.summary(verdicts)] if screen and len(verdicts) > _FEW else [])):
        print(printable(f"note: {note}"), file=sys.stderr)
    if as_json:
        text = json.dumps(report.as_json(name, verdicts, notes), indent=2, ensure_ascii=False)
        print(without_controls(text), flush=True)
    if junit:
        with output_file(junit) as file:
            file.write(report.as_junit(name, verdicts, notes))
    statuses = {verdict.status for verdict in verdicts}
    if is_interrupted:
        return _INTERRUPTED
    return _VIOLATED if Status.VIOLATED in statuses else _UNKNOWN if Status.UNKNOWN in statuses else 0


def _save(verdict: Verdict, path: Path) -> None:
    assert verdict.witness
    text = verdict.witness.recording()
    with output_file(path) as file:
        file.write(text)
    if str(path) != "-":
        print(printable(f"note: that run is in {path}, for 'plc why' and 'plc replay'"), file=sys.stderr, flush=True)


def _progress_text(progress: Progress, number: int, count: int) -> str:
    searched = f"depth {progress.depth:,}, {progress.random_scans:,} random scans"
    return f"check {number} of {count}, for {progress.seconds:.0f} s ({searched}): {progress.claim.title}"
