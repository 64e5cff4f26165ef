import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.core.queue import WriteQueue
from plc.core.requests import Press, Reason, Refused, Request, Write
from tests.support.quick import trials
from tests.support.strategies import long_lists


def press(selector, number, client=""):
    return Request(presses=(Press(selector, number),), client=client)


def write(value, client=""):
    return Request((Write("x", (value,)),), client=client)


def trace(*requests, queue=None):
    """What each scan takes: `a1` is a press, and a number is a value."""
    queue, scans = queue or WriteQueue(), []
    for request in requests:
        queue.add(request)
    while queue.waiting:
        parts, _ = queue.take(len(scans) + 1)
        taken = [[*(w.values[0] for w in part.writes), *(f"{s}{n}" for s, n in part.presses)] for part in parts]
        scans.append([item for part in taken for item in part])
    return scans


def test_one_output_gets_an_idle_scan_between_two_pulses():
    assert trace(press("a", 1), press("a", 1), press("a", 2), press("a", 1)) == [["a1"], [], ["a1"], ["a2"], ["a1"]]


def test_presses_of_different_clients_keep_their_order():
    assert trace(press("a", 1, "p"), press("a", 1, "q"), press("a", 2, "r")) == [["a1"], [], ["a1"], ["a2"]]


def test_a_backlog_delays_no_other_selector_and_no_other_clients_values():
    requests = press("a", 1, "p"), press("a", 1, "p"), write(5, "p"), press("b", 1, "q"), write(6, "r")
    assert trace(*requests) == [["a1", "b1", 6], [], ["a1"], [5]]


def test_values_land_with_the_command_of_their_request():
    second = Request((Write("x", (9,)),), (Press("a", 1),), "q")
    assert trace(press("a", 1, "p"), second) == [["a1"], [], [9, "a1"]]


def test_the_33rd_waiting_press_is_busy_and_changes_nothing():
    queue = WriteQueue()
    for _ in range(32):
        queue.add(press("a", 1))
    with pytest.raises(Refused) as refusal:
        queue.add(Request((Write("x", (1,)),), (Press("b", 1), Press("a", 2))))
    assert refusal.value.reason is Reason.BUSY
    assert [item for scan in trace(press("b", 2, "q"), queue=queue) for item in scan] == ["a1", "b2", *["a1"] * 31]


def test_a_pulse_gets_its_idle_scan_across_a_restart():
    old, new, unanswered = WriteQueue(), WriteQueue(), press("a", 2)
    for request in (press("a", 1), press("a", 1), unanswered):
        old.add(request)
    old.take(7)
    new.resume(old.backlog(7, unless=[unanswered]), 0)
    assert trace(queue=new) == [[], ["a1"]]


PRESSES = st.builds(Press, st.sampled_from("ab"), st.integers(1, 2))
REQUESTS = st.tuples(st.booleans(), st.lists(PRESSES, max_size=1).map(tuple), st.sampled_from("pqr"))


@settings(max_examples=trials(50))
@given(long_lists(st.lists(REQUESTS, max_size=2), 1, 60))
def test_each_request_completes_once_and_in_its_clients_order(arrivals):
    queue, sent, completed, pulses = WriteQueue(), [], [], []
    for scan in range(1, 400):
        for has_write, presses, client in arrivals[scan - 1] if scan <= len(arrivals) else ():
            sent.append(Request((Write("x", (len(sent),)),) * has_write, presses, client))
            queue.add(sent[-1])
        parts, done = queue.take(scan)
        completed += done
        now = [each for part in parts for each in part.presses]
        assert len(now) == len({each.selector for each in now})
        assert not pulses or not set(now) & set(pulses[-1])
        pulses.append(now)
    assert sum(map(len, pulses)) == sum(len(request.presses) for request in sent)
    for client in "pqr":
        assert [each for each in completed if each.client == client] == [each for each in sent if each.client == client]
