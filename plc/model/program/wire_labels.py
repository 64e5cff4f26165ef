"""Works out which wires of a YAML diagram carry an enumeration, so that people can be shown its names.

Say that `state` is a SEL between `phase#idle` and `phase#busy`, and feeds a macro's input. The constants give their
names to `state.out`, and that gives them to the input. A wire that two enumerations reach gets the names of neither.

The signals themselves stay as they are, since an online change converts a value whose own labels change.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from plc.model.program.diagram import PREVIOUS, Box, Diagram, Labels, Pin
from plc.model.program.interface import Signal

_COMPARISONS = frozenset(("EQ", "NE", "GT", "GE", "LT", "LE"))

_Place = tuple[int, int]  # an offset and a size, which all the names of one wire share


def wire_labels(diagrams: Mapping[str, Diagram], signals: Mapping[str, Signal]) -> dict[str, Labels]:
    """By the case-folded name, for the signals that have no labels of their own."""
    wired = {key: each for key, each in diagrams.items() if any(pin.terms for pin in _pins(each))}
    declared = {_place(each): each.labels for each in signals.values() if each.labels and each.type.is_integer}
    named = (pin.labels or any(term.labels for term in pin.terms) for each in wired.values() for pin in _pins(each))
    if not (wired and (declared or any(named))):
        return {}
    flows = _Flows(wired, signals, declared)
    flows.add_instance(diagrams[""], "")
    found = flows.spread()
    unlabelled = ((name, _place(each)) for name, each in signals.items() if each.type.is_integer and not each.labels)
    return {name: found[place] for name, place in unlabelled if place in found}


def _pins(diagram: Diagram) -> Iterator[Pin]:
    return (pin for box in diagram.boxes for pin in (*box.inputs, *box.outputs))


def _place(signal: Signal) -> _Place:
    return signal.offset, signal.type.size


class _Flows:
    def __init__(
        self, diagrams: Mapping[str, Diagram], signals: Mapping[str, Signal], declared: dict[_Place, Labels]
    ) -> None:
        self._diagrams, self._signals, self._declared = diagrams, signals, declared
        self._hints: list[tuple[_Place, Labels]] = []
        self._next: dict[_Place, list[_Place]] = defaultdict(list)

    def add_instance(self, diagram: Diagram, prefix: str) -> None:
        for box in diagram.boxes:
            name = prefix + box.name.casefold()
            if box.kind == "block":
                for copy in [name] if box.each is None else (f"{name}.{at}" for at in range(box.each)):
                    self._add_block(box, prefix, name, copy)
                continue
            for pin in (*box.inputs, *box.outputs):
                if pin.labels and (place := self._find(name)):
                    self._declared.setdefault(place, pin.labels)
                self._feed(pin, prefix, self._find(name), is_same=True)

    def _add_block(self, box: Box, prefix: str, name: str, copy: str) -> None:
        for pin in box.inputs:
            if box.diagram:
                self._feed(pin, prefix, self._find(f"{copy}.{pin.name.casefold()}"), is_same=True)
            elif pin.name in box.passed_on:
                self._feed(pin, prefix, self._find(f"{copy}.out"), is_same=False)
        if box.type in _COMPARISONS and not box.diagram:
            terms = [term for pin in box.inputs for term in pin.terms]
            wires = (self._find(prefix + term.signal) for term in terms if term.signal and not term.is_part)
            self._hints += [(place, term.labels) for place in wires if place for term in terms if term.labels]
        for pin in box.outputs if box.each is not None else ():
            own, joined = (self._find(f"{each}.{pin.name.casefold()}") for each in (copy, name))
            if own and joined:
                self._next[own].append(joined)
        if box.diagram and box.diagram in self._diagrams:
            self.add_instance(self._diagrams[box.diagram], copy + ".")

    def _feed(self, pin: Pin, prefix: str, target: _Place | None, is_same: bool) -> None:
        """A port is the same thing as the one whole wire that feeds it, so names also flow back from it."""
        for term in pin.terms if target else ():
            assert target is not None
            if term.labels:
                self._hints.append((target, term.labels))
            elif source := term.signal and self._find(prefix + term.signal):
                self._next[source].append(target)
                if is_same and len(pin.terms) == 1 and not term.is_part:
                    self._next[target].append(source)

    def _find(self, name: str) -> _Place | None:
        signal = self._signals.get(name)
        return _place(signal) if signal and signal.type.is_integer else None

    def spread(self) -> dict[_Place, Labels]:
        reached: dict[_Place, set[Labels]] = defaultdict(set)
        onward = ((each, labels) for place, labels in self._declared.items() for each in self._next.get(place, ()))
        waiting = [*self._hints, *onward]
        while waiting:
            place, labels = waiting.pop()
            if place not in self._declared and len(reached[place]) < 2 and labels not in reached[place]:
                reached[place].add(labels)
                waiting += [(each, labels) for each in self._next.get(place, ())]
        found = {place: labels.pop() for place, labels in reached.items() if len(labels) == 1} | self._declared
        for name, signal in self._signals.items():
            source = self._find(name.removesuffix(PREVIOUS)) if name.endswith(PREVIOUS) else None
            if source in found:
                found.setdefault(_place(signal), found[source])
        return found
