"""Counters. A counter counts rising edges. Variants such as `CTU_DINT` and `CTD_UDINT` count in the type they name."""

from typing import Any

from plc.library.blocks.define import ANY_COUNT, Block, Input, Output, State, type_of
from plc.model.datatypes import BOOL


class _Counter(Block):
    stops_at_preset = False

    def can_rise(self: Any) -> Any:
        return self.cv < (self.pv if self.stops_at_preset else type_of(self.cv).maximum)

    def can_fall(self: Any) -> Any:
        return self.cv > (0 if self.stops_at_preset else type_of(self.cv).minimum)


class CTU(_Counter):
    """Counts up. The count goes on past `pv`, and stops at the largest value of its type."""

    cu = Input(BOOL, "A rising edge adds 1")
    r = Input(BOOL, "Sets the count to 0", False)
    pv = Input(ANY_COUNT, "The preset value", 0)
    q = Output(BOOL, "True while the count has reached `pv`")
    cv = Output(ANY_COUNT, "The count")
    _last = State(BOOL)

    def step(self) -> None:
        self.cv = 0 if self.r else self.cv + (self.cu and not self._last and self.can_rise())
        self.q = self.cv >= self.pv
        self._last = self.cu


class CTD(_Counter):
    """Counts down. The count goes on below 0 if its type is signed."""

    cd = Input(BOOL, "A rising edge subtracts 1")
    ld = Input(BOOL, "Sets the count to `pv`", False)
    pv = Input(ANY_COUNT, "The preset value", 0)
    q = Output(BOOL, "True while the count has reached 0")
    cv = Output(ANY_COUNT, "The count")
    _last = State(BOOL)

    def step(self) -> None:
        self.cv = self.pv if self.ld else self.cv - (self.cd and not self._last and self.can_fall())
        self.q = self.cv <= 0
        self._last = self.cd


class CTUD(_Counter):
    """Counts up and down. Edges on `cu` and `cd` in the same scan cancel out. `r` has priority over `ld`."""

    cu = Input(BOOL, "A rising edge adds 1", False)
    cd = Input(BOOL, "A rising edge subtracts 1", False)
    r = Input(BOOL, "Sets the count to 0", False)
    ld = Input(BOOL, "Sets the count to `pv`", False)
    pv = Input(ANY_COUNT, "The preset value", 0)
    qu = Output(BOOL, "True while the count has reached `pv`")
    qd = Output(BOOL, "True while the count has reached 0")
    cv = Output(ANY_COUNT, "The count")
    _last_up = State(BOOL)
    _last_down = State(BOOL)

    def step(self) -> None:
        up = self.cu and not self._last_up
        down = self.cd and not self._last_down
        if self.r:
            self.cv = 0
        elif self.ld:
            self.cv = self.pv
        else:
            self.cv = self.cv + (up and not down and self.can_rise()) - (down and not up and self.can_fall())
        self.qu = self.cv >= self.pv
        self.qd = self.cv <= 0
        self._last_up = self.cu
        self._last_down = self.cd
