"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from omkg.cli.console import say
from omkg.formats.files import write_file
from omkg.formats.tabular.sheets import number
from omkg.model.errors import OmkgError
from omkg.model.names import assignments
from omkg.model.table import Table
from omkg.views.tables.formats import FORMATS, TableFormat, render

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
    def run(format_: TableFormat | None, output: Path | None, **options: Any) -> None:
        table = command(**options)
        if table is not None:
            print_table(table, format_, output)

    return run


def print_table(table: Table, name: TableFormat | None, output: Path | None) -> None:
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


def assigned(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """The callback of an option that takes HEADING=VALUE, where the heading may be any text."""
    with bad_parameter():
        return assignments(given, free_names=True)


def numbers(given: Iterable[str], default: str | None = None) -> dict[str, float]:
    """The numbers of texts such as A=1,B=2."""
    with bad_parameter():
        texts = (item for text in given for item in text.split(",") if item.strip())
        stated = assignments(texts, default=default, free_names=True)
    values = {name: value for name, text in stated.items() if (value := number(text)) is not None}
    for name in stated.keys() - values.keys():
        raise click.BadParameter(f"expected NAME=NUMBER, with a decimal point, not '{name}={stated[name]}'")
    return values


@contextmanager
def bad_parameter() -> Iterator[None]:
    """Within an option's callback, an error names the option."""
    try:
        yield
    except OmkgError as error:
        raise click.BadParameter(str(error)) from None


measures = listed("--measures", "-m", help="More measures; `omkg list measures` names them.")
by = listed("--by", default=["system"], help="What a row is: system, test, kind, ...  [default: system]")
aggregate = click.option(
    "--aggregate",
    default="headline",
    metavar="NAME",
    help="micro, mean (macro), harmonic, sum, min, max, variance or sd.  [default: the campaign's headline]",
)
ontologies = together(
    click.option("--source", metavar="ONTOLOGY", help="The source ontology."),
    click.option("--target", metavar="ONTOLOGY", help="The target ontology."),
)
reference = click.option("--reference", "-r", metavar="FILE", help="The reference alignment.")
profile = click.option(
    "--profile", metavar="P", help="Scoring rules: a name from `omkg list profiles`, or a Turtle file."
)
rules = together(
    profile,
    click.option(
        "--threshold", type=click.FloatRange(0, 1e9), metavar="T", help="Cut cells of lower confidence."
    ),
)
reasoner = together(
    click.option(
        "--reasoner-timeout", metavar="DURATION", help="For each classification or repair.  [default: 300]"
    ),
    click.option("--reasoner-memory", metavar="SIZE", help="For HermiT's heap.  [default: 4GB]"),
)
sample = click.option("--sample", metavar="SHEET", help="A judged sheet from `omkg sample`.")
measure_inputs = together(
    reasoner,
    sample,
    click.option("--unaided", metavar="CAMPAIGN", help="The same systems, run without the input alignment."),
)
systems_where = click.option(
    "--where", multiple=True, metavar="TEST", help="Only systems such as model=small or k>=5."
)
endpoint = click.option("--endpoint", metavar="URL", help="Ask this SPARQL endpoint instead of the store.")
headline = click.option(
    "--headline",
    type=click.Choice(["micro", "macro"]),
    help="The campaign's average.  [default: its profile's]",
)
address = click.option(
    "--address", metavar="URL", help="Where the service is.  [default: the store's base IRI]"
)
