"""A blackjack scan as native code, against the same diagram as generated and as interpreted Python."""

from __future__ import annotations

import random
import time

from benchmarks.generated_python import GeneratedPython
from benchmarks.rows import Options, Row, compare
from plc.core.engine import Engine
from plc.core.machine import Code
from plc.core.state import initial_memory
from plc.frontend import loader
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import UINT

SEED = 21
SCANS_A_MOVE = 10
Move = tuple[int, int]  # a bet and a command's number


def measure(options: Options) -> list[Row]:
    engine = Engine(loader.load("blackjack"))
    moves = play(engine, 10 if options.quick else 2000)
    peers: dict[str, tuple[Code, list[Move]]] = {
        "generated Python": (GeneratedPython(engine.build.body), moves),
        "IR interpreter": (Interpreter(engine.build.body), moves[: 2 if options.quick else 50]),
    }
    rows = []
    for name, (code, part) in peers.items():
        ours, our_memory = (
            min(replay(engine, engine.code, moves) for _ in range(5))[0],
            replay(engine, engine.code, part)[1],
        )
        theirs, their_memory = replay(engine, code, part)
        if our_memory != their_memory:
            raise RuntimeError(f"the native code and the {name} end in different memory")
        rows.append(
            compare(f"A blackjack scan, with a move every {SCANS_A_MOVE}", "µs", ours, name, theirs, at_least=50)
        )
    return rows


def play(engine: Engine, count: int) -> list[Move]:
    """Random legal moves, so that cards are dealt and rounds end all the time."""
    chance, program = random.Random(SEED), engine.program
    memory = initial_memory(program, SEED)
    run, [selector] = engine.code.bind(memory), program.interface.selectors
    moves = []
    for _ in range(count):
        legal = [name for name in ("deal", "hit", "stand", "clear") if program.signal(f"can_{name}").read(memory)]
        idle = (
            "reset" if program.signal("game_won").read(memory) or program.signal("game_lost").read(memory) else "start"
        )
        moves.append((chance.randint(1, 20), selector.outputs.index(chance.choice(legal or [idle])) + 1))
        for offset, value in zip((program.signal("bet").offset, selector.mailbox), moves[-1], strict=True):
            memory[offset : offset + UINT.width] = UINT.pack(value)
        run(SCANS_A_MOVE)
    if not program.signal("rounds").read(memory):
        raise RuntimeError("no round was played")
    return moves


def replay(engine: Engine, code: Code, moves: list[Move]) -> tuple[float, bytes]:
    """Microseconds a scan, the writes included, and the memory at the end."""
    program = engine.program
    memory = initial_memory(program, SEED)
    run, words = code.bind(memory), memoryview(memory).cast(UINT.code)
    bet, mailbox = program.signal("bet").offset // UINT.width, program.interface.selectors[0].mailbox // UINT.width
    start = time.perf_counter()
    for move in moves:
        words[bet], words[mailbox] = move
        run(SCANS_A_MOVE)
    return (time.perf_counter() - start) / (len(moves) * SCANS_A_MOVE) * 1e6, bytes(memory)
