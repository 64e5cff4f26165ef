"""The files for Docker Compose."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from plc.model.values import format_endpoint
from plc.views.containers.deployment import (
    ENVIRONMENT,
    PORTS,
    PRIVATE,
    PROJECT_FOLDER,
    PUBLIC,
    STOP_SECONDS,
    Container,
    Deployment,
    Files,
    as_yaml,
)
from plc.views.containers.image import STATE_FOLDER

_HEADING = """\
Start it with 'docker compose up --build'. 'docker compose ps' then shows the ports.
Ports are published on loopback. Before you change that, read the manual's page on security."""
_PROBE = (
    f"from urllib.request import *; build_opener(ProxyHandler({{}})).open('http://127.0.0.1:{PORTS['web']}/health')"
)


class Compose:
    def __init__(self, deployment: Deployment, folder: Path) -> None:
        self._deployment, self._folder = deployment, folder

    def files(self) -> Files:
        deployment, containers = self._deployment, self._deployment.containers()
        document = {
            "services": {each.host: self._service(each, is_alone=len(containers) == 1) for each in containers},
            "volumes": {f"{each.host}-state": {} for each in containers},
        }
        variables = f"COMPOSE_PROJECT_NAME={deployment.name}\nPLC_TOKEN={deployment.token}\n"
        return {
            "compose.yaml": (as_yaml(_HEADING, document), PUBLIC),
            ".env": (variables.encode(), PRIVATE),
            **deployment.image_files(),
            **{f"project/{name}": (data, PUBLIC) for name, data in deployment.project.files.items()},
        }

    def _service(self, container: Container, is_alone: bool) -> dict[str, Any]:
        published = {
            role: container.own_ports.get(role, ("127.0.0.1", port if is_alone else 0)) for role, port in PORTS.items()
        }
        return {
            "build": "./image",
            "command": container.command,
            "environment": {**ENVIRONMENT, "PLC_TOKEN": "${PLC_TOKEN}"},
            "init": True,
            "restart": "unless-stopped",
            "stop_grace_period": f"{STOP_SECONDS}s",
            "cap_drop": ["ALL"],
            "ports": [f"{_host_side(*published[role])}:{port}" for role, port in PORTS.items()],
            "volumes": [f"./project:{PROJECT_FOLDER}:ro", f"{container.host}-state:{STATE_FOLDER}"],
            "healthcheck": {
                "test": ["CMD", "python", "-c", _PROBE],
                "interval": "10s",
                "timeout": "5s",
                "start_period": "60s",
            },
        }

    def next_steps(self) -> list[str]:
        start = f"To start it: cd {shlex.quote(str(self._folder))} && docker compose up --build"
        return [*self._deployment.warnings(), start]


def _host_side(host: str, port: int) -> str:
    """With no port, Docker picks a free one."""
    return format_endpoint("127.0.0.1" if host == "localhost" else host, port).rpartition(":")[0] + f":{port or ''}"
