import pytest

from tests.scada.compose import CONTROLLER_IMAGE, FUXA_IMAGE, instructions, services
from tests.support import ROOT


def test_compose_accepts_the_file_and_publishes_on_loopback_only():
    ports = [port for service in services().values() for port in service.get("ports", [])]
    assert len(ports) == 4
    for port in ports:  # Compose 1 prints text, and Compose 2 a mapping
        assert (port.split(":")[0] if isinstance(port, str) else port["host_ip"]) == "127.0.0.1"


@pytest.mark.parametrize("dockerfile", [CONTROLLER_IMAGE, FUXA_IMAGE], ids=["controller", "fuxa"])
def test_an_image_is_not_root_and_copies_what_exists(dockerfile):
    assert instructions(dockerfile)["USER"] not in ("root", "0")
    copies = [line.split() for line in dockerfile.read_text().splitlines() if line.startswith("COPY")]
    sources = [words[-2] for words in copies if not words[1].startswith("--from")]
    assert sources
    assert all((ROOT / source).exists() for source in sources)
