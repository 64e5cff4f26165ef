"""The cache of a user who has run the controller before, but never the program that is measured."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

from plc.testing.process import ServingProcess


@cache
def _used_once() -> tempfile.TemporaryDirectory[str]:
    """The very first start does work that no program needs again, which would hide how a start grows."""
    folder = tempfile.TemporaryDirectory(prefix="kvint-plc-cache-")
    (project := Path(folder.name) / "project.yaml").write_text("inputs: {switch: BOOL}")
    with mock.patch.dict(os.environ, PLC_CACHE_DIR=f"{folder.name}/cache"), ServingProcess.run(project):
        return folder


@contextmanager
def folder_with_own_cache() -> Iterator[Path]:
    """A temporary folder. Whatever starts in the block uses the cache in it."""
    with tempfile.TemporaryDirectory() as name, mock.patch.dict(os.environ, PLC_CACHE_DIR=f"{name}/cache"):
        shutil.copytree(f"{_used_once().name}/cache", f"{name}/cache")
        yield Path(name)
