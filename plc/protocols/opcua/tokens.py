"""A secure channel's tokens, and the switch from one to the next (OPC UA Part 4, 5.5.2, and Part 6, 6.7.4).

Say that a token lives for 60 s, and the client renews it after 45 s.

- The server goes on sending with the old token until a message comes with the new one, or until second 60.
- It takes messages with the old token until a message comes with the new one, or until second 75.
- With no renewal, the channel ends at second 75.

asyncua's channel holds one set of keys and knows nothing of time, so it only makes the tokens and derives their keys.
"""

from __future__ import annotations

import copy
import secrets
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from asyncua import ua
from asyncua.common.connection import SecureConnection

from plc.protocols.opcua import limits
from plc.protocols.opcua.wire import Bad, Code

_OVERLAP = 0.25  # of the lifetime, for the messages that are on their way when a token expires


class Token(NamedTuple):
    issued: ua.ChannelSecurityToken
    keys: Any
    expiry: float
    end_of_overlap: float


class Tokens:
    def __init__(self, secure: SecureConnection, clock: Callable[[], float] = time.monotonic) -> None:
        self._secure, self._clock = secure, clock
        self._tokens: list[Token] = []  # oldest first
        self._no_keys: Any = None  # the policy's cryptography, as it was before the first token

    def get_new_channel_id(self) -> int:
        """asyncua calls this."""
        return secrets.randbelow(2**31) + 1

    def issue(self, wanted: ua.OpenSecureChannelParameters) -> ua.OpenSecureChannelResult:
        """Opens the channel, or renews it."""
        secure, policy = self._secure, self._secure.security_policy
        if policy.secure_channel_nonce_length and wanted.ClientNonce == secure.remote_nonce:
            raise Bad(Code.BadNonceInvalid, "a renewal must have a new nonce")
        lifetime = max(wanted.RequestedLifetime or limits.DEFAULT_TOKEN_MS, limits.SHORTEST_TOKEN_MS)
        wanted.RequestedLifetime = ua.UInt32(lifetime)
        if self._tokens:
            policy.symmetric_cryptography = copy.copy(self._no_keys)
            result = secure.open(wanted, self)
            secure.revolve_tokens()  # derives the keys
        else:
            self._no_keys = copy.copy(policy.symmetric_cryptography)
            result = secure.open(wanted, self)
        expiry = self._clock() + lifetime / 1000
        token = Token(result.SecurityToken, policy.symmetric_cryptography, expiry, expiry + _OVERLAP * lifetime / 1000)
        self._tokens = [*self._tokens, token][-limits.TOKENS :]
        return result

    def choose_for_receiving(self, token_id: int) -> Token:
        """Retires the older tokens. If the message then fails its checks, the channel ends anyway."""
        tokens = self._tokens
        while len(tokens) > 1 and tokens[0].issued.TokenId < token_id <= tokens[-1].issued.TokenId:
            del tokens[0]
        if tokens[0].issued.TokenId != token_id or self._clock() > tokens[0].end_of_overlap:
            raise Bad(Code.BadSecureChannelTokenUnknown, "a message has a security token that is unknown or too old")
        return tokens[0]

    def choose_for_sending(self) -> Token:
        for token in self._tokens:
            if token is self._tokens[-1] or self._clock() < token.expiry:
                break
        return token

    def have_expired(self) -> bool:
        return bool(self._tokens) and self._clock() > max(token.end_of_overlap for token in self._tokens)
