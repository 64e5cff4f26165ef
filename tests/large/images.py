"""Random changes to a memory, and its copies."""

from plc.model.paged import PAGE, PagedBytes, pages_of


def changing(chance, size, rounds):
    """Gives each state as `bytes`, and as `PagedBytes` that share their pages. It favours the ends of pages."""
    memory, copy = bytearray(size), PagedBytes(size)
    for _ in range(rounds):
        yield bytes(memory), copy
        pages = set()
        for _ in range(chance.choice((0, 1, 1, 5))):
            at = chance.choice((chance.randrange(size), chance.randrange(0, size, PAGE) - chance.randrange(3))) % size
            data = chance.choice((chance.randbytes, bytes))(min(chance.choice((1, 4, 40, 5000)), size - at))
            memory[at : at + len(data)] = data
            pages.update(pages_of(at, at + len(data)))
        copy = copy.following(memory, pages)


def some_spans(chance, size, count, longest):
    return [(at := chance.randrange(size), min(size, at + chance.randint(1, longest))) for _ in range(count)]
