"""On the manual clock a client reads and presses before any scan has run."""

import pytest

from plc import Controller
from plc.frontend import loader


@pytest.mark.parametrize(
    ("project", "first_request"),
    [
        ("blackjack", {"command": "start"}),
        ("thunderjack", {"bets": [500, 0, 0], "command": "deal"}),
        ("twentyone", {"command": "deal"}),
        ("twentyone", {"command": "quit"}),
        ("stackeddeck", {"command": "load"}),
    ],
)
def test_the_first_scan_is_like_any_other(project, first_request):
    tags = loader.load(project).program.interface.tags
    assert all(tag.modbus and tag.doc for tag in tags)
    plc = Controller.load(project)
    power_up, before = plc.snapshot(), {tag.name: plc[tag.name] for tag in tags}
    plc.step()
    assert {tag.name: plc[tag.name] for tag in tags} == before
    plc.restore(power_up)
    plc.write(first_request)
    assert (plc.scans, plc["refused"]) == (1, 0)
    assert plc["phase"] != before["phase"]
