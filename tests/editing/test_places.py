"""Boxes stay where they are, never overlap, and have their wires routed round them."""

import os
import random
import re
import shutil
from itertools import combinations, pairwise

import pytest

from plc.editing.edits import apply, read_edit
from plc.editing.sketch.outline import SECTIONS
from plc.model.diagnostics import PlcError
from plc.model.sources import bundled
from tests.support.sketches import Page

ROUNDS = int(os.environ.get("PLC_SKETCH_ROUNDS", 1))

CONVEYOR = """\
commands:
  panel: [start, stop]
inputs:
  guard: BOOL
blocks:
  wait: {type: TON, in: guard, pt: 50ms}
  halt: {type: OR, in: [panel.stop, not wait.q]}
  motor: {type: RS, s: panel.start, r1: halt.out}
outputs:
  running: motor.q1
"""


@pytest.fixture
def conveyor(tmp_path):
    (tmp_path / "project.yaml").write_text(CONVEYOR)
    return Page(tmp_path)


def routes_of(page):
    return [list(zip(flat[::2], flat[1::2], strict=True)) for flat in page.places["routes"]]


def overlap(one, other):
    return all(one[at] < other[at] + other[at + 2] and other[at] < one[at] + one[at + 2] for at in (0, 1))


def check_picture(page):
    boxes = list(page.boxes.values())
    titled = [
        (x, y - 16 * (height > 18 * max(len(box["inputs"]), 1)), width, height)
        for box in boxes
        for x, y, width, height in [box["place"]]
    ]
    assert not any(overlap(*pair) for pair in combinations([box["place"] for box in boxes], 2))
    assert not any(overlap(*pair) for pair in combinations(titled, 2))
    outputs = {(box["key"], pin["name"]): (pin["x"], pin["y"]) for box in boxes for pin in box["outputs"]}
    routes = {route[-1]: route for route in routes_of(page)}
    markup = "".join(piece for _, piece in page.sketch["picture"]["wires"] + page.sketch["picture"]["boxes"])
    shown = re.findall(r'data-wire="(\d+:\d+)"', markup)
    wired = {
        f"{at}:{row}": pin for at, box in enumerate(boxes) for row, pin in enumerate(box["inputs"]) if pin["source"]
    }
    assert sorted(shown) == sorted(wired)  # each as a line or a flag, and once
    for pin in wired.values():
        if route := routes.get((pin["x"], pin["y"])):
            assert route[0] == outputs[tuple(pin["source"])]
    stretches = [
        (route[0], (min(x, to_x), min(y, to_y), abs(x - to_x), abs(y - to_y)))
        for route in routes.values()
        for (x, y), (to_x, to_y) in pairwise(route)
    ]
    assert not any(overlap(stretch, place) for _, stretch in stretches for place in titled)
    for (net, one), (other_net, other) in combinations(stretches, 2):
        for along in (0, 1) if net != other_net else ():
            is_in_line = one[3 - along] == other[3 - along] == 0 and one[1 - along] == other[1 - along]
            meets = one[along] <= other[along] + other[along + 2] and other[along] <= one[along] + one[along + 2]
            assert not (is_in_line and meets), f"the wires from {net} and {other_net} share a line"


def random_edit(page, chance, serial):
    boxes = list(page.boxes.values())
    blocks = [box["name"] for box in boxes if box["kind"] == "block"] or ["none"]
    some = chance.sample(blocks, min(len(blocks), chance.randint(1, 3)))
    box, pin = chance.choice([(box, pin) for box in boxes for pin in box["inputs"]] or [(None, None)])
    at = (box and {"section": SECTIONS[box["kind"]], "name": box["name"], "pin": pin["name"]}) or {}
    source = chance.choice([pin["wire"] for box in boxes for pin in box["outputs"]] or ["none"])
    named = chance.choice(boxes) if boxes else {"kind": "block", "name": "none"}
    return chance.choice(
        [
            *[{"kind": "add_block", "type": chance.choice(["AND", "TON", "PID", "CHOOSE", "ADD"])}] * 2,
            {"kind": "add", "section": "inputs", "settings": {"type": "BOOL"}},
            {"kind": "add", "section": "outputs", "settings": {"from": source}},
            {"kind": "add", "section": "alarms", "settings": {"when": source}},
            *[{"kind": "wire", **at, "source": source}] * 5,
            {"kind": "unwire", **at},
            {"kind": "invert", **at},
            {"kind": "constant", **at, "value": chance.choice(["1", "T#1h30m15s500ms"])},
            {
                "kind": "rename",
                "section": SECTIONS[named["kind"]],
                "name": named["name"],
                "to": f"n{serial}" * chance.randint(1, 5),
            },
            {"kind": "move", "names": some[:1], "before": chance.choice(blocks)},
            {"kind": "delete", "names": some[:1]},
            {"kind": "duplicate", "names": some},
            {"kind": "make_macro", "names": some},
        ]
    )


def edit_at_random(page, chance, steps):
    kinds, history = set(), []
    for serial in range(steps):
        before, sizes = page.corners(), {key: box["place"][2:] for key, box in page.boxes.items()}
        spot, luck, touched = [chance.randrange(900), chance.randrange(600)], chance.random(), set()
        if luck < 0.1 and history:  # an undo, by the text alone
            page.sources, touched = history.pop()
            page.draw()
        elif luck < 0.2 and before:
            touched = {key := chance.choice(list(before))}
            page.draw(moves={key: spot})
        else:
            edit = random_edit(page, chance, serial)
            try:
                edited = apply(read_edit(edit | {"macro": page.macro}), page.sources)
            except PlcError:
                continue
            kinds.add(edit["kind"])
            earlier, page.sources = page.sources, page.sources.with_texts(edited.files)
            page.draw(**({"drop": spot} if edit["kind"] in ("add_block", "duplicate") and luck < 0.7 else {}))
            touched = {f"{item.section[:-1]}:{item.name.casefold()}" for item in edited.touched}
            history.append((earlier, touched))
        for key in before.keys() & page.boxes.keys():
            # Even a box that the edit touches stays, unless it has grown or was dragged.
            has_grown = any(now > was for now, was in zip(page.boxes[key]["place"][2:], sizes[key], strict=True))
            if not (key in touched and (has_grown or 0.1 <= luck < 0.2 or not history)):
                assert page.corners()[key] == before[key], key
        check_picture(page)
    return kinds


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_random_edits_move_no_other_box(conveyor, seed):
    assert len(edit_at_random(conveyor, random.Random(seed), 70)) >= 9


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_random_edits_of_blackjack_move_no_other_box(tmp_path, seed):
    page = Page(shutil.copytree(bundled("projects") / "blackjack", tmp_path / "blackjack"))
    check_picture(page)
    assert len(edit_at_random(page, random.Random(seed), 6)) >= 2


def test_a_program_built_from_nothing_has_all_its_wires_drawn(tmp_path):
    (tmp_path / "project.yaml").write_text("format: 1\n")
    page = Page(tmp_path)
    assert (page.sketch["drawn"], page.boxes) == (True, {})
    page.write(CONVEYOR.partition("blocks")[0] + "blocks:\n")
    for block, spot in (
        ("wait: {type: TON", [250, 171]),
        ("halt: {type: OR", [400, 81]),
        ("motor: {type: RS", [560, 63]),
    ):
        page.write(f"{page.text}  {block}}}\n", drop=spot)
        assert list(page.corners()["block:" + block.partition(":")[0]]) == spot
    page.write(CONVEYOR.replace("wait.q]", "wait.q, prev motor.q1]"))
    check_picture(page)
    assert len(routes_of(page)) == 7
    (feedback,) = [piece for _, piece in page.sketch["picture"]["wires"] if "feedback" in piece]
    assert ">prev<" in feedback


def test_the_automatic_layout_draws_a_wire_that_branches_both_up_and_down():
    page = Page("blackjack", "StackReader")
    assert page.places["flags"] == page.places["blocked"] == []
    check_picture(page)


def test_a_renamed_box_keeps_its_place_and_its_wires(conveyor):
    before, routes = conveyor.corners(), routes_of(conveyor)
    conveyor.change("halt", "quit")
    assert conveyor.corners()["block:quit"] == before["block:halt"]
    assert routes_of(conveyor) == routes


def test_a_box_comes_back_where_it_was(conveyor):
    conveyor.draw(moves={"block:wait": [400, 405]})
    before = conveyor.corners()
    assert before["block:wait"] == (400, 405)
    conveyor.change("  wait: {type: TON, in: guard, pt: 50ms}\n", "")
    conveyor.write(CONVEYOR)
    assert conveyor.corners() == before


def test_the_places_outlive_a_syntax_error(conveyor):
    before = conveyor.corners()
    conveyor.change("50ms}", "50ms", drop=[5, 5])
    assert not conveyor.sketch["drawn"]
    assert "drop" not in conveyor.places
    conveyor.write(CONVEYOR)
    assert conveyor.corners() == before


def test_a_box_that_is_dropped_on_another_goes_beside_it(conveyor):
    x, y = conveyor.corners()["block:motor"]
    conveyor.change("outputs:", "  late: {type: TOF}\noutputs:", drop=[x, y])
    check_picture(conveyor)
    at = conveyor.corners()["block:late"]
    assert abs(at[0] - x) + abs(at[1] - y) < 130


def test_a_box_with_only_a_rough_place_leaves_the_wires_alone(conveyor):
    routes, (x, y) = routes_of(conveyor), routes_of(conveyor)[0][0]
    conveyor.change("outputs:", "  late: {type: TOF}\noutputs:", drop={"near": [x + 60, y]})
    assert routes_of(conveyor) == routes


def test_a_wire_gives_way_to_a_box_and_a_far_one_is_a_flag(conveyor):
    conveyor.draw(moves={"output:running": [1100, conveyor.pin("output:running", "from")["y"] - 8]})
    conveyor.change("outputs:", "  late: {type: TOF}\noutputs:", drop=[800, conveyor.corners()["block:motor"][1]])
    check_picture(conveyor)
    assert len(routes_of(conveyor)) == 6
    conveyor.draw(moves={"output:running": [3000, 3000]})
    assert len(routes_of(conveyor)) == 5
    assert ">3.motor<" in conveyor.sketch["picture"]["boxes"][-1][1]


@pytest.mark.parametrize(
    "places",
    [
        [],
        {"colour": 1},
        {"boxes": []},
        {"boxes": {"block:wait": [1, 2]}},
        {"boxes": {"block:wait": [1e99, 0, 1, 1, ""]}},
        {"routes": [[0, 0, 5, 5]]},
        {"routes": [[0, 0, 900_000, 0]]},
        {"flags": [[1, 2, 3]]},
        {"moves": {"block:wait": ["1", 2]}},
        {"drop": [float("nan"), 0]},
        {"gone": {str(at): [0, 0, 1, 1, ""] for at in range(40_001)}},
    ],
    ids=lambda places: str(places)[:40],
)
def test_bad_places_are_refused(conveyor, places):
    with pytest.raises(PlcError, match="'places"):
        conveyor.answer(places)


def test_places_that_overlap_or_lie_off_the_sheet_are_put_right(conveyor):
    conveyor.places["boxes"] = {key: [-50, 7, *spot[2:]] for key, spot in conveyor.places["boxes"].items()}
    conveyor.draw(moves={"block:wait": [-(10**30), 10**400]})
    check_picture(conveyor)
    assert min(min(corner) for corner in conveyor.corners().values()) >= 0


def test_places_of_another_release_are_passed_over(conveyor):
    assert conveyor.answer({"version": 2, "anything": 1})["places"] == conveyor.places
