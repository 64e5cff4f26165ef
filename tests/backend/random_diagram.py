"""Writes random projects that compile: every block type, on every data type, with feedback, arrays and macros."""

import math
import sys
from functools import partial

from hypothesis import strategies as st

from plc.library.blocks import BlockError, Generic, find_block
from plc.model.datatypes import BOOL, NAMED_TYPES, SCALARS, TIME, Kind, widens
from tests.support.strategies import one_in

SIZES = (2, 3, 35)  # past 32 elements, a block gets a loop
_REALS = (0.0, -0.0, 0.5, -0.5, 1.5, 2.5, 1e-45, 5e-324, 2.0**31, -(2.0**63), 2.0**64, 3.4e38, sys.float_info.max)


def random_value(chance, datatype):
    """Half are edge values."""
    if datatype.kind is Kind.BOOL:
        return chance.random() < 0.5
    is_edge = chance.random() < 0.5
    if datatype.kind is Kind.REAL:
        return datatype.wrap(
            chance.choice((*_REALS, math.inf, -math.inf, math.nan)) if is_edge else chance.gauss(0, 50)
        )
    if is_edge:
        low, high = datatype.minimum, datatype.maximum
        return datatype.wrap(chance.choice((0, 1, -1, low, low + 1, high, high - 1, 32, 64, chance.randint(low, high))))
    return datatype.wrap(chance.randint(-1, 5) * (10_000_000 if datatype == TIME else 1))


class RandomDiagram:
    def __init__(self, draw, block_types):
        self.draw = draw
        self.inputs = {f"x_{name}": datatype for name, datatype in NAMED_TYPES.items()}
        self.macros = {}
        self.earlier = list(self.inputs.items())
        plans = [self.plan(f"b{number}", name) for number, name in enumerate(block_types)]
        self.every = self.earlier + [output for plan in plans for output in plan[-1]]
        self.blocks = {}
        for name, block_type, settled, options, copies, outputs in plans:
            self.blocks[name] = self.connected(name, block_type, settled, options, copies)
            self.earlier += outputs

    def project(self):
        inputs = {name: self.declaration(datatype) for name, datatype in self.inputs.items()}
        outputs = {f"y{number}": self.pick(self.earlier)[0] for number in range(5)}
        return {"inputs": inputs, "macros": self.macros, "blocks": self.blocks, "outputs": outputs}

    def pick(self, choices, shift=0):
        return choices[(self.draw(st.integers(0, len(choices) - 1)) + shift) % len(choices)]

    def one_in(self, times):
        return self.draw(one_in(times))

    def declaration(self, datatype):
        return {"type": datatype.name} | ({"size": datatype.count} if datatype.count else {})

    def plan(self, name, block_type):
        """Settles a block's types before anything is wired, so that earlier blocks can read it with `prev`."""
        block = find_block(block_type)
        for attempt in range(100):
            given, options = self.random_use(block, attempt)
            try:
                settled = block.specialize(given, options)
            except BlockError:
                continue
            copies = self.pick((None, None, None, None, 2, 3))
            types = [
                port.type.element.array(copies * port.type.length) if copies else port.type for port in settled.outputs
            ]
            outputs = [(f"{name}.{port.name}", each) for port, each in zip(settled.outputs, types, strict=True)]
            return name, block_type, settled, options, copies, outputs
        raise AssertionError(f"{block_type} allows none of 100 uses")

    def random_use(self, block, attempt):
        """`attempt` shifts the choices, so that even the simplest draws come to a use that the block allows."""
        pick, types, given = partial(self.pick, shift=attempt), {}, {}
        for pin in (*block.outputs, *block.inputs):
            if isinstance(pin.type, Generic):
                types.setdefault(pin.type, pick([t for t in SCALARS.values() if t.kind in pin.type.kinds]))
        count = pick((1, 2, 2, 3, 3, 4, 34))
        for pin in block.inputs:
            datatype = types.get(pin.type, pin.type)
            names = [pin.numbered(index) for index in range(count)] if pin.variadic else [pin.name]
            given |= dict.fromkeys(names, datatype.array(pick(SIZES)) if pin.size else datatype)
        choices = {
            "number": pick(SIZES),
            "names": ("one", "two"),
            "type": types and next(iter(types.values())).name,
        }
        return given, {option.name: choices[option.kind] for option in block.options}

    def connected(self, name, block_type, settled, options, copies):
        block = find_block(block_type)
        written = {"type": block_type, "with": options}
        ports = [port for port in settled.inputs if port.initial is None or not self.one_in(5)]
        if self.one_in(5):
            self.macros[f"M{name}"] = {
                "inputs": {port.name: self.declaration(port.type) for port in ports},
                "blocks": {"inner": written | {port.name: port.name for port in ports}},
                "outputs": {port.name: f"inner.{port.name}" for port in settled.outputs},
            }
            written = {"type": f"M{name}"}
        for port in ports:
            # Only a wire of the very type keeps a generic pin as planned.
            may_widen = (
                block.input_pin(port.name).type in (*SCALARS.values(), block.main_generic) and "TIME" not in block_type
            )
            written[port.name] = self.wire(port.type, may_widen)
            lefts = [each.name for each in settled.outputs if each.type == port.type and port.type.count is None]
            if copies and port.type.count is None and self.one_in(2):
                use_left = lefts and may_widen and self.one_in(2)
                written[port.name] = f"left {name}.{lefts[0]}" if use_left else self.new_input(port.type.array(copies))
        return written | ({"each": copies} if copies else {})

    def wire(self, datatype, may_widen):
        if datatype.count:
            whole = [wire for wire, each in self.earlier if each == datatype]
            if not self.one_in(2):
                return self.pick(whole) if whole else self.new_input(datatype)
            return [self.wire(datatype.element, False) for _ in range(datatype.count)]
        if not datatype.is_date and self.one_in(5):
            value = random_value(self.draw(st.randoms(use_true_random=False)), datatype)
            return f"T#{max(value, -TIME.maximum)}ns" if datatype == TIME else f"{datatype}#{value!r}"
        feedback = may_widen and self.one_in(5)
        pool = self.every if feedback else self.earlier
        fits = [
            (w, each) for w, each in pool if (widens(each.element, datatype) if may_widen else each.element == datatype)
        ]
        wire, found = self.pick(fits)
        wire += f".{self.pick(range(found.count))}" if found.count else ""
        return ("not " if found.element == BOOL and self.one_in(3) else "") + ("prev " if feedback else "") + wire

    def new_input(self, datatype):
        name = f"x_{datatype.name}_{datatype.count}"
        self.inputs[name] = datatype
        return name


@st.composite
def projects(draw, block_types):
    """These blocks in any order. Two zero bytes leave a block out, which is rare except in shrinking."""
    kept = [name for name in draw(st.permutations(block_types)) if any(draw(st.binary(min_size=2, max_size=2)))]
    return RandomDiagram(draw, kept).project()
