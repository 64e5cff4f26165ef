"""What the scripts share, whichever protocol they speak."""

import os
import sys
from typing import NoReturn


def leave_quietly() -> NoReturn:
    """For when the reader of the output, such as `head`, has gone. Python would fail again as it flushes."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
