"""`plc user`: the users file that `plc run --users` reads."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from plc.model.diagnostics import PlcError, did_you_mean, printable

commands = typer.Typer()
_user = typer.Typer(help="Add, remove and list the users of OPC UA and the web.", no_args_is_help=True)
commands.add_typer(_user, name="user")

_SHORTEST_PASSWORD = 8
_USUAL_FILE = Path("users.json")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The user's name, in any letter case.")]
UsersFile = Annotated[Path, typer.Option("--users", metavar="FILE", help="The users file.")]


class RoleName(StrEnum):
    VIEWER = "viewer"
    OPERATOR = "operator"
    ENGINEER = "engineer"


@_user.command()
def add(
    name: Name,
    role: Annotated[RoleName, typer.Option(case_sensitive=False, help="What the user may do.")] = RoleName.VIEWER,
    users: UsersFile = _USUAL_FILE,
) -> None:
    """Add a user, or replace one. Asks for the password, or reads it from a pipe.

    The name 'anonymous' has no password, and lets clients read without signing in.
    """
    from plc.protocols import access

    access.check_name(name)
    is_anonymous = name.casefold() == access.ANONYMOUS
    if is_anonymous and role is not RoleName.VIEWER:
        raise PlcError("'anonymous' can only be a viewer; to let it write, run with --allow-anonymous-writes")
    accounts = access.read_accounts(users) if users.exists() else {}
    done = "replaced" if name.casefold() in accounts else "added"
    password = "" if is_anonymous else access.hash_password(_ask_password())
    accounts[name.casefold()] = access.Account(name, access.Role[role.name], password)
    access.write_accounts(users, accounts)
    typer.echo(f"{done} {name} as {role} in {users}")


@_user.command()
def remove(name: Name, users: UsersFile = _USUAL_FILE) -> None:
    """Remove a user. A running controller follows at once."""
    from plc.protocols import access

    accounts = access.read_accounts(users)
    if accounts.pop(name.casefold(), None) is None:
        hint = did_you_mean(name, (account.name for account in accounts.values()))
        raise PlcError(f"{users} has no user '{printable(name)}'. {hint}".rstrip())
    access.write_accounts(users, accounts)
    typer.echo(f"removed {name} from {users}")


@_user.command("list")
def list_users(users: UsersFile = _USUAL_FILE) -> None:
    """Print each user's name and role."""
    from plc.protocols import access

    accounts = access.read_accounts(users).values()
    width = max((len(account.name) for account in accounts), default=0)
    for account in accounts:
        typer.echo(f"{account.name:{width}}  {account.role.label}")


def _ask_password() -> str:
    if sys.stdin.isatty():
        password = str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    else:
        password = sys.stdin.readline().lstrip("\ufeff").rstrip("\r\n")
    if len(password) < _SHORTEST_PASSWORD:
        raise PlcError(f"the password needs at least {_SHORTEST_PASSWORD} characters")
    return password
