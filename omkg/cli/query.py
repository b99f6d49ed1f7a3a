"""omkg query"""

import sys
from pathlib import Path
from typing import Any

import click

from omkg.cli import options
from omkg.formats.files import decode
from omkg.graph.sparql.queries import TRIPLE_COLUMNS
from omkg.model.names import assignments
from omkg.model.table import Table
from omkg.workflows.analysis import query as workflow


def _parameters(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    with options.bad_parameter():
        return assignments(given)


@click.command()
@click.argument("text", metavar="TEXT|FILE|NAME")
@click.option("--param", "-p", "parameters", multiple=True, callback=_parameters, metavar="NAME=VALUE")
@click.option("--show-sparql", is_flag=True, help="Print the query instead of its rows.")
@options.endpoint
@options.prints_table
@options.with_store
def query(text: str, parameters: dict[str, str], show_sparql: bool, **given: Any) -> Table | None:
    """Run a SPARQL query, or one that `omkg list queries` names. A parameter takes the place of $NAME.

    With - it is read from standard input. CONSTRUCT and DESCRIBE print N-Triples unless --format says otherwise.
    """
    chosen = click.get_current_context().params
    output: Path | None = chosen["output"]
    if text == "-":
        text = decode(sys.stdin.buffer.read(), "standard input")
    if show_sparql:
        options.emit(workflow.portable_text(text, parameters).encode(), output)
        return None
    table = workflow.query(text, parameters, **given)
    if table.columns != TRIPLE_COLUMNS or chosen["format_"]:
        return table
    options.emit("".join(f"{' '.join(row.values())} .\n" for row in table).encode(), output)
    return None
