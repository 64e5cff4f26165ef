"""What one program reads from a device and writes to it."""

from __future__ import annotations

from collections.abc import Callable

from plc.core.registers.points import Point
from plc.model.paged import Image
from plc.model.program import Device, Interface
from plc.model.values import SECOND
from plc.protocols.field.backlog import Weight
from plc.protocols.field.client import Client
from plc.protocols.field.inputs import Inputs
from plc.protocols.field.on_change import OnChangeOutputs
from plc.protocols.field.outputs import Outputs
from plc.protocols.field.refusals import SHOWN_FOR_SECONDS, Refusals

_SLOWEST_TASK = 5 * SECOND  # a slower one must not hold up the restoring of a device's values


def _longest_scan(interface: Interface, points: list[Point]) -> float:
    """In seconds: how long a one-scan pulse of these outputs may last. A task or a system's member may be slow."""
    tags = {point.whole.name: point.whole for point in points}.values()
    intervals = (task.period * interface.cycle for task in interface.slow_tasks if any(map(task.uses, tags)))
    return max(interface.cycle, min(max(intervals, default=0), _SLOWEST_TASK)) / SECOND


class Plan:
    """An online change replaces it."""

    def __init__(
        self, interface: Interface, device: Device, points: list[Point], client: Client, log: Callable[[str], None]
    ) -> None:
        self.device, self.client, self.cycle = device, client, interface.cycle / SECOND
        self.output_points = [point for point in points if point.tag.is_output]
        self.inputs = Inputs([point for point in points if not point.tag.is_output], log)
        on_change = [point for point in self.output_points if point.is_on_change]
        two_scans = 2 * _longest_scan(interface, on_change)
        self.refusals = Refusals(log, max(SHOWN_FOR_SECONDS, two_scans))
        self.outputs = Outputs([point for point in self.output_points if not point.is_on_change], self.refusals)
        self.on_change = OnChangeOutputs(on_change, self.refusals, log, two_scans)
        # With nothing else to ask for, a poll reads an output, to learn whether the device is there.
        self.probe = points[0].extent if len(on_change) == len(points) else None

    def weigh(self, old: Image, new: Image) -> Weight:
        """The change between two images."""
        switch = Weight.SWITCH if self.outputs.have_switched(old, new) else Weight.NONE
        return max(switch, self.on_change.weigh(old, new)) if self.on_change.points else switch

    async def write_last(self, image: Image) -> None:
        await self.outputs.write(self.client, image, only_changes=False)
        await self.on_change.write_last(self.client, image)
