"""Reads the settings of the controller's OPC UA server."""

from __future__ import annotations

from dataclasses import field, replace

from plc.frontend.yaml.fields import check_keys, read_flag, read_number
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Scalar, as_list, as_mapping, as_scalar
from plc.ir.assembly import Assembly
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import OpcUaSettings
from plc.model.program.bindings import STANDARD_URI
from plc.model.report import Mistake, Report

OPCUA_KEYS = ("dates", "nodeset", "companions", "namespaces")
MAX_INDEX = 1000
MAX_FOLDER_DEPTH = 32


def read_folder(settings: Mapping) -> tuple[str, ...]:
    """`Boiler/Drum` is the folder Drum in the folder Boiler."""
    parts = (" ".join(part.split()) for part in settings.text("folder").replace("\\", "/").split("/"))
    folder = tuple(filter(None, parts))
    if len(folder) > MAX_FOLDER_DEPTH:
        message = f"the folders are nested more than {MAX_FOLDER_DEPTH} deep"
        raise Mistake("E105", message, settings.need("folder", ""), "Use fewer levels.")
    return folder


def put_structure_in_folder(assembly: Assembly, folded_name: str, settings: Mapping, report: Report) -> bool:
    """Around an IEC program, `motor: {folder: Drives}` is for all the tags of `motor`. Says whether it has any."""
    starts = (f"{folded_name}.", f"{folded_name}[")
    places = [at for at, tag in enumerate(assembly.tags) if tag.name.casefold().startswith(starts)]
    if not places:
        return False
    for key in (key for name, (key, _) in settings.entries.items() if name != "folder"):
        hint = f"Give it to one of the tags inside, such as '{assembly.tags[places[0]].name}'."
        report.add("E201", f"a structure as a whole takes only 'folder', and not '{key.text}'", key, hint)
    for tag, at in ((assembly.tags[at], at) for at in places):
        folder = tag.folder or read_folder(settings)
        assembly.signals[tag.name.casefold()] = assembly.tags[at] = replace(tag, folder=folder)
    return True


@dataclass
class ModelSettings:
    files: list[Scalar] = field(default_factory=list)
    companions: list[Scalar] = field(default_factory=list)
    indexes: dict[str, int] = field(default_factory=dict)  # that the project fixes, by URI
    uris: list[Scalar] = field(default_factory=list)  # as it writes those


def read_opcua_settings(root: Mapping, parameters: Parameters, report: Report) -> tuple[OpcUaSettings, ModelSettings]:
    model, dates = ModelSettings(), None
    with report:
        if node := root.get("opcua"):
            settings = as_mapping(node, "{nodeset: machine.xml, dates: true}")
            check_keys(settings, OPCUA_KEYS, report)
            model.files, model.companions = _paths(settings, "nodeset"), _paths(settings, "companions")
            dates = read_flag(settings, "dates", parameters)
            if indexes := settings.get("namespaces"):
                _read_indexes(as_mapping(indexes, '"urn:plant": 4'), model, parameters)
    return OpcUaSettings(dates=bool(model.files) if dates is None else dates), model


def _paths(settings: Mapping, key: str) -> list[Scalar]:
    node = settings.get(key)
    if node and not as_list(node) and key == "nodeset":
        raise Mistake("E202", "'nodeset' names no file", node, "Write it like 'nodeset: machine.xml'.")
    return list(map(as_scalar, as_list(node))) if node else []


def _read_indexes(written: Mapping, model: ModelSettings, parameters: Parameters) -> None:
    for uri, node in written.entries.values():
        if uri.text.strip() == STANDARD_URI or uri.text.strip().isdecimal():
            hint = "Write the URI of a model and then its index, as in '\"urn:plant\": 4'."
            raise Mistake("E205", f"'{uri.text}' is no namespace that can be given an index", uri, hint)
        if (index := read_number(node, 1, MAX_INDEX, parameters)) in model.indexes.values():
            raise Mistake("E103", f"two namespaces have the index {index}", node, "Give each its own.")
        model.indexes[uri.text.strip()] = index
        model.uris.append(uri)
