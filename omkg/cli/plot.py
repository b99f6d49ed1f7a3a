"""omkg plot, omkg report"""

from pathlib import Path
from typing import Any

import click

from omkg.cli import options
from omkg.cli.console import say


@click.command()
@click.argument("kind")
@click.argument("campaigns", nargs=-1)
@click.option("--measure", "-m", metavar="NAME", help="[default: f1; for scaling, runtime]")
@options.listed("--system", "--tool", "systems", help="Only these systems, or tools in any spelling.")
@options.listed("--test", "tests", help="Only these test cases, or test groups.")
@options.systems_where
@click.option("--cost", metavar="MEASURE", help="For runtime: another cost, such as tokens.")
@click.option("--by", metavar="FACTOR", help="Colour the points by this factor; for effects, only this one.")
@click.option("--title", metavar="TEXT", help="Instead of the usual title; '' for none.")
@click.option("--format", "format_", type=click.Choice(["svg", "png", "pdf"]), help="[default: by --output]")
@click.option("-o", "--output", metavar="FILE", help="- for standard output.  [default: KIND.svg]")
@options.with_store
def plot(
    kind: Any, campaigns: tuple[str, ...], format_: str | None, output: str | None, **given: Any
) -> None:
    """Draw stored results as SVG, PNG or PDF. KIND is one of:

    \b
    triangle             each system's precision and recall
    precision-recall     precision against recall, as the threshold falls
    threshold            F1 against the confidence threshold
    heatmap              systems by test cases
    runtime              quality against run time, or any other cost
    years                tools over the years; needs no CAMPAIGNS
    scaling              run time against the size of the ontologies
    critical-difference  mean ranks, and which of them differ
    effects              each level's effect, for an experiment with factors
    """
    from omkg.views.plots.digraph import picture_format
    from omkg.workflows.analysis.plot import plot as draw

    path = None if output == "-" else Path(output or f"{kind}.{format_ or 'svg'}")
    format_ = format_ or (picture_format(path) if path else "svg")
    options.emit(draw(kind, *campaigns, **given).render(format_), path)
    if not output:
        say(f"Wrote {path}")


@click.command()
@click.argument("campaign")
@click.option("-o", "--output", metavar="FILE", help="[default: CAMPAIGN.html]")
@click.option("--format", type=click.Choice(["html", "latex"]), help="[default: html, or by --output]")
@click.option(
    "--threshold", "thresholds", type=float, multiple=True, help="May be repeated.  [default: 0.2, 0.5, 0.7]"
)
@click.option("--standalone", is_flag=True, help="A whole LaTeX document instead of a fragment.")
@click.option("--include-private", is_flag=True, help="Also show what is private or blind.")
@options.with_store
def report(**given: Any) -> None:
    """Write a campaign's results as one HTML page, or as LaTeX with its figures beside it."""
    from omkg.model.notices import plural
    from omkg.workflows.analysis.report import report as write_report

    path, *figures = write_report(**given)
    say(f"Wrote {path}" + (f" and {plural(len(figures), 'figure')} beside it" if figures else ""))
