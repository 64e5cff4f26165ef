"""What the scripts share, whichever protocol they speak."""

import os
import re
import sys
from typing import NoReturn

from plc import PlcError


def parse_endpoint(text: str) -> tuple[str, int]:
    """`HOST:PORT` as the `plc` command takes it: an IPv6 host may be in brackets, and no host is loopback."""
    host, _, port = text.strip().rpartition(":")
    if not re.fullmatch("[0-9]{1,5}", port) or int(port) > 65_535:
        raise PlcError(f"'{text}' is not HOST:PORT with a port from 0 to 65535")
    return host.strip("[]") or "127.0.0.1", int(port)


def leave_quietly() -> NoReturn:
    """For when the reader of the output, such as `head`, has gone. Python would fail again as it flushes."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
