"""Gives each box its place: the one that it had, or else the free one that is nearest to where it belongs."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from plc.editing.sketch.outline import Origin
from plc.views.diagrams.board.frames import SIDE, Frame, Link, around, ends_of
from plc.views.diagrams.board.labels import full_width
from plc.views.diagrams.board.memory import MOST_GONE, Memory, Route, Spot
from plc.views.diagrams.board.space import Space
from plc.views.diagrams.board.tidy import tidy
from plc.views.diagrams.sheet import ROW

_GAP = 100  # between a new box and the one that it is wired to
_COLUMNS = {"block": 300, "alarm": 760, "output": 760}  # for a box that has no wires; the others go at the left
_LEFT, _TOP = 60, 3 * ROW


def spot_of(frame: Frame) -> Spot:
    return Spot(frame.x, frame.y, frame.width, frame.height, frame.box.type)


class Placement:
    """It adds to `memory` the routes and flags of the boxes that it lays out automatically."""

    def __init__(self, frames: list[Frame], links: list[Link], memory: Memory) -> None:
        self._frames, self._links, self._memory = frames, links, memory
        self._keys = [frame.box.key for frame in frames]
        self._taken = Space[None]()
        self._placed: set[int] = set()
        present = set(self._keys)
        self._vanished = {key: spot for key, spot in memory.boxes.items() if key not in present}

    def place_all(self) -> dict[str, Spot]:
        """Gives the places of the boxes that are gone."""
        memory, keys = self._memory, self._keys
        old = {at: memory.boxes[key] for at, key in enumerate(keys) if key in memory.boxes}
        new = [at for at in range(len(keys)) if at not in old and keys[at] not in memory.moves]
        heirs = {} if memory.drop else self._inherit(new)
        staying = {at: spot for at, spot in (old | heirs).items() if keys[at] not in memory.moves}
        # A box that has grown gives way to those that have not, and only if it must.
        crowded = [
            at for at in sorted(staying, key=lambda at: self._claim(at, staying[at])) if not self._stay(at, staying[at])
        ]
        for at in crowded:
            self._put_near(at, staying[at].x, staying[at].y)
        for at, key in enumerate(keys):
            if key in memory.moves:
                self._put_near(at, *memory.moves[key])
        new = [at for at in new if at not in heirs]
        if len(new) == 1:
            self._put_new(new[0])
        elif new:
            self._put_group(new)
        present = set(keys)
        gone = [(key, spot) for key, spot in (memory.gone | self._vanished).items() if key not in present]
        return dict(gone[-MOST_GONE:])

    def _claim(self, at: int, spot: Spot) -> tuple[bool, bool]:
        frame = self._frames[at]
        return self._keys[at] not in self._memory.boxes, frame.width > spot.width or frame.height > spot.height

    def _inherit(self, new: list[int]) -> dict[int, Spot]:
        """A renamed box takes its own place, an undone one the place it had, and a new macro that of its blocks."""
        vanished, heirs = self._vanished, dict[int, Spot]()
        alike: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for key, spot in reversed(vanished.items()):
            alike[key.partition(":")[0], spot.type].append(key)
        for at in new:
            box = self._frames[at].box
            if candidates := alike[box.kind, box.type]:
                heirs[at] = vanished.pop(candidates.pop())
            elif self._keys[at] in self._memory.gone:
                heirs[at] = self._memory.gone[self._keys[at]]
        if len(rest := [at for at in new if at not in heirs]) == 1:
            own = [spot for key, spot in vanished.items() if key.startswith(f"{self._frames[rest[0]].box.kind}:")]
            heirs |= {rest[0]: own[len(own) // 2]} if own else {}
        return heirs

    def _stay(self, at: int, spot: Spot) -> bool:
        frame = self._frames[at]
        frame.put(spot.x, spot.y)
        area = frame.footprint
        if area.left < 0 or area.top < 0 or self._taken.within(area):
            return False
        self._take(at)
        return True

    def _take(self, at: int) -> None:
        self._taken.add(self._frames[at].footprint, None)
        self._placed.add(at)

    def _put_near(self, at: int, x: int, y: int, space: Space[None] | None = None, left: int = 0) -> None:
        frame = self._frames[at]
        frame.put(x, y)
        area = frame.footprint
        if space:  # with air around it, and room for its labels
            area = area.grown(SIDE, ROW // 2 if frame.is_tag else ROW)
            area = area._replace(left=min(area.left, frame.x - left))
        across, down = (space or self._taken).nearest_free(area)
        frame.put(frame.x + across, frame.y + down)
        self._take(at)

    def _put_new(self, at: int) -> None:
        if self._memory.drop:
            return self._put_near(at, *self._memory.drop, self._with_wires() if self._memory.is_rough else None)
        frame, frames = self._frames[at], self._frames
        sources = [link for link in self._links if link.target[0] == at and link.source[0] in self._placed]
        readers = [link for link in self._links if link.source[0] == at and link.target[0] in self._placed]
        left = max((full_width(pin, frames) for pin in frame.box.inputs if not pin.origin), default=0)
        if sources:
            link = max(sources, key=lambda link: (not link.is_feedback, ends_of(link, frames)[0][0]))
            x, y = ends_of(link, frames)[0]
            x, y = x + _GAP + left, y - frame.first_pin - link.target[1] * ROW
        elif readers:
            link = min(readers, key=lambda link: ends_of(link, frames)[1])
            x, y = ends_of(link, frames)[1]
            x, y = x - _GAP - frame.width, y - frame.first_pin - link.source[1] * ROW
        else:
            x, y = self._after_its_like(frame)
        return self._put_near(at, x, y, self._with_wires(), left)

    def _after_its_like(self, frame: Frame) -> tuple[int, int]:
        """A block goes to the right of the last one while there is room, and any other box below the last."""
        kind = frame.box.kind
        like = [self._frames[at] for at in sorted(self._placed) if self._frames[at].box.kind == kind]
        if not like:
            return _COLUMNS.get(kind, _LEFT), _TOP
        last = like[-1]
        if kind != "block":
            return last.x, last.y + last.height + (ROW if frame.is_tag else 3 * ROW)
        if last.x + last.width + _GAP + frame.width < _COLUMNS["output"]:
            return last.x + last.width + _GAP, last.y
        return _COLUMNS[kind], max(each.y + each.height for each in like) + 3 * ROW

    def _with_wires(self) -> Space[None]:
        """All that a box should keep clear of, where the user has not chosen its place."""
        space = Space[None]()
        routed = {ends[1] for ends in self._memory.routes}
        for frame in (self._frames[at] for at in self._placed):
            pins = (pin for row, pin in enumerate(frame.box.inputs) if frame.input_at(row) not in routed)
            left = max((full_width(pin, self._frames) for pin in pins if not self._is_new(pin.origin)), default=0)
            space.add(frame.footprint._replace(left=frame.x - max(left, SIDE)), None)
        for route in self._memory.routes.values():
            for stretch in pairwise(route):
                if _is_short(stretch):
                    space.add(around(stretch).grown(1, 1), None)
        return space

    def _is_new(self, origin: Origin | None) -> bool:
        return origin is not None and origin.box not in self._placed

    def _put_group(self, group: list[int]) -> None:
        frames, memory = self._frames, self._memory
        routes = tidy(frames, group, self._links)
        corners = [corner for at in group for corner in _corners(frames[at], frames)]
        area = around([*corners, *(point for route in routes.values() for point in route)])
        across = down = 0
        if self._placed or memory.drop:
            first = around([(frames[at].x, frames[at].y) for at in group])
            x, y = memory.drop or (first.left, self._taken.bottom + 3 * ROW)
            across, down = x - first.left, round((y - first.top) / ROW) * ROW
            further = self._with_wires().nearest_free(area.moved(across, down))
            across, down = across + further[0], down + further[1]
        for at in group:
            self._put_near(at, frames[at].x + across, frames[at].y + down)
        for route in routes.values():
            moved = tuple((x + across, y + down) for x, y in route)
            memory.routes[moved[0], moved[-1]] = moved
        inside = set(group)
        between = (each for each in self._links if each.source[0] in inside and each.target[0] in inside)
        memory.flags |= {ends_of(link, frames) for link in between if link not in routes}


def _is_short(stretch: Route) -> bool:
    (x, y), (to_x, to_y) = stretch
    return abs(x - to_x + y - to_y) < 2000


def _corners(frame: Frame, frames: list[Frame]) -> list[tuple[int, int]]:
    area = frame.footprint
    left = max((full_width(pin, frames) for pin in frame.box.inputs if not pin.origin), default=0)
    return [(min(area.left, frame.x - left), area.top), (area.right, area.bottom)]
