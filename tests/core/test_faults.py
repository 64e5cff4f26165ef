import pytest

from plc import PlcError
from plc.core.faults import ReplyFaults, read_fault


def hits(seed, **settings):
    faults = ReplyFaults()
    faults.add(read_fault("drop", settings, seed))
    return [request for request in range(200) if faults.draw()]


def test_the_same_seed_hits_the_same_requests():
    assert hits(1, probability=0.3) == hits(1, probability=0.3) != hits(2, probability=0.3)
    assert 35 < len(hits(1, probability=0.3)) < 85


def test_a_count_ends_the_fault():
    assert hits(1, count=3) == [0, 1, 2]


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        ("dropp", {}, "Did you mean 'drop'"),
        ("drop", {"delay": "1s"}, "no setting 'delay'"),
        ("late", {"probability": 2}, "probability is 0 to 1"),
        ("late", {"delay": "soon"}, "not a time"),
        ("freeze", {}, "needs a signal"),
    ],
)
def test_mistakes_are_named(kind, settings, cause):
    with pytest.raises(PlcError, match=cause):
        read_fault(kind, settings, 0)
