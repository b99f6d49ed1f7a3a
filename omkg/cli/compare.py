"""omkg compare, omkg effects"""

from typing import Any

import click

from omkg.cli import options, reading
from omkg.cli.console import say
from omkg.model.table import Table
from omkg.views.comparison.pairs import CORRECTIONS, METHODS


@click.command()
@click.argument("subjects", nargs=-1, required=True, metavar="CAMPAIGN [SYSTEM]... | OLD NEW")
@click.option("--to", metavar="CAMPAIGN", help="A later campaign on the same test data.")
@options.reference
@click.option("--track", metavar="TRACK", help="The track, if OLD and NEW are folders of results.")
@options.ontologies
@reading.rules
@options.listed("--measures", "-m", help="What to compare by.  [default: f1]")
@click.option("--by", metavar="FACTOR", help="Compare this factor's levels, not systems.")
@options.systems_where
@options.listed("--test", "tests", help="Only these test cases.")
@click.option(
    "--show",
    type=click.Choice(["pairs", "tests", "ranks", "cells"]),
    default="pairs",
    help="A row per pair, per pair and case, per system (Friedman), or per cell gained or lost.",
)
@click.option(
    "--method",
    type=click.Choice(METHODS),
    help="The last four are McNemar's.  [default: mid-p on one case, wilcoxon on several]",
)
@click.option("--correction", type=click.Choice(CORRECTIONS), default="holm", show_default=True)
@click.option("--alpha", type=float, default=0.05, show_default=True, help="The level of significance.")
@click.option(
    "--max-drop", multiple=True, metavar="[MEASURE=]X", help="Exit with 1 if the second is worse by more."
)
@click.option("--max-test-drop", multiple=True, metavar="[MEASURE=]X", help="The same, on any one case.")
@click.option("--no-store", is_flag=True, help="Do not write the findings to the store.")
@options.prints_table
@options.with_store
def compare(subjects: tuple[str, ...], no_store: bool, **given: Any) -> Table:
    """Test whether systems differ, or what a new version gained and lost.

    \b
    omkg compare CAMPAIGN                   every pair of its systems
    omkg compare CAMPAIGN A                 one against each other
    omkg compare CAMPAIGN A B               two of them
    omkg compare CAMPAIGN --by FACTOR       every pair of a factor's levels
    omkg compare CAMPAIGN TOOL --to LATER   a tool in two campaigns
    omkg compare OLD NEW --reference FILE   two alignments, with no store
    omkg compare OLD NEW                    what changed between two releases
    omkg compare OLD NEW --track TRACK      two folders of results, with no store
    """
    from omkg.workflows.analysis.compare import compare as compare_systems

    table = compare_systems(*subjects, save=not no_store, **given)
    if table.errors and "lost" in table.columns:
        say("Note: --show cells lists the cells that were gained and lost")
    return table


@click.command()
@click.argument("campaign")
@options.listed("--measures", "-m", help="[default: f1]")
@options.listed("--by", help="Only these factors.")
@options.systems_where
@options.listed("--test", "tests", help="Only these test cases.")
@click.option("--alpha", type=float, default=0.05, show_default=True, help="What the interval leaves out.")
@options.prints_table
@options.with_store
def effects(**given: Any) -> Table:
    """Show each level's mean effect on a measure, paired over the other factors, with an interval."""
    from omkg.workflows.analysis.effects import effects as find_effects

    return find_effects(**given)
