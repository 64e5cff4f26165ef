"""The image that the containers run. It is built from this very installation, so both have the same version."""

from __future__ import annotations

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import plc
from plc.model.sources import bundled

USER_ID = 1000
STATE_FOLDER = "/state"

_DOCKERFILE = f"""\
FROM python:3.11-slim-bookworm
COPY *.whl /tmp/
RUN pip install --no-cache-dir /tmp/*.whl \\
    && useradd --create-home --uid {USER_ID} plc \\
    && install -d -o plc -g plc {STATE_FOLDER}
USER {USER_ID}
ENV PYTHONUNBUFFERED=1
EXPOSE 5020 4840 8080
"""
_WHEEL = "Wheel-Version: 1.0\nGenerator: kvint-plc\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def image_files() -> dict[str, bytes]:
    return {"Dockerfile": _DOCKERFILE.encode(), f"kvint_plc-{plc.__version__}-py3-none-any.whl": _wheel()}


def _wheel() -> bytes:
    installed, info = metadata.distribution("kvint-plc"), f"kvint_plc-{plc.__version__}.dist-info"
    files = dict(_package_files()) | {f"{info}/WHEEL": _WHEEL.encode()}
    files |= {f"{info}/{name}": (installed.read_text(name) or "").encode() for name in ("METADATA", "entry_points.txt")}
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return buffer.getvalue()


def _package_files() -> Iterator[tuple[str, bytes]]:
    """In a checkout, the bundled folders lie beside the package."""
    folders = {"plc": Path(plc.__file__).parent} | {
        f"plc/bundled/{name}": bundled(name) for name in ("projects", "hmi")
    }
    for name, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                yield "/".join((name, *parts)), path.read_bytes()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
