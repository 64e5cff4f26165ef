"""A draft is drawn whole whatever is wrong with it, and each problem is on its own box."""

import random
import shutil

import pytest

from plc.frontend.loader import build
from plc.library.blocks import block_names
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.sources import bundled
from plc.protocols.web.editing.sketch_answers import palette_json, problems_json
from tests.editing.test_fits import COUNT, MIXED
from tests.editing.test_places import CONVEYOR, ROUNDS, check_picture
from tests.support.sketches import Page


@pytest.fixture
def open_page(tmp_path):
    def open_page(text, macro="", **files):
        for name, content in {"project_yaml": text, **files}.items():
            (tmp_path / name.replace("_", ".")).write_text(content, encoding="utf-8")
        return Page(tmp_path, macro)

    return open_page


def names(pins):
    return [pin["name"] for pin in pins]


def test_every_mistake_is_told_once_and_on_its_own_pin(open_page):
    page = open_page("""\
inputs: {flag: BOOL, level: REAL, odd: REEL}
blocks:
  fresh: {type: ADD}
  after: {type: GT, in: [fresh, 5000000000]}
  wrong: {type: SEL, g: level, in0: nosuch, in1: fresh}
  timer: {type: TON, in: level}
  misspelt: {type: TON, inn: flag, pt: level}
  alien: {type: FOO, a: nothing, b: flag}
  reader: {type: AND, in: [alien.x, odd, timer.q, level]}
  early: {type: NOT, in: late}
  late: {type: RS, s: timer.et}
  no type: {s: flag}
alarms:
  hot: {of: flag, high: 5}
  bare: {}
outputs:
  one: {from: late.q1, modbus: coil 0}
  two: {from: reader, modbus: coil 1}
  three: {from: flag, modbus: coil 0}
  empty: {type: BOOL}
""")
    assert page.problems() == {
        ("E206", "input:odd", None),
        ("E308", "block:fresh", "in1"),
        ("E304", "block:wrong", "g"),
        ("E301", "block:wrong", "in0"),
        ("E308", "block:timer", "pt"),
        ("E304", "block:timer", "in"),
        ("E307", "block:misspelt", "inn"),
        ("E304", "block:misspelt", "pt"),
        ("E306", "block:alien", None),
        ("E301", "block:alien", "a"),
        ("E308", "block:reader", "in4"),
        ("E303", "block:early", "in"),
        ("E304", "block:late", "s"),
        ("E204", "block:no type", None),
        ("E304", "alarm:hot", "of"),
        ("E202", "alarm:bare", "when"),
        ("E402", "output:three", None),
        ("E402", "output:one", None),
        ("E202", "output:empty", "from"),
    }
    assert names(page.boxes["block:alien"]["inputs"]) == ["a", "b"]
    assert page.pin("block:reader", "in1")["source"] == ["block:alien", "x"]
    assert names(page.boxes["block:misspelt"]["inputs"]) == ["in", "pt", "inn"]
    check_picture(page)


def test_pins_have_their_types_wires_and_constants(open_page):
    page = open_page(MIXED, count_st=COUNT)
    assert page.problems() == set()
    keys = ("type", "wire", "constant", "inverted", "prev", "spare")

    def described(key, name):
        return tuple(map(page.pin(key, name).get, keys))

    assert described("block:wait", "in") == ("BOOL", "flag", None, True, False, False)
    assert described("block:wait", "pt") == ("TIME", None, "settle", False, False, False)
    assert described("block:next", "in1") == ("SINT", "total", None, False, True, False)
    assert described("block:next", "in3") == ("SINT", None, None, False, False, True)
    assert described("block:is_auto", "in2")[1:3] == (None, "auto")
    assert described("block:daily", "weekdays")[2] == "sat, sun"
    assert [pin["item"] for pin in page.boxes["block:listed"]["inputs"]] == [0, 1, 2, 3]
    assert [(pin["wire"], pin["type"]) for pin in page.boxes["block:pairs"]["outputs"]] == [
        ("pairs.out", "REAL[3]"),
        ("pairs.sum", "INT[3]"),
    ]
    assert names(page.boxes["block:counted"]["inputs"]) == ["up", "step"]
    assert page.pin("input:by_hand", "follow")["source"] == ["block:smooth", "out"]
    assert page.boxes["output:text"]["settings"] == {"from": "shown"}
    assert page.sketch["enums"] == {"Mode": ["slow", "fast"]}
    check_picture(page)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_damaged_file_is_drawn_or_explained_and_keeps_the_compilers_problems(open_page, seed):
    page, chance = open_page(MIXED, count_st=COUNT), random.Random(seed)
    words = MIXED.replace(",", " ").replace("}", " ").replace("]", " ").replace("{", " ").replace("[", " ").split()
    for _ in range(10):
        text = MIXED
        for _ in range(chance.randint(1, 3)):
            old = chance.choice(words)
            others = [each for each in words if each.endswith(":") == old.endswith(":")]
            new = chance.choice([*chance.sample(others, 4), *([] if old.endswith(":") else ["", "[]", "{}", "[[1]]"])])
            at = text.find(old, chance.randrange(len(text)))
            text = text if at < 0 else text[:at] + new + text[at + len(old) :]
        page.write(text)
        try:
            found = build(page.sources.with_texts({})).program.warnings
        except ProjectError as error:
            found = error.problems
        shown = {(each["line"], each["code"]) for each in page.sketch["problems"]}
        real = {(each.position.line, each.code) for each in found if each.is_error}
        assert {line for line, _ in real} <= {line for line, _ in shown}, text
        assert real or not any(each["is_error"] for each in page.sketch["problems"]), text
        if page.sketch["drawn"]:
            box = chance.choice([box for box in page.boxes.values() if box["inputs"]])
            assert page.fits(box["key"], "input", box["inputs"][0]["name"])["fits"]


def test_a_syntax_error_is_told_with_its_line(open_page):
    page = open_page(CONVEYOR.replace("  guard: BOOL", "\tguard: BOOL"))
    assert (page.sketch["editable"], page.sketch["drawn"]) == (True, False)
    assert page.sketch["reason"] == "Line 4 of project.yaml cannot be read: this line is indented with a tab."


def test_the_marks_of_a_merge_are_named(open_page):
    page = open_page("blocks:\n<<<<<<< mine\n  a: {type: RS}\n=======\n  a: {type: SR}\n>>>>>>> theirs\n")
    assert page.sketch["reason"] == "Line 2 of project.yaml cannot be read: a merge has left two versions here."


def test_a_hint_on_a_box_says_what_to_do_on_the_board(open_page):
    page = open_page(
        "macros:\n  M: {parameters: {n: INT}, outputs: {out: n}}\n"
        "blocks:\n  a: {type: GT, in: [1]}\n  b: {type: NOT, in: c}\n  c: {type: RS}\n  d: {type: HYSTERESIS}\n"
        "  e: {type: M}\n  f: {type: SELECTOR, in: 1}\n"
        "outputs:\n  o: {}\nalarms:\n  x: {}\n  y: {of: 1}\n"
    )
    hints = {each["box"]: each["hint"] for each in page.sketch["problems"]}
    wanted = {"block:a": "Wire its next pin", "block:b": "press Prev", "block:d": "red pin", "block:e": "'Option n'"}
    wanted |= {"block:f": "'Option ", "output:o": "Drag a wire", "alarm:x": "Wire a BOOL", "alarm:y": "Select one"}
    assert {box: hints[box] for box, words in wanted.items() if words not in hints[box]} == {}
    assert any("'in', 'high' and 'low'" in each["message"] for each in page.sketch["problems"])


def test_more_errors_than_the_compiler_reports_are_all_drawn(open_page):
    page = open_page("blocks:\n" + "".join(f"  b{at}: {{type: NOT}}\n" for at in range(210)))
    assert all(box["problems"] for box in page.boxes.values())


def test_too_many_boxes_are_refused(open_page):
    page = open_page("inputs: {" + ", ".join(f"i{at}: BOOL" for at in range(3001)) + "}")
    assert page.sketch["reason"].startswith("The editor draws up to 3,000 boxes")


def test_an_alias_shows_its_mistake_on_every_box_that_has_it(open_page):
    page = open_page("blocks:\n  one: &same {type: NOT, in: nosuch}\n  two: *same\n  one: {type: TON}\n")
    assert page.problems() == {("E301", "block:one", "in"), ("E301", "block:two", "in"), ("E103", "block:one", None)}


MACROS = """\
macros:
  Empty:
  Inner:
    parameters: {n: UINT}
    inputs: {x: BOOL}
    blocks:
      count: {type: CTU, cu: x, pv: n}
      broken: {type: NOT}
    outputs: {done: count.q, other: broken}
  Outer:
    blocks:
      inner: {type: Inner, x: true}
"""


def test_a_macro_is_drawn_though_it_is_empty_unused_or_lacks_a_parameter(open_page):
    text = "include: [more.yaml]\nblocks:\n  outer: {type: Outer}\n"
    top = open_page(text, more_yaml=MACROS)
    assert (top.boxes["block:outer"]["opens"], top.boxes["block:outer"]["errors_inside"]) == ("Outer", 2)
    assert (open_page(text, "empty").sketch["drawn"], open_page(text, "empty").boxes) == (True, {})
    outer = open_page(text, "Outer").boxes["block:inner"]
    assert (names(outer["inputs"]), names(outer["outputs"])) == (["x"], ["done", "other"])
    inner = open_page("include: [more.yaml]\n", "Inner")
    assert inner.sketch["file"] == "more.yaml"
    assert [key for key, box in inner.boxes.items() if box["problems"]] == ["block:broken"]
    assert open_page(text, "Gone").sketch["reason"] == "There is no macro named 'Gone'."


def test_what_is_kept_of_other_files_follows_their_changes(open_page):
    macros = "macros:\n  Wait:\n    blocks: {t: {type: TON, in: true, pt: delay}}\n    outputs: {q: t.q}\n"
    text = "include: [more.yaml, count.st]\nparameters: {delay: {type: TIME, default: 1s}}\n"
    page = open_page(text + "blocks: {w: {type: Wait}, c: {type: Count}}\n", more_yaml=macros, count_st=COUNT)
    assert page.problems() == set()
    page.change("{type: TIME, default: 1s}", "{type: BOOL, default: true}")
    assert page.problems() == {("E304", "block:t", "pt")}
    page.change("{type: BOOL, default: true}", "{type: TIME, default: 1s}")
    page.write(page.text + "macros:\n  TON: {}\n")
    assert ("E307", "block:t", "in") in page.problems()
    page.sources = page.sources.with_texts({"count.st": COUNT.replace("step", "stride")})
    page.draw()
    assert names(page.boxes["block:c"]["inputs"]) == ["up", "stride"]


def test_the_later_stages_reach_their_boxes(open_page):
    def later(page):
        return {(each["code"], each["box"]) for each in problems_json(page.sources, "")["problems"]}

    screen = "picture: a.svg\nelements:\n  knob: {toggle: running}\n"
    picture = '<svg xmlns="http://www.w3.org/2000/svg"><rect id="knob"/></svg>'
    assert {
        box for _, box in later(open_page(CONVEYOR + "screen: screen.yaml\n", screen_yaml=screen, a_svg=picture))
    } == {"output:running"}
    big = (
        "  big: {type: ARRAY_MEMORY, each: 99, index: 0, value: 1.0, write: guard, with: {size: 65535, type: LREAL}}\n"
    )
    assert later(open_page(CONVEYOR.replace("outputs:", big + "outputs:"))) == {("E105", "block:big")}
    alarms = "alarms:\n  a: {when: guard, modbus: discrete 4}\n  b: {when: guard, modbus: discrete 4}\n"
    page = open_page(CONVEYOR + alarms)
    assert ("E402", "alarm:b") in later(page)
    assert page.sketch["free"]["discrete"] == 5


def test_a_projects_text_stays_text(open_page):
    page = open_page('blocks:\n  "<b>": {type: "<i>", doc: "<u>", "<p>": "<s>"}\n  ok: {type: MOVE, in: "<s> &"}\n')
    markup = "".join(piece for _, piece in page.sketch["picture"]["boxes"])
    assert not any(f"<{tag}>" in markup for tag in "biups")
    assert "&lt;s&gt; &amp;" in markup


def test_a_program_in_the_iec_languages_names_its_files(open_page, tmp_path):
    program = "PROGRAM p VAR x : BOOL; END_VAR x := NOT x; END_PROGRAM\n"
    for page in (open_page("program: main.st\n", main_st=program), Page(tmp_path / "main.st")):
        assert (page.sketch["editable"], page.sketch["drawn"]) == (False, False)
        assert "main.st" in names(page.sketch["files"])
        with pytest.raises(PlcError, match="no blocks to draw"):
            palette_json(page.sources, "")


def test_a_system_is_edited_member_by_member(tmp_path):
    system = shutil.copytree(bundled("projects") / "waterworks", tmp_path / "waterworks")
    top = Page(system).sketch
    assert not top["editable"]
    assert top["members"][0] == {"name": "north", "file": "station/project.yaml", "editable": True}
    north = Page(system, member="north")
    assert (north.sketch["file"], north.problems()) == ("station/project.yaml", set())
    check_picture(north)


def test_a_bundled_macro_is_read_only(open_page):
    page = open_page('include: ["bundled:cards/hand.yaml"]\n')
    assert not page.sketch["read_only"]
    assert page.sketch["macros"] and all(each["read_only"] for each in page.sketch["macros"])


def test_the_palette_has_the_library_the_macros_and_the_pous(open_page):
    page = open_page("include: [more.yaml, count.st]\nenums: {Mode: [a]}\n", more_yaml=MACROS, count_st=COUNT)
    answer = palette_json(page.sources, "Inner")
    blocks = {each["type"]: each for each in answer["blocks"]}
    assert blocks.keys() == {*block_names(), "Empty", "Inner", "Outer", "Count"}
    assert all(blocks[name]["summary"] for name in block_names())
    assert [blocks[name]["group"] for name in ("TON", "CTU_INT", "TO_INT")] == [
        "Timers and pulses",
        "Counters",
        "Conversions",
    ]
    assert [(pin["name"], pin["type"], pin["required"]) for pin in blocks["TON"]["inputs"]] == [
        ("in", "BOOL", True),
        ("pt", "TIME", True),
    ]
    assert [(each["name"], each["required"]) for each in blocks["Inner"]["options"]] == [("n", True)]
    assert {name for name, each in blocks.items() if each["why_not"]} == {"Inner", "Outer"}
    assert names(blocks["Count"]["outputs"]) == ["total"]
    assert [each["key"] for each in answer["forms"]["input"]] == ["type", "length", "size", "default", "doc"]
    top = {each["key"]: each for each in palette_json(page.sources, "")["forms"]["input"]}
    assert (top["modbus"]["kind"], top["retain"]["kind"], top["type"]["choices"][-1]) == ("address", "flag", "Mode")


def test_a_librarys_pou_is_offered_before_anything_uses_it(open_page):
    page = open_page("libraries: [count.st]\nblocks: {a: {type: RS}}\n", count_st=COUNT)
    assert [each["type"] for each in palette_json(page.sources, "")["blocks"] if each["origin"] == "pou"] == ["Count"]
    page.change("RS", "Count")
    assert names(page.boxes["block:a"]["inputs"]) == ["up", "step"]


def test_every_library_block_is_drawn_with_no_wires(open_page):
    page = open_page("blocks:\n" + "".join(f"  b_{name}: {{type: {name}}}\n" for name in block_names()))
    for each in page.sketch["problems"]:
        assert "not connected" in each["message"] or "needs the option" in each["message"], each
    assert all(box["outputs"] or box["type"] == "SELECTOR" for box in page.boxes.values())
