"""`plc prove --same-as`."""

import shutil

import pytest

from plc.model.diagnostics import PlcError
from plc.proofs.report import headline
from tests.iec.plcopen import sheets
from tests.proofs.commands import fails_until_mended, inputs_of, prove, statuses_in, violation
from tests.proofs.support import statuses, verdicts, written
from tests.support import ROOT

PUMP = """
parameters:
  delay: {type: TIME, default: 5s}
inputs: {start: BOOL, stop: BOOL, dry: BOOL, code: INT}
blocks:
  halt: {type: OR, in: [stop, dry]}
  latch: {type: RS, s: start, r1: halt}
  wait: {type: TON, in: latch, pt: delay}
outputs:
  motor: {from: latch}
  valve: {from: wait.q}
"""
REWRITTEN = """
inputs: {code: INT, dry: BOOL, stop: BOOL, start: BOOL}
blocks:
  may_run: {type: AND, in: [not dry, not stop]}
  running: {type: RS, s: start, r1: not may_run}
  settle: {type: TON, in: running, pt: 5s}
outputs:
  valve: {from: settle.q}
  motor: {from: running}
"""
HEAD = "PROGRAM main\nVAR_INPUT start, stop : BOOL; code : INT; END_VAR\nVAR_OUTPUT motor : BOOL; END_VAR\n"
IN_TEXT = HEAD + "motor := (start OR motor) AND NOT stop;\nEND_PROGRAM\n"


def test_a_reordered_renamed_and_de_morganed_edit_is_the_same(tmp_path):
    assert statuses(written(tmp_path, REWRITTEN), same_as=written(tmp_path, PUMP, "old.yaml")) == ["proved"] * 2


def test_the_same_logic_in_four_languages(tmp_path):
    sheet = sheets.Sheet()
    rail = sheet.rail()
    sheet.coil(
        "motor", sheet.contact("stop", sheet.contact("start", rail), sheet.contact("motor", rail), negated="true")
    )
    pou = sheets.pou(sheet, inputVars="start stop: BOOL", outputVars="motor: BOOL")
    blocks = "cycle: 20ms\ninputs: {start: BOOL, stop: BOOL}\nblocks:\n  latch: {type: RS, s: start, r1: stop}\n"
    others = {
        "list.st": HEAD + "LD start\nOR motor\nANDN stop\nST motor\nEND_PROGRAM\n",
        "ladder.xml": sheets.project(pou),
        "blocks.yaml": blocks.replace("20ms", "10ms") + "outputs:\n  motor: {from: latch}\n",
    }
    for name, text in others.items():
        assert statuses(written(tmp_path, IN_TEXT), same_as=written(tmp_path, text, name)) == ["proved"], name


def test_a_difference_after_a_timer_becomes_a_test(tmp_path):
    written(tmp_path, PUMP, "old.yaml")
    written(tmp_path, REWRITTEN.replace("5s", "6s"), "new.yaml")
    found = violation(tmp_path, "new.yaml", "--same-as", "old.yaml")
    assert (found["name"], found["run"]["scans"], inputs_of(found)) == ("valve", 501, [(1, "start := true")])
    assert "after scan 501, valve is False" in fails_until_mended(tmp_path, "new.yaml", "6s", "5s")


def test_a_difference_in_one_case_of_65536(tmp_path):
    edited = written(tmp_path, IN_TEXT.replace("NOT stop", "(NOT stop OR code * 3 = 12345)"), "new.st")
    (verdict,) = verdicts(edited, same_as=written(tmp_path, IN_TEXT))
    assert "code := 4115" in [each.text for each in verdict.witness.inputs]


def test_the_test_of_a_difference_in_limits_gives_the_other_only_what_it_takes(tmp_path):
    text = "inputs:\n  speed: {type: INT, min: 0, max: 50}\noutputs:\n  shown: {from: speed}\n"
    written(tmp_path, text, "old.yaml")
    written(tmp_path, text.replace("50", "60"), "new.yaml")
    violation(tmp_path, "new.yaml", "--same-as", "old.yaml")
    assert "in old.yaml it is 0" in fails_until_mended(tmp_path, "old.yaml", "50", "60").replace(f"{tmp_path}/", "")


def test_an_output_that_only_one_has_is_a_difference(tmp_path):
    found = verdicts(written(tmp_path, PUMP.replace("valve:", "tap:")), same_as=written(tmp_path, PUMP, "old.yaml"))
    assert list(map(headline, found))[1:] == [
        "tap: it differs from the other (there is no such output there)",
        "valve: it differs from the other (there is no such output here)",
    ]


def test_a_de_morganed_blackjack_is_the_same(tmp_path):
    for name in ("blackjack", "cards"):
        shutil.copytree(ROOT / "projects" / name, tmp_path / name)
    project, old = tmp_path / "blackjack" / "project.yaml", "  betting: {type: AND, in: [game_on, not in_round]}"
    new = "  busy: {type: OR, in: [in_round, not game_on]}\n  betting: {type: NOT, in: busy}"
    text = project.read_text(encoding="utf-8")
    assert old in text
    project.write_text(text.replace(old, new), encoding="utf-8")
    assert set(statuses(project, same_as="blackjack", timeout=200)) == {"proved"}


def test_programs_with_other_cycles_are_refused(tmp_path):
    with pytest.raises(PlcError, match="their cycles are 20ms and 10ms"):
        statuses(written(tmp_path, "cycle: 20ms" + PUMP), same_as=written(tmp_path, PUMP, "old.yaml"))


def test_set_goes_to_whichever_has_the_parameter(tmp_path):
    written(tmp_path, PUMP, "old.yaml")
    written(tmp_path, REWRITTEN.replace("5s", "1s"), "new.yaml")
    for first, second in (("new.yaml", "old.yaml"), ("old.yaml", "new.yaml")):
        assert statuses_in(prove(tmp_path, first, "--same-as", second, "--set", "delay=1s")) == ["proved"] * 2
    done = prove(tmp_path, "old.yaml", "--same-as", "new.yaml", "--set", "dela=1s")
    assert done.returncode == 2 and "no parameter 'dela'" in done.stderr
