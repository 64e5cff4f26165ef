"""What the server offers, and whom it lets in: endpoints, channels' policies and users."""

from __future__ import annotations

import asyncio
import hmac
from typing import Any
from urllib.parse import urlsplit

from asyncua import ua
from asyncua.crypto import security_policies as policies
from asyncua.crypto import uacrypto

from plc.host.link import Link
from plc.model.diagnostics import PlcError
from plc.protocols.access import Account, Role, Users, anonymous_role, is_loopback
from plc.protocols.opcua.pki import Pki, application_uris, default_application_uri
from plc.protocols.opcua.server_object import PRODUCT, PRODUCT_URI
from plc.protocols.opcua.wire import Bad, Code
from plc.support.cache import private_folder

Mode = ua.MessageSecurityMode

_MODES = {"none": Mode.None_, "sign": Mode.Sign, "encrypt": Mode.SignAndEncrypt}
_POLICIES = (
    policies.SecurityPolicyBasic256Sha256,
    policies.SecurityPolicyAes128Sha256RsaOaep,
    policies.SecurityPolicyAes256Sha256RsaPss,
)
_DECRYPTORS: dict[str, Any] = {
    policies.SecurityPolicyBasic256Sha256.AsymmetricEncryptionURI: uacrypto.decrypt_rsa_oaep,
    policies.SecurityPolicyAes256Sha256RsaPss.AsymmetricEncryptionURI: uacrypto.decrypt_rsa_oaep_sha256,
}
_TRANSPORT = "http://opcfoundation.org/UA-Profile/Transport/uatcp-uasc-uabinary"
_ANY_ADDRESS = ("0.0.0.0", "::")
_LONGEST_SECRET = 2048
_LONGEST_URL = 300


class Security:
    def __init__(self, link: Link, host: str) -> None:
        options = link.options
        self._link, self._host, self._is_local = link, host, is_loopback(host)
        self.users = Users(options.users) if options.users else None
        # On loopback, OPC UA has no token, and someone must be able to change the mode.
        self._role_without_users = Role.ENGINEER if self._is_local else anonymous_role(options, host, None)
        self.modes = sorted({_MODES[name] for name in options.opcua_security})
        needs_key = self.users or options.pki or self.modes != [Mode.None_]  # a password is never sent in the clear
        self.pki = self._open_pki() if needs_key else None
        self.application_uri = application_uris(self.pki.certificate)[0] if self.pki else default_application_uri()
        own = (self.pki.certificate, self.pki.key) if self.pki else ()
        factory: Any = policies.SecurityPolicyFactory
        self.factories = [factory(policy, mode, *own) for policy, mode in self._offers() if mode != Mode.None_]

    def _open_pki(self) -> Pki:
        options = self._link.options
        try:
            folder = options.pki or private_folder("pki")
        except OSError as error:
            raise PlcError(f"there is no folder for the OPC UA certificate ({error}); name one with --pki") from None
        is_named = self._host not in _ANY_ADDRESS and not self._is_local
        pki = Pki(folder, [*options.hostnames, *([self._host] if is_named else [])], self._link.log)
        self._link.log(f"OPC UA certificate: {pki.certificate_file}")
        return pki

    def _offers(self) -> list[tuple[Any, ua.MessageSecurityMode]]:
        return [
            (policy, mode)
            for mode in self.modes
            for policy in ((policies.SecurityPolicyNone,) if mode == Mode.None_ else _POLICIES)
        ]

    def application(self, url: str) -> ua.ApplicationDescription:
        name = ua.LocalizedText(f"{PRODUCT} {self._link.interface.name}")
        fields: Any = (self.application_uri, PRODUCT_URI, name, ua.ApplicationType.Server, None, None, [url])
        return ua.ApplicationDescription(*fields)

    def endpoints(self, url: str) -> list[ua.EndpointDescription]:
        endpoint: Any = ua.EndpointDescription
        application, der = self.application(url), self.pki.der if self.pki else None
        return [
            endpoint(url, application, der, mode, policy.URI, self._token_policies(policy), _TRANSPORT, level)
            for level, (policy, mode) in enumerate(self._offers())
        ]

    def _token_policies(self, policy: Any) -> list[ua.UserTokenPolicy]:
        token_policy: Any = ua.UserTokenPolicy
        offered = [token_policy("anonymous", ua.UserTokenType.Anonymous)] if self.role(None) else []
        if self.users:
            encryption = policy if policy in _POLICIES else _POLICIES[0]
            offered.append(token_policy("username", ua.UserTokenType.UserName, SecurityPolicyUri=encryption.URI))
        return offered

    def role(self, account: Account | None) -> Role | None:
        """None once the users file no longer lets this user in."""
        users = self.users
        if users is None:
            return self._role_without_users
        if account:
            return account.role if users.account(account.name) == account else None
        return anonymous_role(self._link.options, self._host, users)

    async def identify(self, token: object, nonce: bytes, mode: ua.MessageSecurityMode) -> Account | None:
        """None is the anonymous user."""
        is_empty = token is None or (isinstance(token, ua.ExtensionObject) and token.TypeId.is_null())
        if is_empty or isinstance(token, ua.AnonymousIdentityToken):
            if self.role(None) is None:
                raise Bad(Code.BadIdentityTokenRejected, "anonymous clients are not let in; sign in as a user")
            return None
        if not isinstance(token, ua.UserNameIdentityToken):
            raise Bad(Code.BadIdentityTokenRejected, "users sign in with a name and a password")
        if self.users is None:
            raise Bad(Code.BadIdentityTokenRejected, "the controller has no --users; connect anonymously")
        name, password = (token.UserName or "")[:100], self._password(token, nonce, mode)
        account = self.users.account(name)
        if not await asyncio.to_thread(self.users.check, name, password) or account is None:
            raise Bad(Code.BadUserAccessDenied, self.users.problem or f"wrong name or password for '{name}'")
        return account

    def _password(self, token: ua.UserNameIdentityToken, nonce: bytes, mode: ua.MessageSecurityMode) -> str:
        secret = bytes(token.Password or b"")
        if not token.EncryptionAlgorithm:
            if secret and mode != Mode.SignAndEncrypt:
                raise Bad(Code.BadIdentityTokenInvalid, "the password was sent in the clear")
            return secret.decode(errors="replace")
        assert self.pki
        key, block = self.pki.key, self.pki.key.key_size // 8
        try:
            decrypt = _DECRYPTORS[token.EncryptionAlgorithm]
            starts = range(0, min(len(secret), _LONGEST_SECRET), block)
            plain = b"".join(decrypt(key, secret[start : start + block]) for start in starts)
        except (KeyError, ValueError):
            plain = b""
        plain = plain[4 : 4 + int.from_bytes(plain[:4], "little")]
        if not hmac.compare_digest(plain[-len(nonce) :], nonce):
            raise Bad(Code.BadIdentityTokenInvalid, "the password was not encrypted for this server and session")
        return plain[: -len(nonce)].decode(errors="replace")


def endpoint_url(asked: str | None, own_address: str) -> str:
    """The address that the client used, which behind a container's port or a router is not the server's own."""
    try:
        address = urlsplit((asked or "")[:_LONGEST_URL]).netloc.rpartition("@")[2]
    except ValueError:
        address = ""
    return f"opc.tcp://{address or own_address}"
