"""Does what the manual's pages on systems say."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml

from plc.frontend import loader
from plc.frontend.system.reader import MEMBER_KEYS
from tests.support import ROOT, plc_command, pytest_command


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_tutorial(tmp_path):
    text = page("tutorial-system.md")
    for name, content in re.findall(r"Save this as `(\S+)`[^`]*(?:`pytest`:\s*)?```\w+\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content)
    command, output = re.search(r"```sh\nplc (.*?)\n```\s*```text\n(.*?)```", text, re.DOTALL).groups()
    assert plc_command(*shlex.split(command), cwd=tmp_path).stdout == output
    removed, name = re.search(r"Remove `(.*?)` from `(.*?)`", text).groups()
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(removed, ""))
    done = pytest_command(tmp_path)
    assert "3 passed" in done.stdout, done.stdout


def test_every_key_is_in_the_manual_and_the_schema():
    schema = json.loads(plc_command("schema", "--system").stdout)
    assert [key for key in MEMBER_KEYS if f"`{key}`" not in page("systems.md")] == []
    for text in (
        re.search(r"```yaml\n(.*?)```", page("systems.md"), re.DOTALL)[1],
        (ROOT / "projects/waterworks/system.yaml").read_text(),
    ):
        jsonschema.validate(yaml.safe_load(text), schema)
    with pytest.raises(jsonschema.ValidationError, match="cycle"):
        jsonschema.validate({"controllers": {"a": {"project": "b", "cycle": "1s"}}}, schema)


def test_the_waterworks_meter_has_the_map_of_its_register_list(tmp_path):
    folder = ROOT / "projects/waterworks/meter"
    command = re.search(r"'plc (import .*?)'", (folder / "project.yaml").read_text(encoding="utf-8"))[1]
    (tmp_path / "flow_meter.csv").write_bytes((folder / "flow_meter.csv").read_bytes())
    assert plc_command(*shlex.split(command), cwd=tmp_path).returncode == 0
    ours, imported = (loader.load(each).program.interface for each in (folder, tmp_path / "meter"))
    assert ours.modbus == imported.modbus
    assert [(tag.name, tag.type, tag.modbus, tag.encoding) for tag in ours.tags] == [
        (tag.name, tag.type, tag.modbus, tag.encoding) for tag in imported.tags
    ]


def test_the_tag_lists_give_each_members_unit():
    listed = json.loads(plc_command("tags", "waterworks", "--format=json").stdout)
    flow = next(each for each in listed if each["name"] == "meter2.Flow")
    assert (flow["modbus_unit"], flow["address"], flow["node_id"]) == (12, 0, "ns=2;s=meter2.Flow")
    devices = json.loads(plc_command("tags", "waterworks", "--format=fuxa", "--opcua=off").stdout)
    assert [each["property"]["slaveid"] for each in devices] == ["1", "2", "3", "11", "12", "13", "10"]
