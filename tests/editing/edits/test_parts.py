"""Adding, changing, renaming, deleting and copying, and the edits as JSON."""

import cProfile
import pstats

import pytest

from plc.editing.edits import apply, next_address, read_edit
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from tests.editing.edits.editing import Draft
from tests.editing.edits.samples import PLANT

DEBOUNCED = """\
include: [parts/macros.yaml]
inputs: {raw: BOOL}
blocks:
  guard: {type: debounce, RAW: raw, with: {settle: 1s}}
outputs: {guard: guard}
"""
MACROS = """\
macros:
  Debounce:
    parameters: {settle: TIME}
    inputs: {raw: BOOL}
    blocks:
      wait: {type: TON, in: raw, pt: settle}
    outputs: {steady: wait.q}
"""


def debounced():
    return Draft(DEBOUNCED, {"parts/macros.yaml": MACROS})


def test_the_conveyor_from_an_empty_file():
    draft = Draft("")
    draft.do("add_block", type="RS", name="motor")
    draft.do("add", section="outputs", name="running", settings={"from": "motor.q1", "modbus": "auto", "safe": False})
    draft.do("add", section="commands", name="panel", settings={"modbus": "auto", "coils": "auto"})
    draft.do("add", section="inputs", name="guard", settings={"modbus": "auto"})
    draft.do("add_block", type="OR", before="motor", settings={"in": ["panel.stop", "not guard"]})
    draft.do("set", name="motor", settings={"doc": "The belt", "r1": "or1", "s": "panel.start"})
    draft.do("add", section="alarms", settings={"when": "not guard", "modbus": "auto", "ack": "auto"})
    assert draft.text == (
        "commands:\n  panel: {select: [start, stop], modbus: holding 0, coils: 0}\n\n"
        "inputs:\n  guard: {type: BOOL, modbus: coil 2}\n\n"
        "blocks:\n  or1: {type: OR, in: [panel.stop, not guard]}\n"
        "  motor: {type: RS, s: panel.start, r1: or1, doc: The belt}\n\n"
        "outputs:\n  running: {from: motor.q1, modbus: discrete 0, safe: false}\n\n"
        "alarms:\n  alarm1: {when: not guard, modbus: discrete 1, ack: coil 3}\n"
    )
    assert not draft.program().warnings


@pytest.mark.parametrize(
    ("project", "section", "key", "settings", "address"),
    [
        ("blackjack", "inputs", "modbus", {"type": "REAL"}, "holding 144"),
        ("blackjack", "inputs", "modbus", {"type": "BOOL"}, "coil 6"),
        ("blackjack", "outputs", "modbus", {"from": "odd"}, "input 62"),
        ("blackjack", "outputs", "modbus", {"from": "chasing"}, "discrete 9"),
        ("blackjack", "commands", "coils", {"select": ["a", "b"]}, "6"),
        ("boiler", "alarms", "modbus", {}, "discrete 26"),
        ("boiler", "outputs", "modbus", {"type": "INT"}, "input 26"),
    ],
)
def test_the_next_free_address(project, section, key, settings, address):
    assert next_address(Sources.locate(project), section, key, settings) == address


def test_an_address_keeps_clear_of_the_system_block_and_of_the_end():
    draft = Draft(
        "inputs:\n  a: {type: STRING, length: 5, modbus: holding 8996}\n  b: {type: BOOL, modbus: coil 65535}\n"
    )
    assert next_address(draft.sources, "inputs", settings={"type": "INT"}) == "holding 8999"
    assert next_address(draft.sources, "inputs", settings={"type": "REAL"}) == "holding 9001"
    assert next_address(draft.sources, "inputs") == "coil 0"
    assert "type or a wire first" in draft.refusal("add", section="outputs", settings={"modbus": "auto"})


def test_around_a_program_only_tags_are_edited():
    program = "PROGRAM p VAR a AT %QX0.0 : BOOL; lamp : BOOL; END_VAR a := lamp; END_PROGRAM"
    draft = Draft("program: main.st\n", {"main.st": program})
    assert "lamp: {modbus: coil 1}" in draft.new("add", section="inputs", name="lamp", settings={"modbus": "auto"})
    draft.program()
    assert "runs the program main.st" in draft.refusal("add_block", type="TON")
    assert "program's variables" in draft.refusal("rename", section="inputs", name="lamp", to="light")


@pytest.mark.parametrize(("entry", "told"), [("main.st", "Only a YAML project"), ("system.yaml", "one of its members")])
def test_other_kinds_of_project_are_refused(entry, told):
    sources = Sources(entry, files={"main.st": b"PROGRAM p END_PROGRAM", "system.yaml": b"controllers: {}"})
    with pytest.raises(PlcError, match=told):
        apply(read_edit({"kind": "add_block", "type": "TON"}), sources)


def test_settings_of_a_block():
    draft = Draft("blocks:\n  a: {type: TON, in: x, pt: 1s}\n")
    settings = {"doc": "D", "retain": True, "with": {"type": "INT", "size": 4}, "each": 2}
    assert draft.new("set", name="a", settings=settings) == [
        "a: {type: TON, each: 2, in: x, pt: 1s, with: {type: INT, size: 4}, retain: true, doc: D}"
    ]
    assert draft.new("set", name="a", settings={"type": "abs", "doc": "", "retain": None, "each": None}) == [
        "a: {type: ABS, in: x, with: {type: INT}}"
    ]
    assert "ABS has no 'pt' and 'size'" in draft.notes
    assert draft.new("set", name="a", settings={"with": {"type": None}}) == ["a: {type: ABS, in: x}"]
    assert "Did you mean 'TON'" in draft.refusal("add_block", type="TONN")


def test_a_form_may_hold_a_list_or_a_mapping():
    draft = Draft("inputs:\n  a: {type: INT, size: 2, modbus: {at: holding 0, scale: 2}}\n")
    settings = {"default": "[1, 2]", "modbus": "{at: holding 4}", "doc": "[as is]"}
    assert draft.new("set", section="inputs", name="a", settings=settings) == [
        'a: {type: INT, size: 2, default: [1, 2], modbus: {at: holding 4}, doc: "[as is]"}'
    ]
    assert "Did you mean 'unit'" in draft.refusal("set", section="inputs", name="a", settings={"unti": "m"})


def test_a_commands_outputs():
    draft = Draft("commands:\n  panel: [start, stop]\nblocks:\n  m: {type: RS, s: Panel.START, r1: panel.stop}\n")
    assert draft.new("rename", section="commands", name="panel", output="start", to="go") == [
        "panel: [go, stop]",
        "m: {type: RS, s: Panel.go, r1: panel.stop}",
    ]
    assert draft.new("set", section="commands", name="panel", settings={"select": "stop, jog"}) == [
        "panel: [stop, jog]",
        "m: {type: RS, r1: panel.stop}",
    ]
    assert "leaves m.s without its wire" in draft.notes
    assert "press stop of panel with another number" in draft.notes


def test_renaming_follows_every_form_of_a_wire():
    draft = Draft(PLANT)
    assert draft.new("rename", name="total", to="all") == [
        "by_hand: {type: INT, follow: all.2}",
        "all: {type: ADD, each: high, in: [left all, levels]}",
        "peak: all.2",
    ]
    assert draft.new("rename", name="sum", to="итог")[-1] == "sum: {from: итог, retain: true}"
    assert draft.new("rename", macro="Station", name="first", to="lead")[1:] == [
        "second: {type: Pump, called: not(lead.stuck.active)}",
        "worry: {type: OR, in: [station.lead.stuck.active, pumps.1.stuck.active, too_high.active, prev(station)]}",
        "station.lead.stuck: {priority: 900}",
    ]
    assert "too_high: {of: top, high: 6, suppress: not guard}" in draft.new(
        "rename", section="outputs", name="peak", to="top"
    )
    assert "Clients that know peak" in draft.notes
    assert 'both: {type: AND, in: [is_auto, "pumps[2].on_", pumps.0.flash]}' in draft.new(
        "rename", macro="Pump", section="outputs", name="out", to="on_"
    )
    assert len(draft.new("rename", section="parameters", name="count", to="n")) == 3
    assert len(draft.new("rename", macro="Pump", section="parameters", name="width", to="w")) == 3
    draft.program()


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"name": "step", "to": "GUARD"}, "taken by the input guard"),
        ({"name": "step", "to": "2x"}, "not a valid name"),
        ({"name": "step", "to": "peak"}, "would change what 'peak' means on 'of' of the alarm too_high"),
        ({"section": "outputs", "name": "peak", "to": "step"}, "would mean something else"),
        ({"macro": "Pump", "section": "inputs", "name": "called", "to": "each"}, "reserved"),
        ({"section": "macros", "name": "Pump", "to": "TON"}, "would replace the library's block in late in Pump"),
    ],
)
def test_a_name_that_would_change_the_meaning_is_refused(keys, told):
    assert told in Draft(PLANT).refusal("rename", **keys)


def test_a_new_name_captures_no_text_and_no_value():
    draft = Draft(PLANT)
    assert 'is_auto: {type: EQ, in: [mode, "STRING#auto"]}' in draft.new("add", section="inputs", name="auto")
    assert "would change what 'on' means" in Draft("blocks:\n  a: {type: NOT, in: on}\n").refusal(
        "add_block", type="OR", name="on"
    )


def test_renaming_an_input_keeps_its_column_of_a_replayed_file():
    draft = Draft("inputs:\n  volts: {type: INT, simulate: {replay: day.csv}}\n", {"day.csv": "volts,amps\n1,2\n"})
    assert draft.new("rename", section="inputs", name="volts", to="u") == [
        "u: {type: INT, simulate: {replay: day.csv, column: volts}}"
    ]
    draft.program()


def test_the_user_is_told_of_files_that_are_not_changed():
    edited = apply(
        read_edit({"kind": "rename", "section": "inputs", "name": "setpoint", "to": "sp"}), Sources.locate("boiler")
    )
    assert list(edited.files) == ["project.yaml"]
    assert "screen.yaml" in edited.notes[-1]
    assert "test_boiler.py" in edited.notes[-1]


def test_a_new_name_is_said_to_cost_a_value_only_where_one_runs():
    saved = Draft("inputs:\n  go: BOOL\nblocks:\n  run: {type: RS, s: go}\n  idle: {type: NOT, in: run}\n")
    draft = Draft(saved.text + "  fresh: {type: RS}\noutputs:\n  lamp: idle\n")

    def notes(kind="rename", **keys):
        return " ".join(apply(read_edit({"kind": kind, **keys}), draft.sources, lambda: saved.sources).notes)

    assert "run starts afresh" in notes(name="run", to="other")
    assert "go goes back to its default" in notes(section="inputs", name="go", to="other")
    assert "start afresh" in notes("make_macro", names=["run"])
    assert not notes(name="run", to="RUN")
    assert not notes(name="idle", to="other")
    assert not notes(name="fresh", to="other")
    assert not notes(section="outputs", name="lamp", to="other")
    assert not notes("make_macro", names=["fresh"])


def test_a_macros_ports_are_followed_into_other_files():
    draft = debounced()
    assert "guard: {type: debounce, x: raw, with: {settle: 1s}}" in draft.new(
        "rename", macro="Debounce", section="inputs", name="raw", to="x"
    )
    assert "guard: {type: Calm, x: raw, with: {settle: 1s}}" in draft.new(
        "rename", section="macros", name="debounce", to="Calm"
    )
    assert "outputs: {guard: guard.steady}" in draft.new(
        "add", macro="Calm", section="outputs", name="et", settings={"from": "wait.et"}
    )
    draft.program()
    assert "outputs: {guard: {}}" in draft.new("delete", macro="Calm", section="outputs", names=["steady"])
    assert "guard: {type: Calm, with: {settle: 1s}}" in draft.new("delete", macro="Calm", section="inputs", names=["x"])
    assert "guard: {type: Calm}" in draft.new("delete", macro="Calm", section="parameters", names=["settle"])
    assert "is the type of guard" in draft.refusal("delete", section="macros", names=["Calm"])
    assert "would contain itself" in draft.refusal("add_block", macro="Calm", type="Calm")


@pytest.mark.parametrize(
    ("file", "told"), [("bundled:x/m.yaml", "comes with kvint-plc"), ("../m.yaml", "outside the project's folder")]
)
def test_a_file_that_is_not_the_projects_own_is_refused(file, told):
    draft = Draft(DEBOUNCED.replace("parts/macros.yaml", f'"{file}"'), {file: MACROS})
    refusal = draft.refusal("add_block", macro="Debounce", type="OR")
    assert told in refusal
    assert "Copy that file into the project's folder" in refusal
    assert draft.new("add_block", type="DEBOUNCE") == ["debounce1: {type: Debounce}"]


def test_deleting():
    draft = Draft(PLANT)
    assert "is used in inputs.levels.size" in draft.refusal("delete", section="parameters", names=["count"])
    assert draft.new("delete", names=["station"]) == ["worry: {type: OR, in: [pumps.1.stuck.active, too_high.active]}"]
    assert "station.first.stuck" not in draft.text
    assert "leaves worry.in1 and worry.in4 without their wires" in draft.notes
    draft.program()
    draft.do(
        "steps",
        edits=[{"kind": "delete", "names": ["label"]}, {"kind": "delete", "section": "outputs", "names": ["label"]}],
    )
    assert not draft.notes


def test_copies_are_wired_to_each_other_also_in_another_macro():
    draft = Draft(PLANT)
    assert draft.do("copy", names=["sum", "step"]) == []
    text = draft.edited.clipboard
    assert draft.new("paste", text=text, after="sum") == [
        "step2: {type: SEL, g: guard, in0: 1, in1: 2}",
        "sum2: {type: ADD, in: [prev sum2, step2, BY_HAND], with: {type: DINT}}",
    ]
    assert [item.name for item in draft.edited.made] == ["step2", "sum2"]
    assert draft.new("paste", macro="Pump", text=text)[0] == "step: {type: SEL, g: guard, in0: 1, in1: 2}"
    assert "read guard and BY_HAND, which the macro Pump does not have" in draft.notes
    assert "prev step" in draft.new("duplicate", names=["sum"], before="step")[0]


@pytest.mark.parametrize("text", ["    a: {type: OR}\r\n", "blocks:\n  a: {type: OR}", "---\na: &x {type: OR}\n"])
def test_blocks_can_be_pasted_from_a_text_editor(text):
    assert Draft("blocks:\n  a: {type: OR}\n").new("paste", text=text) == ["a2: {type: OR}"]


def test_steps_are_all_or_nothing_and_leave_the_sources_alone():
    draft = debounced()
    files = dict(draft.sources.files)
    steps = [{"kind": "add_block", "type": "OR"}, {"kind": "wire", "name": "or1", "pin": "in", "source": "wait.q"}]
    assert "no block 'nothing'" in draft.refusal(
        "steps", macro="Debounce", edits=[*steps, {"kind": "delete", "names": ["nothing"]}]
    )
    assert draft.sources.files == files
    assert draft.new("steps", macro="Debounce#2", edits=steps) == ["or1: {type: OR, in: [wait.q]}"]
    assert draft.edited.as_json()["made"] == [{"macro": "Debounce", "section": "blocks", "name": "or1"}]


@pytest.mark.parametrize(
    ("given", "told"),
    [
        (5, "an object with the key 'kind'"),
        ({"kind": "wier"}, "Did you mean 'wire'"),
        ({"kind": "wire", "name": "a", "pin": "b"}, "needs the key 'source'"),
        ({"kind": "copy", "names": ["a"], "nmae": 1}, "no key 'nmae'"),
        ({"kind": "copy", "names": []}, "one name or more"),
        ({"kind": "add", "section": "enums"}, "'section' must be"),
        ({"kind": "unwire", "name": "a", "pin": "b", "item": -1}, "whole number"),
        ({"kind": "add_block", "type": "\ud800"}, "cannot be written"),
        ([{"kind": "copy", "names": ["a"]}] * 1001, "up to 1,000"),
    ],
)
def test_bad_json_is_refused(given, told):
    with pytest.raises(PlcError, match=told):
        read_edit(given)


@pytest.mark.parametrize("kind", ["delete", "move", "duplicate", "make_macro", "rename"])
def test_the_work_grows_in_step_with_the_file(kind):
    """It counts calls, which no other work on the machine can change."""

    def calls(count):
        blocks = "".join(f"  b{n}: {{type: OR, in: [b{n - 1}, b0]}}  # remark\n" for n in range(1, count))
        draft = Draft(f"blocks:\n  b0: {{type: OR, in: [true, true]}}\n{blocks}")
        names = [f"b{n}" for n in (range(count // 2, count) if kind == "make_macro" else range(0, count, 2))]
        with cProfile.Profile() as profile:
            draft.do(kind, **({"name": "b0", "to": "z"} if kind == "rename" else {"names": names}))
        stats = pstats.Stats(profile).stats
        return sum(each[1] for (file, _, _), each in stats.items() if "difflib" not in file and file != "~")

    assert calls(160) < 4.4 * calls(40)
