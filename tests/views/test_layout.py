"""Whatever the diagram, the layout shows each wire truly, and nothing covers anything else."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.frontend import loader
from plc.model.program import Box, Diagram, Pin, Rectangle, Wire
from plc.model.sources import bundled_projects
from plc.views.diagrams import authored, automatic
from tests.support.quick import trials
from tests.support.strategies import long_lists, one_in


@st.composite
def diagrams(draw):
    """Most wires come from one of the last few boxes, and some are feedback."""
    boxes = [Box(f"i{n}", "BOOL", "input", outputs=(Pin("", f"i{n}"),)) for n in range(2)]
    pin_counts = draw(long_lists(st.tuples(st.integers(0, 4), st.integers(1, 3)), 1, 30))
    for n, (input_count, output_count) in enumerate(pin_counts):
        inputs = tuple(Pin(f"in{pin}") for pin in range(input_count))
        outputs = tuple(Pin(f"q{pin}", f"b{n}.q{pin}") for pin in range(output_count))
        boxes.append(Box(f"b{n}", "ANY", "block", n + 1, inputs, outputs))
    sources, wires = len(boxes), []
    boxes += [Box(f"o{n}", "BOOL", "output", inputs=(Pin(""),)) for n in range(3)]
    for target, box in enumerate(boxes):
        for pin in [*range(len(box.inputs)), *([0] if box.inputs and draw(one_in(10)) else [])]:
            source = min(sources - 1, max(0, target + draw(st.integers(-6, 1))))
            output = draw(st.integers(0, len(boxes[source].outputs) - 1))
            wires.append(Wire((source, output), (target, pin), boxes[source].outputs[output].signal, source >= target))
    return Diagram("random", tuple(boxes), tuple(wires))


def stretches(net):
    return [sorted(pair) for line in net.lines for pair in pairwise(line)]


def touches(stretch, point):
    return all(low <= at <= high for low, high, at in zip(*stretch, point, strict=True))


def reached(nets, start):
    """The stretches that one can follow from a point, turning only at an end or at a junction's dot."""
    left, found = [each for net in nets for each in stretches(net)], [[start, start]]
    turns = [point for each in left for point in each] + [point for net in nets for point in net.junctions]
    for known in found:
        points = [point for point in turns if touches(known, point)]
        found += [each for each in left if any(touches(each, point) for point in points)]
        left = [each for each in left if each not in found]
    return found


def check(diagram):
    sheet = automatic.lay_out(diagram, lambda signal: 4)
    figures = {figure.index: figure for figure in sheet.figures}
    assert {index for index, box in enumerate(diagram.boxes) if box.kind != "input"} <= figures.keys()

    for wire in diagram.wires:
        target = figures[wire.target[0]]
        rows = [row for row in target.inputs if row.pin is target.box.inputs[wire.target[1]]]
        if not any(row.flag and (row.flag.signal, row.flag.feedback) == (wire.signal, wire.feedback) for row in rows):
            source = figures[wire.source[0]]
            start = (source.place.x + source.place.width, source.place.y + source.outputs[wire.source[1]].y)
            way = reached([net for net in sheet.nets if net.signal == wire.signal], start)
            own = [
                each for net in sheet.nets if net.feedback == wire.feedback for each in stretches(net) if each in way
            ]
            assert any(touches(each, (target.place.x, target.place.y + row.y)) for each in own for row in rows), wire

    places = [[(x, y), (x + width, y + height)] for x, y, width, height in (each.place for each in sheet.figures)]
    lines = [(net.signal, stretch) for net in sheet.nets for stretch in stretches(net)]
    assert all(start[0] == end[0] or start[1] == end[1] for _, (start, end) in lines)
    assert all(min(shared(*pair)) <= 0 for pair in combinations(places, 2))
    assert not [line for _, line in lines for place in places if min(shared(line, place)) >= 0 and inside(line, place)]
    for (one, first), (other, second) in combinations(lines, 2):
        if one != other and min(overlap := shared(first, second)) >= 0:
            assert max(overlap) == 0, (one, other)
            assert not any(touches(a, end) for a, b in ((first, second), (second, first)) for end in b), (one, other)


def shared(one, other):
    return [min(one[1][axis], other[1][axis]) - max(one[0][axis], other[0][axis]) for axis in (0, 1)]


def inside(line, place):
    return all(line[0][axis] < place[1][axis] and place[0][axis] < line[1][axis] for axis in (0, 1))


@settings(max_examples=trials(50))
@given(diagrams())
def test_random_diagrams(diagram):
    check(diagram)


@pytest.mark.parametrize("project", bundled_projects())
def test_the_bundled_projects(project):
    for diagram in loader.load(project).program.diagrams.values():
        check(diagram)


def test_a_block_with_thousands_of_readers_is_drawn_with_flags():
    outputs = [Box(f"o{n}", "BOOL", "output", inputs=(Pin(""),)) for n in range(2000)]
    wires = tuple(Wire((0, 0), (n, 0), "b.q") for n in range(1, 2001))
    diagram = Diagram("fan", (Box("b", "NOT", number=1, outputs=(Pin("q", "b.q"),)), *outputs), wires)
    sheet = automatic.lay_out(diagram, lambda signal: 1)
    assert sum(bool(row.flag) for figure in sheet.figures for row in figure.inputs) > 1900


def test_an_authors_layout_is_kept():
    boxes = (
        Box("", "", "rail", outputs=(Pin("", at=(3, 20)),), place=Rectangle(-100, 0, 3, 80)),
        Box("a", "", "contact", inputs=(Pin("", at=(0, 8)),), place=Rectangle(0, 12, 21, 16)),
        Box("b", "", "contact", inputs=(Pin("", at=(0, 8)),), place=Rectangle(0, 52, 21, 16)),
    )
    branch = ((-97, 20), (-40, 20), (-40, 60), (0, 60))
    wires = (Wire((0, 0), (1, 0), points=((-97, 20), (0, 20))), Wire((0, 0), (2, 0), points=branch))
    sheet = authored.lay_out(Diagram("rung", boxes, wires), lambda signal: 1)
    x, y = sheet.figures[1].place.x, sheet.figures[1].place.y - 12
    assert [(each.place.x - x, each.place.y - y) for each in sheet.figures] == [(-100, 0), (0, 12), (0, 52)]
    (net,) = sheet.nets
    assert net.is_powered
    assert net.lines[1] == [(px + x, py + y) for px, py in branch]
    assert net.junctions == [(x - 40, y + 20)]
