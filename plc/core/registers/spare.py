"""Keeps what clients write to addresses with no tag. No logic can read it, so it is no part of a run."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.registers.layout import Layout
from plc.core.registers.pdus import Extent, Query, bytes_per_address
from plc.model.program import Table


class SpareAddresses:
    def __init__(self) -> None:
        self._values: dict[Table, dict[int, bytes]] = {table: {} for table in Table}

    def write(self, layout: Layout, query: Query) -> bool:
        """Takes a write that was accepted, and says whether it kept any of it."""
        if (extent := query.write) is None:
            return False
        values, places = self._values[extent.table], list(_spare(layout, extent))
        for address, span in places:
            data = query.data[span]
            if query.keep:
                old, kept = (int.from_bytes(each) for each in (values.get(address, b""), query.keep))
                data = (old & kept | int.from_bytes(data) & ~kept).to_bytes(2)
            values[address] = data
        return bool(places)

    def runs(self, layout: Layout, extent: Extent) -> list[tuple[slice, bytes]]:
        """What was written to the extent, and its places in the extent's data."""
        values, runs = self._values[extent.table], list[tuple[slice, bytes]]()
        for address, span in _spare(layout, extent) if values else ():
            if address not in values:
                continue
            if runs and runs[-1][0].stop == span.start:
                runs[-1] = slice(runs[-1][0].start, span.stop), runs[-1][1] + values[address]
            else:
                runs.append((span, values[address]))
        return runs

    def filled_in(self, layout: Layout, extent: Extent, data: bytes) -> bytes:
        """`data` is what the tags give for the extent."""
        filled = bytearray(data)
        for span, kept in self.runs(layout, extent):
            filled[span] = kept
        return bytes(filled)


def _spare(layout: Layout, extent: Extent) -> Iterator[tuple[int, slice]]:
    """Each such address of the extent, and its place in the extent's data."""
    owners, width = layout.owners[extent.table], bytes_per_address(extent.table)
    for step, address in enumerate(range(extent.start, min(extent.end, layout.settings.kept(extent.table)))):
        if address not in owners:
            yield address, slice(step * width, (step + 1) * width)
