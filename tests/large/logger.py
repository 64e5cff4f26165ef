"""A project with a large memory."""

import shutil
from pathlib import Path

from tests.support.projects import write_project

LOGGER = Path(__file__).with_name("logger.st")
WRAPPED = """
program: logger.st
loop_budget: 2000
outputs:
  lamp: {safe: false}
alarms:
  high: {of: level, high: 500, max_shelve: 1h}
checks:
  counts: {always: "n >= 0"}
"""


def write_logger(folder):
    shutil.copy(LOGGER, write_project(folder, WRAPPED))
    return folder
