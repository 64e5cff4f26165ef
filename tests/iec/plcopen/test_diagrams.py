import itertools

from tests.iec.plcopen.sheets import Sheet, build, pou, project, start, tag, wires


def drawing(xml, name="Main"):
    return build(xml).program.diagrams[name]


def test_boxes_and_wires_keep_the_authors_layout():
    sheet = Sheet()
    contact = sheet.contact("a", sheet.rail(), negated="true", at=(100, 50))
    route = tag("connection", tag("position", x=300, y=60), tag("position", x=140, y=60), refLocalId=contact.key)
    sheet.add("coil", tag("connectionPointIn", route), tag("variable", "x"), storage="set", at=(300, 50))
    sheet.add("comment", tag("content", "Starts &lt;b&gt;"))
    found = drawing(project(pou(sheet, "a x: BOOL")))
    assert [(box.kind, box.name, box.modifier) for box in found.boxes] == [
        ("rail", "", ""),
        ("contact", "a", "negated"),
        ("coil", "x", "set"),
        ("comment", "", ""),
    ]
    assert (found.boxes[1].place, found.boxes[3].doc) == ((100, 50, 40, 20), "Starts <b>")
    assert (found.wires[1].source, found.wires[1].target) == ((1, 0), (2, 0))
    assert found.wires[1].points == ((140, 60), (300, 60))


def test_the_wires_of_a_rung_show_how_far_the_power_gets():
    sheet = Sheet()
    sheet.coil("x", sheet.contact("c", sheet.contact("b", sheet.contact("a", sheet.rail()))))
    xml = project(pou(sheet, "a b c x: BOOL"))
    plc = start(xml)
    plc.write({"a": True, "b": False, "c": True})
    assert [plc[wire.signal] for wire in drawing(xml).wires[1:]] == [True, False, False]


def test_pins_and_connectors_name_live_signals():
    sheet = Sheet("FBD")
    sheet.add("connector", wires(sheet.block("ADD", {"IN1": "m", "IN2": "1"}).OUT), name="sum")
    sheet.output("n", sheet.block("twice: Double", {"given": sheet.add("continuation", name="sum")}, "made").made)
    inside = Sheet("FBD")
    inside.output("made", inside.block("MUL", {"IN1": "given", "IN2": "2"}).OUT)
    block = pou(inside, name="Double", kind="functionBlock", inputVars="given: INT", outputVars="made: INT")
    xml = project(pou(sheet, "m n: INT; twice: Double"), block)
    plc, found = start(xml), drawing(xml)
    plc["m"] = 4
    assert [wire.signal and plc[wire.signal] for wire in found.wires] == [4, None, 5, 5, 10]
    assert [(box.number, box.type, box.diagram) for box in found.boxes if box.kind == "block"] == [
        (1, "ADD", None),
        (2, "Double", "Double"),
    ]
    assert plc["twice." + drawing(xml, "Double").wires[-1].signal] == 10


def test_a_wire_that_carries_the_last_scans_value_is_marked():
    sheet = Sheet("FBD")
    given = sheet.input("a")
    sheet.output("x", sheet.block("OR", {"IN1": given, "IN2": sheet.next.OUT}).OUT)
    assert [wire.feedback for wire in drawing(project(pou(sheet, "a x: BOOL"))).wires] == [False, True, False]


def test_a_cfc_gets_sizes_and_loses_its_junctions():
    sheet = Sheet("CFC")
    given = sheet.add("connector", wires(sheet.input("a", at=(2, 3))), name="")
    sheet.output("x", sheet.block("timer: TON", {"IN": given}, "Q ET", at=(10, 1), order=1).Q, at=(20, 3), order=2)
    found = drawing(project(pou(sheet, "a x: BOOL; timer: TON"), product="CODESYS"))
    source, timer, _ = found.boxes
    assert source.place.y + source.outputs[0].at[1] == timer.place.y + timer.inputs[0].at[1]
    assert all(left.place.x + left.place.width < right.place.x for left, right in itertools.pairwise(found.boxes))
    assert [(wire.source, wire.target) for wire in found.wires] == [((0, 0), (1, 0)), ((1, 0), (2, 0))]


def test_rungs_without_positions_are_laid_out_from_the_top():
    sheet = Sheet(step=0)
    rail = sheet.rail()
    sheet.coil("x", sheet.contact("c", sheet.contact("a", rail), sheet.contact("b", rail)))
    sheet.coil("y", sheet.block("timer: TON", {"IN": rail, "PT": "T#1s"}, "Q ET", written={"ET": "t"}).Q)
    found = drawing(project(pou(sheet, "a b c x y: BOOL; t: TIME; timer: TON"), product="CODESYS"))
    at = {box.name: box.place for box in found.boxes}
    assert at["a"].y == at["c"].y == at["x"].y < at["b"].y < at["timer"].y < at["y"].y < at["t"].y
    assert at["a"].x == at["b"].x < at["c"].x < at["x"].x
    for first, second in itertools.combinations(at.values(), 2):
        assert any(
            one.x + one.width <= other.x or one.y + one.height <= other.y
            for one, other in ((first, second), (second, first))
        )
