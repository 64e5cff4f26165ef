"""A member as a Modbus device that another member reaches with no socket."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from plc.core.admission import check_request
from plc.core.page_tracker import PageTracker
from plc.core.registers.layout import Layout
from plc.core.registers.pdus import Extent, Query, Rejected
from plc.core.registers.reads import TableReader
from plc.core.registers.system_block import System
from plc.core.registers.writes import request_for
from plc.core.requests import Mode, Refused, Request
from plc.model.datatypes import Buffer
from plc.model.paged import Image
from plc.model.program import Interface, Table
from plc.model.program.members import Member

_WRITE_REGISTERS = b"\x10"


class MemberScan(NamedTuple):
    image: Image
    mode: Mode
    fault: int
    scans: int

    @staticmethod
    def of(member: Member, memory: Buffer, tracker: PageTracker | None) -> MemberScan:
        image: Image
        if tracker and member.has_live_outputs(memory):
            image = tracker.copy_of_member(member.base, member.base + member.interface.image_size)
        else:
            image = member.image(memory)
        return MemberScan(image, Mode(memory[member.mode]), member.fault_code(memory), member.scans(memory))


def _system(scan: MemberScan) -> System:
    """Its timings are 0, since nothing that the wall clock measures may enter a run unrecorded."""
    return System(scan.mode, scan.fault, scan.scans, 0, 0, 0)


class AddressMap:
    """It holds no state of a run, so the members of one project share it."""

    def __init__(self, interface: Interface) -> None:
        self._interface = interface

    @cached_property
    def _layout(self) -> Layout:
        """A link keeps nothing in spare addresses, so it is told of a point that meets no variable."""
        return Layout(replace(self._interface, modbus=replace(self._interface.modbus, whole_tables=())))

    @cached_property
    def _readers(self) -> dict[Table, TableReader[MemberScan]]:
        return {table: TableReader(self._layout, table, _system) for table in Table}

    def obstacle(self, extent: Extent) -> str:
        """Why its server would refuse to read this, or an empty text."""
        try:
            self._readers[extent.table].check(extent)
        except Rejected as rejection:
            return str(rejection)
        return ""

    def read(self, extent: Extent, scan: MemberScan) -> bytes:
        return self._readers[extent.table].read(extent, scan)

    def request(self, extent: Extent, data: bytes, keep: bytes) -> Request | str:
        """With the member's own plain names; or else why its server would refuse the write."""
        try:
            request = request_for(self._layout, Query(_WRITE_REGISTERS, None, extent, data, keep), extent, "")
            check_request(self._interface, request)
        except (Rejected, Refused) as refusal:
            return str(refusal)
        return request
