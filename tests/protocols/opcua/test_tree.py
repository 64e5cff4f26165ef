"""Folders, and the objects that dotted names make."""

from dataclasses import replace

import pytest
from asyncua import ua

from plc.frontend.loader import load
from plc.model.diagnostics import ProjectError
from plc.model.program import OpcUaSettings
from plc.protocols.opcua.model import Model
from tests.protocols.opcua.client import Probe, Type, item, names, nid

FOLDERS = """
commands:
  panel: {select: [start], folder: Boiler}
inputs:
  level: {type: REAL, folder: Boiler/Drum, min: 0}
  valves: {type: BOOL, size: 2, folder: " boiler / Line #2 /"}
  loose: INT
outputs:
  pulse: {from: panel.start, folder: Boiler}
"""
PROGRAM = """
TYPE Motor : STRUCT speed : INT; hours : ARRAY[1..2] OF INT; END_STRUCT END_TYPE
PROGRAM main
VAR motor : Motor; spare : ARRAY[1..2] OF Motor; delay : TON; grid : ARRAY[0..1, 0..1] OF INT; END_VAR
delay(IN := motor.speed > 0, PT := T#1s);
END_PROGRAM
"""


def interface_of(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return load(folder).program.interface


def paths(interface):
    """Each node's key, by its browse path from the project. Each step of each path is also looked up by name."""
    model, found = Model(interface), {"$project": ""}
    for node in model.walk(model.roots[:1]):
        if node.parent in found and not node.is_property:
            found[node.key] = f"{found[node.parent]}/{node.name}"
            assert model.find(node.key.upper()) == node
            assert model.children_named(model.find(node.parent), node.name) == [node]
    return {path[1:]: key for key, path in found.items() if path}


def test_tags_and_selectors_lie_in_their_folders_and_keep_their_ids(tmp_path):
    assert paths(interface_of(tmp_path, project_yaml=FOLDERS)) == {
        "Boiler": "$project/Boiler",
        "Boiler/panel": "panel",
        "Boiler/panel/start": "panel.start",
        "Boiler/panel.start()": "panel.start()",
        "Boiler/Drum": "$project/Boiler/Drum",
        "Boiler/Drum/level": "level",
        "Boiler/Line #2": "$project/boiler/Line #2",
        "Boiler/Line #2/valves": "valves",
        "Boiler/Line #2/valves/valves[0]": "valves[0]",
        "Boiler/Line #2/valves/valves[1]": "valves[1]",
        "Boiler/pulse": "pulse",
        "loose": "loose",
    }


def test_each_member_of_a_system_is_an_object_with_its_own_folders(tmp_path):
    one = interface_of(tmp_path, project_yaml=FOLDERS)
    tags, selectors = (
        tuple(replace(each, name=f"{member}.{each.name}") for member in ("north", "south") for each in entries)
        for entries in (one.tags, one.selectors)
    )
    found = paths(replace(one, tags=tags, selectors=selectors, opcua=OpcUaSettings(has_members=True)))
    assert found.keys() == {"north", "south"} | {
        f"{member}/{path}" for member in ("north", "south") for path in paths(one)
    }
    assert found["south/Boiler/Drum/level"] == "south.level"
    assert found["north/Boiler/panel.start()"] == "north.panel.start()"


def test_a_structure_moves_into_a_folder_only_if_all_its_tags_do(tmp_path):
    wrapper = """
program: main.st
inputs:
  motor: {folder: Drives}
  motor.speed: {doc: It keeps the folder}
  delay.Q: {folder: Drives}
"""
    found = paths(interface_of(tmp_path, project_yaml=wrapper, main_st=PROGRAM))
    assert found["Drives/motor/hours/hours[2]"] == "motor.hours[2]"
    assert (found["Drives/delay.Q"], found["delay/ET"]) == ("delay.Q", "delay.ET")
    assert found["spare/spare[2]/speed"] == "spare[2].speed"
    assert found["grid/grid[1]/grid[1][0]"] == "grid[1][0]"


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("spare: {foldr: x}", "unknown key 'foldr'"),
        ("motor: {folder: x, modbus: holding 0}", "takes only 'folder', and not 'modbus'"),
        ("'motor.hours[1]': {doc: x}", "an element of the array 'motor.hours'"),
        ("motr: {folder: x}", "has no variable 'motr'"),
    ],
)
def test_a_mistake_in_a_structures_settings_gets_one_true_message(tmp_path, entry, said):
    with pytest.raises(ProjectError) as raised:
        interface_of(tmp_path, project_yaml=f"program: main.st\ninputs: {{{entry}}}", main_st=PROGRAM)
    [problem] = raised.value.problems
    assert said in problem.message


async def test_a_structure_is_an_object_and_paths_by_whole_names_still_lead_to_its_tags(run_plc, tmp_path):
    interface_of(tmp_path, project_yaml="name: rig\nprogram: main.st", main_st=PROGRAM)
    async with Probe(run_plc(tmp_path, "--clock=manual", servers="opcua")) as client:
        project, motor = client.node("$project"), client.node("motor")
        listed = await project.get_children_descriptions()
        assert [(each.BrowseName.Name, each.NodeClass) for each in listed] == [
            (name, ua.NodeClass.Object) for name in ("motor", "spare", "delay", "grid")
        ]
        assert await motor.get_children() == [client.node("motor.speed"), client.node("motor.hours")]
        for path in (["2:motor", "2:speed"], ["2:motor.speed"], "2:motor.speed"):
            assert await project.get_child(path) == client.node("motor.speed")
        element = await project.get_child(["2:spare[1].hours", "2:spare[1].hours[2]"])
        assert element == client.node("spare[1].hours[2]")
        with pytest.raises(ua.uaerrors.BadNoMatch):
            await client.node("delay").get_child(["2:motor.speed"])
        await client.apply(item("motor.speed", 3, Type.Int16))
        assert await client.values("motor.speed", "delay.IN") == [3, True]


async def test_a_selector_in_a_folder_is_still_called_on_the_project(run_plc, tmp_path):
    interface_of(tmp_path, project_yaml=FOLDERS)
    async with Probe(run_plc(tmp_path, "--clock=manual", servers="opcua")) as client:
        folder = await client.node("$project").get_child("2:Boiler")
        assert await folder.read_type_definition() == nid(ua.ObjectIds.FolderType)
        for owner in (folder, client.node("$project"), client.node("panel")):
            await owner.call_method("2:panel.start()")
            await client.step()
            assert await client.value("pulse") is True
            await client.step()
        assert names([await client.call("panel.start()", on="$project/Boiler/Drum")]) == ["BadMethodInvalid"]
        assert await client.node("$project").get_child("2:level") == client.node("level")
