"""The ports that a system's members have of their own."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from plc.host import ports
from plc.host.link import Link
from plc.host.options import Endpoint, RunOptions
from plc.host.roles import ProcessRole
from plc.model.diagnostics import PlcError
from plc.model.program import Interface
from plc.model.program.members import SystemInterface


def own_ports(interface: Interface, role: ProcessRole, options: RunOptions) -> dict[str, Endpoint]:
    """By member. One that runs alone has the ports that the flags give, in place of its own."""
    if not (isinstance(interface, SystemInterface) and options.member_ports) or interface.is_alone:
        return {}
    given = (
        (member.name, member.modbus if role is ProcessRole.MODBUS else member.opcua) for member in interface.members
    )
    return {name: endpoint for name, endpoint in given if endpoint}


async def open_own_ports(link: Link, role: ProcessRole, listen: Callable[[str, Endpoint], Awaitable[int]]) -> None:
    for name, endpoint in own_ports(link.interface, role, link.options).items():
        try:
            port = await listen(name, endpoint)
        except (OSError, UnicodeError) as error:
            where, advice = ports.address(role, endpoint), f"Change its '{role}' in the system's file"
            raise PlcError(f"the member {name} cannot listen on {where}: {ports.cause_of(error)}. {advice}") from None
        if not endpoint[1]:
            link.log(f"{name}: {role}={ports.address(role, (endpoint[0], port))}")
