"""A project with thousands of tags keeps the same history as a small one."""

import random
from dataclasses import replace

from plc.model.datatypes import BOOL, INT, LREAL, REAL, string
from plc.model.program import Tag
from plc.protocols.opcua import limits
from plc.protocols.opcua.history import History
from plc.protocols.opcua.many_tags import HistoryTable
from plc.protocols.opcua.values import InImage
from tests.protocols.opcua.client import Probe, Type, item
from tests.support import plc_command


def test_the_table_has_the_records_that_a_history_for_each_tag_would_have():
    chance, tags, end = random.Random(1), [], 0
    for number, datatype in enumerate([BOOL, INT, REAL, LREAL, INT.array(3), string(4)] * 4):
        tags.append(Tag(f"t{number}", datatype, end, end + datatype.size if number % 4 else None))
        end += datatype.size + datatype.length
    image, in_fault, depth = bytearray(end), False, 5
    table, expected = HistoryTable(tags, depth, lambda name: None), {tag.name: History(tag, depth) for tag in tags}
    for time in range(10, 4000, 10):
        if time % 900 == 0:  # an online change
            depth, tags = chance.choice((1, 3, 9)), [*reversed(tags[1:]), replace(tags[0], name=f"new{time}")]
            table = HistoryTable(tags, depth, table.history)
            expected = {tag.name: History(tag, depth, expected.get(tag.name)) for tag in tags}
        for _ in range(chance.choice((0, 1, 20))):
            image[chance.randrange(end)] ^= 1
        in_fault ^= chance.random() < 0.02
        table.take(bytes(image), time, in_fault)
        for tag in tags:
            source = InImage(tag)
            expected[tag.name].add_if_new(time, in_fault, image[source.span] + image[source.quality_span])
            assert table.history(tag.name).records == expected[tag.name].records


async def test_history_outlives_a_change_to_many_tags_and_back(run_plc, tmp_path):
    project = tmp_path / "project.yaml"

    def write(count):
        project.write_text(
            "inputs:\n  levels: {type: INT, size: 2}\n" + "".join(f"  x{n}: REAL\n" for n in range(count))
        )

    write(1)
    controller = run_plc(project, "--clock=manual", servers="opcua web")
    async with Probe(controller) as client:
        stream = await client.subscribe("levels[1]")
        for value, count in enumerate((limits.MANY_TAGS, 1), 1):
            write(count)
            done = plc_command(
                "load", project, "--url", controller.web, "--token", controller.token, "--move-addresses"
            )
            assert done.returncode == 0, done.stderr
            await client.apply(item("levels[1]", value, Type.Int16))
            history = await client.node("levels[1]").read_raw_history()
            assert [each.Value.Value for each in history] == list(range(value, -1, -1))
            assert history[0].SourceTimestamp == (await client.data("levels[1]"))[0].SourceTimestamp
        assert await stream.values() == [0, 1, 2]
