"""A system's OPC UA servers: one for the whole, and one for each member that has a port of its own."""

from __future__ import annotations

from dataclasses import replace

from plc.host.link import Link
from plc.host.member_ports import open_own_ports
from plc.host.member_view import MemberView
from plc.host.messages import Frame
from plc.host.options import Endpoint
from plc.host.roles import ProcessRole
from plc.model.program.members import SystemInterface
from plc.protocols.opcua.kept_reads import KeptReads
from plc.protocols.opcua.server import Server


async def start_for_system(link: Link, system: SystemInterface) -> int:
    """Gives the port of the whole, or 0 if the flags ask for none."""
    views: list[MemberView] = []
    kept_reads = KeptReads()  # one limit for all the ports

    async def listen(member: str, endpoint: Endpoint) -> int:
        views.append(MemberView(link, member, replace(link.options, opcua=endpoint)))
        return await Server(views[-1], kept_reads, link).listen()

    has_plain_names = system.is_alone and system.members[0].opcua
    whole = Server(link, kept_reads) if link.options.opcua and not has_plain_names else None
    show_whole = link.on_frame

    def take_frame(frame: Frame) -> None:
        show_whole(frame)
        for view in views:
            view.follow()

    link.on_frame = take_frame
    await open_own_ports(link, ProcessRole.OPCUA, listen)
    if whole:
        return await whole.listen()
    return await listen(system.members[0].name, link.options.opcua) if link.options.opcua else 0
