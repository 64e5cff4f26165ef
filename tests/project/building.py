"""Builds projects from text."""

import re
from textwrap import dedent

import pytest

from plc import Controller
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources
from tests.support import ROOT


def build(text, parameters=None, **other_files):
    """The keyword `valves` is the file valves.yaml."""
    texts = {"project": text, **other_files}
    files = {f"{name}.yaml": each if isinstance(each, bytes) else dedent(each).encode() for name, each in texts.items()}
    return loader.build(Sources("project.yaml", files=files), parameters)


def controller(text, parameters=None, seed=0, **other_files):
    return Controller(LocalTarget(Engine(build(text, parameters, **other_files)), seed))


def problems(text, parameters=None, **other_files):
    with pytest.raises(ProjectError) as raised:
        build(text, parameters, **other_files)
    return raised.value.problems


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(text):
    return re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
