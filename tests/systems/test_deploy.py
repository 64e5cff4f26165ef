"""No container engine runs here, so the files are validated, and their commands are run on loopback."""

import base64
import json
import os
import re
import socket
import subprocess
import sys
import urllib.request
import zipfile
from contextlib import ExitStack

import kubernetes_validate
import pytest
import yaml

from plc import PlcError
from plc.cli.deploy import Platform, deploy
from plc.client.http_client import WebClient
from plc.frontend import loader
from plc.testing.process import ServingProcess
from tests.support import need, wait_until
from tests.systems.examples import write_system

SITE = """\
name: My $ite
controllers:
  North_1: {project: station, plant: station/plant.py, set: {gain: 2}, modbus: "127.0.0.1:5502"}
  мастер: {project: master, unit: 2, devices: {link: north_1}}
"""


def deployed(project, platform, folder, **more):
    deploy(str(project), Platform(platform), folder, **more)
    return folder


def from_compose(folder):
    """The command of each host, the token, and the folder that is mounted as /project."""
    services = yaml.safe_load((folder / "compose.yaml").read_text())["services"]
    token = re.search(r"PLC_TOKEN=(\w+)", (folder / ".env").read_text())[1]
    for host, service in services.items():
        assert service["volumes"] == ["./project:/project:ro", f"{host}-state:/state"]
    return {host: service["command"] for host, service in services.items()}, token, folder / "project"


def manifests(folder):
    return [document for path in sorted(folder.glob("*.yaml")) for document in yaml.safe_load_all(path.read_text())]


def from_kubernetes(folder):
    named = {(each["kind"], each["metadata"]["name"]): each for each in manifests(folder)}
    commands = {}
    for (kind, host), each in named.items():
        if kind == "StatefulSet":
            pod = each["spec"]["template"]
            assert named["Service", host]["spec"]["selector"] == pod["metadata"]["labels"]
            (container,), (volume,) = pod["spec"]["containers"], pod["spec"]["volumes"]
            for item in volume["configMap"]["items"]:
                (path := folder / "mounted" / item["path"]).parent.mkdir(parents=True, exist_ok=True)
                data = named["ConfigMap", volume["configMap"]["name"]]["binaryData"][item["key"]]
                path.write_bytes(base64.b64decode(data))
            token = named["Secret", container["envFrom"][0]["secretRef"]["name"]]["stringData"]["PLC_TOKEN"]
            commands[host] = container["command"]
    return commands, token, folder / "mounted"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def on_loopback(command, host, modbus_ports, project, state):
    moves = {f"={name}:5020": f"=127.0.0.1:{port}" for name, port in modbus_ports.items()}
    moves |= {"0.0.0.0:5020": f"127.0.0.1:{modbus_ports[host]}", "/project/": f"{project}/", "=/state/": f"={state}/"}
    moves |= {"0.0.0.0:4840": "127.0.0.1:0", "0.0.0.0:8080": "127.0.0.1:0", "$$": "$"}
    assert command[0] == "plc"
    return [re.sub("|".join(map(re.escape, moves)), lambda found: moves[found[0]], word) for word in command[1:]]


@pytest.mark.parametrize(("platform", "read"), [("compose", from_compose), ("kubernetes", from_kubernetes)])
def test_the_members_run_apart_and_talk_real_modbus(tmp_path, platform, read):
    site = write_system(tmp_path / "site", SITE)
    commands, token, project = read(deployed(site, platform, tmp_path / "out", settings=["north_1.digits=1"]))
    site.rename(tmp_path / "gone")
    ports = {host: free_port() for host in commands}

    def start(host):
        words = on_loopback(commands[host], host, ports, project, tmp_path / host)
        run = stack.enter_context(ServingProcess([*words, "--priority=0", "--watchdog=60s"], {"PLC_TOKEN": token}))
        return run, stack.enter_context(WebClient(run.web, token))

    with ExitStack() as stack:
        (north_run, north), (master_run, master) = map(start, commands)
        wait_until(lambda: master.read("мастер.level")["values"]["мастер.level"] > 0)
        master.write({"мастер.desk.up": True})
        wait_until(lambda: north.read("North_1.presses")["values"] == {"North_1.presses": 1})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{master_run.web}/health") as reply:
            assert json.load(reply)["healthy"]
        north_run.stop()
        wait_until(lambda: master.read("мастер.level")["quality"] == {"мастер.level": "bad"})
        _, north = start(next(iter(commands)))
        wait_until(lambda: master.read("мастер.level")["quality"] == {"мастер.level": "good"})
        assert north.read("North_1.presses")["values"] == {"North_1.presses": 1}


@pytest.mark.parametrize("project", ["waterworks", "boiler"])
def test_compose_accepts_the_file_and_publishes_on_loopback(tmp_path, project):
    environment = {name: value for name, value in os.environ.items() if name != "PLC_TOKEN"}
    folder = deployed(project, "compose", tmp_path)
    done = subprocess.run(
        [need("docker-compose"), "config"], cwd=folder, capture_output=True, text=True, env=environment
    )
    assert (done.returncode, done.stderr) == (0, "")
    services = yaml.safe_load(done.stdout)["services"].values()
    assert len(services) == (7 if project == "waterworks" else 1)
    assert all("127.0.0.1" in str(port) for service in services for port in service["ports"])
    assert all(len(service["environment"]["PLC_TOKEN"]) == 48 for service in services)
    entry = from_compose(folder)[0].popitem()[1][2].removeprefix("/project/")
    assert loader.load(folder / "project" / entry).program.interface.name == project


def test_the_manifests_fit_the_kubernetes_schemas(tmp_path):
    documents = manifests(
        deployed(write_system(tmp_path / "site", SITE), "kubernetes", tmp_path / "out", image="a/b:1")
    )
    for document in documents:
        kubernetes_validate.validate(document, kubernetes_validate.utils.latest_version(), strict=True)
    assert [each["metadata"]["name"] for each in documents if each["kind"] == "Service"] == [
        "my-ite-north-1",
        "my-ite-member-2",
    ]
    assert documents[1]["spec"]["template"]["spec"]["containers"][0]["image"] == "a/b:1"
    assert (tmp_path / "out/token.yaml").stat().st_mode & 0o077 == 0


def test_a_system_becomes_a_service_in_a_new_folder(tmp_path):
    assert (
        'project: "waterworks"'
        in (deployed("waterworks", "systemd", tmp_path / "new") / "plc-waterworks.yaml").read_text()
    )


def test_a_members_own_port_is_published(tmp_path):
    folder = deployed(write_system(tmp_path / "site", SITE), "compose", tmp_path / "out")
    assert (
        yaml.safe_load((folder / "compose.yaml").read_text())["services"]["north-1"]["ports"][0]
        == "127.0.0.1:5502:5020"
    )


def test_the_images_wheel_installs_and_runs(tmp_path):
    (wheel,) = deployed("boiler", "compose", tmp_path / "out").glob("image/*.whl")
    install = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "--offline",
        "--no-deps",
        "--target",
        tmp_path / "site",
        wheel,
    ]
    subprocess.run([*install, "--python", sys.executable, "--quiet"], check=True)
    assert (
        "Requires-Dist: llvmlite"
        in zipfile.ZipFile(wheel).read(f"{'-'.join(wheel.name.split('-')[:2])}.dist-info/METADATA").decode()
    )
    script = "import plc; print(plc.__file__, plc.Controller.load('waterworks').cycle)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-P", "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == [str(tmp_path / "site/plc/__init__.py"), "1000.0"], done.stderr
    assert (tmp_path / "site/bin/plc").is_file()


def test_a_project_above_the_systems_folder_comes_along(tmp_path):
    write_system(tmp_path / "site")
    (tmp_path / "site/deep").mkdir()
    (tmp_path / "site/deep/system.yaml").write_text("controllers: {a: ../station, b: boiler}")
    folder = deployed(tmp_path / "site/deep", "compose", tmp_path / "out")
    assert from_compose(folder)[0]["a"][2] == "/project/deep/system.yaml"
    assert loader.load(folder / "project/deep").program.interface.has_tag("b.setpoint")


def test_nothing_is_overwritten_and_what_cannot_work_is_refused(tmp_path):
    site = write_system(tmp_path / "site", SITE)
    deployed(site, "compose", tmp_path / "out")
    with pytest.raises(PlcError, match="exists already"):
        deployed(site, "compose", tmp_path / "out")
    (site / "station/tables.py").write_text("#" * 1_000_000)
    with pytest.raises(PlcError, match=r"a ConfigMap holds 1,000,000; its largest file is station/tables\.py"):
        deployed(site, "kubernetes", tmp_path / "large")
    assert not (tmp_path / "large").exists()
    with pytest.raises(PlcError, match=r"say where the member behind 'мастер\.link' runs"):
        ServingProcess.run(site, "--only=мастер", servers=())
