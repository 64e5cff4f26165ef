"""Where the pytest plugin learns of the controllers that a test loads for itself. Both sides import it cheaply."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

listeners: list[Callable[[Any], None]] = []  # each is given the target of each such controller that has checks
