import pytest

from tests.scada.compose import FUXA_IMAGE, image_command, relocated
from tests.scada.fuxa import Fuxa


@pytest.fixture(scope="module")
def fuxa(node_tools, tmp_path_factory):
    """An empty FUXA, started by its image's command."""
    folder = tmp_path_factory.mktemp("fuxa")
    places = {"1881": 0, "/data": folder, "/opt/fuxa": node_tools}
    started = Fuxa(relocated(image_command(FUXA_IMAGE, "CMD"), places), folder)
    try:
        started.wait_for_start()
        yield started
    finally:
        started.stop()
