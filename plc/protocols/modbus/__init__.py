"""The Modbus server, on TCP and on a serial line; `server` starts it. `codec` loads neither pymodbus nor asyncio."""
