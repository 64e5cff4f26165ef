"""Calls the prover in process. A test module imports this before anything that needs z3."""

import importlib.util
import os

import pytest

if not importlib.util.find_spec("z3"):
    if os.environ.get("CI") == "true":
        pytest.fail("CI needs the solver z3", pytrace=False)
    pytest.skip("needs the solver z3: pip install 'kvint-plc[prove]'", allow_module_level=True)

from plc.frontend import loader
from plc.model.program.checks import Check, CheckKind
from plc.model.sources import Sources
from plc.proofs.task import Task


def written(folder, text, name=None):
    """Gives the path of a new file with that text, which is taken for Structured Text if it has an END_PROGRAM."""
    path = folder / (name or ("main.st" if "END_PROGRAM" in text else "project.yaml"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def built(project, **parameters):
    """`project` is a path, a bundled project's name, or a build already."""
    if hasattr(project, "program"):
        return project
    return loader.build(Sources.locate(str(project)), {name: str(value) for name, value in parameters.items()})


def _listed(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def task(
    project, *, always=(), never=(), reachable=(), assume=(), free=(), only=(), lint=False, same_as=None, timeout=60
):
    """The arguments are the flags of `plc prove`. Each that can be repeated takes a text or a list of them."""
    given = {CheckKind.ALWAYS: always, CheckKind.NEVER: never, CheckKind.REACHABLE: reachable, CheckKind.ASSUME: assume}
    checks = [Check("", kind, text) for kind, texts in given.items() for text in _listed(texts)]
    other = None if same_as is None else ("the other", built(same_as))
    return Task(built(project), checks, _listed(only), _listed(free), lint, other, timeout)


def verdicts(project, **flags):
    """In order: the project's own checks, `always`, `never`, `reachable`, and those of `lint` or `same_as`."""
    return list(task(project, **flags).prover().verdicts())


def statuses(project, **flags):
    """Such as ["proved", "violated"]."""
    return [verdict.status.value for verdict in verdicts(project, **flags)]
