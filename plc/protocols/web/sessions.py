"""Who a client is: anonymous, the holder of the engineering token, or a user who has signed in."""

from __future__ import annotations

import asyncio
import base64
import hmac
import secrets

from aiohttp import web

from plc.host.options import RunOptions
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import format_endpoint
from plc.protocols.access import Account, Role, Users, anonymous_role
from plc.protocols.web.messages import ApiError, Json

_MOST_SESSIONS = 32  # for each user; a further one ends the oldest
_MOST_WAITING_PASSWORDS = 4
_PEER = web.RequestKey("peer", str)


@dataclass(frozen=True)
class Visitor:
    role: Role | None
    name: str = ""
    is_known: bool = False  # it showed a good token or password

    def may(self, needed: Role) -> bool:
        return self.role is not None and self.role >= needed


class Sessions:
    def __init__(self, options: RunOptions, host: str) -> None:
        self._options, self._host = options, host
        self._users = Users(options.users) if options.users else None
        self._accounts: dict[str, Account] = {}  # by session token
        self._waiting = 0

    def by_token(self, token: str) -> Visitor:
        """Quick, so that a long connection can ask again at each message and see a user's removal."""
        if token and hmac.compare_digest(_raw(token), _raw(self._options.token)):
            return Visitor(Role.ENGINEER, is_known=True)
        account = self._accounts.get(token)
        if account and self._users:
            if self._users.account(account.name) == account:
                return Visitor(account.role, account.name, is_known=True)
            if not self._users.problem:  # a file that is being saved ends nobody's session for good
                self.sign_out(token)
        return Visitor(anonymous_role(self._options, self._host, self._users))

    async def token_of(self, request: web.Request) -> str:
        """From the Authorization header. Wrong credentials are an error, and never pass as anonymous."""
        if (request.method, request.path) == ("POST", "/api/session"):
            return ""  # the password in its body decides, and the token of an ended session must not stand in the way
        scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":
            return await self._basic(credentials)
        if scheme and not self.by_token(credentials).is_known:
            raise ApiError("unauthorized", "the token is wrong or has ended")
        return credentials

    async def sign_in(self, name: str, password: str) -> str:
        account = await self._check(name, password)
        for token in self._tokens_of(account.name)[: 1 - _MOST_SESSIONS]:
            del self._accounts[token]
        token = secrets.token_urlsafe(24)
        self._accounts[token] = account
        return token

    def sign_out(self, token: str) -> None:
        self._accounts.pop(token, None)

    def require(self, token: str, needed: Role) -> Visitor:
        visitor = self.by_token(token)
        if visitor.may(needed):
            return visitor
        if visitor.is_known and visitor.role:
            message = f"this needs the role {needed.label}, and {visitor.name} has the role {visitor.role.label}"
            raise ApiError("forbidden", message)
        if needed is Role.ENGINEER:
            raise ApiError("unauthorized", "this needs the engineering token, which 'plc run' prints at its start")
        if self._users:
            raise ApiError("unauthorized", "sign in first")
        raise ApiError("forbidden", "off loopback, anonymous clients may write only with --allow-anonymous-writes")

    def describe(self, token: str) -> Json:
        visitor = self.by_token(token)
        role = visitor.role.label if visitor.role else None
        return {"role": role, "name": visitor.name, "known": visitor.is_known, "can_sign_in": bool(self._users)}

    async def _basic(self, credentials: str) -> str:
        try:
            name, _, password = base64.b64decode(credentials).decode().partition(":")
        except ValueError:
            raise ApiError("unauthorized", "the Authorization header is not valid") from None
        account = await self._check(name, password)
        # A client that sends its password with every request must not push the user's other sessions out.
        current = (token for token in self._tokens_of(account.name) if self._accounts[token] == account)
        return next(current, "") or await self.sign_in(name, password)

    async def _check(self, name: str, password: str) -> Account:
        if self._users is None:
            raise ApiError("unauthorized", "this controller has no users; start it with --users")
        if self._waiting >= _MOST_WAITING_PASSWORDS:
            raise ApiError("busy", "too many sign-ins at once; try again")
        account = self._users.account(name)
        self._waiting += 1
        try:
            role = await asyncio.to_thread(self._users.check, name, password)
        finally:
            self._waiting -= 1
        if role is None or account is None:
            raise ApiError("unauthorized", "wrong name or password")
        return account

    def _tokens_of(self, name: str) -> list[str]:
        return [token for token, account in self._accounts.items() if account.name == name]


def client_name(request: web.Request, visitor: Visitor) -> str:
    """As the audit log and the list of clients show it. It orders a connection's writes, so it outlasts a hang-up."""
    if _PEER not in request:
        peer = request.transport.get_extra_info("peername") if request.transport else None
        request[_PEER] = format_endpoint(*peer[:2]) if peer else request.remote or ""
    return " ".join(filter(None, ("web", visitor.name, request[_PEER])))


def _raw(text: str) -> bytes:
    return text.encode(errors="replace")
