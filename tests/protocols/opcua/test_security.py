import asyncio
import ipaddress
import sys
from types import SimpleNamespace

import pytest
from asyncua import ua
from asyncua.crypto import security_policies as policies
from asyncua.ua import uaerrors
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from plc.host.options import RunOptions
from plc.model.diagnostics import PlcError
from plc.protocols.access import Account, Role, hash_password, read_accounts, write_accounts
from plc.protocols.opcua.pki import Pki, alternative_names
from plc.protocols.opcua.security import Security
from tests.protocols.opcua.certificates import identity, revocation
from tests.protocols.opcua.client import RIG, Probe, Type, item, names, nid, target
from tests.support import wait_until

PASSWORD = "верный пароль"
POLICIES = [
    policies.SecurityPolicyBasic256Sha256,
    policies.SecurityPolicyAes128Sha256RsaOaep,
    policies.SecurityPolicyAes256Sha256RsaPss,
]


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    return tmp_path_factory.mktemp("pki")


@pytest.fixture(scope="module")
def friend(pki):
    return identity("friend").trust(pki)


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    path, hashed = tmp_path_factory.mktemp("users") / "users.json", hash_password(PASSWORD)
    write_accounts(path, {role.label: Account(role.label, role, hashed) for role in Role})
    return path


@pytest.fixture(scope="module")
def staffed(module_plc, pki, users):
    """Every mode, and users."""
    flags = ("--opcua-security=none,sign,encrypt", "--users", users, "--hostname=plc.example", "--hostname=192.0.2.7")
    return module_plc(RIG, "--clock=manual", "--pki", pki, *flags, servers="opcua")


@pytest.fixture(scope="module")
def sealed(module_plc, pki, staffed):
    """SignAndEncrypt alone, and no users."""
    return module_plc(RIG, "--clock=manual", "--pki", pki, "--opcua-security=encrypt", servers="opcua")


async def connects(client):
    async with client:
        return await client.value("$system.mode") == 1


async def open_channel(client):
    await client.connect_socket()
    await client.send_hello()
    await client.open_secure_channel()


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("mode", ["Sign", "SignAndEncrypt"])
async def test_each_policy_carries_large_messages_and_renews_its_keys(staffed, pki, friend, policy, mode):
    async with friend.client(staffed, pki, "operator", PASSWORD, policy=policy, mode=mode) as client:
        await client.apply(item("f64", 2.5))
        for _ in range(2):
            await client.open_secure_channel(renew=True)
            client.uaclient.revolve_security_token()
            assert await client.value("f64") == 2.5
        assert (
            await client.values(*["speed#EngineeringUnits"] * 2000)
            == [await client.value("speed#EngineeringUnits")] * 2000
        )


async def test_the_endpoints_are_those_asked_for_at_the_address_that_the_client_used(staffed, sealed):
    endpoints = await Probe(sealed).connect_and_get_server_endpoints()
    assert [(each.SecurityMode.name, each.SecurityPolicyUri) for each in endpoints] == [
        ("SignAndEncrypt", policy.URI) for policy in POLICIES
    ]
    assert {token.TokenType.name for each in endpoints for token in each.UserIdentityTokens} == {"Anonymous"}
    client = Probe(staffed)
    await open_channel(client)
    endpoints = (await client.ask("GetEndpoints", EndpointUrl="opc.tcp://plc.example:14840/path")).Endpoints
    client.disconnect_socket()
    assert {each.EndpointUrl for each in endpoints} == {"opc.tcp://plc.example:14840"}
    assert {token.TokenType.name for each in endpoints for token in each.UserIdentityTokens} == {"UserName"}
    certificate = x509.load_der_x509_certificate(endpoints[0].ServerCertificate)
    assert {"plc.example", ipaddress.ip_address("192.0.2.7"), "localhost", endpoints[0].Server.ApplicationUri} <= {
        name.value for name in alternative_names(certificate)
    }


async def test_a_server_that_offers_only_encryption_gives_no_session_with_less(sealed, pki, friend):
    assert await connects(friend.client(sealed, pki))
    with pytest.raises(uaerrors.BadSecurityModeRejected):
        await connects(friend.client(sealed, pki, mode="Sign"))
    with pytest.raises(uaerrors.BadSecurityPolicyRejected):
        await connects(friend.client(sealed, pki, policy=policies.SecurityPolicyBasic256))
    client = Probe(sealed)
    await open_channel(client)
    with pytest.raises(uaerrors.BadSecurityPolicyRejected):
        await client.create_session()
    with pytest.raises(uaerrors.BadSessionIdInvalid):
        await client.write(item("flag", True))
    client.disconnect_socket()


async def test_a_new_certificate_is_refused_until_it_is_moved_to_the_trust_folder(sealed, pki):
    stranger = identity("stranger")
    with pytest.raises(uaerrors.BadCertificateUntrusted):
        await connects(stranger.client(sealed, pki))
    [rejected] = (pki / "rejected").iterdir()
    wait_until(lambda: f"move {rejected} to" in sealed.log())
    trusted = rejected.rename(pki / "trusted" / rejected.name)
    assert await connects(stranger.client(sealed, pki))
    trusted.unlink()
    with pytest.raises(uaerrors.BadCertificateUntrusted):
        await connects(stranger.client(sealed, pki))


async def test_an_authority_vouches_for_what_it_issued_and_has_not_revoked(sealed, pki, friend):
    authority = identity("authority", is_authority=True).trust(pki, Encoding.PEM)
    (pki / "trusted" / "notes.txt").write_text("not a certificate")
    issued = identity("issued", authority)
    assert await connects(issued.client(sealed, pki))
    (pki / "trusted" / "authority.crl").write_bytes(revocation(authority, issued))
    with pytest.raises(uaerrors.BadCertificateRevoked):
        await connects(issued.client(sealed, pki))
    with pytest.raises(uaerrors.BadCertificateUntrusted):
        await connects(identity("second hand", friend).client(sealed, pki))


async def test_a_trusted_certificate_must_also_be_sound_and_the_clients_own(sealed, pki, friend):
    with pytest.raises(uaerrors.BadCertificateTimeInvalid):
        await connects(identity("old", days=-1).trust(pki).client(sealed, pki))
    with pytest.raises(uaerrors.BadCertificatePolicyCheckFailed):
        await connects(identity("weak", bits=1024).trust(pki).client(sealed, pki))
    misnamed = friend.client(sealed, pki)
    misnamed.application_uri = "urn:tests:another"
    with pytest.raises(uaerrors.BadCertificateUriInvalid):
        await connects(misnamed)
    keyless = identity("keyless", is_authority=True)
    keyless.certificate, keyless.uri = friend.certificate, friend.uri
    with pytest.raises(uaerrors.BadSecurityChecksFailed):
        await connects(keyless.client(sealed, pki))


@pytest.mark.parametrize("role", list(Role))
async def test_each_role_may_do_its_own_and_sees_what_that_is(staffed, role):
    def verdict(needed):
        return "Good" if role >= needed else "BadUserAccessDenied"

    async with Probe(staffed, role.label.upper(), PASSWORD) as client:
        assert await client.write(item("u8", 1, Type.Byte), item("panel.stop", True)) == [verdict(Role.OPERATOR)] * 2
        calls = [await client.call(name) for name in ("panel.stop()", "$system.step()", "$system.run()")]
        assert names(calls) == [verdict(Role.OPERATOR), verdict(Role.OPERATOR), verdict(Role.ENGINEER)]
        shown = (target("u8", ua.AttributeIds.UserAccessLevel), target("$system.run()", ua.AttributeIds.UserExecutable))
        assert await client.values(*shown) == [7 if role >= Role.OPERATOR else 5, role is Role.ENGINEER]


async def test_nobody_else_signs_in(staffed, sealed, pki, friend):
    for login in (("admin", "anything"), ("engineer", "wrong"), ("engineer", "")):
        with pytest.raises(uaerrors.BadUserAccessDenied):
            await connects(Probe(staffed, *login))
    by_certificate = friend.client(staffed, pki)
    by_certificate.user_certificate, by_certificate.user_private_key = friend.certificate, friend.key
    for client in (Probe(staffed), by_certificate, friend.client(sealed, pki, "admin", "anything")):
        with pytest.raises(uaerrors.BadIdentityTokenRejected):
            await connects(client)


async def test_a_password_in_the_clear_or_from_another_session_is_refused(staffed):
    client = Probe(staffed)
    await open_channel(client)
    await client.create_session()
    with pytest.raises(uaerrors.BadSessionNotActivated):
        await client.value("flag")
    replayed = client._encrypt_password(PASSWORD, POLICIES[0].URI)
    await client.create_session()
    for secret in ((PASSWORD.encode(), None), replayed, replayed, replayed, replayed):
        token = ua.UserNameIdentityToken("username", "engineer", *secret)
        with pytest.raises(uaerrors.BadIdentityTokenInvalid):
            await client.ask("ActivateSession", UserIdentityToken=token)
    with pytest.raises((uaerrors.BadUserAccessDenied, ConnectionError)):
        await client.activate_session("engineer", PASSWORD)
    client.disconnect_socket()


async def test_a_sessions_token_is_random_and_is_not_enough_to_take_it(staffed, pki, friend):
    async with friend.client(staffed, pki, "engineer", PASSWORD) as safe, Probe(staffed, "engineer", PASSWORD) as plain:
        tokens = [client.uaclient.protocol.authentication_token for client in (safe, plain)]
        assert [len(token.Identifier) for token in tokens] == [32, 32]
        assert tokens[0] != tokens[1]
        other = Probe(staffed)
        await open_channel(other)
        await other.create_session()
        attempts = (
            (safe, "engineer", uaerrors.BadSecurityChecksFailed),
            (plain, "viewer", uaerrors.BadIdentityChangeNotSupported),
        )
        for (owner, user, refusal), token in zip(attempts, tokens, strict=True):
            other.uaclient.protocol.authentication_token, other._server_nonce = token, owner._server_nonce
            with pytest.raises(uaerrors.BadSecureChannelIdInvalid):
                await other.write(item("flag", True))
            with pytest.raises(refusal):
                await other.activate_session(user, PASSWORD)
            assert await owner.value("$system.mode") == 1
        other.disconnect_socket()


async def test_not_even_an_engineer_changes_nodes_or_registers_servers(staffed):
    async with Probe(staffed, "engineer", PASSWORD) as client:
        for attempt in (
            client.nodes.objects.add_variable(nid("new"), "new", 1),
            client.node("flag").delete(),
            client.uaclient.register_server(ua.RegisteredServer(ServerUri="urn:tests:other")),
        ):
            with pytest.raises(uaerrors.BadServiceUnsupported):
                await attempt
        assert await client.write(item("sum", 1, Type.Int32)) == ["BadNotWritable"]
        assert len(await client.find_servers()) == 1


async def test_the_users_file_takes_effect_at_once(staffed, users):
    accounts = read_accounts(users)
    write_accounts(users, accounts | {"anonymous": Account("anonymous", Role.VIEWER)})
    try:
        async with Probe(staffed) as guest, Probe(staffed, "operator", PASSWORD) as leaver:
            assert await guest.write(item("flag", True)) == ["BadUserAccessDenied"]
            await leaver.subscribe("flag", interval=600_000)
            waiting = asyncio.ensure_future(leaver.ask("Publish"))
            await asyncio.sleep(0)  # so that it is sent before the read
            await leaver.value("flag")
            write_accounts(users, {"viewer": accounts["viewer"]})
            with pytest.raises(uaerrors.BadSessionClosed):
                await waiting
            for client in (guest, leaver):
                with pytest.raises(uaerrors.BadSessionIdInvalid):
                    await client.value("flag")
    finally:
        write_accounts(users, accounts)


@pytest.mark.parametrize(
    ("host", "allowed", "role"),
    [("127.0.0.1", False, Role.ENGINEER), ("0.0.0.0", False, Role.VIEWER), ("0.0.0.0", True, Role.OPERATOR)],
)
def test_what_anonymous_clients_may_do_depends_on_where_the_server_listens(host, allowed, role):
    link = SimpleNamespace(options=RunOptions(0, "", allow_anonymous_writes=allowed))
    assert Security(link, host).role(None) is role


def test_the_certificate_stays_until_it_lacks_a_host_name(tmp_path):
    log = []
    first, same = Pki(tmp_path, ["Plc.Example"], log.append), Pki(tmp_path, [], log.append)
    assert (same.der, log) == (first.der, [])
    renewed = Pki(tmp_path, ["пример.example"], log.append)
    assert {"plc.example", "xn--e1afmkfd.example"} <= {name.value for name in alternative_names(renewed.certificate)}
    assert "must trust it again" in log[0]
    assert sys.platform == "win32" or (tmp_path / "own" / "private-key.pem").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("certificate.der", b"junk", "is not a certificate"),
        ("private-key.pem", b"junk", "must be an RSA key"),
        ("certificate.der", None, "does not belong to the private key"),
    ],
)
def test_a_wrong_file_in_the_folder_is_named_and_left_alone(tmp_path, file, content, message):
    content = content or identity("other").certificate.public_bytes(Encoding.DER)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / file).write_bytes(content)
    with pytest.raises(PlcError, match=message):
        Pki(tmp_path, [], print)
    assert (tmp_path / "own" / file).read_bytes() == content


def test_a_host_name_with_a_port_is_refused(pki):
    with pytest.raises(PlcError, match="with no port"):
        Pki(pki, ["plc.example:4840"], print)
