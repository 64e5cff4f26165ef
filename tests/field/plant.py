"""A tank for rig.yaml: its level follows the valve, and its pressure sensor fails while the pump is off."""


class Plant:
    def __init__(self):
        self.level = 0.0

    def step(self, io, dt):
        self.level += min(max(io["valve"] - self.level, -200 * dt), 200 * dt)
        io["level"] = self.level
        io["pressure"] = 7 if io["pump"] else None
        io["probes"] = [1, 2, 3]
        io["probes[1]"] = 5 if io["pump"] else None
        io["door"] = True
        io["speed"] = io["reference"] / 4
