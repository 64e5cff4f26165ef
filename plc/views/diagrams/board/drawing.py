"""Draws a draft's diagram in the form that the browser's `Stage` takes."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import lru_cache

from plc.editing.sketch.outline import Outline
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Rectangle
from plc.views.diagrams import svg
from plc.views.diagrams.authored import junctions
from plc.views.diagrams.board import marks
from plc.views.diagrams.board.frames import LEAD, Area, Frame, Link, around, frame_of, links_of
from plc.views.diagrams.board.memory import Memory, Route
from plc.views.diagrams.board.placement import Placement, spot_of
from plc.views.diagrams.board.wiring import Wiring
from plc.views.diagrams.markup import Picture
from plc.views.diagrams.sheet import ROW, Piece, text_width

_LEAST_WIDTH, _LEAST_HEIGHT = 960, 540
_MARGIN = 120  # to the right and below, so that there is room for more


@dataclass
class Board:
    frames: list[Frame]
    picture: Picture
    memory: Memory  # for the next request


def draw_board(outline: Outline, memory: Memory) -> Board:
    frames, links = list(map(frame_of, outline.boxes)), links_of(outline.boxes)
    gone = Placement(frames, links, memory).place_all()
    spots = {frame.box.key: spot_of(frame) for frame in frames}
    has_moved = not {spot[:4] for spot in memory.boxes.values()} <= {spot[:4] for spot in spots.values()}
    wiring = Wiring(frames, links, memory, has_moved)
    routes = {(route[0], route[-1]): route for route in wiring.routes.values()}
    return Board(frames, _picture(outline, frames, wiring), Memory(spots, gone, routes, wiring.flags, wiring.blocked))


def _picture(outline: Outline, frames: list[Frame], wiring: Wiring) -> Picture:
    grades = ["error" if each.problem.is_error else "warning" for each in outline.findings]
    wired = {link.source for link in wiring.routes}
    readers: defaultdict[tuple[int, int | None], set[int]] = defaultdict(set)
    for at, row in wiring.labels:
        if origin := frames[at].box.inputs[row].origin:
            readers[origin.box, origin.output].add(frames[at].box.order or 0)
    fed = {link.target for link in wiring.routes}
    boxes = []
    for at, frame in enumerate(frames):
        labels = [wiring.labels.get((at, row)) for row in range(len(frame.box.inputs))]
        parts = [marks.body(frame, at)]
        for row, pin in enumerate(frame.box.inputs):
            grade = _worst(grades, pin.problems)
            parts.append(marks.input_pin(frame.input_at(row), pin, labels[row], (at, row) in fed, f"{at}:{row}", grade))
        right = frame.x + frame.width + LEAD
        for row in range(len(frame.box.outputs)):
            if (at, row) not in wired:
                point = frame.output_at(row)
                text = _readers_text(readers.get((at, row)), point, wiring)
                parts.append(marks.output_pin(point, text))
                right = max(right, point[0] + 24 + math.ceil(text_width(text or "")))
        grade = _worst(grades, frame.box.problems) or "inner" * bool(frame.box.errors_inside)
        if grade:
            parts.append(marks.badge(frame, grade, [outline.findings[each].problem for each in frame.box.problems]))
        left = min([frame.x - LEAD, *(label.area.left for label in labels if label)])
        bounds = Rectangle(left, frame.y - ROW, right - left, frame.height + ROW)
        css = f"sketched is-{frame.box.kind}" + f" has-{grade}" * bool(grade)
        boxes.append(Piece(bounds, f'<g class="{css}">{"".join(parts)}</g>'))
    wires = _wires(wiring, frames, grades)
    places = {at: Rectangle(frame.x, frame.y, frame.width, frame.height) for at, frame in enumerate(frames)}
    bounds_ = [piece.bounds for piece in (*boxes, *wires)]
    width = max([_LEAST_WIDTH, *(each.x + each.width + _MARGIN for each in bounds_)])
    height = max([_LEAST_HEIGHT, *(each.y + each.height + _MARGIN for each in bounds_)])
    far_boxes = "".join(f"M{x},{y}h{across}v{down}h-{across}z" for x, y, across, down in places.values())
    far_wires = "".join(map(marks.trace, wiring.routes.values()))
    far = f'<path class="far-wires" d="{far_wires}"/><path class="far-boxes" d="{far_boxes}"/>'
    return Picture(
        width, height, svg.rectangle("panel", Rectangle(0, 0, width, height), 8), wires, boxes, far, places, []
    )


def _worst(grades: list[str], problems: list[int]) -> str:
    return min((grades[each] for each in problems), default="")


def _readers_text(numbers: set[int] | None, pin: tuple[int, int], wiring: Wiring) -> str | None:
    """The blocks that have the pin as a flag, if there is room to name them. None if nothing reads it."""
    if numbers is None:
        return None
    listed = sorted(numbers - {0})
    text, (x, y) = ",".join(map(str, listed[:2])) + "…" * (len(listed) > 2), pin
    area = Area(x + LEAD, y - 6, x + 20 + math.ceil(text_width(text)), y + 6)
    return "" if not text or wiring.obstacles.within(area) or wiring.wires.within(area) else text


def _wires(wiring: Wiring, frames: list[Frame], grades: list[str]) -> list[Piece]:
    """Feedback comes first, and so lies under the plain wire from which it branches."""
    nets: defaultdict[tuple[int, int], list[Link]] = defaultdict(list)
    for link in wiring.routes:
        nets[link.source].append(link)
    dots = {links[-1]: _dots(tuple(wiring.routes[link] for link in links)) for links in nets.values() if links[1:]}
    pieces = []
    for link in sorted(wiring.routes, key=lambda link: not link.is_feedback):
        (at, row), route = link.target, wiring.routes[link]
        own = [point for other in nets[link.source] for point in wiring.routes[other]] if link in dots else route
        left, top, right, bottom = around(own)
        grade = _worst(grades, frames[at].box.inputs[row].problems)
        markup = marks.wire(route, link, f"{at}:{row}", grade, dots.get(link, ""))
        pieces.append(Piece(Rectangle(left, top, right - left, bottom - top), markup))
    return pieces


@lru_cache(maxsize=4096)
def _dots(routes: tuple[Route, ...]) -> str:
    found = junctions([list(route) for route in routes[:30]])
    return "".join(svg.element("circle", "junction", cx=x, cy=y, r=2.4) for x, y in found)
