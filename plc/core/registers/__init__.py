"""Values as Modbus registers, with no socket: for the servers, the field process and the links inside a system."""
