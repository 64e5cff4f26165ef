"""The test kit's API. It is the same on every target."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from plc.client.attached_plants import AttachedPlants
from plc.client.local_target import LocalTarget, local_target
from plc.client.target import Target
from plc.client.urls import connect
from plc.client.waiting.waiter import Waiter
from plc.core.alarms.actions import AlarmAction, Order, checked_action
from plc.core.calendar import Moment, TimeSetting, Zone
from plc.core.engine import Engine
from plc.core.faults import read_fault, with_quality
from plc.core.names import request_for, write_to
from plc.core.plant import Plant
from plc.core.requests import Force, Mode, ModeCommand, Reason, Refused, Request, Write
from plc.frontend import loader
from plc.model.datatypes import TIME, Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Signal, Tag
from plc.model.program.members import members_of, require_system
from plc.model.values import (
    MILLISECOND,
    BadValue,
    format_duration,
    from_public,
    parse_duration,
    setting_text,
)
from plc.support import watched_runs

Duration = str | timedelta
_CLIENT = "test"
_MOST_SCANS = 2**63


class ConditionTimeout(PlcError, TimeoutError, AssertionError):
    """The condition of `run_until` did not come true."""


class AlarmRow(dict[str, Any]):
    """As `plc alarms --json` prints it. `row.name` is `row["name"]`."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"an alarm has no '{key}'; it has {', '.join(self)}") from None


_parsed_duration = lru_cache(100)(parse_duration)  # it takes as long as a short wait


def _nanoseconds(duration: Duration) -> int:
    if not isinstance(duration, str | timedelta):
        raise BadValue(f"{duration!r} needs a unit: write '{duration}s' or '{duration}ms'")
    return _parsed_duration(duration) if isinstance(duration, str) else int(from_public(duration, TIME))


def parameter_texts(parameters: Mapping[str, object] | None) -> dict[str, str]:
    return {name: _text(value) for name, value in (parameters or {}).items()}


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return setting_text(list(map(_text, value)))
    return format_duration(from_public(value, TIME)) if isinstance(value, timedelta) else str(value)


class Controller:
    """A running program. Make one with `load`, or take the `plc` fixture. TIME values are milliseconds."""

    def __init__(self, target: Target) -> None:
        self._target, self._step_target = target, target.step  # looked up once, since tests step a million times
        self._program = target.program
        self._touched: dict[str, Signal] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        self._plants: AttachedPlants | None = None
        self._waiter = Waiter(target)
        self._spy: Callable[[str, Any], Any] | None = None  # by which the waiter learns what a condition reads

    @classmethod
    def load(
        cls,
        project: str | os.PathLike[str],
        seed: int = 0,
        parameters: Mapping[str, object] | None = None,
        *,
        dialect: str | None = None,
        libraries: Iterable[str | os.PathLike[str]] = (),
        start_time: Moment | None = None,
        timezone: Zone | None = None,
    ) -> Self:
        """Compiles a folder, a file or a bundled project, to run in this process on virtual time."""
        built = loader.load(Path(project), parameter_texts(parameters), dialect, libraries)
        controller = cls(target := local_target(Engine(built), seed))
        for listener in watched_runs.listeners if built.program.interface.watch.checks else ():
            listener(target)
        controller.set_time(start_time, timezone=timezone)
        return controller

    @classmethod
    def connect(
        cls,
        url: str,
        project: str | os.PathLike[str],
        parameters: Mapping[str, object] | None = None,
        *,
        dialect: str | None = None,
        libraries: Iterable[str | os.PathLike[str]] = (),
    ) -> Self:
        """Drives a running controller at `modbus://HOST:PORT` or `opc.tcp://HOST:PORT`, by the project's map."""
        return cls(connect(url, loader.load(Path(project), parameter_texts(parameters), dialect, libraries).program, 0))

    def close(self) -> None:
        self._target.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> str:
        """Where another client can connect: `HOST:PORT` for Modbus, or the OPC UA URL."""
        if self._target.address is None:
            raise self._target.cannot("give an address: it has no server")
        return self._target.address

    @property
    def seed(self) -> int:
        return self._target.seed

    @property
    def scans(self) -> int:
        """How many scans have run."""
        return self._target.scans

    @property
    def cycle(self) -> float:
        """In milliseconds."""
        return self._program.interface.cycle / MILLISECOND

    def _signal(self, name: str) -> Signal:
        signal = self._touched.get(name)
        if signal is None:
            signal = self._touched[name] = self._program.signal(name)
        return signal

    def __getitem__(self, name: str) -> Any:
        if (read := self._readers.get(name)) is None:
            read = self._readers[name] = self._target.reader(self._signal(name))
        return read() if self._spy is None else self._spy(name, read())

    def __setitem__(self, name: str, value: object) -> None:
        self.write({name: value})

    def press(self, command: str) -> None:
        """Presses a selector's output, such as `panel.start`, and returns after the scan that took it."""
        if command.casefold() not in self._program.interface.commands:
            raise PlcError(
                f"'{command}' is not a command; the commands are: {', '.join(self._program.interface.commands)}"
            )
        self.write({command: True})

    def write(self, values: Mapping[str, object], *, quality: Mapping[str, str] | None = None) -> None:
        """Writes values and presses commands in one scan, and returns after it. A written input becomes good, unless
        `quality` says otherwise."""
        target, request = self._target, request_for(self._program.interface, values, _CLIENT)
        for name, label in quality.items() if quality else ():
            request.writes += (self._quality_write(self._program.interface.tag(name), _quality(label), request),)
            self._signal(name)
        if not values.keys() <= self._touched.keys():
            for name in values:
                self._signal(name)
        target.send(request)
        if not (request.writes or request.presses):
            self.step()
        while target.has_waiting_writes:
            self.step()

    def _quality_write(self, tag: Tag, quality: Quality, request: Request) -> Write:
        """An element's quality travels with a value: the one that the request gives it, or else its present one."""
        interface = self._program.interface
        if not tag.writable:
            raise Refused(Reason.READ_ONLY, f"'{tag.name}' is not an input; force its quality")
        with_quality(tag)
        write = write_to(interface, tag, (), quality)
        if write.tag == tag.name:
            return write
        for earlier in reversed(request.writes):
            if earlier.tag == write.tag and 0 <= write.start - earlier.start < len(earlier.values):
                return write._replace(values=(earlier.values[write.start - earlier.start],))
        return write._replace(values=(self._target.read(tag),))

    def quality(self, name: str) -> str:
        """`good`, `uncertain` or `bad`."""
        label = self._target.quality(self._signal(name)).label
        return label if self._spy is None else str(self._spy(name, label))

    def set_quality(self, name: str, quality: str) -> None:
        """Gives an input a quality until it is next written, and returns after the scan that took it."""
        self.write({}, quality={name: quality})

    def step(self, scans: int = 1) -> None:
        if not (isinstance(scans, int) and 0 <= scans < _MOST_SCANS):
            raise BadValue(f"cannot step {scans!r} scans")
        if not self._plants:
            self._step_target(scans)
            return
        last = self.scans + scans
        while self._plants and self.scans < last:  # a model may attach others
            self._plants.run(last)
        if self.scans < last:
            self._step_target(last - self.scans)

    def _failure_of(self, sensor: Tag, request: Request) -> Write:
        """What a lost field input gets: its substitute, if it has one, and bad quality."""
        write = self._quality_write(sensor, Quality.BAD, request)
        if sensor.field and sensor.field.substitute is not None:
            return write._replace(values=(sensor.field.substitute,) * sensor.type.length)
        return write

    def run_for(self, duration: Duration) -> None:
        """Runs for a logic time such as `"2s"`, rounded up to whole scans."""
        self.step(self._scans_in(duration))

    def run_until(self, condition: Callable[[], object] | str, timeout: Duration | float = "10s") -> int:
        """Scans until the condition is true, and gives the number of scans that took. It is a function, or Structured
        Text such as "level > 80". The timeout is logic time; a bare number is seconds, as in Python's own timeouts."""
        timeout = f"{timeout:f}".rstrip("0").rstrip(".") + "s" if isinstance(timeout, int | float) else timeout
        limit, first = self._scans_in(timeout), self._target.scans
        is_ordinary = type(self) is Controller and "step" not in self.__dict__
        if not self._waiter.wait(self, condition, first + limit, is_ordinary):
            named = f" '{condition}'" if isinstance(condition, str) else ""
            raise ConditionTimeout(f"the condition{named} was still false after {timeout}, at scan {self.scans}")
        return self.scans - first

    def _scans_in(self, duration: Duration) -> int:
        return -(-_nanoseconds(duration) // self._program.interface.cycle)

    def alarms(self, history: bool = False) -> list[AlarmRow]:
        """Those that are active or unacknowledged, the most urgent first. With `history`, the journal, oldest first."""
        return list(map(AlarmRow, self._target.alarms(history)))

    def acknowledge(self, name: str | None = None, comment: str = "") -> None:
        """Acknowledges an alarm, or all of them, and returns after the scan that took it."""
        names = [row.name for row in self.alarms() if not row.acknowledged] if name is None else [name]
        if name is None and members_of(self._program.interface):
            running = {each for each in {each.partition(".")[0] for each in names} if self.mode(each) == "RUN"}
            names = [each for each in names if each.partition(".")[0] in running] or names
        self._act(AlarmAction(Order.ACKNOWLEDGE, tuple(names), comment))

    def comment(self, name: str, comment: str) -> None:
        self._act(AlarmAction(Order.COMMENT, (name,), comment))

    def shelve(self, name: str, duration: Duration | None = None, comment: str = "") -> None:
        """Silences an alarm for a logic time such as `"1h"`, or with none until it next clears."""
        order, time = (Order.SHELVE_ONCE, 0) if duration is None else (Order.SHELVE, _nanoseconds(duration))
        self._act(AlarmAction(order, (name,), comment, time))

    def unshelve(self, name: str, comment: str = "") -> None:
        self._act(AlarmAction(Order.UNSHELVE, (name,), comment))

    def _act(self, action: AlarmAction) -> None:
        if not all(isinstance(text, str) for text in (*action.names, action.comment)):
            raise BadValue("give an alarm's name and a comment as strings, as in acknowledge('trip', 'seen')")
        self._target.send(Request(client=_CLIENT, alarm_action=checked_action(self._program.interface, action)))
        while self._target.has_waiting_writes:
            self.step()

    def set_time(self, time: Moment | None = None, *, timezone: Zone | None = None) -> None:
        """Sets the calendar to a local time such as `"2026-03-29T01:59"`. It runs no scan, and no timer notices."""
        if setting := TimeSetting.read(time, timezone):
            self._target.set_time(setting)

    def force(self, name: str, value: object = None, *, quality: str | None = None) -> None:
        """Pins any signal's value, its quality or both, until `release`. It runs no scan."""
        signal = self._signal(name)
        if value is None and quality is None:
            raise BadValue(f"give a value or a quality to force '{name}' to")
        pinned = None if value is None else from_public(value, signal.type)
        if quality is None:
            self._target.force(Force(signal, pinned))
        else:
            self._target.force(Force(with_quality(signal), pinned, _quality(quality)))

    def release(self, name: str) -> None:
        self._target.force(Force(self._signal(name)))

    def snapshot(self) -> object:
        """The whole state, forces included, for `restore`."""
        return self._target.snapshot()

    def restore(self, snapshot: object) -> None:
        self._target.restore(snapshot)

    def attach(self, plant: Plant | None, *more: Plant, member: str | None = None) -> None:
        """Calls each plant's `step(io, dt)` before each scan, in this order. They replace those that were attached
        before, and None detaches them all. With `member` they are that member's, and use its own plain names."""
        plants = [each for each in (plant, *more) if each is not None]
        for each in plants:
            if not callable(getattr(each, "step", None)):
                raise BadValue(f"{each!r:.60} is no plant: give objects with a method step(io, dt), as in attach(a, b)")
        if member is not None:
            self._target.attach(member, plants)
            return
        if self._plants:
            self._plants.detach()
        self._plants = self._stepped(plants) if plants else None

    def _stepped(self, plants: list[Plant]) -> AttachedPlants:
        if type(self._target) is not LocalTarget:
            return AttachedPlants(self._target, plants, self.__getitem__, self._failure_of)
        from plc.client.lock_step import LockStep

        return LockStep(self._target, plants, self.__getitem__, self._failure_of)

    def plant(self, member: str) -> Any:
        """The plant model of a system's member, so that a test can look into it or change it."""
        return self._target.plant_of(member)

    def mode(self, member: str) -> str:
        """Of a system's member: `RUN`, `STOP` or `FAULT`."""
        return Mode(self[require_system(self._program.interface).member(member).name + ".$mode"]).name

    def stop(self, member: str) -> None:
        """Stops one member of a system. Its outputs take their safe values, and the others go on."""
        self._target.command_member(member, ModeCommand.STOP)

    def start(self, member: str) -> None:
        """Lets a member run again, after a reset if it is in FAULT."""
        self._target.command_member(member, ModeCommand.RESET)
        self._target.command_member(member, ModeCommand.RUN)

    def inject(self, fault: str, **settings: object) -> None:
        """Starts a fault: late, drop, exception, disconnect, freeze, bad_quality or stall. In a system,
        `inject("disconnect", link="master.north_link")` cuts a link."""
        self._target.inject(read_fault(fault, settings, self.seed), parameter_texts(settings))

    def clear_faults(self) -> None:
        self._target.clear_faults()

    def save_recording(self, path: str | os.PathLike[str]) -> None:
        """Writes the run so far, for `plc replay`."""
        self._target.save_recording(Path(path))


def _quality(label: str) -> Quality:
    if label.upper() not in Quality.__members__:
        raise BadValue(f"'{label}' is not a quality; write good, uncertain or bad")
    return Quality[label.upper()]
