"""`plc check`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from plc.cli.arguments import Dialect, Libraries, Project, Settings, load_project
from plc.model.diagnostics import printable
from plc.model.values import format_duration

if TYPE_CHECKING:
    from plc.model.program import Interface

commands = typer.Typer()


def _members(interface: Interface) -> Iterator[str]:
    from plc.model.program.members import members_of

    if members := members_of(interface):
        yield f"members: {len(members)}"
    for member in members:
        facts = [
            member.interface.name,
            format_duration(member.interface.cycle),
            f"unit {member.unit}" if member.unit else "no unit",
        ]
        facts += [f"{link.device.name} is {members[link.target].name}" for link in member.links]
        yield f"  {member.name}: {', '.join(facts)}"


@commands.command()
def check(
    project: Project,
    settings: Settings = None,
    dialect: Dialect = None,
    libraries: Libraries = None,
    show_ir: Annotated[bool, typer.Option("--ir", help="Print the compiled program in place of the summary.")] = False,
) -> None:
    """Show a project's errors, or its feedback wires, block counts and memory."""
    build = load_project(project, settings, dialect, libraries, questions_dialect=True)
    program = build.program
    if show_ir:
        from plc.ir.printer import printed
        from plc.ir.system_build import SystemBuild

        parts = [*build.parts, build] if isinstance(build, SystemBuild) else [build]
        print(*(printed(part.body, part.program) for part in parts if part.body), sep="\n")
        return
    interface = program.interface
    counts = sorted(program.block_counts.items(), key=lambda item: (-item[1], item[0]))
    places = {signal.offset: signal for signal in program.signals.values() if signal.retain}
    retained = sum(signal.type.size for signal in places.values())
    lines = [
        f"{interface.name}: ok",
        f"cycle: {format_duration(interface.cycle)}",
        *_members(interface),
        f"tags: {len(interface.tags)}",
        f"commands: {len(interface.commands)}",
        *([f"alarms: {len(interface.alarms)}"] if interface.alarms else []),
        *([f"checks: {len(program.checks)}"] if program.checks else []),
        *([f"screen pages: {len(pages)}"] if (pages := interface.screen_plan.pages) else []),
        f"memory: {len(program.memory)} bytes, {retained} retained",
        f"blocks: {sum(program.block_counts.values())}",
        *(f"  {count:>6} {name}" for name, count in counts),
        f"feedback wires: {len(program.feedback)}",
        *(f"  {line}" for line in program.feedback),
    ]
    print(*map(printable, lines), sep="\n")
