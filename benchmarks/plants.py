"""The boiler in lock step with its plant model, against the model alone on a dict."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any

from benchmarks.rows import Options, Row, bounded_ratio
from plc import Controller
from plc.core import plant_model
from plc.frontend import loader

_SCANS = 1000  # 20 s of logic time, so the valve still moves when the load next changes
_OUTPUTS = ("firing", "burner_on", "feed_valve", "broken")


def _model() -> Any:
    return plant_model.load(*plant_model.locate(None, loader.load("boiler").program.sources.path("plant.py").parent))


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _row(what: str, batches: int, run: Callable[[Controller], object], at_most: float | None, **inputs: object) -> Row:
    boiler, model, twin = Controller.load("boiler"), _model(), _model()
    boiler.attach(model)
    boiler.run_for("1s")
    boiler.write({"burner.start": True, **inputs})
    ours, alone = [], []
    for batch in range(batches):
        boiler["load"] = (40, 70)[batch % 2]
        ours.append(_seconds(lambda: run(boiler)))
        if not boiler["burner_on"] or abs(model.steam - boiler["load"]) > 1 or abs(model.level) > 20:
            raise RuntimeError("the boiler has not followed its load")
        io = {name: boiler[name] for name in _OUTPUTS}
        alone.append(_seconds(lambda io=io: _step_alone(twin, io)))
    our_time, their_time = (statistics.median(times) / _SCANS * 1e6 for times in (ours, alone))
    return bounded_ratio(what, "µs", our_time, "the model alone", their_time, at_most=at_most)


def _step_alone(model: Any, io: dict[str, Any]) -> None:
    for _ in range(_SCANS):
        model.step(io, 0.02)


def _at_once(boiler: Controller) -> None:
    boiler.step(_SCANS)


def _one_by_one(boiler: Controller) -> None:
    for _ in range(_SCANS):
        boiler.step()


def measure(options: Options) -> list[Row]:
    batches = 3 if options.quick else 101
    return [
        _row("A scan of the boiler with its plant", batches, _at_once, 3),
        _row("The same with a failed sensor", batches, _at_once, 3, break_transmitters=[True, False, False]),
        _row("The same with a call of `step` for each scan", batches, _one_by_one, None),
    ]
