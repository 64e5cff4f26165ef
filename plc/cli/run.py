"""`plc run`."""

from __future__ import annotations

import ipaddress
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plc.cli.arguments import (
    MODBUS,
    OPCUA,
    WEB,
    Dialect,
    Libraries,
    Seed,
    Settings,
    StartTime,
    Timezone,
    assignments,
    dialect_name,
    endpoint,
    engineering_token,
    fresh_seed,
    time_setting,
    value_of,
)
from plc.host.log_lines import Level, LogFormat, log_entry
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.values import MILLISECOND, SECOND, BadValue, format_duration, parse_duration

if TYPE_CHECKING:
    from plc.cli.config_file import Config
    from plc.host.options import ProjectChoice, Reloaded

commands = typer.Typer()
_SECURITY_MODES = ("none", "sign", "encrypt")
_SMALLEST_SIZE = 100_000
_CONFIG = "plc.config"  # in the context's notes
_RELOADED = ("project", "settings", "dialect", "libraries")  # the parameters that SIGHUP takes up


class Clock(StrEnum):
    REAL = "real"
    MANUAL = "manual"


class StartMode(StrEnum):
    RUN = "run"
    STOP = "stop"


class Framing(StrEnum):
    TCP = "tcp"
    RTU = "rtu"


class Parity(StrEnum):
    EVEN = "even"
    ODD = "odd"
    NONE = "none"


def _option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def _flag(name: str, text: str) -> Any:
    """With its opposite, so that the command line can switch off what a config file switches on."""
    opposite = name.replace("--no-", "--") if name.startswith("--no-") else name.replace("--", "--no-")
    return typer.Option(f"{name}/{opposite}", help=text, show_default=False)


def _take_config(context: typer.Context, path: Path | None) -> Path | None:
    """The file's values become the defaults, so that flags override them."""
    if path:
        from plc.cli.config_file import read_config

        config = context.meta[_CONFIG] = read_config(Path(path), context)
        context.default_map = config.values
    return path


@commands.command()
def run(
    context: typer.Context,
    project: Annotated[
        str | None,
        typer.Argument(
            metavar="[PROJECT]",
            help="A folder, a .yaml, .st or .xml file, or a bundled project's name.",
            show_default=False,
        ),
    ] = None,
    config: Annotated[
        Path | None,
        _option("FILE", "YAML with 'project' and any of these flags.", callback=_take_config, is_eager=True),
    ] = None,
    modbus: Annotated[str, _option("HOST:PORT|off", "The Modbus TCP server; port 0 picks a free one.")] = MODBUS,
    opcua: Annotated[str, _option("HOST:PORT|off", "The OPC UA server.")] = OPCUA,
    web: Annotated[str, _option("HOST:PORT|off", "The web server.")] = WEB,
    settings: Settings = None,
    seed: Seed = None,
    dialect: Dialect = None,
    libraries: Libraries = None,
    only: Annotated[
        str | None, _option("MEMBER", "Run one member of a system alone. --device says where the others are.")
    ] = None,
    no_member_ports: Annotated[
        bool, _flag("--no-member-ports", "Give a system's members no ports of their own.")
    ] = False,
    clock: Annotated[
        Clock, typer.Option(case_sensitive=False, help="On the manual clock, clients step the scans.")
    ] = Clock.REAL,
    start_time: StartTime = None,
    timezone: Timezone = None,
    state: Annotated[Path | None, _option("DIR", "Keep retained values in this folder.")] = None,
    cold: Annotated[bool, _flag("--cold", "Set the stored state aside and start afresh.")] = False,
    resume: Annotated[bool, _flag("--resume", "Start the program and the mode that were last in force.")] = False,
    start_mode: Annotated[
        StartMode | None, typer.Option(case_sensitive=False, help="The mode to start in, even with --resume.")
    ] = None,
    reload: Annotated[bool, _flag("--reload", "Load the project again whenever it is saved.")] = False,
    edit: Annotated[bool, _flag("--edit", "Let engineers change the project's files in the browser.")] = False,
    record: Annotated[Path | None, _option("FILE", "Record the run, for 'plc replay'.")] = None,
    record_limit: Annotated[
        str, _option("SIZE|off", "The disk space that the recording's parts may take together.")
    ] = "2GB",
    timing: Annotated[Path | None, _option("FILE", "Write scan,late_us,exec_us as CSV.")] = None,
    audit: Annotated[Path | None, _option("FILE", "Append who commanded what, as JSON lines.")] = None,
    watchdog: Annotated[str, _option("TIME", "FAULT when the scan is this far behind.")] = "2s",
    hang_timeout: Annotated[str, _option("TIME", "FAULT when the supervisor or the disk hangs this long.")] = "5s",
    log_format: Annotated[
        LogFormat, typer.Option(case_sensitive=False, help="Lines with a time, JSON, or lines with no time.")
    ] = LogFormat.TEXT,
    priority: Annotated[int, _option("N", "The scan's real-time priority; 0 asks for none.", min=0, max=99)] = 50,
    faults: Annotated[bool, _flag("--faults", "Allow faults on demand.")] = False,
    rtu: Annotated[str | None, _option("PORT", "Also serve Modbus RTU on this serial port.")] = None,
    baud: Annotated[int, _option("N", "The speed of --rtu.", min=50, max=4_000_000)] = 19200,
    parity: Annotated[Parity, typer.Option(case_sensitive=False, help="The parity of --rtu.")] = Parity.EVEN,
    stop_bits: Annotated[int, _option("1|2", "The stop bits of --rtu.", min=1, max=2)] = 1,
    device: Annotated[
        list[str] | None, _option("NAME=ADDRESS", "Find a field device at this HOST:PORT or serial port.")
    ] = None,
    no_field: Annotated[bool, _flag("--no-field", "Poll no devices, and let clients write the field inputs.")] = False,
    token: Annotated[
        str | None, _option("TEXT", "The engineering token, in place of a fresh one.", envvar="PLC_TOKEN")
    ] = None,
    users: Annotated[Path | None, _option("FILE", "Users of OPC UA and the web, from 'plc user'.")] = None,
    allow_anonymous_writes: Annotated[
        bool, _flag("--allow-anonymous-writes", "Let anonymous OPC UA and web clients write, even off loopback.")
    ] = False,
    hostname: Annotated[list[str] | None, _option("NAME", "A name that clients reach this machine by.")] = None,
    modbus_allow: Annotated[
        list[str] | None, _option("NETWORK", "Serve Modbus only to these addresses or networks.")
    ] = None,
    modbus_read_only: Annotated[bool, _flag("--modbus-read-only", "Refuse all Modbus writes.")] = False,
    modbus_framing: Annotated[
        Framing, typer.Option(case_sensitive=False, help="With rtu, the --modbus port serves RTU frames over TCP.")
    ] = Framing.TCP,
    modbus_connections: Annotated[int, _option("N", "The most Modbus connections at once.", min=1, max=10_000)] = 128,
    modbus_idle: Annotated[str, _option("TIME", "Close a Modbus connection that is silent this long.")] = "10m",
    opcua_security: Annotated[str, _option("MODES", "Any of none, sign and encrypt, with commas between.")] = "none",
    opcua_history: Annotated[int, _option("N", "Changes kept for each OPC UA tag.", min=0, max=1_000_000)] = 1000,
    opcua_every_change: Annotated[
        bool, _flag("--opcua-every-change", "Send OPC UA clients every change, whatever sampling they ask for.")
    ] = False,
    pki: Annotated[Path | None, _option("DIR", "The OPC UA certificate and the trust folder.")] = None,
) -> None:
    """Compile a project and run it in real time."""
    from plc.core.requests import Mode
    from plc.host import supervisor
    from plc.host.options import RunOptions, SerialLine
    from plc.model.program.members import ONLY

    if project is None:
        raise typer.BadParameter("name one, here or in a --config file", param_hint="PROJECT")
    with _blaming_config(context):
        if (cold or resume) and not state:
            raise typer.BadParameter("it needs --state DIR", param_hint="--cold" if cold else "--resume")
        if edit and not endpoint(web, "--web"):
            raise typer.BadParameter("it needs the web server, which --web switches off", param_hint="--edit")
        run_token = engineering_token(token)
        read = {"the project": Path(project) if os.path.isfile(project) else None, "--config": config, "--users": users}
        _refuse_shared_files(read | {"--record": record, "--audit": audit, "--timing": timing})
        options = RunOptions(
            seed=fresh_seed() if seed is None else seed,
            token=run_token,
            token_is_given=token is not None,
            config=config,
            log_format=log_format,
            modbus=endpoint(modbus, "--modbus"),
            opcua=endpoint(opcua, "--opcua"),
            web=endpoint(web, "--web"),
            rtu=SerialLine(rtu, baud, parity.value, stop_bits) if rtu else None,
            manual=clock is Clock.MANUAL,
            start_time=time_setting(start_time, timezone, None),
            priority=priority,
            watchdog=_duration(watchdog, "--watchdog"),
            hang_timeout=_duration(hang_timeout, "--hang-timeout", least=SECOND),
            start_mode=Mode[start_mode.name] if start_mode else None,
            state=state,
            cold=cold,
            resume=resume,
            record=record,
            record_limit=_size(record_limit, "--record-limit"),
            timing=timing,
            audit=audit,
            reload=reload,
            edit=edit,
            faults=faults,
            field=not no_field,
            member_ports=not no_member_ports,
            devices=tuple(_pairs(context, context.meta.get(_CONFIG), "device", "--device").items()),
            allow_anonymous_writes=allow_anonymous_writes,
            users=users,
            hostnames=_items(hostname),
            modbus_allow=_networks(modbus_allow),
            modbus_read_only=modbus_read_only,
            modbus_rtu_frames=modbus_framing is Framing.RTU,
            modbus_connections=modbus_connections,
            modbus_idle=_duration(modbus_idle, "--modbus-idle"),
            opcua_security=_security_modes(opcua_security),
            opcua_history=opcua_history,
            opcua_every_change=opcua_every_change,
            pki=pki,
        )
        parameters = _pairs(context, context.meta.get(_CONFIG), "settings", "--set") | ({ONLY: only} if only else {})
    with _logging_errors(log_format):
        choice = _choice(project, parameters, dialect_name(dialect), libraries, state if resume and not cold else None)
        supervisor.run(choice, options, _rereader(context, config) if config else None)


def _refuse_shared_files(paths: dict[str, Path | None]) -> None:
    """A device or a pipe, such as /dev/stdout, may be shared."""
    flags: dict[str, str] = {}
    for flag, path in paths.items():
        if not path or (os.path.exists(path) and not os.path.isfile(path)):
            continue
        if (first := flags.setdefault(os.path.normcase(os.path.realpath(path)), flag)) != flag:
            raise typer.BadParameter(f"{path} is already the file of {first}", param_hint=flag)


def _choice(
    project: str,
    parameters: dict[str, str],
    dialect: str | None,
    libraries: list[str] | None,
    resumed: Path | None = None,
) -> ProjectChoice:
    """`resumed` is a state folder, whose program needs none of the files."""
    from plc.host.options import MissingSources, ProjectChoice
    from plc.model.sources import Sources

    locate = partial(Sources.locate, project, libraries or ())
    try:
        sources = locate()
    except PlcError as error:
        if not (resumed and os.path.isdir(resumed)):
            raise
        sources = MissingSources("", error=error, locate_again=locate)
        with suppress(PlcError):  # if only a library is gone, the project's screen is still served
            found = Sources.locate(project)
            sources.entry, sources.folder = found.entry, found.folder
    return ProjectChoice(sources, parameters, dialect)


def _is_typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name in ("COMMANDLINE", "ENVIRONMENT")


def _pairs(context: typer.Context, config: Config | None, name: str, flag: str) -> dict[str, str]:
    """A flag overrides only the name that it sets."""
    typed = assignments(context.params[name], flag) if _is_typed(context, name) else {}
    in_file = assignments(config.values.get(name), flag) if config else {}
    overridden = set(map(str.casefold, typed))
    return {key: value for key, value in in_file.items() if key.casefold() not in overridden} | typed


def _rereader(context: typer.Context, path: Path) -> Callable[[], Reloaded]:
    from plc.cli.config_file import key_of, read_config
    from plc.host.options import Reloaded

    first: Config = context.meta[_CONFIG]
    ever_set = set(_pairs(context, first, "settings", "--set"))

    def reread() -> Reloaded:
        config = read_config(path, context)
        project, dialect, libraries = (
            context.params[name] if _is_typed(context, name) else config.values.get(name)
            for name in ("project", "dialect", "libraries")
        )
        if project is None:
            raise PlcError(f"{path} no longer names a project")
        try:
            parameters = _pairs(context, config, "settings", "--set")
        except typer.BadParameter as error:
            raise PlcError(f"{config.places['settings'].position}: set: {error.message}") from None
        ever_set.update(parameters)
        edited = [
            key_of(each)
            for each in context.command.params
            if each.name and each.name not in _RELOADED and first.values.get(each.name) != config.values.get(each.name)
        ]
        choice = _choice(project, parameters, dialect and str(dialect).lower(), libraries)
        return Reloaded(choice, sorted(ever_set - parameters.keys()), edited)

    return reread


@contextmanager
def _blaming_config(context: typer.Context) -> Iterator[None]:
    """A wrong value from the config file is told with its line, and not as a flag that nobody typed."""
    try:
        yield
    except typer.BadParameter as error:
        config: Config | None = context.meta.get(_CONFIG)
        name = next((str(each.name) for each in context.command.params if error.param_hint in each.opts), "")
        if config and name in config.places and not _is_typed(context, name):
            raise PlcError(f"{config.places[name].position}: {str(error.param_hint)[2:]}: {error.message}") from None
        raise


@contextmanager
def _logging_errors(log_format: LogFormat) -> Iterator[None]:
    """What ends a run belongs to its log. A compiler's report stays as editors read it, unless the log is JSON."""
    try:
        yield
    except PlcError as error:
        if isinstance(error, ProjectError) and log_format is not LogFormat.JSON:
            raise
        sys.stderr.write(log_entry(log_format, Level.ERROR, *str(error).split("\n")))
        raise typer.Exit(1) from None


def _items(texts: list[str] | None) -> tuple[str, ...]:
    return tuple(item.strip() for text in texts or () for item in text.split(",") if item.strip())


def _duration(text: str, flag: str, least: int = MILLISECOND) -> int:
    with value_of(flag):
        if (nanoseconds := parse_duration(text)) < least:
            raise BadValue(f"it must be at least {format_duration(least)}")
        return nanoseconds


def _size(text: str, flag: str) -> int:
    """In bytes, or 0 for `off`."""
    if text.strip().lower() == "off":
        return 0
    found = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*([kmgt]?)(i?)b?\s*", text.lower())
    if not found:
        raise typer.BadParameter(f"{text!r} is not a size such as 500MB or 2GB, or 'off'", param_hint=flag)
    size = int(float(found[1]) * (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " "))
    if size < _SMALLEST_SIZE:
        raise typer.BadParameter("it must be at least 100kB", param_hint=flag)
    return size


def _networks(texts: list[str] | None) -> tuple[str, ...]:
    with value_of("--modbus-allow"):
        if texts and not _items(texts):
            raise BadValue("name an address or a network")
        return tuple(str(ipaddress.ip_network(item, strict=False)) for item in _items(texts))


def _security_modes(text: str) -> tuple[str, ...]:
    modes = _items([text.lower()])
    if not modes or not set(modes) <= set(_SECURITY_MODES):
        raise typer.BadParameter(f"choose from {', '.join(_SECURITY_MODES)}", param_hint="--opcua-security")
    return modes
