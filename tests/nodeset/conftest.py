from tests.protocols.opcua.conftest import pytest_pyfunc_call as pytest_pyfunc_call
