"""Field I/O: the controller as a Modbus master, and a plant model as the device at the other end."""

from plc.protocols.field.master import start

__all__ = ["start"]
