"""Loads the blackjack project into a running FUXA, or writes it to a file for FUXA's "Open Project"."""

from __future__ import annotations

import argparse
import json
import sys
import time
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from plc.bundled.cards.scripts import parse_endpoint

from plc import PlcError

from .canvas import Json
from .table import NAME, build_project


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m plc.bundled.blackjack.fuxa", description=__doc__)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--load", metavar="URL", help="FUXA's address, such as http://127.0.0.1:1881")
    target.add_argument("-o", "--output", metavar="FILE", type=Path, help="write the project to this file")
    reach = "the controller, as FUXA reaches it (default: %(default)s)"
    parser.add_argument("--modbus", metavar="HOST:PORT|off", default="127.0.0.1:5020", help=reach)
    parser.add_argument("--opcua", metavar="URL|off", default="opc.tcp://127.0.0.1:4840", help=reach)
    parser.add_argument("--replace", action="store_true", help="overwrite the project that FUXA has")
    parser.add_argument("--wait", metavar="SECONDS", type=float, default=120, help="for FUXA to start (default: 120)")
    arguments = parser.parse_args()
    if arguments.load is not None and not arguments.load.startswith(("http://", "https://")):
        parser.error("--load takes a URL, such as http://127.0.0.1:1881")
    if arguments.modbus == arguments.opcua == "off":
        parser.error("--modbus and --opcua cannot both be off")
    if arguments.opcua != "off" and not arguments.opcua.startswith("opc.tcp://"):
        parser.error("--opcua takes a URL, such as opc.tcp://127.0.0.1:4840")
    return arguments


def call(fuxa: str, project: Json | None = None) -> bytes:
    """Gets FUXA's project, or with `project` replaces it."""
    body = json.dumps(project).encode() if project else None
    request = Request(f"{fuxa.rstrip('/')}/api/project", body, {"Content-Type": "application/json"})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return bytes(response.read())
    except HTTPError as error:
        raise PlcError(f"{request.full_url} answered {error.code} {error.reason}") from None


def current_project(fuxa: str, patience: float) -> Json:
    deadline = time.monotonic() + patience
    while True:
        try:
            project = json.loads(call(fuxa))
            return {"name": project.get("name"), "devices": project["devices"], "views": project["hmi"].get("views")}
        except (ValueError, KeyError, AttributeError, HTTPException):
            raise PlcError(f"{fuxa} does not answer like FUXA") from None
        except OSError as error:
            if time.monotonic() >= deadline:
                raise PlcError(f"FUXA does not answer at {fuxa}: {getattr(error, 'reason', error)}") from None
            time.sleep(0.25)


def load_into(fuxa: str, project: Json, replace: bool, patience: float) -> str:
    """Loading wipes what FUXA has, so a project that someone may have edited is kept."""
    current = current_project(fuxa, patience)
    has_devices = any(device.get("type") != "FuxaServer" for device in current["devices"].values())
    if not replace and (has_devices or current["views"]):
        if current["name"] == NAME:
            return "FUXA has the blackjack project already; --replace loads it afresh"
        raise PlcError("FUXA has another project. Save it, then add --replace")
    call(fuxa, project)
    return f"loaded the blackjack project into {fuxa}"


def main() -> None:
    arguments = parse_arguments()
    try:
        modbus = None if arguments.modbus == "off" else parse_endpoint(arguments.modbus)
        project = build_project(modbus, None if arguments.opcua == "off" else arguments.opcua)
        if arguments.output:
            arguments.output.write_text(json.dumps(project), encoding="utf-8")
        else:
            print(load_into(arguments.load, project, arguments.replace, arguments.wait))
    except (PlcError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
