"""A device's own register map, exported and then read and written by FUXA."""

import json
from urllib.error import HTTPError

import pytest

from plc.frontend.loader import load
from plc.views.fuxa import fuxa_devices
from tests.scada.fuxa import Device
from tests.screens.player import call
from tests.support.projects import write_project

METER = """
name: meter
modbus: {unmapped: refuse, system: off}
inputs:
  volts: {type: LREAL, default: 229.7, modbus: {at: holding 0, type: INT, scale: 0.1, offset: -20}}
  energy: {type: UDINT, default: 16909060, modbus: {at: holding 4, order: CDAB}}
  alone: {type: BOOL, modbus: holding 8.9}
  first: {type: BOOL, default: true, modbus: holding 10.0}
  second: {type: BOOL, modbus: holding 10.15, status: input 0.2}
"""


def test_scales_orders_and_bits_across_refused_gaps(fuxa, module_plc, tmp_path):
    project = write_project(tmp_path, METER)
    plc = module_plc(project, servers="modbus web")
    (exported,) = json.loads(fuxa_devices(load(project).program.interface, plc.modbus, None))
    fuxa.call("/api/projectData", {"cmd": "set-device", "data": exported})
    device = Device(fuxa, "meter-modbus")
    device.expect({"volts": 229.7, "energy": 16909060, "alone": 0, "first": 1, "second": 0, "second.quality": 1})

    with pytest.raises(HTTPError, match="400"):
        device.write("second", 1)  # which would clear its neighbour
    for tag, value in {"volts": 230.1, "energy": 5, "alone": 1}.items():
        device.write(tag, value)
    device.expect({"volts": 230.1, "energy": 5, "alone": 1})
    held = {"volts": 230.1, "energy": 5, "alone": True, "first": True, "second": False}
    assert call(plc, "/api/values")["values"] == held
    device.write("$holding10", 0x8001)
    device.expect({"first": 1, "second": 1})
