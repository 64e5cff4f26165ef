"""Cuts a diagram into networks, as an engineer would: runs of neighbouring blocks, each small enough to take in.

Wires inside a network are drawn. The others become flags, so that no wire crosses the whole sheet, and so that the
work is linear in the size of the diagram.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import field

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram, Wire

_WHOLE_BLOCKS, _WHOLE_COLUMNS = 16, 9  # a diagram this small is not cut
_MOST_BLOCKS, _MOST_COLUMNS = 14, 5
_MOST_WIRES = 80
_PRICE_OF_A_COLUMN = 0.22  # a wire is worth 1, less this for each column that it has to pass


@dataclass
class Network:
    boxes: list[int] = field(default_factory=list)  # in the order of execution
    wires: list[Wire] = field(default_factory=list)


def split(diagram: Diagram) -> list[Network]:
    """In reading order."""
    boxes = diagram.boxes
    drawable = [wire for wire in diagram.wires if _can_be_drawn(diagram, wire)]
    blocks = _in_order(diagram, drawable)
    position = {box: at for at, box in enumerate(blocks)}
    between = [wire for wire in drawable if wire.target[0] in position]
    run_of = {box: number for number, run in enumerate(_runs(blocks, position, between)) for box in run}
    outputs = [index for index, box in enumerate(boxes) if box.kind == "output"]
    drawn, counts = [], Counter[int]()
    for wire in drawable:
        run = run_of[wire.source[0]]
        if counts[run] < _MOST_WIRES and run_of.setdefault(wire.target[0], run) == run:
            drawn.append(wire)
            counts[run] += 1
    used = {wire.source[0] for wire in diagram.wires}
    idle = [index for index, box in enumerate(boxes) if box.kind == "input" and index not in used]
    return _connected([*blocks, *outputs, *idle], drawn)


def _can_be_drawn(diagram: Diagram, wire: Wire) -> bool:
    """An input is a flag wherever it is used, and so is one element of an array."""
    source = diagram.boxes[wire.source[0]]
    is_whole = wire.signal in (None, source.outputs[wire.source[1]].signal)
    return source.kind not in ("input", "output") and is_whole


def _in_order(diagram: Diagram, wires: list[Wire]) -> list[int]:
    """A selector goes just before its first reader."""
    first_reader: dict[int, int] = {}
    for wire in wires:
        source, target = wire.source[0], wire.target[0]
        if diagram.boxes[source].kind == "command":
            first_reader[source] = min(target, first_reader.get(source, target))
    blocks = [index for index, box in enumerate(diagram.boxes) if box.kind not in ("input", "output")]
    return sorted(blocks, key=lambda index: first_reader.get(index, index + 0.5) - 0.5)


def _runs(blocks: list[int], position: dict[int, int], wires: list[Wire]) -> list[list[int]]:
    """The cuts that leave the most wires worth drawing, by dynamic programming."""
    earlier: list[list[tuple[int, bool]]] = [[] for _ in blocks]  # each block's neighbours, and whether they feed it
    for wire in wires:
        source, target = position[wire.source[0]], position[wire.target[0]]
        earlier[max(source, target)].append((min(source, target), source < target and not wire.feedback))
    if len(_worths(earlier, 0, _WHOLE_BLOCKS, _WHOLE_COLUMNS)) == len(blocks):
        return [blocks]
    best = [(0.0, 0)] + [(-1.0, 0)] * len(blocks)  # for each end: the worth so far, and where the last run starts
    for start in range(len(blocks)):
        for end, worth in enumerate(_worths(earlier, start, _MOST_BLOCKS, _MOST_COLUMNS), start + 1):
            best[end] = max(best[end], (best[start][0] + worth, start), key=lambda each: each[0])
    runs, end = [], len(blocks)
    while end:
        runs.append(blocks[best[end][1] : end])
        end = best[end][1]
    return runs[::-1]


def _worths(earlier: list[list[tuple[int, bool]]], start: int, most_blocks: int, most_columns: int) -> list[float]:
    """Of each run from `start` that is small enough."""
    columns: dict[int, int] = {}
    worths, worth = [], 0.0
    for block in range(start, min(start + most_blocks, len(earlier))):
        inside = [(other, feeds) for other, feeds in earlier[block] if other >= start]
        column = columns[block] = max((columns[other] + 1 for other, feeds in inside if feeds), default=0)
        if column >= most_columns:
            break
        worth += sum(max(0.1, 1 - _PRICE_OF_A_COLUMN * abs(column - columns[other] - 1)) for other, _ in inside)
        worths.append(worth)
    return worths


def _connected(boxes: list[int], wires: list[Wire]) -> list[Network]:
    leader = {box: box for box in boxes}

    def find(box: int) -> int:
        while leader[box] != box:
            box = leader[box]
        return box

    for wire in wires:
        leader[find(wire.target[0])] = find(wire.source[0])
    networks: defaultdict[int, Network] = defaultdict(Network)
    for box in boxes:
        networks[find(box)].boxes.append(box)
    for wire in wires:
        networks[find(wire.source[0])].wires.append(wire)
    return list(networks.values())
