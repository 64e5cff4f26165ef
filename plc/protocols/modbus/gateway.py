"""A system's Modbus port, which passes each request to the member that has its unit."""

from __future__ import annotations

from pymodbus.constants import ExcCodes

from plc.core.registers import pdus
from plc.host.link import Link
from plc.host.member_view import LinkView, MemberView
from plc.model.program import Table
from plc.model.program.members import require_system
from plc.protocols.modbus.controller import ControllerService
from plc.protocols.modbus.port import LinkedService, Port
from plc.protocols.modbus.quick_reads import Route
from plc.protocols.modbus.service import Answer, LineEvent

_OWN_UNITS = (0, 255)


class Members:
    """Each member's service, made when it is first asked for. All the ports share it."""

    def __init__(self, link: Link) -> None:
        self._link, self._services = link, dict[str, tuple[Link, ControllerService]]()

    def service(self, name: str) -> tuple[Link, ControllerService]:
        """With no name, that of the system's own clock."""
        if name not in self._services:
            view = MemberView(self._link, name) if name else LinkView(self._link)
            self._services[name] = view, ControllerService(view)
        return self._services[name]


class Gateway(LinkedService):
    """Units 0 and 255 are the system itself. On a member's own port, given as `only`, they are that member."""

    def __init__(self, link: Link, members: Members, serial_port: str | None = None, only: str = "") -> None:
        self._link, self._members, self._serial_port, self._only = link, members, serial_port, only
        self._ports: dict[str, tuple[Link, Port]] = {}
        self._generation = -1

    def _follow_program(self) -> None:
        if self._generation == self._link.generation:
            return
        self._generation, system = self._link.generation, require_system(self._link.interface)
        alone = system.member(self._only) if self._only else system.members[0] if system.is_alone else None
        members = [alone] if alone else system.members
        self._names = (
            dict.fromkeys((*_OWN_UNITS, alone.interface.modbus.unit), alone.name)
            if alone
            else dict.fromkeys(_OWN_UNITS, "")
        )
        self._names |= {member.unit: member.name for member in members if member.unit}
        self._step_registers = {system.modbus.system, *(member.interface.modbus.system for member in members)}

    def _port(self, name: str) -> tuple[Link, Port]:
        if name not in self._ports:
            view, service = self._members.service(name)
            self._ports[name] = view, Port(view, service, self._serial_port)
        return self._ports[name]

    def serves(self, unit: int) -> bool:
        self._follow_program()
        return unit != 0 and unit in self._names

    def route(self, unit: int, function: int) -> Route | None:
        self._follow_program()
        if (name := self._names.get(unit)) is None:
            return None
        view, port = self._port(name)
        view.frame()
        route = port.route(view.interface.modbus.unit, function)
        return route._replace(base=view.base) if route and isinstance(view, MemberView) else route

    def answer(self, unit: int, pdu: bytes, client: str) -> Answer:
        self._link.frame()
        self._follow_program()
        if (name := self._names.get(unit)) is None:
            self.note_refusal(client, f"no member on this port has unit {unit} (exception 0B)")
            return pdus.exception_reply(pdu[0], ExcCodes.GATEWAY_NO_RESPONSE)
        view, port = self._port(name)
        view.frame()
        return port.answer(view.interface.modbus.unit, pdu, client)

    def can_overlap(self, pdu: bytes) -> bool:
        self._follow_program()
        table = pdus.WRITES.get(pdu[0])
        return table is not None and not (table is Table.HOLDING and int.from_bytes(pdu[1:3]) in self._step_registers)

    def count(self, event: LineEvent) -> None:
        """All the members hear the line."""
        for _, port in self._ports.values():
            port.count(event)
