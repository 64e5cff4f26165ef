"""Random numbers."""

from typing import Any

from plc.library.blocks.define import ANY_INT, BAD, Block, Input, Output, State, convert, quality, set_quality
from plc.model.datatypes import BOOL, ULINT

_GOLDEN_GAMMA = 0x9E3779B97F4A7C15


def _split_mix(state: Any) -> Any:
    mixed = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB
    return mixed ^ (mixed >> 31)


class RANDOM(Block):
    """Draws a whole number from `min` to `max`, each equally likely, with the SplitMix64 generator. The sequence of
    numbers depends only on the run's seed and the block's name, and it advances only when a number is drawn."""

    draw = Input(BOOL, "Draws a number in each scan in which this is true", True)
    min = Input(ANY_INT, "The smallest number that can be drawn", 0)
    max = Input(ANY_INT, "The largest number. If it is below `min`, a draw gives `min` with bad quality")
    out = Output(ANY_INT, "The last number drawn, or 0 before the first draw")
    _seed = State(ULINT, seeded=True)

    def step(self) -> None:
        span = convert(self.max, ULINT) - convert(self.min, ULINT) + 1
        if self.draw:
            self._seed += _GOLDEN_GAMMA
            bits = _split_mix(self._seed)
            # The few lowest patterns would favour small remainders, so they are drawn again.
            if bits < -span % span:
                self._seed += _GOLDEN_GAMMA
                bits = _split_mix(self._seed)
            offset = bits if span == 0 else bits % span
            self.out = convert(self.min, ULINT) + (0 if self.max < self.min else offset)
        given = quality(self.draw) | quality(self.min) | quality(self.max)
        set_quality(self.out, BAD if self.max < self.min else given)


def seed_that_draws(offset: int, span: int) -> int:
    """A state from which RANDOM draws `min` plus `offset` next, among `span` numbers. It undoes the mixing."""
    bits = offset + span if offset + span < 1 << 64 else offset
    for shift, factor in ((31, 0x94D049BB133111EB), (27, 0xBF58476D1CE4E5B9), (30, 1)):
        bits = (bits ^ bits >> shift ^ bits >> 2 * shift) * pow(factor, -1, 1 << 64) % (1 << 64)
    return (bits - _GOLDEN_GAMMA) % (1 << 64)
