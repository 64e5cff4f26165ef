"""The modules that release 0.1.0 showed in its docs, or imported in the projects that it copied for users."""

import importlib
import json
import subprocess
import sys

import pytest

import plc
from tests.released.copies import SAMPLES
from tests.support import ROOT

NAMES = json.loads((SAMPLES / "names-0.1.0.json").read_bytes())
SCRIPTS = ["blackjack.play", "blackjack.modbus_bot", "blackjack.opcua_bot", "blackjack.fuxa", "stackeddeck.load"]


def python(*arguments):
    return subprocess.check_output([sys.executable, "-X", "utf8", *arguments], encoding="utf-8")


@pytest.mark.parametrize("module", NAMES)
def test_a_module_keeps_its_public_names(module):
    assert [name for name in NAMES[module] if not hasattr(importlib.import_module(module), name)] == []


def test_the_old_names_give_the_classes_that_the_product_uses(tmp_path):
    from plc import diagnostics, loader, program, sources, values

    assert diagnostics.PlcError is plc.PlcError
    assert isinstance(loader.build(sources.Sources.locate("blackjack")).program.interface, program.Interface)
    with plc.Controller.load("blackjack") as controller, pytest.raises(values.BadValue):
        controller.run_for("soon")
    (tmp_path / "project.yaml").write_text("cycel: 10ms")
    with pytest.raises(diagnostics.ProjectError) as error:
        plc.Controller.load(tmp_path)
    assert isinstance(error.value.problems[0].position, diagnostics.Position)


def test_the_old_command_writes_the_block_reference():
    assert python("-m", "plc.blocks.reference") == (ROOT / "docs" / "blocks.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_documented_script_starts(script):
    assert "--help" in python("-m", f"plc.bundled.{script}", "--help")


def test_importing_the_package_imports_nothing_inside_it():
    assert python("-c", "import plc, sys; print([name for name in sys.modules if name.startswith('plc.')])") == "[]\n"
