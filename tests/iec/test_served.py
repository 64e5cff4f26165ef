"""A .st file under `plc run`, reached as an OpenPLC user's SCADA would reach it."""

import asyncio

from asyncua import Client
from pymodbus.client import ModbusTcpClient

from tests.support import wait_until

TEXT = """
PROGRAM main
  VAR
    button AT %IX1.2 : BOOL; hang AT %QX0.0 : BOOL; lamp AT %QX0.1 : BOOL;
    setpoint AT %MW1 : INT; doubled AT %MD1 : DINT;
  END_VAR
  VAR note : STRING(20); END_VAR
  lamp := button;
  doubled := setpoint * 2;
  note := CONCAT('at ', DINT_TO_STRING(doubled));
  WHILE hang DO END_WHILE;
END_PROGRAM
"""
MODE, FAULT = 9000, 2


async def press_and_read(url):
    async with Client(url) as client:
        await client.get_node("ns=2;s=button").write_value(True)
        return await client.get_node("ns=2;s=note").read_value()


def test_located_variables_over_modbus_and_all_over_opc_ua_until_a_loop_faults(run_plc, tmp_path):
    (tmp_path / "plant.st").write_text(TEXT)
    plc = run_plc(tmp_path / "plant.st", servers="modbus opcua")
    with ModbusTcpClient(plc.modbus[0], port=plc.modbus[1]) as modbus:
        modbus.write_register(1025, 20_000)
        assert modbus.read_holding_registers(2050, count=2).registers == [0, 40_000]
        assert asyncio.run(press_and_read(plc.opcua)) == "at 40000"
        wait_until(lambda: modbus.read_coils(1).bits[0])
        assert modbus.read_discrete_inputs(10).bits[0]
        modbus.write_coil(0, True)
        wait_until(lambda: modbus.read_input_registers(MODE).registers == [FAULT])
    wait_until(lambda: "the WHILE at" in plc.log() and "plant.st:11:3" in plc.log())
