format: 1
name: meter

modbus:
  system: off
  unmapped: refuse
  identity: {vendor: Acme, product_code: EM-1, revision: "1.10", 128: S/N 7, server_id: EM}

devices:
  drive: {tcp: "127.0.0.1:1502"}

inputs:
  volts: {type: REAL, modbus: {at: input 0, type: UINT, scale: 0.1, offset: -5, order: BADC, read_only: true}}
  fault: {type: BOOL, modbus: holding 16.3, status: 40017.15}
  speed: {type: UINT, modbus: 400011}
  model: {type: STRING, length: 16, modbus: {at: holding 100, length: 8}}
  hours: {type: LREAL, field: {device: drive, at: 30003, type: UDINT, scale: 0.01, order: CDAB}}

outputs:
  reset: {from: fault, field: {device: drive, modbus: holding 0.7, write: on-change}}
