import pytest

from plc.client.http_client import WebClient


class Engineer(WebClient):
    def shows(self, name):
        """The value and the quality."""
        reading = self.read(name)
        return reading["values"][name], reading["quality"][name]


@pytest.fixture(scope="module")
def engineer():
    clients = []

    def connect(plc):
        clients.append(Engineer(plc.web, plc.token, timeout=30))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()
