"""Who may do what, on OPC UA and on the web: the roles, the users file, and what holds for anonymous clients."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
import json
import os
import secrets
import tempfile
import threading
import unicodedata
from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

from plc.host.options import RunOptions
from plc.model.diagnostics import PlcError, printable
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import decode, read_bytes

ANONYMOUS = "anonymous"  # in a users file, it lets clients read without signing in
FORMAT = 1
_LONGEST_NAME = 64
_COST = (2**14, 8, 5)  # scrypt's N, r and p: 16 MB
_MOST_MEMORY = 1 << 28


class Role(IntEnum):
    VIEWER = 1  # reads
    OPERATOR = 2  # also writes inputs and presses commands
    ENGINEER = 3  # also changes the mode and the program, and forces

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    password: str = ""  # scrypt$N$r$p$salt$hash


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def anonymous_role(options: RunOptions, host: str, users: Users | None) -> Role | None:
    """What a client that has not signed in may do on a server that listens on `host`. None is nothing at all.

    The client's own address does not count: behind a proxy or a container's port, everyone looks local.
    """
    if options.allow_anonymous_writes:
        return Role.OPERATOR
    if users is not None:
        return users.role(ANONYMOUS)
    return Role.OPERATOR if is_loopback(host) else Role.VIEWER


def hash_password(password: str) -> str:
    salt = secrets.token_bytes(16)
    return "$".join(["scrypt", *map(str, _COST), salt.hex(), _scrypt(password, salt, *_COST).hex()])


def _scrypt(password: str, salt: bytes, n: int, r: int, p: int) -> bytes:
    typed = unicodedata.normalize("NFC", password).encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt, n=n, r=r, p=p, maxmem=_MOST_MEMORY, dklen=32)


def _split_hash(stored: str) -> tuple[bytes, tuple[int, int, int], bytes]:
    scheme, *cost, salt, digest = stored.split("$")
    n, r, p = map(int, cost)
    if scheme != "scrypt" or n < 2 or n & (n - 1) or not 1 <= p <= 64 or not 0 < 256 * n * r <= _MOST_MEMORY:
        raise ValueError(stored)
    return bytes.fromhex(salt), (n, r, p), bytes.fromhex(digest)


def check_name(name: str) -> None:
    if not 0 < len(name) <= _LONGEST_NAME or not all(char.isalnum() or char in "._-@" for char in name):
        raise PlcError(f"'{printable(name)}' is not a user name: use up to {_LONGEST_NAME} letters, digits and . _ - @")


def read_accounts(path: Path) -> dict[str, Account]:
    """By case-folded name."""
    try:
        data = json.loads(decode(read_bytes(path), str(path)))
    except (ValueError, RecursionError) as error:
        raise PlcError(f"{path} is not a users file: {error}. 'plc user add' writes one") from None
    if not isinstance(data, dict) or not isinstance(data.get("users"), list) or "format" not in data:
        raise PlcError(f"{path} is not a users file: it needs 'format' and 'users'. 'plc user add' writes one")
    if data["format"] != FORMAT:
        raise PlcError(f"{path} has format {data['format']!r}, and this version of kvint-plc reads format {FORMAT}")
    accounts: dict[str, Account] = {}
    for number, entry in enumerate(data["users"], 1):
        try:
            account = _account(entry)
        except PlcError as error:
            raise PlcError(f"{path}, user {number}: {error}") from None
        if accounts.setdefault(account.name.casefold(), account) is not account:
            raise PlcError(f"{path} has the user '{account.name}' twice")
    return accounts


def _account(entry: Any) -> Account:
    if not isinstance(entry, dict) or not {"name", "role"} <= entry.keys() <= {"name", "role", "password"}:
        raise PlcError("a user has a 'name', a 'role' and a 'password', and nothing else")
    if not all(isinstance(value, str) for value in entry.values()):
        raise PlcError("its name, role and password must be text, in quotes")
    name, role = entry["name"], Role.__members__.get(entry["role"].strip().upper())
    check_name(name)
    if role is None:
        raise PlcError(f"the role of '{name}' must be viewer, operator or engineer")
    if name.casefold() == ANONYMOUS:
        if role is not Role.VIEWER:
            raise PlcError(f"'{ANONYMOUS}' can only be a viewer; to let it write, run with --allow-anonymous-writes")
        return Account(ANONYMOUS, role)
    try:
        _split_hash(entry.get("password", ""))
    except ValueError:
        raise PlcError(f"the password of '{name}' is not a hash; set it with 'plc user add'") from None
    return Account(name, role, entry["password"])


def write_accounts(path: Path, accounts: Mapping[str, Account]) -> None:
    """Replaces the file in one step. A new one is readable by its owner alone."""
    entries = [
        {"name": account.name, "role": account.role.label}
        | ({"password": account.password} if account.password else {})
        for account in accounts.values()
    ]
    text = json.dumps({"format": FORMAT, "users": entries}, indent=2, ensure_ascii=False) + "\n"
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder) / target.name
            draft.write_text(text, encoding="utf-8")
            draft.chmod(target.stat().st_mode if target.exists() else 0o600)
            os.replace(draft, target)
    except OSError as error:
        raise PlcError(f"cannot write {path}: {error.strerror}") from None


class Users:
    """A users file, read again whenever it changes. While it is missing or damaged, it lets nobody in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem = ""  # why the file cannot be read now
        self._stamp = self._read_stamp()
        self._accounts = read_accounts(path)
        self._hashing = threading.Lock()  # one at a time bounds the memory
        self._key = secrets.token_bytes(32)
        self._proven: dict[str, bytes] = {}  # so that a client that signs in again costs no slow hash

    def account(self, name: str) -> Account | None:
        """Quick. A session is good for as long as this gives the account that it signed in with."""
        if (stamp := self._read_stamp()) != self._stamp:
            try:
                self._accounts, self.problem = read_accounts(self.path), ""
            except PlcError as error:
                self._accounts, self.problem = {}, str(error)
            self._stamp = stamp
        return self._accounts.get(name.casefold())

    def role(self, name: str) -> Role | None:
        account = self.account(name)
        return account.role if account else None

    def check(self, name: str, password: str) -> Role | None:
        """Slow on purpose, and as slow for an unknown name: call it in a thread."""
        account = self.account(name)
        stored = account.password if account else ""
        proof = hmac.digest(self._key, f"{stored}\0{password}".encode(errors="replace"), "sha256")
        if not hmac.compare_digest(self._proven.get(name.casefold(), b""), proof):
            salt, cost, digest = _split_hash(stored) if stored else (b"", _COST, b"")
            with self._hashing:
                if not hmac.compare_digest(_scrypt(password, salt, *cost), digest):
                    return None
            self._proven[name.casefold()] = proof
        return account.role if account else None

    def _read_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
