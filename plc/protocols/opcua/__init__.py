"""The OPC UA server.

asyncua gives the types, the encoding, the secure channel and the standard nodes. The services are ours, because
they answer straight from the scan's images: a tag's value is never copied into a node.
"""

from plc.host.link import Link
from plc.model.program.members import SystemInterface
from plc.protocols.opcua.kept_reads import KeptReads
from plc.protocols.opcua.member_servers import start_for_system
from plc.protocols.opcua.server import Server


async def start(link: Link) -> int:
    if isinstance(link.interface, SystemInterface):
        return await start_for_system(link, link.interface)
    return await Server(link, KeptReads()).listen()
