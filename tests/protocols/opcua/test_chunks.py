"""The channel's own framing, with asyncua's as the client's end."""

import random
from types import SimpleNamespace

import pytest
from asyncua import ua
from asyncua.common.connection import SecureConnection, TransportLimits
from asyncua.common.utils import Buffer
from asyncua.crypto import security_policies as policies
from asyncua.crypto.uacrypto import InvalidSignature
from asyncua.ua.ua_binary import header_from_binary

from plc.protocols.opcua.chunks import Chunks
from plc.protocols.opcua.tokens import Tokens
from plc.protocols.opcua.wire import Bad
from tests.protocols.opcua.certificates import identity

CHUNK = 1024
SECURED = [
    (policy, mode)
    for policy in (policies.SecurityPolicyBasic256Sha256, policies.SecurityPolicyAes128Sha256RsaOaep)
    for mode in ("Sign", "SignAndEncrypt")
]


def ends(policy=policies.SecurityPolicyNone, mode="None_"):
    own, mode = identity("both"), ua.MessageSecurityMode[mode]
    keys = () if mode is ua.MessageSecurityMode.None_ else (own.certificate, own.certificate, own.key, mode)
    client, server = (SecureConnection(policy(*keys), TransportLimits(CHUNK, CHUNK)) for _ in range(2))
    tokens, wanted = Tokens(server), ua.OpenSecureChannelParameters(0, 0, mode, b"n" * 32, 60_000)
    client.set_channel(tokens.issue(wanted), ua.SecurityTokenRequestType.Issue, wanted.ClientNonce)
    chunks = Chunks(tokens)
    chunks.chunk_bytes = CHUNK
    return SimpleNamespace(client=client, server=chunks, plain=server)


def split(stream):
    while stream:
        size = int.from_bytes(stream[4:8], "little")
        yield stream[:size]
        stream = stream[size:]


def sent(pair, body, request_id=1):
    return list(split(pair.client.message_to_binary(body, request_id=request_id)))


@pytest.mark.parametrize("security", [(), *SECURED])
def test_messages_of_any_size_are_framed_as_asyncua_frames_them(security):
    pair, chance = ends(*security), random.Random(1)
    pair.client._sequence_number = pair.server._sent = pair.plain._sequence_number = 2**32 - 50
    for number, size in enumerate([*range(1, 40), *range(930, 1010), 1900, 2000, 20_000]):
        body = chance.randbytes(size)
        *earlier, last = map(pair.server.receive, sent(pair, body, number))
        assert (any(earlier), last) == (False, (number, body))
        response = pair.server.of_response(number, body)
        assert response == pair.plain.message_to_binary(body, request_id=number)
        for data in map(Buffer, split(response)):
            message = pair.client.receive_from_header_and_body(header_from_binary(data), data)
        assert bytes(message.body()) == body


@pytest.mark.parametrize("security", SECURED)
def test_a_change_to_any_byte_of_a_secured_chunk_is_noticed(security):
    pair = ends(*security)
    [chunk] = sent(pair, b"request")
    for place in range(len(chunk)):
        with pytest.raises((InvalidSignature, Bad)):
            pair.server.receive(chunk[:place] + bytes([chunk[place] ^ 1]) + chunk[place + 1 :])
    with pytest.raises((InvalidSignature, ValueError)):
        pair.server.receive(chunk[:16])
    assert pair.server.receive(chunk) == (1, b"request")


@pytest.mark.parametrize("fault", ["repeated", "skipped", "channel", "interleaved", "kind", "large"])
def test_a_chunk_that_is_out_of_place_is_refused(fault):
    pair = ends()
    first, second, third = sent(pair, bytes(2500))
    assert pair.server.receive(first) is None
    pair.server.request_bytes = 1500 if fault == "large" else 3000
    wrong = {
        "repeated": first,
        "skipped": third,
        "channel": second[:8] + bytes(4) + second[12:],
        "interleaved": second[:20] + b"\2\0\0\0" + second[24:],
        "kind": b"MSGX" + second[4:],
        "large": second,
    }
    with pytest.raises(Bad):
        pair.server.receive(wrong[fault])


def test_an_aborted_request_is_dropped_and_the_channel_goes_on():
    pair = ends()
    first, second = sent(pair, bytes(1500))
    assert [pair.server.receive(each) for each in (first, b"MSGA" + second[4:])] == [None, None]
    assert pair.server.receive(*sent(pair, b"next", 2)) == (2, b"next")
