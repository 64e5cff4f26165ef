import pytest

from plc.backend.idle import groups, jumper, plans, skipper
from plc.core import core


@pytest.fixture
def eager(monkeypatch):
    """Makes jumps look cheap, so that even a short step tries them."""
    monkeypatch.setattr(core, "_SCANS_BETWEEN_REPORTS", 20)
    monkeypatch.setattr(skipper, "SHORTEST_SKIP", 10)
    monkeypatch.setattr(skipper, "_CHEAPEST_PREPARATION", 1)
    monkeypatch.setattr(skipper, "_STAKE", 0.3)
    monkeypatch.setattr(jumper, "_EXPRESSIONS_A_WORK", 50)
    monkeypatch.setattr(plans, "_RUNS_BEFORE_COMPILING", 10)
    monkeypatch.setattr(groups, "_PROOFS_A_SHORTCUT", 2)
    monkeypatch.setattr(groups, "_LANDINGS_A_SHORTCUT", 2)
