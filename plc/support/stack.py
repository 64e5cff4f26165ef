"""Room on Python's stack for the deepest nesting that the parser lets through."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_FRAMES = 20_000
_users: list[int] = []  # the limit that each found; it is the process's, and several threads may compile at once


@contextmanager
def deep_stack() -> Iterator[None]:
    _users.append(sys.getrecursionlimit())
    sys.setrecursionlimit(max(_users[-1], _FRAMES))
    try:
        yield
    finally:
        before = _users.pop()
        if not _users:
            sys.setrecursionlimit(before)
