"""The places of a picture's boxes and wires, which the page keeps and sends back with its next request."""

from __future__ import annotations

import math
from dataclasses import field
from itertools import pairwise
from typing import Any, NamedTuple

from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.views.diagrams.board.frames import Point

VERSION = 1
FARTHEST = 1_000_000
LONGEST_STRETCH = 20_000
MOST_GONE = 200
_MOST_ENTRIES = 40_000
_MOST_CORNERS = 64
_LONGEST_KEY = 300
_KEYS = ("version", "boxes", "gone", "routes", "flags", "blocked", "moves", "drop")

Route = tuple[Point, ...]
Ends = tuple[Point, Point]


class Spot(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    type: str


@dataclass
class Memory:
    """A wire is known by the points at its ends, so a new name keeps its route, and a move does not."""

    boxes: dict[str, Spot] = field(default_factory=dict)
    gone: dict[str, Spot] = field(default_factory=dict)  # for an undo, the oldest first
    routes: dict[Ends, Route] = field(default_factory=dict)
    flags: set[Ends] = field(default_factory=set)  # the wires between two networks of the automatic layout
    blocked: set[Ends] = field(default_factory=set)  # those that had no clean route, and are tried again after a move
    moves: dict[str, Point] = field(default_factory=dict)
    drop: Point | None = None
    is_rough: bool = False  # nobody has pointed at `drop`, so the new boxes also keep clear of wires and labels

    def as_json(self) -> dict[str, Any]:
        def flat(points: Route) -> list[int]:
            return [number for point in points for number in point]

        return {
            "version": VERSION,
            "boxes": {key: list(spot) for key, spot in self.boxes.items()},
            "gone": {key: list(spot) for key, spot in self.gone.items()},
            "routes": list(map(flat, self.routes.values())),
            "flags": list(map(flat, sorted(self.flags))),
            "blocked": list(map(flat, sorted(self.blocked))),
        }


def read_memory(given: object) -> Memory:
    """Another release's places are passed over, which only tidies the picture."""
    if given is None:
        return Memory()
    if not isinstance(given, dict):
        raise _bad("", "an object or null")
    if given.get("version", VERSION) != VERSION:
        return Memory()
    if unknown := given.keys() - set(_KEYS):
        raise PlcError(f"'places' has no key '{min(unknown)[:50]}'")
    boxes, gone = ({name: _spot(key, each) for name, each in _named(given, key).items()} for key in ("boxes", "gone"))
    routes = [_route(each) for each in _listed(given, "routes")]
    flags, blocked = ({_ends(key, each) for each in _listed(given, key)} for key in ("flags", "blocked"))
    moves = {name.casefold(): _hint("moves", each) for name, each in _named(given, "moves").items()}
    memory = Memory(boxes, gone, {(route[0], route[-1]): route for route in routes}, flags, blocked, moves)
    if (drop := given.get("drop")) is not None:
        memory.is_rough = isinstance(drop, dict)
        memory.drop = _hint("drop", drop.get("near") if memory.is_rough else drop)
    return memory


def _bad(key: str, wanted: str) -> PlcError:
    return PlcError(f"'{'.'.join(filter(None, ('places', key)))}' must be {wanted}. Tidy the diagram to start afresh")


def _named(given: dict[str, Any], key: str) -> dict[str, Any]:
    found = {} if given.get(key) is None else given[key]
    if not isinstance(found, dict) or len(found) > _MOST_ENTRIES or any(len(name) > _LONGEST_KEY for name in found):
        raise _bad(key, f"an object with up to {_MOST_ENTRIES:,} boxes")
    return found


def _listed(given: dict[str, Any], key: str) -> list[Any]:
    found = given.get(key, [])
    if not isinstance(found, list) or len(found) > _MOST_ENTRIES:
        raise _bad(key, f"a list of up to {_MOST_ENTRIES:,} wires")
    return found


def _are_pixels(numbers: object) -> bool:
    return isinstance(numbers, list) and all(type(each) is int and abs(each) <= FARTHEST for each in numbers)


def _spot(key: str, given: object) -> Spot:
    if not (isinstance(given, list) and len(given) == 5 and _are_pixels(given[:4]) and isinstance(given[4], str)):
        raise _bad(key, "made of a place, a size and a type for each box")
    return Spot(*given[:4], given[4][:_LONGEST_KEY])  # type: ignore[call-arg]


def _points(key: str, given: Any, most: int) -> Route:
    if not (_are_pixels(given) and 4 <= len(given) <= 2 * most and len(given) % 2 == 0):
        raise _bad(key, f"made of 2 to {most} points for each wire")
    return tuple(zip(given[::2], given[1::2], strict=True))


def _ends(key: str, given: object) -> Ends:
    start, end = _points(key, given, 2)
    return start, end


def _route(given: object) -> Route:
    route = _points("routes", given, _MOST_CORNERS)
    for (x, y), (to_x, to_y) in pairwise(route):
        if (x == to_x) == (y == to_y) or abs(x - to_x + y - to_y) > LONGEST_STRETCH:
            raise _bad("routes", "made of level and upright stretches")
    return route


def _hint(key: str, given: object) -> Point:
    """A pointer may be anywhere, so a place off the sheet is brought onto it."""
    is_pair = isinstance(given, list) and len(given) == 2
    if not (isinstance(given, list) and is_pair and all(type(each) in (int, float) for each in given)):
        raise _bad(key, "given as [x, y]")
    if any(isinstance(each, float) and not math.isfinite(each) for each in given):
        raise _bad(key, "given as finite numbers")
    x, y = (round(min(max(each, 0), FARTHEST // 10)) for each in given)
    return x, y
