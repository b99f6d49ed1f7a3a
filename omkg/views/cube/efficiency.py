"""What running matchers adds to a campaign's table: statuses, and growth with size."""

from collections import defaultdict
from dataclasses import replace

from omkg.graph.sparql.text import Source
from omkg.model.names import Names
from omkg.model.table import Table
from omkg.statistics.scaling import fit_power_law
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import DIMENSIONS, find_dimension
from omkg.views.cube.view import View

GROWING = ("runtime", "peak_memory")


def run_view(by: Names, aggregate: str) -> View:
    view = replace(View.of((), by, aggregate=aggregate), spreads=True)
    has_tests = any(find_dimension(name) is DIMENSIONS["test"] for name in view.by)
    return replace(view, by=(*view.by, "status")) if has_tests else view


def scaling_table(source: Source, campaign: str) -> Table:
    """A power law for each system's time and memory, over the cases that it finished."""
    points = defaultdict(list)
    for row in answer(source, View.of(campaign, "system,test,test_size,status")):
        for name in GROWING:
            if row["status"] == "ok" and row["test_size"] and row.get(name):
                points[row["system"], name].append((row["test_size"], row[name]))
    laws = {key: law for key, found in points.items() if (law := fit_power_law(found))}
    rows = ({"system": system, "measure": name, **vars(law)} for (system, name), law in laws.items())
    return Table.of(rows, ("system", "measure", "coefficient", "exponent", "r_squared", "points"))
