"""The `plc` command with all its commands, for a caller that runs several of them in one process."""

from plc.cli.commands import COMMANDS_BY_MODULE, app_with

app = app_with(COMMANDS_BY_MODULE)
