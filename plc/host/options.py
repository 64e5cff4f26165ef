"""The settings of one `plc run`."""

from __future__ import annotations

import dataclasses
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from plc.core.calendar import TimeSetting
from plc.core.requests import Mode
from plc.host.log_lines import LogFormat
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.members import Endpoint as Endpoint
from plc.model.sources import Sources
from plc.model.values import SECOND
from plc.support.cache import cache_folder

if TYPE_CHECKING:
    from plc.model.diagnostics import PlcError

_AS_THE_MACHINE = TimeSetting()


@dataclass(kw_only=True)
class MissingSources(Sources):
    """Stands for a project or a library that is gone, in a start that may resume without it."""

    error: PlcError
    locate_again: Callable[[], Sources]


class ProjectChoice(NamedTuple):
    sources: Sources
    parameters: Mapping[str, str]
    dialect: str | None


class Reloaded(NamedTuple):
    """What the config file says when it is read again."""

    project: ProjectChoice
    unset: list[str]  # parameters that it no longer sets
    needing_restart: list[str]  # keys that have changed, and that only a new start takes up


@dataclass(frozen=True)
class SerialLine:
    port: str
    baud: int = 19200
    parity: str = "even"
    stop_bits: int = 1


@dataclass(frozen=True)
class RunOptions:
    """Times are nanoseconds."""

    seed: int
    token: str  # opens the engineering view
    token_is_given: bool = False  # by the user, who does not expect it in a log
    config: Path | None = None
    log_format: LogFormat = LogFormat.TEXT
    modbus: Endpoint | None = None
    opcua: Endpoint | None = None
    web: Endpoint | None = None
    rtu: SerialLine | None = None
    manual: bool = False
    start_time: TimeSetting = _AS_THE_MACHINE
    priority: int = 50
    watchdog: int = 2 * SECOND
    hang_timeout: int = 5 * SECOND  # for the supervisor and the disk
    start_mode: Mode | None = None
    state: Path | None = None
    cold: bool = False
    resume: bool = False
    record: Path | None = None
    record_limit: int = 2 * 10**9  # bytes, for all parts of a recording together; 0 is no limit
    timing: Path | None = None
    audit: Path | None = None
    reload: bool = False
    edit: bool = False
    run_id: str = dataclasses.field(default_factory=lambda: secrets.token_hex(4), compare=False)  # new at each start
    faults: bool = False
    field: bool = True
    member_ports: bool = True
    devices: tuple[tuple[str, str], ...] = ()  # a device's name, and where to find it in place of the project's setting
    allow_anonymous_writes: bool = False
    users: Path | None = None
    hostnames: tuple[str, ...] = ()
    modbus_allow: tuple[str, ...] = ()
    modbus_read_only: bool = False
    modbus_rtu_frames: bool = False  # on the TCP port
    modbus_connections: int = 128
    modbus_idle: int = 600 * SECOND
    opcua_security: tuple[str, ...] = ("none",)
    opcua_history: int = 1000
    opcua_every_change: bool = False
    pki: Path | None = None

    def own_files(self) -> dict[str, Path | None]:
        """By what each is. No client may get at them."""
        return {
            "the users file": self.users,
            "the audit log": self.audit,
            "a recording": self.record,
            "the timing file": self.timing,
            "the config file": self.config,
        }

    def own_folders(self) -> dict[str, Path | None]:
        return {
            "in the state folder": self.state,
            "in the certificate folder": self.pki,
            "in the cache folder": cache_folder(),
        }
