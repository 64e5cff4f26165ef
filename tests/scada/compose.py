"""The commands of the containers, read from their files, so that the tests can run them on loopback."""

import json
import re
import shlex
import subprocess

import yaml

from tests.support import ROOT, need

CONTROLLER_IMAGE = ROOT / "Dockerfile"
FUXA_IMAGE = ROOT / "projects/blackjack/fuxa/Dockerfile"


def services():
    """docker-compose.yml as Compose itself has checked and resolved it."""
    done = subprocess.run([need("docker-compose"), "config"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def service_command(service):
    command = service["command"]
    return shlex.split(command) if isinstance(command, str) else command


def instructions(dockerfile):
    """The last of each instruction, by its keyword."""
    text = dockerfile.read_text().replace("\\\n", " ")
    return dict(re.findall(r"^([A-Z]+) +(.*)$", text, re.MULTILINE))


def image_command(dockerfile, keyword):
    """The command of CMD or HEALTHCHECK."""
    line = instructions(dockerfile)[keyword]
    return json.loads(line[line.index("[") :])


def relocated(command, places):
    """The command with the container's addresses and paths replaced. Each of them must be there."""
    for old, new in places.items():
        assert any(old in word for word in command), f"{old} is not in {command}"
        command = [word.replace(old, str(new)) for word in command]
    assert not any("0.0.0.0" in word for word in command)
    return command
