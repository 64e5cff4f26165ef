"""The last writes to the devices, when the controller ends."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from plc.core.registers.points import Point
from plc.host.safe_values_time import patience
from plc.model.diagnostics import PlcError
from plc.model.program import Device, Interface
from plc.model.values import SECOND
from plc.protocols.field.client import Client
from plc.protocols.field.line import Line
from plc.protocols.field.lines import Lines
from plc.protocols.field.outputs import Outputs
from plc.protocols.field.polled_devices import polled_devices
from plc.protocols.field.question import LinkLost
from plc.protocols.field.refusals import Refusals

# A device that takes one connection, or a serial port, may need a moment to notice that its last user has died.
_RETRY_FOR_SECONDS, _RETRY_PAUSE_SECONDS = 0.5, 0.1


def device_note(device: Device, text: str) -> str:
    return f"the device '{device.name}' at {device.tcp or device.rtu} {text}"


def missed_safe_values(device: Device, problem: str) -> str:
    return "error: " + device_note(device, f"may not have got its outputs' safe values: {problem}")


async def write_last(write: Callable[[], Awaitable[None]]) -> str:
    """Gives what went wrong, if anything did."""
    loop = asyncio.get_running_loop()
    give_up_at = loop.time() + _RETRY_FOR_SECONDS
    while True:
        try:
            await write()
        except LinkLost as loss:
            if loop.time() >= give_up_at:
                return str(loss)
            await asyncio.sleep(_RETRY_PAUSE_SECONDS)
        else:
            return ""


async def write_safe_outputs(
    interface: Interface, overrides: Iterable[tuple[str, str]], say: Callable[[str], None]
) -> None:
    """In place of a field process that is dead or hung. Outputs with no safe value are left as they are."""
    image, lines, seconds = interface.safe_image(bytes(interface.image_size)), Lines(), patience(interface)

    async def write(device: Device, points: list[Point], line: Line) -> None:
        safe = [point for point in points if point.tag.is_output and point.tag.safe is not None]
        outputs = Outputs(safe, Refusals(lambda text: say(f"error: {device_note(device, text)}")))
        client, problem = Client(line, device), "no answer"
        line.longest_probe = round(seconds * SECOND / 4)  # or a device that answers no reads could use up all the time
        with suppress(TimeoutError):
            problem = await asyncio.wait_for(write_last(lambda: outputs.write(client, image, False)), seconds)
        if problem:
            say(missed_safe_values(device, problem))

    with suppress(PlcError):  # from a wrong --device, with which no device was ever written to
        devices = polled_devices(interface, overrides)
        await asyncio.gather(*(write(device, devices[device], line) for device, line in lines.assign(devices).items()))
    lines.keep_only(())
