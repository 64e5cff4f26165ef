import csv
import io
import json

from tests.support import plc_command
from tests.support.projects import write_project


def test_both_address_conventions_and_node_ids(counter):
    listed = {tag["name"]: tag for tag in json.loads(plc_command("tags", counter, "--format", "json").stdout)}
    places = {name: (tag["table"], tag["address"], tag["reference"], tag["count"]) for name, tag in listed.items()}
    assert places["panel"] == ("holding", 0, "40001", 1)
    assert places["panel.other"] == ("coil", 1, "00002", 1)
    assert places["delays"] == ("holding", 6, "40007", 4)
    assert places["doubled"] == ("input", 10, "30011", 2)
    assert places["doubled$status"] == ("input", 21, "30022", 1)
    assert places["alive"] == ("discrete", 1, "10002", 1)
    assert places["unmapped"] == (None, None, None, None)
    assert (listed["gain"]["node_id"], listed["gain"]["max"]) == ("ns=2;s=gain", 100)


def test_the_table():
    row = next(line for line in plc_command("tags", "blackjack").stdout.splitlines() if line.startswith("stack"))
    assert row.split()[:7] == ["stack", "UINT[44]", "write", "holding", "100-143", "40101", "ns=2;s=stack"]


def test_users_text_stays_text(tmp_path):
    project = write_project(tmp_path, 'inputs: {x: {type: INT, min: -5, unit: "@a", doc: "=1+1\\r=2 \\e[2J"}}')
    (row,) = csv.DictReader(io.StringIO(plc_command("tags", project, "--format", "csv").stdout))
    assert (row["unit"], row["doc"][:9], row["min"]) == ("'@a", "'=1+1 =2 ", "-5")
    assert "\x1b" not in plc_command("tags", project).stdout


def test_a_register_map_of_ones_own(tmp_path):
    project = write_project(
        tmp_path,
        """inputs:
          volts: {type: REAL, modbus: {at: 30001, type: UINT, scale: 0.1, offset: -5, read_only: true}}
          energy: {type: LREAL, modbus: {at: input 2, order: CDAB}}
          row: {type: BOOL, size: 4, modbus: holding 16.14, status: holding 17.9}
          model: {type: STRING, length: 16, modbus: holding 100}
        """,
    )
    listed = json.loads(plc_command("tags", project, "--format", "json").stdout)
    keys = ("type", "reference", "count", "bit", "wire_type", "scale", "offset", "order", "read_only")
    assert [tuple(tag[key] for key in keys) for tag in listed] == [
        ("REAL", "30001", 1, None, "UINT", 0.1, -5, None, True),
        ("LREAL", "30003", 4, None, "LREAL", 1, 0, "GHEFCDAB", False),
        ("BOOL[4]", "40017.14", 4, 14, None, None, None, None, None),
        ("BOOL", "40018.9", 1, 9, None, None, None, None, None),
        ("STRING(16)", "40101", 8, None, "STRING(16)", 1, 0, None, False),
    ]
    table = plc_command("tags", project).stdout
    assert "UINT, scale 0.1, offset -5, read-only" in table and "holding 16.14-17.1" in table
