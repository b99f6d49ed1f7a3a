"""omkg run, omkg generate, omkg import tool"""

import json
import signal
from typing import Any

import click

from omkg.cli import options, reading
from omkg.cli.evaluate import scheduler
from omkg.formats.tabular.sheets import number
from omkg.model.generation import SERIES
from omkg.model.names import assignments, names
from omkg.model.table import Table
from omkg.views.tables.formats import FORMATS, TableFormat


def _level(text: str) -> object:
    """A number, true, false or quoted text, as in JSON; or else the text as it stands."""
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, str | int | float) else text


def _grid(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[object]]:
    return {key: [_level(text) for text in names(listed)] for key, listed in assignments(given).items()}


@click.command()
@click.argument("track", metavar="TRACK|CAMPAIGN.toml")
@click.option("--campaign", metavar="NAME", help="The campaign to store the runs in.")
@click.option("--matcher", "matchers", multiple=True, metavar="NAME=SPEC", help="May be repeated.")
@click.option("--parameters", metavar="FILE", help="JSON or YAML for every matcher.")
@click.option(
    "--grid",
    multiple=True,
    callback=_grid,
    metavar="[MATCHER.]FACTOR=A,B",
    help="A factor's levels. Each combination is a system. May be repeated.",
)
@options.listed("--tests", help="Only these cases; * stands for any text.")
@click.option("--timeout", metavar="DURATION", help="For each run; also 30min or 12h.  [default: 1h]")
@click.option("--memory", metavar="SIZE", help="For each run, such as 8GB.  [default: 80% of the machine's]")
@click.option("--repeat", type=int, metavar="N", help="Make each run N times, and show the spread.")
@click.option("--seed", type=int, metavar="N", help="Of the first repeat; later ones count on.  [default: 1]")
@click.option("--oracle", type=float, metavar="ERROR_RATE", help="Let matchers ask a simulated user.")
@click.option(
    "--parallel", type=int, metavar="N", help="Let N runs share a machine, at some cost to the timings."
)
@click.option(
    "--input/--no-input", default=None, help="Pass the cases' input alignments on.  [default: input]"
)
@click.option(
    "--again",
    type=click.Choice(["none", "failed", "all"]),
    default="none",
    is_flag=False,
    flag_value="all",
    help="Finished runs to make again.  [default: none]",
)
@click.option(
    "--profile", metavar="P", help="Scoring rules: a name from `omkg list profiles`, or a Turtle file."
)
@reading.columns
@reading.skip_unmet_rules
@options.measures
@options.by
@options.aggregate
@click.option("--blind", is_flag=True, help="Keep the references, and all cells, private.")
@click.option("--private", is_flag=True, help="Keep the whole campaign private.")
@click.option(
    "--env",
    multiple=True,
    metavar="NAME[=VALUE]",
    help="A variable for the matchers. A blind run passes few others.",
)
@click.option("--seals-client", metavar="JAR", help="For SEALS packages.  [default: $OMKG_SEALS_CLIENT]")
@options.reasoner
@scheduler
@options.prints_table
@options.with_store
def run(**given: Any) -> Table:
    """Run matchers on a track under limits, then score and store the runs. The same command resumes.

    \b
    A --matcher is one of:
      equal-names, edit-distance                    a baseline
      TOOL, TOOL@VERSION                            a registered tool
      'NAME=PROGRAM ${source} ${target}'            prints an alignment, or its URL
      'NAME=PROGRAM ${source} ${target} ${output}'  writes it to a file
      NAME=http://HOST:PORT/match                   a MELT web matcher
      NAME=docker:IMAGE, NAME=IMAGE.tar.gz          an image of one
      NAME=seals:PACKAGE.zip                        a SEALS package
      NAME=python:FILE.py:FUNCTION                  a Python function
    """
    from omkg.workflows.running.run import run as run_campaign

    if given["campaign"] is None and not given["track"].lower().endswith(".toml"):
        raise click.UsageError("give --campaign NAME")
    # Batch systems end a job with SIGTERM, which should keep as much as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run_campaign(**given)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _amounts(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    return {name.replace("-", "_"): amount for name, amount in options.numbers(given, default="1").items()}


def _sizes(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[int]:
    sizes = []
    for text in names(given):
        scale = {"k": 1000, "m": 1_000_000}.get(text[-1].lower(), 1)
        value = number(text[:-1] if scale > 1 else text.replace("_", ""))
        if value is None or text.startswith("0"):
            raise click.BadParameter(f"expected sizes such as 10000,100k,1M, not {text!r}")
        sizes.append(round(value * scale))
    return sizes


@click.command()
@click.argument("ontology", required=False)
@click.option("-o", "--output", required=True, metavar="DIR", help="A new folder for the track.")
@click.option("--series", type=click.Choice(SERIES), help="[default: benchmark, or with --sizes scalability]")
@click.option("--seed", type=int, help="The same seed gives the same files.  [default: 0]")
@click.option(
    "--blind", is_flag=True, help="Draw a secret seed, so that nobody can make the references again."
)
@options.listed("--tests", help="Benchmark tests by number, such as 101,201*.  [default: all]")
@click.option("--alter", multiple=True, callback=_amounts, metavar="A=0.3,B", help="Make a test of your own.")
@options.listed("--sizes", callback=_sizes, help="Entities per ontology.  [default: 10k,100k,1M]")
@click.option("--synonyms", metavar="FILE", help="Two columns, for the tests 205 and 209.")
@click.option("--translations", metavar="FILE", help="Two columns, for the tests 206, 207 and 210.")
@click.option("--format", "format_", type=click.Choice(list(FORMATS)), help="[default: table]")
def generate(tests: tuple[str, ...], format_: TableFormat | None, **given: Any) -> None:
    """Write a track with right references, by altering ONTOLOGY or from nothing, and list its cases."""
    from omkg.workflows.running.generate import generate as generate_track

    options.print_table(generate_track(tests=names(tests), **given), format_, None)


@click.command("tool")
@click.argument("file")
@options.prints_table
@options.with_store
def import_tool(**given: Any) -> Table:
    """Register the tool version that a TOML file describes, with its package."""
    from omkg.workflows.running.tools import import_tool as register

    return register(**given)
