"""The arguments that several commands share."""

from __future__ import annotations

import gc
import re
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from plc.model.diagnostics import PlcError
from plc.model.values import parse_endpoint
from plc.support.quick_imports import collector_paused

if TYPE_CHECKING:
    from plc.core.calendar import TimeSetting
    from plc.ir.assembly import Build

MODBUS, OPCUA, WEB = "127.0.0.1:5020", "127.0.0.1:4840", "127.0.0.1:8080"


class DialectName(StrEnum):
    MATIEC = "matiec"
    CODESYS = "codesys"
    STRUCPP = "strucpp"


Project = Annotated[
    str, typer.Argument(metavar="PROJECT", help="A folder, a .yaml, .st or .xml file, or a bundled project's name.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter; may be repeated.")
]
Dialect = Annotated[
    DialectName | None,
    typer.Option(case_sensitive=False, help="The compiler whose results an IEC program expects."),
]
Libraries = Annotated[
    list[str] | None,
    typer.Option("--library", metavar="PATH", help="A folder or a file of POUs that it may use; may be repeated."),
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=2**64 - 1, metavar="N", help="Seeds RANDOM. Without it, a fresh one is printed."),
]
StartTime = Annotated[
    str | None, typer.Option(metavar="TIME", help="Start the calendar at this local time, as in 2026-03-29T01:59:00.")
]
Timezone = Annotated[str | None, typer.Option(metavar="ZONE", help="The calendar's zone, as in Europe/Berlin.")]


@contextmanager
def value_of(flag: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None


def endpoint(text: str, flag: str) -> tuple[str, int] | None:
    with value_of(flag):
        return None if text.strip().lower() == "off" else parse_endpoint(text)


def engineering_token(given: str | None) -> str:
    if given is not None and not re.fullmatch(r"[A-Za-z0-9._~-]+", given):
        raise typer.BadParameter("use letters, digits and . _ ~ -", param_hint="--token")
    return given or secrets.token_urlsafe(24)


def assignments(texts: list[str] | None, flag: str = "--set") -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise typer.BadParameter(f"{text!r} is not NAME=VALUE", param_hint=flag)
        pairs[name.strip()] = value.strip()
    return pairs


def time_setting(start_time: str | None, timezone: str | None, by_default: tzinfo | None) -> TimeSetting:
    """`by_default` is the zone that the command has without the flag."""
    from plc.core.calendar import CalendarClock, TimeSetting

    with value_of("--timezone"):
        zone = TimeSetting.read(None, timezone).zone
    with value_of("--start-time"):
        setting = TimeSetting.read(start_time, zone)
        setting.applied_to(CalendarClock(zone=by_default), 0)
    return setting


def dialect_name(dialect: DialectName | None) -> str | None:
    return dialect.value if dialect else None


def load_project(
    project: str,
    settings: list[str] | None = None,
    dialect: DialectName | None = None,
    libraries: list[str] | None = None,
    *,
    questions_dialect: bool = False,
) -> Build:
    """Compiles it, and prints its warnings."""
    parameters = assignments(settings)
    from plc.model.allowance import Allowance
    from plc.model.sources import Sources

    sources = Sources.locate(project, libraries or ())
    if questions_dialect:
        sources.questions_dialect = True
        # A busy machine does not shorten this time, and any program of a usual size is searched whole.
        sources.allowance = Allowance(time.process_time, least=10)
    with collector_paused():
        from plc.frontend import loader

        build = loader.build(sources, parameters, dialect_name(dialect))
        gc.freeze()  # the program lives as long as the command, so the collector need not look at it, even at the exit
    for warning in build.program.warnings:
        print(warning, file=sys.stderr)
    return build


def fresh_seed() -> int:
    import secrets

    return secrets.randbits(53)  # the most that a JSON number holds


@contextmanager
def output_file(path: Path | None) -> Iterator[TextIO]:
    """Standard output, without a path or for `-`."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    try:
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
    except OSError as error:
        raise PlcError(f"cannot write {path}: {error.strerror}") from None
