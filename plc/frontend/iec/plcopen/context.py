"""What the units of one file share."""

from __future__ import annotations

from dataclasses import field

from plc.frontend.iec.plcopen.body import DrawnBody
from plc.frontend.iec.plcopen.calls import Calls, identify
from plc.frontend.iec.plcopen.declarations import Declarations
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.names import Names
from plc.frontend.iec.plcopen.network import Kind
from plc.frontend.iec.plcopen.network_reader import read_network
from plc.frontend.iec.plcopen.translation import Translation
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Budget, Wires
from plc.frontend.iec.plcopen.writer import Writer
from plc.library.dialects import Dialect
from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass


@dataclass
class Context:
    names: Names
    dialect: Dialect
    by_codesys: bool
    warnings: list[Problem] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)

    def declarations(self, subject: str) -> Declarations:
        return Declarations(Writer(subject, self.warnings), self.names.data_types)

    def translation(self, drawing: Element, body: DrawnBody) -> Translation:
        """It has not run yet."""
        network = read_network(drawing, body.writer)
        self.budget.allow(len(network.nodes))
        for node in network.nodes:
            if node.kind is Kind.BLOCK:
                identify(node, self.names, self.dialect, body.writer)
        # Each transition of a chart is tested on its own, so none can rely on what another has read.
        contacts_once = self.dialect.reads_contacts_once and network.language != "SFC"
        flow = Flow(Wires(self.budget), body, contacts_once)
        return Translation(network, Calls(flow, self.names, self.dialect, self.by_codesys))
