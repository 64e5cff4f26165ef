"""Follows docs/tutorial-device.md as a reader does, and checks the example of docs/import.md."""

import os
import re
import shlex
import subprocess
import sys

import yaml

from tests.support import ROOT, plc_command
from tests.tutorial.page import steps

READY = "ready modbus=127.0.0.1:5020 opcua=opc.tcp://127.0.0.1:4840 web=http://127.0.0.1:8080\n"
TAG = r"(?m)^  ({}):.*\n(?:    .*\n)*"


def test_the_commands_print_what_the_page_shows(tmp_path, run_plc):
    device, count = None, 0
    for listing in (each for step in steps(ROOT / "docs" / "tutorial-device.md").values() for each in step):
        if listing.language != "console":
            edit(listing, tmp_path)
            continue
        for command, shown in listing.commands():
            program, *arguments = shlex.split(command)
            if arguments[0] == "run":  # on free ports, in place of the default ones
                assert device is None or device.stop() == 0
                device, output = run_plc(tmp_path / arguments[1], servers="modbus web"), READY
            else:
                output = output_of(program, arguments, tmp_path, device)
            assert re.fullmatch(re.escape(shown).replace("…", ".+"), output), f"{command}\n{output}"
            count += 1
    assert count == 9
    settings = yaml.safe_load((tmp_path / "meter" / "project.yaml").read_bytes())["modbus"]
    assert (settings["word_order"], settings["unmapped"]) == ("low-first", "refuse")


def edit(listing, folder):
    """Pastes the listing just as it is, where its sentence says."""
    order = re.fullmatch(
        r"(Save|Insert|Replace) .*?(?:right below the line `(.+)` in|tags in|as) `(.+)`:", listing.sentence
    )
    assert order, listing.sentence
    verb, line, path = order[1], f"\n{order[2]}\n", folder / order[3]
    text = listing.text if verb == "Save" else path.read_text(encoding="utf-8")
    if verb == "Insert":
        assert text.count(line) == 1
        text = text.replace(line, line + listing.text)
    elif verb == "Replace":
        tags = list(re.finditer(TAG.format(r"\w+"), listing.text))
        assert "".join(tag[0] for tag in tags) == listing.text
        for tag in tags:
            text = text.replace(re.search(TAG.format(tag[1]), text)[0], tag[0])
    path.write_text(text, encoding="utf-8")


def output_of(program, arguments, folder, device):
    if program == "plc":
        done = plc_command(*arguments, cwd=folder, env=os.environ | ({"PLC_URL": device.web} if device else {}))
        return done.stdout + done.stderr
    if program == "python":
        arguments = ["-c", (folder / arguments[0]).read_text().replace("5020", str(device.modbus[1]))]
    else:
        arguments = ["-m", program, *arguments]
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_the_reference_shows_what_its_example_gives(imported):
    page = (ROOT / "docs" / "import.md").read_text(encoding="utf-8")
    listed, written = (re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1] for language in ("csv", "yaml"))
    assert (imported(listed).folder / "project.yaml").read_text(encoding="utf-8").endswith(written)
