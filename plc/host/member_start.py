"""How a system's members begin a run."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.requests import Mode
from plc.core.system.core import SystemCore
from plc.host.options import RunOptions


def start_members(system: SystemCore, options: RunOptions) -> Iterator[str]:
    """Like a single controller, a member stays in STOP or FAULT only with `--resume`. Gives a warning for each."""
    for member in system.machine.interface.members:
        if (mode := system.member_mode(member)) is Mode.RUN:
            continue
        if options.resume and options.start_mode is not Mode.RUN:
            yield f"warning: {member.name} stays in {mode.name}, as it was"
        else:
            system.enter_member(
                member, Mode.RUN, client="--start-mode" if options.resume else "a start without --resume"
            )
