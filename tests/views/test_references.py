"""The cross-reference, the search for names and addresses, and the names of enumerations along wires."""

import re

import pytest

from plc.frontend.loader import load
from plc.model.program import UnknownSignal
from plc.model.program.references import Region
from plc.views.diagrams import instance_at
from plc.views.references import Catalog, cross_reference, describe_definition, find_names
from plc.views.references.uses import reached
from tests.iec.openplc import editor
from tests.support import shared_folder
from tests.views.accesses import Accesses
from tests.views.workshop import write_workshop

SHARED = (
    "plcopen/five-languages/plc.xml",
    "plcopen/dancing-lights/plc.xml",
    "sfc-il/sfc-beremiz-traffic-light/plc.xml",
    "sfc-il/sfc-qualifiers/program.st",
    "sfc-il/il-fwd-rev/program.st",
    "cases/v4-project/plant",
)


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return load(write_workshop(tmp_path_factory.mktemp("workshop")))


@pytest.fixture(scope="module")
def catalog(workshop):
    return Catalog(workshop.program)


def assert_agrees_with_the_ir(built):
    catalog = Catalog(built.program)
    assert catalog.program.signals == built.program.signals
    units = {unit.code: unit for unit in catalog.units}.values()
    for unit, part in zip(units, getattr(built, "parts", [built]), strict=True):
        accesses, code = Accesses(part.logic), unit.code
        stored = assert_lists_each(code, accesses.stores, is_write=True)
        assert_lists_each(code, accesses.loads, is_write=False)
        for use in code.program.references.uses:
            signals = code.signals.meeting(use.region)
            if use.is_write and signals and not use.region.repeats and not accesses.computed:
                assert stored.intersection(signals), signals[0].name
            assert_leads_to_its_name(catalog, catalog.entry(unit, use.path, use.spot), use, signals)


def assert_lists_each(code, accesses, is_write):
    """Gives the signals that they touch."""
    touched = set()
    for start, end, source in accesses:
        signals = code.signals.meeting(Region(start, end - start))
        touched.update(signals)
        # Without a source, it is the copy that shows a constant.
        for signal in (each for each in signals if each.is_wire and source):
            first, last = max(start, signal.offset), min(end, signal.offset + signal.type.size)
            regions = reached(code, [Region(first, last - first)], is_write)
            uses = [use for each in regions for use in code.uses.meeting(each)]
            assert any(use.is_write == is_write or keeps_state(code, use, source) for use in uses), (
                signal.name,
                source,
            )
    assert touched
    return touched


def keeps_state(code, use, source):
    """A timer, a set coil, an alarm or a chart reads what it wrote itself, and is listed only as the writer."""
    box = None if use.spot.box is None else code.program.diagrams[use.spot.key].boxes[use.spot.box]
    position = (box and box.source) or use.spot.position
    is_same_place = (position.file, position.line) == (source.start.file, source.start.line)
    return use.is_write and (is_same_place or (box is not None and (box.is_of_chart or box.type == "alarm")))


def assert_leads_to_its_name(catalog, entry, use, signals):
    if entry.path is None:
        assert "alarm" in entry.title
        return
    diagram = instance_at(catalog.program, entry.path).diagram
    if entry.line is None:
        assert diagram.boxes[entry.box].name in entry.title
    elif signals and not use.through:
        line = diagram.text.strip("\r\n").split("\n")[entry.line - diagram.first_line].casefold()
        assert any(word in line for each in signals for word in re.findall(r"\w+", each.name.casefold())), entry


@pytest.mark.parametrize("name", ["blackjack", "boiler", "mixer", "waterworks"])
def test_it_agrees_with_the_ir_of_a_bundled_project(name):
    assert_agrees_with_the_ir(load(name))


@pytest.mark.parametrize("name", SHARED)
def test_it_agrees_with_the_ir_of_other_peoples_programs(name):
    folder, _, rest = name.partition("/")
    assert_agrees_with_the_ir(load(shared_folder(folder) / rest))


def test_it_agrees_with_the_ir_of_every_language(workshop):
    assert_agrees_with_the_ir(workshop)


def places(entries):
    return [" | ".join(filter(None, (each.title, each.text, each.through))) for each in entries]


def test_it_sees_through_ports_and_copies(catalog):
    assert places(cross_reference(catalog, "line.jog").readers)[-2:] == [
        "1.wait TON in line.guard | in: raw | through line.guard.raw",
        "Stage in line.stage | busy := go; | through line.stage.go",
    ]
    assert places(cross_reference(catalog, "line.last").writers) == [
        "output last in line | from: doubled.result.2",
        "1.twice MUL in line.doubled.2 | out",
    ]
    element = cross_reference(catalog, "LINE.levels[1]")
    assert places(element.readers)[1:] == ["1.twice MUL in line.doubled.1 | in1: number"]
    assert places(element.outside_writers)[0] == "Modbus clients | holding 11 of unit 1"
    assert places(cross_reference(catalog, "line.latch.q1").readers) == ["3.gate AND in line | in3: prev latch.q1"]
    assert places(cross_reference(catalog, "line.echo").writers) == ["output echo in line | follow: parts.cv"]
    assert "alarm jammed in line | when: parts.q" in places(cross_reference(catalog, "line.parts.q").readers)
    assert not cross_reference(catalog, "line.lamp").outside_writers


def test_it_tells_instances_elements_and_members_apart(catalog):
    inside = "Filler in plant.main.second | tank.level := rate; | as the VAR_IN_OUT tank"
    assert [each for each in places(cross_reference(catalog, "plant.tanks[2].level").writers) if "Filler" in each] == [
        inside
    ]
    assert not cross_reference(catalog, "plant.tanks[3].level").writers
    assert places(cross_reference(catalog, "plant.tanks[3].light").writers) == [
        "Main in plant.main | tanks[at_tank].light := lights[0]; | if the index chooses it"
    ]
    assert not cross_reference(catalog, "plant.outputs[0]").writers
    assert len(cross_reference(catalog, "plant.tanks[1]").writers) == 3
    gain = cross_reference(catalog, "plant.gain")
    assert [(each.path, each.line, each.file) for each in gain.writers] == [("plant.sequence.Lower", 56, "plant.st:56")]
    assert places(gain.readers) == [
        "Scale | Scale := raw * gain;",
        "transition Waiting → Loud in plant.sequence | gain > 5",
    ]
    with pytest.raises(UnknownSignal, match=r"plant\.gain"):
        cross_reference(catalog, "plant.gian")


def test_it_follows_locations_and_links(catalog):
    motor = cross_reference(catalog, "plant.motor")
    assert (motor.location, places(motor.readers)) == ("%QX0.0", ["Listed in plant.listed | LD running"])
    assert "line.remote" in [each.signal for each in motor.outside_readers]
    remote = cross_reference(catalog, "line.remote")
    assert places(remote.writers) == ["Main in plant.main | motor := TRUE; | through plant.motor"]
    assert not [each for each in remote.outside_writers if "line.remote" in each.text]


def test_it_names_a_field_device(tmp_path):
    (tmp_path / "project.yaml").write_text(
        'devices: {rack: {tcp: "127.0.0.1:1"}}\n'
        "inputs: {level: {type: INT, field: {device: rack, modbus: input 3}}}\n"
        "outputs: {copy: {from: level, field: {device: rack, modbus: holding 1}}}\n"
    )
    catalog = Catalog(load(tmp_path).program)
    assert places(cross_reference(catalog, "level").outside_writers) == ["The field device rack | input 3"]
    assert "The field device rack | holding 1" in places(cross_reference(catalog, "level").outside_readers)
    assert [each.title for each in find_names(catalog, "30004", 9)] == ["level"]


def test_it_finds_the_rung_in_a_folder(tmp_path):
    rungs = [editor.Rung(), editor.Rung()]
    for rung, coil in zip(rungs, "bc", strict=True):
        rung.coil(coil, rung.contact("a", rung.rail))
    editor.save(tmp_path, {"pous/programs/main.ld": editor.drawn("a, b, c : BOOL;", *rungs)})
    catalog = Catalog(load(tmp_path).program)
    assert places(cross_reference(catalog, "a").readers) == ["rung 1, contact a", "rung 2, contact a"]
    assert places(cross_reference(catalog, "c").writers) == ["rung 2, coil c"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("%qx0.0", ["plant.motor", "plant.running", "rungs.lamp"]),
        ("%I0.0", ["rungs.button"]),
        ("%QW5", ["plant.outputs[1]"]),
        ("%QW7", []),
        ("Holding  1", ["line.wanted"]),
        ("40002", ["line.wanted"]),
        ("400012", ["line.levels[1]"]),
        ("coil 4", ["line.panel.start"]),
        ("limit", ["limit", "LIMIT"]),
        ("DELAY", ["guard.delay"]),
        ("unused", ["Unused"]),
        ("belt is", ["line.jammed"]),
        ("overfull", ["plant.overfull"]),
        ("phase#Warming_up", ["line.wanted", "line.shown", "line.state.out"]),
        ("amber", [*(f"plant.tanks[{at}].light" for at in (1, 2, 3)), "plant.lights"]),
    ],
)
def test_a_search_finds(catalog, text, titles):
    assert [each.title for each in find_names(catalog, text, 9)] == titles


def test_a_parameter_shows_the_value_that_was_set():
    catalog = Catalog(load("blackjack", {"dealer_stands_on": "16"}).program)
    found = describe_definition(catalog, find_names(catalog, "dealer_stands_on", 1)[0].id)
    assert found.value == "16"
    assert found.uses
    assert all("dealer_stands_on" in each.text for each in found.uses)


def test_a_line_of_any_file_leads_to_its_box(catalog):
    assert catalog.entry_at("line.yaml", 28, "line.doubled.1.result").path == "line.doubled.1"
    coil = cross_reference(catalog, "rungs.lamp").writers[0]
    assert catalog.entry_at("rungs.xml", int(coil.file.partition(":")[2]), "").box == coil.box


def test_names_follow_the_wires_and_leave_the_signals_as_they_were(tmp_path):
    (tmp_path / "project.yaml").write_text(
        "enums: {phase: [idle, busy], side: [left_hand, right_hand]}\n"
        "inputs: {go: BOOL, asked: UINT, count: UINT}\n"
        "macros: {Pass: {inputs: {given: UINT}, outputs: {same: given}}}\n"
        "blocks:\n"
        "  state: {type: SEL, g: go, in0: prev state.out, in1: phase#busy}\n"
        "  inner: {type: Pass, each: 2, given: state.out}\n"
        "  is_left: {type: EQ, in: [asked, side#left_hand]}\n"
        "  mixed: {type: SEL, g: go, in0: state.out, in1: side#right_hand}\n"
        "  more: {type: ADD, in: [state.out, count]}\n"
        "outputs: {all: inner.same}\n"
    )
    program = load(tmp_path).program
    names = ("state.out", "state.out$prev", "inner.1.given", "all[1]", "asked", "mixed.out", "more.out", "count")
    shown = [program.value_name(program.signal(name), 1) for name in names]
    assert shown == ["busy", "busy", "busy", "busy", "right hand", None, None, None]
    assert not any(signal.labels for signal in program.signals.values())
