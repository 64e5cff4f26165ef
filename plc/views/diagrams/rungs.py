"""Numbers the rungs of a ladder from the top, since its file need not."""

from __future__ import annotations

from collections import defaultdict

from plc.model.program import Diagram


def rung_numbers(diagram: Diagram) -> dict[int, int]:
    """By the index of a box. A rung is all that is wired together and to a rail, apart from the rails themselves."""
    boxes, beside, powered = diagram.boxes, defaultdict[int, list[int]](list), set[int]()
    for wire in diagram.wires:
        source, target = wire.source[0], wire.target[0]
        if boxes[source].kind == "rail":
            powered.add(target)
        elif boxes[target].kind != "rail":
            beside[source].append(target)
            beside[target].append(source)
    if any(box.is_of_chart for box in boxes):
        return {}
    numbers: dict[int, int] = {}
    count = 0
    for first in sorted(powered, key=lambda at: (place.y if (place := boxes[at].place) else 0, at)):
        waiting, count = [first], count + (first not in numbers)
        while waiting:
            if (index := waiting.pop()) not in numbers:
                numbers[index] = count
                waiting += beside[index]
    return numbers
