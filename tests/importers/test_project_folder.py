import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from plc import PlcError
from plc.editing.new_project import write_project
from plc.importers.quoting import yaml_text


def test_a_users_file_is_kept_and_nothing_is_written_beside_it(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(PlcError, match=r"already holds README\.md"):
        write_project(tmp_path, {"project.yaml": "", "README.md": "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"README.md": "mine"}


def test_a_write_that_fails_half_way_leaves_nothing(tmp_path):
    with pytest.raises(PlcError, match="a file is in the way"):
        write_project(tmp_path / "new" / "meter", {"project.yaml": "", "a/b": "", "a/b/c": ""})
    assert list(tmp_path.iterdir()) == []


@given(st.text() | st.text("ab1 :#,{}[]'\"\\\n!&*-?|>%@`=~."))
def test_any_text_reads_back_from_yaml(text):
    assert yaml.safe_load(f"a: {{b: {yaml_text(text)}, c: 1}}") == {"a": {"b": text, "c": 1}}
