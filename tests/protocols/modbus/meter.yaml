# A device with a given register map.
name: meter
cycle: 5ms
modbus:
  unit: 3
  system: off
  unmapped: refuse
  identity:
    vendor: Acme
    product_code: EM-1
    revision: 1.10
    model: Энергомер
    128: 01234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789
    129: abcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcdefghij
inputs:
  volts: {type: REAL, default: 230.1, min: 0, max: 500, modbus: {at: 40001, type: UINT, scale: 0.1}}
  energy: {type: UDINT, default: 16909060, modbus: {at: holding 1, order: CDAB}}
  total: {type: REAL, modbus: {at: holding 3, type: UDINT, scale: 0.001}}
  heat: {type: LREAL, size: 2, default: [-12.5, 20], modbus: {at: holding 5, type: UINT, scale: 0.5, offset: -40}}
  wait: {type: TIME, default: 90s, modbus: {at: holding 7, type: UINT, scale: 1000}}
  serial: {type: UINT, default: 4711, modbus: {at: holding 8, read_only: true}}
  enable: {type: BOOL, modbus: holding 16.0}
  fault: {type: BOOL, default: true, modbus: holding 16.3, status: holding 16.4}
  relays: {type: BOOL, size: 4, modbus: holding 16.14}
outputs:
  running: {from: enable, modbus: holding 16.1}
  doubled: {from: twice, modbus: {at: 30001, type: INT, scale: 0.01}, status: input 1}
blocks:
  twice: {type: MUL, in: [volts, 2.0]}
