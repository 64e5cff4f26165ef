"""Finds the samples, and opens them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.core.state import initial_memory, restore
from plc.host.store import Store
from tests.stored.make_samples import PROJECTS, RECIPES, SEED

SAMPLES = Path(__file__).parent / "samples"
RECORDINGS = sorted(path for path in SAMPLES.glob("format-*/*/*.jsonl") if path.name != "seen.jsonl")
STATES = sorted(SAMPLES.glob("format-*/*/state"))


def label(path):
    return path.relative_to(SAMPLES).as_posix()


def project_of(state):
    """A bundled project is today's, since that is what its user runs after an upgrade."""
    name = state.parent.name
    return PROJECTS / name / RECIPES[name].entry if (PROJECTS / name).is_dir() else name


def seen(state):
    return [json.loads(line) for line in state.with_name("seen.jsonl").read_text().splitlines()]


def replay_of(path):
    recording = Recording(path)
    return Replay(recording.header, recording)


def opened(state, program, scratch):
    """The memory of a warm start, and how the stored signals matched the program's."""
    memory = initial_memory(program, SEED)
    with closing(Store(shutil.copytree(state, scratch / "state"))) as store:
        return memory, restore(store.read()[0], program, memory, only_retained=True)
