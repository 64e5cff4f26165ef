"""An edit keeps the meaning of the checks, or says that it cannot."""

import pytest

from tests.editing.edits.editing import Draft
from tests.support.projects import write_project
from tests.support.sketches import Page

PROJECT = """\
parameters: {top: {type: INT, default: 9}}
enums: {Phase: [idle, busy]}
commands: {panel: [start, stop]}
inputs: {n: INT, phase: Phase}
macros:
  Cap:
    inputs: {raw: INT}
    blocks: {cut: {type: MIN, in: [raw, top]}}
    outputs: {spare: raw, out: cut}
    checks: {capped: {always: cut <= raw}}
blocks:
  cap: {type: Cap, each: 2, raw: n}
  busy: {type: GT, in: [n, 0]}
outputs: {lamp: not busy}
checks:
  low: {always: "MAX(cap[n].cut, cap.1) <= top"}
  calm: {never: busy AND phase = busy AND panel.stop}
"""


def texts(draft):
    return {check.name: check.text for check in draft.program().checks}


@pytest.mark.parametrize(
    ("edit", "check", "text"),
    [
        ({"section": "blocks", "name": "cap"}, "low", "MAX(new[n].cut, new.1) <= top"),
        ({"section": "inputs", "name": "n"}, "low", "MAX(cap[new].cut, cap.1) <= top"),
        ({"section": "parameters", "name": "top"}, "low", "MAX(cap[n].cut, cap.1) <= new"),
        ({"macro": "Cap", "section": "blocks", "name": "cut"}, "low", "MAX(cap[n].new, cap.1) <= top"),
        ({"macro": "Cap", "section": "outputs", "name": "out"}, "low", "MAX(cap[n].cut, cap.1.new) <= top"),
        ({"macro": "Cap", "section": "inputs", "name": "raw"}, "cap.0.capped", "cap.0.cut <= cap.0.new"),
        ({"section": "blocks", "name": "busy"}, "calm", "new AND phase = busy AND panel.stop"),
        ({"section": "commands", "name": "panel", "output": "stop"}, "calm", "busy AND phase = busy AND panel.new"),
    ],
)
def test_a_check_follows_a_new_name(edit, check, text):
    draft = Draft(PROJECT)
    draft.do("rename", to="new", **edit)
    assert texts(draft)[check] == text


def test_a_name_that_would_change_what_a_check_means_is_refused():
    assert "the check calm" in Draft(PROJECT).refusal("rename", section="outputs", name="lamp", to="busy")


def test_a_check_follows_a_block_into_a_new_macro():
    draft = Draft(PROJECT)
    draft.do("make_macro", names=["busy"], name="Watch", block="watch")
    assert texts(draft)["calm"] == "watch.busy AND phase = busy AND panel.stop"


def test_a_deletion_leaves_the_check_and_says_so():
    draft = Draft(PROJECT)
    draft.do("delete", section="blocks", names=["cap"])
    assert "does not change the check low, where cap is named" in draft.notes
    assert "cap[n].cut" in draft.text


def test_the_board_is_drawn_beside_a_faulty_check(tmp_path):
    page = Page(write_project(tmp_path, PROJECT))
    boxes = set(page.boxes)
    assert page.problems() == set()
    page.change("never: busy", "nevr: busy")
    assert (set(page.boxes), [code for code, *_ in page.problems()]) == (boxes, ["E201"])
