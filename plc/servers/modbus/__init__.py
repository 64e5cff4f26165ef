"""The Modbus server, on TCP and on a serial line. Importing the package loads neither pymodbus nor asyncio."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plc.runtime.link import Link


async def start(link: Link) -> int:
    from plc.servers.modbus import serving

    return await serving.start(link)
