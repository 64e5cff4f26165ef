"""The history of some signals that lie in one piece of memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from plc.model.datatypes import Kind, Readable
from plc.model.moments import DAY
from plc.model.program import Interface, Signal
from plc.protocols.web.history.marks import Mark
from plc.protocols.web.history.samples import Samples
from plc.protocols.web.messages import Json

if TYPE_CHECKING:
    from plc.protocols.web.history.traces import Traces


def is_number(signal: Signal) -> bool:
    return signal.type.kind is not Kind.STRING and not signal.type.is_date


class Store:
    def __init__(self, interface: Interface, beat: Callable[[], object]) -> None:
        self.span = DAY
        self.last_time, self.mark = -(2**63), Mark.GOOD  # of the last sample
        self._samples, self._beat = Samples(interface, ()), beat

    @cached_property
    def _traces(self) -> Traces:
        from plc.protocols.web.history.traces import Traces  # here, since numpy is slow to load

        return Traces()

    def lay_out(self, interface: Interface, signals: Iterable[Signal]) -> None:
        """A signal whose name stays keeps its history."""
        self._take_samples()
        before, self._samples = self._samples, Samples(interface, signals)
        if before.columns:
            self._traces.keep_only({column.signal.name for column in self._samples.columns})

    def add(self, time: int, mark: Mark, memory: Readable) -> None:
        self.last_time, self.mark = max(time, self.last_time), mark
        if self._samples.add(self.last_time, mark, memory):
            self._take_samples()

    def forget_from(self, time: int) -> None:
        self._take_samples()
        self._traces.forget_from(time)
        self.last_time = min(time, self.last_time)

    def series(self, signal: Signal, start: int, bucket: float) -> Json:
        self._take_samples()
        return self._traces.as_json(signal, start, bucket)

    def _take_samples(self) -> None:
        if self._samples.times and self._samples.columns:
            self._traces.take(self._samples, self.span, self._beat)
        self._samples.clear()
