"""The manifests for Kubernetes."""

from __future__ import annotations

import base64
import hashlib
import shlex
from pathlib import Path
from typing import Any

from plc.model.diagnostics import PlcError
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
from plc.views.containers.image import STATE_FOLDER, USER_ID

Json = dict[str, Any]
_LARGEST_PROJECT = 1_000_000  # bytes, as a ConfigMap holds them
_HEADING = """\
Every pod of the cluster can reach these ports, and Modbus has no passwords: add a NetworkPolicy if that matters."""


class Kubernetes:
    def __init__(self, deployment: Deployment, folder: Path) -> None:
        self._deployment, self._folder, self._name = deployment, folder, deployment.name
        # A key may not have a slash, so each file's path is given where the map is mounted.
        self._keys = {path: f"file-{number}" for number, path in enumerate(deployment.project.files, 1)}
        self._digest = hashlib.sha256(repr(deployment.project).encode()).hexdigest()[:16]

    def files(self) -> Files:
        containers = self._deployment.containers(f"{self._name}-")
        controllers = [document for each in containers for document in (self._service(each), self._stateful_set(each))]
        secret = self._object("v1", "Secret", f"{self._name}-token") | {
            "stringData": {"PLC_TOKEN": self._deployment.token}
        }
        return {
            "controllers.yaml": (as_yaml(_HEADING, *controllers), PUBLIC),
            "project-files.yaml": (as_yaml("The project's files.", self._config_map()), PUBLIC),
            "token.yaml": (as_yaml("The engineering token.", secret), PRIVATE),
            **self._deployment.image_files(),
        }

    def _object(self, version: str, kind: str, name: str) -> Json:
        return {
            "apiVersion": version,
            "kind": kind,
            "metadata": {"name": name, "labels": {"app.kubernetes.io/part-of": self._name}},
        }

    def _config_map(self) -> Json:
        files = self._deployment.project.files
        if (size := sum(map(len, files.values()))) > _LARGEST_PROJECT:
            largest = max(files, key=lambda name: len(files[name]))
            limit = f"a ConfigMap holds {_LARGEST_PROJECT:,}"
            raise PlcError(f"the project has {size:,} bytes, and {limit}; its largest file is {largest}")
        data = {self._keys[path]: base64.b64encode(content).decode() for path, content in files.items()}
        return self._object("v1", "ConfigMap", f"{self._name}-project") | {"binaryData": data}

    def _service(self, container: Container) -> Json:
        """A controller in FAULT is not ready, and its clients must still be able to see that."""
        ports = [{"name": role, "port": port} for role, port in PORTS.items()]
        spec = {"selector": _selector(container), "publishNotReadyAddresses": True, "ports": ports}
        return self._object("v1", "Service", container.host) | {"spec": spec}

    def _stateful_set(self, container: Container) -> Json:
        """Unlike a Deployment, it never runs two copies at once, which would both drive the outputs."""
        project = {
            "name": f"{self._name}-project",
            "items": [{"key": key, "path": path} for path, key in self._keys.items()],
        }
        pod = {
            "enableServiceLinks": False,
            "automountServiceAccountToken": False,
            "terminationGracePeriodSeconds": STOP_SECONDS,
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": USER_ID,
                "fsGroup": USER_ID,
                "fsGroupChangePolicy": "OnRootMismatch",
            },
            "containers": [self._container(container)],
            "volumes": [{"name": "project", "configMap": project}],
        }
        claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        # The annotation changes with the project, so that applying a new one restarts the pods.
        about = {"labels": _selector(container), "annotations": {"kvint-plc/project": self._digest}}
        spec = {
            "serviceName": container.host,
            "replicas": 1,
            "selector": {"matchLabels": _selector(container)},
            "template": {"metadata": about, "spec": pod},
            "volumeClaimTemplates": [{"metadata": {"name": "state"}, "spec": claim}],
        }
        return self._object("apps/v1", "StatefulSet", container.host) | {"spec": spec}

    def _container(self, container: Container) -> Json:
        """FAULT fails `/health`, but must not fail the liveness probe: a restart would set the plant going again."""
        listens = {"tcpSocket": {"port": "web"}}
        return {
            "name": "plc",
            "image": self._deployment.image,
            "command": container.command,
            "env": [{"name": name, "value": value} for name, value in ENVIRONMENT.items()],
            "envFrom": [{"secretRef": {"name": f"{self._name}-token"}}],
            "ports": [{"name": role, "containerPort": port} for role, port in PORTS.items()],
            "volumeMounts": [
                {"name": "project", "mountPath": PROJECT_FOLDER, "readOnly": True},
                {"name": "state", "mountPath": STATE_FOLDER},
            ],
            "startupProbe": listens | {"periodSeconds": 2, "failureThreshold": 150},
            "readinessProbe": {"httpGet": {"path": "/health", "port": "web"}, "periodSeconds": 5, "timeoutSeconds": 5},
            "livenessProbe": listens | {"periodSeconds": 10, "timeoutSeconds": 5},
            "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}},
            "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        }

    def next_steps(self) -> list[str]:
        image, folder = shlex.quote(self._deployment.image), shlex.quote(str(self._folder))
        return [
            *self._deployment.warnings(),
            f"Build the image, and put it where the cluster finds it: docker build -t {image} {folder}/image",
            f"To start it: kubectl apply --server-side -f {folder}",
        ]


def _selector(container: Container) -> Json:
    return {"app.kubernetes.io/name": "kvint-plc", "app.kubernetes.io/instance": container.host}
