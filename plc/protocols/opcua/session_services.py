"""The Discovery and Session services."""

from __future__ import annotations

import secrets
import time
import uuid
from typing import Any

from asyncua import ua
from asyncua.ua.ua_binary import struct_to_binary
from cryptography import x509
from cryptography.exceptions import InvalidSignature

from plc.protocols.opcua import limits
from plc.protocols.opcua.context import Context
from plc.protocols.opcua.pki import application_uris
from plc.protocols.opcua.security import Mode, endpoint_url
from plc.protocols.opcua.sessions import NONCE_BYTES, Session
from plc.protocols.opcua.wire import NO_ITEMS, Bad, Code, array, byte_string

_SERVER_NAMESPACE = 1


async def find_servers(context: Context, request: ua.FindServersParameters) -> bytes:
    application = context.security.application(endpoint_url(request.EndpointUrl, context.channel.address))
    is_wanted = not request.ServerUris or application.ApplicationUri in request.ServerUris
    return array([struct_to_binary(application)] if is_wanted else [])


async def get_endpoints(context: Context, request: ua.GetEndpointsParameters) -> bytes:
    endpoints = context.security.endpoints(endpoint_url(request.EndpointUrl, context.channel.address))
    profiles = request.ProfileUris
    return array([struct_to_binary(each) for each in endpoints if not profiles or each.TransportProfileUri in profiles])


async def create_session(context: Context, request: ua.CreateSessionParameters) -> bytes:
    channel, security = context.channel, context.security
    if channel.policy.Mode not in security.modes:
        raise Bad(Code.BadSecurityPolicyRejected, "a session needs a signed or encrypted channel here")
    signature = ua.SignatureData() if channel.policy.Mode == Mode.None_ else _prove_identity(channel.policy, request)
    shortest, longest = limits.SESSION_SECONDS
    asked = request.RequestedSessionTimeout / 1000
    timeout = max(shortest, asked) if 0 < asked < longest else longest
    session = Session(channel, (request.ClientDescription.ApplicationUri or "")[:300], timeout)
    context.sessions.add(session)
    node_id: Any = ua.NodeId
    result: Any = ua.CreateSessionResult(ServerSignature=signature)
    result.SessionId = node_id(uuid.uuid4(), _SERVER_NAMESPACE)
    result.AuthenticationToken, result.ServerNonce = node_id(session.token), session.nonce
    result.RevisedSessionTimeout, result.MaxRequestMessageSize = timeout * 1000, limits.REQUEST_BYTES
    result.ServerCertificate = security.pki.der if security.pki else None
    result.ServerEndpoints = security.endpoints(endpoint_url(request.EndpointUrl, channel.address))
    return struct_to_binary(result)


def _prove_identity(policy: Any, request: ua.CreateSessionParameters) -> ua.SignatureData:
    """Checks that the session is for the channel's certificate, and signs for the server."""
    certificate, nonce = policy.peer_certificate, request.ClientNonce or b""
    if not (request.ClientCertificate or b"").startswith(certificate):
        raise Bad(Code.BadSecurityChecksFailed, "the session's certificate is not the channel's")
    if len(nonce) < NONCE_BYTES:
        raise Bad(Code.BadNonceInvalid, "the session's nonce is too short")
    claimed, uris = (
        request.ClientDescription.ApplicationUri,
        application_uris(x509.load_der_x509_certificate(certificate)),
    )
    if claimed not in uris:
        named = ", ".join(uris) or "none"
        raise Bad(Code.BadCertificateUriInvalid, f"its application URI is {claimed}, but its certificate has {named}")
    return ua.SignatureData(
        policy.AsymmetricSignatureURI, policy.asymmetric_cryptography.signature(certificate + nonce)
    )


async def activate_session(context: Context, request: ua.ActivateSessionParameters) -> bytes:
    channel, token = context.channel, context.header.AuthenticationToken.Identifier
    async with channel.turn:
        if channel.failed_sign_ins >= limits.FAILED_SIGN_INS:
            channel.close(Bad(Code.BadUserAccessDenied))
            raise Bad(Code.BadUserAccessDenied, "too many failed sign-ins on one connection")
        session = context.sessions.find(token)
        channel.failed_sign_ins += 1
        _check_channel(context, session, request.ClientSignature)
        account = await context.security.identify(request.UserIdentityToken, session.nonce, channel.policy.Mode)
        context.sessions.find(token)  # it may have ended meanwhile
        if session.channel is not channel and account != session.account:
            raise Bad(Code.BadIdentityChangeNotSupported, "a session moves to a new connection only with its own user")
        channel.failed_sign_ins -= 1
    session.account, session.nonce, session.last_used = account, secrets.token_bytes(NONCE_BYTES), time.monotonic()
    context.sessions.attach(session, channel)
    return byte_string(session.nonce) + NO_ITEMS + NO_ITEMS


def _check_channel(context: Context, session: Session, signature: ua.SignatureData) -> None:
    policy = context.channel.policy
    is_moving = session.channel is not context.channel
    if is_moving and (not session.is_active or session.credentials != (policy.Mode, policy.peer_certificate)):
        raise Bad(Code.BadSecurityChecksFailed, "a session moves only to a channel with the same security")
    if policy.Mode != Mode.None_:
        try:
            policy.asymmetric_cryptography.verify(policy.host_certificate + session.nonce, signature.Signature or b"")
        except InvalidSignature:
            raise Bad(Code.BadApplicationSignatureInvalid, "the client's signature is wrong") from None


async def close_session(context: Context, delete_subscriptions: bool) -> bytes:
    session = context.find_session()
    if delete_subscriptions or not session.publisher.subscriptions:
        context.sessions.close(session)
    else:
        context.sessions.abandon(session)
    return b""


async def cancel(context: Context, request: ua.CancelParameters) -> bytes:
    """A write that is queued for a scan cannot be taken back, so nothing is cancelled."""
    return NO_ITEMS
