"""Drives a system over its Modbus port, on which each member has a unit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from plc.client.modbus_target import ModbusTarget
from plc.client.modbus_urls import ModbusAddress
from plc.client.wire_target import SideChannel
from plc.core.requests import Request
from plc.model.datatypes import Quality, Value
from plc.model.program import Program, Tag
from plc.model.program.members import Member, require_system

_SYSTEM_UNIT = 255


class GatewayTarget(ModbusTarget):
    def __init__(self, program: Program, seed: int, where: ModbusAddress, side: SideChannel | None = None) -> None:
        self._members = require_system(program.interface)
        super().__init__(program, seed, where._replace(unit=_SYSTEM_UNIT), side)

    @contextmanager
    def _talking_to(self, member: Member) -> Iterator[None]:
        if member.unit is None:
            raise self.cannot(f"reach '{member.name}', which has no unit")
        self._unit, self._settings = member.unit, member.interface.modbus
        try:
            yield
        finally:
            self._unit, self._settings = _SYSTEM_UNIT, self._members.modbus

    def _read_tag(self, tag: Tag) -> Value:
        with self._talking_to(member := self._members.owner(tag.name)):
            if tag.offset == member.mode and self._settings.system is not None and (block := self._system()):
                return block[0]
            return super()._read_tag(tag)

    def _tag_quality(self, tag: Tag) -> Quality:
        with self._talking_to(self._members.owner(tag.name)):
            return super()._tag_quality(tag)

    def _send(self, request: Request) -> None:
        owner = self._members.owner
        members = dict.fromkeys(map(owner, request.names()))
        if len(members) > 1 and not self.is_stepped:
            raise self.cannot("write to several members in one scan on the real clock")
        for member in members:
            writes = tuple(write for write in request.writes if owner(write.tag) is member)
            presses = tuple(press for press in request.presses if owner(press.selector) is member)
            with self._talking_to(member):
                super()._send(Request(writes, presses, request.client))
