"""Drives a controller, or any device with the same map, over Modbus TCP or RTU."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pymodbus import FramerType
from pymodbus.client import ModbusSerialClient, ModbusTcpClient
from pymodbus.exceptions import ModbusException

from plc.client.http_client import WebError
from plc.client.modbus_urls import ModbusAddress
from plc.client.wire_target import TIMEOUT, NoAnswer, SideChannel, WireTarget
from plc.core.names import write_to
from plc.core.registers.codec import Order, bit_mask, decode, encode, from_registers, to_registers
from plc.core.registers.conversion import Conversion, conversion
from plc.core.registers.pdus import MOST_REGISTERS_WRITTEN
from plc.core.requests import Mode, Press, Reason, Refused, Request
from plc.host.options import SerialLine
from plc.model.datatypes import UDINT, UINT, DataType, Quality, Value
from plc.model.program import Address, ByteOrder, Encoding, Program, Table, Tag
from plc.model.values import format_endpoint, format_value

_MOST_READ, _MOST_WRITTEN = 120, 120  # registers or bits in one request; whole 64-bit values fit
_ORDER_CHECK = 0x01020304
_ALL_BITS = 0xFFFF
_REASONS = {1: Reason.READ_ONLY, 2: Reason.UNKNOWN, 3: Reason.RANGE, 6: Reason.BUSY}


class _Run(NamedTuple):
    """The registers or bits of one request."""

    address: Address
    numbers: list[int]
    keep: int = 0  # for some bits of one register, the others


class ModbusTarget(WireTarget):
    name = "modbus"

    def __init__(self, program: Program, seed: int, where: ModbusAddress, side: SideChannel | None = None) -> None:
        self._settings = program.interface.modbus
        self._unit = self._settings.unit if where.unit is None else where.unit
        self._client: Any = _new_client(where)
        address = where.route.port if isinstance(where.route, SerialLine) else format_endpoint(*where.route)
        try:
            super().__init__(program, seed, address, side)
        except BaseException:
            self._client.close()  # or a serial port would stay locked
            raise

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
            return self._system_by_side_channel()
        try:
            block = self._read(Address(Table.INPUT, self._settings.system), 14)
        except Refused as refusal:
            if refusal.reason in (Reason.UNKNOWN, Reason.READ_ONLY):
                return None
            raise
        if self._decode(block[12:14], UDINT) != _ORDER_CHECK:
            return None
        return Mode(self._decode(block[:1], UINT)), self._decode(block[2:4], UDINT)

    def _system_by_side_channel(self) -> tuple[Mode, int] | None:
        if not self._client.connect():
            raise NoAnswer(f"no answer over Modbus from {self.address}: cannot connect")
        if self._side is None:
            return None
        reading = self._side.web.read()
        return Mode[reading["mode"]], reading["scan"]

    def _step_remotely(self, scans: int) -> None:
        if self._settings.system is not None:
            self._write(_Run(Address(Table.HOLDING, self._settings.system), self._encode(scans, UINT)))
            return
        try:
            self._web("step a controller with 'system: off'").step(scans)
        except WebError as error:
            if error.reason != Reason.STATE.value:
                raise
            raise Refused(Reason.STATE, f"{self.address} said no") from None

    def _address(self, tag: Tag) -> Address:
        """An element's own, which its tag does not hold."""
        if tag.modbus is None:
            raise self.cannot(f"reach '{tag.name}', which has no Modbus address")
        position = write_to(self.program.interface, tag, ()).start
        return tag.modbus.plus(position * tag.element_registers)

    def _order(self, tag: Tag) -> ByteOrder:
        usual = ByteOrder(self._settings.low_word_first, self._settings.low_byte_first)
        return (tag.encoding and tag.encoding.order) or usual

    def _conversion(self, tag: Tag, encoding: Encoding) -> Conversion:
        return conversion(tag.type.element, encoding, self._order(tag))

    def _read_bits(self, first: Address, count: int, order: Order) -> list[bool]:
        """Of either kind: coils and discrete inputs, or bits of registers."""
        numbers = self._read(first, first.plus(count - 1).start - first.start + 1)
        if first.bit is None:
            return list(map(bool, numbers))
        places = map(first.plus, range(count))
        return [bool(numbers[place.start - first.start] & bit_mask(place.bit or 0, order)) for place in places]

    def _read_tag(self, tag: Tag) -> Value:
        address = self._address(tag)
        values: list[Value]
        if address.is_one_bit:
            values = self._read_bits(address, tag.type.length, self._order(tag))
        elif tag.encoding:
            size, convert = tag.element_registers, self._conversion(tag, tag.encoding)
            numbers = self._read(address, size * tag.type.length)
            values = [convert.value(from_registers(numbers[at : at + size]))[0] for at in range(0, len(numbers), size)]
        else:
            return self._decode(self._read(address, tag.element_registers * tag.type.length), tag.type)
        return values if tag.type.count else values[0]

    def _tag_quality(self, tag: Tag) -> Quality:
        if tag.status is None:
            raise self.cannot(f"read the quality of '{tag.name}', which has no 'status' address")
        if tag.status.is_one_bit:
            return Quality.GOOD if self._read_bits(tag.status, 1, self._settings)[0] else Quality.BAD
        return list(Quality)[min(int(self._decode(self._read(tag.status, 1), UINT)), 2)]

    def _encode(self, value: Value, datatype: DataType) -> list[int]:
        return to_registers(encode(value, datatype, self._settings))

    def _send(self, request: Request) -> None:
        values = [run for write in request.writes for run in self._runs(write.tag, write.start, write.values)]
        presses = [self._press(press) for press in request.presses]
        if self.is_stepped:
            runs = [*_joined(values), *presses]
        elif len(runs := _joined([*values, *presses])) > 1:
            raise self.cannot("write in one scan, on the real clock, what one Modbus request cannot hold")
        for run in runs:
            self._write(run)

    def _runs(self, name: str, start: int, values: tuple[Value, ...]) -> list[_Run]:
        runs = []
        for element, value in zip(self.program.interface.tag(name).elements()[start:], values, strict=False):
            address = self._address(element)
            if not address.table.is_writable:
                raise self.cannot(f"write '{element.name}', which is at {address}")
            if element.encoding and element.encoding.read_only:
                raise self.cannot(f"write '{element.name}', which is read-only at {address}")
            if element.element_registers > MOST_REGISTERS_WRITTEN:
                raise self.cannot(f"write '{element.name}', which is longer than one request")
            runs.append(self._run(element, address, value))
        return runs

    def _run(self, element: Tag, address: Address, value: Value) -> _Run:
        if address.table.is_bits:
            return _Run(address, [int(value)])
        if address.bit is not None:
            mask = bit_mask(address.bit, self._order(element))
            return _Run(Address(address.table, address.start), [mask if value else 0], _ALL_BITS ^ mask)
        if element.encoding is None:
            return _Run(address, self._encode(value, element.type))
        data, quality = self._conversion(element, element.encoding).data(value)
        if quality is not Quality.GOOD:
            wire = element.encoding.words
            message = f"{format_value(value, element.type)} does not fit the registers of '{element.name}' ({wire})"
            raise Refused(Reason.RANGE, message)
        return _Run(address, to_registers(data))

    def _press(self, press: Press) -> _Run:
        selector = next(each for each in self.program.interface.selectors if each.name == press.selector)
        if selector.register is not None:
            return _Run(Address(Table.HOLDING, selector.register), self._encode(press.number, UINT))
        if selector.coils is None:
            raise self.cannot(f"press '{selector.name}', which has no Modbus address")
        return _Run(Address(Table.COIL, selector.coils + press.number - 1), [1])

    def _write_bits(self, address: Address, number: int, keep: int) -> None:
        try:
            self._ask(self._client.mask_write_register, address=address.start, and_mask=keep, or_mask=number)
        except Refused as refusal:
            if refusal.reason is not Reason.READ_ONLY:  # exception 01, from a device that lacks function 22
                raise
            self._write(_Run(address, [self._read(address, 1)[0] & keep | number]))

    def _write(self, run: _Run) -> None:
        address, numbers, keep = run
        if keep:
            self._write_bits(address, numbers[0], keep)
            return
        client, is_bits = self._client, address.table.is_bits
        values = list(map(bool, numbers)) if is_bits else numbers
        if len(values) == 1:
            self._ask(client.write_coil if is_bits else client.write_register, address.start, values[0])
        else:
            self._ask(client.write_coils if is_bits else client.write_registers, address.start, values)

    def close(self) -> None:
        self._client.close()
        super().close()


def _new_client(where: ModbusAddress) -> Any:
    """With no retries, since a retry would press twice."""
    if isinstance(line := where.route, SerialLine):
        from plc.protocols.modbus.serial_bus import open_serial_port

        client = ModbusSerialClient(line.port, baudrate=line.baud, stopbits=line.stop_bits, timeout=TIMEOUT, retries=0)
        try:
            with open_serial_port(line) as port:  # pymodbus does not say why a port fails to open
                client.comm_params.parity = port.parity
        except OSError as error:
            raise NoAnswer(str(error)) from None
        return client
    (host, number), framer = line, FramerType.RTU if where.has_rtu_frames else FramerType.SOCKET
    return ModbusTcpClient(host, port=number, framer=framer, timeout=TIMEOUT, retries=0)


def _joined(runs: list[_Run]) -> list[_Run]:
    """Neighbours share a request, and so do the bits of one register."""
    by_address: dict[Address, _Run] = {}
    for run in runs:
        if run.keep and (earlier := by_address.get(run.address)):
            run = _Run(run.address, [earlier.numbers[0] & run.keep | run.numbers[0]], earlier.keep & run.keep)
        by_address[run.address] = run
    joined: list[_Run] = []
    for run in sorted(by_address.values(), key=lambda run: (run.address.table.value, run.address.start)):
        if joined and not (run.keep or joined[-1].keep):
            start, before, _ = joined[-1]
            if start.plus(len(before)) == run.address and len(before + run.numbers) <= _MOST_WRITTEN:
                before += run.numbers
                continue
        joined.append(run._replace(numbers=list(run.numbers)))
    return joined
