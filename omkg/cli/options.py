"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from omkg.cli.console import say
from omkg.formats.files import write_file
from omkg.model.table import Table
from omkg.views.tables.formats import FORMATS, render

Command = Callable[..., Any]


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def with_store(command: Command) -> Command:
    """Pass the `--store` of the main command as the keyword `store`."""

    @wraps(command)
    def run(**options: Any) -> Any:
        return command(store=click.get_current_context().obj, **options)

    return run


def prints_table(command: Command) -> Command:
    """Give `--format` and `--output` to a command that returns a table, or None if it printed something else."""

    @click.option(
        "--format", "format_", type=click.Choice(list(FORMATS)), help="[default: table, or by --output]"
    )
    @click.option("-o", "--output", type=Path, metavar="FILE", help="Write the table to this file.")
    @wraps(command)
    def run(format_: str | None, output: Path | None, **options: Any) -> None:
        table = command(**options)
        if table is not None:
            print_table(table, format_, output)

    return run


def print_table(table: Table, name: str | None, output: Path | None) -> None:
    implied = (key for key, format_ in FORMATS.items() if output and output.suffix.lower() == format_.suffix)
    name = name or next(implied, "table")
    if name == "xlsx" and not output and sys.stdout.isatty():
        raise click.UsageError("a workbook needs --output FILE")
    if table.rows or not table.errors:
        emit(render(table, name), output)
    for error in table.errors:
        say(f"Error: {error}")
    if table.errors:
        sys.exit(1)


def emit(data: bytes, output: Path | None = None) -> None:
    if output:
        write_file(output, data)
    else:
        click.echo(data, nl=False)


def listed(*declarations: str, **details: Any) -> Callable[[Command], Command]:
    """An option that takes names with commas between, and may be repeated."""
    return click.option(*declarations, multiple=True, metavar="A,B", **details)


measures = listed("--measures", "-m", help="More measures; `omkg list measures` names them.")
by = listed("--by", default=["system"], help="What a row is: system, test, kind, ...  [default: system]")
aggregate = click.option(
    "--aggregate",
    default="micro",
    metavar="NAME",
    help="micro, mean (macro), harmonic, sum, min, max, variance or sd.  [default: micro]",
)
ontologies = together(
    click.option("--source", metavar="ONTOLOGY", help="The source ontology."),
    click.option("--target", metavar="ONTOLOGY", help="The target ontology."),
)
reference = click.option("--reference", "-r", metavar="FILE", help="The reference alignment.")
rules = together(
    click.option(
        "--profile", metavar="P", help="Scoring rules: a name from `omkg list profiles`, or a Turtle file."
    ),
    click.option(
        "--threshold", type=click.FloatRange(0, 1e9), metavar="T", help="Cut cells of lower confidence."
    ),
)
reasoner = together(
    click.option(
        "--reasoner-timeout", metavar="SECONDS", help="For each classification or repair.  [default: 300]"
    ),
    click.option("--reasoner-memory", metavar="SIZE", help="For HermiT's heap.  [default: 4GB]"),
)
sample = click.option("--sample", metavar="SHEET", help="A judged sheet from `omkg sample`.")
measure_inputs = together(
    reasoner,
    sample,
    click.option("--unaided", metavar="CAMPAIGN", help="The same systems, run without the input alignment."),
)
endpoint = click.option("--endpoint", metavar="URL", help="Ask this SPARQL endpoint instead of the store.")
