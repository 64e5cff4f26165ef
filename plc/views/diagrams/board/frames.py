"""The size of each box, and where its pins are. Every pin lies on a multiple of `ROW`, so wires can run straight."""

from __future__ import annotations

from typing import NamedTuple

from plc.editing.sketch.outline import SketchBox
from plc.model.lazy_dataclasses import dataclass
from plc.views.diagrams.shapes import FLAG_PADDING, STUB
from plc.views.diagrams.sheet import CHARACTER, ROW, shortened, text_width

Point = tuple[int, int]

LEAD = 14  # of straight wire at every pin
FEEDBACK_LEAD = 38  # with room for the word `prev`
SIDE = (LEAD + FEEDBACK_LEAD) // 2  # that a box keeps free of other boxes
_NUMBER = "00."  # a title has this room whatever its number, so that renumbering changes no size


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def meets(self, other: Area) -> bool:
        """Touching is not enough."""
        return self[0] < other[2] and other[0] < self[2] and self[1] < other[3] and other[1] < self[3]

    def grown(self, across: int, down: int) -> Area:
        return Area(self[0] - across, self[1] - down, self[2] + across, self[3] + down)

    def moved(self, across: int, down: int) -> Area:
        return Area(self[0] + across, self[1] + down, self[2] + across, self[3] + down)


def around(points: list[Point] | tuple[Point, ...]) -> Area:
    xs, ys = zip(*points, strict=True)
    return Area(min(xs), min(ys), max(xs), max(ys))


@dataclass(slots=True)
class Frame:
    box: SketchBox
    is_tag: bool  # a pointed label, with no title above it
    rows: int  # of pins
    width: int
    x: int = 0
    y: int = 0

    @property
    def height(self) -> int:
        return self.rows * ROW - 2 if self.is_tag else (self.rows + 1) * ROW

    @property
    def first_pin(self) -> int:
        """Below its top."""
        return ROW // 2 - 1 if self.is_tag else ROW + ROW // 2

    def input_at(self, row: int) -> Point:
        return self.x, self.y + self.first_pin + row * ROW

    def output_at(self, row: int) -> Point:
        return self.x + self.width, self.y + self.first_pin + row * ROW

    def put(self, x: float, y: float) -> None:
        """As near as the rows allow."""
        self.x, self.y = round(x), round((y + self.first_pin) / ROW) * ROW - self.first_pin

    @property
    def footprint(self) -> Area:
        """No two of these meet."""
        top = self.y - (1 if self.is_tag else ROW)
        rows = self.rows if self.is_tag else self.rows + 2
        return Area(self.x - SIDE, top, self.x + self.width + SIDE, top + rows * ROW)

    @property
    def obstacle(self) -> Area:
        """What wires keep out of: the box, its title, and the leads of its pins."""
        top = self.y - (2 if self.is_tag else ROW - 2)
        return Area(self.x - LEAD, top, self.x + self.width + LEAD, self.y + self.height + 3)


def tag_text(box: SketchBox) -> str:
    default = box.settings.get("default") if box.kind == "parameter" else None
    return f"{shortened(box.name, 21)} = {shortened(default, 10)}" if isinstance(default, str) else shortened(box.name)


def frame_of(box: SketchBox) -> Frame:
    rows = max(len(box.inputs), len(box.outputs), 1)
    if box.kind in ("output", "parameter") or (box.kind == "input" and not box.inputs):
        return Frame(box, True, rows, round(text_width(tag_text(box)) + FLAG_PADDING + 2))
    labels = sum(
        max((text_width(shortened(pin.label)) for pin in side), default=0) for side in (box.inputs, box.outputs)
    )
    heading = text_width(shortened(box.type) + (f" ×{box.each}" if box.each else "")) + 14
    title = text_width(shortened(_NUMBER + box.name)) - STUB + CHARACTER
    return Frame(box, False, rows, round(max(labels + 20, heading + 3 * CHARACTER * bool(box.opens), title, 64)))


class Link(NamedTuple):
    """A wire that can be drawn as a line. Each end is a box's index and the row of its pin."""

    source: tuple[int, int]
    target: tuple[int, int]
    is_feedback: bool
    says_prev: bool


def links_of(boxes: list[SketchBox]) -> list[Link]:
    """Alarms are worked out after the blocks, so a block reads one as feedback without saying so."""
    return [
        Link(
            (origin.box, origin.output),
            (index, row),
            pin.taken == "prev" or (boxes[origin.box].kind == "alarm" and box.kind in ("block", "alarm")),
            pin.taken == "prev",
        )
        for index, box in enumerate(boxes)
        for row, pin in enumerate(box.inputs)
        if (origin := pin.origin) and origin.is_whole and origin.output is not None
    ]


def ends_of(link: Link, frames: list[Frame]) -> tuple[Point, Point]:
    return frames[link.source[0]].output_at(link.source[1]), frames[link.target[0]].input_at(link.target[1])
