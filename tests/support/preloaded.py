"""What the process that `forked.py` forks has imported: all that a command or a controller is likely to need."""

import gc
import importlib

import typer.main

from plc.backend.llvm.machine_code import llvm
from plc.cli.app import app
from plc.frontend import loader

gc.disable()
for name in (
    "plc.client.controller",
    "plc.client.http_client",
    "plc.core.recording.replay",
    "plc.frontend.iec.compiler",
    "plc.frontend.iec.lower.bodies",
    "plc.host.draft_loader",
    "plc.host.scan_process",
    "plc.host.server_process",
    "plc.host.server_requests",
    "plc.host.session",
    "plc.host.supervisor",
    "plc.protocols.field",
    "plc.protocols.modbus.server",
    "plc.protocols.opcua",
    "plc.protocols.web",
    "plc.testing.bench",
    "tests.support.forked",
    "uvloop",
):
    importlib.import_module(name)
llvm()
loader.load("blackjack")  # the first compile also reads the source of the library's blocks
command = typer.main.get_command(app)  # typer would work this out from the annotations in every fork
typer.main.get_command = lambda _: command
gc.freeze()  # a collection in a fork would copy every page that these objects lie on
gc.enable()
