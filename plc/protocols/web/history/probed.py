"""The history of what a screen trends though it is no tag. Such signals come in a sample after every scan."""

from __future__ import annotations

from plc.host.link import Link
from plc.model.paged import Image
from plc.model.program import Signal
from plc.model.program.members import SystemInterface
from plc.protocols.web.history.marks import Mark
from plc.protocols.web.history.store import Store, is_number
from plc.protocols.web.messages import Json
from plc.protocols.web.screen_signals import ScreenSignals


class ProbedHistory:
    def __init__(self, link: Link, source: ScreenSignals) -> None:
        self.store = Store(link.interface, link.beat)
        self.last_scan = 0
        self._link, self._source = link, source
        self._signals: dict[str, Signal] = {}  # the source's, as the store was last laid out for them
        self._memory = bytearray()

    def has(self, name: str) -> bool:
        plan = self._link.interface.screen_plan
        return name in plan.trended and name in plan.probed

    def add_scan(self, scan: int, time: int, mark: Mark, image: Image) -> None:
        source, interface = self._source, self._link.interface
        self.last_scan, self._memory = scan, source.memory
        if self._signals is not source.signals:
            self._signals = source.signals
            kept = (each for name, each in self._signals.items() if name in interface.screen_plan.trended)
            self.store.lay_out(interface, (each for each in kept if is_number(each) and not each.type.count))
        if isinstance(interface, SystemInterface):  # no probe brings the members' modes
            self._memory[interface.modes] = image[interface.modes]
        self.store.add(time, mark, self._memory)

    def start_gap(self, time: int, mark: Mark) -> None:
        self.store.add(time, mark, self._memory)

    def series(self, name: str, start: int, bucket: float) -> Json:
        """It is empty until the first sample has come."""
        signal = self._signals.get(name)
        return self.store.series(signal, start, bucket) if signal else {"times": [], "values": [], "quality": []}
