"""Reads a system's file into one `MemberSpec` for each controller."""

from __future__ import annotations

from collections.abc import Mapping as Given
from contextlib import suppress
from dataclasses import field, replace

from plc.frontend.yaml.fields import check_keys, expanded, read_choice, read_number, section
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_scalar
from plc.frontend.yaml.reader import check_format
from plc.frontend.yaml.yamlfile import read_yaml
from plc.library.dialects import DIALECTS
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.members import ONLY, Endpoint
from plc.model.report import Mistake, Report, Skip
from plc.model.sources import Sources
from plc.model.values import BadValue, format_endpoint, parse_endpoint, setting_text

SYSTEM_KEYS = ("format", "name", "doc", "controllers", "screen", "checks")
MEMBER_KEYS = ("project", "doc", "set", "libraries", "dialect", "count", "unit", "plant", "devices", "modbus", "opcua")
MAX_MEMBERS = 10_000
HIGHEST_UNIT = 247
_LAST_PORT = 65_535


@dataclass
class MemberSpec:
    name: str
    key: Scalar  # of its entry, which a `count` makes the name of a group
    settings: Mapping
    project: Scalar
    copy: int | None = None  # from 0, in a group
    count: int = 1
    parameters: dict[str, str] = field(default_factory=dict)
    dialect: str | None = None
    unit: int | None = None
    ports: dict[str, Endpoint] = field(default_factory=dict)  # by `modbus` and `opcua`
    devices: dict[str, tuple[Scalar, Scalar]] = field(default_factory=dict)  # a device, and the member that it is


def system_root(sources: Sources) -> tuple[Mapping, Report] | None:
    """None for an ordinary project, and for a file too broken to tell, whose mistakes the project's reader tells."""
    if "controllers" in (text := sources.text(sources.entry)).casefold():
        with suppress(Skip):
            root = read_yaml(text, str(sources.path(sources.entry)), report := Report())
            if isinstance(root, Mapping) and "controllers" in root.entries:
                return root, report
    return None


def read_members(root: Mapping, given: Given[str, str], report: Report) -> list[MemberSpec]:
    """In the order written. `given` is what `--set` says."""
    check_format(root)
    check_keys(root, SYSTEM_KEYS, report, "A system has no logic of its own: that belongs in its members' projects.")
    members: dict[str, MemberSpec] = {}
    for key, node in section(root, "controllers", report).values():
        with report:
            for member in _read_entry(key, expanded(node, "project"), MAX_MEMBERS - len(members), report):
                if first := members.get(member.name.casefold()):
                    hint = f"The first comes from '{first.key.text}' at {first.key.position}."
                    raise Mistake("E207", f"there is already a member named '{member.name}'", key, hint)
                members[member.name.casefold()] = member
    if not members and not report.errors:
        hint = "Add one, as in 'north: {project: station}'."
        raise Mistake("E202", "the system has no controllers", root.entries["controllers"][0], hint)
    listed = list(members.values())
    _check_addresses(listed, report)
    report.raise_errors()
    _override(listed, given)
    return listed


def _read_entry(key: Scalar, settings: Mapping, room: int, report: Report) -> list[MemberSpec]:
    check_keys(settings, MEMBER_KEYS, report, "What a controller does, and its cycle, belong in its project.")
    counted = settings.get("count")
    count = read_number(counted, 1, MAX_MEMBERS) if counted else 1
    if count > room:
        raise Mistake("E105", f"the system is over the limit of {MAX_MEMBERS:,} members", key, "Split it in two.")
    first = MemberSpec(key.text, key, settings, as_scalar(settings.need("project", "station")), count=count)
    first.parameters = {name.text: _text(node) for name, node in section(settings, "set", report).values()}
    first.dialect = read_choice(settings, "dialect", tuple(DIALECTS)) if settings.get("dialect") else None
    first.devices = {name: (at, as_scalar(node)) for name, (at, node) in section(settings, "devices", report).items()}
    first.ports = {role: _read_port(node, count) for role in ("modbus", "opcua") if (node := settings.get(role))}
    if node := settings.get("unit"):
        first.unit = read_number(node, 1, HIGHEST_UNIT)
        if first.unit + count - 1 > HIGHEST_UNIT:
            message = f"{count} members from unit {first.unit} run past unit {HIGHEST_UNIT}, the last of Modbus"
            raise Mistake("E205", message, node, "Put those that need no unit in an entry without one.")
    return [_copy(first, copy) for copy in range(count)] if counted else [first]


def _copy(first: MemberSpec, copy: int) -> MemberSpec:
    return replace(
        first,
        name=f"{first.name}{copy + 1}",
        copy=copy,
        unit=first.unit and first.unit + copy,
        ports={role: (host, port and port + copy) for role, (host, port) in first.ports.items()},
    )


def _text(node: Node) -> str:
    if isinstance(node, Sequence):
        return setting_text([as_scalar(item).text for item in node.items])
    return as_scalar(node).text


def _read_port(node: Node, count: int) -> Endpoint:
    try:
        host, port = parse_endpoint(as_scalar(node).text.strip().removeprefix("opc.tcp://").rstrip("/"))
    except BadValue as error:
        raise Mistake("E205", str(error), node, 'Write it like "127.0.0.1:5502".') from None
    if port + count - 1 > _LAST_PORT:
        raise Mistake("E205", f"{count} members from port {port} run past port {_LAST_PORT}", node, "Start lower.")
    return host, port


def _check_addresses(members: list[MemberSpec], report: Report) -> None:
    owners: dict[str, MemberSpec] = {}
    for member in members:
        wanted = {role: f"the address {format_endpoint(*at)}" for role, at in member.ports.items() if at[1]}
        for key, address in (wanted | ({"unit": f"unit {member.unit}"} if member.unit else {})).items():
            if first := owners.get(address):
                hint = "Give each its own. A member with 'count' takes as many in a row."
                message = f"'{member.name}' and '{first.name}' both have {address}"
                report.add("E402", message, member.settings.need(key, ""), hint)
            owners[address] = member


def _override(members: list[MemberSpec], given: Given[str, str]) -> None:
    """`north.pumps=2` is for one member, or for a whole group. The narrower name wins."""
    for name, text in sorted(given.items(), key=lambda pair: pair[0].partition(".")[0].casefold()):
        if name == ONLY:
            continue
        owner, _, parameter = name.partition(".")
        chosen = [each for each in members if owner.casefold() in (each.name.casefold(), each.key.text.casefold())]
        if not (chosen and parameter):
            hint = did_you_mean(owner, (each.name for each in members)) if parameter else ""
            example = f"A system's parameters are its members', as in {members[0].name}.{parameter or name}={text}."
            raise PlcError(f"the system has no parameter '{name}'. {hint or example}")
        for member in chosen:
            kept = {key: value for key, value in member.parameters.items() if key.casefold() != parameter.casefold()}
            member.parameters = kept | {parameter: text}
