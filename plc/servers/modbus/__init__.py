"""The Modbus server, on TCP and on a serial line; `serving` starts it. `codec` loads neither pymodbus nor asyncio."""
