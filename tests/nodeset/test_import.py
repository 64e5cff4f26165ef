"""`plc import` of a NodeSet2 file."""

import ast
import shutil

from plc.editing.new_project import write_project
from plc.frontend.loader import load
from plc.importers.nodeset.importer import import_nodeset
from tests.nodeset.models import MIXER, nodeset, variable
from tests.support import plc_command, pytest_command


def test_the_project_has_the_needed_files_and_passes_its_own_test(tmp_path):
    file, folder = shutil.copy(MIXER / "mixer.xml", tmp_path / "Mixer 1.nodeset2"), tmp_path / "my mixer"
    refused = plc_command("import", file, "-o", folder)
    assert (refused.returncode, folder.exists()) == (1, False)
    assert "urn:test:vessels" in refused.stderr
    assert "--companions" in refused.stderr
    done = plc_command("import", file, "-o", folder, "--companions", MIXER)
    assert "Variables that are tags: 14." in done.stdout
    assert sorted(each.name for each in (folder / "nodesets").iterdir()) == ["Mixer_1.nodeset2.xml", "vessels.xml"]
    tested = pytest_command(folder)
    assert "2 passed" in tested.stdout, tested.stdout


def test_text_from_the_file_stays_text(tmp_path):
    uri, name = 'urn:x": 1}&#10;retain: true #', "'), print('x') # &quot;&quot;&quot;\\&#10;import os"
    file = tmp_path / "a: {b} #.xml"
    file.write_text(nodeset(variable(f"s={name}", name), uris=[uri]))
    files = import_nodeset(file, "device").files
    write_project(tmp_path / "made", files)
    interface = load(tmp_path / "made").program.interface
    assert interface.opcua.namespaces == ((2, uri.replace("&#10;", "\n")),)
    assert not interface.tags[0].retain
    texts = {node.value for node in ast.walk(ast.parse(files["test_device.py"])) if isinstance(node, ast.Constant)}
    assert name.replace("&#10;", "\n").replace("&quot;", '"') in texts
