"""Follows wires through connectors, within a limit on the work that one file may ask for."""

from __future__ import annotations

from dataclasses import field

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.network import Kind, Link, Port
from plc.frontend.iec.plcopen.tree import Element
from plc.model.diagnostics import Problem, ProjectError
from plc.model.lazy_dataclasses import dataclass

SPARE_STEPS = 50_000
STEPS_PER_ELEMENT = 20


@dataclass
class Budget:
    """Contacts that coils share are worked out again for each coil, so a small file could ask for a huge program."""

    left: int = SPARE_STEPS

    def allow(self, elements: int) -> None:
        self.left += elements * STEPS_PER_ELEMENT

    def spend(self, element: Element, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            message = "too many coils and blocks share these wires"
            raise ProjectError([Problem(codes.TOO_LARGE, message, element.position, "Split the network.")])


@dataclass
class Wires:
    budget: Budget
    _found: dict[Port, list[Link]] = field(default_factory=dict)

    def into(self, port: Port) -> list[Link]:
        """The wires into a pin, followed to where they begin."""
        if port not in self._found:
            found, seen, waiting = [], set(), port.links[::-1]
            while waiting:
                link = waiting.pop()
                node = link.source.node
                self.budget.spend(node.element)
                if node.kind is not Kind.CONTINUATION:
                    found.append(link)
                elif node.connector and node.connector not in seen:
                    seen.add(node.connector)
                    waiting += reversed(node.connector.inputs[0].links)
            self._found[port] = found
        return self._found[port]
