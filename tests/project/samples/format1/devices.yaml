format: 1

devices:
  meter:
    tcp: 127.0.0.1:1502
    framing: rtu
    gateway: true
    connect_delay: 2s
    request_gap: 50ms
    multiple_writes: true
    lenient: true
    write: on-change

outputs:
  meter_online: {from: meter.online, modbus: discrete 0}
