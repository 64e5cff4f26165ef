"""`plc import`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer

from plc.cli.arguments import value_of
from plc.model.diagnostics import printable

T = TypeVar("T")
Texts = list[str] | None

commands = typer.Typer()


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def _choice(text: str) -> Any:
    return typer.Option(case_sensitive=False, help=text)


@commands.command("import")
def import_(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A list of Modbus registers (CSV or xlsx), or a NodeSet2 file.")
    ],
    output: Annotated[Path, _option("FOLDER", "It is made if it is not there.", "-o", "--output")],
    table: Annotated[
        Texts, _option("[WORD=]TABLE", "holding, input, coil or discrete, for rows that name none.")
    ] = None,
    base: Annotated[int | None, typer.Option(min=0, max=1, metavar="0|1", help="The list's first address.")] = None,
    addresses: Annotated[
        Literal["prefixed", "decimal", "hex"] | None, _choice("How addresses are written. 40001 is prefixed.")
    ] = None,
    order: Annotated[Texts, _option("[WORD=]ORDER", "ABCD, CDAB, BADC or DCBA, for 32-bit and 64-bit values.")] = None,
    type_: Annotated[
        Texts, _option("[WORD=]TYPE", "The type of rows that give none, or that say WORD.", "--type")
    ] = None,
    access: Annotated[Texts, _option("[WORD=]r|w|rw", "The access of rows that give none, or that say WORD.")] = None,
    scale: Annotated[
        Literal["multiply", "divide", "power", "decimals"] | None, _choice("What the scale does to the register.")
    ] = None,
    values: Annotated[Literal["scaled", "raw"] | None, _choice("Whether the first values are scaled.")] = None,
    limits: Annotated[Literal["scaled", "raw"] | None, _choice("The same for min, max and range.")] = None,
    lengths: Annotated[Literal["registers", "bytes"] | None, _choice("What lengths count.")] = None,
    first_bit: Annotated[int, typer.Option(min=0, max=1, metavar="0|1", help="The number of the lowest bit.")] = 0,
    whole_words: Annotated[bool, typer.Option("--whole-words", help="Make no tags of a register's bits.")] = False,
    overlaps: Annotated[Literal["first", "last"] | None, _choice("Which of two rows at one address stays.")] = None,
    sheet: Annotated[Texts, _option("NAME", "A sheet to read, or all.")] = None,
    header: Annotated[int | None, typer.Option(min=1, metavar="ROW", help="The row of the headings.")] = None,
    column: Annotated[Texts, _option("ROLE=COLUMN", "As in address=B or 'name=Signal'. 'scale=' reads none.")] = None,
    only: Annotated[Texts, _option("COLUMN=TEXT", "Read only the rows that have this text.")] = None,
    skip: Annotated[Texts, _option("ROWS", "Leave out these rows, as in 7,12-15.")] = None,
    cell: Annotated[Texts, _option("ROWS:ROLE=TEXT", "Correct a cell, as in 12:type=uint16.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, _choice("The decimal mark, for numbers like 1,000.")] = None,
    encoding: Annotated[str | None, _option("NAME", "A CSV file's code page, such as cp1250 or gbk.")] = None,
    companions: Annotated[
        list[Path] | None, _option("PATH", "For a NodeSet2 file: a file or a folder with the models that it needs.")
    ] = None,
) -> None:
    """Write a project that imitates a device, with a test.

    Start with no options. Where the list leaves something open, the message names the option that settles it.
    """
    from plc.editing.new_project import project_name
    from plc.importers.lists import options as read
    from plc.importers.lists.importer import import_list
    from plc.importers.nodeset.importer import import_nodeset, is_nodeset

    if is_nodeset(file):
        _refuse_list_options(context)
        model = import_nodeset(file, project_name(output, "device"), companions or ())
        _write(output, model.files, model.summary, model.warnings)
        return
    if companions:
        raise typer.BadParameter("it is for a NodeSet2 file, and this is a register list", param_hint="--companions")
    options = read.Options(
        encoding=encoding,
        sheets=sheet or (),
        header=header,
        columns=_read(read.column_choices, column, "--column"),
        skip=_read(read.row_ranges, skip, "--skip"),
        only=_read(read.pairs, only, "--only"),
        cells=_read(read.corrected_cells, cell, "--cell"),
        table=_read(read.table_meanings, table, "--table"),
        type=_read(read.type_meanings, type_, "--type"),
        access=_read(read.access_meanings, access, "--access"),
        order=_read(read.order_meanings, order, "--order"),
        base=base,
        first_bit=first_bit,
        addresses=addresses,
        scale=scale,
        values=values,
        limits=limits,
        lengths=lengths,
        decimal=decimal,
        overlaps=overlaps,
        whole_words=whole_words,
    )
    imported = import_list(file, project_name(output, "device"), options, shlex.join(["plc", *sys.argv[1:]]))
    _write(output, imported.files, imported.summary, imported.warnings)


def _refuse_list_options(context: typer.Context) -> None:
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in ("file", "output", "companions") and source and source.name == "COMMANDLINE":
            raise typer.BadParameter(
                "it is for a register list, and this is a NodeSet2 file", param_hint=option.opts[0]
            )


def _read(read: Callable[[Sequence[str]], T], texts: Texts, flag: str) -> T:
    with value_of(flag):
        return read(texts or ())


def _write(folder: Path, files: Mapping[str, str | bytes], summary: Sequence[str], warnings: Sequence[str]) -> None:
    from plc.editing.new_project import write_project

    written = write_project(folder, files)
    print(*map(printable, summary), sep="\n", flush=True)
    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    print(printable(f"Wrote {len(written)} files in {folder}."), end=" ")
    print("In that folder, 'plc run .' runs the device and 'pytest' tests it.")
