"""A scan on terms against a real one: from the same memory, the terms must allow what the real scan leaves."""

import math

import pytest

from tests.proofs.support import built, written  # isort: split

from plc import ir
from plc.backend.smt import accesses, execution
from plc.backend.smt.algebra import Rewriter
from plc.backend.smt.cells import Cell
from plc.backend.smt.memory import MemoryPlan
from plc.backend.smt.scan_model import ScanModel
from plc.backend.smt.solver import Solver
from plc.backend.smt.terms import subterms
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import BOOL, DINT, INT, SINT, UDINT, UINT, USINT, Kind
from plc.model.diagnostics import ProjectError
from plc.proofs.rig import Rig
from tests.iec import test_fuzz
from tests.proofs.trials import ROUNDS, alike, chances, operations, some_value, worked_out
from tests.support import ROOT


class Comparison:
    """Where the terms leave nothing open they are simply worked out. The solver gets the others."""

    def __init__(self, model, places):
        self.model, self.exact, self.open = model, 0, 0
        self.ends = {place: model.at_end(*place) for place in places}
        self.ordered = subterms(self.ends.values())
        self.is_open = {}
        for term in self.ordered:
            is_unknown = term.is_variable and not isinstance(term.value, Cell)
            self.is_open[term] = is_unknown or any(map(self.is_open.get, term.args))

    def check(self, before, after):
        algebra, closed = self.model.algebra, [term for term in self.ordered if not self.is_open[term]]
        starts = {term: term.type.unpack(before, term.value.offset) for term in closed if term.is_variable}
        values, rest = worked_out(closed, starts), {}
        for (offset, datatype), term in self.ends.items():
            real = datatype.unpack(after, offset)
            if self.is_open[term]:
                rest[term, offset] = real
            else:
                assert alike(values[term], real), (offset, datatype.name, term)
        self.exact += len(self.ends) - len(rest)
        self.open += len(rest)
        if rest:
            known = Rewriter(algebra, {term: algebra.constant(term.type, value) for term, value in values.items()})
            agrees = algebra.all_of(
                algebra.op("same", known(term), algebra.constant(term.type, real)) for (term, _), real in rest.items()
            )
            assert Solver(math.inf).try_for(100, [agrees])


class RandomCode:
    """Its loads and stores overlap in every way, and its loops end within a few dozen passes."""

    TYPES = (USINT, SINT, INT, UINT, DINT, UDINT)
    FLAGS, NUMBERS, SIZE = 32, 40, 104  # where the BOOLs start, and the rest

    def __init__(self, chance):
        self.chance = chance
        self.variables = [ir.Var(each, mutable=True) for each in (DINT, INT, BOOL)]
        self.routines = []
        for _ in range(2):
            parameter = ir.Var(DINT)
            self.routines.append(ir.Routine("part", [parameter], self.started(self.block(1, [], [parameter]))))
        self.body = self.started(self.block(3, [], []))

    def started(self, code):
        return [*(ir.Assign(each, ir.const(each.type, 1)) for each in self.variables), *code]

    def index(self, known, count):
        index, chance = self.value(DINT, 1, known), self.chance
        if chance.random() < 0.3:
            return ir.op("abs", ir.op("mod", index, ir.Const(DINT, count)))
        fits = ir.op("and", ir.op("ge", index, ir.Const(DINT, 0)), ir.op("lt", index, ir.Const(DINT, count)))
        return ir.select(fits, index, ir.Const(DINT, 0))

    def place(self, datatype, known, depth=1):
        chance = self.chance
        if datatype is BOOL:
            return ir.Load(BOOL, self.FLAGS + chance.randrange(8))
        offset = self.NUMBERS + chance.randrange(0, 32, chance.choice((1, 4, 4)))
        if depth and chance.random() < 0.25:
            return ir.element(datatype, ir.address(offset), self.index(known, chance.randint(2, 7)))
        return ir.Load(datatype, offset)

    def value(self, datatype, depth, known):
        chance, kind = self.chance, self.chance.random()
        if depth and kind < 0.6:
            source = chance.choice(self.TYPES) if datatype is BOOL and kind < 0.4 else datatype
            name, _, types = chance.choice([each for each in _PLAIN[source] if each[1] is datatype])
            return ir.Op(datatype, name, tuple(self.value(each, depth - 1, known) for each in types))
        if kind > 0.85 and datatype is not BOOL:
            return ir.const(datatype, chance.randint(-2, 9))
        leaf = chance.choice([*self.variables, *known]) if chance.random() < 0.4 else self.place(datatype, known, depth)
        return ir.convert(leaf, datatype)

    def block(self, depth, labels, known):
        return [self.statement(depth, labels, known) for _ in range(self.chance.randint(1, 4))]

    def statement(self, depth, labels, known):
        chance = self.chance
        kinds = ["store"] * 4 + ["assign", "copy"] + ["exit"] * 2 * bool(labels)
        match chance.choice(kinds + ["if", "if", "scope", "loop", "loop", "call"] * bool(depth)):
            case "assign":
                target = chance.choice(self.variables)
                return ir.Assign(target, self.value(target.type, 2, known))
            case "copy":
                size, starts = chance.randint(1, 8), chance.sample((self.NUMBERS, self.NUMBERS + 32), 2)
                bases = [ir.op("mul", self.index(known, 3), ir.Const(DINT, size)), None]
                return ir.Copy(*(ir.address(at + chance.randrange(8), chance.choice(bases)) for at in starts), size)
            case "exit":
                return ir.If(self.value(BOOL, 2, known), [*self.block(0, [], known), ir.Exit(chance.choice(labels))])
            case "if":
                return ir.If(self.value(BOOL, 2, known), *(self.block(depth - 1, labels, known) for _ in range(2)))
            case "scope":
                return ir.Scope(label := ir.Label(), self.block(depth - 1, [*labels, label], known))
            case "loop":
                return self.loop(depth, labels, known)
            case "call" if len(self.routines) == 2:
                call = ir.Call(chance.choice(self.routines), [self.value(DINT, 1, known)])
                return ir.Scope(ir.Label(), [call, *self.started([])])
        datatype = chance.choice((*self.TYPES, BOOL, BOOL))
        return ir.Store(self.place(datatype, known), self.value(datatype, 2, known))

    def loop(self, depth, labels, known):
        count, limit, done = ir.Var(DINT, mutable=True), ir.Var(DINT), ir.Label()
        passes = self.index(known, 14) if self.chance.random() < 0.7 else ir.Const(DINT, 3)
        body = [
            ir.If(ir.op("ge", count, limit), [ir.Exit(done)]),
            *self.block(depth - 1, [*labels, done], [*known, count]),
            ir.Assign(count, ir.op("add", count, ir.Const(DINT, 1))),
        ]
        return ir.Scope(done, [ir.Assign(limit, passes), ir.Assign(count, ir.Const(DINT, 0)), ir.Loop(body)])

    def memory(self):
        chance = self.chance
        flags = bytes(chance.getrandbits(1) for _ in range(8))
        numbers = bytes(chance.choice((0, 0, 0, 0, 1, 2, 5, 13, 255)) for _ in range(self.SIZE - self.NUMBERS))
        return bytearray(bytes(self.FLAGS) + flags + numbers)


_PLAIN = {
    datatype: [
        each
        for each in operations(datatype)
        if {each[1], *each[2]} <= {BOOL, *RandomCode.TYPES} and each[0] not in ("mul", "div", "mod", "rol", "ror")
    ]
    for datatype in (BOOL, *RandomCode.TYPES)
}


@pytest.fixture(params=["unrolled", "summarised", "unmodelled"])
def effort(request, monkeypatch):
    """Low limits make a small program go the ways of a large one."""
    monkeypatch.setattr(execution, "_MOST_TESTS", 40 if request.param == "unrolled" else 0)
    monkeypatch.setattr(execution, "_PASSES_BEFORE_A_SUMMARY", 1)
    if request.param == "unmodelled":
        monkeypatch.setattr(accesses, "MOST_PLACES", 4)
        monkeypatch.setattr(accesses, "_MOST_PLACES_IN_A_SURVEY", 2)
    return request.param


def test_the_terms_allow_what_random_code_does(effort):
    exact = left_open = 0
    for chance in chances(f"code {effort}", 12):
        code = RandomCode(chance)
        memory, free = code.memory(), [Cell(code.FLAGS, BOOL), Cell(code.NUMBERS, DINT), Cell(code.NUMBERS + 8, INT)]
        model = ScanModel(code.body, MemoryPlan(bytes(memory)), free)
        comparison = Comparison(model, [(offset, USINT) for offset in range(code.FLAGS, code.SIZE)])
        for _ in range(4):
            for cell in free:
                memory[cell.offset : cell.end] = cell.type.pack(some_value(chance, cell.type))
            before = bytes(memory)
            Interpreter(code.body).bind(memory)(1)
            comparison.check(before, memory)
        exact, left_open = exact + comparison.exact, left_open + comparison.open
    assert exact > left_open / 4 and (left_open or effort == "unrolled")


@pytest.mark.parametrize("initial", [0, 2])
def test_a_byte_that_is_no_bool_but_is_read_as_one_stops_a_proof(initial):
    """Only a store of 2 can spoil the first, and the second is spoiled from the start."""
    spoils = [] if initial else [ir.If(ir.Load(BOOL, 41), [ir.Store(ir.Load(USINT, 40), ir.Const(USINT, 2))])]
    body = [*spoils, ir.Store(ir.Load(BOOL, 42), ir.Load(BOOL, 40))]
    model = ScanModel(body, MemoryPlan(bytes(40) + bytes([initial, 0, 0])), [Cell(41, BOOL)])
    assert Solver(math.inf).try_for(100, [model.system([], model.algebra.true).escapes])


# Real programs, inside the rig that a proof gives them


def assert_terms_allow_runs(chance, build, scans):
    rig = Rig([build], [])
    model, memory = rig.model(), rig.memory(chance.randrange(100))
    seeds = {each.offset for each in build.program.seeds}
    places = {
        place
        for signal in build.program.signals.values()
        for each in (signal.elements() if signal.type.length <= 64 else [signal.element(chance.randrange(64))])
        for place in places_of(each)
    }
    comparison = Comparison(model, sorted((each for each in places if each[0] not in seeds), key=lambda each: each[0]))
    run = Interpreter(rig.body).bind(memory)
    for _ in range(scans):
        for choice in chance.sample(rig.choices, min(len(rig.choices), chance.choice((2, 40)))):
            value, cell = some_value(chance, choice.type), rig.cell(choice)
            if choice.type.kind not in (Kind.REAL, Kind.BOOL):
                value = min(max(value, choice.limits[0]), choice.limits[1])
            memory[cell.offset : cell.end] = choice.type.pack(value)
        before = bytes(memory)
        if run(1):
            memory[:] = before  # as the core undoes a scan that fails
        else:
            comparison.check(before, memory)
    assert comparison.exact


def places_of(signal):
    if signal.type.kind is Kind.STRING:
        yield from ((signal.offset + at, USINT) for at in range(min(signal.type.width, 20)))
    else:
        yield signal.offset, signal.type
    if signal.quality_offset is not None:
        yield signal.quality_offset, USINT


SAMPLES = ROOT / "tests/stored/samples/projects"
QUICK = ["mixer", *(SAMPLES / name for name in ("alarms", "ladder", "simulated", "chart-codesys/main.st"))]
SLOW = ["blackjack", "boiler", "stackeddeck", "twentyone", "waterworks", *sorted(SAMPLES.glob("*/project.yaml"))]


@pytest.mark.parametrize("project", QUICK + SLOW * (ROUNDS > 1), ids=lambda each: str(each).rpartition("projects/")[2])
def test_the_terms_allow_what_a_project_does(project):
    assert_terms_allow_runs(chances(project, 1)[0], built(project), 5 if ROUNDS <= 1 else 15)


AWKWARD = """
FUNCTION Swap : BOOL VAR_IN_OUT cells : ARRAY[*] OF INT; END_VAR VAR_INPUT a, b : INT; END_VAR VAR kept : INT; END_VAR
  kept := cells[a]; cells[a] := cells[b]; cells[b] := kept;
END_FUNCTION
FUNCTION Find2 : INT VAR_INPUT wanted : INT; END_VAR VAR i, j : INT; END_VAR
  FOR i := 0 TO 3 DO
    FOR j := 0 TO 3 DO
      IF j > i THEN EXIT; END_IF;
      IF i * j = wanted THEN Find2 := 10 * i + j; RETURN; END_IF;
    END_FOR;
  END_FOR;
  Find2 := -1;
END_FUNCTION
FUNCTION Jumpy : INT VAR_INPUT n : INT; END_VAR
  LD 0
  ST Jumpy
again: LD Jumpy
  ADD 2
  ST Jumpy
  GE n
  JMPC done
  LD Jumpy
  LT 20
  JMPC again
done: RET
END_FUNCTION
PROGRAM main
  VAR_INPUT a, b : INT; text : STRING(5); END_VAR
  VAR number AT %MD0 : REAL; bits AT %MD0 : DWORD; END_VAR
  VAR few : ARRAY[0..4] OF INT := [5, 4, 3, 2, 1]; huge : ARRAY[0..9999] OF SINT; END_VAR
  VAR far : SINT; found, jumped, n, sum : INT; joined : STRING(8); END_VAR
  Swap(few, a, b);
  found := Find2(a);
  jumped := Jumpy(b);
  huge[a] := huge[b] + 1;
  far := huge[2];
  number := number / 2.0 + a;
  bits.0 := b > 0;
  joined := CONCAT(LEFT(text, a), 'ab');
  sum := 0;
  FOR n := 1 TO a MOD 50 DO sum := sum + few[n MOD 5]; few[n] := n; END_FOR;
END_PROGRAM
"""


def test_the_terms_allow_what_an_awkward_program_does(tmp_path):
    assert_terms_allow_runs(chances("awkward", 1)[0], built(written(tmp_path, AWKWARD)), round(4 * ROUNDS))


COUNTING = """
PROGRAM main
  VAR_INPUT passes : USINT; END_VAR VAR n, down : INT; late : BOOL; cells : ARRAY[0..9] OF SINT; END_VAR
  n := 0;
  down := 0;
  WHILE n < passes MOD 32 DO
    IF n = 6 THEN late := NOT late; END_IF;
    cells[n] := cells[n] + 1;
    n := n + 1;
    down := down - 1;
  END_WHILE;
END_PROGRAM
"""


def test_the_terms_allow_any_number_of_passes(tmp_path, effort):
    assert_terms_allow_runs(chances("passes", 1)[0], built(written(tmp_path, COUNTING)), 10)


def test_the_terms_allow_what_random_structured_text_does(tmp_path, monkeypatch):
    monkeypatch.setattr(test_fuzz, "any_of", lambda chance, rules: chance.choice(rules))
    for chance in chances("text", 4):
        lines = [test_fuzz.expand(chance, "statement", 2) for _ in range(4)]
        try:
            build = built(written(tmp_path, test_fuzz.program(test_fuzz.VARIABLES, "\n".join(lines), test_fuzz.BEFORE)))
        except ProjectError as error:  # a constant index may be out of range
            assert {problem.code for problem in error.problems if problem.is_error} == {"E508"}
        else:
            assert_terms_allow_runs(chance, build, 3)
