"""The options that say how alignments are read."""

import click

from omkg.cli import options


def _pairs(
    _context: click.Context, _option: click.Parameter, given: tuple[tuple[str, str], ...]
) -> dict[str, str]:
    if len(dict(given)) < len(set(given)):
        raise click.BadParameter("a namespace stands first twice; put it second")
    return dict(given)


columns = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=options.assigned,
    metavar="HEADING=ROLE",
    help="What a column is: source, target, relation, confidence, decision, rejection or ignore.",
)
pattern = click.option(
    "--pattern", metavar="PATH", help="Where the results are, as in '{system}/{test}.rdf'."
)
skip_unmet_rules = click.option(
    "--skip-unmet-rules", is_flag=True, help="Score without the profile's rules that lack their files."
)
rules = options.together(
    options.rules,
    columns,
    click.option(
        "--same-namespace",
        "same_namespaces",
        nargs=2,
        multiple=True,
        callback=_pairs,
        metavar="A B",
        help="Take two namespaces, or prefixes, as one.",
    ),
    options.listed("--prefixes", help="Only the cells between these two prefixes."),
    skip_unmet_rules,
)
