"""A private cache on disk for what is slow to make. Whatever goes wrong with it only costs time."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

_MOST_FILES, _FILES_KEPT = 1000, 750
_DIGEST_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("PLC_CACHE_DIR") or platformdirs.user_cache_dir("kvint-plc"))


def private_folder(name: str) -> Path:
    """Raises OSError unless the folder is this user's alone: it holds code that will run, and tokens."""
    folder = cache_folder() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise PermissionError(f"{folder} is open to other users")
    return folder


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    with suppress(OSError):
        path = private_folder("cache") / name
        stored = path.read_bytes()
        if hashlib.sha256(stored[_DIGEST_SIZE:]).digest() == stored[:_DIGEST_SIZE]:
            path.touch()
            return stored[_DIGEST_SIZE:]
    import tempfile

    data = make()
    with suppress(OSError):
        folder = private_folder("cache")
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(hashlib.sha256(data).digest() + data)
        os.replace(file.name, folder / name)
        if len(os.listdir(folder)) > _MOST_FILES:
            _drop_oldest(folder, Path(name).suffix)
    return data


def _drop_oldest(folder: Path, suffix: str) -> None:
    """Only of one kind, so that many compiles do not push out the nodes of OPC UA, which take seconds to make."""
    alike = (each for each in folder.iterdir() if each.suffix in (suffix, ""))  # a killed write leaves one with none
    for old in sorted(alike, key=os.path.getmtime)[:-_FILES_KEPT]:
        old.unlink()
