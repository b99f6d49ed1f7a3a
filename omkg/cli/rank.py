"""omkg rank"""

from pathlib import Path
from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.cli.preferences import numbers_by_name, sampling
from omkg.model.table import Table
from omkg.model.weights import AGGREGATIONS
from omkg.workflows.ranking import rank as workflow


@click.command()
@click.argument("campaign")
@click.option(
    "--survey", multiple=True, metavar="S", help="A stored survey, a filled file or a folder of them."
)
@click.option(
    "--weights", multiple=True, callback=numbers_by_name, metavar="A=1,B=2", help="Weights of your own."
)
@click.option("--task", metavar="T", help="An application profile from `omkg query tasks`.")
@click.option("--aggregation", type=click.Choice(AGGREGATIONS), default="mean", help="[default: mean]")
@click.option("--uncertain", is_flag=True, help="Carry the scores' own sampling uncertainty along.")
@click.option("--where", multiple=True, metavar="TEST", help="Rank some results only, as in `omkg view`.")
@click.option(
    "--average",
    default="headline",
    metavar="NAME",
    help="Over test cases: micro or mean.  [default: the campaign's]",
)
@options.listed("--without", help="Criteria to leave out.")
@click.option(
    "--criterion",
    "criteria",
    multiple=True,
    callback=options.assigned,
    metavar="NAME=MEASURE",
    help="The measure that a criterion stands for.",
)
@options.listed("--benefit", help="Criteria without a direction, such as size, in which more is better.")
@options.listed("--cost", help="Those in which less is better.")
@click.option(
    "--show",
    type=click.Choice(["outranking", "ranks", "sensitivity", "weights", "scores"]),
    help="Another part of the analysis, instead of the ranking.",
)
@sampling
@options.prints_table
@options.with_store
def rank(show: str | None, graph: Path | None, **given: Any) -> Table:
    """Rank a campaign's systems by expert-based collective performance (ECP), and store the ranking.

    Without --survey, --weights or --task, the weights are those that the campaign was published with.
    """
    result = workflow.rank(**given)
    if graph:
        result.graph.save(graph)
    say("Weights: " + ", ".join(f"{row['measure']} {row['mean']:.3f}" for row in result.weights))
    if result.sensitivity:
        winner, challenger, shift = (result.sensitivity[0][key] for key in ("winner", "challenger", "shift"))
        say(f"Moving {shift:.1%} of the weight brings {challenger} level with {winner}.")
    else:
        say(f"No weights put another system ahead of {result[0]['system']}.")
    return getattr(result, show) if show else result
