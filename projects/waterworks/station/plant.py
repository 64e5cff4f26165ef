"""A reservoir, the pumps that fill it, and a district that draws on it."""


class Plant:
    capacity = 1200.0  # m³
    pump_flow = 180.0  # m³/h for each pump
    demand = 72.0  # m³/h

    def __init__(self) -> None:
        self.volume = self.capacity / 2
        self.pumped = {"day": 0.0, "night": 0.0}  # m³ in each tariff
        self.sensor_works = True

    def step(self, io, dt: float) -> None:
        pumped = sum(io["run"]) * self.pump_flow * dt / 3600
        self.pumped["night" if io["night"] else "day"] += pumped
        self.volume = min(max(self.volume + pumped - self.demand * dt / 3600, 0), self.capacity)
        io["level"] = round(100 * self.volume / self.capacity, 1) if self.sensor_works else None
