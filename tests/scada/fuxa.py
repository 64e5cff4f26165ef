"""A real FUXA on loopback, and the few calls of its API that the tests need."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from tests.support import ROOT, wait_until

SETTINGS = ROOT / "projects/blackjack/fuxa/settings.js"


class Fuxa:
    def __init__(self, command, folder):
        """`command` starts it on port 0, with `folder` as its --userDir."""
        (folder / "_appdata").mkdir()
        shutil.copy(SETTINGS, folder / "_appdata")
        self.log = folder / "output.txt"
        environment = {**os.environ, "FUXA_HOST": "127.0.0.1", "XDG_CONFIG_HOME": str(folder / "config")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)

    def wait_for_start(self):
        def address():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"WebServer is running (http://127\.0\.0\.1:\d+)", self.log.read_text())

        self.url = wait_until(address, timeout=120, interval=0.1)[1]

    def stop(self):
        self.process.kill()
        self.process.wait()

    def call(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(self.url + path, data, {"Content-Type": "application/json"}), timeout=60) as response:
            return json.loads(response.read() or "null")


class Device:
    """One of FUXA's devices, by the controller's tag names."""

    def __init__(self, fuxa, name):
        self.fuxa, self.name = fuxa, name

    def read(self, *tags):
        ids = json.dumps([f"{self.name}-{tag}" for tag in tags])
        try:
            found = self.fuxa.call(f"/api/getTagValue?ids={quote(ids)}")
        except HTTPError:  # it has not polled them yet
            return {}
        return {tag: (each or {}).get("value") for tag, each in zip(tags, found, strict=True)}

    def write(self, tag, value):
        """FUXA answers the same whether or not the controller took it."""
        self.fuxa.call("/api/setTagValue", {"tags": [{"id": f"{self.name}-{tag}", "value": value}]})

    def expect(self, values):
        try:
            wait_until(lambda: self.read(*values) == values, timeout=60, interval=0.05)
        except AssertionError:
            assert self.read(*values) == values, self.fuxa.log.read_text()[-3000:]


def run_loader(*arguments):
    command = [sys.executable, "-m", "plc.bundled.blackjack.fuxa", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200)
    assert "Traceback" not in done.stderr, done.stderr
    return done
