from benchmarks import scan_speed
from benchmarks.rows import Options


def test_blackjack_ends_in_the_same_memory_as_native_generated_and_interpreted_code():
    # `measure` raises if the memories differ.
    rows = scan_speed.measure(Options(quick=True))
    assert [row.peer.partition(":")[0] for row in rows] == ["generated Python", "IR interpreter"]
