"""Settles what joins a system's members: who each device is, and who has which unit."""

from __future__ import annotations

from collections import Counter
from dataclasses import field

from plc.frontend.system.reader import MemberSpec
from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.nodes import Scalar
from plc.model.diagnostics import did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Device, Program
from plc.model.report import Mistake, Report


@dataclass(eq=False)
class Wired:
    """A member with its compiled project."""

    spec: MemberSpec
    code: int
    program: Program
    plant: str = ""
    unit: int | None = None
    joins: dict[Device, Wired] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.spec.name


def assign_units(members: list[Wired]) -> None:
    """A member that is given none keeps its project's, unless another member would have the same."""
    wanted = [member.spec.unit or member.program.interface.modbus.unit for member in members]
    claims = Counter(wanted)
    for member, unit in zip(members, wanted, strict=True):
        member.unit = unit if member.spec.unit or claims[unit] == 1 else None


def join_devices(members: list[Wired], report: Report) -> None:
    by_name = {member.name.casefold(): member for member in members}
    groups = {member.spec.key.text.casefold(): member for member in members if member.spec.copy == 0}
    for member in members:
        devices = {device.name.casefold(): device for device in member.program.interface.devices}
        for folded, (key, named) in member.spec.devices.items():
            with report:
                if folded not in devices:
                    hint = suggest(key.text, [each.name for each in devices.values()], "Its devices")
                    raise Mistake("E404", f"the project of '{member.name}' has no device '{key.text}'", key, hint)
                target = _target(member, named, by_name, groups)
                if target is member:
                    raise Mistake("E404", f"'{member.name}' is joined to itself", named, "Name another member.")
                member.joins[devices[folded]] = target


def _target(member: Wired, named: Scalar, by_name: dict[str, Wired], groups: dict[str, Wired]) -> Wired:
    """Two groups of one size are joined in pairs."""
    folded = named.text.strip().casefold()
    if folded in by_name:
        return by_name[folded]
    if first := groups.get(folded):
        if first.spec.count == member.spec.count:
            return by_name[f"{folded}{(member.spec.copy or 0) + 1}"]
        message = f"'{named.text}' stands for {first.spec.count} members"
        raise Mistake("E404", message, named, f"Name one of them, such as '{first.name}'.")
    hint = did_you_mean(named.text, (each.name for each in by_name.values()), "Name one of the 'controllers'.")
    raise Mistake("E404", f"the system has no member '{named.text}'", named, hint)
