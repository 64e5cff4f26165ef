"""The stored sample of a register map must keep its meaning."""

from plc.frontend import loader
from plc.model.datatypes import UDINT, UINT
from plc.model.program import Address, ByteOrder, Encoding, ModbusSettings, Table, Unmapped
from plc.model.program.modbus import Identity
from tests.project.test_format1 import SAMPLE


def test_its_settings_and_places():
    interface = loader.load(SAMPLE / "registers.yaml").program.interface
    identity = Identity(((0, "Acme"), (1, "EM-1"), (2, "1.10"), (128, "S/N 7")), "EM")
    assert interface.modbus == ModbusSettings(system=None, unmapped=Unmapped.REFUSE, identity=identity)
    volts, fault, speed, hours, reset = map(interface.tag, ("volts", "fault", "speed", "hours", "reset"))
    assert volts.encoding == Encoding(UINT, 0.1, -5, ByteOrder(low_byte_first=True), read_only=True)
    assert (fault.modbus, fault.status) == (Address(Table.HOLDING, 16, 3), Address(Table.HOLDING, 16, 15))
    assert (speed.modbus, speed.encoding) == (Address(Table.HOLDING, 10), None)
    assert interface.tag("model").element_registers == 4
    assert hours.field.address == Address(Table.INPUT, 2)
    assert hours.field.encoding == Encoding(UDINT, 0.01, order=ByteOrder(low_word_first=True))
    assert (reset.field.address, reset.field.on_change) == (Address(Table.HOLDING, 0, 7), True)
