"""Copies of a sample project with random damage. Each must compile and run, or get errors with positions."""

from __future__ import annotations

import copy
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from plc.core.engine import Engine
from plc.frontend import loader
from plc.library.blocks import block_names
from plc.model.datatypes import SCALARS
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.sources import Sources

SAMPLE = Path(__file__).parents[1] / "project" / "samples" / "format1"
_SCRAPS = [*(bytes([byte]) for byte in b"{}[]:,-&*!|>'\"#%\t\n \0\xff\xd0"), b"<<: ", b"---\n", b"&a ", b"*a", b"? "]
_WORDS = [
    *("", "~", "0", "-1", "1.5", "1,5", "nan", "-inf", "1e999", "65536", "9" * 5000, "²", "#", "x#", "INT#", "T#-1s"),
    *(
        "index",
        "prev",
        "not",
        "left tank",
        "tank.9.low",
        "tank.²",
        "recipe.1",
        "prev уровень",
        "panel",
        "Stage#",
        "a..b",
    ),
    *("coil 65535", "holding 65535", ".", "..", "/", "\0", "\ud800", "bundled:", "each", "with", "type", "size", "in"),
]


def damaged(chance: random.Random, as_bytes: bool) -> dict[str, bytes]:
    """The tests give it a `chance` that Hypothesis steers and shrinks, and the benchmark a seeded one."""
    files = {name: (SAMPLE / name).read_bytes() for name in ("project.yaml", "valves.yaml")}
    name = chance.choice(["project.yaml", *files])
    files[name] = (_damage_bytes if as_bytes else _damage_tree)(chance, files[name])
    return files


def _damage_bytes(chance: random.Random, data: bytes) -> bytes:
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        data = data[:at] + chance.choice([b"", *_SCRAPS]) + data[at + chance.choice((0, 0, 1, 8, 1000)) :]
    return data


def _slots(tree: Any) -> Iterator[tuple[Any, Any]]:
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield tree, key
        yield from _slots(tree[key])


def _damage_tree(chance: random.Random, data: bytes) -> bytes:
    """Keeps it YAML, so that the damage reaches the checker and the compiler."""
    tree = yaml.load(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    for _ in range(chance.choice((1, 1, 2, 3))):
        slots = list(_slots(tree))
        (parent, key), (other, other_key) = chance.choice(slots), chance.choice(slots)
        word = chance.choice(chance.choice((_WORDS, _WORDS, block_names(), list(SCALARS), [str(other_key)])))
        value = chance.choice(
            (word, word, word, copy.deepcopy(other[other_key]), [word, parent[key]], {word: word}, [])
        )
        action = chance.random()
        if action < 0.15:
            del parent[key]
        elif action < 0.35 and isinstance(parent, dict):
            parent[chance.choice((word, str(other_key)))] = value
        else:
            parent[key] = value
    return json.dumps(tree, indent=1).encode()


def survives(files: dict[str, bytes]) -> bool:
    """Whether it still compiles. Anything but a `PlcError` is raised."""
    try:
        build = loader.build(Sources("project.yaml", files=files))
    except ProjectError as error:
        if not (str(error) and all(problem.suggestion and problem.position.line > 0 for problem in error.problems)):
            raise RuntimeError(f"an error has no position or suggestion: {error}") from None
        return False
    except PlcError:
        return False
    Engine(build, interpreted=True).machine(1).run(2)
    return True
