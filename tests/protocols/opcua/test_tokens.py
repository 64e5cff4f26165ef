"""The switch from one security token to the next."""

import asyncio

import pytest
from asyncua import ua
from asyncua.common.connection import SecureConnection, TransportLimits
from asyncua.crypto.security_policies import SecurityPolicyNone

from plc.protocols.opcua.tokens import Tokens
from plc.protocols.opcua.wire import Bad
from tests.protocols.opcua.certificates import identity
from tests.protocols.opcua.client import RIG, Probe, eventually
from tests.support import wait_until


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    return tmp_path_factory.mktemp("pki")


@pytest.fixture(scope="module")
def rig(module_plc, pki):
    return module_plc(RIG, "--clock=manual", "--pki", pki, "--opcua-security=none,sign,encrypt", servers="opcua")


@pytest.fixture(params=["None", "Sign", "SignAndEncrypt"])
def client(request, rig, pki):
    """It renews its token only when the test says so."""
    made = Probe(rig) if request.param == "None" else identity("friend").trust(pki).client(rig, pki, mode=request.param)
    made._renew_channel_loop = asyncio.Event().wait
    return made


def tokens_heard(client):
    """A list that gets the token id of each message from the server."""
    heard, connection = [], client.uaclient.protocol._connection
    check = connection._check_sym_header
    connection._check_sym_header = lambda header: (heard.append(header.TokenId), check(header))
    return heard


async def renew(client, lifetime=3_600_000):
    client.secure_channel_timeout = lifetime
    await client.open_secure_channel(renew=True)
    return client.uaclient.protocol._connection.next_security_token.TokenId


async def test_the_server_keeps_the_old_token_until_the_client_uses_the_new_one(rig, client):
    async with client, Probe(rig) as other:
        heard, protocol = tokens_heard(client), client.uaclient.protocol
        await client.subscribe("tick", keep_alive=6000)
        await client.ask("Publish")
        old, waiting = heard[-1], asyncio.ensure_future(client.ask("Publish"))
        await client.value("tick")
        new = await renew(client)
        protocol.revolve_security_token = lambda: None
        heard.clear()
        await other.step()
        await waiting
        await client.value("tick")
        del protocol.revolve_security_token
        await client.value("tick")
        assert heard == [old, old, new]

        protocol._connection.security_token = protocol._connection.prev_security_token
        with pytest.raises((ua.uaerrors.BadSecureChannelTokenUnknown, ConnectionError)):
            await client.value("tick")


async def test_a_client_that_only_listens_gets_the_new_token_once_the_old_one_has_expired(rig, client):
    async with client, Probe(rig) as other:
        heard = tokens_heard(client)
        await client.subscribe("tick", keep_alive=6000)
        await client.ask("Publish")
        waiting = asyncio.ensure_future(client.ask("Publish"))
        await renew(client, 3000)
        await client.value("tick")
        new = await renew(client)
        await asyncio.sleep(3.1)  # the lifetime
        await other.step()
        await waiting
        assert heard[-1] == new


async def test_each_renewal_gives_another_token_though_none_is_used_in_between(client):
    async with client:
        assert len({await renew(client) for _ in range(6)}) == 6
        assert await client.value("$system.mode") == 1


async def test_a_channel_that_is_not_renewed_ends(rig):
    client = Probe(rig)
    await client.connect_socket()
    await client.send_hello()
    client.secure_channel_timeout = 1
    await client.open_secure_channel()
    assert client.secure_channel_timeout == 1000
    protocol = client.uaclient.protocol
    await eventually(lambda: asyncio.sleep(0, protocol.is_closed))
    wait_until(lambda: "did not renew its security token" in rig.log())


@pytest.mark.parametrize("change", ["mode", "nonce"])
async def test_a_renewal_keeps_the_mode_and_changes_the_nonce(rig, pki, change):
    async with identity("friend").trust(pki).client(rig, pki) as client:
        nonce = client.uaclient.protocol._connection.local_nonce
        wanted = ua.OpenSecureChannelParameters(
            0, ua.SecurityTokenRequestType.Renew, ua.MessageSecurityMode.Sign, bytes(32)
        )
        if change == "nonce":
            wanted.SecurityMode, wanted.ClientNonce = ua.MessageSecurityMode.SignAndEncrypt, nonce
        with pytest.raises((ua.UaError, ConnectionError)):
            await client.uaclient.open_secure_channel(wanted)
    wait_until(lambda: ("may not change the security mode" if change == "mode" else "a new nonce") in rig.log())


def test_an_expired_token_is_taken_for_a_quarter_of_its_lifetime():
    secure, now = SecureConnection(SecurityPolicyNone(), TransportLimits()), 0
    tokens = Tokens(secure, lambda: now)

    def issue(kind):
        return tokens.issue(ua.OpenSecureChannelParameters(0, kind, RequestedLifetime=60_000)).SecurityToken.TokenId

    def sent():
        return tokens.choose_for_sending().issued.TokenId

    old, now = issue(ua.SecurityTokenRequestType.Issue), 45
    new, now = issue(ua.SecurityTokenRequestType.Renew), 59
    assert sent() == old
    now = 74
    assert (tokens.choose_for_receiving(old).issued.TokenId, sent()) == (old, new)
    now = 76
    for refused in (old, 0, new + 1):
        with pytest.raises(Bad):
            tokens.choose_for_receiving(refused)
    now = 119
    assert not tokens.have_expired()
    now = 121
    assert tokens.have_expired()
