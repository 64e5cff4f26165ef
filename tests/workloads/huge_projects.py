"""The texts of projects that are very long, very deep, or made to exhaust the compiler."""

from __future__ import annotations


def chain(length: int) -> str:
    """`y` is `x` + `length`."""
    links = [f"  b{number}: {{type: ADD, in: [b{number - 1}.out, 1]}}" for number in range(2, length + 1)]
    return "\n".join(
        ["inputs: {x: DINT}", "blocks:", "  b1: {type: ADD, in: [x, 1]}", *links, f"outputs: {{y: b{length}}}"]
    )


def nested(levels: int, blocks: str) -> str:
    """Each macro holds `blocks`, in which INNER is the macro below it."""
    macros = [f"  M{n}: {{blocks: {{{blocks.replace('INNER', f'M{n - 1}')}}}}}" for n in range(1, levels + 1)]
    return "\n".join(
        ["macros:", "  M0: {blocks: {t: {type: UPTIME}}}", *macros, f"blocks: {{top: {{type: M{levels}}}}}"]
    )


def _aliases(first: str, levels: int) -> str:
    return "\n".join([f"a0: &a0 {first}", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, levels))])


_WIDE = ", ".join(f"y{number}: 0" for number in range(1000))
# The code that each must get, and its text. Each is saved as project.yaml, beside other.yaml.
HOSTILE = {
    "a recursive macro": ("E309", "macros: {A: {blocks: {b: {type: B}}}, B: {blocks: {a: {type: A}}}}"),
    "an include cycle": ("E107", "include: other.yaml"),
    "an alias explosion": ("E105", _aliases("[x, x]", 30)),
    "aliases of a long text": ("E105", _aliases("x" * 1_000_000, 4)),
    "a huge repeat": ("E105", "blocks: {t: {type: UPTIME, each: 1e30}}"),
    "repeats within repeats": ("E105", nested(5, "a: {type: INNER, each: 60000}")),
    "macros that double": ("E105", nested(60, "a: {type: INNER}, b: {type: INNER}")),
    "macros 2,000 deep": ("E105", nested(2000, "a: {type: INNER}")),
    "a repeated macro of wires alone": (
        "E105",
        f"macros: {{M: {{outputs: {{{_WIDE}}}}}}}\nblocks: {{m: {{type: M, each: 60000}}}}",
    ),
    "huge arrays": ("E105", "blocks: {d: {type: DEAD_TIME, each: 60000, in: 0, t: 1s, with: {size: 65535}}}"),
    "huge defaults": (
        "E105",
        "inputs:\n" + "".join(f"  x{n}: {{type: INT, size: 65535, default: 1}}\n" for n in range(2000)),
    ),
    "brackets 500 deep": ("E105", "doc: " + "[" * 500 + "]" * 500),
}
OTHER_FILE = "include: project.yaml"
