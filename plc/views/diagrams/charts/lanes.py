"""Sets the sequences of one network side by side, so that no link crosses another.

A *lane* is a sequence that runs straight down. The first lane follows the leftmost branch to its end. Each other
branch then gets a lane just right of whatever stands in its rows, the lowest branch first, so that the bar from which
it hangs never passes over anything:

    S0            The lanes are placed in the order a, b, c.
    +-------+     Lane b meets lane a again, since nothing stands between them there.
    a       c     Lane c would have to cross b to reach S1, so it ends in a jump.
    +---+   |
    a   b   v S1
    S1  b
    +---+
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field
from typing import Literal

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Box, Diagram
from plc.views.diagrams.charts import sizes
from plc.views.diagrams.charts.flow import Flow

_GAP = 40  # between lanes, with room for links that lead back up
_LONGEST_LINK = 24  # rows; the eye cannot follow a longer one, so it becomes a jump


@dataclass
class Lane:
    parent: int | None  # the node that it branches from
    first_row: int
    nodes: list[int] = field(default_factory=list)
    target: int | None = None  # what follows it in another lane, or further up
    ending: Literal["none", "link", "jump"] = "none"
    last_row: int = 0  # of its jump, or the row above its link's target
    x: float = 0

    @property
    def last_node(self) -> int:
        last = self.nodes[-1] if self.nodes else self.parent
        assert last is not None
        return last


class Lanes:
    def __init__(self, diagram: Diagram, flow: Flow, actions: dict[int, list[Box]], roots: list[int]) -> None:
        self._boxes, self._flow, self._actions = diagram.boxes, flow, actions
        self.lanes = self._follow(roots)
        steps = [self._boxes[node] for lane in self.lanes for node in lane.nodes if self._boxes[node].kind == "step"]
        self.step_width = max(map(sizes.step_width, steps), default=0)
        self._right: defaultdict[int, float] = defaultdict(float)  # by row, of all that is placed
        self._rightmost: dict[int, int | None] = {}  # by row, the node to which the rightmost line that enters it leads
        for lane in self.lanes:
            self._choose_ending(lane)
            self._place(lane)

    def _follow(self, roots: list[int]) -> list[Lane]:
        flow, lanes, seen = self._flow, [], set[int]()
        waiting: list[tuple[int | None, int]] = [(None, root) for root in reversed(roots)]
        while waiting:
            source, node = waiting.pop()
            lanes.append(lane := Lane(source, flow.rows[node] if source is None else flow.rows[source] + 1))
            while node not in seen and (source, node) not in flow.cut:
                seen.add(node)
                lane.nodes.append(node)
                if not flow.following[node]:
                    break
                waiting += [(node, other) for other in reversed(flow.following[node][1:])]
                source, node = node, flow.following[node][0]
            else:
                lane.target = node
        return lanes

    def _choose_ending(self, lane: Lane) -> None:
        rows, last, target = self._flow.rows, lane.last_node, lane.target
        lane.last_row = rows[last]
        if target is None:
            return
        is_near = rows[target] - rows[last] <= _LONGEST_LINK or self._boxes[target].kind == "transition"
        if (last, target) not in self._flow.cut and is_near and self._rightmost[rows[target]] == target:
            lane.ending, lane.last_row = "link", rows[target] - 1
        else:
            lane.ending, lane.last_row = "jump", rows[last] + 1

    def _place(self, lane: Lane) -> None:
        rows = range(lane.first_row, lane.last_row + 1 + (lane.ending == "link"))
        extents = dict.fromkeys(rows, (0.0, 0.0)) | {self._flow.rows[node]: self._extent(node) for node in lane.nodes}
        if lane.ending == "jump":
            assert lane.target is not None
            extents[lane.last_row] = (sizes.JUMP_SIZE / 2, sizes.jump_width(self._boxes[lane.target].name))
        lane.x = round(max(self._right[row] + _GAP + left for row, (left, _) in extents.items()))
        for row, (_, right) in extents.items():
            self._right[row], self._rightmost[row] = lane.x + right, None
        self._rightmost.update((self._flow.rows[node], node) for node in lane.nodes)
        if lane.ending == "link":
            self._rightmost[lane.last_row + 1] = lane.target

    def _extent(self, node: int) -> tuple[float, float]:
        """To the left and to the right of the lane's line."""
        box, half = self._boxes[node], self.step_width / 2
        if box.kind == "transition":
            # A step that is placed later may have to jump to it, and is then named there.
            roomy = sizes.with_note(box, ["?" * sizes.NOTE_CHARACTERS]) if node in self._flow.joins else box
            return sizes.priority_width(box), max(sizes.condition_width(box), sizes.condition_width(roomy))
        actions = self._actions.get(node)
        return half, half + (sizes.ACTION_LINK + sizes.action_block_width(actions) if actions else 0)
