"""Sorting out many scans at once gives the records that noting each change at once would."""

import random
from dataclasses import replace

import pytest

from plc.model.datatypes import BOOL, INT, LREAL, REAL
from plc.model.program import Tag
from plc.protocols.opcua.batched_histories import BatchedHistories
from plc.protocols.opcua.history import RECORD_HEAD, History


@pytest.mark.parametrize("qualities_from", [None, 1500])
def test_batches_have_the_records_that_a_history_for_each_tag_would_have(qualities_from):
    chance, tags, end = random.Random(1), [], 0
    for number, datatype in enumerate([BOOL, INT, REAL, LREAL, INT.array(3)] * 5):
        quality = qualities_from + 300 * (number % 3) + 3 * number if qualities_from else end + datatype.size
        tags.append(Tag(f"t{number}", datatype, end, quality if number % 4 else None))
        end += datatype.size + datatype.length + chance.choice((0, 0, 3, 200))
    tags.append(replace(tags[2], name="twin"))  # two tags may share a place
    used = [at for tag in tags for span in tag.spans for at in range(*span)]
    image, in_fault, batches, expected = bytearray(4000), False, None, {}
    for time in range(0, 9000, 10):
        for _ in range(chance.choice((0, 1, 20))):
            image[chance.choice(used)] ^= 1
        image[tags[3].offset] ^= 1  # in every scan
        if is_new := time % 3000 == 0:  # the start, or an online change
            depth, tags = (5, 1000, 90)[time // 3000], [*tags[1:], replace(tags[0], name=f"new{time}")]
            batches = BatchedHistories(tags, depth, batches.history if batches else expected.get)
            expected = {tag.name: History(tag, depth, expected.get(tag.name)) for tag in tags}
        if is_new or chance.random() < 0.005:
            in_fault = not in_fault
            batches.take_whole(bytes(image), in_fault, lambda tag, time=time: time)
        else:
            batches.take(bytes(image), RECORD_HEAD.pack(time, in_fault))
        for tag in tags:
            expected[tag.name].add_if_new(time, in_fault, b"".join(image[start:stop] for start, stop in tag.spans))
        for tag in tags if time % 1500 == 1490 else chance.sample(tags, chance.random() < 0.05):
            assert batches.history(tag.name.upper()).records == expected[tag.name].records
        assert all(len(batch.rows) <= batch.most_bytes for batch in batches._batches)
