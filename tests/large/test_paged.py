"""Whatever works on shared pages gives what plain bytes give."""

import random
import socket
import zlib
from itertools import pairwise

import pytest

from plc.core.pieces import Pieces, RunningCrc, Stretch
from plc.core.requests import FaultCode, Mode
from plc.host import messages
from plc.host.channel import Channel
from plc.model.datatypes import DINT, LREAL, string
from plc.model.page_selection import ChangeFinder, Selection
from plc.model.paged import PAGE, PagedBytes, changed_pages, part_of, patched
from plc.model.program import Header, Interface, Tag
from plc.protocols.opcua import limits, many_tags
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.history import History
from plc.protocols.opcua.large_histories import LargeHistories
from plc.protocols.opcua.values import InImage
from plc.protocols.opcua.wire import ticks
from plc.protocols.web.long_arrays import changed_elements
from plc.protocols.web.messages import json_value
from tests.large.images import changing, some_spans

SIZE = 300_001


def frame(second, image):
    return messages.Frame(second, second, second, image, Mode.RUN, FaultCode.NONE, "", False, ())


def test_indexes_slices_parts_and_patches():
    chance = random.Random(1)
    for plain, paged in changing(chance, SIZE, 60):
        start, stop = sorted(chance.sample(range(SIZE), 2))
        for data, copy in ((plain, paged), (plain[start:stop], part_of(paged, start, stop))):
            assert (len(copy), bytes(copy)) == (len(data), data)
            for first, end in some_spans(chance, len(data), 5, 3 * PAGE):
                for place in (first, -first, slice(first, end), slice(end, first), slice(first, end + SIZE, 999)):
                    assert copy[place] == data[place]
                assert copy[end:first:-3] == data[end:first:-3]
            patches = [(first, chance.randbytes(end - first)) for first, end in some_spans(chance, len(data), 3, 9000)]
            assert bytes(patched(copy, patches)) == patched(data, patches)
            assert bytes(copy) == data
            with pytest.raises(IndexError):
                copy[len(data)]


@pytest.mark.parametrize("start", [0, PAGE, 1234])
def test_changed_pages_are_all_that_differ_and_few_more(start):
    states = [(plain[start:], paged.part(start, SIZE)) for plain, paged in changing(random.Random(2), SIZE, 60)]
    for (old, old_copy), (new, new_copy) in (*pairwise(states), (states[40], states[3])):
        exact, found = changed_pages(old, new), changed_pages(old_copy, new_copy)
        assert set(exact) <= set(found) and len(found) <= 3 * len(exact) + 2
        assert changed_pages(old, new_copy) == exact


def test_selections_see_changes_in_their_own_bytes_alone():
    chance = random.Random(3)
    groups, left_out = [some_spans(chance, SIZE, 8, 6000) for _ in range(20)], some_spans(chance, SIZE, 30, 6000)
    finder, selection = ChangeFinder(enumerate(groups)), Selection([(100, SIZE)], but_for=left_out)
    blanks, outcomes = [(first, bytes(end - first)) for first, end in [(0, 100), *left_out]], set()
    for (old, old_copy), (new, new_copy) in pairwise(changing(chance, SIZE, 150)):
        expected = [place for place, spans in enumerate(groups) if any(old[a:b] != new[a:b] for a, b in spans)]
        assert finder.changed(old_copy, new_copy) == expected
        differs = patched(old, blanks) != patched(new, blanks)
        assert selection.differs(old_copy, new_copy) == differs
        outcomes.add((old != new, differs))
    assert len(outcomes) == 3


def test_the_running_crc_is_that_of_the_joined_values():
    chance = random.Random(4)
    stretches = [Stretch(first, end - first) for first, end in some_spans(chance, SIZE, 200, 50)]
    stretches += [Stretch(7, 200_000), Stretch(None, 9000), Stretch(4000, 31 * 900, 31), Stretch(90_000, 18_000, 6000)]
    chance.shuffle(stretches)
    running, stored = RunningCrc(Pieces(stretches), seed=77), {}

    def read(memory, offset, size, width):
        data = bytes(size) if offset is None else memory[offset : offset + size]
        texts = (data[at : at + width].partition(b"\0")[0].ljust(width, b"\0") for at in range(0, size, width or 1))
        return b"".join(texts) if width else data

    for plain, paged in changing(chance, SIZE, 50):
        is_first, changed = not stored, running.follow(paged)
        stored |= changed
        whole = b"".join(read(plain, *each) for each in stretches)
        assert (b"".join(stored.values()), running.value) == (whole, zlib.crc32(whole, 77))
        assert is_first or len(changed) < len(stored) / 2


def test_a_channel_carries_only_the_changed_pages():
    chance, ends = random.Random(5), socket.socketpair()
    with ends[0], ends[1]:
        sender, receiver = (Channel(each, messages.SCAN_TO_SERVER) for each in ends)
        for plain, paged in (state for size in (SIZE, SIZE, 70_000) for state in changing(chance, size, 30)):
            if chance.random() < 0.3:
                continue
            image = chance.choice((paged, paged, plain))
            sender.send_with(image, frame(1, image))
            while not (received := receiver.receive()):
                sender.flush()
            assert bytes(received[0].image) == plain
        sender.send_with(paged, frame(1, paged))
        receiver.receive()
        sender.send_with(changed := patched(paged, [(5000, b"new")]), frame(2, changed))
        assert PAGE < len(ends[1].recv(SIZE)) < PAGE + 500


@pytest.mark.parametrize("many", [0, 1000])
def test_source_times_are_those_of_plain_images(monkeypatch, many):
    monkeypatch.setattr(limits, "MANY_TAGS", many)
    numbers, texts = Tag("a", DINT.array(4000), Header.SIZE + 2, 17_000), Tag("b", string(30).array(200), 22_000)
    chance, size = random.Random(6), 30_000
    interface, times, frozen = Interface("t", 1, size, (numbers, texts)), [], None
    sources = [InImage(tag) for tag in (numbers, *numbers.elements()[::37], *texts.elements()[::9])]
    for second, images in enumerate(changing(chance, size, 600), 1):
        if second in (1, 20, 100):  # the start, an online change that drops a tag, and one that brings it back
            interface = Interface("t", 1, size, (numbers,) if second == 20 else (numbers, texts))
            times = [ChangeTimes(interface, frame(second, images[n]), times[n] if times else None) for n in (0, 1)]
        for each, image in zip(times, images, strict=True):
            each.take(frame(second, image))
        if second % 25 == 0 and second >= 100:
            found = list(map(times[1].of, sources))
            assert found == list(map(times[0].of, sources))
            frozen = frozen or (times[1].snapshot(), found)
    assert list(map(frozen[0].of, sources)) == frozen[1]


def test_the_time_of_a_very_long_array_is_that_of_its_last_change():
    tag, image = Tag("a", DINT.array(50_000), Header.SIZE), PagedBytes(SIZE)
    times, found = ChangeTimes(Interface("t", 1, SIZE, (tag,)), frame(1, image)), []
    for second in range(2, 600):
        times.take(frame(second, image := patched(image, [(9000 * second, b"1")] if second in (5, 9) else ())))
        found += [times.of(InImage(tag))] if second in (2, 6, 10, 599) else []
    assert found == list(map(ticks, (1, 5, 9, 9)))


@pytest.mark.parametrize("kind", [LargeHistories, many_tags.HistoryTable])
def test_histories_have_the_records_of_plain_ones(monkeypatch, kind):
    monkeypatch.setattr(many_tags, "_TAGS_FOR_A_PAGE", 1)
    chance, size, in_fault = random.Random(7), 40_000, False
    types = [DINT, DINT.array(1500), LREAL, string(40)] * 5
    tags = [Tag(f"t{n}", each, 1600 * n + 94, 38_000 - n if n % 3 else None) for n, each in enumerate(types)]
    tags += [Tag(f"edge{n}", DINT, n * PAGE - 2) for n in range(1, 9)]
    table, expected = kind(tags, 4, lambda name: None), {tag.name: History(tag, 4) for tag in tags}
    for time, (plain, paged) in enumerate(changing(chance, size, 120), 1):
        if time == 60:
            table = kind(tags, 4, table.history)
        in_fault ^= chance.random() < 0.05
        table.take(paged, 10 * time, in_fault)
        for tag in tags:
            expected[tag.name].add_if_new(10 * time, in_fault, b"".join(plain[a:b] for a, b in tag.spans))
            assert table.history(tag.name).records == expected[tag.name].records


@pytest.mark.parametrize("element", [DINT, string(30)])
def test_the_changed_elements_bring_an_array_up_to_date(element):
    tag = Tag("a", element.array(20_000 // element.width), 4094)
    known = json_value(tag.read(bytes(30_000)), tag.type)
    for (_, old), (plain, new) in pairwise(changing(random.Random(8), 30_000, 60)):
        for first, values in changed_elements(tag, old, new):
            known[first : first + len(values)] = values
        assert known == json_value(tag.read(plain), tag.type)
