"""What the tests of all the games do at the table."""

from plc.bundled.cards import stack_of

BUSY = (2, 4)  # the phases in which the controller is dealing, scoring or playing


def settle(plc):
    for _ in range(5000):
        if plc["phase"] not in BUSY:
            return
        plc.step()
    raise AssertionError(f"the game is stuck in phase {plc['phase']}")


def play(plc, *moves):
    for move in moves:
        plc.press(f"command.{move}")
        settle(plc)


def stack(plc, text):
    plc["stack"] = stack_of(text, size=len(plc["stack"]))


def read(plc, names):
    return {name: plc[name] for name in names}


def trace(plc, names, scans):
    """The values and qualities in this scan and the next ones."""
    seen = []
    for _ in range(scans):
        seen.append({name: (plc[name], plc.quality(name)) for name in names})
        plc.step()
    return seen


def padded(values, size):
    return values + [0] * (size - len(values))


def assert_shows(plc, **expected):
    assert read(plc, expected) == expected


def chi_square(counts, kinds):
    """How far `counts` is from an even spread over `kinds`, in standard deviations of the statistic."""
    assert set(counts) == set(kinds)
    even, freedom = counts.total() / len(kinds), len(kinds) - 1
    statistic = sum((count - even) ** 2 / even for count in counts.values())
    return (statistic - freedom) / (2 * freedom) ** 0.5
