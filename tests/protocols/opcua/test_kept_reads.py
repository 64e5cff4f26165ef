"""A repeated Read gets the very bytes that reading each item afresh would give. The frames here are made up."""

import asyncio
import gc
import random
import tracemalloc
import uuid

import pytest
from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua.ua_binary import struct_from_binary

from plc.core.requests import Mode
from plc.model.datatypes import Kind, string
from plc.model.paged import PagedBytes
from plc.protocols.access import Role
from plc.protocols.opcua import limits, quick_reads, read_services, services
from plc.protocols.opcua.cutter import Cutter
from plc.protocols.opcua.kept_reads import KeptReads
from plc.protocols.opcua.read_requests import decode_read, decode_target
from plc.protocols.opcua.values import InImage, Type, encoder
from plc.protocols.opcua.wire import Bad, index_range, int64, part_of, results, uint32, value_mask, variant
from tests.nodeset.models import MIXER, compiled
from tests.protocols.opcua.client import RIG, Probe, target
from tests.protocols.opcua.raw import BODY, parameters, read_bytes, read_request, result_of, served

NOW = 0x0123456789ABCDE
Attribute = ua.AttributeIds
TEXTS = """\
  note: {type: STRING, length: 6}
  remark: {type: STRING, length: 3}
  numbered: {type: INT, node: 'ns=4;i=7'}
"""
PROGRAM = """
PROGRAM main
  VAR at : DT; days : ARRAY[1..2] OF DATE; names : ARRAY[0..2] OF STRING[4]; wide : WSTRING[3]; name : STRING[5];
      n : DINT; x : REAL; far : ARRAY[1..600] OF LINT; y : LREAL; flags : ARRAY[1..3] OF BOOL; span : TIME; END_VAR
  x := 1.0 / x; y := y / 2.0; n := 5 / n;
END_PROGRAM
"""


def rig(*edits):
    text = RIG.read_text("utf-8").replace("inputs:\n", f"inputs:\n{TEXTS}")
    for old, new in edits:
        text = text.replace(old, new)
    return compiled(text).interface


# Each gives a program, and what an online change makes of it.
PROGRAMS = {
    "yaml": lambda: (rig(), rig(("  i8: SINT\n", "  fresh: {type: LREAL, size: 9}\n"), ("u8: USINT", "u8: REAL"))),
    "st": lambda: [
        compiled(f"program: main.st\nopcua: {{dates: {dates}}}", main_st=PROGRAM).interface
        for dates in ("true", "false")
    ],
    "model": lambda: (compiled((MIXER / "project.yaml").read_text("utf-8")).interface, rig()),
}


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    for module in (quick_reads, read_services):
        monkeypatch.setattr(module, "ticks", lambda seconds: NOW)


@pytest.fixture
def plain_requests(monkeypatch):
    """Gets an entry for each request that was not answered at once."""
    seen, decode = [], services.decode
    monkeypatch.setattr(services, "decode", lambda body: seen.append(body) or decode(body))
    return seen


def afresh(rig, role, encoded):
    """The reply, with asyncua's decoder and nothing kept, and the number of items that are worth an explanation."""
    request, space, frame = struct_from_binary(ua.ReadParameters, Buffer(encoded)), rig.shared.space, rig.link.frame()
    values, explained = [], 0
    for each in request.NodesToRead:
        try:
            source, part = space.source(space.model.key_of(each.NodeId), each.AttributeId, role), each.IndexRange
            reading = part_of(source.read(frame), index_range(part)) if part else source.read(frame)
        except Bad as bad:
            values.append(b"\2" + uint32(bad.code))
            explained += bool(bad.explanation(each.NodeId if each.NodeId.NamespaceIndex else None))
            continue
        mask, has_source, has_server = value_mask(request.TimestampsToReturn, each.AttributeId == Attribute.Value)
        changed = space.change_times.of(source) if isinstance(source, InImage) else NOW
        values.append(mask + b"".join(reading) + int64(changed) * has_source + int64(NOW) * has_server)
    return results(values), explained


def random_list(chance, space):
    model = space.model
    tags = [tag.name for tag in model.interface.tags]
    tags += [tag.element(chance.randrange(tag.type.count)).name for tag in model.interface.tags if tag.type.count]
    nodes = [model.node_id(key) for key in (*tags, *(node.key for node in model.walk() if not node.key.endswith("]")))]
    nodes += [model.node_id(key) for key in model.nodes.nodes]
    odd = [ua.NodeId(2259), ua.NodeId(85), ua.NodeId(7, 4), ua.NodeId("missing", 2), ua.NodeId(uuid.UUID(int=1), 2)]

    def one():
        if chance.random() < 0.7:
            return target(model.node_id(chance.choice(tags)))
        attribute = chance.choice([Attribute.Value] * 5 + [Attribute.UserAccessLevel, Attribute.DisplayName, 99])
        part = chance.choice([None, None, None, "", "0", "1:2", "9:99", "2:1"])
        return target(chance.choice(odd if chance.random() < 0.2 else nodes), attribute, part)

    timestamps = chance.choice(["Both", "Both", "Source", "Server", "Neither"])
    return parameters([one() for _ in range(chance.choice([1, 3, 20, 80]))], timestamps)


def change(chance, interface, image):
    """Few different bytes, so that values often come back."""
    for tag in chance.choices(interface.tags, k=chance.choice([0, 1, 1, 2, 30])):
        if tag.quality_offset is not None and chance.random() < 0.2:
            image[tag.quality_offset + chance.randrange(tag.type.length)] = chance.randrange(3)
        elif tag.type.kind is Kind.STRING:  # also behind its end, and with half a character
            start = tag.offset + tag.type.width * chance.randrange(tag.type.length)
            image[start + chance.randrange(min(6, tag.type.width - 1))] = chance.choice(b"\0\0ab\xd0\xb6")
        else:
            image[tag.offset + chance.randrange(tag.type.size)] = chance.randrange(2)


@pytest.mark.parametrize(
    ("program", "form", "many_tags"),
    [("yaml", bytes, 1000), ("st", bytes, 1), ("st", PagedBytes.of, 1000), ("model", bytes, 1000)],
)
async def test_a_kept_read_equals_a_plain_one(program, form, many_tags, monkeypatch, plain_requests):
    monkeypatch.setattr(limits, "MANY_TAGS", many_tags)
    chance, (interface, other) = random.Random(program), PROGRAMS[program]()
    async with served(interface) as rig, Probe(rig) as first, Probe(rig) as second:
        link, role, mode, time, reads = rig.link, Role.ENGINEER, Mode.RUN, 1e9, 0
        monkeypatch.setattr(rig.shared.security, "role", lambda account: role)
        lists = []
        for interface in (other, link.interface):
            link.show(form(image := bytearray(interface.image_size)), time, mode, interface)
            lists = [*lists[-3:], *(random_list(chance, rig.shared.space) for _ in range(9))]
            lists.append(parameters([target(max(interface.tags, key=lambda tag: tag.type.size).name)]))
            for _ in range(100):
                for _ in range(chance.choice([0, 0, 1, 1, 1, 1, 2, 5, 30])):
                    change(chance, interface, image)
                    mode = chance.choice(list(Mode)) if chance.random() < 0.01 else mode
                    time += -1 if chance.random() < 0.02 else 0.01  # the clock may be set back
                    link.show(form(image), time, mode)
                role = chance.choice([Role.VIEWER, Role.ENGINEER]) if chance.random() < 0.05 else role
                for encoded in chance.sample(lists, 3):
                    link.refusals.clear()
                    audit = "goes the long way round" if chance.random() < 0.1 else None
                    response = await read_bytes(chance.choice([first, second]), encoded, AuditEntryId=audit)
                    assert (response[BODY], len(link.refusals)) == afresh(rig, role, encoded)
                    reads += 1
        assert reads / 20 < len(plain_requests) < reads / 3
        assert any(each._rows for each in rig.shared.kept_reads._lists.values())


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_tag_that_is_found_without_its_node_is_the_nodes_tag(program):
    interface = PROGRAMS[program]()[0]
    async with served(interface) as made:
        space, keys = made.shared.space, {binding.node for binding in interface.opcua.bindings.values()}
        keys |= {spelt for node in space.model.walk() for spelt in (node.key, node.key.upper(), node.label)}
        quick = {key: found for key in keys | space.model.nodes.nodes.keys() if (found := space._plain_value(key))}
        assert quick or program == "model"
        for key, found in quick.items():
            plain = space._value(space.find(key))
            assert [getattr(found, name) for name in found.__slots__] == [
                getattr(plain, name) for name in found.__slots__
            ]


async def test_a_long_read_outlives_an_online_change(monkeypatch):
    before, after = PROGRAMS["yaml"]()
    encoded = parameters([target(name) for name in ("u8", "i8", "fresh", "sum")] * 100)
    async with served(before) as rig, Probe(rig) as client:
        items = rig.shared.kept_reads.items

        def change_meanwhile(*arguments):
            found = items(*arguments)
            if rig.link.interface is before:
                rig.link.show(bytes(after.image_size), 2e9, interface=after)
            return found

        monkeypatch.setattr(rig.shared.kept_reads, "items", change_meanwhile)
        assert (await read_bytes(client, encoded))[BODY] == afresh(rig, Role.ENGINEER, encoded)[0]
        assert {space for space, _, _ in rig.shared.kept_reads._lists} == {rig.shared.space}


async def test_what_is_refused_once_is_refused_and_counted_each_time():
    tags = [target("u8")] * 10
    async with served(rig()) as made, Probe(made) as client, Probe(made) as other:
        good, token = parameters(tags), other.uaclient.protocol.authentication_token
        cases = [
            (good, {}, "Good"),
            (parameters(tags, max_age=-1), {}, "BadMaxAgeInvalid"),
            (parameters(tags, max_age=-0.0), {}, "Good"),
            (parameters(tags, "Invalid"), {}, "BadTimestampsToReturnInvalid"),
            (parameters([]), {}, "BadNothingToDo"),
            (good[:-1], {}, "BadDecodingError"),
            (good, {"AuthenticationToken": token}, "BadSecureChannelIdInvalid"),
            (good, {"AuthenticationToken": ua.NodeId(bytes(32))}, "BadSessionIdInvalid"),
        ] * 3
        assert [result_of(await read_bytes(client, body, **header)) for body, header, _ in cases] == [
            result for _, _, result in cases
        ]
        assert made.shared.totals.rejected_requests == 18
        session = made.shared.sessions.find(client.uaclient.protocol.authentication_token.Identifier)
        session.channel.response_bytes, usual = 100, session.channel.response_bytes
        assert result_of(await read_bytes(client, good)) == "BadResponseTooLarge"
        session.channel.response_bytes, session.is_active = usual, False
        assert result_of(await read_bytes(client, good)) == "BadSessionNotActivated"
        session.is_active, before = True, session.last_used
        await read_bytes(client, good)
        assert session.last_used > before


async def test_reads_that_arrive_together_or_in_bits_are_answered_in_order():
    async with served(rig()) as made, Probe(made) as client:
        lists = [parameters([target("u8")] * count) for count in (1, 10, 4000)]
        requests = [read_request(client, each) for each in lists * 2 + lists[:2] * 1500]
        stream, transport, order = b"".join(chunks for chunks, _ in requests), client.uaclient.protocol.transport, []
        for _, response in requests:
            response.add_done_callback(order.append)
        for start in range(200):
            transport.write(stream[start : start + 1])
            await asyncio.sleep(0)
        transport.write(stream[200:])
        responses = await asyncio.wait_for(asyncio.gather(*(response for _, response in requests)), 60)
        assert order == [response for _, response in requests]
        assert {bytes(each)[BODY] for each in responses} == {afresh(made, Role.ENGINEER, each)[0] for each in lists}


@pytest.mark.parametrize("kind", ["one tag", "few tags", "many tags", "arrays", "unknown", "attributes", "padding"])
async def test_the_kept_reads_stay_within_their_memory(kind, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_READ_BYTES", 1 << 20)
    chance, interface = random.Random(1), PROGRAMS["st"]()[0]

    def elements(count):
        return [target(f"far[{chance.randint(1, 600)}]") for _ in range(count)]

    def request():
        match kind:
            case "one tag" | "few tags" | "many tags":
                return parameters(elements({"one tag": 1, "few tags": 8, "many tags": 150}[kind]))
            case "arrays":
                return parameters([target("far")] * 8 + elements(1))
            case "unknown":
                return parameters([target(f"{chance.random()}" + "\N{GRINNING FACE}" * 500)] * 2)
            case "attributes":
                return parameters([target(each.NodeId, Attribute.BrowseName) for each in elements(20)])
        return parameters(elements(1)) + chance.randbytes(30_000)

    async with served(interface) as made:
        made.link.show(bytes(range(1, 3)) * (interface.image_size // 2) + bytes(interface.image_size % 2), 2e9)
        space, kept = made.shared.space, KeptReads()
        for number in range(1, 601):  # the space keeps its sources anyway
            space.source(f"far[{number}]", Attribute.Value, Role.VIEWER)
        tracemalloc.start()
        try:
            refused = 0
            while refused < 5:
                wanted = decode_read(request())
                kept.add(space, Role.VIEWER, wanted, kept.items(space, Role.VIEWER, wanted.targets))
                if found := kept.find(space, Role.VIEWER, wanted.encoded):
                    found.reply(made.link.frame(), 0, NOW)
                refused += not found
                if kind == "one tag" and len(kept._lists) > 400:
                    break
            gc.collect()
            used = tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()
    assert limits.KEPT_READ_BYTES / 20 < used < limits.KEPT_READ_BYTES


async def test_a_read_that_is_no_longer_repeated_makes_room():
    async with served(rig()) as made, Probe(made) as client:
        kept, (old, polled) = made.shared.kept_reads, (parameters([target(name)]) for name in ("u8", "i8"))
        await read_bytes(client, old)
        for _ in range(2):
            await read_bytes(client, polled)
            kept._drop_the_unused()
        assert [polled.endswith(encoded) for _, _, encoded in kept._lists] == [True]
        kept._drop_the_unused()
        assert (kept._lists, kept._list_bytes, kept._sweep) == ({}, 0, None)


def test_items_are_told_apart_as_asyncua_would():
    chance = random.Random(1)
    nodes = [ua.NodeId(5), ua.NodeId(5, 1), ua.NodeId(300), ua.NodeId(70_000, 256), ua.NodeId(uuid.UUID(int=9), 2)]
    nodes += [ua.NodeId(b"\0\1", 3), ua.NodeId("level", 2), ua.NodeId("ж", 0), ua.NodeId("", 2)]
    nodes += [ua.ExpandedNodeId("level", 2, ua.NodeIdType.String, "urn:a", 1)]
    encodings, decoded = [ua.QualifiedName(), ua.QualifiedName(""), ua.QualifiedName("Default Binary")], 0
    for _ in range(800):
        choices = (nodes, [13, 1], [None, "", "1:2"], encodings)
        data = bytearray(parameters(ua.ReadValueId(*map(chance.choice, choices)) for _ in range(3)))
        if chance.random() < 0.6:
            data[chance.randrange(16, len(data))] = chance.choice([0, 1, 2, 3, 0x40, 0x7F])
        try:
            expected = struct_from_binary(ua.ReadParameters, Buffer(bytes(data))).NodesToRead
        except Exception:
            with pytest.raises(Exception):  # noqa: B017 (errors of many kinds)
                decode_read(bytes(data))
            continue
        if any(0x7F < each < 0xFF for each in data[16:]) or b"\xff" in data.replace(b"\xff" * 4, b""):
            continue  # perhaps a negative length, which asyncua follows backwards
        request, decoded = decode_read(bytes(data)), decoded + 1
        assert [(*rest, part or None) for *rest, part in map(decode_target, request.targets)] == [
            (each.NodeId.NamespaceIndex, each.NodeId.Identifier, each.AttributeId, each.IndexRange or None)
            for each in expected
        ]
        assert request.reads_the_project == any(each.NodeId.NamespaceIndex for each in expected)
    assert decoded > 200


def test_a_cutter_gives_what_slices_give():
    chance = random.Random(1)
    image = chance.randbytes(8000)
    for _ in range(200):
        starts = [chance.randrange(chance.choice([20, 7000])) for _ in range(chance.randint(1, 20))]
        spans = [slice(start, start + chance.choice([0, 1, 4, 900])) for start in starts]
        assert Cutter(spans).cut(image) == tuple(image[span] for span in spans)


@pytest.mark.parametrize("raw", [b"\0abc\0", b"ab\0c\0", "жж\0".encode(), b"a\xd0\0\0\0", b"\xed\xa0\x80\0\0"])
def test_a_string_is_encoded_as_asyncua_would(raw):
    assert encoder(string(4))(raw) == variant(string(4).unpack(raw), Type.String)
