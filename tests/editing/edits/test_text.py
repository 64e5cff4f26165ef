"""How an edit fits into a file's layout."""

import json
from textwrap import dedent

import pytest

from plc.editing.edits.text import style
from tests.editing.edits.editing import Draft

TIMER = "blocks:\n  ton1: {type: TON}\n"
COMMENTED = """\
blocks:
  # The first group
  a: {type: OR}
  # About b
  b: {type: OR}  # beside b,
                 # and more
  # old: {type: AND}
  c: {type: OR}

  # About d
  d:
    type: OR
    # inside d

  # --- A heading ---
  e: {type: OR}
  # The end

# What clients see
outputs: {y: true}
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", TIMER),
        ("# Mine\n\n", "# Mine\n\n" + TIMER),
        ("# Mine", "# Mine\n" + TIMER[:-1]),
        ("---\n# Mine\n...\n", "---\n# Mine\n" + TIMER + "...\n"),
        ("{}\n", TIMER),
        ("blocks:\n", TIMER),
        ("blocks: ~\n", TIMER),
        ("blocks: {}  # none\n", "blocks:  # none\n  ton1: {type: TON}\n"),
        ("blocks:\n  # Put them here\n", "blocks:\n  # Put them here\n  ton1: {type: TON}\n"),
        ("%YAML 1.1\n---\nname: a\n...\n", "%YAML 1.1\n---\nname: a\n\n" + TIMER + "...\n"),
        ("doc: |\n  🙂 й\n  # text\n", "doc: |\n  🙂 й\n  # text\n\n" + TIMER),
        ("name: a\n\n# Out\noutputs: {y: 1}\n", "name: a\n\n" + TIMER + "\n# Out\noutputs: {y: 1}\n"),
        (
            "inputs:\n    x: BOOL\noutputs:\n    y: x\n",
            "inputs:\n    x: BOOL\nblocks:\n    ton1: {type: TON}\noutputs:\n    y: x\n",
        ),
        ("Blocks:\n   a:\n      type: OR\n", "Blocks:\n   a:\n      type: OR\n   ton1:\n      type: TON\n"),
        ("blocks:\n\t# c\n  a:\xa0{ type: OR }\n", "blocks:\n\t# c\n  a:\xa0{ type: OR }\n  ton1: { type: TON }\n"),
        ("blocks: {a: {type: OR}}", "blocks: {a: {type: OR}, ton1: {type: TON}}"),
        ("blocks: {\n  a: {type: OR},\n}\n", "blocks: {\n  a: {type: OR},\n  ton1: {type: TON},\n}\n"),
        (
            "blocks:\n  a: {type: OR}\n\n  b: {type: OR}\n",
            "blocks:\n  a: {type: OR}\n\n  b: {type: OR}\n\n  ton1: {type: TON}\n",
        ),
        (
            "blocks:\n  a:      {type: OR}\n  longer: {type: OR}\n",
            "blocks:\n  a:      {type: OR}\n  longer: {type: OR}\n  ton1:   {type: TON}\n",
        ),
        ('{"name":"a"}', '{"name":"a","blocks":{"ton1":{"type":"TON"}}}'),
    ],
)
def test_a_new_block_follows_the_file(before, after):
    draft = Draft("")
    draft.sources.files["project.yaml"] = before.encode()
    draft.do("add_block", type="ton")
    assert draft.text == after


def test_json_stays_json():
    draft = Draft(json.dumps({"inputs": {"x": "BOOL"}, "blocks": {"a": {"type": "OR", "in": ["x", "x"]}}}, indent=2))
    draft.do("add_block", type="TON", settings={"in": "a", "pt": "5s", "retain": True, "doc": 'a "b"\n'})
    draft.do("paste", text="b: {type: AND, in: [a, 1]}  # remark\n")
    draft.do("make_macro", names=["a", "ton1"])
    assert draft.text == json.dumps(json.loads(draft.text), indent=2)
    assert draft.program().signals["macro1.ton1.q"].retain


def test_a_comment_goes_with_its_block_and_a_heading_stays():
    draft = Draft(COMMENTED)
    assert draft.do("delete", names=["b"]) == [
        "-  # About b",
        "-  b: {type: OR}  # beside b,",
        "-                 # and more",
    ]
    assert draft.do("delete", names=["a", "e"]) == ["-  a: {type: OR}", "-  e: {type: OR}"]
    assert draft.do("delete", names=["d"]) == ["-", "-  # About d", "-  d:", "-    type: OR", "-    # inside d"]


def test_comments_move_with_their_blocks():
    draft = Draft(COMMENTED)
    draft.do("move", names=["d", "b"], before="e")
    assert draft.text.startswith(
        dedent("""\
        blocks:
          # The first group
          a: {type: OR}
          # old: {type: AND}
          c: {type: OR}

          # --- A heading ---
          # About b
          b: {type: OR}  # beside b,
                         # and more
          # About d
          d:
            type: OR
            # inside d
          e: {type: OR}
          # The end
        """)
    )


def test_comments_go_into_a_macro_and_into_copies():
    draft = Draft(COMMENTED)
    assert draft.new("duplicate", names=["b"]) == ["# About b", "b2: {type: OR}  # beside b,", "# and more"]
    draft.do("make_macro", names=["d"])
    assert "    blocks:\n      # About d\n      d:\n        type: OR\n        # inside d\n" in draft.text


def test_the_comment_on_a_pin_outlives_its_wire():
    draft = Draft("blocks:\n  a:\n    type: RS\n    s: x  # why\n    doc: >  # folded\n      long\n      text\n")
    assert draft.do("unwire", name="a", pin="s") == ["-    s: x  # why", "+    # why"]
    assert draft.new("set", name="a", settings={"doc": "short"}) == ["# folded", "doc: short"]


def test_comments_keep_their_column():
    text = "inputs:\n  a: BOOL          # one\n  b: BOOL          # two\n"
    draft = Draft(text)
    assert draft.new("rename", section="inputs", name="a", to="abc") == ["abc: BOOL        # one"]
    assert draft.new("set", section="inputs", name="abc", settings={"unit": "%"}) == [
        'abc: {type: BOOL, unit: "%"}  # one'
    ]
    draft.do("set", section="inputs", name="abc", settings={"unit": None})
    draft.do("rename", section="inputs", name="abc", to="a")
    assert draft.text == text


def test_a_line_that_grows_too_long_gets_a_line_for_each_key():
    draft = Draft("blocks:\n  a: {type: OR, in: [x, y]}  # remark\n")
    assert len(draft.new("set", name="a", settings={"doc": "w" * 80})) == 1
    assert draft.new("set", name="a", settings={"doc": "w" * 99}) == [
        "a:  # remark",
        "type: OR",
        "in: [x, y]",
        "doc: " + "w" * 99,
    ]
    wide = Draft(f"doc: {'w' * 200}\nblocks:\n  a: {{type: OR}}\n")
    assert len(wide.new("set", name="a", settings={"doc": "w" * 150})) == 1


def test_quotes_follow_the_file_and_a_decimal_comma_is_left_alone():
    draft = Draft("inputs:\n  a: {type: REAL, max: 1,5, unit: 'm'}\n")
    assert draft.new("set", section="inputs", name="a", settings={"min": "0,5", "unit": "km", "doc": "it's, so"}) == [
        "a: {type: REAL, min: 0.5, max: 1,5, unit: 'km', doc: 'it''s, so'}"
    ]
    assert draft.program().signals["a"].maximum == 1.5


@pytest.mark.parametrize(
    "text", ["a: b", "a #b", "*x", "null", "- x", "x\ny", "a\xa0b", "{", "\\", "'\"", "\x07", "e\u0301", "?"]
)
@pytest.mark.parametrize("tag", ["a: {type: BOOL}", "a:\n    type: BOOL"])
def test_any_text_stays_that_text(tag, text):
    draft = Draft(f"inputs:\n  {tag}\n")
    draft.do("set", section="inputs", name="a", settings={"doc": text})
    assert draft.program().signals["a"].doc == text.replace("e\u0301", "é")


def test_an_edit_that_would_change_an_alias_is_refused():
    draft = Draft("inputs:\n  a: &tag {type: INT, unit: m}\n  b: *tag\n  c: {<<: *tag, doc: C}\n")
    for kind, keys in [
        ("set", {"name": "a", "settings": {"unit": "km"}}),
        ("delete", {"names": ["a"]}),
        ("move", {"names": ["a"]}),
    ]:
        assert "inputs.b refers to the anchor &tag" in draft.refusal(kind, section="inputs", **keys)
    assert "gets 'unit' from an anchor" in draft.refusal("set", section="inputs", name="c", settings={"unit": None})
    assert draft.new("set", section="inputs", name="b", settings={"doc": "B"}) == ["b: {<<: *tag, doc: B}"]
    assert draft.new("set", section="inputs", name="a", settings={"doc": "A"}) == [
        "a: &tag {type: INT, unit: m, doc: A}"
    ]
    assert draft.new("set", section="inputs", name="c", settings={"unit": "km"}) == ["c: {<<: *tag, doc: C, unit: km}"]


def test_a_shared_wire_is_renamed_once_but_not_for_another_macro():
    text = "inputs: {x: BOOL}\nblocks:\n  a: {type: OR, in: &both [x, x]}\n  b: {type: AND, in: *both}\n"
    draft = Draft(text)
    assert draft.new("rename", section="inputs", name="x", to="y") == [
        "inputs: {y: BOOL}",
        "a: {type: OR, in: &both [y, y]}",
    ]
    assert "anchor &both" in draft.refusal("invert", name="a", pin="in1")
    assert draft.new("invert", name="b", pin="in1") == ["b: {type: AND, in: [not y, y]}"]
    draft = Draft(text + "macros:\n  M: {inputs: {x: BOOL}, blocks: {c: {type: OR, in: *both}}}\n")
    assert "macros.M.blocks.c.in refers to the anchor" in draft.refusal("rename", section="inputs", name="x", to="y")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name: a\nblocks:\n  a: {type: OR\n  b: {type: OR}\n", "project.yaml, line 4: this is not valid YAML"),
        ("name: a\n---\nname: b\n", "line 3: a second YAML document"),
        ("name: a\ndoc: *nowhere\n", "line 2: no anchor"),
        ("name: a\ndoc: x\u2028y\n", "line 2: YAML does not allow"),
        ("doc: " + "[" * 900 + "]" * 900, "nested deeper"),
        ("- a\n", "line 1: expected keys and values"),
        ("blocks: [a]\n", "blocks must be keys and values"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(text, told):
    assert told in Draft(text).refusal("add_block", type="TON")


def test_a_text_that_would_be_read_otherwise_is_never_given(monkeypatch):
    monkeypatch.setattr(style, "needs_quotes", lambda text, in_flow: False)
    assert "would damage" in Draft(TIMER).refusal("set", name="ton1", settings={"doc": "one, two"})
