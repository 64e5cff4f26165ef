"""Follows docs/proofs.md."""

import re
import shlex

from tests.project.building import page
from tests.proofs.support import written
from tests.support import plc_command, pytest_command


def test_the_pages_commands_print_what_it_shows(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", page("proofs.md"), re.DOTALL)
    motor, commands = tmp_path / "motor.yaml", 0
    for language, text in blocks:
        if language == "iecst":
            written(tmp_path, text, "mean.st")
        elif language == "yaml" and not motor.exists():
            written(tmp_path, text, motor.name)
        elif language == "yaml":
            assert pytest_command(tmp_path, "test_interlock.py").returncode == 1
            written(tmp_path, re.sub(r"  start_reverse: .*\n", text, motor.read_text()), motor.name)
            assert pytest_command(tmp_path, "test_interlock.py").returncode == 0
        for command, shown in re.findall(r"\$ plc (.*)\n([^$]*)", text):
            printed = plc_command(*shlex.split(command), cwd=tmp_path).stdout
            assert printed.startswith(shown.removesuffix("…\n")) if shown.endswith("…\n") else printed == shown
            commands += 1
    assert commands == 6
