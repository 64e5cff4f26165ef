"""Finds the type of each wire, since the variable that holds a function's result must be declared with one."""

from __future__ import annotations

from collections import defaultdict

from plc.frontend.iec.plcopen import signatures
from plc.frontend.iec.plcopen.network import Kind, Network, Node, Port
from plc.frontend.iec.plcopen.scope import Names
from plc.frontend.iec.plcopen.signatures import FRACTION, UNSETTLED, WHOLE
from plc.frontend.iec.plcopen.wires import Wires

_MOST_CHANGES = 8  # of one wire's type; types that do not fit together could chase each other round a loop for ever


class WireTypes:
    """Types flow forward from variables. A function of bare numbers, such as MOVE(5), suits what reads it."""

    def __init__(self, network: Network, wires: Wires, names: Names, pou: str) -> None:
        self.links, self.names, self.pou = wires.into, names, pou
        self.budget = wires.budget
        self.types: dict[Port, str | None] = {}
        self.readers: dict[Port, list[Port]] = defaultdict(list)
        self.changes: dict[Port, int] = defaultdict(int)
        for node in network.nodes:
            self.types |= {port: self._declared(port) for port in node.outputs}
            for port in node.inputs if node.kind is not Kind.CONNECTOR else ():
                for link in self.links(port):
                    self.readers[link.source].append(port)
        functions = [node for node in network.nodes if self._is_standard(node)]
        self._spread(functions[::-1])
        self._settle(functions[::-1])

    def of(self, port: Port) -> str:
        found = self.types.get(port)
        if found in UNSETTLED:
            is_logic = found is None and port.node.type_name.upper() in signatures.LOGIC
            return "BOOL" if is_logic else "LREAL" if found == FRACTION else "DINT"
        return "STRING[255]" if found in ("STRING", "WSTRING") and self.names.dialect == "codesys" else str(found)

    def _is_standard(self, node: Node) -> bool:
        return node.result is not None and node.type_name.upper() not in self.names.pous

    def _declared(self, port: Port) -> str | None:
        node = port.node
        if node.kind in (Kind.INPUT, Kind.OUTPUT, Kind.IN_OUT):
            return self.names.type_of(node.label, self.pou)
        if node.kind is not Kind.BLOCK or port.name.upper() in ("EN", "ENO"):
            return "BOOL"
        if self._is_standard(node):
            return None
        return self.names.member(node.type_name, node.type_name if port is node.result else port.name)

    def _given(self, function: Node) -> list[str | None]:
        self.budget.spend(function.element, len(function.operands) // 50)
        wires = (self.links(port) for port in function.operands)
        return ["BOOL" if len(links) > 1 else self.types[links[0].source] if links else None for links in wires]

    def _spread(self, waiting: list[Node]) -> None:
        while waiting:
            function = waiting.pop()
            if (result := function.result) and self._is_standard(function):
                found = signatures.result_type(function.type_name.upper(), self._given(function))
                waiting += self._change(result, found)

    def _change(self, port: Port, datatype: str | None) -> list[Node]:
        """Gives the elements that have to be looked at again."""
        known = self.types[port]
        if datatype == known or (datatype in UNSETTLED and known not in (None, WHOLE)) or datatype is None:
            return []
        self.changes[port] += 1
        if self.changes[port] > _MOST_CHANGES:
            return []
        self.types[port] = datatype
        return list(dict.fromkeys(reader.node for reader in self.readers[port]))

    def _settle(self, waiting: list[Node]) -> None:
        while waiting:
            function = waiting.pop()
            result = function.result
            if result is None or self.types[result] not in UNSETTLED:
                continue
            wanted = next((each for each in map(self._wanted, self.readers[result]) if each not in UNSETTLED), None)
            if wanted and (readers := self._change(result, wanted)):
                self._spread(readers[:])
                neighbours = [port for node in (function, *readers) for port in node.operands]
                feeders = [link.source.node for port in neighbours for link in self.links(port)]
                self.budget.spend(function.element, len(feeders) // 50)
                waiting += feeders

    def _wanted(self, port: Port) -> str | None:
        node = port.node
        if not self._is_standard(node) or port not in node.operands:
            return self._declared(port)
        function, position = node.type_name.upper(), node.operands.index(port)
        if not signatures.shares_type(function, position):
            return signatures.input_type(function, position)
        is_comparison = function in signatures.COMPARISONS
        found = signatures.common(self._given(node)) if is_comparison or not node.result else self.types[node.result]
        return None if found == "TIME" and function in ("MUL", "DIV") else found
