"""A Modbus connection for the scripts, which ends them with a plain message when it fails."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pymodbus import ModbusException
from pymodbus.client import ModbusTcpClient
from pymodbus.pdu import ModbusPDU

from plc import PlcError

from .scripts import leave_quietly, parse_endpoint

_REFUSALS = {
    2: "it has no such address. Is it running this project?",
    3: "the value is out of range",
    4: "it is stopped or has a fault",
    6: "it is busy",
}


@contextmanager
def connected(address: str) -> Iterator[ModbusTcpClient]:
    """`address` is HOST:PORT. A mistake in a deck inside the `with` block is reported too."""
    try:
        host, port = parse_endpoint(address)
        # A press that is sent again would be a second press.
        with ModbusTcpClient(host, port=port, retries=0) as client:
            yield client
        sys.stdout.flush()
    except BrokenPipeError:
        leave_quietly()
    except (ModbusException, ConnectionError):
        sys.exit(f"no answer over Modbus from {address}. Is 'plc run' running?")
    except PlcError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print()


def checked(reply: ModbusPDU) -> ModbusPDU:
    if reply.isError():
        reason = _REFUSALS.get(reply.exception_code, f"exception {reply.exception_code}")
        raise PlcError(f"the controller refused a request: {reason}")
    return reply
