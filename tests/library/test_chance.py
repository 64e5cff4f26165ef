from collections import Counter

from tests.project.building import controller

DICE = "blocks: {a: {type: RANDOM, min: 1, max: 6}, b: {type: RANDOM, min: 1, max: 6}}"


def draws(plc, name, count):
    values = []
    for _ in range(count):
        plc.step()
        values.append(plc[name])
    return values


def test_it_is_splitmix64():
    plc = controller("blocks: {r: {type: RANDOM, max: 16#FFFFFFFFFFFFFFFF, with: {type: ULINT}}}")
    state, expected = plc["r._seed"], []
    for _ in range(5):
        state = mixed = (state + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ mixed >> shift) * factor % 2**64
        expected.append(mixed)
    assert draws(plc, "r.out", 5) == expected


def test_every_number_is_equally_likely_ends_included():
    counts = Counter(draws(controller("blocks: {r: {type: RANDOM, min: -3, max: 2}}"), "r.out", 30_000))
    assert sorted(counts) == [-3, -2, -1, 0, 1, 2]
    assert sum((count - 5000) ** 2 / 5000 for count in counts.values()) < 20.5  # chi-squared at 0.1%


def test_the_sequence_depends_on_the_seed_and_the_name_alone():
    first = draws(controller(DICE, seed=1), "b.out", 30)
    assert first == draws(controller("blocks: {B: {type: RANDOM, min: 1, max: 6}}", seed=1), "b.out", 30)
    assert first != draws(controller(DICE, seed=2), "b.out", 30)
    assert first != draws(controller(DICE, seed=1), "a.out", 30)
