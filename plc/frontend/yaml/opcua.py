"""Reads the settings of the controller's OPC UA server."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.yaml.fields import check_keys, read_flag
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, as_mapping
from plc.model.program import OpcUaSettings
from plc.model.report import Mistake, Report

OPCUA_KEYS = ("dates",)
MAX_FOLDER_DEPTH = 32


def read_folder(settings: Mapping) -> tuple[str, ...]:
    """`Boiler/Drum` is the folder Drum in the folder Boiler."""
    parts = (" ".join(part.split()) for part in settings.text("folder").replace("\\", "/").split("/"))
    folder = tuple(filter(None, parts))
    if len(folder) > MAX_FOLDER_DEPTH:
        message = f"the folders are nested more than {MAX_FOLDER_DEPTH} deep"
        raise Mistake("E105", message, settings.need("folder", ""), "Use fewer levels.")
    return folder


def read_opcua_settings(
    root: Mapping, defaults: OpcUaSettings, parameters: Parameters, report: Report
) -> OpcUaSettings:
    """The defaults are those of the kind of project."""
    with report:
        if node := root.get("opcua"):
            settings = as_mapping(node, "dates: true")
            check_keys(settings, OPCUA_KEYS, report)
            if (dates := read_flag(settings, "dates", parameters)) is not None:
                return replace(defaults, dates=dates)
    return defaults
