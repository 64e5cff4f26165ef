"""A boiler drum, much quicker than a real one so that an exercise takes seconds."""

from typing import Any

TRANSMITTERS = {"level_a": 0.0, "level_b": 1.5, "level_c": -1.0}  # each with its calibration error, in mm
RISE = 0.25  # mm a second, for each t/h more feed than steam
SWELL = 0.6  # mm for each t/h of sudden steam: the pressure falls, and bubbles lift the level for a while
FULL_FEED, FULL_STEAM = 130.0, 100.0  # t/h


def lag(value: float, target: float, seconds: float, dt: float) -> float:
    return value + (target - value) * dt / (seconds + dt)


class Plant:
    def __init__(self) -> None:
        self.water = 0.0  # the level without bubbles, in mm from the drum's middle
        self.feed = self.steam = self.settled_steam = 0.0
        self.leak = 0.0  # t/h

    @property
    def level(self) -> float:
        return self.water + SWELL * (self.steam - self.settled_steam)

    def step(self, io: Any, dt: float) -> None:
        fire = io["firing"] / 100 if io["burner_on"] else 0.0
        self.steam = lag(self.steam, FULL_STEAM * fire, 1.5, dt)
        self.settled_steam = lag(self.settled_steam, self.steam, 3.0, dt)
        self.feed = lag(self.feed, FULL_FEED * io["feed_valve"] / 100, 0.5, dt)
        self.water = min(max(self.water + RISE * (self.feed - self.steam - self.leak) * dt, -280.0), 280.0)
        io["steam_flow"], io["feed_flow"] = self.steam, self.feed
        for (name, error), is_broken in zip(TRANSMITTERS.items(), io["broken"], strict=True):
            io[name] = None if is_broken else self.level + error
