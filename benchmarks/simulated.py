"""Times what `plc sim` does once its project is compiled: it reads the inputs, scans, and writes the table."""

from __future__ import annotations

import time
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC
from io import StringIO
from pathlib import Path

from plc.cli.arguments import time_setting
from plc.cli.simulation import Simulation
from plc.cli.streams import prepare_streams
from plc.core.engine import Engine
from plc.core.recording.input_rows import InputRows
from plc.core.recording.inputs import read_inputs
from plc.core.recording.trace import watched
from plc.frontend import loader


class Simulator:
    def __init__(self, project: Path) -> None:
        self._engine = Engine(loader.load(project))

    def seconds(self, output: Path, scans: int, watch: str | None = None, inputs: Path | None = None) -> float:
        """Of processor time. The seed is 0."""
        program = self._engine.program
        with output.open("w") as file, redirect_stdout(file), redirect_stderr(StringIO()):
            prepare_streams()
            began = time.process_time()
            rows = read_inputs(inputs, program.interface) if inputs else InputRows(program.interface)
            simulation = Simulation(self._engine, 0, time_setting(None, None, UTC), rows, inputs)
            simulation.run(scans, watched(program, watch))
            file.flush()
            return time.process_time() - began
