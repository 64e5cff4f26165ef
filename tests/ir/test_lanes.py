"""Alike runs of statements become vector code, and leave memory just as the interpreter does."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc import ir
from plc.backend.llvm import machine_code
from plc.backend.llvm.module import llvm_text
from plc.backend.llvm.native import NativeCode
from plc.frontend import loader
from plc.ir import repeats
from plc.ir.assembly import Assembly
from plc.ir.interpreter import Interpreter
from plc.ir.lanes import Lanes, in_lanes
from plc.model.datatypes import BOOL, DINT, INT, LINT, LREAL, REAL, SINT, TIME, UDINT, ULINT
from plc.model.sources import Sources
from tests.ir.test_operations import BINARY, UNARY, edges, family
from tests.support.strategies import one_in

TYPES = [BOOL, SINT, INT, UDINT, LINT, ULINT, TIME, REAL, LREAL]
LANES = 8
LOOP = """
  pid{n}(AUTO := count > {n}, PV := plant{n}, SP := {setpoint}, X0 := 2.0, KP := -1.{n}, TR := {n}.0,
         TD := 0.25, CYCLE := T#10ms);
  valve{n} := LIMIT(1.0, pid{n}.XOUT, 100.0);
  plant{n} := plant{n} + (valve{n} - plant{n}) * 0.1;
"""


@pytest.fixture
def always_pays(monkeypatch):
    monkeypatch.setattr(repeats, "_pays", lambda runs: (lanes := in_lanes(runs)) and not lanes.has_left)


def has_vectors(built):
    return "@lanes1" in llvm_text(built.body)


def engines(built, overlay=None):
    native = NativeCode(machine_code.compile_object(built, forcing=overlay is not None))
    memories = [bytearray(built.program.memory) for _ in range(2)]
    return memories, [native.bind(memories[0], overlay), Interpreter(built.body).bind(memories[1], overlay)]


def assert_same(built, places, inputs):
    """By repr, so that -0.0 differs from 0.0 and NaN equals NaN."""
    memories, runners = engines(built)
    for values in inputs:
        for memory, run in zip(memories, runners, strict=True):
            for place, value in values:
                memory[place.offset : place.offset + place.type.size] = place.type.pack(value)
            run(1)
        native, expected = ([repr(at.type.unpack(memory, at.offset)) for at in places] for memory in memories)
        assert native == expected


def control_loops(count, setpoint):
    declared = "".join(f"pid{n} : PID; valve{n}, plant{n} : REAL;" for n in range(count))
    loops = "".join(LOOP.format(n=n, setpoint=setpoint(n)) for n in range(count))
    text = f"PROGRAM main VAR count : INT; {declared} END_VAR count := count + 1; {loops} END_PROGRAM"
    task = "TASK t(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM p WITH t : main;"
    text += f" CONFIGURATION c RESOURCE r ON PLC {task} END_RESOURCE END_CONFIGURATION"
    return loader.build(Sources("loops.st", files={"loops.st": text.encode()}))


def assert_same_scans(built, overlay=None):
    memories, runners = engines(built, overlay)
    for _ in range(50):
        assert [run(1) for run in runners] == [0, 0]
        assert memories[0] == memories[1]
    return memories[0]


@pytest.mark.parametrize("count", [4, 5, 8, 13, 45])
def test_a_row_of_loops_is_exact_in_every_scan(count):
    built = control_loops(count, lambda n: "INT_TO_REAL(count)")
    assert has_vectors(built)
    assert_same_scans(built)


def test_a_cascade_keeps_its_order():
    built = control_loops(9, lambda n: f"valve{max(n - 1, 0)}")
    assert not has_vectors(built)
    assert_same_scans(built)


def test_forcing_reaches_one_loop_of_a_row():
    built = control_loops(8, lambda n: "50.0")
    valve, size = built.program.signal("valve3"), len(built.program.memory)
    overlay = bytearray(2 * size)
    overlay[valve.offset : valve.offset + 4] = b"\xff" * 4
    overlay[size + valve.offset : size + valve.offset + 4] = REAL.pack(7.0)
    assert valve.read(assert_same_scans(built, overlay)) == 7.0


def expressions(first, second, flag):
    kind = family(first.type)
    yield from (ir.op(name, first, second) for name in BINARY[kind])
    yield from (ir.op(name, first) for name in UNARY[kind])
    yield from (ir.convert(first, target) for target in TYPES)
    yield from (ir.select(flag, first, second), ir.select(ir.op("lt", first, second), second, first))


@pytest.mark.parametrize("datatype", TYPES, ids=str)
def test_each_operation_on_edge_values(datatype, always_pays):
    assembly, lanes, results = Assembly("test", 1), [], []
    for _ in range(LANES):
        operands = [ir.Load(each, assembly.allocate(each)) for each in (datatype, datatype, BOOL)]
        stores = [ir.Store(ir.Load(each.type, assembly.allocate(each.type)), each) for each in expressions(*operands)]
        stores = [store for store in stores if in_lanes([[store]])]
        assembly.body.append(ir.Scope(ir.Label(), stores))
        lanes.append(operands)
        results += [store.target for store in stores]
    cases = list(itertools.product(edges(datatype), edges(datatype), [False, True])) * 2
    starts = range(0, len(cases) // 2, LANES)
    inputs = [list(zip(itertools.chain(*lanes), itertools.chain(*cases[at:]), strict=False)) for at in starts]
    built = assembly.finish()
    assert len(stores) > 10
    assert type(list(repeats.side_by_side(built.body))[-1]) is Lanes
    assert_same(built, results, inputs)


def values(depth):
    """A place's number, None for the lane's constant, or an operation."""
    if depth == 0:
        return st.sampled_from([*range(12), *[None] * 5])
    return st.tuples(st.sampled_from(["add", "sub", "mul", "div", "min"]), values(depth - 1), values(0))


def statements(depth):
    """A store as (place, value), or an IF as (left, right, then, otherwise)."""
    stores = st.tuples(st.integers(0, 9), st.one_of([values(each) for each in range(3)]))
    if depth == 0:
        return stores
    arm = st.lists(statements(depth - 1), max_size=2)
    choices = st.tuples(values(0), values(1), arm, arm)
    return one_in(4).flatmap(lambda is_choice: choices if is_choice else stores)


def in_one_lane(run, places, constant):
    def value(shape):
        if isinstance(shape, tuple):
            return ir.Op(REAL, shape[0], (value(shape[1]), value(shape[2])))
        return constant if shape is None else places[shape]

    def statement(first, second, *arms):
        if not arms:
            return ir.Store(places[first], value(second))
        return ir.If(ir.op("lt", value(first), value(second)), *(in_one_lane(arm, places, constant) for arm in arms))

    return [statement(*shape) for shape in run]


def test_random_runs_that_share_places_or_overlap(always_pays):
    vectorised = []

    @settings(max_examples=60)
    @given(
        run=st.lists(statements(2), min_size=1, max_size=9),
        stride=st.sampled_from([12, 0, 1, 7, 12, 13]),
        shared=st.integers(0, 11),
        constants=st.lists(st.sampled_from([0.0, -0.0, 2.0, -1.5]), min_size=4, max_size=13),
        scans=st.lists(st.binary(min_size=200, max_size=200), min_size=1, max_size=3),
    )
    def check(run, stride, shared, constants, scans):
        assembly = Assembly("test", 1)
        places = [ir.Load(REAL, assembly.allocate(REAL)) for _ in range(200)]
        for lane, constant in enumerate(constants):
            own = [places[199 if at == shared else lane * stride + at] for at in range(12)]
            assembly.body += in_one_lane(run, own, ir.Const(REAL, constant))
        built = assembly.finish()
        vectorised.append(any(type(step) is Lanes for step in repeats.side_by_side(built.body)))
        inputs = ([(place, byte % 7 - 3) for place, byte in zip(places, scan, strict=True)] for scan in scans)
        assert_same(built, places, inputs)

    check()
    assert 15 < sum(vectorised) < 60


def test_a_temporary_that_is_read_later_stays(always_pays):
    assembly = Assembly("test", 1)
    places, code = [ir.Load(DINT, assembly.allocate(DINT)) for _ in range(9)], []
    for place in places[:8]:
        more = ir.let(code, ir.op("add", place, ir.Const(DINT, 1)))
        code.append(ir.Store(place, more))
    assembly.body.append(ir.Scope(ir.Label(), [*code, ir.Store(places[8], ir.op("neg", more))]))
    assert_same(assembly.finish(), places, [[(place, place.offset) for place in places]])
