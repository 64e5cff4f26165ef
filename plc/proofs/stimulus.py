"""Chooses how the inputs behave for a while. Faults that lie deep need most inputs to keep still, and a few to move."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from random import Random

from plc.model.datatypes import TIME, Kind, Value
from plc.model.moments import DAY
from plc.model.values import MILLISECOND, SECOND
from plc.proofs.player import ALWAYS, MOST_DRIVERS, POOL, Driver
from plc.proofs.workspace import Choice


def plain_values(choice: Choice, landmarks: Iterable[Value]) -> list[Value]:
    """Those that a person would try, the plainest first. `landmarks` are the constants of the program."""
    is_real, (low, high) = choice.type.kind is Kind.REAL, choice.limits
    found = [choice.default, *((0, SECOND, MILLISECOND) if choice.type is TIME else (0, 1, 2, -1, 10, 100))]
    for mark in sorted((each for each in landmarks if math.isfinite(each)), key=abs):
        found += (
            (mark, mark + 1, mark - 1, mark * 1.01, mark * 0.99)
            if is_real
            else (int(mark), int(mark) + 1, int(mark) - 1)
        )
    found += (limit for limit in (low, high) if math.isfinite(limit))
    return list(dict.fromkeys(choice.type.wrap(value) for value in found if low <= value <= high))


class Stimulus:
    def __init__(self, choices: Sequence[Choice], landmarks: Sequence[Value], random: Random) -> None:
        self._choices, self._random, self._landmarks = choices, random, landmarks
        self._eagerness = 0.1 + 0.6 / max(sum(each.is_momentary for each in choices), 1)  # of a command
        self._pools: dict[Choice, list[int]] = {}

    def drivers(self, scans: int) -> tuple[list[Driver], list[Driver]]:
        """For a stretch of about so many scans: those that keep moving, and those that set a value once."""
        random, moving, setting = self._random, list[Driver](), list[Driver]()
        liveliness = random.choice((0.0, 0.1, 0.3, 0.6, 1.0) if scans < 10_000 else (0.0, 0.0, 0.1, 0.2, 0.4))
        liveliness = max(liveliness, random.choice((0, 1.2)) / max(len(self._choices), 1))
        restlessness = random.choice((0.1, 0.3, 1.0))
        some = self._choices if len(self._choices) <= MOST_DRIVERS else random.sample(self._choices, MOST_DRIVERS)
        for choice in some:
            pool = self._pool(choice)
            if random.random() < (liveliness + self._eagerness if choice.is_momentary else liveliness):
                moving.append(self._moving(choice, pool, scans))
            elif random.random() < restlessness:
                setting.append(Driver(choice.index, [random.choice(pool)]))
        return moving, setting

    def _moving(self, choice: Choice, pool: list[int], scans: int) -> Driver:
        random = self._random
        chance = ALWAYS >> random.randint(0, scans.bit_length())
        first = 0 if choice.is_momentary else random.choice(pool)
        second = next((value for value in random.choices(pool, k=8) if value != first), first)
        match random.randrange(5 if len(few := sorted(set(pool))) not in range(3, 33) else 8):
            case 5 | 6 | 7:  # all but a few, of which one may be a reset
                some = random.sample(few, len(few) - random.randint(1, 1 + len(few) // 4))
                return Driver(choice.index, random.choices(some, k=POOL), random.choice((chance, ALWAYS)))
            case 0:
                return Driver(
                    choice.index, [first, second], pace=random.choice((0, 0, random.randint(0, scans.bit_length())))
                )
            case 1:
                return Driver(choice.index, [first] * 15 + [second], chance)
            case 2:
                return Driver(choice.index, random.choices(pool, k=4), chance)
        return Driver(choice.index, pool, random.choice((chance, ALWAYS)))

    def _pool(self, choice: Choice) -> list[int]:
        if choice not in self._pools:
            random, (low, high) = self._random, choice.limits
            if choice.type.kind is not Kind.REAL and high - low < POOL // 4:
                values = [low + index % (high - low + 1) for index in range(POOL)]
            else:
                plain = plain_values(choice, self._landmarks)
                values = random.sample(plain, min(len(plain), POOL * 3 // 4))
                values += random.choices(plain, k=POOL * 3 // 4 - len(values))
                values += [self._any_value(choice, plain) for _ in range(POOL // 4)]
            self._pools[choice] = [choice.bits(value) for value in values]
        return self._pools[choice]

    def _any_value(self, choice: Choice, plain: list[Value]) -> Value:
        random, (low, high) = self._random, choice.limits
        if choice.type is TIME:
            return min(
                max(random.randrange(random.choice((10 * SECOND, DAY, 1000 * DAY))) // MILLISECOND * MILLISECOND, low),
                high,
            )
        if choice.type.kind is not Kind.REAL:
            return random.randint(*random.choice(((low, high), sorted(random.choices(plain, k=2)))))
        if math.isinf(low) and math.isinf(high) and random.random() < 0.1:
            return random.choice((math.nan, math.inf, -math.inf, 1e30, -1e30))
        return choice.type.wrap(random.uniform(*random.choices(plain, k=2)))
