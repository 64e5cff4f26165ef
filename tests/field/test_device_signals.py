"""`NAME.online` and `NAME.write_failed` in process, and the keys of a device."""

import pytest

from plc import Controller
from plc.core.layout import Layout
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.frontend import loader
from plc.model.diagnostics import ProjectError
from plc.model.program import Device
from tests.project.building import build, controller, problems
from tests.support import ROOT

RACK = "devices: {Rack: {tcp: 127.0.0.1:1}}\n"
MAIN = """
PROGRAM main
VAR rack_ok, lamp : BOOL; count : INT; END_VAR
lamp := NOT rack_ok;
END_PROGRAM
"""


def wrapper(folder, text):
    (folder / "main.st").write_text(MAIN)
    (folder / "project.yaml").write_text(f"program: main.st\n{RACK}{text}")
    return folder


def test_the_logic_reads_them_and_a_test_sets_them():
    plc = controller(
        RACK + "blocks: {trouble: {type: OR, in: [not rack.online, rack.write_failed]}}\n"
        "outputs: {alarm: trouble, was_online: prev RACK.ONLINE}"
    )
    plc.step()
    assert (plc["rack.online"], plc["rack.write_failed"], plc["alarm"]) == (False, False, True)
    plc["rack.online"] = True
    assert (plc["alarm"], plc["was_online"]) == (False, False)
    plc["rack.write_failed"] = True
    assert (plc["alarm"], plc["was_online"]) == (True, True)
    plc.set_quality("rack.online", "bad")
    assert plc.quality("alarm") == "bad"


def test_a_variable_of_an_iec_program_takes_one(tmp_path):
    inputs = "inputs: {rack_ok: {from: rack.online}, rack.write_failed: {modbus: discrete 3}}"
    plc = Controller.load(wrapper(tmp_path, inputs))
    plc.step()
    assert plc["lamp"] is True
    plc.write({"rack.online": True}, quality={"rack.online": "uncertain"})
    assert (plc["rack_ok"], plc["lamp"], plc.quality("lamp")) == (True, False, "uncertain")
    assert str(loader.load(tmp_path).program.interface.tag("rack.write_failed").modbus) == "discrete 3"


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("rack_ok: {from: rack.onlin}", "Did you mean 'Rack.online'"),
        ("count: {from: rack.online}", "'count' cannot take 'rack.online'"),
        ("rack_ok: {from: rack.online, field: {device: rack, modbus: coil 0}}", "both 'from' and 'field'"),
        ("rack.online: {field: {device: rack, modbus: coil 0}}", "takes no 'field'"),
    ],
)
def test_mistakes_in_a_wrapper(tmp_path, entry, words):
    with pytest.raises(ProjectError, match=words):
        loader.load(wrapper(tmp_path, f"inputs: {{{entry}}}"))


@pytest.mark.parametrize(
    "namesake",
    [
        "inputs: {rack: INT}",
        "parameters: {rack: {type: INT, default: 1}}",
        "commands: {rack: [start]}",
        "blocks: {rack: {type: AND, in: [rack.online, true]}}",
    ],
)
def test_something_else_may_have_the_name_of_the_device(namesake):
    plc = controller(f"{RACK}{namesake}\noutputs: {{seen: rack.online}}")
    plc["rack.online"] = True
    assert plc["seen"] is True


def test_a_name_that_the_project_has_used_keeps_its_meaning():
    text = "macros: {Unit: {outputs: {online: true}}}\nblocks: {rack: {type: Unit}}\noutputs: {seen: rack.online}"
    plc, interface = controller(RACK + text), build(RACK + text).program.interface
    plc.step()
    assert (plc["seen"], plc["rack.online"]) == (True, True)
    assert [(each.online_tag, each.write_failed_tag) for each in interface.devices] == [(None, "Rack.write_failed")]
    assert not interface.has_tag("rack.online")


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("outputs: {o: rack.offline}", "E301", "That is a device"),
        ("macros: {M: {outputs: {o: rack.online}}}", "E301", "a macro cannot read 'Rack.online'"),
        (
            "macros: {M: {inputs: {online: BOOL}, outputs: {o: online}}}\nblocks: {rack: {type: M, online: true}}\n"
            "outputs: {o: rack.online}",
            "E207",
            "Rename the device",
        ),
    ],
)
def test_mistakes_on_a_wire(text, code, words):
    [problem] = problems(RACK + text)
    assert (problem.code, words in str(problem)) == (code, True)


def test_they_change_neither_what_is_stored_nor_the_default_columns():
    with_device, without = (build(text + "inputs: {level: INT}").program for text in (RACK, ""))
    assert Layout(with_device).fingerprint == Layout(without).fingerprint
    assert [tag.name for tag in with_device.outputs()] == ["level"]


def test_they_replay_from_a_snapshot_through_a_macros_pin(tmp_path):
    macro = "macros: {M: {inputs: {ok: BOOL}, outputs: {o: not ok}}}\nblocks: {m: {type: M, ok: rack.online}}\n"
    plc = controller(RACK + macro + "outputs: {o: m.o}")
    plc["rack.online"] = True
    online = plc.snapshot()
    plc["rack.online"] = False
    plc.restore(online)
    plc.step()
    plc.save_recording(tmp_path / "run.jsonl")
    recording = Recording(tmp_path / "run.jsonl")
    replay = Replay(recording.header, recording)
    replay.run()
    assert (replay.checksums, replay.program.signal("rack.online").read(replay.machine.memory)) == (2, True)


def test_the_stored_sample_of_the_keys():
    [meter] = loader.load(ROOT / "tests/project/samples/format1/devices.yaml").program.interface.devices
    flags = dict.fromkeys(("rtu_framing", "gateway", "multiple_writes", "lenient", "on_change"), True)
    assert meter == Device("meter", "127.0.0.1:1502", connect_delay=2 * 10**9, request_gap=50 * 10**6, **flags)


@pytest.mark.parametrize(
    ("devices", "words"),
    [
        ("a: {tcp: ':1', framing: ascii}", "Write one of: tcp, rtu"),
        ("a: {rtu: COM1, framing: tcp}", "only RTU frames"),
        ("a: {tcp: ':1', framing: rtu, unit: 0}", "1 to 255"),
        ("a: {tcp: ':1', request_gap: 2m}", "0ms to 60s"),
        ("a: {tcp: ':1', write: never}", "always, on-change"),
        ("a: {tcp: ':1', gateway: true}, b: {tcp: ':1', gateway: true, framing: rtu}", "but not its framing"),
    ],
)
def test_mistakes_in_the_keys(devices, words):
    [problem] = problems(f"devices: {{{devices}}}")
    assert (problem.code, words in str(problem)) == ("E205", True)
