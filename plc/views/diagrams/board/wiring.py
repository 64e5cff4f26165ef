"""Gives each wire its route or its flag. A wire keeps its route for as long as nothing has come in its way."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from plc.views.diagrams.board.frames import FEEDBACK_LEAD, LEAD, Area, Frame, Link, around, ends_of
from plc.views.diagrams.board.labels import Label, label_at
from plc.views.diagrams.board.memory import Ends, Memory, Route
from plc.views.diagrams.board.router import LONGEST, NetId, find_route
from plc.views.diagrams.board.space import Space

_MOST_SEARCHES = 150  # for one picture; the other wires are flags until the next


class Wiring:
    def __init__(self, frames: list[Frame], links: list[Link], memory: Memory, has_moved: bool) -> None:
        self._frames, self._ends = frames, {link: ends_of(link, frames) for link in links}
        self._boxes, self.obstacles, self.wires = Space[None](), Space[None](), Space[NetId]()
        self.routes: dict[Link, Route] = {}
        self.labels: dict[tuple[int, int], Label] = {}  # by box and row
        self.flags = memory.flags & set(self._ends.values())
        self.blocked: set[Ends] = set() if has_moved else memory.blocked & set(self._ends.values())
        for frame in frames:
            self._boxes.add(frame.obstacle, None)
            self.obstacles.add(frame.obstacle, None)
        lines = [link for link, ends in self._ends.items() if ends not in self.flags and ends not in self.blocked]
        targets = {link.target for link in lines}
        for at, frame in enumerate(frames):
            for row, pin in enumerate(frame.box.inputs):
                if pin.text is not None and (at, row) not in targets:
                    self._label((at, row))
        for link in lines:
            if link.says_prev:
                x, y = self._ends[link][1]
                self.obstacles.add(Area(x - FEEDBACK_LEAD, y - 7, x, y + 7), None)
        for link in lines:
            if (route := memory.routes.get(self._ends[link])) and self._is_clear(link, route):
                self._lay(link, route)
        self._find_routes([link for link in lines if link not in self.routes])

    def _find_routes(self, waiting: list[Link]) -> None:
        """The short ones go first, since they have the fewest ways. A new flag may lie on wires, which go round it."""
        waiting.sort(key=lambda link: -self._distance(link))
        searches = 0
        while waiting:
            link = waiting.pop()
            searches += self._distance(link) <= LONGEST
            net, end = self._net(link), self._ends[link][1]
            is_allowed = searches <= _MOST_SEARCHES
            if is_allowed and (route := find_route(net, end, _lead(link), self.obstacles, self.wires)):
                self._lay(link, route)
                continue
            self.blocked.add(self._ends[link])
            area = self._label(link.target).area
            nets = {owner for _, owner in self.wires.within(area)}
            for other in [each for each in self.routes if self._net(each) in nets] if nets else ():
                if not self._is_clear(other, self.routes[other]):
                    for stretch in _stretches(self.routes.pop(other)):
                        self.wires.remove(stretch, self._net(other))
                    waiting.append(other)

    def _distance(self, link: Link) -> int:
        (x, y), (to_x, to_y) = self._ends[link]
        return abs(x - to_x) + abs(y - to_y)

    def _net(self, link: Link) -> NetId:
        return NetId(self._ends[link][0], link.is_feedback)

    def _label(self, target: tuple[int, int]) -> Label:
        label = self.labels[target] = label_at(self._frames[target[0]], target[1], self._frames, self._boxes)
        self.obstacles.add(label.area, None)
        return label

    def _is_clear(self, link: Link, route: Route) -> bool:
        (x, y), (to_x, to_y) = route[0], route[-1]
        first, last = (x + LEAD, y), (to_x - _lead(link), to_y)
        if route[1][1] != y or route[-2][1] != to_y or route[1][0] < first[0] or route[-2][0] > last[0]:
            return False
        inner = (first, *route[1:-1], last)
        return not any(one != other and self.obstacles.within(around((one, other))) for one, other in pairwise(inner))

    def _lay(self, link: Link, route: Route) -> None:
        self.routes[link] = route
        for stretch in _stretches(route):
            self.wires.add(stretch, self._net(link))


def _lead(link: Link) -> int:
    return FEEDBACK_LEAD if link.says_prev else LEAD


def _stretches(route: Route) -> Iterator[Area]:
    return (around(stretch).grown(1, 1) for stretch in pairwise(route))
