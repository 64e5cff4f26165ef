"""Drives a controller, or any device with the same map, over Modbus TCP."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pymodbus.client import ModbusTcpClient
from pymodbus.exceptions import ModbusException

from plc.client.wire_target import TIMEOUT, NoAnswer, SideChannel, WireTarget
from plc.core.names import write_to
from plc.core.registers.codec import decode, encode, from_registers, to_registers
from plc.core.requests import Mode, Press, Reason, Refused, Request
from plc.model.datatypes import UDINT, UINT, DataType, Quality, Value
from plc.model.program import Address, Program, Table, Tag, register_count
from plc.model.values import format_endpoint

_MOST_READ, _MOST_WRITTEN = 120, 120  # registers or bits in one request; whole 64-bit values fit
_ORDER_CHECK = 0x01020304
_REASONS = {1: Reason.READ_ONLY, 2: Reason.UNKNOWN, 3: Reason.RANGE, 6: Reason.BUSY}

_Run = tuple[Address, list[int]]  # the registers or bits of one request


class ModbusTarget(WireTarget):
    name = "modbus"

    def __init__(
        self, program: Program, seed: int, host: str, port: int, unit: int | None, side: SideChannel | None = None
    ) -> None:
        self._settings = program.interface.modbus
        self._unit = self._settings.unit if unit is None else unit
        self._client: Any = ModbusTcpClient(host, port=port, timeout=TIMEOUT, retries=0)  # a retry would press twice
        super().__init__(program, seed, format_endpoint(host, port), side)

    def _ask(self, function: Callable[..., Any], *args: object, **more: object) -> Any:
        try:
            answer = function(*args, device_id=self._unit, **more)
        except (ModbusException, OSError) as error:
            self._client.close()
            raise NoAnswer(f"no answer over Modbus from {self.address}: {error}") from None
        if answer.isError():
            code = answer.exception_code
            raise Refused(_REASONS.get(code, Reason.STATE), f"{self.address} answered with exception {code:02X}")
        return answer

    def _read(self, address: Address, count: int) -> list[int]:
        function = {
            Table.COIL: self._client.read_coils,
            Table.DISCRETE: self._client.read_discrete_inputs,
            Table.INPUT: self._client.read_input_registers,
            Table.HOLDING: self._client.read_holding_registers,
        }[address.table]
        numbers: list[int] = []
        for done in range(0, count, _MOST_READ):
            size = min(_MOST_READ, count - done)
            answer = self._ask(function, address.start + done, count=size)
            numbers += answer.bits[:size] if address.table.is_bits else answer.registers
        return numbers

    def _decode(self, numbers: list[int], datatype: DataType) -> Value:
        return decode(from_registers(numbers), datatype, self._settings)

    def _system(self) -> tuple[Mode, int] | None:
        if self._settings.system is None:
            return None
        try:
            block = self._read(Address(Table.INPUT, self._settings.system), 14)
        except Refused as refusal:
            if refusal.reason in (Reason.UNKNOWN, Reason.READ_ONLY):
                return None
            raise
        if self._decode(block[12:14], UDINT) != _ORDER_CHECK:
            return None
        return Mode(self._decode(block[:1], UINT)), self._decode(block[2:4], UDINT)

    def _step_remotely(self, scans: int) -> None:
        assert self._settings.system is not None
        self._write(Address(Table.HOLDING, self._settings.system), self._encode(scans, UINT))

    def _address(self, tag: Tag) -> Address:
        """An element's own, which its tag does not hold."""
        if tag.modbus is None:
            raise self.cannot(f"reach '{tag.name}', which has no Modbus address")
        position = write_to(self.program.interface, tag, ()).start
        return Address(tag.modbus.table, tag.modbus.start + position * register_count(tag.type.element))

    def _read_tag(self, tag: Tag) -> Value:
        address = self._address(tag)
        numbers = self._read(address, register_count(tag.type))
        if address.table.is_bits:
            return list(map(bool, numbers)) if tag.type.count else bool(numbers[0])
        return self._decode(numbers, tag.type)

    def _tag_quality(self, tag: Tag) -> Quality:
        if tag.status is None:
            raise self.cannot(f"read the quality of '{tag.name}', which has no 'status' address")
        numbers = self._read(tag.status, 1)
        if tag.status.table.is_bits:
            return Quality.GOOD if numbers[0] else Quality.BAD
        return list(Quality)[min(int(self._decode(numbers, UINT)), 2)]

    def _encode(self, value: Value, datatype: DataType) -> list[int]:
        return to_registers(encode(value, datatype, self._settings))

    def _send(self, request: Request) -> None:
        values = [run for write in request.writes for run in self._runs(write.tag, write.start, write.values)]
        presses = [self._press(press) for press in request.presses]
        if self.is_stepped:
            runs = [*_joined(values), *presses]
        elif len(runs := _joined([*values, *presses])) > 1:
            raise self.cannot("write in one scan, on the real clock, what one Modbus request cannot hold")
        for address, numbers in runs:
            self._write(address, numbers)

    def _runs(self, name: str, start: int, values: tuple[Value, ...]) -> list[_Run]:
        runs = []
        for element, value in zip(self.program.interface.tag(name).elements()[start:], values, strict=False):
            address = self._address(element)
            if not address.table.is_writable:
                raise self.cannot(f"write '{element.name}', which is at {address}")
            runs.append((address, [int(value)] if address.table.is_bits else self._encode(value, element.type)))
        return runs

    def _press(self, press: Press) -> _Run:
        selector = next(each for each in self.program.interface.selectors if each.name == press.selector)
        if selector.register is not None:
            return Address(Table.HOLDING, selector.register), self._encode(press.number, UINT)
        if selector.coils is None:
            raise self.cannot(f"press '{selector.name}', which has no Modbus address")
        return Address(Table.COIL, selector.coils + press.number - 1), [1]

    def _write(self, address: Address, numbers: list[int]) -> None:
        client, is_bits = self._client, address.table.is_bits
        values = list(map(bool, numbers)) if is_bits else numbers
        if len(values) == 1:
            self._ask(client.write_coil if is_bits else client.write_register, address.start, values[0])
        else:
            self._ask(client.write_coils if is_bits else client.write_registers, address.start, values)

    def close(self) -> None:
        self._client.close()
        super().close()


def _joined(runs: list[_Run]) -> list[_Run]:
    """Neighbours share a request."""
    joined: list[_Run] = []
    for address, numbers in sorted(runs, key=lambda run: (run[0].table.value, run[0].start)):
        if joined:
            start, before = joined[-1]
            if Address(start.table, start.start + len(before)) == address and len(before + numbers) <= _MOST_WRITTEN:
                before += numbers
                continue
        joined.append((address, list(numbers)))
    return joined
