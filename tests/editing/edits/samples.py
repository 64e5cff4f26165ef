"""The bundled YAML projects, as they are and as other people would have laid them out."""

import itertools
import json
import re
from dataclasses import replace
from functools import cache

import yaml

from plc.frontend import loader
from plc.model.sources import Sources, bundled

PROJECTS = sorted(
    path.parent.relative_to(bundled("projects")).as_posix() for path in bundled("projects").rglob("project.yaml")
)
SECTIONS = ("blocks", "inputs", "outputs", "commands", "alarms", "parameters")

# It has what the bundled projects lack.
PLANT = """\
parameters:
  count: {type: INT, default: 3}
commands:
  panel: [start, stop]
inputs:
  levels: {type: INT, size: count}
  Mode: {type: STRING, length: 8, default: auto}
  by_hand: {type: INT, follow: total.2}
  guard: BOOL
macros:
  Pump:
    parameters: {wait: {type: TIME, default: 20ms}, width: {type: INT, default: 2}}
    inputs: {called: BOOL}
    blocks:
      late: {type: TON, in: called, pt: wait}
      lamps: {type: AND, each: width, in: [late.q, not prev late.q]}
      any: {type: ARRAY_OR, in: lamps}
    outputs: {out: late.q, flash: any}
    alarms:
      stuck: {when: out, priority: 600}
  Counter:
    inputs: {up: BOOL, top: INT}
    blocks:
      count_up: {type: CTU, cu: up, r: false, pv: top}
    outputs: {done: count_up.q}
  Station:
    inputs: {wanted: BOOL}
    blocks:
      first: {type: Pump, called: wanted, with: {width: 3}}
      second: {type: Pump, called: not(FIRST.stuck.active)}
    outputs: {runs: second}
blocks:
  high: {type: GT, each: levels, in: [levels, 2]}
  total: {type: ADD, each: high, in: [left total, levels]}
  step: {type: SEL, g: guard, in0: 1, in1: 2}
  limit: {type: SEL, g: guard, in0: 5, in1: 7}
  counter: {type: Counter, up: guard, top: limit}
  sum: {type: ADD, in: [prev sum, step, BY_HAND], with: {type: DINT}}
  is_auto: {type: EQ, in: [mode, "auto"]}
  label: {type: SEL, g: by_hand.written, in0: "idle", in1: mode}
  мотор: {type: RS, s: Panel.Start, r1: panel.stop}
  pumps: {type: Pump, each: count, called: high}
  station: {type: Station, wanted: МОТОР.q1}
  worry: {type: OR, in: [station.first.stuck.active, pumps.1.stuck.active, too_high.active, prev(station)]}
  both: {type: AND, in: [is_auto, "pumps[2]", pumps.0.flash]}
outputs:
  sum: {from: sum, retain: true}
  label: label
  lamps: [worry, both, not guard]
  peak: total.2
alarms:
  too_high: {of: peak, high: 6, suppress: not guard}
  station.first.stuck: {priority: 900}
  pumps.1.stuck: {priority: 100}
"""


class TextLoader(yaml.CSafeLoader if hasattr(yaml, "CSafeLoader") else yaml.SafeLoader):
    """PyYAML's own reading, with every scalar as text."""

    yaml_implicit_resolvers = {"<": [("tag:yaml.org,2002:merge", re.compile("^<<$"))]}  # noqa: RUF012


def load(text):
    return json.loads(json.dumps(yaml.load(text, TextLoader)))


def word(text):
    return (
        text if re.fullmatch(r"\w[\w .#/']*\w|\w", text) and " #" not in text else json.dumps(text, ensure_ascii=False)
    )


def flow(value, pad=""):
    if isinstance(value, dict):
        return "{" + pad + ", ".join(f"{word(key)}: {flow(each, pad)}" for key, each in value.items()) + pad + "}"
    return "[" + ", ".join(flow(each, pad) for each in value) + "]" if isinstance(value, list) else word(value)


def holds_items(path):
    return path in [("macros",), *((each,) for each in SECTIONS)] or (len(path) == 3 and path[2] in SECTIONS)


def is_frame(path):
    return not path or holds_items(path) or (len(path) == 2 and path[0] == "macros")


def in_block_style(tree):
    """No braces, four spaces, lists that are not indented, and comments on every third line."""
    numbers = itertools.count()

    def lines(value, indent, path):
        for key, each in value.items():
            remark = f"  # заметка {number} 🙂" if (number := next(numbers)) % 3 == 0 else ""
            if holds_items(path) and number % 5 == 0:
                yield f"{indent}# above {number}"
            if isinstance(each, dict):
                yield f"{indent}{word(key)}:{remark}"
                yield from lines(each, indent + "    ", (*path, key))
            elif isinstance(each, list):
                yield f"{indent}{word(key)}:{remark}"
                yield from (f"{indent}- {flow(item)}" for item in each)
            elif key == "doc":
                yield from (f"{indent}doc: >-{remark}", f"{indent}    {each}")
            else:
                yield f"{indent}{word(key)}: {word(each)}{remark}"

    return "\n".join(lines(tree, "", ())) + "\n"


def in_columns(tree):
    """Values and comments lined up, three spaces, document markers, and no line end after the last line."""
    numbers = itertools.count()

    def lines(value, indent, path):
        for key, each in value.items():
            number = next(numbers)
            if holds_items(path) and number % 7 == 0:
                yield from ("", f"{indent}# ----- section {number} -----")
            if is_frame((*path, key)):
                yield f"{indent}{key}:"
                yield from lines(each, indent + "   ", (*path, key))
            else:
                yield f"{indent}{key + ':':<22} {flow(each, ' '):<70}  # note {number}"

    return "\n".join(["# title", "---", *lines(tree, "", ()), "..."])


def in_wrapped_braces(tree):
    """Sections within braces, and items that run over several lines."""
    numbers = itertools.count()

    def item(value, indent):
        if not isinstance(value, dict) or (number := next(numbers)) % 2:
            return flow(value)
        pairs = [f"{word(key)}: {flow(each)}" for key, each in value.items()]
        rows = [", ".join(pairs[at : at + 2]) for at in range(0, len(pairs), 2)]
        return (
            "{"
            + "".join(f"{row},  # row {number}.{at}\n{indent}   " for at, row in enumerate(rows[:-1]))
            + rows[-1]
            + "}"
        )

    def lines(value, indent, path):
        for key, each in value.items():
            if holds_items((*path, key)) and key != "macros":
                yield f"{indent}{key}: {{"
                for at, (name, settings) in enumerate(each.items(), 1):
                    remark = f"  # note {next(numbers)}" if at % 3 == 0 else ""
                    yield f"{indent}  {name}: {item(settings, indent + '  ')}{',' * (at < len(each))}{remark}"
                yield indent + "}"
            elif is_frame((*path, key)):
                yield f"{indent}{key}:"
                yield from lines(each, indent + "  ", (*path, key))
            else:
                yield f"{indent}{key}: {flow(each)}"

    return "\n".join(lines(tree, "", ())) + "\n"


STYLES = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "block style": lambda text: in_block_style(load(text)),
    "columns": lambda text: in_columns(load(text)),
    "wrapped braces": lambda text: in_wrapped_braces(load(text)),
    "json": lambda text: json.dumps(load(text), ensure_ascii=False, indent=2) + "\n",
    "json on one line": lambda text: json.dumps(load(text), separators=(",", ":")),
}


@cache
def _files(project):
    sources = loader.load(bundled("projects") / project).program.sources
    return {name: sources.text(name) for name in sources.logic_files()}


def sample(project, style):
    """What it includes from other bundled projects becomes its own, so that those macros can be edited too."""
    files = {}
    for name, text in _files(project).items():
        # A rename rewrites the expressions of checks, which the model of the edits does not read. Other tests do.
        text = re.sub(r"^checks:\n(?:  .*\n)+\n?", "", text, flags=re.MULTILINE) if name.endswith(".yaml") else text
        text = STYLES[style](text.replace("bundled:cards/", "cards_")) if name.endswith(".yaml") else text
        files[name.replace("bundled:cards/", "cards_")] = text.encode()
    return Sources("project.yaml", files=files)


def texts_of(sources):
    return {name: sources.text(name) for name in sources.files if name.endswith(".yaml")}


def with_texts(sources, texts):
    return replace(sources, files=sources.files | {name: text.encode() for name, text in texts.items()})
