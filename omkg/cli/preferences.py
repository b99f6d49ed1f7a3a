"""omkg survey, omkg import survey and omkg weights"""

from pathlib import Path
from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say
from omkg.formats.tabular.sheets import number
from omkg.model.table import Table
from omkg.model.weights import ENGINES
from omkg.views.plots.digraph import picture_format
from omkg.workflows.ranking import surveys
from omkg.workflows.ranking import weights as workflow


def numbers_by_name(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    return options.numbers(given) if given else None


def _prior(_context: click.Context, _option: click.Parameter, given: str) -> tuple[float | None, ...]:
    values = tuple(map(number, given.split(",")))
    if None in values or len(values) > 2:
        raise click.BadParameter(f"expected SHAPE,RATE or one number for both, not {given!r}")
    return values[0], values[-1]


def _picture(_context: click.Context, _option: click.Parameter, given: Path | None) -> Path | None:
    return given if given is None or picture_format(given) else None


sampling = options.together(
    click.option("--sheet", metavar="NAME", help="One sheet of the survey's workbook."),
    click.option(
        "--engine",
        type=click.Choice(ENGINES),
        default="numpy",
        help="stan compiles its model on first use, which takes about a minute.  [default: numpy]",
    ),
    click.option(
        "--gamma-prior",
        default="0.01",
        callback=_prior,
        metavar="SHAPE,RATE",
        help="The prior on the experts' agreement.  [default: 0.01,0.01]",
    ),
    click.option("--seed", type=int, default=0, help="[default: 0]"),
    click.option(
        "--importance", multiple=True, callback=numbers_by_name, metavar="EXPERT=N", help="Others count as 1."
    ),
    click.option(
        "--graph", type=Path, callback=_picture, metavar="FILE", help="Draw the order: .svg, .png or .pdf."
    ),
    click.option(
        "--confidence",
        type=click.FloatRange(0.5, 1),
        default=0.5,
        help="Draw only edges of at least this probability.  [default: 0.5]",
    ),
    click.option("--no-store", "save", is_flag=True, flag_value=False, default=True, help="Store nothing."),
)


@click.command()
@click.argument("file")
@options.listed(
    "--criteria", required=True, help="What the experts compare, such as runtime,precision,recall."
)
@click.option("--name", help="The survey's name.  [default: the file's]")
def survey(**given: Any) -> None:
    """Write an Excel form for experts to fill in."""
    surveys.write_survey(**given)
    say(f"Wrote {given['file']}. `omkg weights` and `omkg import survey` read the filled copies.")


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--sheet", metavar="NAME", help="One sheet of the workbook.  [default: each, as a survey of its own]"
)
@click.option("--name", help="The survey to make or add to.  [default: the sheet's or the file's name]")
@click.option("--description", default="", metavar="TEXT")
@click.option("--overwrite", is_flag=True, help="Let a nameless answer replace the one stored for its place.")
@click.option(
    "--private", is_flag=True, help="Hide the survey and its group weights too, not only the answers."
)
@options.prints_table
@options.with_store
def import_survey(files: tuple[str, ...], **given: Any) -> Table:
    """Store experts' answers under pseudonyms, and show how consistent each is."""
    return surveys.import_survey(*files, **given)


@click.command()
@click.argument("survey", nargs=-1, required=True)
@click.option(
    "--show",
    type=click.Choice(["experts", "credal", "diagnostics"]),
    help="Each expert's own weights, the credal ranking or the diagnostics, instead of the group's weights.",
)
@sampling
@options.prints_table
@options.with_store
def weights(survey: tuple[str, ...], show: str | None, graph: Path | None, **given: Any) -> Table:
    """Estimate the weights of criteria by the Bayesian best-worst method.

    SURVEY is a stored survey's name, or filled files, or a folder of them.
    """
    result = workflow.weights(*survey, **given)
    if graph:
        if len(result.graphs) > 1:
            raise click.UsageError(
                f"--graph needs one survey; choose with --sheet: {', '.join(result.graphs)}"
            )
        next(iter(result.graphs.values())).save(graph)
    return getattr(result, show) if show else result
